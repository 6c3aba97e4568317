"""Analysed sentences as plain arrays, the form in which every later stage sees them."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# Coarse parts of speech. VERB is a main verb; auxiliaries and the copula are AUX.
OTHER, NOUN, NAME, VERB, AUX, ADJECTIVE, ADVERB, ADPOSITION, NUMBER, FUNCTION, MARK = range(11)

# A token carries all that is known of it, so no vocabulary grows with the stream.
TOKEN = np.dtype(
    [
        ("head", np.uint64),  # the low bytes of a word's first 8 letters, or a number's float64
        ("tail", np.uint32),  # its next 4 letters, a function word's hash or a number's precision
        ("stem", np.uint32),  # a hash that inflections share; 0 keeps a token out of the index
        ("sense", np.int32),  # the lexicon's synset, for a main verb, noun or name; else -1
        ("entry", np.int32),  # the lexicon's row, or -1
        ("vector", np.uint16),  # the vectors' row, or NO_VECTOR
        ("marks", np.uint16),  # marks and kinds are in text/kinds.py
        ("tag", np.uint8),
        ("kind", np.uint8),
        ("length", np.uint8),
        ("weight", np.uint8),  # how much it tells, by rarity
    ],
    align=True,
)


class Sentences(NamedTuple):
    """Sentence `i` is `tokens[starts[i] : starts[i + 1]]`."""

    tokens: Array
    starts: Array
    """int64, one more than there are sentences."""
    keys: Array
    """uint64, equal only where one text is a true repeat of the other."""
