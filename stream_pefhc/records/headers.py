"""Finds a table's delimiter and header in its first lines, or finds that it has no header."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from stream_pefhc.records import cells, names
from stream_pefhc.records.columns import unnamed
from stream_pefhc.settings.inputs import InputSettings

DELIMITERS = ",\t;|"

_LONGEST_LINE = 100_000
_THOUSANDS = re.compile(r"\d{1,3},\d\d")


@dataclass(frozen=True)
class Header:
    names: list[str]
    delimiter: str
    line: str
    """The header's own line, or the first row's where the table has no header."""
    given: bool = True
    """False where the table has no header, so that the names are `column_1` and so on."""
    open_ended: bool = False
    """Whether cells beyond the last belong to it: the last is a text that nobody has quoted."""

    @property
    def padded(self) -> bool:
        return self.delimiter + " " in self.line or " " + self.delimiter in self.line


def split_line(line: str, delimiter: str) -> list[str]:
    row = next(csv.reader([line[:_LONGEST_LINE]], delimiter=delimiter, skipinitialspace=True))
    return [cell.strip() for cell in row]


def find_header(
    lines: Sequence[str], fits: Callable[[list[str]], bool], delimiters: str = DELIMITERS
) -> Header | None:
    """The line whose cells fit, below any title. A title may fit too, but has fewer cells."""
    best, best_width, widest_above = None, 0, 0
    for line in lines:
        splits = {d: split_line(line, d) for d in delimiters if len(line) < _LONGEST_LINE}
        widths = {d: sum(map(bool, row)) for d, row in splits.items()}
        for delimiter, row in splits.items():
            width = widths[delimiter]
            # Below a header that was not understood, a cell that says "tweet" is only a cell.
            is_data = line is not lines[0] and (2 < width <= widest_above or _has_values(row))
            if width > best_width and not is_data and fits(row):
                best, best_width = Header(row, delimiter, line), width
        if best_width > 1:
            break
        if not any(map(_has_values, splits.values())):
            widest_above = max(widest_above, *widths.values(), 0)
    return best


def _has_values(row: list[str]) -> bool:
    return any(cell.isdigit() or cell.count(" ") > 8 for cell in row[:2])


def named_header(
    lines: Sequence[str], settings: InputSettings, delimiters: str = DELIMITERS
) -> Header | None:
    """The header that names the text's column, as the user or custom does."""
    wanted = settings.text_field
    by_name = wanted is not None and not wanted.isdecimal()

    def fits(row: list[str]) -> bool:
        if wanted and by_name:
            return bool(names.find(row, [wanted]) or names.find(row, wanted.split(".")[:1]))
        text = names.choose(row).text
        return text is not None and len(row[text].split()) < 4

    header = find_header(lines, fits, delimiters)
    if header is None or by_name:
        return header
    # Without a header, a first row may have the label "tweet" beside a text like those below it.
    rows = [split_line(line, header.delimiter) for line in lines[lines.index(header.line) + 1 :]]
    columns = _columns(rows, len(header.names))
    text = names.choose(header.names).text or 0
    if cells.usual_words(columns[text]) < 3 and any(
        cells.word_count(name) > 3 and cells.holds_prose(column)
        for name, column in zip(header.names, columns, strict=True)
    ):
        return None
    return header


def inferred_header(lines: Sequence[str], delimiters: str = DELIMITERS) -> Header | None:
    """For a table with no header, or with names that are not known. None if it has one column."""
    filled = [line for line in lines if line.strip() and not line.startswith(("sep=", "# "))]
    found = [header for d in delimiters if filled and (header := _layout(filled, d))]
    # Prose is full of commas, so another delimiter that divides every row is the likelier.
    return max(found, default=None, key=lambda h: (len(h.names), h.delimiter != ","))


def single_column(lines: Sequence[str]) -> Header:
    first, *rest = [split_line(line, "\t")[0] for line in lines if line.strip()] or [""]
    line = next(filter(str.strip, lines), "")
    if cells.word_count(first) < 3 and first.isidentifier() and cells.holds_prose(rest):
        return Header([first], ",", line)
    return Header(unnamed(1), ",", line, given=False)


def _layout(lines: Sequence[str], delimiter: str) -> Header | None:
    rows = [split_line(line, delimiter) for line in lines]
    # Titles above the table have a single cell.
    start = next((at for at, row in enumerate(rows[:10]) if sum(map(bool, row)) > 1), None)
    if start is None:
        return None
    first, *below = whole = _whole_rows(lines[start:], delimiter)
    counts = Counter(map(len, whole))
    width = min(
        n for n, count in counts.items() if count >= min(len(whole) / 4, max(counts.values()))
    )
    if width < 2:
        return None
    if _is_header(first, _columns(below, len(first))):
        return Header(first, delimiter, lines[start])
    if start > len(whole) / 4:
        return None
    open_ended = max(counts) > width or cells.holds_prose(_columns(whole, width)[-1])
    return Header(unnamed(width), delimiter, lines[0], given=False, open_ended=open_ended)


def _whole_rows(lines: Sequence[str], delimiter: str) -> list[list[str]]:
    """The rows that are not empty. One with a quoted cell may span several lines."""
    ended = (line[:_LONGEST_LINE] + "\n" for line in lines)
    read = csv.reader(ended, delimiter=delimiter, skipinitialspace=True)
    spanning = [row for raw in read if any(row := [cell.strip() for cell in raw])]
    alone = [row for line in lines if any(row := split_line(line, delimiter))]

    def regularity(rows: list[list[str]]) -> int:
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return max(widths.values(), default=0)

    # In a table that nobody has quoted, an author's own quote swallows the rows below it.
    return max(spanning, alone, key=regularity)


def _is_header(row: list[str], columns: list[list[str]]) -> bool:
    filled = [cell for cell in row if cell]
    if filled == [str(number) for number in range(len(filled))]:
        return True  # as pandas writes columns that have no names
    if any(cells.word_count(cell) > 4 or cells.is_value(cell) for cell in filled):
        return False
    choice = names.choose(row)
    return (choice.id, choice.time) != (None, None) or any(
        cells.holds_values(column) or (cells.word_count(name) < 3 and cells.holds_prose(column))
        for name, column in zip(row, columns, strict=True)
    )


def _columns(rows: Sequence[Sequence[str]], width: int) -> list[list[str]]:
    return [[row[at] for row in rows if len(row) >= width] for at in range(width)]


def is_table(lines: Sequence[str], settings: InputSettings) -> bool:
    """Whether text of no stated format is a table. A headline may hold commas and bars too."""
    named = named_header(lines, settings)
    header = named if named and len(named.names) > 1 else inferred_header(lines)
    if header is None:
        return False
    rest = [line for line in lines[lines.index(header.line) + header.given :] if line.strip()]
    delimiter, choice = header.delimiter, names.choose(header.names)
    known = (choice.id, choice.time) != (None, None)
    if header is named:
        short = all(len(name.split()) <= 4 for name in header.names)
        return short and (known or all(delimiter in line or '"' in line for line in rest[:2]))
    rows = [split_line(line, delimiter) for line in rest]
    columns = _columns(rows, len(header.names))
    if not rows or len(columns[0]) < 0.8 * len(rows):
        return False
    if delimiter == "\t" or any(map(cells.holds_dates, columns)):
        return any(map(cells.holds_prose, columns)) or known
    if delimiter == "," and any(_THOUSANDS.search(line[:20]) for line in rest[:1]):
        return False
    if header.padded and delimiter != "|":
        return False
    return (known and header.given) or any(
        cells.holds_ids(column) or (len(column) > 2 and cells.holds_values(column))
        for column in columns
    )
