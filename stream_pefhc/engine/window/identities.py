"""What an id that comes again means: a second delivery, an edit, a revision or a delete.

Each scope has ids of its own, so a record is known here by its name, which holds both.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from stream_pefhc.engine.window.arrays import Window
from stream_pefhc.engine.window.columns import FOREVER
from stream_pefhc.engine.window.histories import History, since
from stream_pefhc.store.base import (
    BY_KEY,
    DELETION,
    ERASED,
    EXPECTED,
    PART,
    REVISED,
    SENTENCE,
    SHORTENING,
    UNNAMED,
    WITHDRAWAL,
    WITHDRAWN,
    Decision,
    Entry,
)

_DIGITS = re.compile(r"\d+")


def name_of(id: str, scope: str | None) -> str:
    return id if scope is None else f"{scope}\0{id}"


def id_and_scope(name: str) -> tuple[str, str | None]:
    scope, _, id = name.rpartition("\0")
    return id, scope or None


def is_another_row(key: str | None, tombstone: str) -> bool:
    """Whether two keys number rows alike, as `12` and `77` do, and so name different records."""
    return key is not None and _DIGITS.sub("0", key) == _DIGITS.sub("0", tombstone)


def _tied_to(names: list[str], ties: dict[str, dict[str, int]]) -> list[str]:
    return [each for name in names for each in ties.get(name, ())]


class Repeat(NamedTuple):
    original: int
    """The sentence that it repeats. A sentence whose id has been deleted names itself."""
    delivery: int
    """The first entry with its id that came from the same message, which may be itself."""


class Removal(NamedTuple):
    """What a delete did."""

    names: list[str]
    """Its own, and those of the versions, sentences and reposts that went with it."""
    found: bool
    """Whether any of them had a text in the window."""


class Identities:
    def __init__(self, window: Window, span: float) -> None:
        self._window, self._span = window, span
        self._histories: dict[str, History] = {}
        self._dependents: dict[str, dict[str, int]] = {}
        """For a document or a post, its sentences or reposts, which are deleted with it."""
        self._bearers: dict[str, dict[str, int]] = {}
        """For a status's number or an old version's id, the records that also go by it."""
        self._namesakes: dict[str, list[str]] = {}
        """For an id, its names in the scopes that have it."""
        self._successors: dict[int, int] = {}
        self.latest: dict[str, int] = {}
        """The last entry with each name."""
        self.keys: dict[str, int] = {}
        """The message keys that were not their records' ids, each with its last entry."""
        self.revisions: dict[int, Decision | None] = {}
        """The entries that are revisions, each with the operator's decision if it has one."""
        self.removals: dict[int, Removal] = {}
        """By the number of each delete."""
        self.erased: dict[int, int] = {}
        """Entries whose text must leave the store, each with the kind that it becomes."""
        self.retired: list[int] = []
        """Sentences that an edit, a revision or a delete has taken out of their groups."""
        self.edits: list[int] = []
        """The edits themselves."""

    def resolve(self, first: int, entries: Sequence[Entry]) -> dict[int, Repeat]:
        """Take in the next entries, and give the sentences that are not to be judged afresh."""
        repeats = {}
        claim = self.latest.setdefault
        for number, entry in enumerate(entries, first):
            kind, name = entry.kind, entry.id
            if entry.scope is not None:
                name = self._named(name, entry.scope)
            if entry.key is not None and not entry.marks & REVISED:
                self.keys[entry.key] = number
            if kind == SENTENCE:
                known = claim(name, number) != number
                related = entry.repost_of or entry.other_ids
                plain = not (known or entry.marks & (PART | REVISED) or related)
                if plain and (entry.scope is None or entry.id not in self._histories):
                    continue
                if repeat := self._receive(name, entry, number):
                    repeats[number] = repeat
            elif kind == DELETION:
                self._delete(entry, number)
            elif kind == SHORTENING:
                self._shorten(name, entry, number)
            elif kind == WITHDRAWAL:
                self._withdraw(entry, number)
            elif kind != EXPECTED:
                self._depend(name, entry, number)
                original = number if kind == ERASED else kind
                self._history(name, number).add_repeat(self._window, number, original)
        return repeats

    def standing(self, name: str) -> list[int]:
        """The sentences with this name that nothing has replaced. There is rarely more than one."""
        history = self._histories.get(name)
        numbers = history.current if history else [self.latest.get(name, -1)]
        return list(filter(self._window.stands, numbers))

    def names(self, id: str, scope: str | None) -> list[str]:
        """An id that is given without a scope stands for that id in every scope."""
        if scope is not None:
            return [name_of(id, scope)]
        return list(dict.fromkeys([id, *self._namesakes.get(id, ())]))

    def named_by(self, id: str, scope: str | None) -> list[str]:
        """The names of this id, then those of the records that have it among their other ids."""
        names = self.names(id, scope)
        return names + _tied_to(names, self._bearers)

    def reached_by(self, id: str, scope: str | None) -> list[int]:
        """The standing sentences that a delete of this id would remove."""
        names = self.named_by(id, scope)
        names += _tied_to(names, self._dependents)
        return [number for name in names for number in self.standing(name)]

    def revision_of(self, number: int) -> int:
        """The sentence's latest revision, or itself."""
        while number in self._successors:
            number = self._successors[number]
        return number

    def drop(self, count: int) -> None:
        base = self._window.base + count
        self.latest, self.keys = since(base, self.latest), since(base, self.keys)
        self._histories = {name: h for name, h in self._histories.items() if name in self.latest}
        self._dependents, self._bearers = (
            {name: kept for name, each in ties.items() if (kept := since(base, each))}
            for ties in (self._dependents, self._bearers)
        )
        self._namesakes = {
            id: held
            for id, names in self._namesakes.items()
            if (held := list(filter(self._is_known, names)))
        }
        self._successors = {old: new for old, new in self._successors.items() if old >= base}
        self.revisions = {n: each for n, each in self.revisions.items() if n >= base}
        self.removals = {n: each for n, each in self.removals.items() if n >= base}
        for history in self._histories.values():
            history.drop(base)

    def _named(self, id: str, scope: str | None) -> str:
        """The id's name in this scope, which a delete without a scope will then find."""
        name = name_of(id, scope)
        if scope is not None and not self._is_known(name):
            self._namesakes.setdefault(id, []).append(name)
        return name

    def _is_known(self, name: str) -> bool:
        return name in self.latest or name in self._dependents or name in self._bearers

    def _history(self, name: str, number: int) -> History:
        history = self._histories.get(name)
        if history is None:
            history = self._histories[name] = History()
            if self.latest.get(name, number) != number:
                history.add_version(self._window, self.latest[name])
        self.latest[name] = number
        return history

    def _depend(self, name: str, entry: Entry, number: int) -> list[str]:
        """Tie an entry to its other ids, its document and the post that it copies.

        Give the ids of the last two.
        """
        document = entry.id.rpartition("#")[0] if entry.marks & PART else None
        parents = [parent for parent in (document, entry.repost_of) if parent]
        for parent in parents:
            self._dependents.setdefault(self._named(parent, entry.scope), {})[name] = number
        for other in entry.other_ids or ():
            self._also_name(document or entry.id, other, entry.scope, number)
        return parents

    def _also_name(self, id: str, other: str, scope: str | None, number: int) -> None:
        self._bearers.setdefault(self._named(other, scope), {})[name_of(id, scope)] = number

    def _receive(self, name: str, entry: Entry, number: int) -> Repeat | None:
        window, ids = self._window, [entry.id, *self._depend(name, entry, number)]
        deleted = any(
            self._refuses(id, entry, number, fully=id not in ids)
            for id in (*ids, *(entry.other_ids or ()))
        )
        if not deleted and entry.revises is None and self.latest[name] == number:
            return None
        history = self._history(name, number)
        if entry.revises is not None:
            if self._revise(history, entry, number, deleted):
                return None
            return self._pass_over(history, number, None, number)
        delivery = history.delivery(window, entry, number)
        if delivery == number:
            original = history.original(window, entry, number, self._span)
        else:
            original = history.originals.get(delivery, delivery)
        if original is not None or deleted:
            return self._pass_over(history, number, original, delivery)
        if not entry.marks & UNNAMED:
            if self._retire(history.current, number):
                self.edits.append(number)
            history.current, history.changed_at = [], entry.place
        history.add_version(window, number)
        return None

    def _pass_over(
        self, history: History, number: int, original: int | None, delivery: int
    ) -> Repeat:
        """Keep no second copy of a text, and no text whose id has been deleted."""
        self.erased[number] = ERASED if original is None else original
        original = number if original is None else original
        history.add_repeat(self._window, number, original)
        self._window.texts.blank(number - self._window.base)
        self._window.facts["life"][number - self._window.base] = 0
        return Repeat(original, delivery)

    def _refuses(self, id: str, entry: Entry, number: int, fully: bool) -> bool:
        """Whether a delete of this id is still in the window, and was meant for this entry.

        With `fully`, one that only ended an old version does not count.
        """
        base, facts = self._window.base, self._window.facts
        for history in filter(None, map(self._histories.get, {id, name_of(id, entry.scope)})):
            deletion = history.full_deletion if fully else history.deletion
            if deletion >= max(base, number - facts["reach"][number - base]):
                tombstone = facts["marks"][deletion - base] & BY_KEY
                if not (tombstone and is_another_row(entry.key, id)):
                    return True
        return False

    def _revise(self, history: History, entry: Entry, number: int, deleted: bool) -> bool:
        """Put a revision in its sentence's place, unless something else has replaced that first.

        Sentences that are revised together all end before the first revision, so that none of the
        revisions is matched with another's old entry.
        """
        old, end = entry.revises or 0, number - (entry.together or 0)
        if not (self._retire([old], end) if old >= self._window.base else not deleted):
            return False
        history.current = [each for each in history.current if each != old]
        history.add_version(self._window, number)
        self._successors[old] = number
        self.revisions[number] = Decision.unpack(entry.correction) if entry.correction else None
        return True

    def _retire(self, numbers: Sequence[int], end: int) -> bool:
        """Let nothing from entry `end` on match these. Give whether any was standing."""
        standing = list(filter(self._window.stands, numbers))
        for number in standing:
            self._window.facts["life"][number - self._window.base] = end - number - 1
        self.retired += standing
        return bool(standing)

    def _delete(self, entry: Entry, number: int) -> None:
        names, found = self.names(entry.id, entry.scope), False
        if entry.successor:
            self._also_name(entry.successor, entry.id, entry.scope, number)
        others = [] if entry.successor else _tied_to(names, self._bearers)
        others += _tied_to(names + others, self._dependents)
        for name in dict.fromkeys(names + others):
            history = self._history(name, number)
            found |= bool(history.versions)
            self._retire(history.current, number)
            self.erased.update(dict.fromkeys(history.versions, ERASED))
            history.by_text, history.versions, history.current = {}, [], []
            history.deletion = number
            if not entry.successor:
                history.full_deletion = number
        self.removals[number] = Removal(list(dict.fromkeys([names[0], *others])), found)

    def _shorten(self, name: str, entry: Entry, number: int) -> None:
        """Retire a document's sentences from this one on, unless they came after this entry."""
        document, _, first = name.rpartition("#")
        for each in self._dependents.get(document, ()):
            owner, _, position = each.rpartition("#")
            if owner == document and position.isdecimal() and int(position[:18]) >= int(first):
                for standing in self.standing(each):
                    facts = self._window.facts[standing - self._window.base]
                    if facts["source"] != entry.source or facts["offset"] <= entry.offset:
                        self._history(each, number).changed_at = entry.place
                        self._retire([standing], number)

    def _withdraw(self, entry: Entry, number: int) -> None:
        """Treat the sentences of a failed run as if they had never come."""
        base, first = self._window.base, entry.revises or 0
        start = max(0, first - base)
        facts = self._window.facts[start : max(0, first + entry.offset - base)]
        facts["marks"] |= WITHDRAWN
        standing = np.flatnonzero(facts["life"] == FOREVER) + start + base
        self._retire(standing.tolist(), number)
