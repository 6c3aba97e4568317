"""The Python interface."""

import functools
from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any, Self

from stream_pefhc.engine.delivery import Delivery
from stream_pefhc.engine.events import Events, Group, Pair
from stream_pefhc.engine.opening import open_engine as open_engine
from stream_pefhc.errors import InputError
from stream_pefhc.recognition.comparison import Comparison as Comparison
from stream_pefhc.recognition.recogniser import Recogniser
from stream_pefhc.records.frames import as_frame
from stream_pefhc.records.items import Deletion, Item, Record
from stream_pefhc.records.maker import as_scope
from stream_pefhc.records.objects import ObjectReader, checked_id, checked_text
from stream_pefhc.records.ordering import BATCH
from stream_pefhc.results import Result as Result
from stream_pefhc.results import Results as Results
from stream_pefhc.settings import settings_from
from stream_pefhc.stories.events import Story
from stream_pefhc.text.analysis import Analyser

Time = datetime | float | str | None

_LATE_PAIRS = 10_000


class Deduplicator:
    """A window of texts that says of each new one whether it repeats an earlier one.

    Keywords are the settings of docs/settings.md, such as `window="6h"`. With `redis_url` the
    window is kept in Redis, and shared with all that use the same `namespace`. Give each thread
    its own instance.
    """

    def __init__(self, **settings: Any) -> None:
        shared = settings.get("redis_url") is not None
        chosen = settings_from(settings)
        self._reader = ObjectReader(chosen)
        self._engine = open_engine(
            chosen, shared, groups=False, stories="kept", revisions=False, guest=True
        )
        self._late: deque[Pair] = deque(maxlen=_LATE_PAIRS)
        self._delivery = Delivery(self._engine, self._collect)

    def add(
        self,
        text: str,
        *,
        id: str | int | None = None,
        time: Time = None,
        source: str | None = None,
        scope: str | int | None = None,
        fields: Mapping[str, Any] | None = None,
    ) -> Result:
        """Judge a text and remember it. The same id with another text is an edit.

        It matches only records with the same `scope`. `fields` come back in every event about it.
        """
        record = self._reader.record(text, id, time, source, scope, fields)
        with self._delivery:
            return self._add([record])[0]

    def add_many(self, records: Iterable[Any] | Any) -> Results:
        """Add texts, mappings with `text` and perhaps `id`, `time` and `source`, or the rows of a
        frame, series or array. If any is unusable, none is added. A missing text is skipped.
        """
        if isinstance(records, str | bytes | Mapping):
            raise InputError("add_many takes a list of records; use add for one")
        frame = as_frame(records)
        rows = self._reader.rows(records if frame is None else frame)
        results = {at: Result(r.id, "", "skipped", r.id) for at, r in rows.items() if not r.text}
        waiting = [at for at in rows if at not in results]
        with self._delivery:
            for start in range(0, len(waiting), BATCH):
                batch = waiting[start : start + BATCH]
                results.update(zip(batch, self._add([rows[at] for at in batch]), strict=True))
        return Results((results[at] for at in range(len(rows))), frame)

    def ask(
        self,
        text: str,
        *,
        time: Time = None,
        source: str | None = None,
        scope: str | int | None = None,
    ) -> Result:
        """What `add` would say, without remembering the text."""
        record = self._reader.record(text, None, time, source, scope)
        return _results([record], self._engine.ask([record]))[0]

    def forget(self, id: str | int, *, scope: str | int | None = None) -> None:
        """Remove a record's text, in one scope or in all.

        The id is refused until the delete leaves the window. What the record hid is `revised`.
        """
        self._send([Deletion(checked_id(id), scope=as_scope(scope))])

    def correct(
        self, id: str | int, *, duplicate_of: str | int | None, scope: str | int | None = None
    ) -> Result:
        """Overrule a verdict. With `duplicate_of=None` the record becomes new."""
        other = None if duplicate_of is None else checked_id(duplicate_of)
        return Result(**self._engine.correct(checked_id(id), other, as_scope(scope)))

    def revised(self) -> list[Result]:
        """The verdicts that deletes, edits and corrections have changed since the last call."""
        with self._delivery:
            verdicts = self._engine.revised().verdicts
            self._engine.confirm(told=False)
        return [Result(**verdict) for verdict in verdicts]

    def groups(self) -> list[Group]:
        """The open groups, the oldest first."""
        return self._engine.groups()

    def stories(self) -> list[Story]:
        """The open stories, the oldest first, each as its latest event would tell it."""
        return self._engine.stories()

    def late_pairs(self) -> list[Pair]:
        """Regroup now, and give the latest pairs that regrouping has found since the last call."""
        self._delivery.finish()
        pairs = list(self._late)
        self._late.clear()
        return pairs

    def __len__(self) -> int:
        self._engine.sync()
        return self._engine.figures()["window_size"]

    def __bool__(self) -> bool:
        return True

    def close(self) -> None:
        self._engine.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _add(self, records: list[Record]) -> list[Result]:
        for position, record in enumerate(records):
            record.place = str(position)
        return _results(records, self._send(records))

    def _send(self, items: Sequence[Item]) -> Events:
        return self._delivery.send(items, lazy=len(items) == 1)

    def _collect(self, events: Events) -> None:
        if not events.verdicts:
            self._late += events.pairs


def compare(
    a: str, b: str, *, model: str | None = None, threshold: float | None = None, fast: bool = False
) -> Comparison:
    """Whether two texts say the same thing, whether `b` tells a reader of `a` anything, and why."""
    analyser, recogniser = _comparer(model, threshold, fast)
    texts = [checked_text(a)], [checked_text(b)]
    scores, (why,) = recogniser.judge(analyser, *texts), recogniser.explain(analyser, *texts)
    return Comparison.of(scores.paraphrase.item(), scores.covered.item(), recogniser.threshold, why)


@functools.lru_cache(maxsize=4)
def _comparer(
    model: str | None, threshold: float | None, fast: bool
) -> tuple[Analyser, Recogniser]:
    settings = settings_from({"model": model, "threshold": threshold, "fast": fast})
    recogniser = Recogniser.load(settings.model, settings.threshold, settings.fast)
    return Analyser(senses=settings.senses), recogniser


def _results(records: list[Record], events: Events) -> list[Result]:
    pairs: dict[tuple[str, str, str | None], dict[str, Pair]] = {}
    for pair in events.pairs:
        pairs.setdefault((pair["id"], pair["text"], pair.get("scope")), {})[pair["match_id"]] = pair
    refused = {rejected["place"] for rejected in events.rejected}
    verdicts = iter(events.verdicts)
    return [
        Result(record.id, record.text, "deleted", record.id)
        if record.place in refused
        else Result(
            **next(verdicts),
            pairs=tuple(pairs.get((record.id, record.text, record.scope), {}).values()),
        )
        for record in records
    ]
