"""What a sentence's other candidates say about its matches.

A pair alone cannot show that "Form 8.3 - Norvik" is a template with the filer left out. Neighbours
that share its wording and name someone else can, so among those a match needs a higher score.
"""

import numpy as np

from stream_pefhc.recognition.findings import bits_of
from stream_pefhc.recognition.scoring import Scorer
from stream_pefhc.text.sentences import Array

_FILLINGS = bits_of(("name", "exchange"))
_DOUBT_LEFT = np.array([1, 2 / 3, 1 / 2])
"""By the number of such neighbours: how much of the range above the threshold still passes."""


def accepted(scorer: Scorer, later: Array, scores: Array, findings: Array) -> Array:
    """The positions of the candidates that are matches."""
    bars = 1 - (1 - scorer.threshold) * _DOUBT_LEFT
    passed = scores >= scorer.threshold
    doubtful = np.flatnonzero(passed & (scores < bars[-1]))
    rivalled = np.sort(later[~passed & (findings & _FILLINGS & scorer.blocks != 0)])
    first, stop = (np.searchsorted(rivalled, later[doubtful], side) for side in ("left", "right"))
    passed[doubtful] = scores[doubtful] >= bars[np.minimum(stop - first, len(bars) - 1)]
    return np.flatnonzero(passed)
