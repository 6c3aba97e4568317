"""Tables whose columns must have given names: of labelled pairs, or of grouped texts."""

import os
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from stream_pefhc.errors import InputError
from stream_pefhc.records import limits, names
from stream_pefhc.records.grids import Grid, as_text
from stream_pefhc.records.headers import DELIMITERS, Header, find_header, split_line
from stream_pefhc.records.items import Rejection
from stream_pefhc.records.json_files import first_line, json_values
from stream_pefhc.records.json_text import LOOKS_LIKE_JSON, load_json
from stream_pefhc.records.parquet import parquet_grid
from stream_pefhc.records.rows import RowReader
from stream_pefhc.records.streams import HEAD_LINES, Binary, Stream, name_of, open_streams
from stream_pefhc.records.workbooks import read_sheets
from stream_pefhc.settings.inputs import EncodingSettings

Wanted = Mapping[str, Sequence[str]]
"""For each column that is asked for, the names that it may have."""


class Row(NamedTuple):
    place: str
    cells: dict[str, str]
    """By the names that were asked for. An optional column that the table lacks is left out."""


def read_table(
    path: str | os.PathLike[str],
    required: Sequence[str],
    optional: Sequence[str] = (),
    encoding: str = EncodingSettings.encoding,
) -> Iterator[Row | Rejection]:
    """The rows of a table or of JSON, as they arrive. Columns go by the names in `names.USUAL`.

    A row with an empty or over-long required cell is a Rejection. Raises InputError if the file
    cannot be read.
    """
    wanted = {name: names.USUAL.get(name, (name,)) for name in (*required, *optional)}
    try:
        for stream in open_streams(path, encoding):
            if isinstance(stream, Binary):
                rows = _grid_rows(_binary_grid(stream, wanted, required), wanted)
            elif not (head := stream.head()):
                continue
            elif LOOKS_LIKE_JSON.match(first_line(head)):
                rows = _json_rows(stream, wanted, required)
            else:
                header = _await_header(stream, wanted, required)
                rows = _grid_rows(
                    Grid(stream.name, header.names, RowReader(stream, header)), wanted
                )
            for row in rows:
                yield _checked(row, required) if isinstance(row, Row) else row
    except InputError as error:
        raise InputError(f"{name_of(path)}: {error}") from None


def _checked(row: Row, required: Sequence[str]) -> Row | Rejection:
    for name in required:
        if cause := limits.check("row", row.cells.get(name, "")):
            return Rejection(row.place, cause.replace("the text", name, 1).partition(";")[0])
    return row


def _columns(header: Sequence[str], wanted: Wanted) -> dict[str, int]:
    return {name: found[0] for name in wanted if (found := names.find(header, wanted[name]))}


def _fits(header: Sequence[str], wanted: Wanted, required: Sequence[str]) -> bool:
    return all(names.find(header, wanted[name]) for name in required)


def _lacking(header: Sequence[str], required: Sequence[str]) -> InputError:
    return InputError(
        f"its header needs the columns {', '.join(required)} (it has: {names.listed(header)})"
    )


def _grid_rows(grid: Grid, wanted: Wanted) -> Iterator[Row | Rejection]:
    columns = _columns(grid.header, wanted)
    for rows in grid.batches:
        for number, cells in rows:
            place = f"{grid.name}:{number}"
            if isinstance(cells, str):
                yield Rejection(place, cells)
            else:
                yield Row(place, {name: as_text(cells[at]) for name, at in columns.items()})


def _binary_grid(file: Binary, wanted: Wanted, required: Sequence[str]) -> Grid:
    if file.format == "parquet":
        grid = parquet_grid(file)
        if not _fits(grid.header, wanted, required):
            raise _lacking(grid.header, required)
        return grid
    sheets = read_sheets(file)
    for sheet in sheets:
        if header := find_header(sheet.head, lambda row: _fits(row, wanted, required), "\t"):
            return sheet.grid(header)
    raise _lacking(sheets[0].head[0].split("\t") if sheets else [], required)


def _json_rows(
    stream: Stream, wanted: Wanted, required: Sequence[str]
) -> Iterator[Row | Rejection]:
    for values in json_values(stream):
        for place, raw in values:
            if not raw:
                continue
            try:
                value = load_json(raw)[0]
                if type(value) is not dict:
                    raise InputError(f"give an object with the fields {', '.join(required)}")
            except InputError as error:
                yield Rejection(place, str(error))
                continue
            cells = ["" if cell is None else str(cell) for cell in value.values()]
            yield Row(place, {n: cells[p] for n, p in _columns(list(value), wanted).items()})


def _await_header(stream: Stream, wanted: Wanted, required: Sequence[str]) -> Header:
    def fits(row: list[str]) -> bool:
        return _fits(row, wanted, required)

    while not (header := find_header(lines := stream.head(), fits)):
        if stream.ended or len(lines) >= HEAD_LINES or len(stream.text) > limits.MAX_MESSAGE:
            cells = max((split_line(line, d) for line in lines[:5] for d in DELIMITERS), key=len)
            if not limits.is_unicode("".join(cells)):
                raise InputError(limits.NOT_TEXT)
            raise _lacking(cells, required)
        stream.read()
    if not limits.is_unicode(header.line):
        raise InputError(limits.NOT_TEXT)
    return header
