"""A fitted recogniser, and its file: JSON with a version and a checksum, never a pickle."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import orjson
import xxhash

from stream_pefhc.errors import ModelError
from stream_pefhc.recognition.features.catalogue import FEATURES
from stream_pefhc.recognition.findings import BLOCKS
from stream_pefhc.text.sentences import Array

SHIPPED = Path(__file__).parent.parent / "data" / "recogniser.json"

_FORMAT = "stream-pefhc recogniser"
_VERSION = 1
_LARGEST = 64 * 2**20
_ARRAYS = ("mean", "scale", "linear", "landmarks", "weights")
_REMEDY = "make it again with `pefhc train`, or leave out --model to use the shipped one"


@dataclass(frozen=True, kw_only=True)
class Model:
    """With z the standardised features, the score is the logistic function of

    bias + linear . z + sum(weights[i] * exp(-gamma * |z - landmarks[i]|^2)).

    Maximum entropy has no landmarks. Calibration is already folded into the weights.
    """

    classifier: str
    features: tuple[str, ...]
    blocks: tuple[str, ...]
    """The findings that hold a score down, whatever the classifier says."""
    threshold: float
    mean: Array
    scale: Array
    linear: Array
    landmarks: Array
    weights: Array
    gamma: float
    bias: float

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
        body |= {name: np.array(body[name], np.float32) for name in _ARRAYS}
        body |= {name: tuple(body[name]) for name in ("features", "blocks")}
        body |= {name: float(body[name]) for name in ("threshold", "gamma", "bias")}
        body["landmarks"] = body["landmarks"].reshape(len(body["weights"]), len(body["features"]))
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
        finite = all(np.isfinite(getattr(self, name)).all() for name in _ARRAYS)
        ranged = (self.scale > 0).all() and 0 <= self.threshold <= 1 and self.gamma >= 0
        named = set(self.features) <= set(FEATURES) and set(self.blocks) <= set(BLOCKS)
        if len(shapes) > 1 or self.weights.ndim != 1 or not (finite and ranged and named):
            raise ValueError


def _sum(model: dict[str, Any]) -> str:
    """Of the values, so that reformatting the JSON does no harm."""
    return xxhash.xxh3_64_hexdigest(orjson.dumps(model, option=orjson.OPT_SORT_KEYS))
