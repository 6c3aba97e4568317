"""Synonyms and opposites of every language, as the identities that their tokens have."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from stream_pefhc.text import wordlists
from stream_pefhc.text.english import load_english
from stream_pefhc.text.packing import identities
from stream_pefhc.text.spelling import Spelling, hash_of


class Entry(NamedTuple):
    """One line of a thesaurus.txt."""

    section: str
    converse: bool
    """Whether the sides are converses, as "buy" and "sell" are."""
    sides: list[set[int]]
    """The words of one side are synonyms, and exclude those of every other side."""


def entries() -> Iterator[Entry]:
    for code in wordlists.languages():
        if lines := [*wordlists.lines("thesaurus", code)]:
            stems_of = _english_stems if code == wordlists.ENGLISH else _foreign_stems(code)
            for section, line in lines:
                sides = [side.split() for side in line.removeprefix("<>").split("|")]
                # A function word goes by its own hash, and so does "lowers" by that of "lower".
                found = [{*stems_of(side), *map(hash_of, side)} for side in sides]
                yield Entry(section, line.startswith("<>"), found)


def _english_stems(words: list[str]) -> list[int]:
    english = load_english()
    return identities(b"".join([english.word(word, 0, 0) for word in words]))


def _foreign_stems(code: str) -> Callable[[list[str]], list[int]]:
    """Only the language's spelling is loaded for this, since every start pays for it."""
    spelling = Spelling(code, wordlists.words("rules", code))
    return lambda words: [hash_of(spelling.stem(spelling.respelt(word))) for word in words]
