"""Puts the records of files in order of time, in bounded memory.

The window moves with time, so a record that comes long after its time has passed finds no partners.
Files that fit in a small buffer are read once. Larger ones are first read through to see whether
they are in order, and only those that are not go through a sort on disk.
"""

import contextlib
import dataclasses
import math
import operator
import pickle
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any, get_args

from stream_pefhc.errors import InputError
from stream_pefhc.records.items import Deletion, Item, Record
from stream_pefhc.records.notes import Notes

Batches = Iterator[tuple[str, list[Item]]]
"""Each batch with the name of its file."""

BATCH = 2_000

_BUFFER_BYTES = 48 * 2**20
_BATCH_BYTES = 16 * 2**20
_OBJECT_BYTES = 300
_WEIGH_EVERY = 50
_KINDS = get_args(Item)
_VALUES = {
    k: operator.attrgetter("place", *(f.name for f in dataclasses.fields(k))) for k in _KINDS
}


class _Keys:
    """Gives each item its place in time. One without a time stays behind the record before it."""

    def __init__(self) -> None:
        self.in_order = True
        self._file = ""
        self._last = self._latest = -math.inf
        self._record: float | None = None
        self._latest_in_file = -math.inf

    @property
    def timed(self) -> bool:
        return self._latest > -math.inf

    def of(self, file: str, batch: list[Item]) -> list[float]:
        if file != self._file:
            self._file, self._record, self._latest_in_file = file, None, -math.inf
        keys, record, latest = [], self._record, self._latest_in_file
        for item in batch:
            if type(item) is Record and item.time is not None:
                key = record = item.time
                if key > latest:
                    latest = key
            elif type(item) is Deletion and item.time is not None:
                key = item.time
            elif record is None:
                key = self._latest
            else:
                # A delete must follow its post, wherever in the file that came.
                key = latest if type(item) is Deletion else record
            keys.append(key)
        if keys:
            self.in_order = self.in_order and self._last <= keys[0] and keys == sorted(keys)
            self._last = keys[-1]
        self._record, self._latest_in_file = record, latest
        self._latest = max(self._latest, latest)
        return keys


def in_time_order(
    read: Callable[[], Batches], notes: Notes, preview: Callable[[list[Item]], None] | None = None
) -> Iterator[list[Item]]:
    """`read` starts from the beginning at each call. `preview` sees all before any is given."""
    batches, keys = read(), _Keys()
    held: list[list[Item]] = []
    held_keys: list[float] = []
    size = 0
    for file, batch in batches:
        if preview:
            preview(batch)
        held.append(batch)
        held_keys += keys.of(file, batch)
        size += _weight(batch)
        if size > _BUFFER_BYTES:
            break
    else:
        notes.reordered = not keys.in_order
        yield from _drained(held if keys.in_order else _sorted_in_memory(held, held_keys))
        return
    del held_keys
    if not keys.timed and not preview:
        yield from chain(_drained(held), (batch for _, batch in batches))
        return
    del held
    for file, batch in batches:
        if preview:
            preview(batch)
        keys.of(file, batch)
        if not keys.in_order and not preview:
            break
    del batches
    notes.reordered = not keys.in_order
    yield from (batch for _, batch in read()) if keys.in_order else _sorted_on_disk(read())


def time_order(items: list[Item]) -> list[int]:
    """The positions of the items, in the order in which a file of them would be judged."""
    return sorted(range(len(items)), key=_Keys().of("", items).__getitem__)


def _drained(batches: list[list[Item]]) -> Iterator[list[Item]]:
    """Lets go of each batch as it is given."""
    batches.reverse()
    while batches:
        yield batches.pop()


def _sorted_in_memory(batches: list[list[Item]], keys: list[float]) -> list[list[Item]]:
    items = list(chain.from_iterable(_drained(batches)))
    ordered = (items[at] for at in sorted(range(len(items)), key=keys.__getitem__))
    return list(iter(lambda: list(islice(ordered, BATCH)), []))


def _weight(batch: list[Item]) -> int:
    """About how many bytes it takes, from a few of its items."""
    sample = batch[::_WEIGH_EVERY]
    each = sum(len(_packed(item)) + _OBJECT_BYTES for item in sample) // max(len(sample), 1)
    return each * len(batch)


def _packed(item: Item) -> bytes:
    return pickle.dumps((_KINDS.index(type(item)), _VALUES[type(item)](item)))


def _unpacked(data: bytes) -> Item:
    kind, values = pickle.loads(data)
    item: Item = _KINDS[kind](*values[1:])
    return item


def _sorted_on_disk(batches: Batches) -> Iterator[list[Item]]:
    """SQLite sorts in files of its own, which it unlinks at once, so none is ever left behind."""
    import sqlite3

    keys = _Keys()
    try:
        with contextlib.closing(sqlite3.connect("")) as store:
            store.executescript(
                "PRAGMA journal_mode = OFF; CREATE TABLE items (key REAL, item BLOB)"
            )
            for file, batch in batches:
                rows = zip(keys.of(file, batch), map(_packed, batch), strict=True)
                store.executemany("INSERT INTO items VALUES (?, ?)", rows)
            yield from _in_batches(store.execute("SELECT item FROM items ORDER BY key, rowid"))
    except sqlite3.OperationalError as error:
        raise InputError(
            f"the records could not be sorted by time ({error}); "
            "set TMPDIR to a folder with room for them, or pass --order given"
        ) from None


def _in_batches(rows: Iterable[Any]) -> Iterator[list[Item]]:
    batch: list[Item] = []
    size = 0
    for (data,) in rows:
        batch.append(_unpacked(data))
        size += len(data)
        if len(batch) == BATCH or size > _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
