"""Synonyms and opposites of every language, as the identities that their tokens have."""

from collections.abc import Iterator
from typing import NamedTuple

from stream_pefhc.text import wordlists
from stream_pefhc.text.analysis import identities, load_vocabulary
from stream_pefhc.text.vocabulary import hash_of


class Entry(NamedTuple):
    """One line of a thesaurus.txt."""

    section: str
    converse: bool
    """Whether the sides are converses, as "buy" and "sell" are."""
    sides: list[set[int]]
    """The words of one side are synonyms, and exclude those of every other side."""


def entries() -> Iterator[Entry]:
    word = load_vocabulary().word
    for section, line in wordlists.lines("thesaurus"):
        sides = [side.split() for side in line.removeprefix("<>").split("|")]
        # "Lower" has the stem of "low", and "lowers" that of "lower" itself.
        stems = [{*identities(b"".join(map(word, side))), *map(hash_of, side)} for side in sides]
        yield Entry(section, line.startswith("<>"), stems)
