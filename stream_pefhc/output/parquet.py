"""Parquet, through pyarrow.

A file has one schema, which is known only when every record has been seen. So each batch waits in a
temporary file with the types that it has, and at the end all are brought to common ones.
"""

import pickle
import tempfile
import typing
from collections import defaultdict
from collections.abc import Iterator
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet

from stream_pefhc.engine.events import Events
from stream_pefhc.output.columns import OTHER_FIELDS, InputColumns, event_rows, own_fields
from stream_pefhc.output.writers import Writer
from stream_pefhc.records.json_text import as_plain_text
from stream_pefhc.records.notes import Notes

_GROUP_BYTES = 16 * 2**20
_SCALARS = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}
_MISFITS = (pa.ArrowException, OverflowError, TypeError, ValueError)


class ParquetWriter(Writer):
    writes_at_close = True

    def __init__(self, file: IO[bytes], emit: str, fields: dict[str, Any], notes: Notes) -> None:
        super().__init__(file, emit)
        self._fields = {name: _arrow_type(hint) for name, hint in fields.items()}
        self._declared = notes.column_types
        self._input = InputColumns()
        self._types: defaultdict[str, set[Any]] = defaultdict(set)
        self._waiting = tempfile.TemporaryFile()  # noqa: SIM115 (it lasts until `close`)
        self._batches = 0

    def write(self, events: Events) -> None:
        values, records = event_rows(events, self._emit)
        if not values:
            return
        rows = list(map(own_fields, records))
        self._input.see(records, rows)
        own = {
            name: _array([row.get(name) for row in rows], self._declared.get(name))
            for name in self._input.names
        }
        for name, column in own.items():
            self._types[name].add(column.type)
        added = {n: _array([v.get(n) for v in values], type) for n, type in self._fields.items()}
        if self._input.overflowed:
            added[OTHER_FIELDS] = _texts(list(map(self._input.others, rows)))
        pickle.dump((len(values), own, added), self._waiting)
        self._batches += 1

    def close(self) -> None:
        own = {name: _common(types) for name, types in self._types.items()}
        added = self._fields | ({OTHER_FIELDS: pa.string()} if self._input.overflowed else {})
        names = self._input.after(added)
        added = {field: added[field] for field in names}
        schema = pa.schema([*own.items(), *zip(names.values(), added.values(), strict=True)])
        with self._waiting, pyarrow.parquet.ParquetWriter(self._file, schema) as writer:
            group, size = [], 0
            for columns in self._columns(own, added):
                group.append(pa.record_batch(columns, schema=schema))
                size += group[-1].nbytes
                if size > _GROUP_BYTES:
                    writer.write_table(pa.Table.from_batches(group))
                    group, size = [], 0
            if group:
                writer.write_table(pa.Table.from_batches(group))
        self._file.flush()

    def _columns(self, *types: dict[str, Any]) -> Iterator[list[Any]]:
        """Each batch's columns, in the input's and the event's final types."""
        self._waiting.seek(0)
        for _ in range(self._batches):
            height, *parts = pickle.load(self._waiting)
            yield [
                _as(part[name], type) if name in part else pa.nulls(height, type)
                for part, wanted in zip(parts, types, strict=True)
                for name, type in wanted.items()
            ]


def _arrow_type(hint: Any) -> Any:
    """Objects are written as JSON text."""
    if typing.get_origin(hint) is list and (member := typing.get_args(hint)[0]) in _SCALARS:
        return pa.list_(_SCALARS[member])
    return _SCALARS.get(hint, pa.string())


def _array(values: list[Any], wanted: Any = None) -> Any:
    """In the wanted type or in their own. What has objects in it, or is mixed, becomes text."""
    kinds = set(map(type, values)) - {type(None)}
    mixed = len(kinds) > 1 and kinds != {int, float}
    if wanted is None and (mixed or dict in kinds):
        return _texts(values)
    try:
        array = pa.array(values, wanted)
    except _MISFITS:
        return _texts(values)
    return _texts(values) if wanted is None and "struct" in str(array.type) else array


def _texts(values: list[Any]) -> Any:
    texts = [value if value is None else as_plain_text(value) for value in values]
    return pa.array(texts, pa.string())


def _common(types: set[Any]) -> Any:
    schemas = [pa.schema([("column", type)]) for type in types]
    try:
        common = pa.unify_schemas(schemas, promote_options="permissive").types[0]
    except pa.ArrowException:
        return pa.string()
    return pa.string() if pa.types.is_null(common) else common


def _as(array: Any, type: Any) -> Any:
    if array.type == type:
        return array
    return _texts(array.to_pylist()) if type == pa.string() else array.cast(type, safe=False)
