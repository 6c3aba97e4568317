"""An inverted index in three arrays: for each key, the slots that have it, in order.

A key's slots lie side by side in a pool, with room up to the next power of two. A full list moves
to the end of the pool, and packing takes back the gaps.
"""

from typing import NamedTuple

import numpy as np

from stream_pefhc.compiled import inner, prefetch
from stream_pefhc.text.sentences import Array

BUCKET = np.dtype([("key", np.uint64), ("start", np.int32), ("size", np.int32)], align=True)
KEYS_USED, POOL_USED = 0, 1

_MIX = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)


class Postings(NamedTuple):
    table: Array
    """Open addressing; a bucket is free while its size is 0."""
    pool: Array
    used: Array


@inner
def _home_of(table: Array, key: np.uint64) -> int:
    return int(np.int64(((key * _MIX) >> _HALF) * np.uint64(len(table)) >> _HALF))


@inner
def bucket_of(table: Array, key: np.uint64) -> int:
    """The key's bucket, or the free one where it would go."""
    at = _home_of(table, key)
    while table[at]["size"] and table[at]["key"] != key:
        at = at + 1 if at + 1 < len(table) else 0
    return at


@inner
def prefetch_lists(postings: Postings, keys: Array, scope: np.uint64) -> None:
    """The buckets of these keys, and then both ends of each one's list."""
    table, pool, _ = postings
    for key in keys:
        prefetch(table, _home_of(table, key ^ scope))
    for key in keys:
        bucket = table[bucket_of(table, key ^ scope)]
        prefetch(pool, bucket["start"])
        prefetch(pool, bucket["start"] + bucket["size"] - 1)


@inner
def first_from(pool: Array, start: int, stop: int, slot: int) -> int:
    """The first position in the list `pool[start:stop]` that holds `slot` or a later one."""
    if start == stop or pool[start] >= slot:
        return start
    step = 1
    while stop - step > start and pool[stop - step] >= slot:
        stop -= step
        step *= 2
    start = max(start, stop - step)
    while start < stop:
        middle = (start + stop) // 2
        if pool[middle] < slot:
            start = middle + 1
        else:
            stop = middle
    return start


@inner
def post(postings: Postings, key: np.uint64, slot: int) -> bool:
    """False if the pool has no room. Posting a key's last slot again changes nothing."""
    table, pool, used = postings
    bucket = table[bucket_of(table, key)]
    start, size = bucket["start"], bucket["size"]
    if size and pool[start + size - 1] == slot:
        return True
    if size & (size - 1) == 0:
        end, room = used[POOL_USED], max(1, 2 * size)
        if end + room > len(pool):
            return False
        for at in range(size):
            pool[end + at] = pool[start + at]
        used[POOL_USED] += room
        used[KEYS_USED] += size == 0
        bucket["key"], bucket["start"] = key, end
    pool[bucket["start"] + size] = slot
    bucket["size"] += 1
    return True


@inner
def pack(postings: Postings, buckets: Array, dropped: int, gone: Array) -> None:
    """Move buckets, given in the order of the pool, into an empty table, closing the pool's gaps.

    The first `dropped` slots are left out and the rest are renumbered to match. The slots that
    are true in `gone`, which may be empty, are left out too.
    """
    table, pool, used = postings
    used[KEYS_USED] = used[POOL_USED] = 0
    for source in buckets:
        stop = source["start"] + source["size"]
        start = first_from(pool, source["start"], stop, dropped)
        end, size, room = used[POOL_USED], 0, 1
        for position in range(start, stop):
            if not (len(gone) and gone[pool[position]]):
                pool[end + size] = pool[position] - dropped
                size += 1
        if size:
            bucket = table[bucket_of(table, source["key"])]
            bucket["key"], bucket["start"], bucket["size"] = source["key"], end, size
            while room < size:
                room *= 2
            used[POOL_USED] += room
            used[KEYS_USED] += 1


def repacked(postings: Postings, dropped: int = 0, gone: Array | None = None) -> Postings:
    """With room for more keys. The old index is used up, so that its pool is not copied."""
    table, pool, used = postings
    taken = np.flatnonzero(table["size"])
    buckets = table[taken[np.argsort(table["start"][taken])]]
    table.resize(0, refcheck=False)
    packed = Postings(np.zeros(9 * len(buckets) // 4 + 4096, BUCKET), pool, used)
    pack(packed, buckets, dropped, np.zeros(0, bool) if gone is None else gone)
    return packed


def no_postings() -> Postings:
    return Postings(np.zeros(4096, BUCKET), np.zeros(4096, np.int32), np.zeros(2, np.int64))
