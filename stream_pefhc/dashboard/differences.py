"""Marking where two texts differ."""

import difflib
from typing import Literal

import regex

Mark = Literal["same", "moved", "own"]
Part = tuple[Mark, str]

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_WORD = regex.compile(
    rf"https?://\S+|(?:(?<!\w)[-+])?\d+(?:[.,]\d+)*(?!\p{{Latin}})|[{_UNSPACED}]\p{{M}}*"
    rf"|[@#]?[[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}]]+|(?=[\p{{S}}?%])\X",
    regex.VERSION1,
)


def _parts(text: str, words: list[regex.Match[str]], marks: list[Mark]) -> list[Part]:
    """The space between two words that are marked alike is marked with them."""
    spans: list[tuple[Mark, int, int]] = []
    previous = "same"
    for word, mark in zip(words, marks, strict=True):
        if mark != "same":
            spans.append((mark, spans.pop()[1] if mark == previous else word.start(), word.end()))
        previous = mark
    parts: list[Part] = []
    at = 0
    for mark, start, end in spans:
        parts += [("same", text[at:start]), (mark, text[start:end])]
        at = end
    parts.append(("same", text[at:]))
    return [part for part in parts if part[1]]


def mark_differences(a: str, b: str) -> tuple[list[Part], list[Part]]:
    """Each text in parts: words that only it has are `own`, and those out of order `moved`.

    Letter case and most punctuation make no difference.
    """
    words = [list(_WORD.finditer(text)) for text in (a, b)]
    keys = [[word[0].casefold().lstrip("@#") for word in side] for side in words]
    marks: list[list[Mark]] = [
        ["moved" if key in other else "own" for key in side]
        for side, other in zip(keys, map(set, reversed(keys)), strict=True)
    ]
    for block in difflib.SequenceMatcher(None, keys[0], keys[1], False).get_matching_blocks():
        for offset in range(block.size):
            marks[0][block.a + offset] = marks[1][block.b + offset] = "same"
    return _parts(a, words[0], marks[0]), _parts(b, words[1], marks[1])
