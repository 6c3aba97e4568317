"""What the engine reports. Each dictionary is the JSON value of one message or line."""

from dataclasses import dataclass, field
from typing import Any, Literal, NotRequired, TypedDict

from stream_pefhc.records.items import Record
from stream_pefhc.stories.events import Outline, Story

Route = Literal["exact", "words", "cluster", "regroup"]


class Verdict(TypedDict):
    id: str
    text: str
    status: Literal["new", "duplicate"]
    group: str
    duplicate_of: str | None
    score: float | None
    story: str
    updates: str | None
    relation: Literal["same", "covered"] | None
    revised: NotRequired[Literal["released", "regrouped", "corrected"]]
    scope: NotRequired[str]
    fields: NotRequired[dict[str, Any]]


class Pair(TypedDict):
    id: str
    text: str
    match_id: str
    match_text: str
    score: float
    group: str
    route: Route
    reasons: list[str]
    scope: NotRequired[str]
    fields: NotRequired[dict[str, Any]]
    match_fields: NotRequired[dict[str, Any]]


class Wording(TypedDict):
    id: str
    text: str
    fields: NotRequired[dict[str, Any]]


class Group(TypedDict):
    group: str
    representative: Wording | None
    size: int
    first_time: str | None
    last_time: str | None
    verbs: list[str]
    nouns: list[str]
    wordings: list[Wording]
    closed: bool
    scope: NotRequired[str]


class Deleted(TypedDict):
    """Without a scope, it stands for that id in every scope."""

    id: str
    scope: NotRequired[str]


class Rejected(TypedDict):
    place: str
    cause: str
    id: str | None


class Regrouping(TypedDict):
    number: int
    time: str
    seconds: float
    pairs: int


class Figures(TypedDict):
    """The state of the window, the same for every worker."""

    window_size: int
    verb_clusters: int
    merged_clusters: int
    last_regrouping: Regrouping | None


@dataclass(slots=True)
class Events:
    """The outcome of one call, each list in the order of the input."""

    verdicts: list[Verdict] = field(default_factory=list)
    pairs: list[Pair] = field(default_factory=list)
    records: list[Record] = field(default_factory=list, compare=False)
    """The record of each verdict."""
    unique: list[Record] = field(default_factory=list)
    groups: list[Group] = field(default_factory=list)
    stories: list[Story] = field(default_factory=list)
    outlines: list[Outline] = field(default_factory=list)
    """The stories that are still to be described."""
    rejected: list[Rejected] = field(default_factory=list)
    deletions: list[Deleted] = field(default_factory=list)
    skipped: int = 0
    deleted: int = field(default=0, compare=False)
    """The deletes that found a text in the window."""
    not_found: list[str] = field(default_factory=list, compare=False)
    """The ids of the other deletes."""
    again: dict[int, Literal["edited", "replayed"]] = field(default_factory=dict, compare=False)
    """The verdicts whose ids have come before, by position."""

    def outcomes(self) -> list[str]:
        """What each verdict counts as: a replay, an edit, a kind of revision, or its status."""
        return [
            self.again.get(at) or verdict.get("revised") or verdict["status"]
            for at, verdict in enumerate(self.verdicts)
        ]
