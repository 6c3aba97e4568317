"""`pefhc dedup --report`: the page for one run, as a file that holds its records."""

import secrets
import time
from collections.abc import Sequence
from pathlib import Path

from stream_pefhc.dashboard import rows
from stream_pefhc.dashboard.archive import Archive
from stream_pefhc.dashboard.counts import Counts
from stream_pefhc.dashboard.lists import Lists
from stream_pefhc.dashboard.overview import Alert, Overview, correct_options, counted, window_tiles
from stream_pefhc.dashboard.page import render
from stream_pefhc.dashboard.reasons import Reasons
from stream_pefhc.dashboard.verbs import all_verbs
from stream_pefhc.engine.engine import Engine
from stream_pefhc.engine.events import Events

MOST_RECORDS, MOST_CHARACTERS = 200_000, 30_000_000
"""A browser opens a file with this much in a few seconds."""
_NAMED_INPUTS = 3


class Report:
    def __init__(self, inputs: Sequence[str], shared: bool = False) -> None:
        """A run is `shared` if its window is in Redis, where verdicts can be corrected later."""
        self._inputs, self._shared = inputs, shared
        self._counts = Counts()
        self._archive = Archive(MOST_RECORDS, searchable=False)

    def add(self, events: Events) -> None:
        self._counts.add(events)
        judged = zip(events.verdicts, events.records, strict=True)
        archive = self._archive
        archive.add_records(
            [rows.record_row(v, record.time, record.source) for v, record in judged]
        )
        archive.add_pairs(map(rows.pair_row, events.pairs))
        archive.add_stories(map(rows.story_row, events.stories))
        archive.add_rejected(map(rows.rejection_row, events.rejected))
        archive.delete(map(rows.deletion_row, events.deletions))

    def write(self, path: Path, engine: Engine, unread: Sequence[str] = ()) -> None:
        """`unread` has a message for each input that could not be read."""
        self._archive.keep_characters(MOST_CHARACTERS)
        lists = Lists(self._archive)
        overview = self._overview(lists, engine, unread)
        self._add_outsiders(lists, engine)
        closest = lists.closest_facts()
        compared = {*lists.compared(), *(f"{other}-{key}" for key, other in closest.items())}
        data = {
            "closest": closest,
            "overview": overview,
            "reasons": Reasons(engine.settings).of(lists.texts_of(sorted(compared))),
            "verbs": all_verbs(engine),
        }
        path.write_text(render(data | lists.everything()), encoding="utf-8")

    def _add_outsiders(self, lists: Lists, engine: Engine) -> None:
        """The records of earlier runs that this run's repeat or update, if the window has them."""
        stories = {(id, scope or None): story for id, scope, story in lists.lacking()}
        outsiders = [
            rows.outside_row(scope or "", id, text, stories[id, scope])
            for (id, scope), text in engine.texts(stories).items()
        ]
        self._archive.capacity += len(outsiders)
        self._archive.add_records(outsiders)

    def _overview(self, lists: Lists, engine: Engine, unread: Sequence[str]) -> Overview:
        counts, (records, _, stories) = self._counts, lists.totals()
        alerts = [Alert("warning", f"Not read to its end: {message}") for message in unread]
        extent = "It holds every record of the run."
        if dropped := self._archive.dropped:
            extent = (
                f"This report holds the last {counted(records, 'record')} of the run. For the "
                f"{dropped:,} before them, see the run's verdicts, or report on less input."
            )
            alerts.append(Alert("notice", extent))
        if (rejected := counts.totals["rejected"]) > (
            kept := lists.page("rejected", {}, 0, 0)["total"]
        ):
            sentence = (
                f"Rejected lists the last {kept:,} of {rejected:,}; the run printed them all."
            )
            alerts.append(Alert("notice", sentence))
        others = len(self._inputs[_NAMED_INPUTS:])
        summary = counts.summary(stories)
        return Overview(
            name=", ".join(self._inputs[:_NAMED_INPUTS]) + f" and {others:,} more" * (others > 0),
            identity=secrets.token_hex(8),
            status=time.strftime("Report of %Y-%m-%d %H:%M UTC", time.gmtime()),
            tone="",
            alerts=alerts,
            summary=summary,
            tiles=[*summary, *counts.tiles(), *window_tiles(engine.figures())],
            chart=counts.chart(),
            tables=[counts.inputs(self._inputs, unread)],
            extent=extent,
            correct=correct_options(engine.settings) if self._shared else None,
        )
