"""Ids for the records that have none of their own."""

import itertools
import re
import secrets
import time
from collections.abc import Iterable

import xxhash

from stream_pefhc.records.items import Item, Record
from stream_pefhc.records.times import format_time

_WITHIN_FILE = re.compile(r"(:[\d.]+)?(\[\d+\])*$")
_PIPED = "stdin:"


def file_and_position(place: str) -> tuple[str, list[int]]:
    """A place such as `page.json:1[3]` as its file, and numbers that sort in the file's order."""
    file = _WITHIN_FILE.sub("", place)
    return file, [int(number) for number in re.findall(r"\d+", place[len(file) :])]


def comes_again(place: str) -> bool:
    """Whether the place is in a file, which a later run may read again."""
    return place.endswith("]") or (":" in place and not place.startswith(_PIPED))


class SharedNames:
    """Tells apart the records that different runs find in one place, where the runs share a window.

    A line of a file is named by what it says, so reading the file again is a replay. A line of
    standard input is named by its run, since a pipe does not come twice.
    """

    def __init__(self) -> None:
        self._run = f"{format_time(round(time.time()))}-{secrets.token_hex(2)}"

    def rename(self, batch: Iterable[Item]) -> None:
        unnamed = (item for item in batch if isinstance(item, Record) and not item.own_id)
        for name, parts in itertools.groupby(unnamed, lambda record: record.document or record.id):
            records = list(parts)
            if name.startswith(_PIPED):
                shared = f"{self._run}/{name}"
            else:
                said = repr([(record.text, record.time) for record in records])
                shared = f"{name}@{xxhash.xxh32_hexdigest(said.encode())}"
            for record in records:
                record.id = shared + record.id.removeprefix(name)
                if record.document is not None:
                    record.document = shared
                    if isinstance(record.original, dict):
                        record.original |= {"id": record.id, "document": shared}
