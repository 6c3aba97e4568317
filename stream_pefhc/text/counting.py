"""The keys, beside its stems, under which a sentence is counted in the window."""

import numpy as np

from stream_pefhc.compiled import inner
from stream_pefhc.text.kinds import ENDING
from stream_pefhc.text.sentences import Sentences
from stream_pefhc.text.token_kernels import identity

EVERY_TEXT = np.uint64(1 << 62)


@inner
def body_size(sentences: Sentences, row: int) -> int:
    """How many of the sentence's tokens come before its ending."""
    start, stop = sentences.starts[row], sentences.starts[row + 1]
    while stop > start and sentences.tokens[stop - 1].marks & ENDING:
        stop -= 1
    return int(stop - start)


@inner
def ending_key(sentences: Sentences, row: int) -> np.uint64:
    """A hash of the sentence's ending, or 0 where it has none."""
    key = 0
    for at in range(sentences.starts[row] + body_size(sentences, row), sentences.starts[row + 1]):
        key = (key * 1_000_003 + identity(sentences.tokens[at])) & (1 << 40) - 1 | 1
    return np.uint64(key and key | 1 << 61)
