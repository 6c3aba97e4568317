"""Tables with named columns: of records, of pairs, or of grouped texts."""

import dataclasses
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from stream_pefhc.errors import InputError
from stream_pefhc.records import limits, names
from stream_pefhc.records.decoder import LOOKS_LIKE_JSON, Decoder, load_json
from stream_pefhc.records.items import Item, Rejection
from stream_pefhc.records.json_files import first_line, json_values
from stream_pefhc.records.rows import DELIMITERS, Header, RowReader, find_header, split_header
from stream_pefhc.records.streams import HEAD_LINES, Stream, name_of, open_streams
from stream_pefhc.records.times import date_order
from stream_pefhc.settings.inputs import EncodingSettings, InputSettings

_CLOCK = re.compile(r"\d\d?:\d\d")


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
    """The rows of CSV, TSV or JSON, as they arrive. Columns go by the names in `names.USUAL`.

    A row with an empty or over-long required cell is a Rejection. Raises InputError if the file
    cannot be read.
    """
    wanted = {name: names.USUAL.get(name, (name,)) for name in (*required, *optional)}
    try:
        for stream in open_streams(path, encoding):
            if not (head := stream.head()):
                continue
            read = _json_rows if LOOKS_LIKE_JSON.match(first_line(head)) else _table_rows
            for row in read(stream, wanted, required):
                yield _checked(row, required) if isinstance(row, Row) else row
    except InputError as error:
        raise InputError(f"{name_of(path)}: {error}") from None


def _checked(row: Row, required: Sequence[str]) -> Row | Rejection:
    for name in required:
        if cause := limits.check("row", row.cells.get(name, "")):
            return Rejection(row.place, cause.replace("the text", name, 1).partition(";")[0])
    return row


def _columns(header: Sequence[str], wanted: Mapping[str, Sequence[str]]) -> dict[str, int]:
    return {name: found[0] for name in wanted if (found := names.find(header, wanted[name]))}


def _table_rows(
    stream: Stream, wanted: Mapping[str, Sequence[str]], required: Sequence[str]
) -> Iterator[Row | Rejection]:
    remedy = f"its header needs the columns {', '.join(required)}"
    header = _await_header(stream, [wanted[name] for name in required], remedy)
    columns = _columns(header.names, wanted)
    for rows in RowReader(stream, header):
        for number, cells in rows:
            place = f"{stream.name}:{number}"
            if isinstance(cells, str):
                yield Rejection(place, cells)
            else:
                yield Row(place, {name: cells[position] for name, position in columns.items()})


def _json_rows(
    stream: Stream, wanted: Mapping[str, Sequence[str]], required: Sequence[str]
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


def _await_header(stream: Stream, required: Sequence[Sequence[str]], remedy: str) -> Header:
    def fits(cells: list[str]) -> bool:
        return all(names.find(cells, spellings) for spellings in required)

    while not (header := find_header(lines := stream.head(), fits)):
        if stream.ended or len(lines) >= HEAD_LINES or len(stream.text) > limits.MAX_MESSAGE:
            splits = (split_header(line[:10_000], d) for line in lines[:5] for d in DELIMITERS)
            cells = max(splits, key=len)
            if not limits.is_unicode("".join(cells)):
                raise InputError(limits.NOT_TEXT)
            raise InputError(f"{remedy} (it has: {names.listed(cells)})")
        stream.read()
    if not limits.is_unicode(header.line):
        raise InputError(limits.NOT_TEXT)
    return header


def _spellings(settings: InputSettings, role: str) -> Sequence[str]:
    chosen = getattr(settings, f"{role}_field")
    return () if chosen == "none" else (chosen,) if chosen else names.USUAL[role]


def has_header(lines: Sequence[str], settings: InputSettings) -> bool:
    """Whether text of no stated format is a table. A headline may hold a comma and "title" too."""

    def fits(cells: list[str]) -> bool:
        short = len(cells) > 1 and all(len(cell.split()) <= 4 for cell in cells)
        return short and bool(names.find(cells, _spellings(settings, "text")))

    header = find_header(lines, fits)
    if header is None:
        return any(_lacks_text_column(lines[:5], delimiter) for delimiter in DELIMITERS)
    below = [line for line in lines[lines.index(header.line) + 1 :] if line.strip()]
    known = names.find(header.names, names.USUAL["id"] + names.USUAL["time"])
    return bool(known) or all(header.delimiter in line or '"' in line for line in below[:2])


def _lacks_text_column(lines: Sequence[str], delimiter: str) -> bool:
    """Such a table must be refused, since its rows would pass for plain lines."""
    header, *rows = (split_header(line[:100_000], delimiter) for line in lines)
    return (
        len(header) > 1
        and not any(" " in name for name in header)
        and bool(names.find(header, names.USUAL["id"] + names.USUAL["time"]))
        and {len(row) for row in rows if row} == {len(header)}
    )


def table_items(stream: Stream, settings: InputSettings) -> Iterator[list[Item]]:
    wanted = {role: _spellings(settings, role) for role in names.ROLES}
    remedy = (
        f"it has no column {settings.text_field!r} for --text-field"
        if settings.text_field
        else "no header names a text column; name it with --text-field, or pass "
        "--input-format lines if each line is a text"
    )
    header = _await_header(stream, [wanted["text"]], remedy)
    columns = _columns(header.names, wanted)
    for role in names.ROLES:
        if (chosen := getattr(settings, f"{role}_field")) and wanted[role] and role not in columns:
            raise InputError(
                f"it has no column {chosen!r} for --{role}-field "
                f"(it has: {names.listed(header.names)})"
            )
    text, id, time = columns["text"], columns.get("id"), columns.get("time")
    source = columns.get("source")
    date = next((p for p in names.find(header.names, ["date", "day"]) if p != time), None)
    keys = _keys(header.names)
    decoder = Decoder(settings)
    for rows in RowReader(stream, header):
        if time is not None and settings.time_format == "auto":
            dated = time if date is None else date
            if order := date_order(row[dated] for _, row in rows if not isinstance(row, str)):
                settings = dataclasses.replace(settings, time_format=order)
                decoder = Decoder(settings)
        items: list[Item] = []
        for number, cells in rows:
            place = f"{stream.name}:{number}"
            if isinstance(cells, str):
                items.append(Rejection(place, cells))
                continue
            when = None if time is None else cells[time].strip()
            if date is not None and when is not None and (not when or _CLOCK.match(when)):
                when = f"{cells[date]} {when}"
            name = None if id is None else cells[id].strip()
            fields = dict(zip(keys, cells, strict=True))
            publisher = None if source is None else cells[source]
            items += decoder.record(name, cells[text], when, place, fields, source=publisher)
        yield items


def _keys(header: Sequence[str]) -> list[str]:
    """A name for each column that no other has, so that none is lost from a record."""
    keys: dict[str, None] = {}
    for number, name in enumerate(header, 1):
        while not name or name in keys:
            name = f"{name or 'column'}_{number}"
        keys[name] = None
    return list(keys)
