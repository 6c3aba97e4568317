"""For a record that was shown, the earlier fact of its story that reads most like it.

Setting the two side by side tells a reader why the later one was not hidden.
"""

from collections import deque
from collections.abc import Iterable

from stream_pefhc.dashboard.words import word_set

COMPARED_FACTS = 300
_LEAST_OVERLAP = 0.3


class EarlierFacts:
    """The latest facts of one story, each as its key and its words."""

    def __init__(self, facts: Iterable[tuple[str, str]] = ()) -> None:
        self._facts = deque(((key, word_set(text)) for key, text in facts), COMPARED_FACTS)

    def add(self, key: str, text: str) -> str | None:
        """Gives the key of the closest fact before this one, unless none is at all close."""
        words, closest, best = word_set(text), None, _LEAST_OVERLAP
        for other, its_words in self._facts:
            shared = len(words & its_words)
            if shared and (overlap := shared / (len(words) + len(its_words) - shared)) > best:
                closest, best = other, overlap
        self._facts.append((key, words))
        return closest
