"""Running a kernel's own code without the compiler.

The code is given arrays, constants and a `np` that yield the numbers of numbers.py. What has no
counterpart here raises an error, as does dividing by zero. The call is then undone, so that machine
code can make it instead.
"""

import functools
import math
import time
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from stream_pefhc.compiled.numbers import (
    BUILTINS,
    Double,
    Short,
    Single,
    Unsigned,
    Unsigned8,
    Unsigned16,
    Unsigned32,
    from_libm,
    single,
    wrapped,
)

_WRITES_A_CHECK = 512


class GaveUpError(Exception):
    """The call has changed nothing, and is left to machine code."""


class _Journal(list[tuple[Any, Any, Any]]):
    """What one call has overwritten."""

    deadline: float


_journal: ContextVar[_Journal] = ContextVar("journal")


def _write(target: Any, place: Any, value: Any) -> None:
    journal, old = _journal.get(), target[place]
    journal.append((target, place, old.copy() if type(old) in (np.void, np.ndarray) else old))
    if not len(journal) % _WRITES_A_CHECK and time.thread_time() > journal.deadline:
        raise TimeoutError
    try:
        target[place] = value.held if isinstance(value, _Holder) else value
    except OverflowError:
        target[place] = wrapped(value, 8 * old.itemsize, old.dtype.kind == "i")


class _Lanes:
    """All the values of a loop's index at once."""

    __slots__ = ("start", "stop")

    def __init__(self, start: int, stop: int) -> None:
        self.start, self.stop = start, stop

    def __add__(self, offset: int) -> "_Lanes":
        return _Lanes(self.start + offset, self.stop + offset)

    __radd__ = __add__


class _Holder:
    __slots__ = ("held",)
    held: Any

    def __getitem__(self, place: Any) -> Any:
        value = self.held[place]
        return _READERS[type(value)](value)

    def __setitem__(self, place: Any, value: Any) -> None:
        _write(self.held, place, value)


class _Record(_Holder):
    __slots__ = ()

    def __setattr__(self, field: str, value: Any) -> None:
        _write(self.held, field, value)


@functools.cache
def _record_class(dtype: np.dtype[Any]) -> type[_Record]:
    def field(name: str) -> property:
        read = _READERS[np.ndarray if dtype[name].shape else dtype[name].type]
        return property(lambda record: read(record.held[name]))

    fields = {name: field(name) for name in dtype.names or ()}
    return type("Record", (_Record,), {"__slots__": (), **fields})


_hold = vars(_Holder)["held"].__set__


def _record(value: np.void, kind: type[_Record] | None = None) -> _Record:
    record = (kind or _record_class(value.dtype))()
    _hold(record, value)
    return record


class _Array(_Holder):
    __slots__ = ("_read",)

    def __init__(self, array: Any) -> None:
        self.held = array
        self._read: Callable[[Any], Any] = _READERS[array.dtype.type]
        if array.dtype.names:
            self._read = functools.partial(_record, kind=_record_class(array.dtype))

    def __getitem__(self, place: Any) -> Any:
        if type(place) is _Lanes:
            return self.held[place.start : place.stop].copy()
        value = self.held[place]
        return _Array(value) if type(value) is np.ndarray else self._read(value)

    def __setitem__(self, place: Any, value: Any) -> None:
        _write(self.held, slice(place.start, place.stop) if type(place) is _Lanes else place, value)

    def __len__(self) -> int:
        return len(self.held)

    def __iter__(self) -> Iterator[Any]:
        return map(self.__getitem__, range(len(self.held)))

    @property
    def shape(self) -> Any:
        return self.held.shape

    def copy(self) -> "_Array":
        return _Array(self.held.copy())

    def view(self, kind: "_Cast") -> "_Array":
        return _Array(self.held.view(kind.dtype))

    def __eq__(self, other: object) -> bool:
        raise TypeError("arrays are compared by machine code alone")

    def __bool__(self) -> bool:
        raise TypeError("arrays are tested by machine code alone")


_READERS: dict[type, Callable[[Any], Any]] = {
    np.ndarray: _Array,
    np.void: _record,
    np.bool_: bool,
    np.float32: Single,
    np.float64: float,
    np.uint8: Unsigned8,
    np.uint16: Unsigned16,
    np.uint32: Unsigned32,
    **dict.fromkeys([np.uint64, np.ulonglong], Unsigned),
    **dict.fromkeys([np.int32, np.int64, np.longlong], int),
    **dict.fromkeys([np.int8, np.int16], Short),
}


class _Cast:
    """Stands for a type such as `np.int64`, both as a function and as a dtype."""

    def __init__(self, kind: Any) -> None:
        self.dtype: np.dtype[Any] = np.dtype(kind)
        self._integer = self.dtype.kind in "iu"
        self._form = 8 * self.dtype.itemsize, self.dtype.kind == "i"
        self._make = {np.float32: single, np.float64: Double}.get(kind, _READERS[kind])

    def __call__(self, value: Any) -> Any:
        return self._make(wrapped(value, *self._form) if self._integer else value)


def _through_numpy(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *arguments: _inward(function(*_outward(arguments)))


_IN_LIBM = ("exp", "log", "log2", "log10", "log1p", "sqrt", "tanh")
_MATH = SimpleNamespace(
    **{name: getattr(math, name) for name in ("inf", "pi", "floor", "ceil", "isnan", "isinf")},
    **{name: from_libm(name, {Single}) for name in _IN_LIBM},
)
_NUMPY = SimpleNamespace(
    inf=np.inf,
    nan=np.nan,
    bool_=_Cast(np.bool_),
    **{kind.__name__: _Cast(kind) for kind in _READERS if issubclass(kind, np.number)},
    **{name: from_libm(name) for name in _IN_LIBM},
    **{
        name: _through_numpy(getattr(np, name))
        for name in ("empty", "zeros", "full", "arange", "rint", "sign", "floor", "ceil", "isnan")
    },
)


def _each(convert: Callable[[Any], Any], values: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple.__new__(type(values), map(convert, values))


def _inward(value: Any) -> Any:
    """An argument or a constant, as a kernel sees it."""
    if isinstance(value, tuple):
        return _each(_inward, value)
    if type(value) in _READERS:
        return _READERS[type(value)](value)
    if value is np or value is math:
        return _NUMPY if value is np else _MATH
    if isinstance(value, ModuleType) and value.__name__.startswith("stream_pefhc"):
        return _Module(value)
    return getattr(value, "uncompiled", value)


def _outward(value: Any) -> Any:
    if isinstance(value, tuple):
        return _each(_outward, value)
    if isinstance(value, _Holder):
        return value.held
    if type(value) is Single:
        return np.float32(value)
    return int(value) if isinstance(value, Short | Unsigned | Unsigned32) else value


class _Module:
    def __init__(self, module: ModuleType) -> None:
        self._module = module

    def __getattr__(self, name: str) -> Any:
        setattr(self, name, _inward(getattr(self._module, name)))
        return getattr(self, name)


def uncompiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """The same code, with counterparts for the globals that it names."""
    code, names = function.__code__, function.__globals__
    inside = {name: _inward(names[name]) for name in code.co_names if name in names}
    inside["lanes"] = lambda count: (_Lanes(0, count),) if count else ()
    return FunctionType(code, BUILTINS | inside, argdefs=_inward(function.__defaults__))


def run(kernel: Any, arguments: tuple[Any, ...], seconds: float) -> Any:
    """Gives up after so much CPU time."""
    journal = _Journal()
    journal.deadline = time.thread_time() + seconds
    token = _journal.set(journal)
    try:
        result = _outward(kernel.uncompiled(*_inward(arguments)))
    except Exception as error:
        for target, place, old in reversed(journal):
            if not isinstance(target, np.ndarray) or target.flags.writeable:
                target[place] = old
        raise GaveUpError(kernel.__name__) from error
    finally:
        _journal.reset(token)
    return float(result) if isinstance(result, np.float32) else result
