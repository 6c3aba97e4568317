"""Cuts CSV and TSV into rows, so that a stray quote cannot swallow the rows after it."""

import csv
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from stream_pefhc.records import limits
from stream_pefhc.records.streams import Stream

Rows = list[tuple[int, list[str] | str]]
"""Each row's line, with as many cells as the header has, or with the cause of its refusal."""

DELIMITERS = ",\t;|"

csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_MESSAGE))


@dataclass(frozen=True)
class Header:
    names: list[str]
    delimiter: str
    line: str

    @property
    def padded(self) -> bool:
        return self.delimiter + " " in self.line or " " + self.delimiter in self.line


def find_header(lines: Sequence[str], fits: Callable[[list[str]], bool]) -> Header | None:
    """The line whose cells fit, below any title. A title may fit too, but has fewer cells."""
    best, best_width, widest_above = None, 0, 0
    for line in lines:
        splits = {d: split_header(line, d) for d in DELIMITERS if len(line) < 100_000}
        widths = {d: sum(map(bool, cells)) for d, cells in splits.items()}
        for delimiter, cells in splits.items():
            width = widths[delimiter]
            # Below a header that was not understood, a cell that says "tweet" is only a cell.
            is_data = line is not lines[0] and (2 < width <= widest_above or _has_values(cells))
            if width > best_width and not is_data and fits(cells):
                best, best_width = Header(cells, delimiter, line), width
        if best_width > 1:
            break
        if not any(map(_has_values, splits.values())):
            widest_above = max(widest_above, *widths.values(), 0)
    return best


def _has_values(cells: list[str]) -> bool:
    return any(cell.isdigit() or cell.count(" ") > 8 for cell in cells[:2])


def split_header(line: str, delimiter: str) -> list[str]:
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    return [cell.strip() for cell in cells]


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
        self._maybe_unquoted = header.delimiter == "\t" and '"' not in header.line
        self._marks = '"\t,;'
        self._lines: list[str] = []
        self._start = 1
        self._no_spans_before = 0

    def __iter__(self) -> Iterator[Rows]:
        below_header = False
        header, delimiter, width = self._header.line, self._delimiter, self._width
        for start, arrived in self._stream.lines():
            self._start = start - len(self._lines)
            lines = self._lines = self._lines + arrived
            rows: Rows = []
            index = 0
            while index < len(lines):
                line, used = lines[index], 1
                if line.lstrip("\ufeff \t") == header.lstrip("\ufeff \t"):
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
        if self._too_wide(cells):
            return (
                f"it has {len(cells)} cells and the header has {self._width}; "
                f"put quotes around a cell that holds {self._delimiter!r}"
            )
        cells = cells[: self._width] + [""] * (self._width - len(cells))
        return [cell.strip() for cell in cells] if self._padded else cells

    def _too_wide(self, cells: list[str]) -> bool:
        return any(map(str.strip, cells[self._width :]))

    def _quoted(self, index: int) -> tuple[list[str] | str, int]:
        """The cells of the row that starts at this line, and the number of its lines."""
        literal = self._lines[index].split(self._delimiter)
        fits = len(literal) == self._width or self._width == 1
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
