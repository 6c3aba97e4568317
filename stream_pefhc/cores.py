"""Giving part of a large job to a second core. On one core, all of it runs in the caller's turn.

Kernels and the second reader let go of Python's lock, so a thread is enough for them. Work that is
mostly Python needs a process.
"""

import contextlib
import functools
import gc
import os
import signal
import sys
import weakref
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any, Generic, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_TWIN_NICENESS = 5
"""A twin gives way while both threads are busy, and so fills the time in which only one is."""


def core_count() -> int:
    """The cores that this process may run on."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@functools.cache
def _second_thread() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(1, "pefhc-second-core")


@contextlib.contextmanager
def meanwhile(task: Callable[[], None], worthwhile: bool = True) -> Iterator[None]:
    """Carries out the task on a second thread while the block runs, or else in this one.

    Nothing is still running when the block ends or raises, so its arrays may then be changed.
    """
    if not worthwhile or core_count() < 2:
        task()
        yield
        return
    helping = Future[None]()
    try:
        with contextlib.suppress(RuntimeError):  # no thread can start, as when Python is ending
            helping = _second_thread().submit(task)
        yield
    finally:
        if not helping.cancel():
            try:
                helping.result()
            finally:
                wait([helping])  # Ctrl-C may have cut the first wait short
    if helping.cancelled():
        task()


def spread(function: Callable[[T], R], parts: Sequence[T]) -> list[R]:
    """The function of each part, in order. Two threads take the parts as they become free."""
    if len(parts) < 2:
        return list(map(function, parts))
    waiting, results = deque(enumerate(parts)), dict[int, R]()

    def work() -> None:
        while True:
            try:
                at, part = waiting.popleft()
            except IndexError:
                return
            results[at] = function(part)

    with meanwhile(work):
        try:
            work()
        finally:
            waiting.clear()
    return [results[at] for at in range(len(parts))]


class Twin(Generic[T, R]):
    """A copy of this process that calls one function for it, once at a time.

    It only saves time: whatever goes wrong with it, `answer` gives None, and the caller does the
    work itself. It ends when this object is dropped or this process ends, however that happens.
    """

    allowed = False
    """Set by the commands. A program that imports this package may not be safe to fork."""

    @classmethod
    def would_help(cls) -> bool:
        """Only on Linux do the system's libraries bear being forked."""
        return cls.allowed and sys.platform == "linux" and core_count() > 1

    def __init__(self, function: Callable[[T], R]) -> None:
        from multiprocessing.connection import Pipe

        self._pipe, other_end = Pipe()
        with other_end, contextlib.suppress(OSError):
            if (process := os.fork()) == 0:
                _serve(function, other_end)
            weakref.finalize(self, _end, process)

    def ask(self, question: T) -> None:
        with contextlib.suppress(OSError):
            self._pipe.send(question)

    def answer(self) -> R | None:
        try:
            answer: R = self._pipe.recv()
        except (OSError, EOFError):
            return None
        return answer


def _serve(function: Callable[[Any], Any], pipe: Any) -> None:
    """Touches nothing of the parent's: no file, no connection, and no handler for its exit."""
    try:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        gc.freeze()
        os.nice(_TWIN_NICENESS)
        inherited = [int(path.name) for path in Path("/proc/self/fd").iterdir()]
        nothing = os.open(os.devnull, os.O_RDWR)
        for descriptor in {*inherited} - {pipe.fileno()}:
            os.dup2(nothing, descriptor)
        while True:
            pipe.send(function(pipe.recv()))
    finally:
        os._exit(0)


def _end(process: int) -> None:
    with contextlib.suppress(OSError):
        os.kill(process, signal.SIGKILL)
        os.waitpid(process, 0)
