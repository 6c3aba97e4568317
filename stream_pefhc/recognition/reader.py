"""The second reader: a small transformer that reads two English texts side by side.

It knows that "quits" tells what "steps down" does, and that a reaction is not the event. It costs
a hundred times as much as the first model, so it sees only the pairs that the first is unsure of.
"""

import functools
from pathlib import Path

import numpy as np
import orjson

from stream_pefhc.recognition.word_pieces import WordPieces
from stream_pefhc.text.sentences import Array

FOLDER = Path(__file__).parent.parent / "data" / "recogniser-reader"

DOUBT = (0.3, 0.97)
"""The first model's scores that the second reader may overturn."""
RELATIONS = ("same", "covered", "covering", "update", "different")
"""What the second text is to the first, in the order of the reader's outputs."""
MOST_PIECES = 128
_SAME_WORDS = 0.8
SHARES = FOLDER / "shares.json"
"""The weights of the two models' log-odds, `own` and `first`, and a bias for each of TIMINGS."""
TIMINGS = ("alone", "recent", "otherwise")
"""A pair is in no stream, or its records are known to be near in time, or they are not."""


class Reader:
    def __init__(self) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            FOLDER / "model.onnx",
            options,
            providers=["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # the fused step is the slower one
        )
        self._pieces = WordPieces(FOLDER / "vocab.txt")
        self._shares = orjson.loads(SHARES.read_bytes())

    def margins(self, first: str, second: str) -> Array | None:
        """The log-odds that the first covers the second, and the reverse; None if they are long.

        Each pair runs alone, because quantised arithmetic would let a batch change its score, and
        in an order that depends on the texts alone, so that turning the pair changes nothing.
        """
        return self._margins(self._pieces.of_text(first), self._pieces.of_text(second))

    def _margins(self, *texts: list[int]) -> Array | None:
        ids, types = self._pieces.of_pair(*sorted(texts))
        if len(ids) > MOST_PIECES:
            return None
        inputs = {"ids": np.array([ids]), "types": np.array([types])}
        same, covered, covering, update, different = np.exp(self._session.run(None, inputs)[0][0])
        hidden = same + np.array([covered, covering])
        margins: Array = np.log(hidden / (hidden[::-1] - same + update + different))
        return margins if texts[0] <= texts[1] else margins[::-1]

    def review(self, first: str, second: str, scores: Array, timing: str = "alone") -> Array:
        """The first model's two scores, revised."""
        texts = self._pieces.of_text(first), self._pieces.of_text(second)
        margins = self._margins(*texts)
        if margins is None:
            return scores
        before = 2 * np.arctanh(2 * np.maximum(scores, 1e-4) - 1)
        shares = self._shares
        mixed = shares["own"] * margins + shares["first"] * before + shares[timing]
        revised: Array = 0.5 + 0.5 * np.tanh(mixed / 2)
        # Texts in nearly the same words differ by their order, which the first model reads better.
        a, b = map(set, texts)
        return np.minimum(revised, scores) if len(a & b) >= _SAME_WORDS * len(a | b) else revised


@functools.cache
def load_reader() -> Reader:
    return Reader()
