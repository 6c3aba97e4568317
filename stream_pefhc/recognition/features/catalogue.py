"""All features by name, gathered from their families.

To add one, give it a name and a meaning in its family's file, and set it in that file's kernel.
Models refer to features by name, so a name keeps its meaning.
"""

import difflib
from collections.abc import Iterable

import numpy as np

from stream_pefhc.errors import SettingsError
from stream_pefhc.recognition.features import conflict, detail, lexical, rarity, semantic, syntactic
from stream_pefhc.text.sentences import Array

MODULES = {
    "lexical": lexical,
    "syntactic": syntactic,
    "semantic": semantic,
    "conflict": conflict,
    "detail": detail,
    "rarity": rarity,
}
PAIR = np.dtype([(name, np.float32) for each in MODULES.values() for name in each.OF_PAIR])
SIDE = np.dtype([(name, np.float32) for each in MODULES.values() for name in each.OF_SIDE])

TAMIL_PAPER = ("jaccard", "dice", "word_distance", "cosine", "word_order")


def _names(family: str, views: tuple[str, ...]) -> tuple[str, ...]:
    sided = (f"{name}_{view}" for name in MODULES[family].OF_SIDE for view in views)
    return (*MODULES[family].OF_PAIR, *sided)


# A feature of one side is given in four views: as the lesser and the greater of the two values,
# which do not depend on the order of the texts, and as the first and the second text's own.
_UNORDERED, _ORDERED = ("min", "max"), ("first", "second")
FEATURES = (
    *(PAIR.names or ()),
    *(f"{name}_{view}" for view in (*_UNORDERED, *_ORDERED) for name in SIDE.names or ()),
)
FROM_STREAM = frozenset(_names("rarity", _UNORDERED + _ORDERED))
FAMILIES = {family: _names(family, _UNORDERED) for family in MODULES if family != "rarity"}
"""The features that can be learnt from pairs alone, without the stream that they came from."""
SYMMETRIC = tuple(name for names in FAMILIES.values() for name in names)
DIRECTED = tuple(name for family in MODULES for name in _names(family, _ORDERED))

_first, _second = np.split(np.arange(len(FEATURES))[-2 * len(SIDE.names or ()) :], 2)
TURNED = np.concatenate([np.arange(_first[0]), _second, _first])
"""The order of a feature table's columns in which the two texts have changed places."""


def directed(names: Iterable[str]) -> tuple[str, ...]:
    """The same features, with each text's own value in place of the lesser and the greater."""
    return tuple(name.replace("_min", "_first").replace("_max", "_second") for name in names)


def feature_table(pairs: Array, sides: Array) -> Array:
    """float32 [pair, feature] in the order of FEATURES, from the records that kernels fill."""
    own = pairs.view(np.float32).reshape(len(pairs), PAIR.itemsize // 4)
    both = sides.view(np.float32).reshape(len(pairs), 2, SIDE.itemsize // 4)
    first, second = both[:, 0], both[:, 1]
    return np.hstack([own, np.minimum(first, second), np.maximum(first, second), first, second])


def chosen_features(names: str) -> tuple[str, ...]:
    """From a list of features and families, parted by commas."""
    known: dict[str, tuple[str, ...]] = {name: (name,) for name in SYMMETRIC}
    known |= {"tamil-paper": TAMIL_PAPER}
    known |= FAMILIES
    chosen: list[str] = []
    for name in map(str.strip, names.split(",")):
        if name not in known:
            (nearest,) = difflib.get_close_matches(name, known, n=1, cutoff=0)
            raise SettingsError(f"--features: {name!r} is no feature; did you mean {nearest}?")
        chosen += known[name]
    return tuple(dict.fromkeys(chosen))
