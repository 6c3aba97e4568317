"""The formats in which `pefhc dedup` writes events."""

from collections.abc import Callable, Iterable
from typing import IO, Literal

import orjson

from stream_pefhc.engine.events import Events
from stream_pefhc.errors import SettingsError
from stream_pefhc.records.encoding import as_it_came
from stream_pefhc.records.items import Item
from stream_pefhc.records.notes import Notes
from stream_pefhc.settings.inputs import InputSettings

Format = Literal["jsonl", "csv", "parquet"]


class Writer:
    """Writes JSON Lines. The writers of tables derive from it."""

    preview: Callable[[list[Item]], None] | None = None
    """Set by a writer that must see the records before its first row."""
    writes_at_close = False
    """Whether nothing has reached the reader until `close` returns."""

    def __init__(self, file: IO[bytes], emit: str) -> None:
        self._file, self._emit = file, emit

    def write(self, events: Events) -> None:
        lines: Iterable[bytes]
        if self._emit == "unique":
            lines = map(as_it_came, events.unique)
        else:
            lines = map(orjson.dumps, getattr(events, self._emit))
        self._file.write(b"\n".join([*lines, b""]))
        self._file.flush()

    def close(self) -> None:
        pass


def open_writer(
    file: IO[bytes], format: Format, emit: str, settings: InputSettings, notes: Notes
) -> Writer:
    if format == "jsonl":
        return Writer(file, emit)
    from stream_pefhc.output.columns import event_types, has_input_columns

    optional = ["fields", "match_fields"] * bool(settings.keep) + ["scope"] * settings.scoped
    fields = event_types(emit, ["revised"] if has_input_columns(emit) else optional)
    if format == "csv":
        from stream_pefhc.output.spreadsheet import CsvWriter

        return CsvWriter(file, emit, fields, notes)
    if file.isatty():
        raise SettingsError("Parquet is binary: send it to a file, as in `> verdicts.parquet`")
    from stream_pefhc.output.parquet import ParquetWriter

    return ParquetWriter(file, emit, fields, notes)
