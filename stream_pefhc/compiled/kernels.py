"""When a kernel changes from its plain code to machine code.

Plain code starts at once but is hundreds of times slower. So a process runs it until it has lost a
part of what the change costs: little if machine code is in the cache, more if it must be compiled.
"""

import functools
import importlib
import time
from collections.abc import Callable
from typing import Any, TypeVar, cast

from stream_pefhc.compiled import plain
from stream_pefhc.compiled.filing import cache_folder, shelf

Function = TypeVar("Function", bound=Callable[..., Any])

BEFORE_LOADING, BEFORE_COMPILING = 0.25, 3.0
"""The CPU seconds that a process spends in plain code."""
_SECONDS_A_TEXT = 0.01

lanes = range
"""For a loop over float32 rows whose turns are independent. Plain code takes them in one step."""


def prefetch(array: Any, at: int) -> None:
    """Start to bring an item or a row into the processor's cache. Any index is safe.

    A read of the window that misses the cache costs as much as hundreds of sums. Reads that are
    announced together wait together.
    """


class _Pace:
    spent = 0.0
    expected = 0.0
    """What the plain code is likely to need for the texts in hand."""


def expect(texts: int) -> None:
    """Says how large a batch is, so that a large one does not begin in plain code."""
    _Pace.expected = texts * _SECONDS_A_TEXT


def at_full_speed() -> None:
    """From now on only machine code runs."""
    _Pace.spent = BEFORE_COMPILING


def _machine() -> Any:
    return importlib.import_module("stream_pefhc.compiled.machine")


class Kernel:
    def __init__(self, function: Callable[..., Any], allocates: bool) -> None:
        functools.update_wrapper(self, function)
        self.function, self._allocates = function, allocates
        self.run: Callable[..., Any] = self._choose

    def __call__(self, *arguments: Any) -> Any:
        return self.run(*arguments)

    @functools.cached_property
    def uncompiled(self) -> Callable[..., Any]:
        return plain.uncompiled(self.function)

    @functools.cached_property
    def compiled(self) -> Any:
        return _machine().Entry(self.function, self._allocates)

    @functools.cached_property
    def _callee(self) -> Any:
        return _machine().callee(self.function, self._allocates)

    @property
    def _numba_type_(self) -> Any:
        """What numba asks of a global that it finds in another kernel."""
        return self._callee._numba_type_

    @functools.cached_property
    def _may_be_cached(self) -> bool:
        folder = cache_folder() / shelf(self.function.__code__.co_filename)
        try:
            return any(folder.glob(f"{self.function.__name__}-*.nbi"))
        except OSError:
            return False

    def _choose(self, *arguments: Any) -> Any:
        needed = _Pace.spent + _Pace.expected
        if self._may_be_cached and needed >= BEFORE_LOADING:
            if self.compiled.load(arguments):
                self.run = self.compiled
                return self.run(*arguments)
            self._may_be_cached = False
        if _Pace.spent < BEFORE_COMPILING > _Pace.expected:
            allowed = BEFORE_LOADING if self._may_be_cached else BEFORE_COMPILING
            began = time.thread_time()
            try:
                return plain.run(self, arguments, allowed)
            except plain.GaveUpError:
                pass
            finally:
                _Pace.spent += time.thread_time() - began
        if not (self._may_be_cached and self.compiled.load(arguments)):
            importlib.import_module("stream_pefhc.compiled.ahead").compile_once()
        self.run = self.compiled
        return self.run(*arguments)


def kernel(function: Function) -> Function:
    """A function that may allocate and return arrays."""
    return cast(Function, Kernel(function, allocates=True))


def inner(function: Function) -> Function:
    """A function that only reads and fills the arrays that it is given.

    It does no reference counting, which otherwise costs more than a small function's own work,
    and it is inlined into its callers, to which every array would pass as seven words.
    """
    return cast(Function, Kernel(function, allocates=False))
