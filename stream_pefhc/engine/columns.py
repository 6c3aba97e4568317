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
        ("offset", np.int64),
        ("life", np.int64),  # how many later entries may match it: cut short by an edit or delete
        ("reach", np.int32),  # how many earlier entries were in the window when it arrived
        ("group", np.int32),  # back to its representative, or UNDECIDED
        ("indexed", np.int32),  # back to the repeat whose words stand for its own in the index
        ("source", np.int16),
        ("timed", np.bool_),
        ("repeated", np.bool_),  # its words stand for a later repeat's too
    ],
    align=True,
)


@inner
def near(facts: Array, later: int, earlier: int, span: float) -> bool:
    """A record's own time says nothing about one without a time, so the window alone decides."""
    a, b = facts[later], facts[earlier]
    close: bool = a["timed"] != b["timed"] or abs(a["time"] - b["time"]) <= span
    return close and later - earlier <= a["reach"]


@inner
def matchable(facts: Array, later: int, earlier: int, span: float) -> bool:
    alive: bool = later - earlier <= facts[earlier]["life"]
    return alive and near(facts, later, earlier, span)
