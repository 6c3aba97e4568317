"""A worker's counts, and the event of the stats topic that reports them."""

import os
import socket
import time
from collections import Counter, deque
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import NotRequired, TypedDict, cast

import numpy as np

from stream_pefhc.engine.events import Events, Figures
from stream_pefhc.streaming.health import Report, Status

GROWTH_SECONDS = 60
GROWING_GROUPS = 10
_TEXT_CHARACTERS = 300

GroupName = tuple[str, str | None]
"""A group's id and scope."""


class Counts(TypedDict):
    """`records` are those that got a verdict, and `duplicates` are some of them."""

    records: int
    duplicates: int
    pairs: int
    rejected: int
    skipped: int
    deleted: int
    edited: int
    revised: int
    missed: int


class Latency(TypedDict):
    """From a message's Kafka timestamp until its events were safely out."""

    p50: float
    p99: float
    max: float


class Growth(TypedDict):
    """The duplicates that this worker added to a group in the last minute, and its shown text."""

    group: str
    text: str
    added: int
    scope: NotRequired[str]


class Stats(Figures):
    """One worker's last `seconds`. The window's figures are shared; the rest add up."""

    worker: str
    time: str
    seconds: float
    status: Status
    cause: str | None
    partitions: list[int]
    lag: int
    records_per_second: float
    pairs_per_second: float
    duplicate_share: float | None
    latency_ms: Latency | None
    recent: Counts
    total: Counts
    growing: list[Growth]


class _Interval:
    def __init__(self) -> None:
        self.start = time.monotonic()
        self.counts: Counter[str] = Counter()
        self.latencies: list[float] = []
        self.growth: Counter[GroupName] = Counter()


def _as_counts(counter: Counter[str]) -> Counts:
    return cast(Counts, {name: counter[name] for name in Counts.__annotations__})


def _latency(seconds: list[float]) -> Latency | None:
    if not seconds:
        return None
    # A sender's clock may be ahead of ours.
    p50, p99, most = (np.percentile(seconds, [50, 99, 100]).clip(0) * 1000).round(1).tolist()
    return Latency(p50=p50, p99=p99, max=most)


class Tally:
    """Counts events once they are safely out."""

    def __init__(self) -> None:
        self.worker = f"{socket.gethostname()}-{os.getpid()}"
        self._total: Counter[str] = Counter()
        self._intervals = deque([_Interval()])
        self.latest: Stats | None = None

    @property
    def total(self) -> Counts:
        return _as_counts(self._total)

    def add(self, events: Events) -> None:
        interval = self._intervals[-1]
        arrived = [
            v for at, v in enumerate(events.verdicts) if "revised" not in v or at in events.again
        ]
        duplicates = [verdict for verdict in arrived if verdict["status"] == "duplicate"]
        counts = Counter(
            records=len(arrived),
            revised=len(events.verdicts) - len(arrived),
            duplicates=len(duplicates),
            pairs=len(events.pairs),
            rejected=len(events.rejected),
            skipped=events.skipped,
            deleted=events.deleted,
            edited=list(events.again.values()).count("edited"),
        )
        self._total.update(counts)
        interval.counts.update(counts)
        interval.growth.update((verdict["group"], verdict.get("scope")) for verdict in duplicates)

    def add_latencies(self, seconds: Iterable[float]) -> None:
        self._intervals[-1].latencies.extend(seconds)

    def add_missed(self, count: int) -> None:
        self._total["missed"] += count
        self._intervals[-1].counts["missed"] += count

    def fastest_growing(self) -> dict[GroupName, int]:
        growth: Counter[GroupName] = Counter()
        for interval in self._intervals:
            growth.update(interval.growth)
        return dict(growth.most_common(GROWING_GROUPS))

    def _growing(self, texts: Mapping[GroupName, str]) -> list[Growth]:
        growing = []
        for (group, scope), added in self.fastest_growing().items():
            if text := texts.get((group, scope)):
                growing.append(Growth(group=group, text=text[:_TEXT_CHARACTERS], added=added))
                if scope is not None:
                    growing[-1]["scope"] = scope
        return growing

    def report(
        self, figures: Figures, health: Report, texts: Mapping[GroupName, str] | None = None
    ) -> Stats:
        """Closes the current interval. It keeps no text, so it is given those that still stand."""
        closed, following = self._intervals[-1], _Interval()
        seconds = following.start - closed.start
        recent = _as_counts(closed.counts)
        records = recent["records"]
        self.latest = Stats(
            worker=self.worker,
            time=datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z"),
            seconds=round(seconds, 3),
            status=health["status"],
            cause=health["cause"],
            partitions=health["partitions"],
            lag=health["lag"],
            records_per_second=round(records / seconds, 1),
            pairs_per_second=round(recent["pairs"] / seconds, 1),
            duplicate_share=round(recent["duplicates"] / records, 4) if records else None,
            latency_ms=_latency(closed.latencies),
            recent=recent,
            total=self.total,
            growing=self._growing(texts or {}),
            **figures,
        )
        closed.latencies.clear()
        self._intervals.append(following)
        while following.start - self._intervals[0].start > GROWTH_SECONDS:
            self._intervals.popleft()
        return self.latest
