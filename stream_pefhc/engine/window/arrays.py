"""The entries that an engine holds, as arrays that grow at one end and are cut at the other."""

import hashlib
import itertools
from array import array
from collections.abc import Sequence
from typing import Any

import numpy as np
import orjson

from stream_pefhc.engine.window.columns import FACTS, FOREVER
from stream_pefhc.growing import reserve as reserve
from stream_pefhc.growing import shift
from stream_pefhc.store.base import DETAILS, SENTENCE, Entry, pack_row
from stream_pefhc.text.sentences import TOKEN, Array, Sentences

_NO_DETAILS = Entry(SENTENCE, "")[DETAILS:]
_FIELDS = Entry._fields.index("fields") - DETAILS


class Texts:
    """A list of texts, some missing, in half the memory that strings take. No text has a NUL."""

    def __init__(self) -> None:
        self._bytes = bytearray()
        self._starts = array("q", [0])

    def __getitem__(self, slot: int) -> str | None:
        text = self._bytes[self._starts[slot] : self._starts[slot + 1]]
        return text.decode() if text and text[0] else None

    def extend(self, texts: Sequence[str | None]) -> None:
        encoded = [text.encode() if text else b"" for text in texts]
        self._starts.extend(itertools.accumulate(map(len, encoded), initial=self._starts.pop()))
        self._bytes += b"".join(encoded)

    def blank(self, slot: int) -> None:
        start, stop = self._starts[slot : slot + 2]
        self._bytes[start:stop] = bytes(stop - start)

    def truncate(self, size: int) -> None:
        del self._bytes[self._starts[size] :], self._starts[size + 1 :]

    def drop(self, count: int) -> None:
        del self._bytes[: self._starts[count]], self._starts[:count]
        np.frombuffer(self._starts, np.int64)[:] -= self._starts[0]


class Window:
    """Entry number `base + slot` is at `slot` in each array and list."""

    def __init__(self, base: int) -> None:
        self.base = base
        self.ids: list[str] = []
        self.texts = Texts()
        self._details = Texts()
        self._scopes: dict[int, str] = {}
        self._salts: dict[str | None, int] = {None: 0}
        self.facts = np.zeros(1, FACTS)
        self.sentences = Sentences(
            np.zeros(1, TOKEN), np.zeros(1, np.int64), np.zeros(1, np.uint64)
        )

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def stop(self) -> int:
        return self.base + len(self.ids)

    def extend(self, entries: Sequence[Entry], facts: Array) -> None:
        start = len(self.ids)
        reserve(self.facts, start + len(entries))
        self.facts[start : start + len(entries)] = facts
        scopes = [entry.scope for entry in entries]
        if any(scopes):
            salts = np.fromiter(map(self._salt, scopes), np.uint64)
            self.facts["scope"][start : start + len(entries)] = salts
        self.ids += [entry.id for entry in entries]
        self.texts.extend([entry.text for entry in entries])
        details = (entry[DETAILS:] for entry in entries)
        self._details.extend([None if d == _NO_DETAILS else pack_row(d).decode() for d in details])

    def entry(self, slot: int) -> Entry:
        """The sentence as it was logged, but for when it was appended."""
        fact = self.facts[slot]
        marks, source, offset = int(fact["marks"]), int(fact["source"]), int(fact["offset"])
        own, received = (float(fact["time"]), 0.0) if fact["timed"] else (None, float(fact["time"]))
        details = orjson.loads(self._details[slot] or "[]")
        id, text = self.ids[slot], self.texts[slot]
        return Entry(SENTENCE, id, marks, text, own, source, offset, received, 0, *details)

    def publisher(self, slot: int) -> str | None:
        details = self._details[slot]
        return orjson.loads(details)[0] if details else None

    def scope(self, slot: int) -> str | None:
        return self._scopes.get(int(self.facts["scope"][slot])) if self._scopes else None

    def fields(self, slot: int) -> dict[str, Any] | None:
        """The user's fields that were kept with it."""
        details = orjson.loads(self._details[slot] or "[]")
        return details[_FIELDS] if len(details) > _FIELDS else None

    def stands(self, number: int) -> bool:
        """Whether this entry is held, and is a sentence that nothing has replaced or deleted."""
        return number >= self.base and bool(self.facts["life"][number - self.base] == FOREVER)

    def set_words(self, start: int, analysed: Sentences) -> None:
        """Give the entries from slot `start` on their analysis."""
        tokens, starts, keys = self.sentences
        stop, at, count = len(self.ids), int(starts[start]), int(analysed.starts[-1])
        reserve(tokens, at + count)
        reserve(starts, stop + 1)
        reserve(keys, stop)
        tokens[at : at + count].view(np.uint8)[:] = analysed.tokens[:count].view(np.uint8)
        starts[start : stop + 1] = analysed.starts + at
        keys[start:stop] = analysed.keys

    def tokens(self, slot: int) -> Array:
        tokens, starts, _ = self.sentences
        return tokens[starts[slot] : starts[slot + 1]]

    def blank(self, slot: int) -> None:
        """Remove the text, and the letters of it that its tokens hold."""
        self.texts.blank(slot)
        self._details.blank(slot)
        self.facts["life"][slot] = 0
        self.tokens(slot).view(np.uint8)[:] = 0

    def truncate(self, size: int) -> None:
        del self.ids[size:]
        self.texts.truncate(size)
        self._details.truncate(size)

    def drop(self, count: int) -> None:
        tokens, starts, keys = self.sentences
        size, first = len(self.ids), int(starts[count])
        shift(tokens, first, int(starts[size]))
        tokens[starts[size] - first : starts[size]].view(np.uint8)[:] = 0
        shift(starts, count, size + 1)
        starts[: size - count + 1] -= first
        shift(keys, count, size)
        shift(self.facts, count, size)
        del self.ids[:count]
        self.texts.drop(count)
        self._details.drop(count)
        self.base += count
        if self._scopes:
            held = np.unique(self.facts["scope"][: size - count]).tolist()
            self._scopes = {salt: self._scopes[salt] for salt in held if salt}
            self._salts = {None: 0} | {scope: salt for salt, scope in self._scopes.items()}

    def _salt(self, scope: str | None) -> int:
        """The hash is one for which no tenant can choose a name that collides with another's."""
        if scope is not None and scope not in self._salts:
            salt = int.from_bytes(hashlib.blake2b(scope.encode(), digest_size=8).digest())
            self._salts[scope], self._scopes[salt] = salt, scope
        return self._salts[scope]
