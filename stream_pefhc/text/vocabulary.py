"""From characters to raw tokens: all that can be known of a word without its sentence."""

import struct
import unicodedata
from zlib import crc32

import regex

from stream_pefhc.text import cleaning, kinds, wordlists
from stream_pefhc.text.kinds import (
    CODE,
    COUNT,
    FILLER,
    GLYPH,
    INFLECTED,
    JOINED,
    NEGATOR,
    NO_VECTOR,
    PARTICIPLE,
    PROPER,
    SCRIPT,
    TAGGED,
    UNKNOWN,
    WORD,
)
from stream_pefhc.text.lexicon import load_lexicon
from stream_pefhc.text.lexicon_kernels import AS_NOUN, AS_VERB
from stream_pefhc.text.pieces import Piece, read_number, split
from stream_pefhc.text.tagger import load_tagger
from stream_pefhc.text.vectors import load_vectors

# The layout of TOKEN. Until a token is tagged, `sense` holds the tagger's code for it.
_WORD = struct.Struct("<12sIiiHHBBBB").pack
_FUNCTION = struct.Struct("<8sIIiiHHBBBB").pack
_NUMBER = struct.Struct("<dIIiiHHBBBB").pack

_MOST_CHUNKS = 200_000
_LONGEST_KEPT = 40
_FUNCTION_WEIGHT = 16
_WEIGHTS = {FILLER: 36, GLYPH: 100, CODE: 220, kinds.CURRENCY: 50, kinds.UNIT: 90}
_WEIGHTS |= {NEGATOR: 100, kinds.MAYBE: 60, kinds.SHOULD: 60, kinds.QUESTION: 30}
_NUMBER_WEIGHT = 170
_TAG_WEIGHT = 130
_RAREST = 235

_MARKS = dict.fromkeys(",()[]/", kinds.COMMA) | dict.fromkeys(".!;:|", kinds.STOP)
_MARKS |= {"-": kinds.HYPHEN, "--": kinds.DASH, "..": kinds.ELLIPSIS, "?": kinds.QUESTION}
_MARKS |= {"??": kinds.QUESTION, cleaning.LINK: kinds.LINK, cleaning.LABEL_END: kinds.LABEL_END}
_TRAILING = frozenset(",:;.!?)")
_ACCENTS = regex.compile(r"\p{M}")
_LATIN = regex.compile(r"\p{Latin}")
_RULES = {name: "|".join(values) for name, values in wordlists.fields("rules").items()}
_NEGATING_ENDING = regex.compile(_RULES["negating ending"])
_ENDING = regex.compile(_RULES["ending"])


def hash_of(word: str) -> int:
    return crc32(word.encode()) or 1


class Vocabulary(dict[str, bytes]):
    """The packed raw tokens of a chunk, which is what lies between two spaces.

    It is a cache that empties itself when full, so it does not grow with the stream.
    """

    def __init__(self) -> None:
        self._lexicon = lexicon = load_lexicon()
        self._lemma, self._counts = lexicon.lemma.data, lexicon.counts.data
        self._base, self._proper = lexicon.base.data, lexicon.proper.data
        vectors = load_vectors()
        self._row = vectors.row
        self._rarity = (vectors.rarity * _RAREST).astype("u1").data
        self._code = load_tagger().code
        self._kinds: dict[str, int] = {}
        self._values: dict[str, float] = {}
        self._aliases: dict[str, str] = {"n't": "not"}
        self.phrases: dict[str, str] = {}
        """Several words, and the one that they are read as."""
        self._read_kinds()
        self._read_aliases()
        quantities = (kinds.UNIT, kinds.CURRENCY, kinds.SCALE, kinds.PERCENT_SIGN, kinds.MERIDIEM)
        self._units = frozenset(
            word
            for word in (*self._kinds, *self._aliases)
            if self._kinds.get(self._aliases.get(word, word)) in quantities
        ) | {"am"}

    def _read_kinds(self) -> None:
        for _, line in wordlists.lines("kinds"):
            kind, *words = line.split()
            for word, _, value in (word.partition("=") for word in words):
                self._kinds[word] = getattr(kinds, kind.rstrip(":"))
                if value:
                    self._values[word] = float(value)

    def _read_aliases(self) -> None:
        for section, line in wordlists.lines("aliases"):
            word, _, others = line.partition(" =")
            if section == "names":
                self._kinds[word] = PROPER
            for alias in (word.replace("_", " "), *map(str.strip, others.split(","))):
                if " " in alias:
                    self.phrases[alias] = word
                elif alias and alias != word:
                    self._aliases[alias] = word

    def __missing__(self, chunk: str) -> bytes:
        if not chunk.isascii():
            packed = self._pack(self.pieces(chunk))
        elif chunk.isalpha():
            packed = self.word(chunk)
        elif chunk[-1] in _TRAILING and chunk[:-1].isalpha() and len(chunk) > 2:
            packed = self[chunk[:-1]] + self._mark(chunk[-1], JOINED)
        else:
            packed = self._pack(self.pieces(chunk))
        if len(chunk) <= _LONGEST_KEPT:
            if len(self) >= _MOST_CHUNKS:
                self.clear()
            self[chunk] = packed
        return packed

    def pieces(self, chunk: str) -> list[Piece]:
        """One for each raw token."""
        pieces = split(chunk, self._units)
        if chunk.isascii():
            return pieces
        parted: list[Piece] = []
        for sort, word, written in pieces:
            ending = sort == "word" and word not in self._kinds and _NEGATING_ENDING.search(word)
            if ending:
                parted += [
                    (sort, word[: ending.start()], written),
                    (sort, _RULES["negator"], written),
                ]
            else:
                parted.append((sort, word, written))
        return parted

    def _pack(self, pieces: list[Piece]) -> bytes:
        packed = []
        for at, (sort, text, _) in enumerate(pieces):
            marks = JOINED if at else 0
            if sort == "word" or text in self._kinds or text in self._aliases:
                packed.append(self.word(text, marks))
            elif sort == "mark":
                packed.append(self._mark(text, marks))
            elif sort == "tagged":
                packed.append(self.word(text[1:].replace("_", ""), marks | TAGGED, text))
            elif sort == "glyph":
                following = pieces[at + 1] if at + 1 < len(pieces) else ("", "", "")
                packed.append(self._glyph(text, following[1] * (following[0] == sort), marks))
            elif sort == "rest":
                packed.append(self._plain(text, kinds.REST, marks))
            elif sort == "clock":
                hours, minutes, seconds = map(int, f"{text}:0".split(":")[:3])
                value = 60 * hours + minutes + seconds / 64
                packed.append(self._number(value, 0, kinds.CLOCK, marks, text))
            else:
                kind = kinds.ORDINAL if sort == "ordinal" else COUNT
                value, places = read_number(text) or (0, 0)
                packed.append(self._number(value, places, kind, marks, text))
        return b"".join(packed)

    def word(self, word: str, marks: int = 0, written: str = "") -> bytes:
        """One token, even for a phrase with underscores."""
        code = self._code(written or word)
        word = self._aliases.get(word, word)
        kind = self._kinds.get(word, -1)
        if word in self._values:
            value = self._values[word]
            return self._number(value, int(value % 1 > 0), kind, marks, word)
        if kind >= NEGATOR:
            weight = _WEIGHTS.get(kind, _FUNCTION_WEIGHT)
            return _FUNCTION(
                word.encode(), hash_of(word), 0, code, -1, NO_VECTOR, marks, 0, kind, 0, weight
            )
        if not word.isascii():
            if not _LATIN.match(word):
                return self._script(word, kind, code, marks)
            word = _ACCENTS.sub("", unicodedata.normalize("NFD", word))
        lemma, entry = word, self._lexicon.entry(word.replace("_", " "))
        if entry >= 0 and kind < PROPER:
            root, forms = self._root(word, entry)
            marks |= forms
            if root != entry:
                lemma = self._lexicon.word(root)
                lemma = self._aliases.get(lemma, lemma)
                if kind < 0 and self._kinds.get(lemma, COUNT) < COUNT:
                    kind = self._kinds[lemma]
        if kind < 0:
            if len(word) == 1 or not word.replace("_", "").isalpha():
                kind = CODE
            else:
                kind = UNKNOWN if entry < 0 else PROPER if self._proper[entry] else WORD
        vector = self._row(word)
        weight = _WEIGHTS.get(kind) or (self._rarity[vector] if vector >= 0 else _RAREST)
        if marks & TAGGED and kind != PROPER:
            weight = min(weight, _TAG_WEIGHT)
        letters = word.replace("_", "").encode()
        return _WORD(
            letters, hash_of(lemma), code, entry, vector & NO_VECTOR, marks, 0, kind,
            min(len(letters), 255), weight,
        )  # fmt: skip

    def _root(self, word: str, entry: int) -> tuple[int, int]:
        """The lemma that gives the stem, and the marks of a verb's form."""
        verb, base = self._lemma[entry, AS_VERB], self._base[entry]
        if verb < 0 or verb == entry:
            return base, 0
        marks = INFLECTED if word.endswith(("s", "ing")) else INFLECTED | PARTICIPLE
        if (word[-1] == "s" and word != "lives") or 4 * self._counts[
            entry, AS_VERB
        ] >= self._counts[entry, AS_NOUN]:
            return verb, marks
        return base, marks

    def _script(self, word: str, kind: int, code: int, marks: int) -> bytes:
        """Length stands in for rarity, since no counts are known."""
        root = _ENDING.sub("", word, 1)
        if kind < 0:
            kind = SCRIPT
        if (
            root != word
            and not word.endswith(("ம்", "ள்"))
            and len(word) - len(root) > (word[-1] != "ை")
        ):
            marks |= INFLECTED
        weight = _WEIGHTS.get(kind) or min(60 + 25 * len(word), 190)
        letters = root.encode("utf-16-le")[::2]
        size = min(len(letters), 255)
        return _WORD(letters, hash_of(root), code, -1, NO_VECTOR, marks, 0, kind, size, weight)

    def _glyph(self, glyph: str, following: str, marks: int) -> bytes:
        """Its stem is the character bigram, which is rare enough for the index."""
        code, stem = self._code(glyph), hash_of(glyph + following)
        return _WORD(glyph.encode(), stem, code, -1, NO_VECTOR, marks, 0, GLYPH, 1, _WEIGHTS[GLYPH])

    def _plain(self, text: str, kind: int, marks: int) -> bytes:
        return _WORD(b"", hash_of(text), 0, -1, NO_VECTOR, marks, 0, kind, 0, _RAREST)

    def _mark(self, text: str, marks: int) -> bytes:
        kind = _MARKS.get(text[:2], kinds.SYMBOL)
        code = self._code("http://" if kind == kinds.LINK else text)
        weight, name = _WEIGHTS.get(kind, 0), text[0]
        return _FUNCTION(
            name.encode(), hash_of(name), 0, code, -1, NO_VECTOR, marks, 0, kind, 0, weight
        )

    def _number(self, value: float, places: int, kind: int, marks: int, written: str) -> bytes:
        """Its length is 4 only for four bare digits, as a year has."""
        size = 4 if len(written) == 4 and written.isdecimal() else int(written.isalpha())
        return _NUMBER(
            value, kinds.EXPONENT_BIAS - places, hash_of(f"{kind} {float(value)}"),
            self._code(written), -1, NO_VECTOR, marks, 0, kind, size, _NUMBER_WEIGHT,
        )  # fmt: skip
