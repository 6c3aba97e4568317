"""Stream time, and with it the oldest entry still in the window.

Each source has a clock, the median of its latest times, so a wild time moves nothing. Entries
leave by the slowest source that is still sending, so a lagging partition keeps its partners.
"""

import numpy as np

from stream_pefhc.compiled import inner
from stream_pefhc.text.sentences import Array

_VOTES = 5
_QUORUM = 3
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
        ("heard", np.float64),
        ("heard_timed", np.float64),
    ],
    align=True,
)
STREAM = np.dtype([("clock", np.float64), ("floor", np.int64), ("lost", np.bool_)], align=True)


class Clock:
    def __init__(self, span: float, size: int, lost: bool) -> None:
        """`lost` says that entries have left before the first that this clock will see."""
        self._span, self._size = span, size
        self._sources = np.zeros(0, SOURCE)
        self._stream = np.array([(-np.inf, 0, lost)], STREAM)
        self.late = np.zeros(0, bool)
        """Which of the latest entries came after their own time had left the window."""

    @property
    def floor(self) -> int:
        """The slot of the oldest entry in the window."""
        return int(self._stream["floor"][0])

    def advance(self, facts: Array, start: int, roles: Array, appended: Array) -> None:
        """Set the stamp and reach of the entries from slot `start` on."""
        missing = int(facts["source"][start : start + len(roles)].max()) + 2 - len(self._sources)
        if missing > 0:
            unheard = np.array([(0, 0, -np.inf, -np.inf, -np.inf)] * missing, SOURCE)
            self._sources = np.concatenate([self._sources, unheard])
        self.late = np.zeros(len(roles), bool)
        state = self._sources, self._stream
        _advance(facts, start, roles, appended, self.late, *state, self._span, self._size)

    def drop(self, count: int) -> None:
        self._stream["floor"] = max(0, self.floor - count)


@inner
def _vote(sources: Array, index: int, time: float) -> None:
    source = sources[index]
    times = source["times"]
    times[source["count"] % _VOTES] = time
    source["count"] += 1
    votes = min(source["count"], _VOTES)
    if votes >= _QUORUM:
        for candidate in times[:votes]:
            backers = 0
            for other in times[:votes]:
                backers += other >= candidate
            if backers >= _QUORUM:
                source["clock"] = max(source["clock"], candidate)


@inner
def _advance(
    facts: Array,
    start: int,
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
        slot, now = start + at, appended[at]
        entry = facts[slot]
        source = sources[entry["source"] + 1]
        if roles[at] == EXPECTED:
            source["heard"] = now
        elif roles[at] == SENDS and entry["time"] <= now + span:
            source["heard"] = now
            if entry["timed"]:
                source["heard_timed"] = now
            if entry["timed"] or now - source["heard_timed"] > _IDLE:
                _vote(sources, entry["source"] + 1, entry["time"])
        if source["clock"] > stream["clock"]:
            if stream["clock"] == -np.inf:
                for earlier in range(slot):
                    facts[earlier]["stamp"] = source["clock"]
            stream["clock"] = source["clock"]
        entry["stamp"] = slowest = stream["clock"]
        for other in range(len(sources)):
            if now - sources[other]["heard"] <= _IDLE:
                slowest = min(slowest, sources[other]["clock"])
        limit, floor = slowest - span, max(stream["floor"], slot - size)
        while roles[at] == SENDS and floor < slot and facts[floor]["stamp"] < limit:
            time = facts[floor]["time"]
            if time >= limit and (time <= stream["clock"] or slot - floor <= _CATCH_UP):
                break
            floor += 1
            stream["lost"] = True
        stream["floor"] = floor
        late[at] = stream["lost"] and entry["timed"] and entry["time"] < limit
        entry["reach"] = slot - floor
