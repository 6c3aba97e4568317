"""The store of an engine that runs alone."""

from array import array
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from stream_pefhc.errors import StateError
from stream_pefhc.store.base import (
    ALONE,
    REVISED,
    Commit,
    Decision,
    Entry,
    Link,
    Outbox,
    Page,
    Past,
    Regrouped,
    Rehoming,
    StoryMarks,
)

_LOST = (
    "an earlier call was interrupted while it changed the window, and memory holds no other "
    "copy: make a new Deduplicator, or keep the window in Redis"
)


def _packed(decision: Decision) -> str | bytes:
    """Many decisions only name a story. Those are kept as its id, which the window holds anyway."""
    if decision == ALONE:
        return b""
    if decision.story is not None and decision == Decision(story=decision.story):
        return decision.story
    return decision.packed().encode()


def _unpacked(packed: str | bytes) -> Decision:
    if isinstance(packed, str):
        return Decision(story=packed)
    return Decision.unpack(packed) if packed else ALONE


class MemoryStore:
    """Numbers entries without keeping them, since its one reader's window holds them all."""

    shared = False

    def __init__(self) -> None:
        self.head = self.floor = self.regroupings = 0
        self._decisions: list[str | bytes | None] = []
        self._first = 0
        self._holds: dict[tuple[int, int], int] = {}
        self._unsent: set[int] = set()
        self._untold: list[range] | None = None
        self._failed: list[range] = []
        self._notices: set[int] = set()
        self._originals: dict[int, bytes] = {}
        self._retired: set[int] = set()
        self._orphaned: set[int] = set()
        self._adoptive: set[int] = set()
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

    @property
    def orphans(self) -> int:
        return len(self._orphaned)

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
        numbers = range(self.head, self.head + len(entries))
        if entries and entries[0].marks & REVISED:
            self._notices.update(numbers)
            for number, entry in zip(numbers, entries, strict=True):
                if entry.revises in self._originals:
                    self._originals[number] = self._originals.pop(entry.revises)
        elif not holds and entries and entries[0].revises is None:
            self._unsent.update(numbers)
            if self._untold is not None:
                self._untold.append(numbers)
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
        return {number: _unpacked(packed) for number, packed in held if packed is not None}

    def commit(self, commit: Commit) -> dict[int, Decision]:
        for number, decision in commit.decisions.items():
            if number < self.floor:
                continue
            self._decisions[number - self._first] = _packed(decision)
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
        retired: Sequence[int],
        edits: Sequence[int],
    ) -> None:
        for number in entries:
            self._originals.pop(number, None)
        for number, decision in self.decisions([*retired, *edits]).items():
            self._touched.add(number)
            group = self._root(number if decision.group is None else decision.group)
            if group in self._members:
                self._changed.add(group)
            if group != number and group in self._retired:
                self._changed |= self._adoptive
        self._retired.update(number for number in retired if number >= self.floor)
        self._orphaned.update(number for number in retired if number in self._members)

    def keep(self, originals: Mapping[int, bytes]) -> None:
        self._originals |= originals

    def originals(self, numbers: Sequence[int]) -> dict[int, bytes]:
        return {number: self._originals[number] for number in numbers if number in self._originals}

    def orphaned(self) -> dict[int, Sequence[int]]:
        return {group: list(self._members[group]) for group in sorted(self._orphaned)}

    def rehome(self, rehomings: Sequence[Rehoming]) -> None:
        for each in rehomings:
            if len(self._members[each.group]) == len(each.members):
                self._orphaned.remove(each.group)
                self._members[each.group] = array("q", each.staying())
                for group, members in each.moves.items():
                    self._join(self._root(group), members)
                    self._adoptive.add(self._root(group))

    def notices(self) -> list[int]:
        return sorted(self._notices)

    def begin_run(self) -> None:
        self._untold = []

    def tell(self, notices: Sequence[int]) -> None:
        self._notices.difference_update(notices)
        self._untold = self._untold and []

    def end_run(self) -> None:
        self._failed += self._untold or ()
        self._untold = None

    def failed_runs(self, wait: bool) -> dict[str, list[range]]:
        return {"": self._failed} if self._failed else {}

    def drop_run(self, run: str) -> None:
        self._failed = []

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

    def groups(self, only: Sequence[int] | None = None) -> dict[int, Sequence[int]]:
        wanted = self._members if only is None else filter(self._members.__contains__, only)
        return {group: self._members[group] for group in wanted}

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
        expired = range(self.floor, floor)
        tables: list[dict[int, Any]] = [self._members, self._parents, self._originals]
        for table in filter(None, tables):
            for number in expired:
                table.pop(number, None)
        marked = self._changed, self._unsent, self._touched, self._notices
        for numbers in filter(None, (*marked, self._retired, self._orphaned, self._adoptive)):
            numbers.difference_update(expired)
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

    def _join(self, group: int, members: Sequence[int]) -> None:
        if group >= self.floor:
            self._members.setdefault(group, array("q")).extend(members)
            self._changed.add(group)
            if members and group in self._retired:
                self._orphaned.add(group)
