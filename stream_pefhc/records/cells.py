"""What a column holds, told from its first cells: prose, times or ids."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from stream_pefhc.records.times import looks_like_time

ARTICLE_WORDS = 40
"""Texts that usually have more words than this are articles, and not posts or headlines."""

_UNSPACED = re.compile(r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
_NUMBER = re.compile(r"[+-]?\d[\d.,]*(?:[eE][+-]?\d+)?")
_LINK = re.compile(r"(?:https?://|www\.|/)\S*")
_LONG_ID = re.compile(r"\d{8,}|[0-9a-fA-F]{8}(?:-?[0-9a-fA-F]{4}){2}[0-9a-fA-F-]*")
_EPOCH = re.compile(r"[12]\d{9}(?:\d{3}|\.\d+)?|(?:19|20)\d\d[01]\d[0-3]\d(?:\d{6})?")
_PROSE_WORDS = 3
_TIMES_TRIED = 10


def word_count(text: str) -> int:
    """Roughly, in any script: two characters make a word where there are no spaces."""
    start = text[:2_000]
    spaced = len(start.split())
    return spaced if start.isascii() else max(spaced, len(_UNSPACED.findall(start)) // 2)


def usual_words(column: Sequence[str]) -> int:
    """The median, over the cells that are not empty."""
    counts = sorted(word_count(cell) for cell in column if cell.strip())
    return counts[len(counts) // 2] if counts else 0


def reads_as_headline(words: int, body_words: int) -> bool:
    """A `title` may also be "Dr" or "Opinion", which would make all its records one."""
    return words >= _PROSE_WORDS or (words == 2 and body_words > ARTICLE_WORDS)


def is_prose(text: str) -> bool:
    return word_count(text) >= _PROSE_WORDS and not looks_like_time(text, english=True)


def is_value(cell: str) -> bool:
    """Whether it is a number, a link or a time, as no column's name is."""
    return bool(_NUMBER.fullmatch(cell) or _LINK.fullmatch(cell)) or looks_like_time(cell)


def holds_prose(column: Sequence[str]) -> bool:
    return (
        usual_words(column) >= _PROSE_WORDS
        and not _mostly(column, lambda cell: cell.startswith(('{"', "{'", '["', "['", "[{")))
        and not holds_dates(column)
    )


def holds_dates(column: Sequence[str], english: bool = False) -> bool:
    return _mostly(column[:_TIMES_TRIED], lambda cell: looks_like_time(cell, english))


def holds_numeric_times(column: Sequence[str]) -> bool:
    return _mostly(column, _EPOCH.fullmatch)


def holds_values(column: Sequence[str]) -> bool:
    return _mostly(column[:_TIMES_TRIED], is_value)


def holds_ids(column: Sequence[str]) -> bool:
    """Long numbers or UUIDs that all differ, or at least three numbers that rise."""
    filled = list(filter(None, column))
    if len(filled) <= len(column) / 2 or len(set(filled)) < len(filled):
        return False
    if all(map(_LONG_ID.fullmatch, filled)):
        return True
    numbers = [int(cell) for cell in filled if cell.isdecimal() and len(cell) < 8]
    return len(numbers) == len(filled) > 2 and all(a < b for a, b in pairwise(numbers))


def _mostly(column: Sequence[str], test: Callable[[str], object]) -> bool:
    filled = [cell for cell in map(str.strip, column) if cell]
    return bool(filled) and sum(bool(test(cell)) for cell in filled) >= 0.7 * len(filled)
