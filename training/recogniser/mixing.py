"""Weighing the second reader against the first model, on pairs that neither was fitted on."""

import json
from collections.abc import Sequence

import numpy as np
from scipy.special import logit
from sklearn.linear_model import LogisticRegression

from stream_pefhc.recognition.reader import DOUBT, SHARES, load_reader
from stream_pefhc.text.sentences import Array
from training.recogniser.corpus import TARGETS, Pair


def fit_shares(pairs: Sequence[Pair], scores: Array) -> None:
    """`scores` are the first model's, by direction and pair. Only real English pairs count.

    A debatable pair counts as one that must be shown, since a false merge is the worse fault.
    """
    margins, hide = [], []
    for pair, both in zip(pairs, scores.T, strict=True):
        unsure = (both >= DOUBT[0]) & (both < DOUBT[1])
        usable = pair.ids and pair.language == "en" and pair.relation in TARGETS and unsure.any()
        if usable and (own := load_reader().margins(pair.text_a, pair.text_b)) is not None:
            margins += np.column_stack([own, logit(both)])[unsure].tolist()
            hide += (np.array(TARGETS[pair.relation]) == 1)[unsure].tolist()
    fitted = LogisticRegression().fit(margins, hide)
    shares = np.append(fitted.coef_[0], fitted.intercept_).round(3).tolist()
    SHARES.write_text(json.dumps(dict(zip(("own", "first", "bias"), shares, strict=True))) + "\n")
    load_reader.cache_clear()
