"""Scoring pairs with a fitted model, and with the second reader where that is unsure."""

import math
import os
from collections.abc import Sequence

import numpy as np

from stream_pefhc.cores import spread
from stream_pefhc.recognition.alignments import Alignments
from stream_pefhc.recognition.explanation import Explanation
from stream_pefhc.recognition.features.catalogue import FROM_STREAM, feature_table
from stream_pefhc.recognition.features.rarity import RECENT_DAYS
from stream_pefhc.recognition.findings import FOREIGN, REPEAT, TOO_SHORT, UNLIKE, bits_of
from stream_pefhc.recognition.measuring import examined
from stream_pefhc.recognition.model import SHIPPED, Classifier, Model
from stream_pefhc.recognition.reader import DOUBT, load_reader
from stream_pefhc.recognition.scoring import Pairs, Scores
from stream_pefhc.recognition.screen import Screen
from stream_pefhc.text.analysis import Analyser
from stream_pefhc.text.sentences import Array

_BELOW_ONE = np.float32(0.9999)
_AT_ONCE, _WORTH_SHARING = 4096, 500


def scores_from(margins: Array, findings: Array, blocks: int, share: float) -> Array:
    """From a classifier's log-odds to final scores. A blocked pair keeps `share` of its score."""
    scores: Array = np.minimum(0.5 + 0.5 * np.tanh(margins / 2), _BELOW_ONE)
    scores[..., findings & blocks != 0] *= share
    scores[..., findings & TOO_SHORT != 0] = 0
    scores[..., findings & REPEAT != 0] = 1
    return scores


class Recogniser:
    """A `Scorer` that aligns each pair and gives its features to a model."""

    def __init__(
        self,
        model: Model,
        threshold: float | None = None,
        fast: bool = False,
        shipped: bool = False,
    ) -> None:
        """Only the `shipped` model has a screen."""
        self.model = model
        self.threshold = model.threshold if threshold is None else threshold
        self._reviews = model.reviewed and not fast
        self.doubt = DOUBT if self._reviews else (self.threshold, self.threshold)
        self._classifier, self._blocks = Classifier(model), bits_of(model.blocks)
        self._reads_stream = not FROM_STREAM.isdisjoint(model.features)
        self._alignments = Alignments()
        self._screen = Screen(min(self.doubt[0], self.threshold)) if shipped else None

    @classmethod
    def load(
        cls,
        path: str | os.PathLike[str] | None = None,
        threshold: float | None = None,
        fast: bool = False,
    ) -> "Recogniser":
        return cls(Model.load(path or SHIPPED), threshold, fast, shipped=not path)

    def score(self, pairs: Pairs, screen: bool = False) -> Scores:
        stop_at = REPEAT | TOO_SHORT
        if screen and self.threshold > self.model.blocked_share:
            stop_at |= self._blocks
        if not self._reads_stream:
            pairs = pairs._replace(counter=None)
        if not (screen and self._screen):
            return self._score_all(pairs, stop_at)
        count, hopeful = len(pairs.first), self._screen.hopeful(pairs)
        scores = Scores._make([*np.zeros((2, count), np.float32), np.full(count, UNLIKE)])
        found = self._score_all(pairs.some(hopeful), stop_at)
        for column, values in zip(scores, found, strict=True):
            column[hopeful] = values
        return scores

    def review(self, pairs: Pairs, scores: Scores) -> Scores:
        both, (low, high) = np.array([scores.covered, scores.covering]), self.doubt
        unsure = ((both >= low) & (both < high)).any(axis=0)
        recent = pairs.days_apart() <= RECENT_DAYS

        def read(at: int) -> None:
            texts = pairs.texts[pairs.first[at]], pairs.texts[pairs.second[at]]
            timing = "alone" if pairs.facts is None else "recent" if recent[at] else "otherwise"
            reviewed = load_reader().review(texts[0] or "", texts[1] or "", both[:, at], timing)
            both[:, at] = np.minimum(reviewed, _BELOW_ONE)

        doubted = np.flatnonzero(unsure & (scores.findings & (self._blocks | FOREIGN) == 0))
        if len(doubted):
            load_reader()  # here, or each thread would load one
            spread(read, doubted.tolist())
        return Scores(both[0], both[1], scores.findings)

    def judge(self, analyser: Analyser, texts_a: Sequence[str], texts_b: Sequence[str]) -> Scores:
        """The final scores of pairs that are in no stream."""
        pairs = Pairs.of(analyser, texts_a, texts_b)
        return self.review(pairs, self.score(pairs))

    def explain(
        self, analyser: Analyser, texts_a: Sequence[str], texts_b: Sequence[str]
    ) -> list[Explanation]:
        return self._alignments.explain(analyser, texts_a, texts_b)

    def _score_all(self, pairs: Pairs, stop_at: int) -> Scores:
        """An even number of parts of one size, so that two threads end together."""
        count = len(pairs.first)
        if count < _WORTH_SHARING:
            return self._score(pairs, stop_at)
        size = math.ceil(count / (2 * math.ceil(count / _AT_ONCE / 2)))
        parts = spread(
            lambda start: self._score(pairs.some(slice(start, start + size)), stop_at),
            range(0, count, size),
        )
        return Scores(*map(np.concatenate, zip(*parts, strict=True)))

    def _score(self, pairs: Pairs, stop_at: int) -> Scores:
        out = examined(pairs, stop_at)
        rows = np.flatnonzero(out.findings & stop_at == 0)
        margins = np.full((2, len(out.findings)), -np.inf, np.float32)
        features = feature_table(out.pairs.take(rows), out.sides.take(rows, axis=0))
        margins[:, rows] = self._classifier.margins(features)
        scores = scores_from(margins, out.findings, self._blocks, self.model.blocked_share)
        self._alignments.keep(pairs, out, scores.min(axis=0) >= self.threshold)
        return Scores(scores[0], scores[1], out.findings)
