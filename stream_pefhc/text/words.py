"""From a sentence's tokens back to its text."""

import functools

from stream_pefhc.text.cleaning import MAX_CHARACTERS, normalise
from stream_pefhc.text.sentences import Array
from stream_pefhc.text.vocabulary import load_vocabulary


class Words:
    """The written form of a sentence's tokens, found only when asked for."""

    def __init__(self, text: str, cleaned: str, language: str, spans: Array) -> None:
        self._text, self._cleaned, self._spans = text, cleaned, spans
        self.language = language
        """The code of the language in which the text was read."""

    def __getitem__(self, places: slice) -> list[str]:
        return [self._written(first, last) for first, last in self._spans[places].tolist()]

    def phrase(self, first: int, last: int) -> str:
        """The text from one token to another, inclusive."""
        return self._written(self._spans[first, 0], self._spans[last, 1])

    def _written(self, first: int, last: int) -> str:
        text, bounds = self._located
        return text[bounds[first][0] : bounds[last][1]]

    @functools.cached_property
    def _located(self) -> tuple[str, list[tuple[int, int]]]:
        """The text, and where each raw token lies in it."""
        text = normalise(self._text[:MAX_CHARACTERS])
        folded = text.casefold()
        vocabulary = load_vocabulary(self.language)
        bounds = []
        at = max(folded.find(self._cleaned[:20]), 0)
        for chunk in self._cleaned.split():
            for written in vocabulary.written(chunk):
                if (found := folded.find(written, at)) >= 0:
                    at = found + len(written)
                    bounds.append((found, at))
                else:
                    bounds.append((at - len(written) * folded.endswith(written, 0, at), at))
        if len(folded) != len(text):  # as where "ß" became "ss"
            places = [at for at, letter in enumerate(text) for _ in letter.casefold()]
            places.append(len(text))
            bounds = [(places[start], places[end]) for start, end in bounds]
        return text, bounds
