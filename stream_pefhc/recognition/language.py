"""What the kernels know about words, gathered from the lexicon, the vectors and the thesaurus."""

import functools

import numpy as np

from stream_pefhc.recognition.relation_kernels import (
    CONVERSE_LINE,
    GRAVE,
    MUTUAL,
    SIDES,
    Language,
)
from stream_pefhc.text import thesaurus, wordlists
from stream_pefhc.text.lexicon import load_lexicon
from stream_pefhc.text.sentences import Array
from stream_pefhc.text.vectors import load_vectors

_MARKING = {"mutual": MUTUAL, "grave": GRAVE}


def _thesaurus() -> tuple[Array, Array]:
    """A table from a word to the place of its sets, and all those lists, each ended by 0."""
    sets: dict[int, list[int]] = {}
    for number, (section, converse, sides) in enumerate(thesaurus.entries(), 1):
        first = SIDES * (number + CONVERSE_LINE * converse)
        for side, stems in enumerate(sides):
            for identity in stems:
                sets.setdefault(identity, []).append(_MARKING.get(section, first + side))
    places, flat = {}, [0]
    for identity, found in sets.items():
        places[identity] = len(flat)
        flat += [*found, 0]
    return wordlists.hash_table(places), np.array(flat, np.int32)


def _prefixes() -> Array:
    """A row for each negating prefix: its letters as one integer, its length, and if it is sure."""
    rules = wordlists.words("rules")
    return np.array(
        [
            (int.from_bytes(prefix.encode(), "little"), len(prefix), field == "negating prefix")
            for field in ("negating prefix", "doubtful negating prefix")
            for prefix in rules[field]
        ],
        np.int64,
    )


@functools.cache
def load_language() -> Language:
    lexicon = load_lexicon()
    return Language(
        load_vectors().table,
        *_thesaurus(),
        _prefixes(),
        ord(wordlists.words("rules")["plural ending"][0]),
        lexicon.family,
        lexicon.base,
        lexicon.synsets,
        lexicon.antonyms,
        lexicon.hypernyms,
        lexicon.taxonomy,
    )
