"""Python's texts, mappings, frames and arrays to records."""

import dataclasses
import secrets
import uuid
from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any

from stream_pefhc.errors import InputError
from stream_pefhc.records import frames, limits, shapes, sources
from stream_pefhc.records.grids import Grid, grid_items
from stream_pefhc.records.items import Item, Record, Rejection
from stream_pefhc.records.maker import as_fields, as_id, as_scope
from stream_pefhc.records.notes import Notes
from stream_pefhc.records.ordering import time_order
from stream_pefhc.records.times import optional_time
from stream_pefhc.settings.inputs import InputSettings

Rows = dict[int, Record]
"""Records by their positions in the input, in the order in which to judge them.

A row whose text is missing has an empty text.
"""


def checked_text(text: Any) -> str:
    if cause := limits.check("text", text):
        raise InputError(cause)
    return str(text)


def checked_id(id: Any) -> str:
    if isinstance(id, Integral | uuid.UUID) and not isinstance(id, bool):
        id = str(id)
    elif isinstance(id, float) and id.is_integer():  # as pandas holds whole numbers beside a gap
        id = as_id(id)
    if cause := limits.check_id(id):
        raise InputError(cause)
    return str(id)


class ObjectReader:
    """A record without an id gets a random one. Whatever is unusable raises InputError."""

    def __init__(self, settings: InputSettings) -> None:
        self._settings = dataclasses.replace(settings, split_sentences=False)
        self._notes, self._kept = Notes(), settings.kept

    def record(
        self,
        text: Any,
        id: Any = None,
        time: Any = None,
        source: Any = None,
        scope: Any = None,
        fields: Mapping[str, Any] | None = None,
    ) -> Record:
        name = uuid.uuid4().hex if frames.present(id) is None else checked_id(id)
        seconds = optional_time(frames.present(time), self._settings.time_format)
        record = Record(name, checked_text(text), seconds, source=sources.publisher(source))
        if scope is not None:
            record.scope = as_scope(frames.present(scope))
        if fields is not None:
            record.fields = as_fields(dict(fields))
        return record

    def rows(self, data: Iterable[Any]) -> Rows:
        """Of a frame, a series, an array, or any other collection of texts and mappings."""
        held = frames.contents(data)
        if isinstance(held, Grid):
            return self._table(held)
        rows = {}
        for position, value in enumerate(data if held is None else held):
            blank = value is None or (isinstance(value, str) and not value.strip())
            try:
                if blank and held is not None:
                    rows[position] = Record(uuid.uuid4().hex, "")
                else:
                    rows[position] = self._value(value)
            except InputError as error:
                raise _refusal(position, str(error)) from None
        return rows

    def _value(self, value: Any) -> Record:
        settings = self._settings
        if not isinstance(value, Mapping):
            if settings.scoped:
                raise InputError(f"a plain text has no field {settings.scope_field!r}")
            return self.record(value, fields=dict.fromkeys(self._kept) or None)
        fields = dict(value)
        roles = (
            self._role(fields, "text", settings.text_field),
            self._role(fields, "id", settings.id_field),
            self._role(fields, "time", settings.time_field),
            self._role(fields, "source", settings.source_field),
            self._role(fields, "scope", settings.scope_field or "none"),
        )
        kept = {name: _look_up(fields, name)[1] for name in self._kept}
        return self.record(*roles, kept or None)

    def _role(self, fields: dict[str, Any], role: str, wanted: str | None) -> Any:
        if wanted is None:
            return fields.get(role)
        if wanted == "none":
            return None
        found, value = _look_up(fields, wanted)
        if not found:
            raise shapes.missing(role, wanted, fields)
        return value

    def _table(self, grid: Grid) -> Rows:
        """A frame is read as a file of its rows would be, and so in order of time."""
        prefix = secrets.token_hex(6)
        items: list[Item] = []
        for batch in grid_items(grid, self._settings, self._notes):
            items += batch
        records = []
        for position, item in enumerate(items):
            if isinstance(item, Rejection):
                if item.cause != limits.EMPTY:
                    raise _refusal(position, item.cause)
                item = Record(item.id or "", "", own_id=item.id is not None)
            assert isinstance(item, Record)
            if not item.own_id:
                item.id, item.own_id = f"{prefix}:{position}", True
            item.original = None
            records.append(item)
        order = time_order(items) if self._settings.order == "time" else range(len(items))
        return {position: records[position] for position in order}


def _look_up(fields: dict[str, Any], name: str) -> tuple[bool, Any]:
    """Whether there is a field with this name or dotted path, and its value."""
    if name in fields:
        return True, frames.present(fields[name])
    for path in shapes.resolve(name, tuple(key for key in fields if isinstance(key, str))):
        return shapes.has(fields, path), frames.present(sources.at(fields, path))
    return False, None


def _refusal(position: int, cause: str) -> InputError:
    return InputError(f"record {position}: {cause}; nothing was added")
