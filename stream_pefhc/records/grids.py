"""Rows to records, whether they come from CSV, a workbook, Parquet or a data frame."""

import dataclasses
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from stream_pefhc.records import names, sources
from stream_pefhc.records.columns import SAMPLE_ROWS, choose_columns, position, unique_names
from stream_pefhc.records.items import Item, Rejection
from stream_pefhc.records.limits import shown
from stream_pefhc.records.maker import RecordMaker
from stream_pefhc.records.notes import Notes
from stream_pefhc.records.times import date_order, has_day_and_month
from stream_pefhc.settings.inputs import InputSettings, TimeFormat

Rows = Sequence[tuple[int, Sequence[Any] | str]]
"""Each row's number, with as many cells as the header has, or with the cause of its refusal."""

_CLOCK = re.compile(r"\d\d?[:h]\d\d")


class Grid(NamedTuple):
    """A table, once its format has been dealt with."""

    name: str
    header: list[str]
    batches: Iterable[Rows]
    again: Callable[[], Iterable[Rows]] | None = None
    """Reads the rows once more from the start, where that can be done."""


def as_text(cell: Any) -> str:
    """A typed cell as a spreadsheet shows it. A missing value is empty."""
    if type(cell) is str:
        return cell
    if cell is None or (isinstance(cell, float) and cell != cell):
        return ""
    if isinstance(cell, bytes):
        return cell.decode(errors="surrogateescape")
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def grid_items(grid: Grid, settings: InputSettings, notes: Notes) -> Iterator[list[Item]]:
    """The columns are chosen when the first rows have come, since their cells are evidence."""
    reader = None
    for rows in grid.batches:
        if reader is None and any(not isinstance(cells, str) for _, cells in rows):
            reader = _Reader(grid, rows, settings, notes)
        if reader is None:
            yield [Rejection(f"{grid.name}:{number}", str(cause)) for number, cause in rows]
        else:
            yield reader.items(rows)
    if reader is None:
        _Reader(grid, [], settings, notes)  # a misspelt option is an error in an empty table too


class _Reader:
    def __init__(self, grid: Grid, rows: Rows, settings: InputSettings, notes: Notes) -> None:
        self._grid, self._settings, self._notes = grid, settings, notes
        self._maker = RecordMaker(settings, notes)
        self._keys = unique_names(grid.header)
        self._paths = _nested_paths(grid.header, settings)
        header = [*grid.header, *self._paths]
        sample = [self._widened(c) for _, c in rows[:SAMPLE_ROWS] if not isinstance(c, str)]
        columns = [[as_text(row[at]) for row in sample] for at in range(len(header))]
        self._choice = choice = choose_columns(header, columns, settings)
        self._kept = {name: position(header, name, "--keep") for name in settings.kept}
        self._looked_ahead = False
        used = {"text": choice.text, "id": choice.id, "time": choice.time}
        notes.chose({role: None if at is None else shown(header[at]) for role, at in used.items()})

    def items(self, rows: Rows) -> list[Item]:
        text_at, body, _, _, id_at, time_at, day, source, link, scope = self._choice
        assert text_at is not None
        if time_at is not None and self._settings.time_format == "auto":
            self._learn_date_order(rows, time_at if day is None else day)
        name, keys, kept, record = self._grid.name, self._keys, self._kept, self._maker.record
        items: list[Item] = []
        for number, cells in rows:
            place = f"{name}:{number}"
            if isinstance(cells, str):
                items.append(Rejection(place, cells))
                continue
            original = dict(zip(keys, cells, strict=True))
            if self._paths:
                cells = self._widened(cells)
            text = as_text(cells[text_at])
            if body is not None and not text.strip():
                text = as_text(cells[body])
            when = None if time_at is None else as_text(cells[time_at]).strip()
            if day is not None and when is not None and (not when or _CLOCK.match(when)):
                when = f"{as_text(cells[day]).removesuffix(' 00:00:00')} {when}"
            items += record(
                None if id_at is None else _id(cells[id_at]),
                text,
                when,
                place,
                original,
                None if source is None else cells[source],
                None if link is None else cells[link],
                None if scope is None else as_text(cells[scope]).strip(),
                {field: cells[at] for field, at in kept.items()} if kept else None,
            )
        return items

    def _widened(self, cells: Sequence[Any]) -> Sequence[Any]:
        return [*cells, *(sources.at(cells[at], path) for at, path in self._paths.values())]

    def _learn_date_order(self, rows: Rows, column: int) -> None:
        """Where 01/02/2024 comes first, a later 25/02/2024 says how to read it."""

        def dates(batch: Rows) -> Iterator[str]:
            return (as_text(cells[column]) for _, cells in batch if not isinstance(cells, str))

        if column >= len(self._keys) or not has_day_and_month(next(filter(None, dates(rows)), "")):
            return
        order: TimeFormat | None = date_order(dates(rows))
        if order is None and self._grid.again and not self._looked_ahead:
            self._looked_ahead = True
            order = next(filter(None, (date_order(dates(b)) for b in self._grid.again())), None)
        if order:
            self._settings = dataclasses.replace(self._settings, time_format=order)
            self._maker = RecordMaker(self._settings, self._notes)


def _id(cell: Any) -> Any:
    """A float is left as it is, so that one too long to have kept its digits is noticed."""
    if isinstance(cell, float) and cell == cell:
        return cell
    id = as_text(cell).strip()
    # An apostrophe keeps a spreadsheet from rounding a long number.
    return id[1:] if id.startswith("'") and id[1:].isdecimal() else id


def _nested_paths(
    header: Sequence[str], settings: InputSettings
) -> dict[str, tuple[int, sources.Path]]:
    """The options that reach into a column of objects, as `user.name` does in Parquet."""
    paths = {}
    for wanted in (*(getattr(settings, f"{role}_field") for role in names.ROLES), *settings.kept):
        if wanted and not names.find(header, [wanted]):
            column, *path = wanted.split(".")
            if path and (found := names.find(header, [column])):
                paths[wanted] = found[0], tuple(path)
    return paths
