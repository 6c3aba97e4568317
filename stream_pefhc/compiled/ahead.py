"""Compiling every kernel ahead of its use, on several cores, with the progress shown.

Numba compiles on one thread, so the work goes to child processes, which leave it in the cache. They
share it out by locks on files there, and so do programs that start at the same time.
"""

import contextlib
import fcntl
import functools
import gc
import os
import selectors
import subprocess
import sys
from collections.abc import Iterator
from types import ModuleType
from typing import Any

from tqdm import tqdm

from stream_pefhc.compiled.filing import shelf, writable_folder
from stream_pefhc.compiled.kernels import Kernel, at_full_speed
from stream_pefhc.compiled.rehearsal import first_calls, rehearse

_MOST_PROCESSES = 2  # one kernel is half of the work, so more would gain nothing
_NOTICE = "pefhc: compiling for this machine; later runs skip this"


def get_ready() -> None:
    """Loads all machine code, and compiles what is missing, so that no later call waits."""
    at_full_speed()
    rehearse()


@functools.cache
def compile_once() -> None:
    """What the children leave undone, for whatever reason, is compiled when it is first called."""
    at_full_speed()
    folder = str(writable_folder())
    variables = os.environ | {"NUMBA_CACHE_DIR": folder, "PYTHONPATH": os.pathsep.join(sys.path)}
    print(_NOTICE, file=sys.stderr)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with contextlib.suppress(OSError), contextlib.ExitStack() as stack:
        selector = stack.enter_context(selectors.DefaultSelector())
        for _ in range(min(cores or 1, _MOST_PROCESSES)):
            child = subprocess.Popen(
                [sys.executable, "-P", "-m", "stream_pefhc.compiled.ahead"],
                bufsize=0,
                env=variables,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
            stack.enter_context(child)
            stack.callback(child.kill)
            selector.register(child.stdout or -1, selectors.EVENT_READ)
        _show(_reports(selector))


def _reports(selector: selectors.BaseSelector) -> Iterator[float]:
    """The share of the work that is done, at least once a second. Each child reports all of it."""
    done: dict[str, float] = {}
    while selector.get_map():
        for key, _ in selector.select(timeout=1):
            pipe: Any = key.fileobj
            if line := pipe.readline():
                name, share = line.split()
                done[name] = float(share)
            else:
                selector.unregister(pipe)
        yield min(sum(done.values()), 1)


def _show(shares: Iterator[float]) -> None:
    """A bar at a terminal, and a line for each quarter in a log."""
    form, quarters = "{percentage:3.0f}%|{bar}| {elapsed}", 0
    with tqdm(total=1, bar_format=form, leave=False, disable=None, miniters=0) as bar:
        for share in shares:
            bar.update(share - bar.n)
            if bar.disable and quarters < (quarters := int(4 * share + 0.001)):
                print(f"pefhc: compiled {share:.0%}", file=sys.stderr)


def with_callees(kernel: Kernel, found: set[Kernel]) -> set[Kernel]:
    found.add(kernel)
    names, scope = kernel.function.__code__.co_names, kernel.function.__globals__
    modules = [vars(scope[name]) for name in names if isinstance(scope.get(name), ModuleType)]
    for callee in [each.get(name) for each in (scope, *modules) for name in names]:
        if isinstance(callee, Kernel) and callee not in found:
            with_callees(callee, found)
    return found


def _size(kernel: Kernel) -> int:
    return sum(len(each.function.__code__.co_code) for each in with_callees(kernel, set()))


def _compile_share() -> None:
    """Takes what no other process has, the largest first, and then waits for the rest."""
    from stream_pefhc.compiled.machine import remember_typing

    gc.disable()
    remember_typing()
    calls = sorted(first_calls(), key=lambda call: -_size(call[0]))
    total = sum(_size(kernel) for kernel, _ in calls)
    for patience in (fcntl.LOCK_NB, 0):
        for number, (kernel, arguments) in enumerate(calls):
            folder = writable_folder() / shelf(kernel.function.__code__.co_filename)
            folder.mkdir(parents=True, exist_ok=True)
            lock = folder / f"lock-{kernel.function.__name__}"
            with lock.open("a") as file, contextlib.suppress(BlockingIOError):
                fcntl.flock(file, fcntl.LOCK_EX | patience)
                kernel.compiled.compile(kernel.compiled.signature_of(arguments))
                print(number, _size(kernel) / total, flush=True)


if __name__ == "__main__":
    _compile_share()
    os._exit(0)  # freeing all that the compiler made takes a second
