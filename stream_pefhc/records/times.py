"""Times in their usual spellings, as seconds since 1970. A time without a zone is in UTC."""

import contextlib
import re
from collections.abc import Iterable
from datetime import UTC, date, datetime

from stream_pefhc.errors import InputError
from stream_pefhc.records.limits import ROUNDED, shown
from stream_pefhc.records.written_dates import Allowance, written_date
from stream_pefhc.settings.inputs import TimeFormat

_EARLIEST, _LATEST = -62_135_510_400.0, 253_402_214_400.0  # what datetime can write back
_EPOCH = datetime(1970, 1, 1)
_SPREADSHEET_DAYS_TO_1970 = 25_569
_ABSENT = frozenset({"", "-", "na", "n/a", "#n/a", "nan", "nat", "none", "null", "\\n"})

_NUMBER = re.compile(r"-?\d+([.,]\d+)?([eE][+-]?\d+)?", re.ASCII)
_PACKED_DATE = re.compile(r"((?:19|20)\d\d[01]\d[0-3]\d)(\d{4}|\d{6})?", re.ASCII)
_DAY_AND_MONTH = re.compile(r"(?<![\d:./-])(\d\d?)([/.-]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])\.?,?")
_X_DATE = re.compile(r"\w{3} (\w{3}) (\d\d) (\d\d:\d\d:\d\d) ([+-]\d{4}) (\d{4})")
_MONTHS = "JanFebMarAprMayJunJulAugSepOctNovDec"


def parse_time(value: object, time_format: TimeFormat = "auto") -> float:
    """Raises InputError for what is no time, or could be either of two."""
    seconds = optional_time(value, time_format)
    if seconds is None:
        raise _unreadable(value)
    return seconds


def optional_time(
    value: object, time_format: TimeFormat = "auto", allowance: Allowance | None = None
) -> float | None:
    """As `parse_time`, but None for the usual ways to write that there is no time."""
    try:
        if isinstance(value, str):
            if value[4:5] == "-":
                try:
                    seconds = _seconds(datetime.fromisoformat(value))
                except ValueError:
                    seconds = None
                if seconds is not None and _EARLIEST <= seconds <= _LATEST:
                    return seconds
            if len(value) > 100:
                raise ValueError(value)
            seconds = _from_text(value.strip(), time_format, allowance)
        elif isinstance(value, int | float) and not isinstance(value, bool):
            seconds = _from_number(value, time_format)
        elif isinstance(value, date):
            seconds = _seconds(datetime.fromisoformat(value.isoformat()))
        elif value is None:
            return None
        else:
            raise ValueError(value)
    except (ValueError, ArithmeticError):
        raise _unreadable(value) from None
    if seconds is not None and not _EARLIEST <= seconds <= _LATEST:
        raise _unreadable(value)
    return seconds


def looks_like_time(text: str, english: bool = False) -> bool:
    """Whether it is a date with a year, in whichever order. A bare number is not taken for one.

    With `english`, other languages are not tried: to rule them all out takes two seconds.
    """
    if not 6 <= len(text) <= 70 or _NUMBER.fullmatch(text) or sum(map(str.isdigit, text)) < 4:
        return False
    for time_format in ("day-first", "month-first"):
        with contextlib.suppress(InputError):
            return optional_time(text, time_format, Allowance(0) if english else None) is not None
    return False


def has_day_and_month(text: str) -> bool:
    """Whether it holds a date such as 01/02/2024, which may be read in two ways."""
    return bool(_DAY_AND_MONTH.search(text[:100]))


def date_order(column: Iterable[str]) -> TimeFormat | None:
    """What a column shows of itself: where 25/03/2024 is a date, 01/02/2024 is in February."""
    orders: set[TimeFormat] = set()
    for cell in filter(None, column):
        if not (found := _DAY_AND_MONTH.search(cell[:100])):
            break
        if (int(found[1]) > 12) != (int(found[3]) > 12):
            orders.add("day-first" if int(found[1]) > 12 else "month-first")
    return orders.pop() if len(orders) == 1 else None


def format_time(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat().replace("+00:00", "Z")


def _unreadable(value: object) -> InputError:
    return InputError(
        f"{shown(value)} is not a date and time; write it like 2024-02-01T09:30:00Z, "
        "or pass --time-field with another field or with `none`"
    )


def _seconds(moment: datetime) -> float:
    return moment.timestamp() if moment.tzinfo else (moment - _EPOCH).total_seconds()


def _from_number(number: float, time_format: TimeFormat) -> float:
    if time_format == "seconds":
        return float(number)
    if time_format == "milliseconds":
        return number / 1000
    if time_format == "spreadsheet":
        return round((number - _SPREADSHEET_DAYS_TO_1970) * 86_400.0, 3)
    # From 1973 to 5138, the ranges of seconds, milli-, micro- and nanoseconds do not overlap.
    if 1e8 <= number < 1e11:
        return float(number)
    if 1e12 <= number < 1e13:
        return number / 1000
    if packed := _PACKED_DATE.fullmatch(str(number)):
        return _seconds(datetime.fromisoformat(f"{packed[1]}T{packed[2] or '00'}"))
    for unit in (1, 10**3, 10**6, 10**9):
        if abs(number) < 10**11 * unit:
            return number / unit
    raise ValueError(number)


def _from_text(text: str, time_format: TimeFormat, allowance: Allowance | None) -> float | None:
    if text.isdigit() and len(text) > 5:
        return _from_number(int(text), time_format)
    if text.lower() in _ABSENT:
        return None
    if not _NUMBER.fullmatch(text):
        return _from_date(text, time_format, allowance)
    number = float(text.replace(",", "."))
    if ROUNDED.fullmatch(text):
        raise InputError(
            f"the time {shown(text)} has been rounded, as a spreadsheet does; "
            "save the column as whole numbers, or pass --time-field none"
        )
    if 20_000 <= number < 80_000 and time_format not in ("seconds", "milliseconds", "spreadsheet"):
        raise InputError(
            f"the time {shown(text)} may count a spreadsheet's days, or seconds; "
            "pass --time-format spreadsheet or --time-format seconds"
        )
    return _from_number(number, time_format)


def _from_date(text: str, time_format: TimeFormat, allowance: Allowance | None) -> float:
    if (x := _X_DATE.fullmatch(text)) and x[1] in _MONTHS:
        text = f"{x[5]}-{_MONTHS.index(x[1]) // 3 + 1:02}-{x[2]}T{x[3]}{x[4]}"
    elif found := _DAY_AND_MONTH.search(text):
        text = text[: found.start()] + _iso_date(found, time_format) + text[found.end() :]
    try:
        return _seconds(datetime.fromisoformat(text))
    except ValueError:
        moment = written_date(text, allowance)
    if moment is None:
        raise ValueError(text)
    return _seconds(moment)


def _iso_date(found: re.Match[str], time_format: TimeFormat) -> str:
    first, second, year = int(found[1]), int(found[3]), int(found[4])
    if time_format in ("day-first", "month-first"):
        day_first = time_format == "day-first"
    elif max(first, second) > 12 or first == second or found[2] == ".":
        day_first = second <= 12
    else:
        raise InputError(
            f"the date {shown(found[0])} may have its day or its month first; "
            "pass --time-format day-first or --time-format month-first"
        )
    if len(found[4]) == 2:
        year += 2000 if year < 69 else 1900
    return (date(year, second, first) if day_first else date(year, first, second)).isoformat()
