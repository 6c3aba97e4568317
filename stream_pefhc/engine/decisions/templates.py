"""What a sentence's other candidates say about its matches.

A pair alone cannot show that "Form 8.3 - Norvik" is a template with the filer left out. Neighbours
that share its wording and name someone else can, so among those a match needs a higher score.
"""

import numpy as np

from stream_pefhc.recognition.pair_kernels import UNLIKE
from stream_pefhc.recognition.recogniser import Recogniser, block_bits, measure
from stream_pefhc.text.sentences import Array, Sentences

_FILLINGS = ("name", "exchange")
_DOUBT_LEFT = np.array([1, 2 / 3, 1 / 2])
"""By the number of such neighbours: how much of the range above the threshold still passes."""


def accepted(
    recogniser: Recogniser, sentences: Sentences, later: Array, earlier: Array, scores: Array
) -> Array:
    """The positions of the candidates that are matches."""
    bars = 1 - (1 - recogniser.threshold) * _DOUBT_LEFT
    passed = scores >= recogniser.threshold
    doubtful = np.flatnonzero(passed & (scores < bars[-1]))
    fillings = block_bits([name for name in _FILLINGS if name in recogniser.model.blocks])
    if fillings and len(doubtful):
        others = np.flatnonzero(np.isin(later, later[doubtful]) & ~passed)
        findings = measure(sentences, later[others], earlier[others], fillings | UNLIKE).findings
        rivalled = np.sort(later[others[findings & fillings != 0]])
        first, stop = (
            np.searchsorted(rivalled, later[doubtful], side) for side in ("left", "right")
        )
        passed[doubtful] = scores[doubtful] >= bars[np.minimum(stop - first, len(bars) - 1)]
    return np.flatnonzero(passed)
