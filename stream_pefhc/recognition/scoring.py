"""The one way in which the engine, the commands and the Python calls ask about pairs."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from stream_pefhc.recognition.explanation import Explanation
from stream_pefhc.text.analysis import Analyser
from stream_pefhc.text.sentences import Array, Sentences


class Texts(Protocol):
    def __getitem__(self, row: int, /) -> str | None: ...


class Pairs(NamedTuple):
    """Pair `i` is the rows `first[i]` and `second[i]` of both `texts` and `sentences`."""

    texts: Texts
    sentences: Sentences
    first: Array
    second: Array

    @classmethod
    def of(cls, analyser: Analyser, texts_a: Sequence[str], texts_b: Sequence[str]) -> "Pairs":
        texts, rows = [*texts_a, *texts_b], np.arange(len(texts_a))
        return cls(texts, analyser.analyse(texts), rows, rows + len(rows))

    def some(self, which: Array | slice) -> "Pairs":
        return self._replace(first=self.first[which], second=self.second[which])


class Scores(NamedTuple):
    paraphrase: Array
    """From 0 to 1, the same in either order, and 1 only for a true repeat."""
    findings: Array
    """The bits of findings.py."""


class Scorer(Protocol):
    threshold: float
    """The lowest score of a paraphrase."""
    blocks: int
    """The findings that hold a score under the threshold."""

    def score(self, pairs: Pairs, screen: bool = False) -> Scores:
        """With `screen`, a pair that cannot reach the threshold may get 0, at little cost."""

    def explain(
        self, analyser: Analyser, texts_a: Sequence[str], texts_b: Sequence[str]
    ) -> list[Explanation]:
        """For each pair, what conflicts and what aligns, for a person to read."""
