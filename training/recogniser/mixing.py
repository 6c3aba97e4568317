"""Weighing the second reader against the first model, on pairs that neither was fitted on."""

import json
from collections.abc import Sequence

import numpy as np
from scipy.special import logit
from sklearn.linear_model import LogisticRegression

from stream_pefhc.recognition.reader import DOUBT, SHARES, TIMINGS, load_reader
from stream_pefhc.text.sentences import Array
from training.recogniser.corpus import TARGETS, Pair


def fit_shares(pairs: Sequence[Pair], scores: Array, recent: Array, reviewable: Array) -> Array:
    """Write the shares, and give each pair's final score for hiding its second text.

    `scores` are the first model's, by direction and pair. Only pairs from real streams count, and
    a debatable one counts as news, since a false merge is the worse fault.
    """
    unsure = (scores >= DOUBT[0]) & (scores < DOUBT[1]) & reviewable
    own = np.zeros_like(scores)
    for at in np.flatnonzero(unsure.any(axis=0)):
        margins = load_reader().margins(pairs[at].text_a, pairs[at].text_b)
        if margins is None:
            unsure[:, at] = False
        else:
            own[:, at] = margins
    odds = np.stack([own, logit(scores.clip(1e-4, 1 - 1e-4))], axis=-1)
    hide = np.array([TARGETS.get(pair.relation, (0, 0)) for pair in pairs]).T == 1
    real = [bool(pair.ids) and pair.relation in TARGETS for pair in pairs]
    used, near = unsure & real, np.array([recent, recent]) > 0
    # Each pair counts as it came and as a pair in no stream. The recent ones also stand for a
    # stream that lacks times, with as much weight in all as the pairs that are not recent.
    share = (used & ~near).sum() / (used & near).sum()
    weights = {"alone": np.ones_like(own), "recent": near, "otherwise": np.where(near, share, 1)}
    fitted = LogisticRegression(fit_intercept=False).fit(
        np.vstack([_with_timing(odds[used], timing) for timing in TIMINGS]),
        np.tile(hide[used], len(TIMINGS)),
        np.concatenate([weights[timing][used] for timing in TIMINGS]),
    )
    shares = zip(
        ("own", "first", *TIMINGS), fitted.coef_[0].astype(float).round(3).tolist(), strict=True
    )
    SHARES.write_text(json.dumps(dict(shares)) + "\n")
    final = [fitted.predict_proba(_with_timing(odds[0], timing))[:, 1] for timing in TIMINGS[1:]]
    return np.where(unsure[0], np.where(near[0], *final), scores[0])


def _with_timing(odds: Array, timing: str) -> Array:
    return np.hstack([odds, np.tile([each == timing for each in TIMINGS], (len(odds), 1))])
