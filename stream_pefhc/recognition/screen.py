"""A tiny network that foresees which pairs the shipped model would refuse.

Most of a large window's candidates are of that kind. training/recogniser/screen.py fits it.
"""

import functools
from pathlib import Path

import numpy as np

from stream_pefhc.recognition.features.rarity import RECENT_DAYS
from stream_pefhc.recognition.score_kernels import Weights, log_odds
from stream_pefhc.recognition.scoring import Pairs
from stream_pefhc.recognition.screen_kernels import DISTANT, PLACES, RECENT, WIDTH, glance
from stream_pefhc.text.counting import EVERY_TEXT
from stream_pefhc.text.sentences import Array

PATH = Path(__file__).parent.parent / "data" / "recogniser-screen.npz"

CUTS = {0.3: -5.0, 0.8: -3.5}
"""By the least score that is wanted, the log-odds under which a pair is passed over."""
_LEAST_TEXTS = 1024
"""A smaller window has few candidates, so all are scored."""


def evidence(pairs: Pairs) -> Array:
    out = np.zeros((len(pairs.first), WIDTH), np.float32)
    first, second = np.array([pairs.first, pairs.second], np.int64)
    glance(pairs.sentences, first, second, np.zeros((2, 3, PLACES), np.int32), out)
    days = pairs.days_apart()
    out[:, RECENT], out[:, DISTANT] = days <= RECENT_DAYS, days > RECENT_DAYS
    return np.sqrt(out, out=out)


def screenable(pairs: Pairs) -> Array:
    """The places of the pairs that are no repeats, and whose window is large enough."""
    if pairs.counter is None:
        return np.empty(0, np.int64)
    as_of, keys = np.ascontiguousarray(pairs.second, np.int64), pairs.sentences.keys
    texts = pairs.counter(np.full(len(as_of), EVERY_TEXT), as_of)
    return np.flatnonzero((texts >= _LEAST_TEXTS) & (keys[pairs.first] != keys[pairs.second]))


class Screen:
    def __init__(self, least_score: float) -> None:
        """It keeps the pairs that may get this score, and all pairs if the score is very low."""
        cuts = [odds for score, odds in CUTS.items() if score <= least_score]
        self._least_odds = max(cuts, default=None)

    def hopeful(self, pairs: Pairs) -> Array:
        """True for each pair that is worth scoring."""
        kept = np.ones(len(pairs.first), np.bool_)
        if self._least_odds is not None and len(rows := screenable(pairs)):
            odds = log_odds(_load_weights(), evidence(pairs.some(rows)), np.arange(WIDTH))
            kept[rows] = odds >= self._least_odds
        return kept


@functools.cache
def _load_weights() -> Weights:
    with np.load(PATH) as file:
        *arrays, gamma, bias = (file[name] for name in Weights._fields)
    return Weights._make([*arrays, float(gamma), float(bias)])
