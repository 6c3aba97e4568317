"""Stream time, and with it the oldest entry still in the window.

Each source has a clock that follows the median of its latest times, so one wild time moves
nothing. Expiry cannot be undone, so a clock makes a large jump only when many records agree.
Entries leave by the slowest source that is still sending: a lagging one keeps its partners.
"""

from collections.abc import Sequence

import numpy as np

from stream_pefhc.compiled import inner
from stream_pefhc.text.sentences import Array

_VOTES = 5
_QUORUM = 3
_STEP = 1 / 16
"""The part of a window by which a clock may run ahead of the wall's clock without more evidence."""
_JUMP_LEAST, _JUMP_MOST = 6, 256
"""A jump needs this many medians in a row: the more, the more entries it would expire."""
_OUTNUMBERED = 8
"""A clock goes back when old times outnumber this many to one those that have borne it out."""
_IDLE = 120.0
"""Seconds without an entry after which a source stops holding the window back."""
_CATCH_UP = 64
"""Entries within which a clock reaches an honest time that is ahead of it."""

SILENT, SENDS, EXPECTED = range(3)

SOURCE = np.dtype(
    [
        ("times", np.float64, _VOTES),
        ("count", np.int64),
        ("clock", np.float64),
        ("heard", np.float64),  # the wall's time at its last entry
        ("heard_timed", np.float64),
        ("in_step", np.float64),  # the wall's time when its clock last agreed with its times
        ("support", np.int64),  # the medians that have agreed with its clock since the last jump
        ("ahead", np.int64),  # the medians in a row that were far ahead of its clock
        ("target", np.float64),  # where those would put its clock, in small steps from the first
        ("behind", np.int64),  # the medians in a row that were more than a window behind it
    ],
    align=True,
)
STREAM = np.dtype(
    [
        ("clock", np.float64),
        ("floor", np.int64),
        ("delay", np.int64),  # the medians that the last jump waited for
        ("lost", np.bool_),
    ],
    align=True,
)


class Clock:
    def __init__(self, span: float, size: int, lost: bool) -> None:
        """`lost` says that entries have left before the first that this clock will see."""
        self._span, self._size = span, size
        self._rows: dict[int, int] = {}
        self._sources = np.zeros(0, SOURCE)
        self._stream = np.array([(-np.inf, 0, 0, lost)], STREAM)
        self.late = np.zeros(0, bool)
        """Which of the latest entries came after their own time had left the window."""

    @property
    def floor(self) -> int:
        """The slot of the oldest entry in the window."""
        return int(self._stream["floor"][0])

    def advance(
        self, facts: Array, start: int, sources: Sequence[int], roles: Array, appended: Array
    ) -> None:
        """Set the stamp and reach of the entries from slot `start` on."""
        rows = np.array([self._rows.setdefault(source, len(self._rows)) for source in sources])
        if missing := len(self._rows) - len(self._sources):
            unheard = np.zeros(missing, SOURCE)
            for field in ("clock", "heard", "heard_timed"):
                unheard[field] = -np.inf
            self._sources = np.concatenate([self._sources, unheard])
        self.late = np.zeros(len(roles), bool)
        state = self._sources, self._stream
        _advance(facts, start, rows, roles, appended, self.late, *state, self._span, self._size)

    def drop(self, count: int) -> None:
        self._stream["floor"] = max(0, self.floor - count)


@inner
def _median(sources: Array, row: int, time: float) -> float:
    """Take in a time, and give the latest one that three of the last five have reached."""
    source = sources[row]
    times = source["times"]
    times[source["count"] % _VOTES] = time
    source["count"] += 1
    votes, median = min(source["count"], _VOTES), -np.inf
    for candidate in times[:votes]:
        backers = 0
        for other in times[:votes]:
            backers += other >= candidate
        if backers >= _QUORUM:
            median = max(median, candidate)
    return median


@inner
def _follow(
    sources: Array, row: int, streams: Array, median: float, now: float, span: float, held: int
) -> bool:
    """Move a source's clock toward its median. Give whether the clock went back."""
    source, stream = sources[row], streams[0]
    behind = median < source["clock"] - span
    trusted = max(source["clock"] + now - source["in_step"], stream["clock"]) + span * _STEP
    source["behind"] = source["behind"] + 1 if behind else 0
    source["ahead"] = source["ahead"] + 1 if median > trusted else 0
    if source["ahead"]:
        if source["ahead"] == 1 or median <= source["target"] + span * _STEP:
            source["target"] = median
        if source["ahead"] >= min(max(_JUMP_LEAST, held // 8), _JUMP_MOST):
            source["clock"], source["in_step"] = source["target"], now
            stream["delay"], source["ahead"], source["support"] = source["ahead"], 0, 0
        return False
    source["in_step"] = now
    if not behind:
        source["clock"] = max(source["clock"], median)
        source["support"] += 1
    elif source["behind"] >= max(_JUMP_MOST, _OUTNUMBERED * source["support"]):
        source["clock"], source["support"] = median, 0
        return True
    return False


@inner
def _advance(
    facts: Array,
    start: int,
    rows: Array,
    roles: Array,
    appended: Array,
    late: Array,
    sources: Array,
    streams: Array,
    span: float,
    size: int,
) -> None:
    stream = streams[0]
    for at in range(len(roles)):
        slot, now, row = start + at, appended[at], rows[at]
        entry, source = facts[slot], sources[row]
        restart = stream["clock"] == -np.inf
        if roles[at] == EXPECTED:
            source["heard"] = now
        elif roles[at] == SENDS and entry["time"] <= now + span:
            source["heard"] = now
            if entry["timed"]:
                source["heard_timed"] = now
            if entry["timed"] or now - source["heard_timed"] > _IDLE:
                median = _median(sources, row, min(entry["time"], now))
                if median > -np.inf:
                    if not entry["timed"]:  # a time of receipt needs no more evidence
                        source["clock"] = max(source["clock"], median)
                    if _follow(sources, row, streams, median, now, span, slot - stream["floor"]):
                        restart, stream["clock"] = True, -np.inf
                        for other in range(len(sources)):
                            stream["clock"] = max(stream["clock"], sources[other]["clock"])
        stream["clock"] = max(stream["clock"], source["clock"])
        if restart and stream["clock"] > -np.inf:
            for earlier in range(slot):
                stamp = facts[earlier]["stamp"]
                if stamp == -np.inf or stamp > stream["clock"]:
                    facts[earlier]["stamp"] = stream["clock"]
        entry["stamp"] = slowest = stream["clock"]
        for other in range(len(sources)):
            if now - sources[other]["heard"] <= _IDLE:
                slowest = min(slowest, sources[other]["clock"])
        limit, floor = slowest - span, max(stream["floor"], slot - size)
        while roles[at] == SENDS and floor < slot and facts[floor]["stamp"] < limit:
            time, recent = facts[floor]["time"], slot - floor <= _CATCH_UP + 2 * stream["delay"]
            if time >= limit and (time <= stream["clock"] or recent):
                break
            floor += 1
            stream["lost"] = True
        stream["floor"] = floor
        late[at] = stream["lost"] and entry["timed"] and entry["time"] < limit
        entry["reach"] = slot - floor
