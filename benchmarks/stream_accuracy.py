"""Labelled pairs among 100,000 other headlines: python -m benchmarks.stream_accuracy DATA_DIR

With --audit MONTH it prints 200 duplicates of that month of the wire instead, to be labelled.
"""

import argparse
import itertools
import lzma
import random
from pathlib import Path

import numpy as np
import orjson

from stream_pefhc.engine.opening import open_engine
from stream_pefhc.records.items import Record
from stream_pefhc.records.tables import read_table
from stream_pefhc.records.times import parse_time
from stream_pefhc.settings import Settings

SETS = ("wire", "news", "sts-headlines", "tweets")
BATCH = 2000


def wire(data):
    with lzma.open(data / "streams/wire-2015.jsonl.xz") as lines:
        yield from map(orjson.loads, lines)


def run(records):
    """The engine afterwards, and all events."""
    engine = open_engine(Settings())
    return engine, [
        engine.process(records[at : at + BATCH]) for at in range(0, len(records), BATCH)
    ]


def measure(path, others):
    rows = [row.cells for row in read_table(path, required=["label", "text_a", "text_b"])]
    texts = list(
        dict.fromkeys([*others, *(row[side] for row in rows for side in ("text_a", "text_b"))])
    )
    random.Random(0).shuffle(texts)
    slots = {text: slot for slot, text in enumerate(texts)}
    pairs = np.array([(slots[row["text_a"]], slots[row["text_b"]]) for row in rows])
    true = np.array([row["label"] == "1" for row in rows])
    engine, batches = run([Record(str(slot), text) for slot, text in enumerate(texts)])
    groups = np.array([int(verdict["group"]) for each in batches for verdict in each.verdicts])
    merged = groups[pairs[:, 0]] == groups[pairs[:, 1]]
    # A text is offered as any of its true repeats, so the candidates are compared by their keys.
    replica = engine._replica
    keys = replica.window.sentences.keys
    found = replica.index.candidates(np.arange(len(texts)))
    offered = {frozenset(pair) for pair in keys[found[:, :2]].tolist()}
    hit = np.array([a == b or frozenset((a, b)) in offered for a, b in keys[pairs].tolist()])
    print(
        f"{path.name}: offered {100 * hit[true].mean():.1f}% of true pairs, "
        f"{len(found) / len(texts):.1f} candidates a record; in one group: "
        f"precision {100 * true[merged].mean():.1f}, recall {100 * merged[true].mean():.1f}"
    )


def audit(data, month):
    rows = (row for row in wire(data) if row["time"].startswith(f"2015-{month:02}"))
    records = [Record(row["id"], row["text"], parse_time(row["time"])) for row in rows]
    texts = {record.id: record.text for record in records}
    batches = run(records)[1]
    repeats = {pair["id"] for each in batches for pair in each.pairs if pair["route"] == "exact"}
    duplicates = [v for each in batches for v in each.verdicts if v["status"] == "duplicate"]
    reworded = [verdict for verdict in duplicates if verdict["id"] not in repeats]
    print(f"{len(records):,} records, {len(duplicates):,} duplicates, {len(reworded):,} reworded")
    for number, verdict in enumerate(random.Random(0).sample(reworded, 200), 1):
        print(number, verdict["score"], texts[verdict["group"]], verdict["text"], sep="\t")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_DIR")
    parser.add_argument(
        "tables", type=Path, nargs="*", help="labelled pairs (default: the test sets)"
    )
    parser.add_argument("--audit", type=int, metavar="MONTH")
    arguments = parser.parse_args()
    if arguments.audit:
        audit(arguments.data, arguments.audit)
    else:
        others = [row["text"] for row in itertools.islice(wire(arguments.data), 300_000, 400_000)]
        for table in arguments.tables or [
            arguments.data / f"pairs/{name}.test.tsv" for name in SETS
        ]:
            measure(table, others)
