"""A pair of texts as the second reader's input, in the word pieces of BERT's vocabulary."""

import functools
import unicodedata
from pathlib import Path

import regex

from stream_pefhc.text.cleaning import clean

_WORD = regex.compile(r"[\p{L}\p{N}]+|[\p{P}\p{Sc}\p{Sm}]")
_ACCENT = regex.compile(r"\p{M}")
_LONGEST_WORD = 40


class WordPieces:
    def __init__(self, vocabulary: Path) -> None:
        pieces = vocabulary.read_text("utf-8").split("\n")
        self._ids = dict(zip(pieces, range(len(pieces)), strict=True))
        self._of_word = functools.lru_cache(maxsize=20_000)(self._split)

    def of_text(self, text: str) -> list[int]:
        """Without the text's dressing, letter case and accents."""
        if not (bare := clean(text)).isascii():
            bare = _ACCENT.sub("", unicodedata.normalize("NFD", bare))
        return [id for word in _WORD.findall(bare) for id in self._of_word(word)]

    def of_pair(self, first: list[int], second: list[int]) -> tuple[list[int], list[int]]:
        """The ids of both texts in a row, and their types.

        A type is 0 in the first text and 1 in the second, plus 2 if the other text has the piece
        too. That spares a small model from having to learn to look for copies.
        """
        start, stop, shared = self._ids["[CLS]"], self._ids["[SEP]"], {*first} & {*second}
        ids = [start, *first, stop, *second, stop]
        return ids, [(at > len(first) + 1) + 2 * (id in shared) for at, id in enumerate(ids)]

    def _split(self, word: str) -> list[int]:
        """Each time, the longest piece that the rest of the word begins with."""
        ids: list[int] = []
        rest, mark = word[:_LONGEST_WORD], ""
        while rest:
            size = next((n for n in range(len(rest), 0, -1) if mark + rest[:n] in self._ids), 0)
            if not size:
                return [self._ids["[UNK]"]]
            ids.append(self._ids[mark + rest[:size]])
            rest, mark = rest[size:], "##"
        return ids
