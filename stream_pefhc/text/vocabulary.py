"""From characters to raw tokens: all that can be known of a word without its sentence."""

import functools
import re
from typing import ClassVar

from stream_pefhc.text import kinds, markers, packing
from stream_pefhc.text.english import EnglishReader, load_english
from stream_pefhc.text.foreign import ForeignReader, load_foreign
from stream_pefhc.text.frequencies import load_frequencies
from stream_pefhc.text.kinds import JOINED, TAGGED
from stream_pefhc.text.language import load_language
from stream_pefhc.text.pieces import Piece, Splitter, is_one_word, read_number
from stream_pefhc.text.spelling import hash_of, script_of
from stream_pefhc.text.tagger import load_tagger
from stream_pefhc.text.wordlists import ENGLISH

__all__ = ["Vocabulary", "hash_of", "load_vocabulary"]

_MOST_CHUNKS = 250_000
_LONGEST_KEPT = 40

_MARKS = dict.fromkeys(",()[]/", kinds.COMMA) | dict.fromkeys(".!;:|", kinds.STOP)
_MARKS |= {"-": kinds.HYPHEN, "--": kinds.DASH, "..": kinds.ELLIPSIS, "?": kinds.QUESTION}
_MARKS |= {"??": kinds.QUESTION, markers.LINK: kinds.LINK, markers.LABEL_END: kinds.LABEL_END}
_MARKS |= {markers.ENDING_START: kinds.ENDING_START}
_FOR_TAGGER = {markers.LINK: "http://", markers.ENDING_START: "-"}
_TRAILING = {*",:;.!?)"}
# The commonest shapes of chunk, which need not go through the splitter.
_is_plain_tag = re.compile(r"[#@][a-z][a-z0-9]*").fullmatch
_two_plain_words = re.compile(r"([a-z]{2,})([-/])([a-z]{2,})").fullmatch


class Vocabulary(dict[str, bytes]):
    """The packed raw tokens of a chunk, which is what lies between two spaces, in one language.

    It is a cache. When those of all languages are full together, they are emptied.
    """

    _all: ClassVar[list["Vocabulary"]] = []
    _kept: ClassVar[int] = 0

    def __init__(self, code: str) -> None:
        self.language = load_language(code)
        self._splitter = Splitter(self.language)
        self._thousands = "".join(self.language.rules.get("thousands", ","))
        self._english = load_english()
        self._readers: dict[str, EnglishReader | ForeignReader] = {}
        self._code = load_tagger().code if code == ENGLISH else lambda word: 0
        self._glyph = functools.lru_cache(maxsize=1 << 14)(self._read_glyph)
        self._mark = functools.lru_cache(maxsize=1 << 10)(self._read_mark)
        self._latin_word = self.reader("a").word
        self._all.append(self)

    def __missing__(self, chunk: str) -> bytes:
        if chunk.isascii() and chunk.isalpha():
            packed = self._latin_word(chunk, self._code(chunk), 0)
        elif chunk[-1] in _TRAILING and len(chunk) > 2 and is_one_word(chunk, 0, len(chunk) - 1):
            packed = self[chunk[:-1]] + self._mark(chunk[-1], JOINED)
        elif _is_plain_tag(chunk):
            packed = self._latin_word(chunk[1:], self._code(chunk), TAGGED)
        elif parts := _two_plain_words(chunk):
            second = packing.joined(self[parts[3]])
            packed = self[parts[1]] + self._mark(parts[2], JOINED) + second
        else:
            split = self._splitter.word if is_one_word(chunk) else self._splitter.split
            pieces = split(chunk)
            packed = b"".join([self._pack(piece, at > 0, chunk) for at, piece in enumerate(pieces)])
        if len(chunk) <= _LONGEST_KEPT:
            if Vocabulary._kept >= _MOST_CHUNKS:
                Vocabulary._kept = 0
                for vocabulary in self._all:
                    vocabulary.clear()
            Vocabulary._kept += 1
            self[chunk] = packed
        return packed

    def written(self, chunk: str) -> list[str]:
        """How each raw token of the chunk was written."""
        if chunk.isascii() and chunk.isalpha():
            return [chunk]
        found: list[str] = []
        for sort, _, written in self._splitter.split(chunk):
            found += written if sort == "glyphs" else [written]
        return found

    def word(self, word: str, marks: int = 0, written: str = "") -> bytes:
        """One token, even for a phrase with underscores."""
        reader = self.reader(word[-1] if word[0].isdigit() else word[0])
        return reader.word(word, self._code(written or word), marks)

    def reader(self, letter: str) -> EnglishReader | ForeignReader:
        """A word in another script than its text's is read in that script's main language."""
        script = script_of(letter)
        if script not in self._readers:
            code = load_frequencies().language_for(script, self.language.code)
            self._readers[script] = self._english if code == ENGLISH else load_foreign(code)
        return self._readers[script]

    def _pack(self, piece: Piece, is_joined: bool, chunk: str) -> bytes:
        sort, text, _ = piece
        marks = JOINED * is_joined
        if sort == "word":
            if text == chunk or not (text.isascii() and text.isalpha()):
                return self.word(text, marks)
            return packing.joined(self[text]) if is_joined else self[text]
        if sort == "mark":
            return self._mark(text, marks)
        if sort in ("glyphs", "glyph"):
            packed = b"".join(map(self._glyph, text if sort == "glyphs" else [text]))
            return packed if is_joined else packing.joined(packed, False)
        if sort == "tagged":
            return self.word(text[1:].replace("_", "") or "_", marks | TAGGED, text)
        if sort == "month":
            month = self._english.language.rules["months"][int(text) - 1]
            return self._english.word(month, self._code(month), marks)
        if sort == "rest":
            return packing.content_word(b"", text, kinds.REST, 0, 0, marks)
        return self._number(sort, text, marks)

    def _number(self, sort: str, text: str, marks: int) -> bytes:
        code = self._code(text)
        if sort == "clock":
            hours, minutes, seconds = map(int, f"{text.replace('h', ':')}:0".split(":")[:3])
            return packing.number(
                60 * hours + minutes + seconds / 64, 0, kinds.CLOCK, 0, code, marks
            )
        value, places = read_number(text, self._thousands) or (0, 0)
        whole = text[: len(text) - places - bool(places)].lstrip("+-")
        form = 0
        if whole.isdecimal() and (len(whole) < 4 or (len(whole) == 4 and whole == text)):
            form = max(len(whole), kinds.FEW_DIGITS)
        kind = kinds.ORDINAL if sort == "ordinal" else kinds.COUNT
        return packing.number(value, places, kind, form, code, marks)

    def _read_glyph(self, glyph: str) -> bytes:
        reader = self.reader(glyph[0])
        read = reader.glyph if isinstance(reader, ForeignReader) else reader.word
        return read(glyph, self._code(glyph), JOINED)

    def _read_mark(self, text: str, marks: int) -> bytes:
        code = self._code(_FOR_TAGGER.get(text, text))
        if text in self._english.language.kinds or text in self._english.language.aliases:
            return self._english.word(text, code, marks)
        return packing.function_word(text[0], _MARKS.get(text[:2], kinds.SYMBOL), code, marks)


@functools.cache
def _load(code: str) -> Vocabulary:
    return Vocabulary(code)


def load_vocabulary(code: str = ENGLISH) -> Vocabulary:
    return _load(code)
