"""Every feature through every interface, small and large: python -m benchmarks.interfaces DATA_DIR

The headlines are from a part of the year that no other benchmark uses.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import orjson
import xxhash

from benchmarks.speed import PEFHC, cost
from benchmarks.worker_input import write_wire
from stream_pefhc import Deduplicator, compare
from tests.support.servers import Redis

START, FEW, CALLS = 600_000, 10, 1000


def show(name, *costs):
    cells = (f"{each.cpu:.1f} CPU-s, {each.wall:.1f} s" for each in costs)
    print(f"| {name} | {' | '.join(cells)} |")


def headlines(data, path, count, start=START):
    """Without times, so that all are in one window. `desk` has a hundred values."""
    write_wire(data, path, start, count, times=False)
    rows = list(map(orjson.loads, path.read_bytes().splitlines()))
    for row in rows:
        row["desk"] = (
            xxhash.xxh32_intdigest(max(row["text"].lower().encode().split(), key=len)) % 100
        )
    path.write_bytes(b"".join(orjson.dumps(row) + b"\n" for row in rows))
    return rows


def files(data, folder, records):
    small, large = folder / "small.jsonl", folder / "large.jsonl"
    headlines(data, small, FEW)
    headlines(data, large, records)
    for words in (
        "dedup",
        "dedup --fast",
        "dedup --emit pairs",
        "dedup --emit groups",
        "dedup --emit stories",
        "dedup --scope-field desk",
        f"dedup --report {folder / 'report.html'}",
        "stories",
        "clusters",
    ):
        show(words, *(cost(*PEFHC, *words.split(), path) for path in (small, large)))


def pairs(data, folder, _):
    small, large = folder / "small.tsv", data / "pairs/twitter-url.test.tsv"
    small.write_text("".join((data / "pairs/news.train.tsv").read_text().splitlines(True)[:201]))
    model = f"--output {folder / 'model'}"
    for words in (
        "compare --pairs",
        "compare --fast --pairs",
        f"train {model}",
        f"train {model} --adapt",
    ):
        show(words, *(cost(*PEFHC, *words.split(), path) for path in (small, large)))


def shared(data, folder, records):
    """Each command loads the window first, so these are also the times of a restart."""
    small, large, costs = folder / "small.jsonl", folder / "large.jsonl", {}
    headlines(data, large, records)
    with Redis() as server:
        place = ("--redis-url", server.url)
        for turn in range(2):
            rows = headlines(data, small, FEW, START - FEW * (turn + 1))
            for name, words in {
                "dedup --redis, ten lines": ("dedup", small),
                "stories --redis": ("stories",),
                "correct": ("correct", rows[1]["id"], "--duplicate-of", rows[0]["id"]),
                "forget": ("forget", rows[2]["id"]),
            }.items():
                costs.setdefault(name, []).append(cost(*PEFHC, *words, *place))
            if not turn:
                show("dedup --redis, filling", cost(*PEFHC, "dedup", large, *place))
    for name, both in costs.items():
        show(name, *both)


def python(data, folder, records):
    rows = headlines(data, folder / "large.jsonl", records + 3 * CALLS)
    Deduplicator().add_many(rows[-CALLS:])  # loads the machine code

    def timed(name, call, arguments, count=None):
        began, used = time.perf_counter(), time.process_time()
        for argument in arguments:
            call(argument)
        each = 1e6 / (count or len(arguments))
        cpu, wall = each * (time.process_time() - used), each * (time.perf_counter() - began)
        print(f"| {name} | {cpu:,.0f} CPU-µs, {wall:,.0f} µs |")

    def calls(window, some):
        held, ids = f"{len(window):,} held", [row["id"] for row in some]
        timed(f"ask, {held}", lambda row: window.ask(row["text"]), some)
        timed(f"add, {held}", lambda row: window.add(row["text"], id=row["id"]), some)
        timed(f"correct, {held}", lambda id: window.correct(id, duplicate_of=ids[0]), ids[-20:])
        timed(f"forget, {held}", window.forget, ids[100:200])
        timed(f"groups, {held}", Deduplicator.groups, [window])
        timed(f"stories, {held}", Deduplicator.stories, [window])

    timed("compare", lambda at: compare(rows[at]["text"], rows[at + 1]["text"]), range(CALLS))
    with Redis() as server:
        for url in (None, server.url):
            print("on Redis" if url else "in memory")
            with Deduplicator(redis_url=url) as window:
                calls(window, rows[:CALLS])
                timed("add_many", window.add_many, [rows[CALLS : CALLS + records]], records)
                calls(window, rows[CALLS + records : -CALLS])
        timed("opening it again", lambda url: Deduplicator(redis_url=url).close(), [server.url])


def cores(data, folder, records):
    path, output = folder / "large.jsonl", folder / "verdicts.jsonl"
    headlines(data, path, records)
    two = sorted(os.sched_getaffinity(0))[:2]
    for flags in (["--fast"], []):
        runs = []
        for chosen in (two[:1], two):
            pinned = ("taskset", "-c", ",".join(map(str, chosen)))
            command = [*pinned, *PEFHC, "dedup", path, "--quiet", *flags]
            before = os.times()
            with output.open("wb") as file:
                subprocess.run(command, stdout=file, check=True)
            _, _, user, system, wall = (b - a for a, b in zip(before, os.times(), strict=True))
            runs.append((user + system, wall, xxhash.xxh3_128_digest(output.read_bytes())))
        cpu, wall, outputs = zip(*runs, strict=True)
        print(
            f"dedup {' '.join(flags)}: {wall[0]:.1f} s on one core and {wall[1]:.1f} s on two, "
            f"{wall[0] / wall[1]:.2f}x; {cpu[0]:.1f} and {cpu[1]:.1f} CPU-s; "
            f"{'the same' if len({*outputs}) == 1 else 'ANOTHER'} output"
        )


PARTS = {part.__name__: part for part in (files, pairs, shared, python, cores)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_DIR")
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--records", type=int, default=50_000)
    arguments = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    cost(*PEFHC, "compile")
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.parts or PARTS:
            PARTS[name](arguments.data, Path(scratch), arguments.records)
