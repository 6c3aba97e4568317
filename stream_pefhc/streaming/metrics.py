"""The stats event as Prometheus metrics. No label holds a user's text or id."""

from collections.abc import Iterator
from datetime import datetime
from typing import cast

from prometheus_client import CollectorRegistry, ProcessCollector
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from stream_pefhc.streaming.health import Health
from stream_pefhc.streaming.stats import Stats, Tally

_COUNTERS = {
    "records": "Records that got a verdict",
    "duplicates": "Records judged duplicates",
    "pairs": "Pairs sent",
    "rejected": "Messages that could not be read",
    "skipped": "Messages that are not posts",
    "deleted": "Deletes that found their record",
    "edited": "Records that came under a known id with another text",
    "revised": "Verdicts sent again after a delete, an edit or a correction",
    "missed": "Messages that Kafka removed before they were read",
}
_GAUGES = {
    "records_per_second": "Verdicts a second in the last stats interval",
    "pairs_per_second": "Pairs a second in the last stats interval",
    "duplicate_share": "The share of duplicates in the last stats interval",
    "window_size": "Sentences in the shared window",
    "verb_clusters": "Verb clusters in the shared window",
    "merged_clusters": "Merged clusters in the current hierarchy",
}


def _gauge(name: str, help: str, value: float) -> Metric:
    return GaugeMetricFamily(f"pefhc_{name}", help, value)


def _labelled(name: str, help: str, label: str, values: dict[str, float]) -> Metric:
    family = GaugeMetricFamily(f"pefhc_{name}", help, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family


def _from_stats(stats: Stats) -> Iterator[Metric]:
    for name, help in _GAUGES.items():
        if (value := stats.get(name)) is not None:
            yield _gauge(name, help, cast(float, value))
    if latency := stats["latency_ms"]:
        yield _labelled(
            "latency_seconds",
            "From a message's timestamp until its events were out, in the last stats interval",
            "percentile",
            {"50": latency["p50"] / 1e3, "99": latency["p99"] / 1e3, "100": latency["max"] / 1e3},
        )
    if last := stats["last_regrouping"]:
        ended = datetime.fromisoformat(last["time"]).timestamp()
        yield _gauge("last_regrouping_number", "The number of the hierarchy", last["number"])
        yield _gauge("last_regrouping_timestamp_seconds", "When it was made", ended)
        yield _gauge("last_regrouping_duration_seconds", "How long that took", last["seconds"])
        yield _gauge("last_regrouping_pairs", "The pairs that it found", last["pairs"])
    yield _labelled(
        "growing_group_added",
        "Duplicates added in the last minute to the fastest-growing groups",
        "rank",
        {str(rank): growth["added"] for rank, growth in enumerate(stats["growing"], 1)},
    )


class _WorkerCollector(Collector):
    def __init__(self, tally: Tally, health: Health) -> None:
        self._tally, self._health = tally, health

    def collect(self) -> Iterator[Metric]:
        for name, count in self._tally.total.items():
            yield CounterMetricFamily(f"pefhc_{name}", _COUNTERS[name], cast(int, count))
        report = self._health.report()
        yield _gauge("healthy", "1 while /health says ok", report["status"] == "ok")
        yield _gauge("lag", "Messages waiting in this worker's partitions", report["lag"])
        yield _gauge("partitions", "Partitions of this worker", len(report["partitions"]))
        if self._tally.latest:
            yield from _from_stats(self._tally.latest)


def build_registry(tally: Tally, health: Health) -> CollectorRegistry:
    registry = CollectorRegistry()
    registry.register(_WorkerCollector(tally, health))
    ProcessCollector(registry=registry)
    return registry
