"""What the readers have to tell the user, apart from the records themselves."""

import logging
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

_LOG = logging.getLogger(__name__)
_MOST_CHOICES = 4
_REMIND_EVERY = 100_000


class Notes:
    """A fault that costs no record is said once, and then only counted."""

    def __init__(self, say: Callable[[str], None] = _LOG.warning) -> None:
        self._say = say
        self._said: set[tuple[str, int]] = set()
        self._choices: dict[str, None] = {}
        self.faults = Counter[str]()
        """How often each kind of fault has been met."""
        self.unread: list[str] = []
        """For each file that could not be read to its end, its name and the cause."""
        self.reordered = False
        """Whether the records had to be sorted by time."""
        self.may_vary = False
        """Whether records with other fields may yet come, as in a pipe of JSON."""
        self.column_types: dict[str, Any] = {}
        """The Arrow type of each column that a Parquet file declared."""

    def fault(self, kind: str, message: str) -> None:
        """`kind` completes a count in the summary, as in "3 judged without a time"."""
        self.faults[kind] += 1
        # A worker runs for months, so it is reminded now and then.
        if (turn := (kind, self.faults[kind] // _REMIND_EVERY)) not in self._said:
            self._said.add(turn)
            self._say(message)

    def chose(self, fields: Mapping[str, str | None]) -> None:
        """Which field was read for each of text, id and time."""
        if len(self._choices) <= _MOST_CHOICES:
            parts = (f"{role} from {at}" if at else f"no {role}" for role, at in fields.items())
            self._choices[", ".join(parts)] = None

    def summary(self) -> list[str]:
        lines = [f"Read {choice}" for choice in self._choices]
        if len(lines) > _MOST_CHOICES:
            lines[-1] = "Other records had other fields"
        lines += [f"{count:,} {kind}" for kind, count in self.faults.items()]
        if self.reordered:
            lines.append("The records were put in order of time")
        return lines
