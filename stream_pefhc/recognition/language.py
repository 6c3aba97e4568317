"""What the kernels know about words, gathered from the lexicon, the vectors and the thesaurus."""

import functools

import numpy as np

from stream_pefhc.recognition.relation_kernels import (
    CONVERSE_LINE,
    GRAVE,
    MUTUAL,
    ROUTINE,
    SIDES,
    Language,
)
from stream_pefhc.text import wordlists
from stream_pefhc.text.analysis import identities, load_vocabulary
from stream_pefhc.text.lexicon import load_lexicon
from stream_pefhc.text.sentences import Array
from stream_pefhc.text.vectors import load_vectors
from stream_pefhc.text.vocabulary import hash_of

_MARKING = {"mutual": MUTUAL, "routine": ROUTINE, "grave": GRAVE}


def _thesaurus() -> tuple[Array, Array]:
    """A table from a word to the place of its sets, and all those lists, each ended by 0."""
    word = load_vocabulary().word
    sets: dict[int, list[int]] = {}
    for number, (section, line) in enumerate(wordlists.lines("thesaurus"), 1):
        first = SIDES * (number + CONVERSE_LINE * line.startswith("<>"))
        for side, words in enumerate(line.removeprefix("<>").split("|")):
            # "Lower" has the stem of "low", and "lowers" that of "lower" itself.
            stems = {*identities(b"".join(map(word, words.split()))), *map(hash_of, words.split())}
            for identity in stems:
                sets.setdefault(identity, []).append(_MARKING.get(section, first + side))
    places, flat = {}, [0]
    for identity, found in sets.items():
        places[identity] = len(flat)
        flat += [*found, 0]
    return wordlists.hash_table(places), np.array(flat, np.int32)


@functools.cache
def load_language() -> Language:
    lexicon = load_lexicon()
    return Language(
        load_vectors().table,
        *_thesaurus(),
        lexicon.family,
        lexicon.base,
        lexicon.synsets,
        lexicon.antonyms,
        lexicon.hypernyms,
        lexicon.taxonomy,
    )
