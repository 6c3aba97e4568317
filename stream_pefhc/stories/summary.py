"""What is known of a story, in a bounded size.

A story can outlast the window. Each of its facts is added to a stored summary when its group
closes, so the story's last event still tells it from the start. Summaries add up in any order to
the same result, so it does not matter when that is done.
"""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import orjson

T = TypeVar("T")

_MOST_TOLD, _LATEST = 24, 6
"""How many facts are kept for their weight, and how many more for being the latest."""
_UPDATE_WEIGHT = 4
_MOST_SOURCES = 200
_GROWTH_MINUTES = 60


class Told(NamedTuple):
    """One fact, which is one group of records."""

    number: int
    """The entry that began the group."""
    group: str
    id: str
    text: str
    """The best wording, whose record has the `id`."""
    size: int
    time: float | None
    updates: str | None
    superseded: bool
    fields: dict[str, Any] | None = None


def weight(size: int, updates: bool, superseded: bool) -> int:
    """An update that still holds is news, however seldom it was told."""
    return size + _UPDATE_WEIGHT * (updates and not superseded)


def worth_keeping(facts: Sequence[T], weigh: Callable[[T], int]) -> list[T]:
    """From facts in order of arrival, the weightiest and the latest, in that same order."""
    if len(facts) <= _MOST_TOLD:
        return list(facts)
    ranked = sorted(range(len(facts)), key=lambda at: -weigh(facts[at]))
    kept = {*ranked[:_MOST_TOLD], *range(len(facts) - _LATEST, len(facts))}
    return [facts[at] for at in sorted(kept)]


@dataclass(slots=True)
class Summary:
    size: int = 0
    ever: int = 0
    """Its records, with those since edited or deleted."""
    fact_count: int = 0
    times: list[float] = field(default_factory=list)
    """The first and the last, if any record has a time."""
    minutes: Counter[int] = field(default_factory=Counter)
    """Its records in each minute of its latest hour."""
    sources: Counter[str] = field(default_factory=Counter)
    facts: list[Told] = field(default_factory=list)
    scope: str | None = None

    def add(self, other: "Summary") -> None:
        self.size += other.size
        self.ever += other.ever
        self.fact_count += other.fact_count
        self.times += other.times
        self.minutes.update(other.minutes)
        self.sources.update(other.sources)
        self.facts = sorted(self.facts + other.facts)
        self.trim()

    def trim(self) -> None:
        self.times = self.times and [min(self.times), max(self.times)]
        if len(self.minutes) > 1:
            since = max(self.minutes) - _GROWTH_MINUTES
            self.minutes = Counter({m: count for m, count in self.minutes.items() if m > since})
        self.facts = worth_keeping(
            self.facts, lambda fact: weight(fact.size, bool(fact.updates), fact.superseded)
        )

    def main_sources(self, count: int) -> list[str]:
        return sorted(self.sources, key=lambda name: (-self.sources[name], name))[:count]

    def forget(self, ids: Collection[str]) -> None:
        """Remove the wordings of these records, or of these documents' sentences."""
        kept = []
        for fact in self.facts:
            if fact.id in ids or fact.id.rpartition("#")[0] in ids:
                self.size -= 1
                self.fact_count -= fact.size == 1
            else:
                kept.append(fact)
        self.facts = kept

    def packed(self) -> bytes:
        sources = {name: self.sources[name] for name in self.main_sources(_MOST_SOURCES)}
        counts = (self.size, self.ever, self.fact_count, self.times, list(self.minutes.items()))
        packed = orjson.dumps((*counts, sources, list(map(tuple, self.facts)), self.scope))
        return bytes(memoryview(packed))  # orjson's own bytes hold on to a buffer of 4 KB

    @classmethod
    def unpack(cls, packed: bytes) -> "Summary":
        size, ever, fact_count, times, minutes, sources, facts, scope = orjson.loads(packed)
        told = [Told(*fact) for fact in facts]
        return cls(
            size, ever, fact_count, times, Counter(dict(minutes)), Counter(sources), told, scope
        )
