"""The one engine behind the worker, the command line and the Python API."""

import functools
import logging
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Concatenate, Literal, ParamSpec, TypeVar, cast

from stream_pefhc.clustering.tree import cluster_tree
from stream_pefhc.engine.ahead import EarlyAnalyser
from stream_pefhc.engine.answering import Answerer
from stream_pefhc.engine.decisions.corrections import Corrector
from stream_pefhc.engine.decisions.judge import Judge
from stream_pefhc.engine.decisions.regrouping import Regrouper
from stream_pefhc.engine.decisions.reporter import Reporter, verdict
from stream_pefhc.engine.decisions.revisions import Reviser
from stream_pefhc.engine.events import Events, Figures, Group, Pair, Regrouping, Verdict
from stream_pefhc.engine.replica import Replica
from stream_pefhc.engine.stories.reporter import StoryReporter
from stream_pefhc.engine.window.identities import name_of
from stream_pefhc.errors import UnavailableError
from stream_pefhc.recognition.recogniser import Recogniser
from stream_pefhc.recognition.scoring import Scorer
from stream_pefhc.records.items import Deletion, Item, Origin, Record
from stream_pefhc.settings import Settings
from stream_pefhc.store.base import (
    EXPECTED,
    DivergedError,
    Entry,
    Store,
)
from stream_pefhc.stories.events import Outline, Story, describe
from stream_pefhc.text.aliases import Aliases, read_aliases

P = ParamSpec("P")
T = TypeVar("T")
StoryUse = Literal["reported", "kept", "unused"]
"""Stories are given as events, or only kept for `Engine.stories`, or needed for verdicts alone."""

_log = logging.getLogger(__name__)
_REBUILDS = 3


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
        originals: bool = True,
        revisions: bool = True,
        aliases: Aliases | None = None,
    ) -> None:
        """With `originals`, a released record is given as it came. With `revisions`, upkeep gives
        the verdicts that have changed; otherwise they wait for `revised`, or for another engine.
        """
        self._keeps_originals, self._gives_revisions = originals or store.shared, revisions
        self.settings, self._store = settings, store
        self._reports_pairs, self._reports_groups, self._gives_reasons = pairs, groups, reasons
        self._scorer: Scorer = Recogniser.load(settings.model, settings.threshold, settings.fast)
        self._reports_stories = stories == "reported"
        self._keeps_stories = stories != "unused" or store.shared
        self._analyser = EarlyAnalyser(settings.senses, aliases or read_aliases(settings.aliases))
        self.ahead = self._analyser.items_ahead
        self._loaded = self._outbox_given = self._has_run = False
        self._offered: list[int] = []
        """The notices that the last upkeep gave."""
        self._written: set[int] = set()
        """The notices that have been confirmed, but not told."""
        self.sync()

    @property
    def late(self) -> int:
        """How many records judged here came after their own time had left the window."""
        return self._answerer.late

    @_recovering
    def process(self, items: Sequence[Item], origins: Sequence[Origin] | None = None) -> Events:
        """Judge records and carry out deletes.

        A record that comes again gets the same events, unless its verdict has been revised. One
        without an origin is not put in `unique` again once `confirm` has been called for it.
        """
        events, start, answerer = Events(), 0, self._answerer
        handed: set[int] = set()
        while start < len(items):
            room = self._regrouper.until_due()
            stop = min(len(items), start + room if room is not None and room > 0 else len(items))
            stop = answerer.intake.cut(items, origins, range(start, stop))
            answerer.answer(items[start:stop], origins and origins[start:stop], events, handed)
            self._reviser.release()
            self._regroup_if_due()
            start = stop
        answerer.handed |= handed
        return events

    @_recovering
    def forget(self, deletions: Sequence[Deletion]) -> Events:
        """Only delete. What that releases is judged by the next engine to judge or keep up."""
        events = Events()
        self._answerer.answer(deletions, None, events, self._answerer.handed)
        return events

    @_recovering
    def correct(self, id: str, duplicate_of: str | None, scope: str | None = None) -> Verdict:
        """Make a record the duplicate of another, or else new. Upkeep gives what that changes."""
        self._sync()
        number = Corrector(self._store, self._replica, self._reviser).correct(
            id, duplicate_of, scope
        )
        (record,) = self._reviser.records([number])
        return self._reviser.verdict(number, record, self._judge.decide((), [number])[number])

    @_recovering
    def revised(self) -> Events:
        """The verdicts that have changed, and others' deletes. They come again until confirmed."""
        self._outbox_given, self._offered = False, []
        self._sync()
        self._reviser.release()
        return self._notices()

    @_recovering
    def begin_run(self) -> None:
        """Take back what failed runs left untold. Then all that follows is untold until `tell`."""
        self._reviser.withdraw(wait=not self._has_run)
        self._reviser.release()
        self._store.begin_run()
        self._has_run = True

    @_recovering
    def tell(self) -> None:
        """The reader has all that was confirmed."""
        self._store.tell(list(self._written))
        self._written.clear()

    def end_run(self) -> None:
        self._store.end_run()
        self._written.clear()
        self._offered = []

    @_recovering
    def ask(self, records: Sequence[Record]) -> Events:
        """The events that each record would get if it came next. Nothing is remembered."""
        self._sync()
        with self._replica.trial(records, time.time()) as slots:
            decisions = self._judge.ask((slots + self._replica.window.base).tolist())
            judged = list(zip(records, decisions.values(), strict=True))
            return Events([verdict(*each) for each in judged], self._reporter.pairs(judged))

    @_recovering
    def upkeep(
        self,
        *,
        final: bool = False,
        idle: bool = False,
        updates: bool = True,
        outlined: bool = False,
    ) -> Events:
        """Regroup if due, and give late pairs, and the verdicts, groups and stories that changed.

        With `idle` or `final`, regrouping is due whenever anything is new. Without `updates`, a
        group or story is given only when it closes, or in the `final` call. With `outlined`, the
        stories are left as outlines, for the caller to `describe`.
        """
        self._outbox_given, self._offered = False, []
        self._sync()
        self._reviser.withdraw(wait=False)
        self._reviser.release()
        leased = self._store.acquire()
        events = self._publish(final, idle, updates) if leased else Events()
        if self._gives_revisions:
            events = replace(
                self._notices(), pairs=events.pairs, groups=events.groups, outlines=events.outlines
            )
        if not outlined:
            events.stories, events.outlines = self.describe(events.outlines), []
        self._outbox_given = leased
        return events

    @_recovering
    def confirm(self, told: bool = True) -> None:
        """All events given so far are safely out, so the store may let go of what expired.

        They are not `told` while they may still be lost on the way, or with the rest of the output.
        """
        if handed := self._answerer.handed:
            self._store.mark_sent(list(handed))
            handed.clear()
        self._written.update(self._offered)
        self._offered = []
        if told:
            self.tell()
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
            self._replica.append(entries, {})
            self._regrouper.follow()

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
        return self.describe(self._stories.open_stories())

    def describe(self, outlines: Sequence[Outline]) -> list[Story]:
        return describe(self._analyser, outlines) if outlines else []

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

    @_recovering
    def texts(self, ids: Iterable[tuple[str, str | None]]) -> dict[tuple[str, str | None], str]:
        """By id and scope, the texts of those records that still stand."""
        self._sync()
        window, standing = self._replica.window, self._replica.identities.standing
        found = ((each, n) for each in ids for n in standing(name_of(*each)))
        return {each: window.texts[number - window.base] or "" for each, number in found}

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
        self._stories = StoryReporter(settings, store, replica, self._judge)
        self._reviser = Reviser(store, replica, self._judge)
        pairs = self._reporter if self._reports_pairs else None
        parts = self._judge, self._regrouper, self._reviser, pairs
        self._answerer = Answerer(store, replica, *parts, self._keeps_originals)
        self._offered, self._written = [], set()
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

    def _notices(self) -> Events:
        notices = [number for number in self._store.notices() if number not in self._written]
        self._replica.catch_up(self._store.head)
        events = self._reviser.events(notices) if notices else Events()
        self._offered = notices
        return events

    def _publish(self, final: bool, idle: bool, updates: bool) -> Events:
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
            events.outlines = self._stories.changes(floor, events=reported, updates=updates)
        return events
