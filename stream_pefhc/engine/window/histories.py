"""The entries that share an id, and whether the next one repeats any of them."""

from dataclasses import dataclass, field
from typing import TypeVar

from stream_pefhc.engine.window.arrays import Window
from stream_pefhc.engine.window.columns import near
from stream_pefhc.records.naming import file_and_position
from stream_pefhc.store.base import NO_SOURCE, UNNAMED, WITHDRAWN, Entry

K = TypeVar("K")


def since(base: int, numbers: dict[K, int]) -> dict[K, int]:
    return {key: number for key, number in numbers.items() if number >= base}


@dataclass(slots=True)
class History:
    """The entry numbers of an id that has more than one."""

    by_text: dict[str, int] = field(default_factory=dict)
    by_origin: dict[tuple[int, int], int] = field(default_factory=dict)
    by_place: dict[str, int] = field(default_factory=dict)
    originals: dict[int, int] = field(default_factory=dict)
    """For the entries in `by_origin` that repeat another."""
    versions: list[int] = field(default_factory=list)
    current: list[int] = field(default_factory=list)
    """The versions that no edit has replaced."""
    changed_at: str | None = None
    """The place in a file of the last edit."""
    deletion: int = -1
    full_deletion: int = -1
    """The last delete that was meant for the whole post, and not only for an old version of it."""

    def add_version(self, window: Window, number: int) -> None:
        entry = window.entry(number - window.base)
        if entry.text is not None:
            self.by_text[entry.text] = self.by_origin[entry.source, entry.offset] = number
            if entry.place:
                self.by_place[entry.place] = number
            self.versions.append(number)
            self.current.append(number)

    def add_repeat(self, window: Window, number: int, original: int) -> None:
        facts = window.facts[number - window.base]
        origin = int(facts["source"]), int(facts["offset"])
        if self.by_origin.setdefault(origin, number) == number and original >= window.base:
            self.originals[number] = original

    def drop(self, base: int) -> None:
        self.by_text, self.by_place = since(base, self.by_text), since(base, self.by_place)
        self.by_origin, self.originals = since(base, self.by_origin), since(base, self.originals)
        self.versions = [number for number in self.versions if number >= base]
        self.current = [number for number in self.current if number >= base]

    def delivery(self, window: Window, entry: Entry, number: int) -> int:
        """The first entry that came from the same message as this one, which may be itself."""
        first = self.by_origin.get((entry.source, entry.offset))
        if entry.source == NO_SOURCE or first is None:
            return number
        text = window.texts[self.originals.get(first, first) - window.base]
        return first if text in (entry.text, None) else number

    def original(self, window: Window, entry: Entry, number: int, span: float) -> int | None:
        """The version of which this is a second delivery. An edit that is undone has none."""
        base, facts = window.base, window.facts
        original = self.by_text.get(entry.text or "", -1)
        if original < base or not near(facts, number - base, original - base, span):
            return None
        old, newest = facts[original - base], facts[self.versions[-1] - base]
        if old["marks"] & WITHDRAWN or old["source"] == NO_SOURCE != entry.source:
            return None  # this record's readers were never given that version
        origin = entry.source, entry.offset
        redelivered = entry.source != NO_SOURCE and origin == (old["source"], old["offset"])
        if window.stands(original) or redelivered or entry.marks & UNNAMED:
            return original
        if entry.time is not None and newest["timed"] and entry.time != newest["time"]:
            return original if entry.time < newest["time"] else None
        return original if self._is_rerun(window, entry) else None

    def _is_rerun(self, window: Window, entry: Entry) -> bool:
        """Whether this text has come from this line before, and was edited somewhere further on."""
        earlier = self.by_place.get(entry.place or "")
        if not (entry.place and self.changed_at) or earlier is None:
            return False
        file, line = file_and_position(entry.place)
        edit_file, edit_line = file_and_position(self.changed_at)
        same = window.texts[earlier - window.base] == entry.text
        return same and (edit_file != file or edit_line > line)
