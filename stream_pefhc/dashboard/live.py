"""The stream's last minutes, put together from what every worker reports."""

import math
from collections import Counter, defaultdict, deque
from collections.abc import Callable
from datetime import datetime
from typing import Any, NamedTuple

import orjson

from stream_pefhc.dashboard.view import (
    SHOWN_GROUPS,
    Bar,
    Chart,
    GroupRow,
    Latest,
    Tile,
    View,
    counted,
    percentage,
    window_tiles,
)
from stream_pefhc.streaming.stats import Stats

HISTORY_SECONDS = 600
_STEP = 5
_MISSED_REPORTS = 3
_GRACE_SECONDS = 5
_MOST_SAMPLES = 50_000
_MISSHAPEN = (AttributeError, KeyError, TypeError, ValueError)


class _Sample(NamedTuple):
    """A stats event, read once on arrival so that a misshapen one cannot spoil the page."""

    worker: str
    end: float
    seconds: float
    status: str
    partitions: str
    lag: int
    latency: tuple[float, float] | None
    counts: Counter[str]
    growing: list[tuple[str, str, int]]
    tiles: list[Tile]

    @classmethod
    def of(cls, stats: Stats) -> "_Sample":
        latency = stats["latency_ms"]
        recent: dict[str, Any] = dict(stats["recent"])
        return cls(
            worker=str(stats["worker"]),
            end=datetime.fromisoformat(stats["time"]).timestamp(),
            seconds=max(float(stats["seconds"]), 0.001),
            status=str(stats["status"]),
            partitions=", ".join(map(str, stats["partitions"])) or "none",
            lag=int(stats["lag"]),
            latency=(float(latency["p50"]), float(latency["p99"])) if latency else None,
            counts=Counter({name: int(count) for name, count in recent.items()}),
            growing=[(str(g["group"]), str(g["text"]), int(g["added"])) for g in stats["growing"]],
            tiles=window_tiles(stats),
        )

    def rate(self, name: str) -> float:
        return self.counts[name] / self.seconds

    def is_current(self, now: float) -> bool:
        return now - self.end < _MISSED_REPORTS * self.seconds + _GRACE_SECONDS


def _rate(number: float) -> str:
    return f"{number:,.1f}" if 0 < number < 100 else f"{number:,.0f}"


def _duration(milliseconds: float) -> str:
    return f"{milliseconds:,.0f} ms" if milliseconds < 1000 else f"{milliseconds / 1000:,.1f} s"


class Live:
    def __init__(self, namespace: str) -> None:
        self._namespace = namespace
        self._samples = deque[_Sample](maxlen=_MOST_SAMPLES)
        self._latest = Latest()
        self._unreadable = 0

    def add(self, kind: str, value: bytes | None) -> None:
        """One message of the stats, pairs or rejected topic."""
        readers: dict[str, Callable[[Any], None]] = {
            "stats": lambda stats: self._samples.append(_Sample.of(stats)),
            "pairs": self._add_pair,
            "rejected": lambda rejected: self._latest.add_rejected([rejected]),
        }
        try:
            if value is not None:
                readers[kind](orjson.loads(value))
        except _MISSHAPEN:
            self._unreadable += 1

    def _add_pair(self, pair: Any) -> None:
        texts = [pair["id"], pair["text"], pair["match_id"], pair["match_text"], *pair["reasons"]]
        if not all(isinstance(text, str) for text in texts):
            raise TypeError
        self._latest.add_pairs([pair | {"score": float(pair["score"]), "reasons": texts[4:]}])

    def view(self, now: float) -> View:
        samples = [s for s in self._samples if s.is_current(now - HISTORY_SECONDS)]
        self._samples = deque(samples, _MOST_SAMPLES)
        last = {sample.worker: sample for sample in sorted(samples, key=lambda s: s.end)}
        current = [sample for sample in last.values() if sample.is_current(now)]
        troubled = Counter(sample.status for sample in current if sample.status != "ok")
        status = [counted(len(current), "worker") if current else "no worker is reporting"]
        status += [f"{count} {state}" for state, count in troubled.items()]
        status += [counted(self._unreadable, "unreadable event")] * bool(self._unreadable)
        return View(
            source=f"Namespace {self._namespace}",
            status=", ".join(status),
            healthy=bool(current) and not troubled,
            tiles=_tiles(samples, current, now),
            chart=_chart(samples, min((sample.end for sample in current), default=now)),
            workers=[_worker_row(last[name], now) for name in sorted(last)],
            groups=_growing(current),
            pairs=self._latest.pairs(),
            rejected=self._latest.rejected(),
        )


def _tiles(samples: list[_Sample], current: list[_Sample], now: float) -> list[Tile]:
    def total(name: str, seconds: float) -> int:
        return sum(sample.counts[name] for sample in samples if sample.end > now - seconds)

    def rate(name: str) -> str:
        return _rate(sum(sample.rate(name) for sample in current)) if current else "–"

    latencies = [sample.latency for sample in current if sample.latency]
    p50, p99 = max(latencies, key=lambda latency: latency[1], default=(0, 0))
    rejected = total("rejected", HISTORY_SECONDS)
    share = percentage(total("duplicates", 60), total("records", 60))
    return [
        Tile("Records a second", rate("records"), f"{rate('pairs')} pairs a second"),
        Tile("Duplicates", share, "in the last minute"),
        Tile("Lag", f"{sum(s.lag for s in current):,}" if current else "–", "messages waiting"),
        Tile("Latency, p99", _duration(p99), f"median {_duration(p50)}")
        if latencies
        else Tile("Latency, p99", "–", "nothing arrived just now"),
        Tile("Rejected", f"{rejected:,}", "in the last 10 minutes", rejected > 0),
        *(max(samples, key=lambda sample: sample.end).tiles if samples else []),
    ]


def _chart(samples: list[_Sample], until: float) -> Chart:
    """Workers report out of step, so each report is spread over the bars that it covers.

    The chart ends at `until`, before which every live worker has reported.
    """
    end = math.floor(until / _STEP)
    first = end - HISTORY_SECONDS // _STEP
    records, duplicates = defaultdict[int, float](float), defaultdict[int, float](float)
    for sample in samples:
        begins, ends = (sample.end - sample.seconds) / _STEP, sample.end / _STEP
        for bar in range(max(first, math.floor(begins)), min(end, math.ceil(ends))):
            overlap = min(ends, bar + 1) - max(begins, bar)
            records[bar] += overlap * sample.rate("records")
            duplicates[bar] += overlap * sample.rate("duplicates")
    bars = [
        Bar(bar * _STEP, round(records[bar] - duplicates[bar], 2), round(duplicates[bar], 2))
        for bar in range(first, end)
    ]
    return Chart(axis="time", step=_STEP, bars=bars)


def _worker_row(sample: _Sample, now: float) -> list[str]:
    if not sample.is_current(now):
        return [sample.worker, f"silent for {now - sample.end:,.0f} s", "–", "–", "–", "–"]
    latency = _duration(sample.latency[1]) if sample.latency else "–"
    figures = [_rate(sample.rate("records")), f"{sample.lag:,}", latency]
    return [sample.worker, sample.status, sample.partitions, *figures]


def _growing(current: list[_Sample]) -> list[GroupRow]:
    growth, texts = Counter[str](), {}
    for sample in current:
        for group, text, added in sample.growing:
            growth[group] += added
            texts[group] = text
    return [
        GroupRow(id=group, text=texts[group], count=added, words=[], wordings=[])
        for group, added in growth.most_common(SHOWN_GROUPS)
    ]
