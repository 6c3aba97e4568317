"""The outlines of the stories that have changed, merged or closed."""

from collections.abc import Collection

import numpy as np

from stream_pefhc.engine.decisions.judge import Judge
from stream_pefhc.engine.replica import Replica
from stream_pefhc.engine.stories.summaries import summarise
from stream_pefhc.engine.window.columns import UNDECIDED
from stream_pefhc.settings import Settings
from stream_pefhc.store.base import Past, Store, StoryMarks
from stream_pefhc.stories.events import Outline
from stream_pefhc.stories.summary import Summary
from stream_pefhc.stories.threads import NO_STORY
from stream_pefhc.text.sentences import Array

_PAGE = 10_000
_Forgotten = dict[str | None, set[str]]
"""Ids by scope. Those under None are forgotten in every scope."""


class StoryReporter:
    """A story is its stored past, and its groups that had not closed when that was stored."""

    def __init__(self, settings: Settings, store: Store, replica: Replica, judge: Judge) -> None:
        self._store, self._replica, self._judge = store, replica, judge
        self._window, self._tracker = replica.window, replica.tracker
        self._least = settings.min_group_size
        self._known = self._window.base
        """The decisions of the records before this number have been read."""
        self._awaited = -1

    def settled_floor(self, final: bool) -> int:
        """Read new decisions, and give the number under which no group can gain a record.

        A record that another engine is still judging is waited for until the next call.
        """
        window, steps = self._window, self._tracker.threads.steps
        start = max(0, self._known - window.base)
        unknown = window.facts["group"][start : len(window)] == UNDECIDED
        unknown &= steps["story"][start : len(window)] != NO_STORY
        numbers = (window.base + start + np.flatnonzero(unknown)).tolist()
        pages = (numbers[at : at + _PAGE] for at in range(0, len(numbers), _PAGE))
        undecided = [number for page in pages for number in self._judge.recall(page)[1]]
        if undecided and (final or undecided[0] < self._awaited):
            self._judge.decide((), undecided)
            undecided = []
        self._awaited, self._known = window.stop, undecided[0] if undecided else window.stop
        if undecided:
            return self._known - int(window.facts["reach"][self._known - window.base])
        return self._replica.floor

    def changes(self, floor: int, *, events: bool, updates: bool) -> list[Outline]:
        """Add the groups under `floor` to their stories' pasts. Needs the lease.

        With `events`, give the stories that merged or closed, and with `updates` all that changed.
        The store takes note when the outbox is confirmed.
        """
        marks = self._read_marks()
        tracker, floor = self._tracker, max(floor, marks.closed)
        merged = [n for n, merge in tracker.merges.items() if merge.number >= marks.merged]
        closing = self._ending(marks.closed, floor)
        forgotten = self._forgotten(marks)
        naming = self._store.pasts_naming(set().union(*forgotten.values())) if forgotten else []
        changed = set(map(tracker.root, naming)) if events else set()
        if events and updates:
            changed |= self._changed(marks)
        leaving = self._summaries(marks.closed, floor, unless=() if events else closing)
        altered = {*leaving, *map(tracker.root, [*merged, *naming])}
        wanted = {*altered, *merged, *changed, *(closing if events else ())}
        stored = self._store.pasts([story for story in wanted if story < marks.closed])
        pasts = self._pasts(stored, forgotten)
        _add(pasts, leaving)
        kept = {n: _stored(pasts[n]) for n in altered if n in pasts and n not in closing}
        ended = [story for story in (*merged, *closing) if story < marks.closed]
        reported = self._known if events and updates else marks.reported
        touched = marks.touched if events and updates else []
        self._store.note_stories(
            marks._replace(merged=tracker.taken, reported=reported, touched=touched), kept, ended
        )
        if not events:
            return []
        if changed:
            _add(pasts, self._summaries(floor, self._window.stop, only=changed))
        outlines = [self._merged(story) for story in merged]
        outlines += self._outlines(pasts, closing, True)
        return outlines + self._outlines(pasts, changed - closing, False)

    def open_stories(self) -> list[Outline]:
        """All that are open, the oldest first. It changes nothing, so it needs no lease."""
        while True:
            marks = self._read_marks()
            stored = self._store.pasts(None)
            if self._store.story_marks()[:2] == marks[:2]:
                break
        floor = max(self.settled_floor(final=True), marks.closed)
        closing = self._ending(marks.closed, floor)
        summaries = self._pasts(stored, self._forgotten(marks))
        _add(summaries, self._summaries(marks.closed, self._window.stop, unless=closing))
        standing = {story for story, summary in summaries.items() if summary.size} - closing
        return self._outlines(summaries, standing, False)

    def _merged(self, story: int) -> Outline:
        number, into = self._tracker.merges[story]
        summary = Summary(scope=self._window.scope(number - self._window.base))
        return Outline(self._tracker.name(story), summary, True, self._tracker.name(into))

    def _read_marks(self) -> StoryMarks:
        marks = self._store.story_marks()
        self._replica.catch_up(self._store.head)
        return marks

    def _outlines(
        self, summaries: dict[int, Summary], stories: set[int], closed: bool
    ) -> list[Outline]:
        return [
            Outline(self._tracker.name(story), summaries[story], closed)
            for story in sorted(stories & summaries.keys())
            if summaries[story].ever >= self._least
        ]

    def _pasts(self, stored: dict[int, bytes], forgotten: _Forgotten) -> dict[int, Summary]:
        """The stored pasts as they stand after the latest merges, edits and deletes."""
        pasts: dict[int, Summary] = {}
        for story, packed in stored.items():
            past = Summary.unpack(packed)
            for scope in {None, past.scope} & forgotten.keys():
                past.forget(forgotten[scope])
            _add(pasts, {self._tracker.root(story): past})
        return pasts

    def _forgotten(self, marks: StoryMarks) -> _Forgotten:
        """The ids that have been edited or deleted since the pasts were stored."""
        forgotten: _Forgotten = {}
        for number, id, scope in self._replica.withdrawn:
            if number >= marks.merged:
                forgotten.setdefault(scope, set()).add(id)
        return forgotten

    def _ending(self, start: int, stop: int) -> set[int]:
        """The stories whose latest records have these numbers."""
        some = slice(start - self._window.base, stop - self._window.base)
        steps, rows = self._tracker.threads.steps[some], self._tracker.threads.rows[some]
        return set(steps["story"][rows["onward"] == 0].tolist()) - {NO_STORY}

    def _changed(self, marks: StoryMarks) -> set[int]:
        window = self._window
        recent = np.arange(max(marks.reported, marks.closed), window.stop)
        slots = np.concatenate([recent, np.array(marks.touched, np.int64)]) - window.base
        slots = slots[slots >= 0]
        firsts = slots - np.maximum(window.facts["group"][slots], 0)
        stories = self._tracker.stories(np.concatenate([slots, firsts[firsts >= 0]]))
        return set(stories.tolist()) - {NO_STORY}

    def _summaries(
        self, start: int, stop: int, only: set[int] | None = None, unless: Collection[int] = ()
    ) -> dict[int, Summary]:
        """By story, the groups that began at these numbers."""
        window = self._window
        low, high = start - window.base, stop - window.base
        if low >= high:
            return {}
        backs = window.facts["group"][low : len(window)]
        later = high + np.flatnonzero(backs[high - low :] > 0)
        slots = np.concatenate([low + np.flatnonzero(backs[: high - low] >= 0), later])
        firsts = slots - window.facts["group"][slots]
        inside = (low <= firsts) & (firsts < high)
        slots, firsts = slots[inside], firsts[inside]
        stories = self._tracker.stories(firsts)
        wanted = ~np.isin(stories, [NO_STORY, *unless])
        if only is not None:
            wanted &= np.isin(stories, list(only))
        if self._least > 1:
            wanted &= ~self._alone(firsts)
        return summarise(self._replica, slots[wanted], stories[wanted]) if wanted.any() else {}

    def _alone(self, firsts: Array) -> Array:
        """Which of these records, given by their groups, are a whole story each."""
        steps, rows = self._tracker.threads[:2]
        _, groups, sizes = np.unique(firsts, return_inverse=True, return_counts=True)
        unjoined = (steps["joined"][firsts] == 0) & (rows["onward"][firsts] == 0)
        alone: Array = unjoined & (sizes[groups] == 1)
        return alone


def _add(summaries: dict[int, Summary], more: dict[int, Summary]) -> None:
    for story, summary in more.items():
        if summaries.setdefault(story, summary) is not summary:
            summaries[story].add(summary)


def _stored(summary: Summary) -> Past:
    return Past(summary.packed(), [fact.id for fact in summary.facts])
