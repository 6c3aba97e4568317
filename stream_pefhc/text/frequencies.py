"""How common words are in each language, which gives them their weight and texts their language."""

import functools
from bisect import bisect_left
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from stream_pefhc.text.frequency_kernels import Alphabets, Table, guess_languages
from stream_pefhc.text.sentences import Array
from stream_pefhc.text.spelling import hash_of

PATH = Path(__file__).parent.parent / "data" / "frequencies.npz"
UNKNOWN_LANGUAGE = "und"


class Frequencies:
    """A language is known by its place in `codes`."""

    def __init__(self, arrays: dict[str, Array]) -> None:
        self.table = Table(arrays["starts"], arrays["entries"])
        self._alphabets = Alphabets(*(arrays[name] for name in Alphabets._fields))
        self.codes: list[str] = arrays["codes"].tolist()
        self.counted = set(arrays["counted"].tolist())
        """The languages that have frequencies."""
        self._writers = dict(zip(arrays["scripts"].tolist(), self._alphabets.points, strict=True))

    def guess(self, texts: Sequence[str]) -> Array:
        """The likeliest language of each cleaned text."""
        joined = "\n".join([*texts, ""]).encode("utf-32-le")
        guesses = np.empty(len(texts), np.uint8)
        guess_languages(np.frombuffer(joined, np.uint32), self.table, self._alphabets, guesses)
        return guesses

    def language_for(self, script: str, code: str) -> str:
        """The language in which to read a word of this script, in a text of that language."""
        if script not in self._writers:
            return UNKNOWN_LANGUAGE
        writers = self._writers[script] > 0
        if writers[self.codes.index(code)]:
            return code
        return self.codes[int(np.argmax(writers * (1 + self._alphabets.priors)))]

    def rarities(self, code: str) -> Callable[[str], int]:
        """A function from a stem to its rarity in the language, or to 0 if it is not known."""
        starts, entries = self.table.starts.data, self.table.entries.data
        language = self.codes.index(code)

        def rarity(stem: str) -> int:
            bucket, check = divmod(hash_of(stem), 1 << 16)
            wanted, end = check << 8 | language, starts[bucket + 1]
            at = bisect_left(entries, wanted << 8, starts[bucket], end)
            return entries[at] & 255 if at < end and entries[at] >> 8 == wanted else 0

        return rarity


@functools.cache
def load_frequencies() -> Frequencies:
    with np.load(PATH) as arrays:
        return Frequencies(dict(arrays))
