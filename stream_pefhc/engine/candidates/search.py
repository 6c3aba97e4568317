"""The earlier sentences that share most rare keys with a sentence, at a fixed cost."""

import math
from typing import NamedTuple

import numpy as np

from stream_pefhc.compiled import inner, prefetch
from stream_pefhc.engine.candidates.keys import MAX_KEYS, latest_repeat, scoped_bucket, window_size
from stream_pefhc.engine.candidates.postings import Postings, first_from, prefetch_lists
from stream_pefhc.engine.window.columns import matchable, near
from stream_pefhc.text.sentences import Array, Sentences

_SLOTS = 2**32
_RESERVE = 24
"""Postings kept for each commoner key, so that the newest sentences get their full overlap."""
_SIFTED = 16
"""Postings read for each one wanted, where many are too far off in time."""
_PRIOR = 1000
"""Sentences imagined beyond the window, so that a word is rare even in a window of one."""


class Effort(NamedTuple):
    postings: int
    kept: int
    share: float
    """The least part of the weight of the keys that a candidate must share."""


class Scratch(NamedTuple):
    keys: Array
    lists: Array
    """Each key's count and the end of its postings, in one integer so that they sort together."""
    overlap: Array
    """By slot; all 0 between searches."""
    touched: Array
    near: Array
    best: Array

    @classmethod
    def make(cls, effort: Effort) -> "Scratch":
        return cls(
            np.zeros(2 * MAX_KEYS + 4, np.uint64),
            np.zeros(MAX_KEYS, np.int64),
            np.zeros(1, np.uint16),
            np.zeros(effort.postings + _RESERVE * MAX_KEYS + 1, np.uint32),
            np.zeros(effort.postings + _RESERVE, np.int32),
            np.zeros(effort.kept + 1, np.int64),
        )


@inner
def _weight(sentences: int, having: int) -> int:
    return int(16 * math.log(1 + (sentences + _PRIOR) / having))


@inner
def _insert_sorted(values: Array, count: int, value: int) -> None:
    while count and values[count - 1] > value:
        values[count] = values[count - 1]
        count -= 1
    values[count] = value


@inner
def _rarest_first(postings: Postings, facts: Array, scratch: Scratch, keys: int, slot: int) -> int:
    count, floor = 0, slot - facts[slot]["reach"]
    prefetch_lists(postings, scratch.keys[:keys], facts[slot]["scope"])
    for key in scratch.keys[:keys]:
        bucket = scoped_bucket(postings, facts, slot, key)
        stop = first_from(postings.pool, bucket["start"], bucket["start"] + bucket["size"], slot)
        start = first_from(postings.pool, bucket["start"], stop, floor)
        if start < stop:
            _insert_sorted(scratch.lists, count, (stop - start) * _SLOTS + stop)
            count += 1
    return count


@inner
def _is_skewed(facts: Array, slot: int, span: float) -> bool:
    """Whether much of the window is too far off in time to match, as when a partition lags."""
    this, oldest = facts[slot], facts[max(0, slot - facts[slot]["reach"])]
    return bool(this["timed"] and this["stamp"] - min(this["time"], oldest["stamp"]) > 1.5 * span)


@inner
def _near_in_time(facts: Array, slot: int, span: float, slots: Array, out: Array) -> int:
    count = 0
    for at in range(len(slots) - 1, max(-1, len(slots) - 1 - _SIFTED * len(out)), -1):
        if count == len(out):
            break
        out[count] = slots[at]
        count += near(facts, slot, slots[at], span)
    return count


@inner
def _stands(
    postings: Postings, sentences: Sentences, facts: Array, slot: int, earlier: int, span: float
) -> bool:
    """Whether `slot` may match this sentence, or a repeat that it stands for in the index."""
    return matchable(facts, slot, earlier, span) or (
        facts[earlier]["repeated"]
        and latest_repeat(postings, facts, sentences.keys[earlier], slot, span) >= 0
    )


@inner
def search(
    postings: Postings,
    sentences: Sentences,
    facts: Array,
    slot: int,
    span: float,
    keys: int,
    effort: Effort,
    scratch: Scratch,
) -> int:
    """Look up `scratch.keys[:keys]`, put the best slots in `scratch.best` and give their count.

    Only what was in the window when `slot` arrived is counted, so the answer does not depend on
    what has been indexed or dropped since.
    """
    held = window_size(postings, facts, slot)
    overlap, touched, best = scratch.overlap, scratch.touched, scratch.best
    lists = _rarest_first(postings, facts, scratch, keys, slot)
    skewed = _is_skewed(facts, slot, span)
    left, seen, total = effort.postings, 0, (keys - lists) * _weight(held, 1)
    for rank in range(lists):
        size, stop = divmod(scratch.lists[rank], _SLOTS)
        weight = _weight(held, size)
        taken = min(size, max(_RESERVE, left - _RESERVE * (lists - rank - 1)))
        some = postings.pool[stop - taken : stop]
        if skewed:
            listed = postings.pool[stop - size : stop]
            some = scratch.near[: _near_in_time(facts, slot, span, listed, scratch.near[:taken])]
        left -= len(some)
        total += weight
        for earlier in some.view(np.uint32):
            touched[seen] = earlier
            seen += overlap[earlier] == 0
            overlap[earlier] += weight
    kept, least, enough = 0, int(effort.share * total), 0
    for earlier in touched[:seen]:
        if overlap[earlier] >= least:
            prefetch(facts, earlier)
            prefetch(facts, earlier + 1)  # a row can straddle two lines of the cache
            touched[enough], enough = earlier, enough + 1
        else:
            overlap[earlier] = 0
    for earlier in touched[:enough]:
        order = -(overlap[earlier] * _SLOTS + earlier)
        overlap[earlier] = 0
        if (kept < effort.kept or order < best[kept - 1]) and _stands(
            postings, sentences, facts, slot, earlier, span
        ):
            _insert_sorted(best, kept, order)
            kept = min(kept + 1, effort.kept)
    for rank in range(kept):
        best[rank] = -best[rank] % _SLOTS
        prefetch(sentences.starts, best[rank])
        prefetch(sentences.keys, best[rank])
    return kept
