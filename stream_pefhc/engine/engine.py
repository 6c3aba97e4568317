"""The one engine behind the worker, the command line and the Python API."""

import functools
import logging
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Concatenate, Literal, ParamSpec, TypeVar, cast

from stream_pefhc.clustering.tree import cluster_tree
from stream_pefhc.engine.decisions.judge import Judge
from stream_pefhc.engine.decisions.regrouping import Regrouper
from stream_pefhc.engine.decisions.reporter import Reporter, verdict
from stream_pefhc.engine.events import Events, Figures, Group, Pair, Regrouping, Rejected
from stream_pefhc.engine.replica import Replica
from stream_pefhc.engine.stories.reporter import StoryReporter
from stream_pefhc.engine.window.identities import Repeat
from stream_pefhc.errors import UnavailableError
from stream_pefhc.recognition.recogniser import Recogniser
from stream_pefhc.recognition.scoring import Scorer
from stream_pefhc.records.items import Deletion, Item, Origin, Record, Rejection
from stream_pefhc.settings import Settings
from stream_pefhc.store.base import (
    DELETION,
    EXPECTED,
    NO_SOURCE,
    PART,
    REFUSED,
    SENTENCE,
    UNNAMED,
    Decision,
    DivergedError,
    Entry,
    Store,
)
from stream_pefhc.stories.events import Story
from stream_pefhc.text.analysis import Analyser

P = ParamSpec("P")
T = TypeVar("T")
StoryUse = Literal["reported", "kept", "unused"]
"""Stories are given as events, or only kept for `Engine.stories`, or needed for verdicts alone."""

_log = logging.getLogger(__name__)
_REBUILDS = 3
_DELETED = "a record with this id has been deleted, so its text was not kept or judged"


def _recovering(
    method: Callable[Concatenate["Engine", P], T],
) -> Callable[Concatenate["Engine", P], T]:
    """If the store no longer matches this engine's window, rebuild the window and try again."""

    @functools.wraps(method)
    def wrapper(self: "Engine", /, *arguments: P.args, **keywords: P.kwargs) -> T:
        for _ in range(_REBUILDS):
            try:
                if not self._loaded or self._replica.torn:
                    self._load()
                return method(self, *arguments, **keywords)
            except DivergedError as cause:
                _log.warning("%s; rebuilding the window from what Redis holds", cause)
                self._loaded = False
        raise UnavailableError("the state in Redis keeps being replaced while it is read")

    return wrapper


class Engine:
    """Takes batches of items and gives events. Where batches are cut changes nothing.

    Use it from one thread. A call that raised UnavailableError can be repeated.
    """

    def __init__(
        self,
        settings: Settings,
        store: Store,
        *,
        pairs: bool = True,
        groups: bool = True,
        reasons: bool = True,
        stories: StoryUse = "reported",
    ) -> None:
        self.settings, self._store = settings, store
        self._reports_pairs, self._reports_groups, self._gives_reasons = pairs, groups, reasons
        self._scorer: Scorer = Recogniser.load(settings.model, settings.threshold, settings.fast)
        self._reports_stories = stories == "reported"
        self._keeps_stories = stories != "unused" or store.shared
        self._analyser = Analyser(senses=settings.senses)
        self._loaded = self._outbox_given = False
        self.late = 0
        """How many records judged here came after their own time had left the window."""
        self.sync()

    @_recovering
    def process(self, items: Sequence[Item], origins: Sequence[Origin] | None = None) -> Events:
        """Judge records and carry out deletes.

        A record that comes again gets the same events. The exception is a record without an
        origin: once `confirm` has been called for it, it is not put in `unique` again.
        """
        events, start = Events(), 0
        handed: set[int] = set()
        while start < len(items):
            room = self._regrouper.until_due()
            stop = start + room if room is not None and room > 0 else len(items)
            self._process(items[start:stop], origins and origins[start:stop], events, handed)
            start = stop
            self._regroup_if_due()
        self._handed |= handed
        return events

    @_recovering
    def ask(self, records: Sequence[Record]) -> Events:
        """The events that each record would get if it came next. Nothing is remembered."""
        self._sync()
        texts, times = [record.text for record in records], [record.time for record in records]
        with self._replica.trial(texts, times, time.time()) as slots:
            decisions = self._judge.ask((slots + self._replica.window.base).tolist())
            judged = list(zip(records, decisions.values(), strict=True))
            return Events([verdict(*each) for each in judged], self._reporter.pairs(judged))

    @_recovering
    def upkeep(self, *, final: bool = False, idle: bool = False, updates: bool = True) -> Events:
        """Regroup if due, and give late pairs, and the groups and stories that changed or closed.

        With `idle` or `final`, regrouping is due whenever anything is new. Without `updates`, a
        group or story is given only when it closes, or in the `final` call.
        """
        self._outbox_given = False
        self._sync()
        if not self._store.acquire():
            return Events()
        if self.settings.regroup_every and (final or idle):
            self._regrouper.run()
        self._regroup_if_due()
        floor, updates = self._replica.floor, updates or final
        if self._keeps_stories:
            floor = self._stories.settled_floor(final)
        outbox = self._store.outbox(floor, self._reports_groups and updates)
        self._replica.catch_up(self._store.head)
        events = Events(
            pairs=self._reporter.late_pairs(outbox.links) if self._reports_pairs else [],
            groups=self._reporter.changes(outbox) if self._reports_groups else [],
        )
        if self._keeps_stories:
            reported = self._reports_stories
            events.stories = self._stories.changes(floor, events=reported, updates=updates)
        self._outbox_given = True
        return events

    @_recovering
    def confirm(self) -> None:
        """All events given so far are safely out, so the store may let go of what expired."""
        if self._handed:
            self._store.mark_sent(list(self._handed))
            self._handed.clear()
        self._store.confirm(self._outbox_given)
        self._replica.compact(self._regrouper.oldest_needed())

    @_recovering
    def release(self, committed: Mapping[int, int]) -> None:
        """No source will deliver anything before its offset again."""
        self._store.release(committed)

    @_recovering
    def expect(self, sources: Iterable[int]) -> None:
        """These sources have a backlog: for a while, let nothing expire ahead of them."""
        now = time.time()
        if entries := [Entry(EXPECTED, "", source=source, appended=now) for source in sources]:
            self._append(entries, {})

    @_recovering
    def sync(self) -> None:
        """Take in what other engines have stored."""
        self._sync()

    @_recovering
    def figures(self) -> Figures:
        return Figures(
            window_size=len(self._replica.live()),
            verb_clusters=len(self._regrouper.verbs()),
            merged_clusters=self._regrouper.hierarchy.merged_count,
            last_regrouping=cast(Regrouping | None, self._regrouper.published.summary),
        )

    @_recovering
    def tree(self, /, **limits: Any) -> Any:
        """The window's fuzzy hierarchy as it is now, with members and memberships."""
        replica, window = self._replica, self._replica.window
        return cluster_tree(
            replica.lexicon,
            window.sentences,
            replica.live(),
            self._regrouper.build(),
            self.settings,
            lambda slot: (window.ids[slot], window.texts[slot] or ""),
            **limits,
        )

    @_recovering
    def groups(self) -> list[Group]:
        """The groups that are open."""
        stored = self._store.groups()
        self._sync()
        held = {n: members for n, members in stored.items() if n >= self._replica.floor}
        return [group for group in self._reporter.groups(held) if not group["closed"]]

    @_recovering
    def stories(self) -> list[Story]:
        """The stories that are open."""
        self._sync()
        return self._stories.open_stories()

    @_recovering
    def group_of_each(self) -> dict[str, str]:
        """Each record's group as it is now, which chaining may have changed since its verdict."""
        window = self._replica.window
        decisions = self._judge.decide((), (self._replica.live() + window.base).tolist())
        roots = self._store.roots([self._judge.group_of(number) for number in decisions])
        return {
            window.ids[number - window.base]: (
                window.ids[root - window.base] if root >= window.base else str(decision.group_id)
            )
            for (number, decision), root in zip(decisions.items(), roots, strict=True)
        }

    def verb_clusters(self) -> dict[int, list[str]]:
        """The labels of each sentence in the window, by its number in the store."""
        return self._replica.verb_labels(
            (self._replica.live() + self._replica.window.base).tolist()
        )

    def explain(self, pairs: Sequence[Pair]) -> None:
        """Fill in reasons, for a caller that opened the engine without them and keeps few pairs."""
        self._reporter.explain(pairs)

    def close(self) -> None:
        self._store.close()

    def _load(self) -> None:
        settings, store = self.settings, self._store
        store.open()
        self._replica = replica = Replica(settings, store, self._analyser)
        self._judge = Judge(settings, store, replica, self._scorer)
        self._regrouper = Regrouper(settings, store, replica, self._judge)
        self._reporter = Reporter(store, replica, self._analyser, self._scorer, self._gives_reasons)
        self._stories = StoryReporter(settings, store, replica, self._judge, self._analyser)
        self._handed: set[int] = set()
        self._sync()
        self._loaded = True

    def _sync(self) -> None:
        self._store.refresh()
        self._replica.catch_up(self._store.head)
        self._replica.erase()
        self._replica.compact(self._regrouper.oldest_needed())
        self._regrouper.follow()

    def _regroup_if_due(self) -> None:
        room = self._regrouper.until_due()
        if room is not None and room <= 0 and self._store.acquire():
            self._regrouper.follow()
            if (self._regrouper.until_due() or 0) <= 0:
                self._regrouper.run()

    def _append(
        self, entries: Sequence[Entry], holds: Mapping[int, int]
    ) -> tuple[int, dict[int, Repeat]]:
        first, repeats = self._replica.append(entries, holds)
        self._regrouper.follow()
        return first, repeats

    def _settle(
        self, repeats: Iterable[Repeat], decisions: Mapping[int, Decision]
    ) -> dict[int, Decision]:
        """Fix the outcomes of deliveries that were not judged, so that a replay gets the same.

        An engine that started later may put the window's edge a few entries off, and so differ on
        whether an id is still known.
        """
        outcomes = {
            delivery: decisions.get(original, REFUSED)
            for original, delivery in repeats
            if delivery not in decisions
        }
        return self._store.settle(outcomes)

    def _process(
        self,
        items: Sequence[Item],
        origins: Sequence[Origin] | None,
        events: Events,
        handed: set[int],
    ) -> None:
        entries, records = _entries(items, origins, events)
        if not entries:
            return
        holds = {origin.source: origin.offset for origin in origins or ()}
        first, repeats = self._append(entries, holds)
        fresh = [first + at for at in records if first + at not in repeats]
        late = self._replica.clock.late.nonzero()[0].tolist()
        self.late += sum(first + at not in repeats for at in late)
        originals = sorted({repeat.original for repeat in repeats.values()}.difference(fresh))
        decisions = self._judge.decide(fresh, originals)
        settled = self._settle(repeats.values(), decisions) if origins else {}
        owed = set() if origins else self._store.unsent(originals) - self._handed
        matched, edits = [], set(self._replica.edits)
        for at, record in records.items():
            number = delivery = first + at
            if number in repeats:
                number, delivery = repeats[number]
            decision = settled.get(delivery) or decisions.get(number, REFUSED)
            if decision == REFUSED:
                events.rejected.append(Rejected(place=record.place, cause=_DELETED, id=record.id))
                continue
            if number != first + at:
                events.again[len(events.verdicts)] = "replayed"
            elif number in edits:
                events.again[len(events.verdicts)] = "edited"
            events.verdicts.append(verdict(record, decision))
            events.records.append(record)
            if decision.matches:
                matched.append((record, decision))
            if not origins:
                if number in handed or (number < first and number not in owed):
                    continue
                handed.add(number)
            if decision.group is None:
                events.unique.append(record)
        if not origins:
            handed.update(range(first, first + len(entries)))
        if self._reports_pairs:
            events.pairs += self._reporter.pairs(matched)
        self._replica.erase()


def _entries(
    items: Sequence[Item], origins: Sequence[Origin] | None, events: Events
) -> tuple[list[Entry], dict[int, Record]]:
    """The items that go to the log, and the records among them by position. Counts the rest."""
    now = round(time.time(), 3)
    entries: list[Entry] = []
    records = {}
    for item, (source, offset, received) in zip(
        items, origins or [Origin(NO_SOURCE, 0, now)] * len(items), strict=True
    ):
        if isinstance(item, Record):
            records[len(entries)] = item
            marks = (0 if item.own_id else UNNAMED) | (0 if item.document is None else PART)
            logged = SENTENCE, item.id, marks, item.text, item.time, source, offset, received, now
            entries.append(Entry(*logged, item.source, item.link))
        elif isinstance(item, Deletion):
            entries.append(Entry(DELETION, item.id, source=source, offset=offset, appended=now))
            events.deleted += 1
        elif isinstance(item, Rejection):
            events.rejected.append(Rejected(place=item.place, cause=item.cause, id=item.id))
        else:
            events.skipped += 1
    return entries, records
