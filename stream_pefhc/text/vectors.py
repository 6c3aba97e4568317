"""Static word vectors, for aligning the words of one sentence with those of another."""

import functools
from pathlib import Path

import numpy as np

from stream_pefhc.text.sentences import Array

PATH = Path(__file__).parent.parent / "data" / "vectors.npz"


class Vectors:
    """A row for each common lower-case word of the letters a to z, commonest first."""

    def __init__(self, words: list[str], table: Array, rarity: Array) -> None:
        self.words = words
        self.table = table
        """int8 [rows, dimensions], each row of length 127."""
        self.rarity = rarity
        """float32 by row: the logarithm of frequency, scaled from 0 ("the") to 1 (very rare)."""
        self._rows = dict(zip(words, range(len(words)), strict=True))

    def row(self, word: str) -> int:
        """-1 for a word without a vector."""
        return self._rows.get(word, -1)


@functools.cache
def load_vectors() -> Vectors:
    with np.load(PATH) as arrays:
        words = arrays["words"].tobytes().decode().split("\n")
        return Vectors(words, arrays["table"], arrays["rarity"].astype(np.float32))
