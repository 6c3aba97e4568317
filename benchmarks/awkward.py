"""The cost of streams that are unlike a plain feed: python -m benchmarks.awkward DATA_DIR

Each figure is the CPU time for one item, in memory, with pairs and their reasons.
"""

import argparse
import itertools
import lzma
import random
import time
import zlib
from dataclasses import replace
from pathlib import Path

import orjson

from stream_pefhc.engine.delivery import Delivery
from stream_pefhc.engine.opening import open_engine
from stream_pefhc.records.items import Deletion, Record
from stream_pefhc.settings import Settings

BATCH = 2000


def wire(data, count):
    with lzma.open(data / "streams/wire-2015.jsonl.xz") as lines:
        rows = map(orjson.loads, itertools.islice(lines, count))
        return [Record(str(n), row["text"]) for n, row in enumerate(rows)]


def scoped(records, scopes):
    """A headline's scope goes by its longest word, so that most repeats still meet."""
    longest = (max(record.text.lower().split(), key=len) for record in records)
    return [
        replace(record, scope=str(zlib.crc32(word.encode()) % scopes))
        for record, word in zip(records, longest, strict=True)
    ]


def with_deletes(records, share):
    """Each delete is of one of the last thousand records."""
    chance, items = random.Random(0), []
    for at, record in enumerate(records):
        items.append(record)
        if chance.random() < share:
            items.append(Deletion(records[chance.randint(max(0, at - 1000), at)].id))
    return items


def similar(records, count, length):
    """Texts of `length` words that differ from one another in a tenth of them."""
    chance = random.Random(0)
    words = [word for record in records[:2000] for word in record.text.split() if word.isalpha()]
    base = words[:length]
    texts = (
        [w if chance.random() < 0.9 else chance.choice(words) for w in base] for _ in range(count)
    )
    return [Record(str(n), " ".join(text)) for n, text in enumerate(texts)]


def show(name, items, fast):
    engine, hidden = open_engine(Settings(fast=fast), stories="unused", groups=False), 0
    delivery, began = Delivery(engine), time.process_time()
    for at in range(0, len(items), BATCH):
        verdicts = delivery.send(items[at : at + BATCH]).verdicts
        hidden += sum(verdict["status"] == "duplicate" for verdict in verdicts)
    each = (time.process_time() - began) / len(items)
    print(f"| {name} | {len(items):,} | {hidden:,} | {each * 1e6:,.0f} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_DIR")
    parser.add_argument("--records", type=int, default=30_000)
    parser.add_argument("--fast", action="store_true")
    arguments = parser.parse_args()
    plain = wire(arguments.data, arguments.records)
    open_engine(Settings(fast=arguments.fast)).process(plain[:500])
    print("| stream | items | hidden | µs of CPU each |\n|---|---|---|---|")
    for name, items in {
        "wire headlines": plain,
        "in one scope": scoped(plain, 1),
        "in 1,000 scopes": scoped(plain, 1000),
        "with 3% of deletes": with_deletes(plain, 0.03),
        "similar texts of 30 words": similar(plain, 2000, 30),
        "similar texts of 120 words": similar(plain, 2000, 120),
        "similar texts of 400 words": similar(plain, 1000, 400),
    }.items():
        show(name, items, arguments.fast)
