"""The store of an engine that runs alone."""

from array import array
from collections.abc import Collection, Iterable, Mapping, Sequence

from stream_pefhc.errors import StateError
from stream_pefhc.store.base import (
    Commit,
    Decision,
    Entry,
    Link,
    Outbox,
    Page,
    Past,
    Regrouped,
    StoryMarks,
)

_LOST = (
    "an earlier call was interrupted while it changed the window, and memory holds no other "
    "copy: make a new Deduplicator, or keep the window in Redis"
)


class MemoryStore:
    """Numbers entries without keeping them, since its one reader's window holds them all."""

    shared = False

    def __init__(self) -> None:
        self.head = self.floor = self.regroupings = 0
        self._decisions: list[str | None] = []
        self._first = 0
        self._holds: dict[tuple[int, int], int] = {}
        self._unsent: set[int] = set()
        self._members: dict[int, array[int]] = {}
        self._parents: dict[int, int] = {}
        self._changed: set[int] = set()
        self._links: list[Link] = []
        self._regrouped = Regrouped()
        self._closed = 0
        self._marks = StoryMarks()
        self._touched: set[int] = set()
        self._pasts: dict[int, Past] = {}
        self._noted: tuple[StoryMarks, Mapping[int, Past], Sequence[int]] | None = None
        self._taken = (0, 0, frozenset[int]())

    def open(self) -> None:
        if self.head:
            raise StateError(_LOST)

    def refresh(self) -> None:
        pass

    def append(
        self, entries: Sequence[Entry], holds: Mapping[int, int], floor: int, analysis: bytes
    ) -> int:
        for hold in holds.items():
            self._holds.setdefault(hold, floor)
        if not holds:
            self._unsent.update(range(self.head, self.head + len(entries)))
        self._decisions += [None] * len(entries)
        self.head += len(entries)
        return self.head - len(entries)

    def read(self, start: int, limit: int) -> Page:
        raise StateError(_LOST)

    def release(self, committed: Mapping[int, int]) -> None:
        self._holds = {
            (source, offset): floor
            for (source, offset), floor in self._holds.items()
            if offset >= committed.get(source, 0)
        }

    def decisions(self, numbers: Sequence[int]) -> dict[int, Decision]:
        held = ((n, self._decisions[n - self._first]) for n in numbers if n >= self.floor)
        return {number: Decision.unpack(packed) for number, packed in held if packed}

    def commit(self, commit: Commit) -> dict[int, Decision]:
        for number, decision in commit.decisions.items():
            if number < self.floor:
                continue
            self._decisions[number - self._first] = decision.packed()
            if decision.group is not None:
                self._join(self._root(decision.group), [number])
            elif commit.lone_groups:
                self._join(number, [])
        return {}

    def settle(self, outcomes: Mapping[int, Decision]) -> dict[int, Decision]:
        return dict(outcomes)

    def unsent(self, numbers: Sequence[int]) -> set[int]:
        return self._unsent.intersection(numbers)

    def mark_sent(self, numbers: Sequence[int]) -> None:
        self._unsent.difference_update(numbers)

    def erase(
        self,
        entries: Mapping[int, Entry],
        verbs: Mapping[int, Sequence[str]],
        touched: Iterable[int],
    ) -> None:
        for number, decision in self.decisions(list(touched)).items():
            self._touched.add(number)
            group = self._root(number if decision.group is None else decision.group)
            if group in self._members:
                self._changed.add(group)

    def chain(self, links: Sequence[tuple[int, int]]) -> None:
        for link in links:
            kept, merged = sorted(map(self._root, link))
            if kept != merged and kept >= self.floor:
                self._parents[merged] = kept
                self._join(kept, [merged, *self._members.get(merged, ())])
                if merged in self._members:
                    self._members[merged] = array("q")
                    self._changed.add(merged)

    def roots(self, groups: Sequence[int]) -> list[int]:
        return [self._root(group) for group in groups]

    def acquire(self) -> bool:
        return True

    def regrouped(self) -> Regrouped:
        return self._regrouped

    def publish(self, regrouped: Regrouped, links: Sequence[Link]) -> bool:
        self._regrouped, self.regroupings = regrouped, regrouped.number
        self._links += links
        return True

    def outbox(self, floor: int, changed: bool) -> Outbox:
        closing = [group for group in range(self._closed, floor) if group in self._members]
        taken = self._changed if changed else self._changed.intersection(closing)
        self._taken = (floor, len(self._links), frozenset(taken))
        return Outbox(
            list(self._links),
            {group: self._members[group] for group in taken},
            {group: self._members[group] for group in closing},
            self._closed,
        )

    def groups(self) -> dict[int, Sequence[int]]:
        return dict(self._members)

    def steps(self, start: int) -> list[bytes]:
        return []

    def add_steps(self, start: int, stop: int, packed: bytes) -> bool:
        return True

    def story_marks(self) -> StoryMarks:
        return self._marks._replace(closed=self._closed, touched=list(self._touched))

    def pasts(self, stories: Sequence[int] | None) -> dict[int, bytes]:
        wanted = self._pasts if stories is None else self._pasts.keys() & stories
        return {story: self._pasts[story].packed for story in wanted}

    def pasts_naming(self, ids: Collection[str]) -> list[int]:
        return [
            story
            for story, past in self._pasts.items()
            if any(id in ids or id.rpartition("#")[0] in ids for id in past.ids)
        ]

    def note_stories(
        self, marks: StoryMarks, pasts: Mapping[int, Past], ended: Sequence[int]
    ) -> None:
        self._noted = (marks, pasts, ended)

    def confirm(self, out: bool) -> None:
        noted, self._noted = self._noted, None
        if out and noted:
            self._marks, pasts, ended = noted
            self._touched.difference_update(self._marks.touched)
            self._pasts |= pasts
            for story in ended:
                self._pasts.pop(story, None)
        closed, links, changed = self._taken if out else (0, 0, frozenset())
        self._taken = (closed, 0, frozenset())
        self._closed = max(self._closed, closed)
        del self._links[:links]
        self._changed -= changed
        floor = max(self.floor, min([self._closed, *self._holds.values()]))
        for number in range(self.floor, floor):
            self._members.pop(number, None)
            self._parents.pop(number, None)
            self._changed.discard(number)
            self._unsent.discard(number)
            self._touched.discard(number)
        self.floor = floor
        if 8 * (floor - self._first) > len(self._decisions):
            del self._decisions[: floor - self._first]
            self._first = floor

    def close(self) -> None:
        pass

    def _root(self, group: int) -> int:
        while group in self._parents:
            group = self._parents[group]
        return group

    def _join(self, group: int, members: list[int]) -> None:
        if group >= self.floor:
            self._members.setdefault(group, array("q")).extend(members)
            self._changed.add(group)
