"""Each reader and writer on small and large inputs: python -m benchmarks.files DATA_DIR [NAME...]

Each runs in a process of its own, without the engine, so that its time and memory are its own.
"""

import argparse
import csv
import gzip
import multiprocessing
import os
import random
import re
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from xml.sax.saxutils import escape

import orjson

from benchmarks.worker_input import write_wire
from stream_pefhc.records.files import read_files
from stream_pefhc.records.notes import Notes
from stream_pefhc.settings import Settings

SMALL, LARGE, LARGER = 100, 100_000, 400_000
JUDGED, FEED_ENTRIES = 30_000, 100
START = 300_000


def json_lines(path, rows):
    path.write_bytes(b"".join(orjson.dumps(row) + b"\n" for row in rows))


def unsorted(path, rows):
    json_lines(path, random.Random(0).sample(rows, len(rows)))


def zipped(path, rows):
    json_lines(path, rows)
    path.write_bytes(gzip.compress(path.read_bytes(), 1))


def lines(path, rows):
    path.write_text("".join(row["text"] + "\n" for row in rows))


def x_archive(path, rows):
    tweets = [
        {"tweet": {"id_str": row["id"], "full_text": row["text"], "created_at": row["time"]}}
        for row in rows
    ]
    script = b"window.YTD.tweets.part0 = " + orjson.dumps(tweets, option=orjson.OPT_INDENT_2)
    path.write_bytes(script)


def table(path, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])


def french_dates(path, rows):
    months = "janv. févr. mars avril mai juin juil. août sept. oct. nov. déc."

    def french(iso):
        return f"{iso[8:10]} {months.split()[int(iso[5:7]) - 1]} {iso[:4]} à {iso[11:19]}"

    table(path, [row | {"time": french(row["time"])} for row in rows])


def parquet(path, rows):
    import pyarrow.parquet

    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), path)


def workbook(path, rows):
    import openpyxl

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for cells in (rows[0], *(row.values() for row in rows)):
        sheet.append(list(cells))
    book.save(path)


def feeds(path, rows):
    """A folder of them, as a program that polls would leave."""
    path.mkdir()
    for start in range(0, len(rows), FEED_ENTRIES):
        items = "".join(
            f"<item><guid>{row['id']}</guid><title>{escape(row['text'])}</title>"
            f"<pubDate>{row['time']}</pubDate></item>"
            for row in rows[start : start + FEED_ENTRIES]
        )
        feed = f'<rss version="2.0"><channel><title>Wire</title>{items}</channel></rss>'
        (path / f"{start:07}.xml").write_text(feed)


READERS = {
    "lines": lines,
    "jsonl": json_lines,
    "jsonl.gz": zipped,
    "unsorted.jsonl": unsorted,
    "archive.js": x_archive,
    "csv": table,
    "french-dates.csv": french_dates,
    "parquet": parquet,
    "xlsx": workbook,
    "rss": feeds,
}
WRITERS = {"to-jsonl": "jsonl", "to-csv": "csv", "to-parquet": "parquet"}
FEWER = {"xlsx": 4, "rss": 10}
"""These are slow to make or to read, so their large inputs are this many times smaller."""


def batches(path):
    return read_files(sorted(path.iterdir()) if path.is_dir() else [path], Settings())


def read(path, count):
    began = time.process_time()
    assert sum(map(len, batches(path))) == count
    seconds = time.process_time() - began
    # Workbooks and feeds are read in a child process, whose time is known once it has ended.
    child_peak = sum(peak(child.pid) for child in multiprocessing.active_children())
    if loky := sys.modules.get("loky"):
        loky.get_reusable_executor(reuse=True).shutdown()
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return seconds + children.ru_utime + children.ru_stime, peak() + child_peak


def write(path, format):
    """Every record is written as new. The time of reading is left out, but not its memory."""
    from stream_pefhc.engine.events import Events
    from stream_pefhc.output.writers import open_writer

    seconds = 0.0

    def timed(call, *arguments):
        nonlocal seconds
        began = time.process_time()
        result = call(*arguments)
        seconds += time.process_time() - began
        return result

    with Path(os.devnull).open("wb") as file:
        writer = timed(open_writer, file, format, "verdicts", Settings(), Notes())
        for batch in batches(path):
            if writer.preview:
                timed(writer.preview, batch)
            verdicts = [
                {"id": r.id, "text": r.text, "status": "new", "group": r.id, "story": r.id}
                for r in batch
            ]
            timed(writer.write, Events(verdicts, records=batch))
        timed(writer.close)
    return seconds, peak()


def judge(path):
    from stream_pefhc.engine.opening import open_engine

    engine, held = open_engine(Settings(), pairs=False, groups=False), list(batches(path))
    engine.process(held[0])  # which loads the kernels
    began = time.process_time()
    for batch in held[1:]:
        engine.process(batch)
    return (time.process_time() - began) / sum(map(len, held[1:]))


def peak(process="self"):
    """In MB. `getrusage` would count the parent's memory too."""
    status = Path(f"/proc/{process}/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) // 1024


def alone(call, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(call, *arguments).result()


def measure(name, rows, folder):
    costs, sizes = [], (SMALL, LARGE // FEWER.get(name, 1), LARGER // FEWER.get(name, 1))
    for size in sizes:
        path = folder / f"{size}.{'csv' if name in WRITERS else name}"
        if not path.exists():
            READERS.get(name, table)(path, rows[:size])
        job = (write, path, WRITERS[name]) if name in WRITERS else (read, path, size)
        costs.append(alone(*job))
    start, each = 1e3 * costs[0][0], 1e6 * costs[-1][0] / sizes[-1]
    memory = " | ".join(str(megabytes) for _, megabytes in costs)
    print(f"| {name} | {start:.0f} ms | {each:.0f} µs | {memory} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("names", nargs="*", help=", ".join([*READERS, *WRITERS, "judging"]))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        wire = Path(name) / "wire.jsonl"
        write_wire(arguments.data, wire, START, LARGER)
        rows = list(map(orjson.loads, wire.read_bytes().splitlines()))
        for each in arguments.names or [*READERS, *WRITERS, "judging"]:
            if each == "judging":
                json_lines(wire, rows[:JUDGED])
                print(f"| judging | | {1e6 * alone(judge, wire):.0f} µs | | | |")
            else:
                measure(each, rows, Path(name))


if __name__ == "__main__":
    main()
