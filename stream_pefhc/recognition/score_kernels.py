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
def _add_up_units(model: Weights, z: Array, units: Array) -> None:
    """Four features at a time, which spares loads and stores. `z` is filled up with zeros."""
    last = len(model.hidden) - 1
    for unit in lanes(len(units)):
        units[unit] = model.offsets[unit]
    for at in range(0, last + 1, 4):
        a, b, c, d = z[at], z[at + 1], z[at + 2], z[at + 3]
        p, q = model.hidden[at], model.hidden[min(at + 1, last)]
        r, s = model.hidden[min(at + 2, last)], model.hidden[min(at + 3, last)]
        for unit in lanes(len(units)):
            units[unit] = units[unit] + a * p[unit] + b * q[unit] + c * r[unit] + d * s[unit]


@inner
def _classify(
    model: Weights, features: Array, columns: Array, scratch: tuple[Array, Array, Array], out: Array
) -> None:
    z, distances, units = scratch
    for row in range(len(out)):
        total = model.bias
        for at in range(len(columns)):
            z[at] = (features[row, columns[at]] - model.mean[at]) / model.scale[at]
            total += model.linear[at] * z[at]
        for landmark in lanes(len(distances)):
            distances[landmark] = 0
        for at in range(len(columns) if len(distances) else 0):
            value, places = z[at], model.landmarks[at]
            for landmark in lanes(len(distances)):
                gap = value - places[landmark]
                distances[landmark] += gap * gap
        for landmark in range(len(distances)):
            closeness = np.exp(np.float32(-model.gamma) * distances[landmark])
            total += model.weights[landmark] * closeness
        _add_up_units(model, z, units)
        for unit in range(len(units)):
            total += model.outputs[unit] * max(units[unit], np.float32(0))
        out[row] = total


def log_odds(model: Weights, features: Array, columns: Array) -> Array:
    """For each row of `features`, of which the model reads `columns`."""
    out, z = np.empty(len(features), np.float32), np.zeros(len(columns) + 3, np.float32)
    scratch = z, np.empty_like(model.weights), np.empty_like(model.outputs)
    _classify(model, features, columns, scratch, out)
    return out
