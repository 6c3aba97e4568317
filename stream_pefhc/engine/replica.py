"""One engine's copy of the stream: what follows from applying the store's log in order."""

import contextlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from time import monotonic
from typing import Any

import numpy as np

from stream_pefhc.cores import meanwhile
from stream_pefhc.engine.ahead import EarlyAnalyser
from stream_pefhc.engine.candidates.index import Index
from stream_pefhc.engine.method import method_of
from stream_pefhc.engine.stories.sharing import Sharing
from stream_pefhc.engine.window.arrays import Window
from stream_pefhc.engine.window.clock import EXPECTED as ANNOUNCES
from stream_pefhc.engine.window.clock import SENDS, SILENT, Clock
from stream_pefhc.engine.window.columns import FACTS, FOREVER, UNDECIDED
from stream_pefhc.engine.window.handover import pack, unpack
from stream_pefhc.engine.window.identities import Identities, Repeat, id_and_scope
from stream_pefhc.recognition.scoring import Pairs
from stream_pefhc.records.items import Record
from stream_pefhc.settings import Settings
from stream_pefhc.store.base import (
    DELETION,
    ERASED,
    EXPECTED,
    NO_SOURCE,
    PART,
    REVISED,
    SENTENCE,
    WITHDRAWAL,
    WITHDRAWN,
    Entry,
    Page,
    Store,
)
from stream_pefhc.stories.tracker import Tracker
from stream_pefhc.text.lexicon import load_lexicon
from stream_pefhc.text.sentences import VERB, Array, Sentences

_PAGE = 5_000
_WORTH_HANDING = 16
_WORTH_A_THREAD = 300
_ALONE_AFTER = 5.0
_LEAST_DROP = 2048


class Replica:
    def __init__(self, settings: Settings, store: Store, analyser: EarlyAnalyser) -> None:
        self._store, self._analyser = store, analyser
        self.lexicon = load_lexicon()
        self.span = float(settings.window)
        self._size = settings.window_size
        self.window = Window(store.floor)
        self.clock = Clock(self.span, settings.window_size, store.floor > 0)
        self.method = method_of(settings)
        self.index = Index(self.window, self.lexicon, settings, self.method)
        self.identities = Identities(self.window, self.span)
        self.tracker = Tracker(store.floor, self.window.ids, self.span)
        self._sharing = Sharing(store, self.tracker)
        self.updated_ids: dict[int, str] = {}
        """By a record's number, the id of the record whose fact it updates."""
        self.withdrawn: list[tuple[int, str, str | None]] = []
        """The number, id and scope of each edit and delete. No scope stands for every scope."""
        self._others_wrote = -_ALONE_AFTER
        self.torn = False
        """Whether a change was cut short, as by Ctrl-C, so that the arrays disagree."""

    @property
    def floor(self) -> int:
        """The number of the oldest entry in the window. Older ones may be held for replays."""
        return self.window.base + self.clock.floor

    def pairs(self, earlier: Array, later: Array) -> Pairs:
        """Pairs of slots, with what a scorer may know of the stream around them."""
        window = self.window
        return Pairs(window.texts, window.sentences, earlier, later, self.index.count, window.facts)

    def live(self, start: int = 0) -> Array:
        """The slots in the window, from `start` on, of sentences not edited or deleted since."""
        start = max(start, self.clock.floor)
        return start + np.flatnonzero(
            self.window.facts["life"][start : len(self.window)] == FOREVER
        )

    def catch_up(self, stop: int) -> None:
        for start, (entries, analyses) in self._analyser.pages_ahead(self._pages(stop)):
            done = 0
            for first, packed in analyses:
                at, analysed = first - start, unpack(packed, self._analyser)
                if analysed and done <= at <= len(entries) - len(analysed.keys):
                    self._analyse_and_apply(entries[done:at])
                    done = at + len(analysed.keys)
                    self._apply(entries[at:done], analysed)
            self._analyse_and_apply(entries[done:])
            self._others_wrote = monotonic()
        self._sharing.agree(own=False)

    def append(
        self, entries: Sequence[Entry], holds: Mapping[int, int], steps: bool = True
    ) -> tuple[int, dict[int, Repeat]]:
        """Give the first entry's number in the log, and the entries that repeat an earlier one.

        Without `steps`, the caller must go on to `stepping`.
        """
        analysed = self._analyse(entries)
        wanted = monotonic() - self._others_wrote < _ALONE_AFTER and len(entries) >= _WORTH_HANDING
        packed = pack(analysed, self._analyser) if wanted else b""
        first = self._store.append(entries, holds, self.floor, packed)
        self.catch_up(first)
        repeats = self._apply(entries, analysed)
        if steps:
            self._sharing.agree(own=True)
        return first, repeats

    def stepping(self) -> contextlib.AbstractContextManager[None]:
        """Puts the entries just appended in their stories, perhaps while the block runs.

        The block may read the window and its index, but must leave stories and the store alone.
        """
        many = self.tracker.stop - self.tracker.taken >= _WORTH_A_THREAD
        return meanwhile(lambda: self._sharing.agree(own=True), many)

    def _pages(self, stop: int) -> Iterator[tuple[int, Page]]:
        start = self.window.stop
        while start < stop:
            page = self._store.read(start, min(_PAGE, stop - start))
            yield start, page
            start += len(page.entries)

    def _analyse(self, entries: Sequence[Entry]) -> Sentences:
        return self._analyser.analyse(
            [entry.text or "" for entry in entries],
            [entry.publisher for entry in entries],
            [entry.link for entry in entries],
        )

    def _analyse_and_apply(self, entries: Sequence[Entry]) -> None:
        if entries:
            self._apply(entries, self._analyse(entries))

    def _apply(self, entries: Sequence[Entry], analysed: Sentences) -> dict[int, Repeat]:
        """Take in the next entries of the log, and give those that repeat an earlier one."""
        window, start, first = self.window, len(self.window), self.window.stop
        self.torn = True
        columns: Any = Entry._make(zip(*entries, strict=True))
        kind = np.array(columns.kind)
        facts = _facts(kind == SENTENCE, columns.time, columns.received)
        facts["source"], facts["offset"] = columns.source, columns.offset
        facts["marks"] = columns.marks
        window.extend(entries, facts)
        arrives = (kind == SENTENCE) & (facts["marks"] & REVISED == 0)
        roles = np.where(arrives, SENDS, np.where(kind == EXPECTED, ANNOUNCES, SILENT))
        appended = np.array(columns.appended, np.float64)
        self.clock.advance(window.facts, start, columns.source, roles, appended)
        retired = len(self.identities.retired)
        repeats = self.identities.resolve(first, entries)
        window.set_words(start, analysed)
        for number in repeats:
            window.tokens(number - window.base).view(np.uint8)[:] = 0
        self.index.add(start)
        if (kind == WITHDRAWAL).any():
            self.index.remove(window.facts["marks"] & WITHDRAWN != 0)
        records = kind == SENTENCE
        records[[number - first for number in repeats]] = False
        self._track(start, records)
        for number in self.identities.retired[retired:]:
            when = number + int(window.facts["life"][number - window.base]) + 1
            self.tracker.retire(when, number)
            slot = number - window.base
            self.withdrawn.append((when, window.ids[slot], window.scope(slot)))
        for at in np.flatnonzero(kind == DELETION).tolist():
            names = self.identities.removals[first + at].names
            self.withdrawn += [(first + at, *id_and_scope(name)) for name in names]
        self.torn = False
        return repeats

    def _track(self, start: int, records: Array) -> None:
        facts = self.window.facts[start : len(self.window)]
        rows = {"time": np.where(facts["timed"], facts["time"], np.nan), "reach": facts["reach"]}
        self.tracker.extend(self.window.sentences, rows | {"scope": facts["scope"]}, records)

    @contextlib.contextmanager
    def trial(self, records: Sequence[Record], now: float) -> Iterator[Array]:
        """Hold texts at the end of the window, unseen by any other, while they are matched."""
        window, start = self.window, len(self.window)
        slots, every = np.arange(start, start + len(records)), np.ones(len(records), bool)
        entries = [
            Entry(
                SENTENCE,
                "",
                text=each.text,
                publisher=each.source,
                link=each.link,
                scope=each.scope,
            )
            for each in records
        ]
        facts = _facts(every, [record.time for record in records], [now] * len(records))
        facts["source"] = NO_SOURCE
        facts["reach"] = np.minimum(start - self.clock.floor, self._size) + slots - start
        try:
            window.extend(entries, facts)
            window.set_words(start, self._analyse(entries))
            self._track(start, every)
            self.tracker.ask()
            yield slots
        finally:
            self.tracker.withdraw()
            window.truncate(start)

    def verb_labels(self, numbers: Iterable[int]) -> dict[int, list[str]]:
        """The verb clusters of each sentence: a label for each main verb, or NO_VERB."""
        base, (tokens, starts, _) = self.window.base, self.window.sentences
        labels: dict[int, list[str]] = {number: [] for number in numbers}
        if labels:
            first = starts[min(labels) - base]
            run = tokens[first : starts[max(labels) - base + 1]]
            verbs = np.flatnonzero((run["tag"] == VERB) & (run["sense"] >= 0))
            owners = np.searchsorted(starts[: len(self.window)], verbs + first, "right") + base - 1
            for number, sense in zip(owners.tolist(), run["sense"][verbs].tolist(), strict=True):
                if number in labels:
                    labels[number].append(self.lexicon.label(sense))
        return {number: found or ["NO_VERB"] for number, found in labels.items()}

    def erase(self) -> None:
        """Remove deleted texts and second copies, first from the store and then from here."""
        window, identities = self.window, self.identities
        erased, retired = identities.erased, identities.retired
        if not (erased or retired):
            return
        entries = {number: self._remains(number, kind) for number, kind in erased.items()}
        deleted = [number for number, kind in erased.items() if kind == ERASED]
        self._store.erase(entries, self.verb_labels(deleted + retired), retired, identities.edits)
        for number in erased:
            window.blank(number - window.base)
        erased.clear()
        retired.clear()
        identities.edits.clear()

    def _remains(self, number: int, kind: int) -> Entry:
        """What stays of an erased entry: enough for a replay of it, or of its delete."""
        slot = number - self.window.base
        old = self.window.entry(slot)
        return Entry(
            kind,
            old.id,
            old.marks & (PART | REVISED),
            source=old.source,
            offset=old.offset,
            key=old.key,
            scope=self.window.scope(slot),
            repost_of=old.repost_of,
            other_ids=old.other_ids,
        )

    def compact(self, needed: int) -> None:
        """Drop what the store has dropped, once that is enough to be worth a pass over the rest."""
        needed = min(needed, self.tracker.floor, self._sharing.agreed)
        count = min(self._store.floor, self.floor, needed) - self.window.base
        if count >= max(_LEAST_DROP, len(self.window) // 8):
            self.erase()
            self.torn = True
            self.identities.drop(count)
            self.index.drop(count)
            self.clock.drop(count)
            self.tracker.drop(count)
            self.window.drop(count)
            base = self.window.base
            self.updated_ids = {n: id for n, id in self.updated_ids.items() if n >= base}
            self.withdrawn = [each for each in self.withdrawn if each[0] >= base]
            self.torn = False


def _facts(sentence: Array, times: Sequence[float | None], received: Sequence[float]) -> Array:
    facts = np.zeros(len(times), FACTS)
    own = np.array(times, np.float64)
    facts["timed"] = timed = ~np.isnan(own)
    facts["time"] = np.where(timed, own, np.where(sentence, received, -np.inf))
    facts["life"] = sentence * FOREVER
    facts["group"] = UNDECIDED
    return facts
