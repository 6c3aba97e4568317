"""Streams in the forms that the story model is fitted on, and the comparisons made in them."""

import json
import lzma
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from stream_pefhc.records.items import Record
from stream_pefhc.settings import Settings
from stream_pefhc.stories.model import Weights
from stream_pefhc.stories.tracker import Tracker
from stream_pefhc.text import kinds
from stream_pefhc.text.analysis import Analyser
from stream_pefhc.text.sentences import Array, Sentences

DAY = 86_400
SPAN = Settings().window
_MOST_TRIALS = 6


@dataclass
class Stream:
    records: Sequence[Record]
    sentences: Sentences
    times: Array

    @classmethod
    def of(cls, records: Sequence[Record]) -> "Stream":
        times = np.array([record.time for record in records], np.float64)
        return cls(records, Analyser().analyse([record.text for record in records]), times)

    def stems(self) -> list[set[int]]:
        stems, starts = self.sentences.tokens["stem"].tolist(), self.sentences.starts.tolist()
        return [set(stems[a:b]) - {0} for a, b in pairwise(starts)]

    def untimed(self) -> "Stream":
        return replace(self, times=self.times * np.nan)

    def foreign(self) -> "Stream":
        """As if in a language of which only the words' frequencies are known."""
        tokens = self.sentences.tokens.copy()
        tokens["vector"] = kinds.NO_VECTOR
        tokens["kind"][np.int64(kinds.LATIN_WORDS) >> tokens["kind"] & 1 == 1] = kinds.UNKNOWN
        tokens["stem"] *= np.uint32(2_654_435_761)
        return replace(self, sentences=self.sentences._replace(tokens=tokens))


class Trial(NamedTuple):
    """One comparison: the records on each side, the latest last."""

    asker: list[int]
    story: list[int]


def labelled_stories(data: Path, name: str) -> list[tuple[Record, str]]:
    with lzma.open(data / f"stories/{name}.jsonl.xz") as lines:
        rows = list(map(json.loads, lines))
    return [(Record(row["id"], row["text"], row.get("time")), row["label"]) for row in rows]


def woven(parts: Sequence[Sequence[Record]], lag: float = 0) -> list[tuple[Record, int]]:
    """Distant periods laid over each other, each `lag` after the last. Gives each record's period.

    No event is in two periods, so a story that spans them is wrong, in any language.
    """
    starts = [(part[0].time or 0) // DAY * DAY for part in parts]
    moved = [
        (replace(record, time=(record.time or 0) - starts[period] + lag * period), period, at)
        for period, part in enumerate(parts)
        for at, record in enumerate(part)
    ]
    moved.sort(key=lambda each: (each[0].time, each[2]))
    return [(record, period) for record, period, _ in moved]


def track(stream: Stream, weights: Weights) -> Tracker:
    """The stream's stories under these weights, with every comparison noted."""
    count = len(stream.records)
    reach, latest = np.arange(count), np.maximum.accumulate(stream.times)
    if not np.isnan(latest[0]):
        reach -= np.searchsorted(latest, latest - SPAN)
    tracker = Tracker(0, [], SPAN, weights, _MOST_TRIALS * count)
    tracker.extend(stream.sentences, {"time": stream.times, "reach": reach}, np.ones(count, bool))
    tracker.decide()
    return tracker


def evidence(tracker: Tracker) -> Array:
    noted: Array = tracker.scratch.trial_evidence[: tracker.scratch.trial_count[0]]
    return noted


def trials(tracker: Tracker) -> Iterator[Trial]:
    """The two sides of each row of `evidence`."""
    noted = tracker.scratch.trials[: tracker.scratch.trial_count[0]].tolist()[::-1]
    members: dict[int, list[int]] = {}
    steps = tracker.threads.steps[["joined", "absorbed"]][: tracker.stop].tolist()
    for slot, backs in enumerate(steps):
        while noted and noted[-1][0] == slot:
            _, own, other = noted.pop()
            yield Trial([*members.get(own, ()), slot], members[other])
        earlier = [member for back in backs if back for member in members.pop(slot - back)]
        members[slot] = [*sorted(earlier)[-48:], slot]
