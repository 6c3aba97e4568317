"""Files that hold a table of records: delimited text, workbooks and Parquet."""

from collections.abc import Callable, Iterator, Sequence

from stream_pefhc.errors import InputError
from stream_pefhc.records import limits
from stream_pefhc.records.grids import Grid, Rows, grid_items
from stream_pefhc.records.headers import (
    DELIMITERS,
    Header,
    inferred_header,
    named_header,
    single_column,
)
from stream_pefhc.records.items import Item
from stream_pefhc.records.notes import Notes
from stream_pefhc.records.parquet import parquet_grid
from stream_pefhc.records.rows import RowReader
from stream_pefhc.records.streams import HEAD_LINES, Binary, Stream
from stream_pefhc.records.workbooks import read_sheets
from stream_pefhc.settings.inputs import InputSettings

Reopen = Callable[[], Iterator[Stream]]
"""Gives the same stream from its start, or nothing if it is a pipe."""


def delimited_items(
    stream: Stream, reopen: Reopen, settings: InputSettings, notes: Notes
) -> Iterator[list[Item]]:
    header = _await_header(stream, settings)
    if header.given and not limits.is_unicode(header.line):
        raise InputError(limits.NOT_TEXT)

    def again() -> Iterator[Rows]:
        for twin in reopen():
            yield from RowReader(twin, header)

    grid = Grid(stream.name, header.names, RowReader(stream, header), again)
    return grid_items(grid, settings, notes)


def _await_header(stream: Stream, settings: InputSettings) -> Header:
    """A pipe that pauses is not kept waiting once it has shown a row with several cells."""
    while not (header := named_header(lines := stream.head(), settings)):
        enough = stream.ended or len(lines) >= HEAD_LINES or len(stream.text) > limits.MAX_MESSAGE
        if enough:
            return _unnamed_header(lines, DELIMITERS)
        if stream.would_wait() and (header := inferred_header(lines)):
            wanted = settings.text_field or "1"
            # A title above the header has no values, and a header alone cannot be told from it.
            if wanted.isdecimal() and (len(lines) > 1 or not header.given):
                return header
        stream.read()
    return header


def _unnamed_header(lines: Sequence[str], delimiters: str) -> Header:
    return inferred_header(lines, delimiters) or single_column(lines)


def binary_items(file: Binary, settings: InputSettings, notes: Notes) -> Iterator[list[Item]]:
    if file.format == "parquet":
        yield from grid_items(parquet_grid(file, notes.column_types), settings, notes)
        return
    # Sheets of notes or totals often lie beside those with the records.
    sheets = read_sheets(file)
    headers = [named_header(sheet.head, settings, "\t") for sheet in sheets]
    if sheets and not any(headers):
        largest = max(range(len(sheets)), key=lambda at: sheets[at].height)
        headers[largest] = _unnamed_header(sheets[largest].head, "\t")
    for sheet, header in zip(sheets, headers, strict=True):
        if header:
            yield from grid_items(sheet.grid(header), settings, notes)
        else:
            cause = f"{sheet.name}: no header names a text column, so this sheet is not read"
            notes.fault("of the sheets not read", cause)
