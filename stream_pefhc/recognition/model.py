"""A fitted recogniser, and its file: JSON with a version and a checksum, never a pickle."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import orjson
import xxhash

from stream_pefhc.errors import ModelError
from stream_pefhc.recognition.features.catalogue import FEATURES, TURNED
from stream_pefhc.recognition.findings import BLOCKS
from stream_pefhc.recognition.score_kernels import Weights, log_odds
from stream_pefhc.text.sentences import Array

SHIPPED = Path(__file__).parent.parent / "data" / "recogniser.json"

_FORMAT = "stream-pefhc recogniser"
_VERSION = 2
_LARGEST = 64 * 2**20
_ARRAYS = ("mean", "scale", "linear", "landmarks", "weights", "hidden", "offsets", "outputs")
_REMEDY = "make it again with `pefhc train`, or leave out --model to use the shipped one"


def _none() -> Array:
    return np.empty(0, np.float32)


@dataclass(frozen=True, kw_only=True)
class Model:
    """With z the standardised features, the log-odds that the first text covers the second are

        bias + linear . z
        + sum(weights[i] * exp(-gamma * |z - landmarks[i]|^2))
        + sum(outputs[j] * max(0, hidden[j] . z + offsets[j])).

    An SVM has landmarks, a network has hidden units, and maximum entropy has neither. Calibration
    is already folded into the weights. Two texts are paraphrases when each covers the other.
    """

    classifier: str
    features: tuple[str, ...]
    blocks: tuple[str, ...]
    """The findings that hold a score down, whatever the classifier says."""
    threshold: float
    mean: Array
    scale: Array
    linear: Array
    bias: float
    landmarks: Array = field(default_factory=_none)
    weights: Array = field(default_factory=_none)
    gamma: float = 0.0
    hidden: Array = field(default_factory=_none)
    offsets: Array = field(default_factory=_none)
    outputs: Array = field(default_factory=_none)
    reviewed: bool = False
    """Whether the shipped second reader looks again at the pairs that this model is unsure of."""

    @property
    def blocked_share(self) -> float:
        """A block scales a score to below the threshold. It does not flatten it, so pairs rank."""
        return 0.9 * self.threshold

    def save(self, path: str | os.PathLike[str]) -> None:
        body = {
            name: np.ascontiguousarray(value, np.float32) if name in _ARRAYS else value
            for name, value in vars(self).items()
        }
        model = orjson.loads(orjson.dumps(body, option=orjson.OPT_SERIALIZE_NUMPY))
        file = {"format": _FORMAT, "version": _VERSION, "checksum": _sum(model), "model": model}
        Path(path).write_bytes(orjson.dumps(file, option=orjson.OPT_APPEND_NEWLINE))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Model":
        try:
            with Path(path).open("rb") as file:
                model = cls._parse(orjson.loads(file.read(_LARGEST)))
        except OSError as error:
            raise ModelError(f"model {path}: {error.strerror}; {_REMEDY}") from None
        except ModelError as error:
            raise ModelError(f"model {path}: {error}") from None
        except (ValueError, TypeError, KeyError):
            raise ModelError(f"model {path}: it is damaged or no model file; {_REMEDY}") from None
        return model

    @classmethod
    def _parse(cls, file: Any) -> "Model":
        if file["format"] != _FORMAT:
            raise ValueError
        if file["version"] > _VERSION:
            raise ModelError(
                f"it has version {file['version']} and this release reads up to {_VERSION}; "
                "upgrade stream-pefhc"
            )
        body = dict(file["model"])
        if file["checksum"] != _sum(body):
            raise ValueError
        body |= {name: np.array(body.get(name, ()), np.float32) for name in _ARRAYS}
        body |= {name: tuple(body[name]) for name in ("features", "blocks")}
        body |= {name: float(body[name]) for name in ("threshold", "gamma", "bias")}
        body["landmarks"] = body["landmarks"].reshape(len(body["weights"]), len(body["features"]))
        body["hidden"] = body["hidden"].reshape(len(body["outputs"]), len(body["features"]))
        if file["version"] == 1:
            _retire(body, "routine")
        model = cls(**body)
        if unknown := {*model.features, *model.blocks} - {*FEATURES, *BLOCKS}:
            raise ModelError(
                f"it needs {', '.join(sorted(unknown))}, which this release lacks; "
                "upgrade stream-pefhc"
            )
        model._check()
        return model

    def _check(self) -> None:
        shapes = {self.mean.shape, self.scale.shape, self.linear.shape, (len(self.features),)}
        units = (
            self.weights.ndim == self.outputs.ndim == 1 and self.offsets.shape == self.outputs.shape
        )
        finite = all(np.isfinite(getattr(self, name)).all() for name in _ARRAYS)
        ranged = (self.scale > 0).all() and 0 <= self.threshold <= 1 and self.gamma >= 0
        if len(shapes) > 1 or not (units and finite and ranged):
            raise ValueError


class Classifier:
    """A model, made ready to run."""

    def __init__(self, model: Model) -> None:
        width = len(model.features)
        arrays = {name: getattr(model, name) for name in _ARRAYS}
        arrays["landmarks"] = model.landmarks.reshape(len(model.weights), width).T
        arrays["hidden"] = model.hidden.reshape(len(model.outputs), width).T
        ready = {name: np.array(array, np.float32, order="C") for name, array in arrays.items()}
        self._weights = Weights(**ready, gamma=model.gamma, bias=model.bias)
        self._columns = np.array([FEATURES.index(name) for name in model.features], np.int64)
        self._symmetric = np.array_equal(self._columns, TURNED[self._columns])

    def margins(self, features: Array) -> Array:
        """[2, pair]: the log-odds that the first covers the second, and the other way round."""
        covered = log_odds(self._weights, features, self._columns)
        if self._symmetric:
            return np.array([covered, covered])
        return np.array([covered, log_odds(self._weights, features, TURNED[self._columns])])


def _retire(body: dict[str, Any], feature: str) -> None:
    """Take out a feature that is no longer computed, by fixing it at 0, its usual value."""
    if feature in body["features"]:
        at = body["features"].index(feature)
        z = -body["mean"][at] / body["scale"][at]
        body["bias"] += float(body["linear"][at] * z)
        body["weights"] *= np.exp(-body["gamma"] * (z - body["landmarks"][:, at]) ** 2)
        body["features"] = tuple(name for name in body["features"] if name != feature)
        for name in ("mean", "scale", "linear", "landmarks", "hidden"):
            body[name] = np.delete(body[name], at, axis=-1)


def _sum(model: dict[str, Any]) -> str:
    """Of the values, so that reformatting the JSON does no harm."""
    return xxhash.xxh3_64_hexdigest(orjson.dumps(model, option=orjson.OPT_SORT_KEYS))
