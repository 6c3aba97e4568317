"""Arrays that grow at one end and are cut at the other, in place."""

import numpy as np

from stream_pefhc.text.sentences import Array

_MOST_SPARE = 2 << 20
"""In bytes. The system grows a large array without copying it, so it needs little room ahead."""


def reserve(array: Array, size: int) -> None:
    """Grow with zeros. A copy would double the peak memory. No view may outlive this."""
    if size > len(array):
        spare = min(size // 16, _MOST_SPARE // array.itemsize) + 1024
        array.resize(size + spare, refcheck=False)


def shift(array: Array, start: int, stop: int) -> None:
    """Move a range to the front."""
    raw, width = array.view(np.uint8), array.itemsize
    raw[: (stop - start) * width] = raw[start * width : stop * width]
