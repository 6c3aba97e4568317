"""What the window knows of each entry besides its words, and the tests that kernels make on it."""

import numpy as np

from stream_pefhc.compiled import inner
from stream_pefhc.text.sentences import Array

FOREVER = 2**62
UNDECIDED = -1

# Kernels address an entry by its slot, which is its number less the window's base. Fields that
# point at other entries hold distances back, so they stay true when the base moves.
FACTS = np.dtype(
    [
        ("time", np.float64),  # its own if `timed`, else when it was received
        ("stamp", np.float64),  # the stream's clock when it arrived
        ("scope", np.uint64),  # a hash of its scope, or 0 for none
        ("source", np.int64),
        ("offset", np.int64),
        ("life", np.int64),  # how many later entries may match it; an edit or delete ends it
        ("reach", np.int32),  # how many earlier entries were in the window when it arrived
        ("group", np.int32),  # the distance back to its representative, or UNDECIDED
        ("indexed", np.int32),  # the distance back to the copy that is indexed in its place
        ("marks", np.int8),
        ("timed", np.bool_),
        ("repeated", np.bool_),  # it is indexed in place of a later copy of its text
        ("hides", np.bool_),  # this engine knows of a record that has joined its group
    ],
    align=True,
)


@inner
def near(facts: Array, later: int, earlier: int, span: float) -> bool:
    """Whether the two lie in one scope and one window. Times count unless only one has its own."""
    a, b = facts[later], facts[earlier]
    close: bool = a["timed"] != b["timed"] or abs(a["time"] - b["time"]) <= span
    return close and a["scope"] == b["scope"] and later - earlier <= a["reach"]


@inner
def matchable(facts: Array, later: int, earlier: int, span: float) -> bool:
    """A record from Kafka never matches a guest's, since Kafka's readers were not shown that."""
    alive: bool = later - earlier <= facts[earlier]["life"]
    shown: bool = facts[earlier]["source"] >= 0 or facts[later]["source"] < 0
    return alive and shown and near(facts, later, earlier, span)
