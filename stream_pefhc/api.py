"""The Python interface."""

import functools
import uuid
from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from numbers import Integral
from typing import Any, Literal, Self

from stream_pefhc.engine.delivery import Delivery
from stream_pefhc.engine.events import Events, Group, Pair
from stream_pefhc.engine.opening import open_engine as open_engine
from stream_pefhc.errors import InputError
from stream_pefhc.recognition.comparison import Comparison as Comparison
from stream_pefhc.recognition.recogniser import Recogniser
from stream_pefhc.records import limits
from stream_pefhc.records.items import Deletion, Item, Record
from stream_pefhc.records.sources import publisher
from stream_pefhc.records.times import parse_time
from stream_pefhc.settings import settings_from
from stream_pefhc.stories.events import Story
from stream_pefhc.text.analysis import Analyser

Time = datetime | float | str | None

_BATCH = 2_000
_LATE_PAIRS = 10_000


@dataclass(frozen=True, slots=True)
class Result:
    """A record's verdict, and its pairs with earlier records, the best first."""

    id: str
    text: str
    status: Literal["new", "duplicate", "deleted"]
    """`deleted` where the id has been forgotten: the text was neither judged nor kept."""
    group: str
    duplicate_of: str | None = None
    score: float | None = None
    pairs: tuple[Pair, ...] = ()
    story: str | None = None
    """The id of the record that began its story, as known on arrival. None if it was deleted."""
    updates: str | None = None
    """The earlier record whose fact it changes or sharpens."""
    relation: Literal["same", "covered"] | None = None

    @property
    def is_duplicate(self) -> bool:
        return self.status == "duplicate"


class Deduplicator:
    """A window of texts that says of each new one whether it repeats an earlier one.

    Keywords are the settings of docs/settings.md, such as `window="6h"`. With `redis_url` the
    window is kept in Redis, and shared with all that use the same `namespace`. Give each thread
    its own instance.
    """

    def __init__(self, **settings: Any) -> None:
        shared = settings.get("redis_url") is not None
        self._engine = open_engine(
            settings_from(settings), shared, groups=False, stories="kept", guest=True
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
    ) -> Result:
        """Judge a text and remember it. The same id with another text is an edit."""
        return self._add([_record(text, id, time, source)])[0]

    def add_many(self, records: Iterable[str | Mapping[str, Any]]) -> list[Result]:
        """Add texts, or mappings with `text` and perhaps `id`, `time` and `source`.

        If any is unusable, none is added.
        """
        if isinstance(records, str | Mapping):
            raise InputError("add_many takes a list of records; use add for one")
        checked = []
        for position, record in enumerate(records):
            fields = record if isinstance(record, Mapping) else {"text": record}
            try:
                checked.append(_record(*map(fields.get, ("text", "id", "time", "source"))))
            except InputError as error:
                raise InputError(f"record {position}: {error}; nothing was added") from None
        batches = (checked[at : at + _BATCH] for at in range(0, len(checked), _BATCH))
        return [result for batch in batches for result in self._add(batch)]

    def ask(self, text: str, *, time: Time = None) -> Result:
        """What `add` would say, without remembering the text."""
        record = _record(text, None, time)
        return _results([record], self._engine.ask([record]))[0]

    def forget(self, id: str | int) -> None:
        """Remove a record's text. The id is refused until the delete itself leaves the window."""
        self._send([Deletion(_id(id))])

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
    texts = [_text(a)], [_text(b)]
    scores, (why,) = recogniser.judge(analyser, *texts), recogniser.explain(analyser, *texts)
    return Comparison.of(scores.paraphrase.item(), scores.covered.item(), recogniser.threshold, why)


@functools.lru_cache(maxsize=4)
def _comparer(
    model: str | None, threshold: float | None, fast: bool
) -> tuple[Analyser, Recogniser]:
    settings = settings_from({"model": model, "threshold": threshold, "fast": fast})
    recogniser = Recogniser.load(settings.model, settings.threshold, settings.fast)
    return Analyser(senses=settings.senses), recogniser


def _text(text: Any) -> str:
    if cause := limits.check("text", text):
        raise InputError(cause)
    return str(text)


def _id(id: Any) -> str:
    name = str(id) if isinstance(id, Integral | uuid.UUID) and not isinstance(id, bool) else id
    if cause := limits.check_id(name):
        raise InputError(cause)
    return str(name)


def _record(text: Any, id: Any, time: Any, source: Any = None) -> Record:
    name = uuid.uuid4().hex if id is None else _id(id)
    seconds = None if time is None else parse_time(time)
    return Record(name, _text(text), seconds, source=publisher(source))


def _results(records: list[Record], events: Events) -> list[Result]:
    pairs: dict[tuple[str, str], dict[str, Pair]] = {}
    for pair in events.pairs:
        pairs.setdefault((pair["id"], pair["text"]), {})[pair["match_id"]] = pair
    refused = {rejected["place"] for rejected in events.rejected}
    verdicts = iter(events.verdicts)
    return [
        Result(record.id, record.text, "deleted", record.id)
        if record.place in refused
        else Result(**next(verdicts), pairs=tuple(pairs.get((record.id, record.text), {}).values()))
        for record in records
    ]
