"""Decision trees that say whether a text updates another. training/stories fits them."""

import functools
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import orjson

from stream_pefhc.compiled import inner
from stream_pefhc.recognition.scoring import Pairs
from stream_pefhc.stories.changes import EVIDENCE, evidence
from stream_pefhc.text.sentences import Array

PATH = Path(__file__).parent.parent / "data" / "stories-updates.json"

Node = tuple[str | None, float, int]
"""A feature, its bound and the distance to the node for higher values; lower ones go to the next
node. A leaf has no feature, its log-odds, and the distance to the next tree."""

_LEAST_MARGIN, _LEAST_IF_PLAIN = 1.6, 1.0
"""In log-odds. Chosen on labelled links that were held out of the fit."""
_ONE_WORD = 0.55
_AT_ONCE = 4096
_LEAF = -1
_NODE = np.dtype([("feature", np.int32), ("value", np.float32), ("skip", np.int32)])


def save_trees(nodes: Sequence[Node]) -> None:
    PATH.write_bytes(orjson.dumps(nodes, option=orjson.OPT_APPEND_NEWLINE))


@functools.cache
def _load_trees() -> Array:
    columns = {name: at for at, name in enumerate(EVIDENCE)} | {None: _LEAF}
    stored = orjson.loads(PATH.read_bytes())
    return np.array([(columns[name], value, skip) for name, value, skip in stored], _NODE)


@inner
def _add_leaves(nodes: Array, evidence: Array, out: Array) -> None:
    for pair in range(len(out)):
        at = 0
        while at < len(nodes):
            node = nodes[at]
            if node["feature"] == _LEAF:
                out[pair] += node["value"]
                at += node["skip"]
            else:
                at += node["skip"] if evidence[pair, node["feature"]] > node["value"] else 1


def _is_plain(found: Array) -> Array:
    """Whether a pair is marked as a correction, or has a clear sign and differs in little else."""
    corrects, cue, rest = (found[:, EVIDENCE.index(name)] for name in ("corrects", "cue", "rest"))
    plain: Array = (corrects > 0) | (cue >= 0.5) & (rest <= _ONE_WORD)
    return plain


def updating(pairs: Pairs) -> Pairs:
    """The pairs whose second text updates the first."""
    margins = np.zeros(len(pairs.first))
    for start in range(0, len(margins), _AT_ONCE):
        some = slice(start, start + _AT_ONCE)
        found = evidence(pairs.some(some))
        margins[some] = -np.where(_is_plain(found), _LEAST_IF_PLAIN, _LEAST_MARGIN)
        _add_leaves(_load_trees(), found, margins[some])
    return pairs.some(margins >= 0)
