"""`pefhc dedup --report`: the dashboard's view of one run, as a file."""

import heapq
import time
from collections import Counter
from pathlib import Path

from stream_pefhc.dashboard.page import render
from stream_pefhc.dashboard.view import (
    SHOWN_GROUPS,
    TREE_LIMITS,
    Bar,
    Chart,
    GroupRow,
    Latest,
    Tile,
    View,
    counted,
    percentage,
    shortened,
    window_tiles,
)
from stream_pefhc.engine.engine import Engine
from stream_pefhc.engine.events import Events, Figures, Group

_MOST_BARS = 120
_KEPT_GROUPS = 200
"""More than are shown, since a delete or a merge can shrink one of the largest."""
_CLUSTERS = 60


class Report:
    """Holds the same few hundred events however long the run is."""

    def __init__(self) -> None:
        self._began = time.monotonic()
        self._counts = Counter[str]()
        self._routes = Counter[str]()
        self._latest = Latest()
        self._step = 1
        self._duplicates = Counter[int]()
        self._open: dict[str, Group] = {}
        self._closed: list[Group] = []

    def add(self, events: Events) -> None:
        self._add_to_chart([verdict["status"] == "duplicate" for verdict in events.verdicts])
        self._counts.update(
            rejected=len(events.rejected), skipped=events.skipped, deleted=events.deleted
        )
        self._routes.update(pair["route"] for pair in events.pairs)
        self._latest.add_pairs(events.pairs)
        self._latest.add_rejected(events.rejected)
        if events.groups:
            self._add_groups(events.groups)

    def write(self, path: Path, engine: Engine) -> None:
        engine.explain(self._latest.kept())
        view = self.view(engine.figures())
        tree = engine.tree(max_clusters=_CLUSTERS, **TREE_LIMITS)
        path.write_text(render({"view": view, "tree": tree}), encoding="utf-8")

    def view(self, figures: Figures) -> View:
        counts, seconds = self._counts, time.monotonic() - self._began
        records, duplicates = counts["records"], self._duplicates.total()
        routes = ", ".join(
            f"{route}\N{NO-BREAK SPACE}{n:,}" for route, n in self._routes.most_common()
        )
        others = f"{counts['skipped']:,} skipped, {counts['deleted']:,} deleted"
        return View(
            source="Report of one run",
            status=time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime()),
            healthy=True,
            tiles=[
                Tile("Records", f"{records:,}", f"in {seconds:,.1f} s"),
                Tile("New", f"{records - duplicates:,}", "left for a reader"),
                Tile("Duplicates", percentage(duplicates, records), counted(duplicates, "record")),
                Tile("Pairs", f"{self._routes.total():,}", routes),
                Tile("Rejected", f"{counts['rejected']:,}", others, counts["rejected"] > 0),
                *window_tiles(figures),
            ],
            chart=self._chart(),
            workers=[],
            groups=[
                GroupRow(
                    id=group["group"],
                    text=shortened(group["wordings"][0]["text"]),
                    count=group["size"],
                    words=group["verbs"] + group["nouns"],
                    wordings=[shortened(wording["text"]) for wording in group["wordings"][1:]],
                )
                for group in _largest([*self._closed, *self._open.values()], SHOWN_GROUPS)
            ],
            pairs=self._latest.pairs(),
            rejected=self._latest.rejected(),
        )

    def _add_to_chart(self, duplicate: list[bool]) -> None:
        """Bars double in width whenever there would be too many."""
        first = self._counts["records"]
        self._counts["records"] += len(duplicate)
        while self._counts["records"] > self._step * _MOST_BARS:
            narrow, self._duplicates = self._duplicates, Counter()
            for bar, count in narrow.items():
                self._duplicates[bar // 2] += count
            self._step *= 2
        self._duplicates.update(at // self._step for at, it in enumerate(duplicate, first) if it)

    def _chart(self) -> Chart:
        records, step = self._counts["records"], self._step
        bars = []
        for bar, start in enumerate(range(0, records, step)):
            duplicates = self._duplicates[bar]
            bars.append(Bar(start, min(step, records - start) - duplicates, duplicates))
        return Chart(axis="position", step=step, bars=bars)

    def _add_groups(self, groups: list[Group]) -> None:
        """A closed group is set apart, because a later one may take its id."""
        for group in groups:
            if group["closed"]:
                self._open.pop(group["group"], None)
                self._closed.append(group)
            else:
                self._open[group["group"]] = group
        self._closed = _largest(self._closed, SHOWN_GROUPS)
        self._open = {g["group"]: g for g in _largest([*self._open.values()], _KEPT_GROUPS)}


def _largest(groups: list[Group], most: int) -> list[Group]:
    return heapq.nlargest(most, (g for g in groups if g["size"] > 1), key=lambda g: g["size"])
