"""The real streams that pairs come from, and those streams as windows that count their words."""

import csv
import functools
import itertools
import json
import lzma
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from stream_pefhc.engine.ahead import EarlyAnalyser
from stream_pefhc.engine.replica import Replica
from stream_pefhc.recognition.scoring import Pairs
from stream_pefhc.records.items import Record
from stream_pefhc.records.times import parse_time
from stream_pefhc.settings import settings_from
from stream_pefhc.store.base import SENTENCE, Entry
from stream_pefhc.store.memory import MemoryStore

FEEDS = ("outlets", "en", "de", "fr", "ta", "zh", "ar")
STREAMS = (*FEEDS, "news", "tweets", "wire")
WIRE_LINES = (100_000, 220_000)
"""The part of the wire that pairs are drawn from. Speed and audits use other parts."""


def rows(path: Path) -> list[dict[str, str]]:
    opener = lzma.open if path.suffix == ".xz" else open
    with opener(path, "rt", encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


@functools.cache
def read_stream(data: Path, name: str, wire_lines: tuple[int, int] = WIRE_LINES) -> list[Record]:
    if name == "news":
        with (data / "streams/news.csv").open(encoding="utf-8", newline="") as file:
            table = csv.DictReader(file)
            return [Record(row["ID"], row["TITLE"], parse_time(row["TIMESTAMP"])) for row in table]
    places = {"tweets": "streams/tweets", "wire": "streams/wire-2015"}
    with lzma.open(data / f"{places.get(name, f'feeds/{name}')}.jsonl.xz") as file:
        lines = itertools.islice(file, *wire_lines) if name == "wire" else file
        return [
            Record(row["id"], row["text"], parse_time(row["time"]) if "time" in row else None)
            for row in map(json.loads, lines)
        ]


def _replica(records: Sequence[Record], size: int) -> Replica:
    store, now = MemoryStore(), time.time()
    store.open()
    replica = Replica(settings_from({"window_size": size}), store, EarlyAnalyser())
    entries = [
        Entry(SENTENCE, r.id, 0, r.text, r.time, received=now, appended=now) for r in records
    ]
    replica.append(entries, {})
    return replica


def in_window(records: Sequence[Record], pairs: Sequence[tuple[str, str]], size: int) -> Pairs:
    """Pairs of ids, each with the counts that a window of this size had when the second came."""
    slots = {record.id: slot for slot, record in enumerate(records)}
    return _replica(records, size).pairs(*np.array([[slots[id] for id in p] for p in pairs]).T)


def candidates(records: Sequence[Record]) -> Pairs:
    """Every pair that the index offers. Their rows are the places of their records."""
    replica = _replica(records, len(records))
    later, earlier, _ = replica.index.candidates(np.arange(len(records))).T
    return replica.pairs(earlier, later)
