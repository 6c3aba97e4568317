"""The headlines that the worker's benchmarks send."""

import itertools
import lzma
from pathlib import Path

import orjson


def write_wire(data: Path, target: Path, start: int, count: int, times: bool = True) -> list[str]:
    """Copies lines of the wire stream, and gives their ids. Without times all share one window."""
    with lzma.open(data / "streams" / "wire-2015.jsonl.xz") as lines:
        records = list(map(orjson.loads, itertools.islice(lines, start, start + count)))
    if not times:
        records = [{"id": record["id"], "text": record["text"]} for record in records]
    target.write_bytes(b"".join(orjson.dumps(record) + b"\n" for record in records))
    return [record["id"] for record in records]
