"""The workers' last minutes, put together from what each of them reports."""

import math
from collections import Counter, defaultdict
from datetime import datetime
from typing import Any, NamedTuple

from stream_pefhc.dashboard.overview import (
    Bar,
    Chart,
    Table,
    TableRow,
    Tile,
    percentage,
    window_tiles,
)
from stream_pefhc.streaming.stats import Stats

HISTORY_SECONDS = 600
_STEP = 5
_MISSED_REPORTS = 3
_GRACE_SECONDS = 5


class Sample(NamedTuple):
    """A stats event, read once on arrival so that a misshapen one cannot spoil the page."""

    worker: str
    end: float
    seconds: float
    status: str
    cause: str | None
    partitions: str
    lag: int
    latency: tuple[float, float] | None
    counts: Counter[str]
    tiles: list[Tile]

    @classmethod
    def of(cls, stats: Stats) -> "Sample":
        latency = stats["latency_ms"]
        recent: dict[str, Any] = dict(stats["recent"])
        return cls(
            worker=str(stats["worker"]),
            end=datetime.fromisoformat(stats["time"]).timestamp(),
            seconds=max(float(stats["seconds"]), 0.001),
            status=str(stats["status"]),
            cause=str(stats["cause"]) if stats.get("cause") else None,
            partitions=", ".join(map(str, stats["partitions"])) or "none",
            lag=int(stats["lag"]),
            latency=(float(latency["p50"]), float(latency["p99"])) if latency else None,
            counts=Counter({name: int(count) for name, count in recent.items()}),
            tiles=window_tiles(stats),
        )

    def rate(self, name: str) -> float:
        return self.counts[name] / self.seconds


def per_second(number: float) -> str:
    return f"{number:,.1f}" if 0 < number < 100 else f"{number:,.0f}"


def _duration(milliseconds: float) -> str:
    return f"{milliseconds:,.0f} ms" if milliseconds < 1000 else f"{milliseconds / 1000:,.1f} s"


class Workers:
    """What the reports say at the time `now`."""

    def __init__(self, samples: list[Sample], now: float) -> None:
        self._samples, self._now = sorted(samples, key=lambda sample: sample.end), now
        reports = defaultdict[str, list[Sample]](list)
        for sample in self._samples:
            reports[sample.worker].append(sample)
        self._last = {worker: each[-1] for worker, each in sorted(reports.items())}
        self.current: list[Sample] = []
        """The last report of each worker that is running."""
        silent: list[Sample] = []
        for worker, last in self._last.items():
            # A first report covers less time than the others.
            interval = max(sample.seconds for sample in reports[worker][-2:])
            if last.status != "stopped":
                due = last.end + _MISSED_REPORTS * interval + _GRACE_SECONDS
                (self.current if now < due else silent).append(last)
        newcomers = sorted(reports[sample.worker][0].end for sample in self.current)
        self.missing: list[Sample] = []
        """Those that fell silent with no clean stop, unless another has started in their place."""
        for last in sorted(silent, key=lambda sample: -sample.end):
            if newcomers and newcomers[-1] > last.end:
                newcomers.pop()
            else:
                self.missing.append(last)

    def total(self, name: str, seconds: float = HISTORY_SECONDS) -> int:
        return sum(s.counts[name] for s in self._samples if s.end > self._now - seconds)

    def rate(self, name: str) -> float:
        return sum(sample.rate(name) for sample in self.current)

    def tiles(self) -> list[Tile]:
        latencies = [sample.latency for sample in self.current if sample.latency]
        p50, p99 = max(latencies, key=lambda latency: latency[1], default=(0, 0))
        rate = per_second(self.rate("records")) if self.current else "–"
        share = percentage(self.total("duplicates", 60), self.total("records", 60))
        rejected = self.total("rejected")
        others = ", ".join(
            f"{self.total(name):,} {name}" for name in ("edited", "deleted", "revised")
        )
        return [
            Tile("Records a second", rate, "all workers, in their last reports"),
            Tile("Hidden", share, "of the records in the last minute"),
            Tile("Latency, p99", _duration(p99), f"slowest worker; its median is {_duration(p50)}")
            if latencies
            else Tile("Latency, p99", "–", "nothing arrived just now"),
            Tile("Rejected", f"{rejected:,}", f"in 10 minutes, with {others}", rejected > 0),
            *(self._samples[-1].tiles if self._samples else []),
        ]

    def chart(self) -> Chart:
        """Workers report out of step, so each report is spread over the bars that it covers.

        The chart ends at the time before which every running worker has reported.
        """
        end = math.floor(min((sample.end for sample in self.current), default=self._now) / _STEP)
        first = end - HISTORY_SECONDS // _STEP
        records, hidden = defaultdict[int, float](float), defaultdict[int, float](float)
        for sample in self._samples:
            begins, ends = (sample.end - sample.seconds) / _STEP, sample.end / _STEP
            for bar in range(max(first, math.floor(begins)), min(end, math.ceil(ends))):
                overlap = min(ends, bar + 1) - max(begins, bar)
                records[bar] += overlap * sample.rate("records")
                hidden[bar] += overlap * sample.rate("duplicates")
        bars = [
            Bar(bar * _STEP, round(records[bar] - hidden[bar], 2), round(hidden[bar], 2))
            for bar in range(first, end)
        ]
        return Chart(axis="time", step=_STEP, bars=bars)

    def table(self) -> Table:
        columns = ["Worker", "Status", "Partitions", "Records/s", "Lag", "p99"]
        rows = list(map(self._row, self._last.values()))
        return Table(name="Workers, as each last reported", columns=columns, rows=rows)

    def _row(self, sample: Sample) -> TableRow:
        if sample not in self.current:
            state = "stopped" if sample.status == "stopped" else "last heard"
            cells = [sample.worker, f"{state} {self._now - sample.end:,.0f} s ago", *"––––"]
            return TableRow(cells, sample in self.missing)
        latency = _duration(sample.latency[1]) if sample.latency else "–"
        figures = [per_second(sample.rate("records")), f"{sample.lag:,}", latency]
        cells = [sample.worker, sample.status, sample.partitions, *figures]
        return TableRow(cells, sample.status not in ("ok", "starting"))
