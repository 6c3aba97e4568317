"""Dates that are written with words, in any language, through dateutil and dateparser.

dateparser takes a millisecond for a date. So a date's clock is replaced by a stand-in before it is
read, and the few texts that a day then has are remembered.
"""

import functools
import re
import zoneinfo
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone, tzinfo
from typing import Any

_CLOCK = re.compile(r"(?<![\d:+-])(\d\d?)[:h]([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?(?![\d:])")
_YEAR = re.compile(r"(?<![\d+-])\d{4}(?!\d)|-(?:19|20)\d\d(?!\d)")
# dateutil reads GMT+1 as POSIX does, an hour behind; people and JavaScript mean an hour ahead.
_AROUND_OFFSET = re.compile(r"(?:GMT|UTC) ?(?=[+-]\d)|(?<=[+-]\d{4}) [A-Z]+$| ?[(\[].*[)\]]$")
_OFFSET = re.compile(r"[+-](?:0\d|1[0-4]):?[0-5]\d(?![\d:-])(?<!-\d\d-\d{4})")
_ZONE_NAME = re.compile(r"(?<=\s)[(\[]?([A-Z]\w+/[\w/-]+|[A-ZМСК]{1,4})[)\]]?$")
_SPACED_HALF = re.compile(r"\b([ap])\. ?m\.", re.IGNORECASE)
_ZONE_CITIES = {"ET": "New_York", "CT": "Chicago", "MT": "Denver", "PT": "Los_Angeles"}
# The commonest zones, and those whose letters several countries use. dateparser knows the others.
_ZONE_HOURS = {
    **{"UTC": 0, "UT": 0, "GMT": 0, "Z": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2},
    **{"EET": 2, "EEST": 3, "MSK": 3, "МСК": 3, "IST": 5.5, "SGT": 8, "HKT": 8},
    **{"JST": 9, "KST": 9, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13},
    **{"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7},
}
_THAI_YEARS_AHEAD = 543
_REMEMBERED = 8_192

_known: dict[str, datetime | None] = {}


@dataclass
class Allowance:
    """How many more dates one message may have read by dateparser, so that none stalls a worker."""

    left: int = 300


def written_date(text: str, allowance: Allowance | None = None) -> datetime | None:
    """None if it is no date with a year."""
    rest = timedelta()
    if clock := _CLOCK.search(text):
        # The stand-in keeps what "PM", in any language, needs to know about the hour.
        hour = int(clock[1])
        stand_in = hour if hour in (0, 12) or hour > 23 else 1 if hour < 12 else 13
        rest = timedelta(hours=hour - stand_in, minutes=int(clock[2]), seconds=float(clock[3] or 0))
        text = f"{text[: clock.start()]}{stand_in:02}:00{text[clock.end() :]}"
    if text not in _known:
        if len(_known) >= _REMEMBERED:
            _known.clear()
        bare, zone = _without_zone(text)
        moment = _in_english(bare)
        if moment is None and _YEAR.search(bare) and any(map(str.isalpha, bare)):
            if allowance is not None:
                allowance.left -= 1
                if allowance.left < 0:
                    return None
            moment = _in_any_language(bare)
        _known[text] = moment.replace(tzinfo=zone) if moment and zone else moment
    moment = _known.get(text)
    return moment and moment + rest


def _without_zone(text: str) -> tuple[str, tzinfo | None]:
    found = None if _OFFSET.search(text) else _ZONE_NAME.search(text)
    zone: tzinfo | None = None
    if found and found[1] in _ZONE_HOURS:
        zone = timezone(timedelta(hours=_ZONE_HOURS[found[1]]))
    elif found and ("/" in found[1] or found[1] in _ZONE_CITIES):
        name = found[1] if "/" in found[1] else f"America/{_ZONE_CITIES[found[1]]}"
        try:
            zone = zoneinfo.ZoneInfo(name)
        except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
            return text, None
    bare = text[: found.start()] if found and zone else _AROUND_OFFSET.sub("", text)
    return _SPACED_HALF.sub(r"\1m", bare).strip(), zone


def _in_english(text: str) -> datetime | None:
    from dateutil import parser

    try:
        moment = parser.parse(text, default=datetime(4, 1, 1), tzinfos=_offset)
    except (ValueError, ArithmeticError):
        return None
    return None if moment.year == 4 else moment


def _offset(name: str | None, offset: int | None) -> int:
    """Left to itself, dateutil takes a zone that it does not know for UTC."""
    if offset is not None or name is None:
        return offset or 0
    if name.upper() not in _ZONE_HOURS:
        raise ValueError(name)
    return int(_ZONE_HOURS[name.upper()] * 3600)


def _in_any_language(text: str) -> datetime | None:
    try:
        found = _dateparser().get_date_data(text)
    except (ValueError, ArithmeticError, LookupError):
        return None
    moment: datetime | None = found.date_obj
    if moment and found.locale == "th" and moment.year > 2400:
        return moment.replace(year=moment.year - _THAI_YEARS_AHEAD)
    return moment


@functools.cache
def _dateparser() -> Any:
    from dateparser.date import DateDataParser

    # "Yesterday" and a date without a year would depend on the day of the run.
    settings = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
    return DateDataParser(settings=settings, try_previous_locales=True)
