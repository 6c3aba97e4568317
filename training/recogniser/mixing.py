"""Weighing the second reader against the first model, on pairs that neither was fitted on."""

import json
from collections.abc import Sequence

import numpy as np
from scipy.special import logit
from sklearn.linear_model import LogisticRegression

from stream_pefhc.recognition.reader import DOUBT, SHARE_NAMES, SHARES, load_reader
from stream_pefhc.text.sentences import Array
from training.recogniser.corpus import TARGETS, Pair
from training.recogniser.network import UNTIMED


def fit_shares(pairs: Sequence[Pair], scores: Array, recent: Array, reviewable: Array) -> Array:
    """Write the shares, and give each pair's final score for hiding its second text.

    `scores` are the first model's, by direction and pair. Only pairs from real streams count.
    """
    unsure = (scores >= DOUBT[0]) & (scores < DOUBT[1]) & reviewable
    own = np.zeros_like(scores)
    for at in np.flatnonzero(unsure.any(axis=0)):
        margins = load_reader().margins(pairs[at].text_a, pairs[at].text_b)
        if margins is None:
            unsure[:, at] = False
        else:
            own[:, at] = margins
    evidence = np.stack([own, logit(scores.clip(1e-4, 1 - 1e-4)), [recent, recent]], axis=-1)
    hide = np.array([TARGETS.get(pair.relation, (0, 0)) for pair in pairs]).T == 1
    real = [bool(pair.ids) and pair.relation not in ("debatable", "not same") for pair in pairs]
    x, y = evidence[unsure & real], hide[unsure & real]
    # As for the first model, each pair also counts as one that came without times.
    weights = np.repeat([1 - UNTIMED, UNTIMED], len(y))
    fitted = LogisticRegression().fit(np.vstack([x, x * [1, 1, 0]]), np.tile(y, 2), weights)
    shares = np.append(fitted.coef_[0], fitted.intercept_).round(3).tolist()
    SHARES.write_text(json.dumps(dict(zip(SHARE_NAMES, shares, strict=True))) + "\n")
    return np.where(unsure[0], fitted.predict_proba(evidence[0])[:, 1], scores[0])
