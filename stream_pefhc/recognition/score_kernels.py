"""The classifier at run time. It sums in one fixed order, so no score depends on its batch."""

from typing import NamedTuple

import numpy as np

from stream_pefhc.compiled import inner, lanes
from stream_pefhc.text.sentences import Array


class Weights(NamedTuple):
    """A `Model` as float32 arrays. `landmarks` and `hidden` have a row for each feature."""

    mean: Array
    scale: Array
    linear: Array
    landmarks: Array
    weights: Array
    hidden: Array
    offsets: Array
    outputs: Array
    gamma: float
    bias: float


@inner
def classify(
    model: Weights, features: Array, columns: Array, distances: Array, units: Array, out: Array
) -> None:
    """The log-odds for each row of `features`, of which the model reads `columns`."""
    for row in range(len(out)):
        total = model.bias
        for landmark in lanes(len(distances)):
            distances[landmark] = 0
        for unit in lanes(len(units)):
            units[unit] = model.offsets[unit]
        for at in range(len(columns)):
            z = (features[row, columns[at]] - model.mean[at]) / model.scale[at]
            total += model.linear[at] * z
            places, pulls = model.landmarks[at], model.hidden[at]
            for landmark in lanes(len(distances)):
                gap = z - places[landmark]
                distances[landmark] += gap * gap
            for unit in lanes(len(units) if z else 0):
                units[unit] += z * pulls[unit]
        for landmark in range(len(distances)):
            closeness = np.exp(np.float32(-model.gamma) * distances[landmark])
            total += model.weights[landmark] * closeness
        for unit in range(len(units)):
            total += model.outputs[unit] * max(units[unit], np.float32(0))
        out[row] = total
