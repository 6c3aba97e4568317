"""Three ways to tell, after the event, whether a comparison's two sides were one story."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence

import numpy as np

from stream_pefhc.records.items import Record
from training.stories.streams import DAY, Stream, Trial

Teacher = Callable[[Trial], float]
"""From 0 to 1, or NaN where it cannot tell."""

_BUSY_DAY = 95
"""The percentile of a word's daily counts that is taken as its routine."""


def by_labels(labels: Sequence[Hashable]) -> Teacher:
    """The chance that a record of each side has the same label."""

    def teach(trial: Trial) -> float:
        one, other = ([labels[at] for at in side[-24:]] for side in trial)
        return sum(map(other.count, one)) / (len(one) * len(other))

    return teach


def by_pairs(pairs: Iterable[tuple[int, int, bool]]) -> Teacher:
    """From the labelled pairs of records that have one record on each side."""
    partners: dict[int, list[tuple[int, bool]]] = {}
    for one, other, together in pairs:
        partners.setdefault(one, []).append((other, together))
        partners.setdefault(other, []).append((one, together))

    def teach(trial: Trial) -> float:
        near = (pair for at in trial.asker for pair in partners.get(at, ()))
        found = [together for partner, together in near if partner in trial.story]
        return sum(found) / len(found) if found else math.nan

    return teach


def by_bursts(bursts: Sequence[Mapping[int, float]], periods: Sequence[int]) -> Teacher:
    """Records of one event share words that are commoner at its time than they usually are."""

    def together(one: int, other: int) -> float:
        shared = bursts[one].keys() & bursts[other].keys() if periods[one] == periods[other] else ()
        return min(1.0, sum(bursts[one][stem] for stem in shared) / 2)

    def teach(trial: Trial) -> float:
        found = [together(one, other) for one in trial.asker[-3:] for other in trial.story[-8:]]
        return sum(found) / len(found)

    return teach


def _burst(now: float, usual: float) -> float:
    return math.log((now + 0.3) / (usual + 0.3)) - 0.8


def period_bursts(stream: Stream, periods: Sequence[int]) -> list[dict[int, float]]:
    """For each record of a woven stream, its stems that mark its own period."""
    stems, others = stream.stems(), max(periods)
    counts: dict[int, Counter[int]] = defaultdict(Counter)
    for some, period in zip(stems, periods, strict=True):
        counts[period].update(some)
    total = sum(counts.values(), Counter[int]())
    return [
        {s: b for s in some if (b := _burst(counts[p][s], (total[s] - counts[p][s]) / others)) > 0}
        for some, p in zip(stems, periods, strict=True)
    ]


class WireYear:
    """How often each stem came on each day of a long wire."""

    def __init__(self, records: Sequence[Record]) -> None:
        self._days: dict[int, Counter[int]] = defaultdict(Counter)
        for at in range(0, len(records), 50_000):
            some = records[at : at + 50_000]
            for record, stems in zip(some, Stream.of(some).stems(), strict=True):
                self._days[int((record.time or 0) // DAY)].update(stems)
        counts: dict[int, list[int]] = defaultdict(list)
        for day in self._days.values():
            for stem, count in day.items():
                counts[stem].append(count)
        rank = len(self._days) * (100 - _BUSY_DAY) // 100
        self._usual = {s: sorted(c)[-rank] for s, c in counts.items() if len(c) >= rank}

    def routine(self) -> dict[int, int]:
        """By stem, the binary logarithm of its count on a busy day."""
        return {s: min(7, int(np.log2(count))) for s, count in self._usual.items() if count > 1}

    def bursts(self, stream: Stream) -> list[dict[int, float]]:
        found = []
        for stems, time in zip(stream.stems(), stream.times.tolist(), strict=True):
            days = [self._days.get(int(time // DAY) + step, Counter()) for step in (-1, 0, 1)]
            now = {stem: sum(day[stem] for day in days) / 1.5 for stem in stems}
            found.append({s: b for s in stems if (b := _burst(now[s], self._usual.get(s, 0))) > 0})
        return found
