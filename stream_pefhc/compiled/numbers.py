"""Numbers that calculate in Python as they do in a compiled kernel.

Numba widens small integers to 64 bits and mixes float32 with other numbers into float64. Numpy does
neither, so its scalars will not do. Python's own `int`, `float` and `bool` do, with these beside.
"""

import ctypes
from collections.abc import Callable, Container
from typing import Any

import numpy as np

_ROUND = ctypes.c_float
_LIBM = ctypes.CDLL(None)


class Short(int):
    """An int8 or int16, which is small enough to leave a float32 a float32."""

    __slots__ = ()


class Unsigned32(int):
    """Numba gives no sign to its negative, nor to its difference from another unsigned number."""

    __slots__ = ()
    bits = 32

    def __neg__(self) -> int:
        return -int(self) % (1 << self.bits)

    def __sub__(self, other: Any) -> Any:
        result = int(self) - other
        return Unsigned(result % (1 << 64)) if isinstance(other, Unsigned32) else result


class Unsigned16(Unsigned32):
    __slots__ = ()
    bits = 16


class Unsigned8(Unsigned32):
    __slots__ = ()
    bits = 8


class Unsigned(int):
    """A uint64. Sums and products wrap round, and are signed unless both sides are unsigned."""

    __slots__ = ()

    def view(self, kind: Any) -> Any:
        return kind(np.uint64(self).view(kind.dtype).item())


class Double(float):
    """What `np.float64` makes."""

    __slots__ = ()

    def view(self, kind: Any) -> Any:
        return kind(np.float64(self).view(kind.dtype).item())


class Single(float):
    """A float32."""

    __slots__ = ()
    __array_ufunc__ = None  # so that an array leaves its arithmetic with one to the methods here

    def __neg__(self) -> "Single":
        return Single(-float(self))

    def __abs__(self) -> "Single":
        return Single(abs(float(self)))

    def __pow__(self, power: Any) -> Any:  # type: ignore[override]
        """A whole power is multiplied out by squaring, and so stays a float32."""
        if isinstance(power, float):
            result = float(self) ** power
            return single(result) if type(power) is Single else result
        if power < 0:
            return single(1 / self**-power)
        rest = (self * self) ** (power // 2) if power > 1 else Single(1)
        return self * rest if power % 2 else rest


_FIT_SINGLE = {Single, Short, Unsigned8, Unsigned16, bool}


def single(value: float) -> Single:
    return Single(_ROUND(value).value)


def wrapped(value: float, bits: int, signed: bool) -> int:
    half = signed << bits - 1
    return (int(value) + half) % (1 << bits) - half


def _as_single(operate: Callable[[float, Any], Any]) -> Callable[[float, Any], Any]:
    def method(self: float, other: Any) -> Any:
        if type(other) is np.ndarray:
            return getattr(np.array(self, np.float32), operate.__name__)(other)
        result = operate(self, other)
        return Single(_ROUND(result).value) if type(other) in _FIT_SINGLE else result

    return method


def _as_unsigned(operate: Callable[[int, Any], Any]) -> Callable[[int, Any], Any]:
    def method(self: int, other: Any) -> Any:
        result = operate(self, other)
        if result is NotImplemented:
            return result
        if isinstance(other, Unsigned | Unsigned32):
            return Unsigned(result % (1 << 64))
        return wrapped(result, 64, signed=True)

    return method


def _define(kind: type, base: type, convert: Callable[[Any], Any], operations: str) -> None:
    for name in operations.split():
        for method in (f"__{name}__", f"__r{name}__"):
            setattr(kind, method, convert(getattr(base, method)))


_define(Single, float, _as_single, "add sub mul truediv floordiv mod")
_define(Unsigned, int, _as_unsigned, "add sub mul floordiv mod and or xor lshift rshift")


def from_libm(name: str, narrow_for: Container[type] = _FIT_SINGLE) -> Callable[[float], float]:
    """The very function that machine code calls. Numpy's own differ in the last digit."""
    narrow, wide = _LIBM[f"{name}f"], _LIBM[name]
    narrow.argtypes, narrow.restype = [ctypes.c_float], ctypes.c_float
    wide.argtypes, wide.restype = [ctypes.c_double], ctypes.c_double
    return lambda x: Single(narrow(x)) if type(x) in narrow_for else wide(x)


def _unifying(choose: Callable[..., Any]) -> Callable[..., Any]:
    def chosen(*values: Any) -> Any:
        best, kinds = choose(*values), set(map(type, values))
        if Single in kinds:
            return Single(best) if kinds <= _FIT_SINGLE else float(best)
        return float(best) if float in kinds or Double in kinds else best

    return chosen


BUILTINS = {
    "max": _unifying(max),
    "min": _unifying(min),
    "float": lambda x: x if type(x) is Single else float(x),
    "int": lambda x: x if isinstance(x, int) and type(x) is not bool else int(x),
}
