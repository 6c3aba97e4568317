"""The stories of a log: which one each record is in, and what each is called."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import orjson

from stream_pefhc.growing import reserve, shift
from stream_pefhc.stories.assigning import ASK, DECIDE, FOLLOW, Model, Scratch, advance
from stream_pefhc.stories.model import Weights, load_weights
from stream_pefhc.stories.terms import read_terms
from stream_pefhc.stories.threads import (
    BUCKET,
    BUCKETS,
    CHAINED,
    NO_STORY,
    ROW,
    SCOPES,
    STEP,
    TERM,
    TOTALS,
    Threads,
    stories_now,
)
from stream_pefhc.text.sentences import Array, Sentences
from stream_pefhc.text.vectors import load_vectors


class Stretch(NamedTuple):
    """The steps of consecutive entries, as engines hand them to each other."""

    start: int
    steps: Array
    names: dict[int, str]
    """The ids of its stories, where they cannot be read from its own entries."""

    @property
    def stop(self) -> int:
        return self.start + len(self.steps)

    def packed(self) -> bytes:
        return orjson.dumps([self.start, list(self.names.items())]) + b"\n" + self.steps.tobytes()

    @classmethod
    def unpack(cls, packed: bytes) -> "Stretch":
        heading, _, steps = packed.partition(b"\n")
        start, names = orjson.loads(heading)
        return cls(start, np.frombuffer(steps, STEP), dict(names))


class Merge(NamedTuple):
    number: int
    """The entry at which it happened."""
    into: int


class Tracker:
    """Holds the same entries as the window, and knows a story by its first record's number."""

    def __init__(
        self,
        base: int,
        ids: Sequence[str],
        span: float,
        weights: Weights | None = None,
        trials: int = 0,
    ) -> None:
        """`ids` is the window's own list. Training gives other `weights`, and notes `trials`."""
        self.base = self.stop = base
        self.taken = base
        """The entries before this number have had their steps."""
        self.merges: dict[int, Merge] = {}
        """By the story that ended, for the merges at the entries that are held."""
        self.threads = Threads(
            np.zeros(1, STEP),
            np.zeros(1, ROW),
            np.zeros(1, TERM),
            np.zeros(BUCKETS + SCOPES, BUCKET),
            np.zeros(1, TOTALS),
        )
        hidden, output, self._routine = weights or load_weights()
        self._model = Model(hidden, output, load_vectors().table, span)
        self.scratch = Scratch.make(len(self._model.output) - 1, trials)
        self._ids = ids
        self._names: dict[int, str] = {}
        self._retirements: list[tuple[int, int]] = []
        self._edited_founders = Counter[str]()

    @property
    def floor(self) -> int:
        """The oldest entry that the next step may need."""
        return self.base + int(self.threads.totals["floor"][0])

    def extend(self, sentences: Sentences, rows: Mapping[str, Array], records: Array) -> None:
        """Take in the window's next entries, with their fields of ROW. Their steps come later."""
        threads, start = self.threads, self.stop - self.base
        stop = start + len(records)
        reserve(threads.steps, stop)
        reserve(threads.rows, stop + 1)
        tokens = sentences.starts[stop] - sentences.starts[start]
        reserve(threads.terms, self._first_term(start) + tokens + len(records))
        for name, values in rows.items():
            threads.rows[name][start:stop] = values
        read_terms(threads, sentences, start, records, self._routine)
        self.stop += len(records)

    def retire(self, when: int, number: int) -> None:
        """The entry numbered `when` edits or deletes the record with this number."""
        self._retirements.append((when, number))

    def decide(self) -> None:
        """Decide and take the steps of all entries that have had none."""
        self._advance(self.stop, DECIDE)

    def ask(self) -> None:
        """Decide the steps that the waiting entries would each get if it came next."""
        self._run(self.taken, self.stop, ASK, [])

    def withdraw(self) -> None:
        """Forget the entries that were only asked about."""
        self.stop = self.taken

    def stretch(self, start: int) -> Stretch:
        """The steps that have been taken, from this number on."""
        steps = self.threads.steps[start - self.base : self.taken - self.base].copy()
        named = np.unique(np.concatenate([steps["story"], steps["merged"]])).tolist()
        names = {n: self.name(n) for n in named if NO_STORY < n < start or n in self._names}
        return Stretch(start, steps, names)

    def follow(self, stretch: Stretch, start: int) -> int:
        """Adopt another engine's steps from `start` on, over any that were decided here.

        Gives the number up to which this tracker now agrees with that engine.
        """
        stop = min(stretch.stop, self.stop)
        given = stretch.steps[start - stretch.start : stop - stretch.start]
        own = self.threads.steps[start - self.base : min(stop, self.taken) - self.base]
        if (own != given[: len(own)]).any():
            self._rewind(start)
        self.threads.steps[start - self.base : stop - self.base] = given
        self._names |= stretch.names
        if stop > self.taken:
            self._advance(stop, FOLLOW)
        return stop

    def name(self, story: int) -> str:
        return self._names.get(story) or self._ids[story - self.base]

    def on_arrival(self, numbers: Sequence[int], groups: Sequence[int]) -> list[str | None]:
        """The id of each record's story as it was when the record came, given the record's group.

        None stands for the record's own id.
        """
        steps, slots = self.threads.steps, np.array(numbers, np.int64) - self.base
        firsts, own = np.array(groups, np.int64) - self.base, steps[slots]
        stories = np.where(firsts < 0, NO_STORY, steps["story"][np.maximum(firsts, 0)])
        stories = np.where(stories == NO_STORY, own["story"], stories)
        found: list[str | None] = []
        for number, story, kept, merged in zip(
            numbers, stories.tolist(), own["story"].tolist(), own["merged"].tolist(), strict=True
        ):
            while story in self.merges and self.merges[story].number < number:
                story = self.merges[story].into
            story = kept if story == merged else story
            plain = story == NO_STORY or (story == number and story not in self._names)
            found.append(None if plain else self.name(story))
        return found

    def stories(self, slots: Array) -> Array:
        """The story that each record's step has put it in, after all merges so far."""
        out = np.empty(len(slots), np.int64)
        stories_now(self.threads, np.ascontiguousarray(slots, np.int64), out)
        return out

    def root(self, story: int) -> int:
        while story in self.merges:
            story = self.merges[story].into
        return story

    def drop(self, count: int) -> None:
        """Call this before the window drops the same entries, while their ids can be read."""
        steps, rows, terms, _, totals = self.threads
        size, base = self.stop - self.base, self.base + count
        taken = steps[count : self.taken - self.base]
        named = np.concatenate([taken["story"], taken["merged"]])
        older = np.unique(named[(named > NO_STORY) & (named < base)]).tolist()
        names = {story: self.name(story) for story in older}
        self._names = names | {n: name for n, name in self._names.items() if n >= base}
        self.merges = {n: merge for n, merge in self.merges.items() if merge.number >= base}
        if self._edited_founders:
            for id in self._edited_founders.keys() - {*names.values(), *self._ids[count:]}:
                del self._edited_founders[id]
        first, last = self._first_term(count), self._first_term(size)
        shift(terms, first, last)
        terms["slot"][: last - first] -= count
        shift(steps, count, size)
        shift(rows, count, size + 1)
        rows[size - count + 1 :] = 0
        totals["dropped_terms"] += first
        totals["floor"] -= count
        self.base = base

    def _first_term(self, slot: int) -> int:
        return int(self.threads.rows["first_term"][slot] - self.threads.totals["dropped_terms"][0])

    def _run(self, start: int, stop: int, task: int, retirements: list[tuple[int, int]]) -> None:
        slots = (start - self.base, stop - self.base)
        retired = np.array(retirements, np.int64).reshape(-1, 2) - self.base
        advance(self.threads, self._model, self.scratch, slots, self.base, retired, task)

    def _advance(self, stop: int, task: int) -> None:
        start, base = self.taken, self.base
        due = [each for each in self._retirements if each[0] < stop and each[1] >= base]
        self._retirements = [each for each in self._retirements if each[0] >= stop]
        self._run(start, stop, task, due)
        self.taken = stop
        steps = self.threads.steps[start - base : stop - base]
        for at in np.flatnonzero(steps["merged"] != NO_STORY).tolist():
            self.merges[int(steps["merged"][at])] = Merge(start + at, int(steps["story"][at]))
        for when, number in due:
            self._keep_names_apart(when, number, task)

    def _keep_names_apart(self, when: int, number: int, task: int) -> None:
        """An edit that begins a story cannot take the id under which its old story goes on."""
        steps, rows, slot = self.threads.steps, self.threads.rows, number - self.base
        id = self._ids[slot]
        contested = steps["story"][slot] == number and rows["onward"][slot] > 0
        if contested or id in self._edited_founders:
            self._edited_founders[id] += 1
            if task == DECIDE and steps["story"][when - self.base] == when:
                self._names[when] = f"{id}~{self._edited_founders[id]}"

    def _rewind(self, number: int) -> None:
        """Undo the steps from this number on, by taking all the earlier ones afresh."""
        _, rows, terms, buckets, totals = self.threads
        rows["onward"] = rows["previous"] = rows["counted"] = 0
        terms["marks"] &= ~np.uint8(CHAINED)
        buckets[:] = totals["floor"] = 0
        self.merges = {n: merge for n, merge in self.merges.items() if merge.number < number}
        self._names = {n: name for n, name in self._names.items() if n < number}
        self._run(self.base, number, FOLLOW, [])
        self.taken = number
