"""The values that a format gave to a checked record. Every format ends here."""

from typing import Any

import orjson

from stream_pefhc.errors import InputError
from stream_pefhc.records import limits, sources
from stream_pefhc.records.documents import split_document
from stream_pefhc.records.items import Item, Record, Rejection
from stream_pefhc.records.json_text import dump_json
from stream_pefhc.records.notes import Notes
from stream_pefhc.records.times import optional_time
from stream_pefhc.records.written_dates import Allowance
from stream_pefhc.settings.inputs import InputSettings

_EXACT_FLOATS = 2**53


class RoundedId(InputError):
    """The id has lost its last digits, so other records may share it."""


class RecordMaker:
    def __init__(self, settings: InputSettings, notes: Notes) -> None:
        self._notes = notes
        self._time_format = settings.time_format
        self._split = settings.split_sentences
        self.longest = limits.MAX_MESSAGE if self._split else limits.MAX_TEXT
        self.allowance: Allowance | None = None
        """Bounds the work on one message's dates."""

    def record(
        self,
        id: Any,
        text: Any,
        time: Any,
        place: str,
        original: bytes | dict[str, Any] | None,
        source: Any = None,
        link: Any = None,
        scope: Any = None,
        fields: dict[str, Any] | None = None,
    ) -> list[Item]:
        """The record, its sentences or its rejection. A bad time does not cost the record."""
        own = None
        try:
            if type(id) is str and "+" not in id:
                own = id or None
            elif id is not None:
                own = self._id(id, place)
            if cause := limits.check(own or place, text, self.longest):
                raise InputError(cause)
            record = Record(own or place, text, None, place, original, own is not None)
            if scope is not None:
                record.scope = as_scope(scope)
            if fields is not None:
                record.fields = as_fields(fields)
        except InputError as error:
            return [Rejection(place, str(error), None if limits.check_id(own or "") else own)]
        if time is not None:
            record.time = self.time(time, place)
        if source is not None:
            record.source = sources.publisher(source)
        if type(link) is str and not limits.check_id(link):
            record.link = link
        return split_document(record) if self._split else [record]

    def time(self, value: Any, place: str) -> float | None:
        try:
            return optional_time(value, self._time_format, self.allowance)
        except InputError as error:
            said = f"{place}: {error}. Such records are judged without a time"
            self._notes.fault("judged without a time, which could not be read", said)
            return None

    def _id(self, value: Any, place: str) -> str | None:
        try:
            return as_id(value)
        except RoundedId as error:
            said = f"{place}: {error}. Such records are named by their place"
            self._notes.fault("named by place, since the id was rounded", said)
            return None


def as_id(value: Any) -> str:
    if type(value) is int or (isinstance(value, float) and abs(value) < _EXACT_FLOATS):
        return str(value).removesuffix(".0")
    if not isinstance(value, str | float):
        raise InputError(
            f"the id must be a string or a number, not {limits.shown(value)}; "
            "name another field, or `none`, with --id-field"
        )
    if not isinstance(value, str) or ("+" in value and limits.ROUNDED.fullmatch(value)):
        raise RoundedId(
            f"the id {limits.shown(value)} is a number too long to keep its digits; save it as text"
        )
    return value


def as_scope(value: Any) -> str | None:
    """7 and "7" are one scope. An empty value is the scope of records that have none."""
    if type(value) is bool:
        value = str(value).lower()
    elif type(value) is int or (type(value) is float and abs(value) < _EXACT_FLOATS):
        value = str(value).removesuffix(".0")
    if value is None or value == "":
        return None
    if not isinstance(value, str):
        raise InputError(f"the scope must be a string or a number, not {limits.shown(value)}")
    if cause := limits.check_id(value):
        raise InputError(cause.replace("the id", "the scope"))
    return str(value)


def as_fields(values: dict[str, Any]) -> dict[str, Any]:
    """The kept fields as JSON values, since they are stored with the record."""
    raw = dump_json(values)
    if len(raw) > limits.MAX_KEPT:
        raise InputError(
            f"the kept fields take {len(raw):,} bytes and the limit is {limits.MAX_KEPT:,}; "
            "keep fewer, or use --emit unique or --output-format, which give back every field"
        )
    fields: dict[str, Any] = orjson.loads(raw)
    return fields
