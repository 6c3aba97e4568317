"""Excel and OpenDocument workbooks, through calamine.

calamine holds a sheet as a full rectangle, so a tiny file with one far cell can ask for gigabytes.
It therefore runs in a child process, with caps on memory and time.
"""

import io
import pickle
import re
from collections.abc import Iterator
from datetime import date, datetime
from itertools import islice
from typing import Any, NamedTuple

from stream_pefhc.errors import InputError
from stream_pefhc.records.grids import Grid, Rows, as_text
from stream_pefhc.records.headers import Header
from stream_pefhc.records.isolation import isolated
from stream_pefhc.records.streams import HEAD_LINES, Binary

_LARGEST = 256 * 2**20
_MEMORY = 4 * 2**30
_CPU_SECONDS, _BYTES_A_CPU_SECOND = 10, 2**19
_ROWS = 2_000
_NOT_IN_A_LINE = re.compile(r'[\t\r\n"\0]')
_AS_CSV = "save its sheet as CSV in UTF-8"


class Sheet(NamedTuple):
    name: str
    head: list[str]
    """Its first rows, as lines with tabs, in which a header is found as in a text file."""
    height: int
    chunks: list[bytes]
    """Its rows that are not empty, with their numbers. Pickled, they take a tenth of the memory."""

    def grid(self, header: Header) -> Grid:
        start = self.head.index(header.line) + 1 if header.given else 0
        first = pickle.loads(self.chunks[0])
        names = [as_text(cell).strip() for cell in first[start - 1][1]] if start else header.names
        names += [""] * (len(first[0][1]) - len(names))

        def batches() -> Iterator[Rows]:
            yield first[start:]
            yield from map(pickle.loads, self.chunks[1:])

        return Grid(self.name, names, batches(), batches)


def read_sheets(file: Binary) -> list[Sheet]:
    """Those that are visible and not empty. If there are several, each is `book.xlsx/Sheet`."""
    data = file.content.read(_LARGEST + 1)
    if len(data) > _LARGEST:
        raise InputError(f"it is larger than the limit of {_LARGEST >> 20} MiB; {_AS_CSV}")
    seconds = _CPU_SECONDS + len(data) // _BYTES_A_CPU_SECOND
    too_much = f"the workbook takes too much time or memory to read; {_AS_CSV}"
    sheets = isolated(_read, data, too_much, seconds, _MEMORY)
    return [
        sheet._replace(name=f"{file.name}/{sheet.name}" if len(sheets) > 1 else file.name)
        for sheet in sheets
    ]


def _read(data: bytes) -> list[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [
            _sheet(about.name, book.get_sheet_by_name(about.name))
            for about in book.sheets_metadata
            if (about.typ, about.visible) == (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
        ]
    except CalamineError as error:
        raise InputError(
            f"it is damaged, locked or not a workbook ({error}); save it as CSV in UTF-8"
        ) from None
    return [sheet for sheet in sheets if sheet.height]


def _sheet(name: str, cells: Any) -> Sheet:
    rows = (
        (number, [_plain(cell) for cell in row])
        for number, row in enumerate(cells.iter_rows() if cells.height else (), 1)
        if row.count("") < len(row)
    )
    head: list[str] = []
    chunks, height = [], 0
    while chunk := list(islice(rows, _ROWS)):
        head = head or [
            "\t".join(_NOT_IN_A_LINE.sub(" ", as_text(cell)) for cell in row)
            for _, row in chunk[:HEAD_LINES]
        ]
        chunks.append(pickle.dumps(chunk))
        height += len(chunk)
    return Sheet(name, head, height, chunks)


def _plain(cell: Any) -> Any:
    """A workbook stores every number as a float, with 15 digits."""
    if type(cell) is float and cell.is_integer() and abs(cell) < 1e15:
        return int(cell)
    if type(cell) is date:  # as calamine gives a time at midnight
        return datetime(cell.year, cell.month, cell.day)
    return None if cell == "" else cell
