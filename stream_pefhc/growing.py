"""Arrays that grow at one end and are cut at the other, in place."""

import numpy as np

from stream_pefhc.text.sentences import Array


def reserve(array: Array, size: int) -> None:
    """Grow with zeros. A copy would double the peak memory. No view may outlive this."""
    if size > len(array):
        array.resize(size + size // 16 + 1024, refcheck=False)


def shift(array: Array, start: int, stop: int) -> None:
    """Move a range to the front."""
    raw, width = array.view(np.uint8), array.itemsize
    raw[: (stop - start) * width] = raw[start * width : stop * width]
