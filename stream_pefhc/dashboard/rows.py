"""Events as rows of the archive. One that is misshapen raises one of MISSHAPEN."""

import math
from collections.abc import Mapping
from datetime import datetime
from typing import NamedTuple

import orjson
from xxhash import xxh3_64_hexdigest

from stream_pefhc.engine.events import Deleted, Pair, Rejected, Verdict
from stream_pefhc.stories.events import Story

MISSHAPEN = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)

OUTSIDE = "outside"
"""In place of a revision, it marks a record whose verdict came before the report begins."""
_HOUR = 3600


class RecordRow(NamedTuple):
    key: str
    scope: str
    id: str
    time: float | None
    judged: float | None
    source: str | None
    story: str | None
    hidden: bool
    relation: str | None
    score: float | None
    revised: str | None
    fact_id: str | None
    earlier_id: str | None
    text: str


class PairRow(NamedTuple):
    later: str
    earlier: str
    score: float
    route: str


class StoryRow(NamedTuple):
    scope: str
    id: str
    merged_into: str | None
    size: int
    growth: int
    pace: float
    title: str | None
    title_id: str | None
    keywords: str
    facts: int
    sources: int
    first_time: float | None
    last_time: float | None
    closed: bool


class RejectionRow(NamedTuple):
    place: str
    id: str | None
    time: float | None
    cause: str


class DeletionRow(NamedTuple):
    scope: str
    id: str
    time: float | None


def _key(scope: str, id: str, text: str) -> str:
    return xxh3_64_hexdigest("\0".join((scope, id, text)).encode())


def _scope(event: Mapping[str, object]) -> str:
    return str(event.get("scope") or "")


def _optional(value: object) -> str | None:
    return None if value is None else str(value)


def _count(value: int) -> int:
    if not 0 <= value < 1 << 53:
        raise ValueError(value)
    return int(value)


def seconds(time: str | None) -> float | None:
    return None if time is None else datetime.fromisoformat(time).timestamp()


def record_row(
    verdict: Verdict, time: float | None, source: str | None, judged: float | None = None
) -> RecordRow:
    """An earlier release's verdict has no story, relation or update."""
    scope, id, text, score = _scope(verdict), verdict["id"], verdict["text"], verdict["score"]
    hidden = verdict["status"] == "duplicate"
    return RecordRow(
        _key(scope, id, text),
        scope,
        id,
        time,
        judged,
        source,
        _optional(verdict.get("story")),
        hidden,
        _optional(verdict.get("relation")),
        None if score is None else float(score),
        _optional(verdict.get("revised")),
        str(verdict["group"]) if hidden else None,
        _optional(verdict["duplicate_of"] if hidden else verdict.get("updates")),
        text,
    )


def outside_row(scope: str, id: str, text: str, story: str | None) -> RecordRow:
    """A shown record that a report's run only referred to."""
    blank = RecordRow._make([None] * len(RecordRow._fields))
    key = _key(scope, id, text)
    return blank._replace(
        key=key, scope=scope, id=id, text=text, story=story, hidden=False, revised=OUTSIDE
    )


def pair_row(pair: Pair) -> PairRow:
    scope = _scope(pair)
    later = _key(scope, pair["id"], pair["text"])
    earlier = _key(scope, pair["match_id"], pair["match_text"])
    return PairRow(later, earlier, float(pair["score"]), str(pair["route"]))


def story_row(story: Story) -> StoryRow:
    """`pace` ranks as `pefhc stories --by growth` does, where growth halves each silent hour.

    It is the logarithm of that figure, less a term for the present that all stories share.
    """
    last, growth, title = seconds(story["last_time"]), _count(story["growth"]), story["title"]
    return StoryRow(
        scope=_scope(story),
        id=str(story["story"]),
        merged_into=_optional(story["merged_into"]),
        size=_count(story["size"]),
        growth=growth,
        pace=math.log2(growth or 0.5) + (last or 0) / _HOUR,
        title=_optional(title),
        title_id=next((str(fact["id"]) for fact in story["facts"] if fact["text"] == title), None),
        keywords=orjson.dumps(list(map(str, story["keywords"]))).decode(),
        facts=len(story["facts"]) + _count(story["left_out"]["facts"]),
        sources=len(story["sources"]) + _count(story["left_out"]["sources"]),
        first_time=seconds(story["first_time"]),
        last_time=last,
        closed=bool(story["closed"]),
    )


def rejection_row(rejected: Rejected, time: float | None = None) -> RejectionRow:
    place, cause = str(rejected["place"]), str(rejected["cause"])
    return RejectionRow(place, _optional(rejected["id"]), time, cause)


def deletion_row(deleted: Deleted, time: float | None = None) -> DeletionRow:
    return DeletionRow(_scope(deleted), str(deleted["id"]), time)
