"""What has been learned of stories. training/stories fits it."""

import functools
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
import orjson

from stream_pefhc.text.sentences import Array
from stream_pefhc.text.wordlists import hash_table

PATH = Path(__file__).parent.parent / "data" / "stories.json"


class Weights(NamedTuple):
    """A network with one hidden layer, whose output is positive where two sides are one event."""

    hidden: Array
    """float32 [features + 1, units]. The last row is the bias."""
    output: Array
    """float32 [units + 1]."""
    routine: Array
    """A `hash_table` of the stems that a wire has on any busy day, from 1 (twice) to 7."""


def save_weights(hidden: Array, output: Array, routine: Mapping[int, int]) -> None:
    levels = [sorted(s for s, at in routine.items() if at == level) for level in range(1, 8)]
    layers = (layer.astype(float).round(5).tolist() for layer in (hidden, output))
    stored = dict(zip(Weights._fields, (*layers, levels), strict=True))
    PATH.write_bytes(orjson.dumps(stored) + b"\n")


@functools.cache
def load_weights() -> Weights:
    stored = orjson.loads(PATH.read_bytes())
    routine = {stem: level for level, stems in enumerate(stored["routine"], 1) for stem in stems}
    hidden, output = (np.array(stored[name], np.float32) for name in ("hidden", "output"))
    return Weights(hidden, output, hash_table(routine))
