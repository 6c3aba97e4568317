"""A live stream as the page sees it: the topics' messages go in, and the overview comes out."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import orjson
from aiokafka import ConsumerRecord

from stream_pefhc.dashboard import rows
from stream_pefhc.dashboard.alerts import is_behind, lag_of, troubles
from stream_pefhc.dashboard.archive import Archive
from stream_pefhc.dashboard.following import Follower
from stream_pefhc.dashboard.lists import Lists
from stream_pefhc.dashboard.overview import (
    Alert,
    Overview,
    Tile,
    correct_options,
    counted,
    percentage,
)
from stream_pefhc.dashboard.services import Services
from stream_pefhc.dashboard.workers import HISTORY_SECONDS, Sample, Workers
from stream_pefhc.engine.events import Verdict
from stream_pefhc.settings import Settings
from stream_pefhc.streaming.topics import output_topics

T = TypeVar("T")

_KINDS = ("stats", "deleted", "verdicts", "stories", "pairs", "rejected")
_BACKLOGS = {"stats": 4000, "rejected": 10_000}
"""How many earlier messages are read at the start, where that is not the archive's capacity."""
_RECENT_REPORTS = 20
"""With this many reports unread, the workers' state is not known yet."""
_BEHIND = 5000
"""With this many events unread, the page says that its lists are not complete."""


def _record_row(verdict: Verdict, message: ConsumerRecord) -> rows.RecordRow:
    headers = {name: value.decode() for name, value in message.headers if value}
    judged = rows.seconds(headers.get("judged")) or message.timestamp / 1000
    return rows.record_row(
        verdict, rows.seconds(headers.get("time")), headers.get("source"), judged
    )


class Live:
    """Use it from one thread at a time."""

    def __init__(self, settings: Settings, capacity: int) -> None:
        self._settings, self._archive = settings, Archive(capacity)
        self.lists, self.services = Lists(self._archive), Services()
        self._topics = output_topics(settings)
        self._kinds = {self._topics[kind]: kind for kind in _KINDS if kind in self._topics}
        backlogs = {topic: _BACKLOGS.get(kind, capacity) for topic, kind in self._kinds.items()}
        self.follower = Follower(settings, backlogs)
        self._samples: dict[tuple[str, float], Sample] = {}
        self._unreadable = 0

    def add(self, topic: str, messages: Sequence[ConsumerRecord]) -> None:
        def read(convert: Callable[[Any, ConsumerRecord], T]) -> list[T]:
            found = []
            for message in messages:
                try:
                    if message.value is not None:
                        found.append(convert(orjson.loads(message.value), message))
                except rows.MISSHAPEN:
                    self._unreadable += 1
            return found

        archive = self._archive
        match self._kinds[topic]:
            case "stats":
                self._samples |= {s[:2]: s for s in read(lambda stats, _: Sample.of(stats))}
                self._forget_samples(messages[-1].timestamp / 1000)
            case "verdicts":
                archive.add_records(sorted(read(_record_row), key=lambda row: row.judged or 0))
            case "stories":
                archive.add_stories(read(lambda story, _: rows.story_row(story)))
            case "pairs":
                archive.add_pairs(read(lambda pair, _: rows.pair_row(pair)))
            case "rejected":
                archive.add_rejected(read(lambda e, m: rows.rejection_row(e, m.timestamp / 1000)))
            case "deleted":
                # Kafka rounds its time down, which could put it before a verdict of the same batch.
                archive.delete(read(lambda e, m: rows.deletion_row(e, (m.timestamp + 1) / 1000)))

    def overview(self, now: float) -> Overview:
        self._forget_samples(now)
        workers, namespace = Workers(list(self._samples.values()), now), self._settings.namespace
        records, hidden, stories = self.lists.totals()
        unread, stats = self.follower.unread, self._topics.get("stats")
        heard = unread is not None and stats is not None and unread[stats] < _RECENT_REPORTS
        found = troubles(self.services, workers if heard else None, now)
        names = [trouble.name for trouble in found if trouble.alert.level == "warning"]
        running = counted(len(workers.current), "worker") if workers.current else None
        lag = lag_of(self.services, workers)
        lag_tile = Tile(
            "Lag",
            "unknown" if lag is None else f"{lag:,}",
            "messages waiting in Kafka",
            is_behind(lag, workers),
        )
        return Overview(
            name=f"Namespace {namespace}",
            identity=namespace,
            status=names[0] if names else running or "waiting for a worker",
            tone="bad" if names else "good" if running else "",
            alerts=[
                *(trouble.alert for trouble in found),
                *self._notices(waiting=not records and not names),
            ],
            summary=[
                Tile("Records", f"{records:,}", "the latest, held by this page"),
                Tile(
                    "Shown",
                    f"{records - hidden:,}",
                    f"of those; {counted(stories, 'story', 'stories')}",
                ),
                Tile("Hidden", f"{hidden:,}", f"{percentage(hidden, records or 1)} of those"),
                lag_tile,
            ],
            tiles=[lag_tile, *workers.tiles()],
            chart=workers.chart(),
            tables=[workers.table()],
            extent=f"It holds the latest {counted(records, 'record')} that workers have judged.",
            correct=correct_options(self._settings),
        )

    def _forget_samples(self, now: float) -> None:
        since = now - HISTORY_SECONDS
        self._samples = {key: s for key, s in self._samples.items() if s.end > since}

    def _notices(self, waiting: bool) -> list[Alert]:
        sentences = []
        if (unread := (self.follower.unread or Counter()).total()) > _BEHIND:
            sentences.append(
                f"The lists are not complete yet: {unread:,} events are still to be read."
            )
        elif waiting:
            sentences.append("Waiting for the first record. It will appear here by itself.")
        if off := [kind for kind in _KINDS if kind not in self._topics]:
            sentences.append(
                f"--output-topics leaves off {', '.join(off)}, so the page cannot follow those."
            )
        if self._unreadable:
            sentences.append(
                f"Left out: {counted(self._unreadable, 'event')} that no worker can have written."
            )
        return [Alert("notice", sentence) for sentence in sentences]
