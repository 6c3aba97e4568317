"""Cuts CSV and TSV into rows, so that a stray quote cannot swallow the rows after it."""

import csv
from collections.abc import Iterator

from stream_pefhc.records import limits
from stream_pefhc.records.grids import Rows
from stream_pefhc.records.headers import Header
from stream_pefhc.records.streams import Stream

csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_MESSAGE))


class _Unfinished(Exception):
    """A quoted cell runs past the lines that have arrived."""


class RowReader:
    """Quotes are read as CSV's where that gives a row of the header's width, else as text."""

    def __init__(self, stream: Stream, header: Header) -> None:
        self._stream = stream
        self._header = header
        self._delimiter = header.delimiter
        self._width = len(header.names)
        self._padded = header.padded
        self._maybe_unquoted = header.delimiter in ("\t" if header.given else "\t|") and not (
            '"' in header.line if header.given else header.line.startswith('"')
        )
        self._marks = '"\t,;'
        self._lines: list[str] = []
        self._start = 1
        self._no_spans_before = 0

    def __iter__(self) -> Iterator[Rows]:
        given = self._header.given
        below_header = not given and self._width == 1
        header, delimiter, width = self._header.line, self._delimiter, self._width
        for start, arrived in self._stream.lines():
            self._start = start - len(self._lines)
            lines = self._lines = self._lines + arrived
            rows: list[tuple[int, list[str] | str]] = []
            index = 0
            while index < len(lines):
                line, used = lines[index], 1
                if not (given or below_header):
                    below_header = delimiter in line or not line.startswith("# ")
                if given and line.lstrip("\ufeff \t") == header.lstrip("\ufeff \t"):
                    below_header = True  # and again where files were joined
                elif below_header:
                    try:
                        cells, used = (
                            self._quoted(index) if '"' in line else (line.split(delimiter), 1)
                        )
                    except _Unfinished:
                        break
                    if len(line) > limits.MAX_MESSAGE:
                        cells = limits.TOO_LARGE
                    if isinstance(cells, str):
                        rows.append((self._start + index, cells))
                    elif (whole := "".join(cells)) and not whole.isspace():
                        if not whole.isascii() and not limits.is_unicode(whole):
                            cells = limits.NOT_TEXT
                        elif len(cells) != width or self._padded:
                            cells = self._fitted(cells)
                        rows.append((self._start + index, cells))
                index += used
            del lines[:index]
            yield rows

    def _fitted(self, cells: list[str]) -> list[str] | str:
        if self._width == 1:
            return [self._delimiter.join(cells)]
        if self._header.open_ended and len(cells) > self._width:
            cells[self._width - 1 :] = [self._delimiter.join(cells[self._width - 1 :])]
        if self._too_wide(cells):
            return (
                f"it has {len(cells)} cells and the table has {self._width}; "
                f"put quotes around a cell that holds {self._delimiter!r}"
            )
        cells = cells[: self._width] + [""] * (self._width - len(cells))
        return [cell.strip() for cell in cells] if self._padded else cells

    def _too_wide(self, cells: list[str]) -> bool:
        return any(map(str.strip, cells[self._width :]))

    def _quoted(self, index: int) -> tuple[list[str] | str, int]:
        """The cells of the row that starts at this line, and the number of its lines."""
        literal = self._lines[index].split(self._delimiter)
        open_ended = self._width == 1 or self._header.open_ended
        fits = len(literal) == self._width or (open_ended and len(literal) > self._width)
        reader = csv.reader(
            self._following(index, fits),
            delimiter=self._delimiter,
            skipinitialspace=self._padded,
            strict=True,
        )
        try:
            cells = next(reader)
        except csv.Error:
            if fits:  # no spreadsheet wrote this file
                self._marks = '"\t'
        else:
            used = reader.line_num
            if fits and used == 1 and self._maybe_unquoted:
                # A spreadsheet quotes only the cells that need it; other quotes are the author's.
                needed = any(
                    cell != raw and any(mark in cell for mark in self._marks)
                    for cell, raw in zip(cells, literal, strict=False)
                )
                return (cells if needed and len(cells) == self._width else literal), 1
            if used == 1 or len(cells) == self._width or not (fits or self._too_wide(cells)):
                return cells, used
        self._no_spans_before = max(
            self._no_spans_before, self._start + index + reader.line_num - 1
        )
        if fits:
            return literal, 1
        return 'a quote is not closed, or not doubled inside a quoted cell (write it "")', 1

    def _following(self, index: int, fits: bool) -> Iterator[str]:
        yield self._lines[index] + "\n"
        if self._start + index < self._no_spans_before:
            return
        size = 0
        for position in range(index + 1, len(self._lines)):
            line = self._lines[position]
            size += len(line) + 100
            is_a_row = line.count(self._delimiter) == self._width - 1
            if size > limits.MAX_MESSAGE or (fits and is_a_row and self._maybe_unquoted):
                return
            yield line + "\n"
        if not self._stream.ended:
            raise _Unfinished
