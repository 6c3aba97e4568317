"""Tables as Markdown that also reads well at a terminal."""

import textwrap
from collections.abc import Sequence
from typing import NamedTuple

SIDE_BY_SIDE = ("Paper", "Ours, paper's method", "Ours, default method")


class Table(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""

    def __str__(self) -> str:
        widths = [max(map(len, column)) for column in zip(self.header, *self.rows, strict=True)]
        rule = ["-" * width for width in widths]
        lines = [
            f"| {' | '.join(map(str.ljust, row, widths))} |"
            for row in (self.header, rule, *self.rows)
        ]
        parts = [f"### {self.title}", "\n".join(lines), textwrap.fill(self.note, 100)]
        return "\n\n".join(filter(None, parts)) + "\n"


def cell(*values: float, form: str = ".1f") -> str:
    return " / ".join(format(value, form) for value in values)
