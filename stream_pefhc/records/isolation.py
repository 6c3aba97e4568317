"""Runs a library's reader in a child process, so that a file that it cannot cope with ends nothing
else."""

import os
import resource
import sys
import time
from collections.abc import Callable
from typing import TypeVar

from stream_pefhc.errors import InputError

T = TypeVar("T")

_IDLE_SECONDS = 10


def isolated(
    read: Callable[[bytes], T], data: bytes, too_much: str, seconds: int, memory: int = -1
) -> T:
    """Raises InputError with `too_much` if it passes its CPU `seconds` or its bytes of `memory`."""
    from loky import BrokenProcessPool, get_reusable_executor

    try:
        reader = get_reusable_executor(max_workers=1, timeout=_IDLE_SECONDS, initializer=_detach)
        result: T = reader.submit(_within_limits, read, data, seconds, memory).result()
    except OSError as error:
        raise InputError(f"its reader could not be started ({error})") from None
    except (BrokenProcessPool, MemoryError):
        raise InputError(too_much) from None
    return result


def _detach() -> None:
    """Leave the parent's process group, so that Ctrl-C or a shutdown does not reject a file.

    The parent reports a failure, so what a dying library prints is dropped.
    """
    os.setsid()
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)


def _within_limits(read: Callable[[bytes], T], data: bytes, seconds: int, memory: int) -> T:
    caps = {resource.RLIMIT_CORE: 0, resource.RLIMIT_CPU: round(time.process_time()) + seconds}
    if sys.platform == "linux":
        caps[resource.RLIMIT_DATA] = memory
    for kind, cap in caps.items():
        hard = resource.getrlimit(kind)[1]
        resource.setrlimit(kind, (cap if hard < 0 or 0 <= cap < hard else hard, hard))
    return read(data)
