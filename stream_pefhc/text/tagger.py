"""Coarse parts of speech for headlines and posts, blind to letter case.

Everything known of a word is folded into its embedding when the tagger is built, so tagging is a
table look-up and a very small network. Without capitals to lean on, it tells "Apple Buys Beats"
from a row of names as it would in lower case.
"""

import functools
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import regex

from stream_pefhc.text.sentences import Array
from stream_pefhc.text.tagger_kernels import best_tags

PATH = Path(__file__).parent.parent / "data" / "tagger.npz"

_SHAPES = {
    "link": r"https?:|www\.",
    "mention": r"@\w",
    "hashtag": r"#\w",
    "ticker": r"\$\p{Latin}",
    "year": r"(?:19|20)\d\d$",
    "number": r"[-+.\p{Sc}]?\d[\d.,:/]*%?$",
    "measure": r"[-+.\p{Sc}]?\d",
    "symbol": r"[^\p{L}\d]*$",
    "foreign": r"[^\p{Latin}]*$",
    "label": r".*\d",
    "dotted": r".*\.",
    "compound": r".*-",
    "short": r".{1,4}$",
    "word": r"",
}
_SHAPE = regex.compile("|".join(f"(?P<{name}>{start})" for name, start in _SHAPES.items()))
SHAPES = tuple(_SHAPES)


def shape_of(word: str) -> str:
    if len(word) > 4 and word.isascii() and word.isalpha():
        return "word"
    match = _SHAPE.match(word)
    return match.lastgroup if match and match.lastgroup else "word"


def stand_ins(word: str) -> Iterator[str]:
    """The entries that may stand for an unknown word, best first: its shape with an ending.

    Each holds a space, which no token does.
    """
    shape = shape_of(word)
    if shape in ("word", "compound"):
        yield f"{shape} {word[-3:]}"
        yield f"{shape} {word[-2:]}"
        yield f"{shape} {word[-1:]}"
    yield f"{shape} "


class Vocabulary:
    """Numbers the entries: known words and the stand-ins for unknown ones."""

    def __init__(self, entries: list[str]) -> None:
        self.entries = entries
        self._codes = dict(zip(entries, range(len(entries)), strict=True))

    def code(self, word: str) -> int:
        """For one lower-case token, with punctuation, "'s" and "n't" as tokens of their own."""
        code = self._codes.get(word)
        return self.unknown(word) if code is None else code

    def unknown(self, word: str) -> int:
        return self._codes[next(filter(self._codes.__contains__, stand_ins(word)))]


class Tagger(Vocabulary):
    def __init__(self, entries: list[str], embeddings: Array, passes: Array, output: Array) -> None:
        super().__init__(entries)
        self._weights = embeddings, passes, output

    def tag(self, codes: Array, starts: Array) -> Array:
        """A uint8 tag for each int32 code. Sentence `i` is `codes[starts[i] : starts[i + 1]]`."""
        return best_tags(codes, starts, *self._weights)


@functools.cache
def load_tagger() -> Tagger:
    with np.load(PATH) as arrays:
        entries = arrays["entries"].tobytes().decode().split("\n")
        return Tagger(entries, arrays["embeddings"], arrays["passes"], arrays["output"])
