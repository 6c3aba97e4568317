"""Scoring pairs with a fitted model."""

import os
from collections.abc import Sequence

import numpy as np

from stream_pefhc.recognition.alignments import Alignments
from stream_pefhc.recognition.explanation import Explanation
from stream_pefhc.recognition.features.catalogue import FEATURES, feature_table
from stream_pefhc.recognition.findings import REPEAT, TOO_SHORT, bits_of
from stream_pefhc.recognition.measuring import examined
from stream_pefhc.recognition.model import SHIPPED, Model
from stream_pefhc.recognition.score_kernels import Weights, classify
from stream_pefhc.recognition.scoring import Pairs, Scores
from stream_pefhc.text.analysis import Analyser
from stream_pefhc.text.sentences import Array

_BELOW_ONE = np.float32(0.9999)
_AT_ONCE = 4096


def apply_findings(scores: Array, findings: Array, blocks: Sequence[str], share: float) -> Array:
    """From a classifier's probabilities to final scores."""
    scores = np.minimum(scores, _BELOW_ONE)
    scores[findings & bits_of(blocks) != 0] *= share
    scores[findings & TOO_SHORT != 0] = 0
    scores[findings & REPEAT != 0] = 1
    return scores


class Recogniser:
    """A `Scorer` that aligns each pair and gives its features to a model."""

    def __init__(self, model: Model, threshold: float | None = None) -> None:
        self.model = model
        self.threshold = model.threshold if threshold is None else threshold
        self.blocks = bits_of(model.blocks)
        self._alignments = Alignments()
        arrays = (model.mean, model.scale, model.linear, model.landmarks.T, model.weights)
        mean, scale, linear, landmarks, weights = (
            np.array(a, np.float32, order="C") for a in arrays
        )
        columns = np.array([FEATURES.index(name) for name in model.features], np.int64)
        self._weights = Weights(
            columns, mean, scale, linear, landmarks, weights, model.gamma, model.bias
        )

    @classmethod
    def load(
        cls, path: str | os.PathLike[str] | None = None, threshold: float | None = None
    ) -> "Recogniser":
        return cls(Model.load(path or SHIPPED), threshold)

    def score(self, pairs: Pairs, screen: bool = False) -> Scores:
        stop_at = REPEAT | TOO_SHORT
        if screen and self.threshold > self.model.blocked_share:
            stop_at |= self.blocks
        parts = [
            self._score(pairs.some(slice(start, start + _AT_ONCE)), stop_at)
            for start in range(0, max(len(pairs.first), 1), _AT_ONCE)
        ]
        return Scores(*map(np.concatenate, zip(*parts, strict=True)))

    def score_texts(
        self, analyser: Analyser, texts_a: Sequence[str], texts_b: Sequence[str]
    ) -> Array:
        return self.score(Pairs.of(analyser, texts_a, texts_b)).paraphrase

    def explain(
        self, analyser: Analyser, texts_a: Sequence[str], texts_b: Sequence[str]
    ) -> list[Explanation]:
        return self._alignments.explain(analyser, texts_a, texts_b)

    def _score(self, pairs: Pairs, stop_at: int) -> Scores:
        out, model = examined(pairs, stop_at), self.model
        scores = np.zeros(len(out.findings), np.float32)
        rows = np.flatnonzero(out.findings & stop_at == 0)
        features = feature_table(out.pairs[rows], out.sides[rows])
        classify(self._weights, features, rows, np.empty(len(model.weights), np.float32), scores)
        scores = apply_findings(scores, out.findings, model.blocks, model.blocked_share)
        self._alignments.keep(pairs, out, scores >= self.threshold)
        return Scores(scores, out.findings)
