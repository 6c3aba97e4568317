"""The counts of one run over files, as the figures of its report."""

import re
import time
from collections import Counter, defaultdict
from collections.abc import Sequence

from stream_pefhc.dashboard.overview import Bar, Chart, Table, TableRow, Tile, percentage
from stream_pefhc.engine.events import Events

_MOST_BARS = 120
_PLACE = re.compile(r"(.*?)(?::[\d.]+)?(?:\[\d+\])*", re.DOTALL)
_OUTCOMES = {
    "new": "Shown",
    "duplicate": "Hidden",
    "replayed": "Replayed",
    "edited": "Edited",
    "rejected": "Rejected",
}


def _input_of(place: str) -> str:
    found = _PLACE.fullmatch(place)
    return found[1] if found else place


class Counts:
    """Replays and edits are counted apart from new and duplicate records, as in the summary."""

    def __init__(self) -> None:
        self._began = time.monotonic()
        self.totals = Counter[str]()
        self._inputs = defaultdict[str, Counter[str]](Counter)
        self._step, self._charted = 1, 0
        self._hidden = Counter[int]()

    def add(self, events: Events) -> None:
        outcomes = events.outcomes()
        self.totals.update(outcomes)
        self.totals.update(
            rejected=len(events.rejected), skipped=events.skipped, deleted=events.deleted
        )
        for record, outcome in zip(events.records, outcomes, strict=True):
            if outcome in _OUTCOMES:
                self._inputs[_input_of(record.place)][outcome] += 1
        for rejected in events.rejected:
            self._inputs[_input_of(rejected["place"])]["rejected"] += 1
        self._add_to_chart(
            [each == "duplicate" for each in outcomes if each in ("new", "duplicate")]
        )

    def summary(self, stories: int) -> list[Tile]:
        counts = self.totals
        new, hidden = counts["new"], counts["duplicate"]
        again = [f"{counts[name]:,} {name}" for name in ("replayed", "edited") if counts[name]]
        later = f"; {counts['released']:,} shown later" * (counts["released"] > 0)
        total = new + hidden + counts["replayed"] + counts["edited"]
        return [
            Tile(
                "Records", f"{total:,}", f"with {' and '.join(again)}" if again else "in this run"
            ),
            Tile("Shown", f"{new:,}", "judged new on arrival"),
            Tile("Hidden", f"{hidden:,}", f"{percentage(hidden, new + hidden)} on arrival{later}"),
            Tile("Stories", f"{stories:,}", "with two records or more"),
        ]

    def tiles(self) -> list[Tile]:
        counts = self.totals
        others = f"{counts['skipped']:,} skipped, {counts['deleted']:,} deleted"
        return [
            Tile(
                "Replayed", f"{counts['replayed']:,}", "had come before, with the same id and text"
            ),
            Tile("Edited", f"{counts['edited']:,}", "had come before, with another text"),
            Tile(
                "Rejected",
                f"{counts['rejected']:,}",
                f"could not be read; {others}",
                counts["rejected"] > 0,
            ),
            Tile("Time", f"{time.monotonic() - self._began:,.1f} s", "for the run"),
        ]

    def inputs(self, named: Sequence[str], unread: Sequence[str]) -> Table:
        """An input that gave nothing is listed too. Each of `unread` begins with its name."""
        silent = [name for name in named if not any(met.startswith(name) for met in self._inputs)]
        rows = []
        for name in [*self._inputs, *silent]:
            causes = [
                each.removeprefix(f"{name}: ") for each in unread if each.startswith(f"{name}: ")
            ]
            state = f"not read to its end: {causes[0]}" if causes else "read"
            figures = [f"{self._inputs.get(name, Counter())[outcome]:,}" for outcome in _OUTCOMES]
            rows.append(TableRow([name, *figures, state], bool(causes)))
        return Table(name="Inputs", columns=["Input", *_OUTCOMES.values(), "State"], rows=rows)

    def chart(self) -> Chart:
        bars = []
        for bar, start in enumerate(range(0, self._charted, self._step)):
            hidden = self._hidden[bar]
            bars.append(Bar(start, min(self._step, self._charted - start) - hidden, hidden))
        return Chart(axis="position", step=self._step, bars=bars)

    def _add_to_chart(self, hidden: list[bool]) -> None:
        """Bars double in width whenever there would be too many."""
        first = self._charted
        self._charted += len(hidden)
        while self._charted > self._step * _MOST_BARS:
            narrow, self._hidden = self._hidden, Counter()
            for bar, count in narrow.items():
                self._hidden[bar // 2] += count
            self._step *= 2
        self._hidden.update(at // self._step for at, it in enumerate(hidden, first) if it)
