"""A tiny network that foresees which pairs the shipped model would refuse, at a twentieth of its
cost. Most of a large window's candidates are of that kind. training/recogniser/screen.py fits it.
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

_LEAST_TEXTS = 1024
"""A smaller window has few candidates, so all are scored."""


def evidence(pairs: Pairs) -> Array:
    out = np.zeros((len(pairs.first), WIDTH), np.float32)
    rows = (np.ascontiguousarray(each, np.int64) for each in (pairs.first, pairs.second))
    glance(pairs.sentences, *rows, np.zeros((2, 3, PLACES), np.int32), out)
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
    def __init__(self, weights: Weights, least_odds: float) -> None:
        self._weights, self._least_odds = weights, least_odds

    def hopeful(self, pairs: Pairs) -> Array:
        """True for each pair that is worth scoring."""
        kept, rows = np.ones(len(pairs.first), np.bool_), screenable(pairs)
        if len(rows):
            odds = log_odds(self._weights, evidence(pairs.some(rows)), np.arange(WIDTH))
            kept[rows] = odds >= self._least_odds
        return kept


@functools.cache
def load_screen(least_score: float) -> Screen | None:
    """For a caller who wants every pair with such a score. There is none for a very low one."""
    with np.load(PATH) as file:
        arrays = {name: file[name] if file[name].ndim else float(file[name]) for name in file}
    cuts = [odds for score, odds in arrays.pop("cuts").tolist() if score <= least_score]
    return Screen(Weights(**arrays), max(cuts)) if cuts else None
