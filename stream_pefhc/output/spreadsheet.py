"""CSV that a spreadsheet opens as it was meant."""

import codecs
import csv
import io
import re
from collections.abc import Iterable
from itertools import zip_longest
from typing import IO, Any

from stream_pefhc.engine.events import Events
from stream_pefhc.output.columns import (
    OTHER_FIELDS,
    InputColumns,
    event_rows,
    has_input_columns,
    own_fields,
)
from stream_pefhc.output.writers import Writer
from stream_pefhc.records.items import Item, Record
from stream_pefhc.records.json_text import as_plain_text
from stream_pefhc.records.notes import Notes

# A spreadsheet runs these as formulas, or changes them: it rounds a number of more than 15 digits,
# drops leading zeros, and takes `3-1` for a date and `12E5` for a number.
_AT_RISK = re.compile(
    r"(?!-\d[\d.,]{0,20}(?:[eE][+-]?\d+)?\Z|-\Z)\s*[=+\-@＝＋－＠]|[\t\r]"
    r"|(?:-?\d{16,}|0\d+|\d\d?[-/]\d\d?|\d+[eE]\d+)\Z"
)
_NO_FIELDS: Any = {}


def as_cell(value: Any) -> str:
    """An apostrophe goes before what a spreadsheet would not leave as it is."""
    if type(value) is not str:
        if value is None:
            return ""
        if type(value) is float:
            return "" if value != value else repr(value)
        value = as_plain_text(value)
    return f"'{value}" if _AT_RISK.match(value) else value


class CsvWriter(Writer):
    """UTF-8 with a byte-order mark, without which Excel reads another encoding."""

    def __init__(self, file: IO[bytes], emit: str, fields: Iterable[str], notes: Notes) -> None:
        super().__init__(file, emit)
        self._fields, self._notes = list(fields), notes
        self._input = InputColumns()
        self._started = False
        self._has_others = False
        if has_input_columns(emit):
            self.preview = self._see

    def write(self, events: Events) -> None:
        values, records = event_rows(events, self._emit)
        if not values:
            return
        rows = [] if self._started else [self._start()]
        names, fields = self._input.names, self._fields
        for value, own in zip_longest(values, map(own_fields, records), fillvalue=_NO_FIELDS):
            row = [*map(own.get, names), *map(value.get, fields)]
            rows.append([*row, self._input.others(own)] if self._has_others else row)
        self._write_rows(rows)

    def close(self) -> None:
        if not self._started:
            self._write_rows([self._start()])

    def _see(self, batch: list[Item]) -> None:
        if not self._started:
            records = [item for item in batch if isinstance(item, Record)]
            self._input.see(records, map(own_fields, records))

    def _start(self) -> list[Any]:
        """The header. Later objects in a pipe may have fields that the first ones lacked."""
        self._started = True
        self._has_others = bool(self.preview) and (self._input.overflowed or self._notes.may_vary)
        added = self._input.after([*self._fields, *[OTHER_FIELDS] * self._has_others])
        self._fields = [field for field in self._fields if field in added]
        self._file.write(codecs.BOM_UTF8)
        return [*self._input.names, *added.values()]

    def _write_rows(self, rows: list[list[Any]]) -> None:
        csv.writer(text := io.StringIO()).writerows(map(as_cell, row) for row in rows)
        self._file.write(text.getvalue().encode(errors="backslashreplace"))
        self._file.flush()
