"""Judging pairs of analysed sentences."""

import os
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from stream_pefhc.recognition.explanation import explain_pairs
from stream_pefhc.recognition.features import BLOCKS, FEATURES
from stream_pefhc.recognition.language import load_language
from stream_pefhc.recognition.model import SHIPPED, Model
from stream_pefhc.recognition.pair_kernels import REPEAT, TOO_SHORT, examine, new_workspace
from stream_pefhc.recognition.score_kernels import Weights, classify
from stream_pefhc.text.analysis import Analyser
from stream_pefhc.text.sentences import Array, Sentences

_BELOW_ONE = np.float32(0.9999)
_AT_ONCE = 8192


class Measures(NamedTuple):
    """What is known of pairs before any classifier sees them."""

    findings: Array
    """int64: a bit for each of BLOCKS, then TOO_SHORT and REPEAT."""
    features: Array
    """float32 [pair, feature], in the order of FEATURES."""


def measure(sentences: Sentences, left: Array, right: Array, stop_at: int = 0) -> Measures:
    """A pair with a finding in `stop_at`, or with an empty sentence, gets zeros for features."""
    language = load_language()
    measures = Measures(
        np.empty(len(left), np.int64), np.zeros((len(left), len(FEATURES)), np.float32)
    )
    left, right = (np.require(rows, np.int64, ["C", "W"]) for rows in (left, right))
    examine(language, sentences, left, right, stop_at, new_workspace(language), *measures)
    return measures


def measure_texts(analyser: Analyser, texts_a: Sequence[str], texts_b: Sequence[str]) -> Measures:
    left = np.arange(len(texts_a))
    return measure(analyser.analyse([*texts_a, *texts_b]), left, left + len(left))


def block_bits(blocks: Sequence[str]) -> int:
    return sum(1 << BLOCKS.index(name) for name in set(blocks))


def apply_findings(scores: Array, findings: Array, blocks: Sequence[str], share: float) -> Array:
    """From a classifier's probabilities to final scores."""
    scores = np.minimum(scores, _BELOW_ONE)
    scores[findings & block_bits(blocks) != 0] *= share
    scores[findings & TOO_SHORT != 0] = 0
    scores[findings & REPEAT != 0] = 1
    return scores


class Recogniser:
    """Scores are symmetric, from 0 to 1, and 1 only for a true repeat."""

    def __init__(self, model: Model, threshold: float | None = None) -> None:
        self.model = model
        self.threshold = model.threshold if threshold is None else threshold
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

    def score(self, sentences: Sentences, left: Array, right: Array, screen: bool = False) -> Array:
        """With `screen`, a blocked pair gets 0 at little cost: it cannot reach the threshold."""
        stop_at = REPEAT | TOO_SHORT
        if screen and self.threshold > self.model.blocked_share:
            stop_at |= block_bits(self.model.blocks)
        scores = np.empty(len(left), np.float32)
        for start in range(0, len(left), _AT_ONCE):
            part = slice(start, start + _AT_ONCE)
            measures = measure(sentences, left[part], right[part], stop_at)
            scores[part] = self.score_measures(measures, stop_at)
        return scores

    def score_measures(self, measures: Measures, stop_at: int = REPEAT | TOO_SHORT) -> Array:
        scores = np.zeros(len(measures.findings), np.float32)
        rows = np.flatnonzero(measures.findings & stop_at == 0)
        distances = np.empty(len(self.model.weights), np.float32)
        classify(self._weights, measures.features, rows, distances, scores)
        return apply_findings(
            scores, measures.findings, self.model.blocks, self.model.blocked_share
        )

    def score_texts(
        self, analyser: Analyser, texts_a: Sequence[str], texts_b: Sequence[str]
    ) -> Array:
        left = np.arange(len(texts_a))
        return self.score(analyser.analyse([*texts_a, *texts_b]), left, left + len(left))

    def explain(
        self, analyser: Analyser, texts_a: Sequence[str], texts_b: Sequence[str]
    ) -> list[list[str]]:
        """For each pair, what conflicts and what aligns, for a person to read."""
        return [each.reasons() for each in explain_pairs(analyser, texts_a, texts_b)]
