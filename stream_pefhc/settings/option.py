"""How a setting is declared."""

import dataclasses
from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}


def duration(text: str) -> float:
    """Seconds from `90`, `90s`, `30m`, `48h` or `7d`."""
    text = text.strip().lower()
    if text[-1:] in _SECONDS:
        return float(text[:-1]) * _SECONDS[text[-1]]
    return float(text)


def spell_duration(seconds: float) -> str:
    unit = next((unit for unit in "hm" if seconds and seconds % _SECONDS[unit] == 0), "s")
    return f"{seconds / _SECONDS[unit]:g}{unit}"


def option(
    default: T,
    help: str,
    *,
    parse: Callable[[str], Any] | None = None,
    within: tuple[float, float] | None = None,
    secret: bool = False,
) -> T:
    """A field that is also a flag, a `PEFHC_*` variable and a row of the reference page."""
    metadata = {"help": help, "parse": parse, "within": within, "secret": secret}
    return dataclasses.field(default=default, repr=not secret, metadata=metadata)
