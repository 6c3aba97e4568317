"""What an id that comes again means: a second delivery, an edit or a delete."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from stream_pefhc.engine.window.arrays import Window
from stream_pefhc.engine.window.columns import near
from stream_pefhc.store.base import (
    DELETION,
    ERASED,
    EXPECTED,
    NO_SOURCE,
    PART,
    SENTENCE,
    UNNAMED,
    Entry,
)

K = TypeVar("K")


class Repeat(NamedTuple):
    original: int
    """The sentence that it repeats. One whose id has been deleted is its own."""
    delivery: int
    """The first entry with its id from its place in its source, which may be itself."""


@dataclass(slots=True)
class _History:
    """The entry numbers of an id that has more than one."""

    by_text: dict[str, int] = field(default_factory=dict)
    by_origin: dict[tuple[int, int], int] = field(default_factory=dict)
    originals: dict[int, int] = field(default_factory=dict)
    """For the entries in `by_origin` that repeat another."""
    versions: list[int] = field(default_factory=list)
    current: list[int] = field(default_factory=list)
    """The versions that no edit has replaced."""
    deletion: int = -1


class Identities:
    def __init__(self, window: Window, span: float) -> None:
        self._window, self._span = window, span
        self._latest: dict[str, int] = {}
        self._histories: dict[str, _History] = {}
        self._parts: dict[str, dict[str, int]] = {}
        self.erased: dict[int, int] = {}
        """Entries whose text must leave the store, each with the kind that it becomes."""
        self.retired: list[int] = []
        """Sentences that an edit or a delete has taken out of their groups."""
        self.edits: list[int] = []
        """The edits themselves, whose groups go by the same ids as those that they close."""

    def resolve(self, first: int, entries: Sequence[Entry]) -> dict[int, Repeat]:
        """Take in the next entries, and give the sentences that are not to be judged afresh."""
        repeats = {}
        claim = self._latest.setdefault
        for number, entry in enumerate(entries, first):
            kind, id, mark = entry.kind, entry.id, entry.marks
            if claim(id, number) == number and kind == SENTENCE and not mark & PART:
                continue
            if kind == DELETION:
                for each in (id, *self._parts.pop(id, ())):
                    self._delete(self._history(each, number), number)
            elif kind == SENTENCE:
                if repeat := self._receive(id, mark, number):
                    repeats[number] = repeat
            elif kind != EXPECTED:
                original = number if kind == ERASED else kind
                self._add_repeat(self._history(id, number), number, original)
        return repeats

    def drop(self, count: int) -> None:
        base = self._window.base + count
        self._latest = _since(base, self._latest)
        self._histories = {id: h for id, h in self._histories.items() if id in self._latest}
        self._parts = {id: kept for id, p in self._parts.items() if (kept := _since(base, p))}
        for history in self._histories.values():
            history.by_text = _since(base, history.by_text)
            history.by_origin = _since(base, history.by_origin)
            history.originals = _since(base, history.originals)
            history.versions = [number for number in history.versions if number >= base]
            history.current = [number for number in history.current if number >= base]

    def _history(self, id: str, number: int) -> _History:
        history = self._histories.get(id)
        if history is None:
            history = self._histories[id] = _History()
            if self._latest[id] != number:
                self._add_version(history, self._latest[id])
        self._latest[id] = number
        return history

    def _add_version(self, history: _History, number: int) -> None:
        if (text := self._window.texts[number - self._window.base]) is not None:
            history.by_text[text] = history.by_origin[self._origin(number)] = number
            history.versions.append(number)
            history.current.append(number)

    def _add_repeat(self, history: _History, number: int, original: int) -> None:
        first = history.by_origin.setdefault(self._origin(number), number) == number
        if first and original >= self._window.base:
            history.originals[number] = original

    def _origin(self, number: int) -> tuple[int, int]:
        facts = self._window.facts[number - self._window.base]
        return int(facts["source"]), int(facts["offset"])

    def _receive(self, id: str, mark: int, number: int) -> Repeat | None:
        window = self._window
        slot = number - window.base
        floor = number - int(window.facts["reach"][slot])
        deleted = False
        if mark & PART:
            document = id.rpartition("#")[0]
            self._parts.setdefault(document, {})[id] = number
            deleted = document in self._histories and self._histories[document].deletion >= floor
            if not deleted and self._latest[id] == number:
                return None
        history = self._history(id, number)
        delivery = self._delivery(history, number)
        if delivery == number:
            original = self._original(history, number)
        else:
            original = history.originals.get(delivery, delivery)
        if original is None and not deleted and history.deletion < floor:
            if history.current and not mark & UNNAMED:
                self.edits.append(number)
                self._retire(history, number)
            self._add_version(history, number)
            return None
        self.erased[number] = ERASED if original is None else original
        original = number if original is None else original
        self._add_repeat(history, number, original)
        window.texts.blank(slot)
        window.facts["life"][slot] = 0
        return Repeat(original, delivery)

    def _delivery(self, history: _History, number: int) -> int:
        base, texts, origin = self._window.base, self._window.texts, self._origin(number)
        first = history.by_origin.get(origin)
        if origin[0] == NO_SOURCE or first is None:
            return number
        text = texts[history.originals.get(first, first) - base]
        return first if text in (texts[number - base], None) else number

    def _original(self, history: _History, number: int) -> int | None:
        base, facts = self._window.base, self._window.facts
        original = history.by_text.get(self._window.texts[number - base] or "", -1)
        if original < base or not near(facts, number - base, original - base, self._span):
            return None
        this, newest = facts[number - base], facts[history.versions[-1] - base]
        replaced = facts["life"][original - base] < number - original
        undoes_edit = replaced and this["timed"] and this["time"] > newest["time"]
        return None if undoes_edit else original

    def _retire(self, history: _History, number: int) -> None:
        for current in history.current:
            self._window.facts["life"][current - self._window.base] = number - current - 1
        self.retired += history.current
        history.current = []

    def _delete(self, history: _History, number: int) -> None:
        self._retire(history, number)
        self.erased.update(dict.fromkeys(history.versions, ERASED))
        history.by_text, history.versions, history.deletion = {}, [], number


def _since(base: int, numbers: dict[K, int]) -> dict[K, int]:
    return {key: number for key, number in numbers.items() if number >= base}
