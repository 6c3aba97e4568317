"""Decision trees that say whether a text updates another. training/stories fits them."""

import functools
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import orjson

from stream_pefhc.compiled import inner
from stream_pefhc.stories.changes import EVIDENCE
from stream_pefhc.text.sentences import Array

PATH = Path(__file__).parent.parent / "data" / "stories-updates.json"

Node = tuple[str | None, float, int]
"""A feature, its bound and the distance to the node for higher values; lower ones go to the next
node. A leaf has no feature, its log-odds, and the distance to the next tree."""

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


def chances(evidence: Array) -> Array:
    """From rows of EVIDENCE, how likely each pair's later text is to update the earlier."""
    margins = np.zeros(len(evidence))
    _add_leaves(_load_trees(), evidence, margins)
    return 1 / (1 + np.exp(-margins))
