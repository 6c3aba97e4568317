"""The classifier at run time. It sums in one fixed order, so no score depends on its batch."""

from typing import NamedTuple

import numpy as np

from stream_pefhc.compiled import inner
from stream_pefhc.text.sentences import Array


class Weights(NamedTuple):
    """A `Model` as float32 arrays. `landmarks` has a row for each feature."""

    columns: Array
    mean: Array
    scale: Array
    linear: Array
    landmarks: Array
    weights: Array
    gamma: float
    bias: float


@inner
def classify(model: Weights, features: Array, rows: Array, distances: Array, out: Array) -> None:
    """The probability of a paraphrase, for each row of `features`, put at its place in `rows`."""
    for row in range(len(rows)):
        total = model.bias
        for landmark in range(len(distances)):
            distances[landmark] = 0
        for at in range(len(model.columns)):
            z = (features[row, model.columns[at]] - model.mean[at]) / model.scale[at]
            total += model.linear[at] * z
            places = model.landmarks[at]
            for landmark in range(len(distances)):
                gap = z - places[landmark]
                distances[landmark] += gap * gap
        for landmark in range(len(distances)):
            total += model.weights[landmark] * np.exp(
                np.float32(-model.gamma) * distances[landmark]
            )
        out[rows[row]] = 1 / (1 + np.exp(-total))
