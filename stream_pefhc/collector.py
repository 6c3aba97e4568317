"""How the commands tune Python's garbage collector. The Python API leaves it alone."""

import atexit
import contextlib
import gc
from collections.abc import Iterator

_COLLECT_AFTER = (50_000, 20, 100)
"""Batches make many objects and few cycles, and a full collection walks the whole window."""


@contextlib.contextmanager
def long_lived() -> Iterator[None]:
    """What exists when the block ends stays for the whole run, so no collection looks at it."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.set_threshold(*_COLLECT_AFTER)
        gc.enable()
        atexit.register(gc.freeze)  # or Python's last collections walk all that was made since
