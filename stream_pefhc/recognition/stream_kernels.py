"""What the stream's counts say about pairs: which endings recur, and how rare each word is."""

import numpy as np

from stream_pefhc.compiled import inner
from stream_pefhc.recognition.alignment_kernels import Side
from stream_pefhc.recognition.features import rarity
from stream_pefhc.recognition.pair_kernels import Examined
from stream_pefhc.recognition.relation_kernels import SAME
from stream_pefhc.text.counting import EVERY_TEXT, ending_key
from stream_pefhc.text.sentences import Array, Sentences


@inner
def list_endings(sentences: Sentences, rows: Array, keys: Array) -> None:
    for at in range(len(rows)):
        keys[at] = ending_key(sentences, rows[at])


@inner
def list_words(
    sentences: Sentences, first: Array, second: Array, kept: Array, keys: Array, as_of: Array
) -> None:
    """For each kept pair: the key that all texts have, then the keys of its sentences' tokens."""
    to = 0
    for pair in kept:
        keys[to], as_of[to] = EVERY_TEXT, second[pair]
        to += 1
        for row in (first[pair], second[pair]):
            for at in range(sentences.starts[row], sentences.starts[row + 1]):
                keys[to], as_of[to] = np.uint64(sentences.tokens[at].stem), second[pair]
                to += 1


@inner
def weigh(
    sentences: Sentences, first: Array, second: Array, kept: Array, counts: Array, out: Examined
) -> None:
    """Set the rarity features from the counts of the keys that `list_words` gave."""
    tokens, starts, _ = sentences
    to = 0
    for pair in kept:
        texts, place = counts[to], out.starts[pair]
        to += 1
        rarity.of_pair(texts, out.pairs[pair])
        for side, row in enumerate((first[pair], second[pair])):
            size, read = starts[row + 1] - starts[row], out.sizes[pair, side]
            links, others = out.links[place : place + read], counts[to : to + read]
            # The counts take in the first sentence, which says nothing of how rare its words are.
            for at in range(read):
                others[at] = max(others[at] - (side == 0 or links[at].relation == SAME), 0)
            words = Side(tokens[starts[row] : starts[row] + read], links)
            rarity.of_side(words, others, texts, out.sides[pair, side])
            to, place = to + size, place + size
