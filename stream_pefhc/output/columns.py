"""The columns of a table of events: the input's own, then the event's."""

import types
import typing
from collections.abc import Collection, Iterable, Sequence
from typing import Any, Literal

import orjson

from stream_pefhc.engine.events import Events, Verdict
from stream_pefhc.records.items import Record

_MOST_COLUMNS = 2_000
OTHER_FIELDS = "other_fields"
"""The column for what has none of its own, as one JSON object."""


def has_input_columns(emit: str) -> bool:
    return emit in ("verdicts", "unique")


def event_types(emit: str, optional: Collection[str] = ()) -> dict[str, Any]:
    """Each field of an event with its type, without `| None`. Optional ones only if asked for."""
    event = Verdict if emit == "unique" else typing.get_args(Events.__annotations__[emit])[0]
    hints = typing.get_type_hints(event)
    return {
        name: _plain_type(hint)
        for name, hint in hints.items()
        if name in event.__required_keys__ or name in optional
    }


def _plain_type(hint: Any) -> Any:
    if typing.get_origin(hint) in (typing.Union, types.UnionType):
        return _plain_type(typing.get_args(hint)[0])
    return str if typing.get_origin(hint) is Literal else hint


def event_rows(events: Events, emit: str) -> tuple[Sequence[Any], Sequence[Record]]:
    """The events that make rows, and for verdicts, the record of each."""
    if emit != "unique":
        return getattr(events, emit), events.records if emit == "verdicts" else ()
    verdicts = dict(zip(map(id, events.records), events.verdicts, strict=True))
    return [verdicts.get(id(record), _shown(record)) for record in events.unique], events.unique


def _shown(record: Record) -> dict[str, Any]:
    return {"id": record.id, "text": record.text, "status": "new", "group": record.id}


def own_fields(record: Record) -> dict[str, Any]:
    """A row's cells or an object's fields. A plain line has none."""
    original = record.original
    if isinstance(original, bytes):
        try:
            original = orjson.loads(original)
        except orjson.JSONDecodeError:
            return {}
    return original if isinstance(original, dict) else {}


class InputColumns:
    """Those of all the records that it has seen, in the order in which they came."""

    def __init__(self) -> None:
        self.names: dict[str, None] = {}
        self.overflowed = False
        self.echoed = {"id", "text"}
        """The verdict's fields that the input has under the same name, with the same values."""

    def see(self, records: Iterable[Record], rows: Iterable[dict[str, Any]]) -> None:
        names = self.names
        for record, row in zip(records, rows, strict=True):
            if not row.keys() <= names.keys():
                unseen = [name for name in row if name not in names]
                room = _MOST_COLUMNS - len(names)
                names.update(dict.fromkeys(unseen[:room]))
                self.overflowed |= len(unseen) > room
            if str(row.get("id")) != record.id:
                self.echoed.discard("id")
            if row.get("text") != record.text:
                self.echoed.discard("text")

    def others(self, row: dict[str, Any]) -> dict[str, Any] | None:
        return {name: value for name, value in row.items() if name not in self.names} or None

    def after(self, fields: Iterable[str]) -> dict[str, str]:
        """The column name of each of an event's fields that needs a column."""
        echoed = self.echoed & self.names.keys()
        return names_beside(self.names, [name for name in fields if name not in echoed])


def names_beside(taken: Iterable[Any], fields: Iterable[str]) -> dict[str, str]:
    """A name that the input has, in any letter case, gets the prefix `pefhc_`."""
    used = {str(name).casefold() for name in taken}
    names = {}
    for field in fields:
        name = field
        while name in used:
            name = f"pefhc_{name}"
        names[field] = name
    return names
