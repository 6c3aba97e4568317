"""The one way in which the engine, the commands and the Python calls ask about pairs."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from stream_pefhc.recognition.explanation import Explanation
from stream_pefhc.text.analysis import Analyser
from stream_pefhc.text.sentences import Array, Sentences


class Texts(Protocol):
    def __getitem__(self, row: int, /) -> str | None: ...


class Pairs(NamedTuple):
    """Pair `i` is the rows `first[i]` and `second[i]` of `texts` and `sentences`, in that order."""

    texts: Texts
    sentences: Sentences
    first: Array
    second: Array
    counter: Callable[[Array, Array], Array] | None = None
    """In a stream: from keys and a row for each, how many texts before that row had the key."""
    facts: Array | None = None
    """In a stream: each row's `time`, and whether that is its own (`timed`)."""

    @classmethod
    def of(cls, analyser: Analyser, texts_a: Sequence[str], texts_b: Sequence[str]) -> "Pairs":
        texts, rows = [*texts_a, *texts_b], np.arange(len(texts_a))
        return cls(texts, analyser.analyse(texts), rows, rows + len(rows))

    def days_apart(self) -> Array:
        """NaN unless both texts came with times."""
        if self.facts is None:
            return np.full(len(self.first), np.nan)
        times, timed = self.facts["time"], self.facts["timed"]
        days = np.abs(times[self.first] - times[self.second]) / 86_400
        return np.where(timed[self.first] & timed[self.second], days, np.nan)

    def some(self, which: Array | slice) -> "Pairs":
        return self._replace(first=self.first[which], second=self.second[which])


class Scores(NamedTuple):
    """Scores run from 0 to 1, and only a true repeat gets 1."""

    covered: Array
    """How surely the second text tells a reader of the first nothing new."""
    covering: Array
    """The same, the other way round."""
    findings: Array
    """The bits of findings.py."""

    @property
    def paraphrase(self) -> Array:
        """How surely each covers the other."""
        return np.minimum(self.covered, self.covering)


class Scorer(Protocol):
    threshold: float
    """The lowest score that counts as a yes."""
    doubt: tuple[float, float]
    """`review` may change a score from the first of these up to the second."""

    def score(self, pairs: Pairs, screen: bool = False) -> Scores:
        """With `screen`, a pair that has next to no chance of a yes may get 0, at little cost."""

    def review(self, pairs: Pairs, scores: Scores) -> Scores:
        """Take a closer look at scored pairs. It may be slow, so ask only where it matters."""

    def explain(
        self, analyser: Analyser, texts_a: Sequence[str], texts_b: Sequence[str]
    ) -> list[Explanation]:
        """For each pair, what conflicts and what aligns, for a person to read."""
