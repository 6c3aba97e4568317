"""Jiang-Conrath for many pairs at once."""

import numpy as np

from stream_pefhc.compiled import inner
from stream_pefhc.text.lexicon_kernels import Taxonomy, jiang_conrath
from stream_pefhc.text.sentences import Array


@inner
def pair_scores(taxonomy: Taxonomy, left: Array, right: Array, scores: Array) -> None:
    for at in range(len(scores)):
        scores[at] = jiang_conrath(taxonomy, left[at], right[at])


def scores_of(taxonomy: Taxonomy, left: Array, right: Array) -> Array:
    """Eq. 4.2 for each pair of synsets."""
    scores = np.empty(len(left))
    pair_scores(taxonomy, left.astype(np.int32), right.astype(np.int32), scores)
    return scores
