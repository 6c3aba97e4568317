"""All features by name, gathered from their families.

To add one, give it a name and a meaning in its family's file, and set it in that file's kernel.
Models refer to features by name, so a name keeps its meaning.
"""

import difflib

import numpy as np

from stream_pefhc.errors import SettingsError
from stream_pefhc.recognition.features import conflict, lexical, semantic, syntactic
from stream_pefhc.text.sentences import Array

MODULES = {"lexical": lexical, "syntactic": syntactic, "semantic": semantic, "conflict": conflict}
PAIR = np.dtype([(name, np.float32) for each in MODULES.values() for name in each.OF_PAIR])
SIDE = np.dtype([(name, np.float32) for each in MODULES.values() for name in each.OF_SIDE])

_VIEWS = ("min", "max")
"""A feature of one side is given as the lesser and the greater of the two sides' values."""

FAMILIES = {
    family: (*each.OF_PAIR, *(f"{name}_{view}" for name in each.OF_SIDE for view in _VIEWS))
    for family, each in MODULES.items()
}
FEATURES = (*(PAIR.names or ()), *(f"{n}_{view}" for view in _VIEWS for n in SIDE.names or ()))
TAMIL_PAPER = ("jaccard", "dice", "word_distance", "cosine", "word_order")


def feature_table(pairs: Array, sides: Array) -> Array:
    """float32 [pair, feature] in the order of FEATURES, from the records that kernels fill."""
    own = pairs.view(np.float32).reshape(len(pairs), PAIR.itemsize // 4)
    both = sides.view(np.float32).reshape(len(pairs), 2, SIDE.itemsize // 4)
    return np.hstack([own, both.min(axis=1), both.max(axis=1)])


def chosen_features(names: str) -> tuple[str, ...]:
    """From a list of features and families, parted by commas."""
    known: dict[str, tuple[str, ...]] = {name: (name,) for name in FEATURES}
    known |= {"tamil-paper": TAMIL_PAPER}
    known |= FAMILIES
    chosen: list[str] = []
    for name in map(str.strip, names.split(",")):
        if name not in known:
            (nearest,) = difflib.get_close_matches(name, known, n=1, cutoff=0)
            raise SettingsError(f"--features: {name!r} is no feature; did you mean {nearest}?")
        chosen += known[name]
    return tuple(dict.fromkeys(chosen))
