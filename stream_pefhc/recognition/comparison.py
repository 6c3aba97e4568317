"""The answer to a question about two texts, as `compare` gives it."""

from dataclasses import dataclass
from typing import Self

from stream_pefhc.recognition.explanation import Explanation


@dataclass(frozen=True, slots=True)
class Comparison:
    score: float
    paraphrase: bool
    """Each text says what the other does. The order of the texts makes no difference."""
    reasons: list[str]
    covered: bool
    """The second text tells a reader of the first nothing new."""
    covered_score: float

    @classmethod
    def of(cls, score: float, covered: float, threshold: float, why: Explanation) -> Self:
        same, told = score >= threshold, covered >= threshold
        return cls(round(score, 4), same, why.reasons(), told, round(covered, 4))
