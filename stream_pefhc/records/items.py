"""What a message or a row turns out to be."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

Headers = Sequence[tuple[str, bytes | None]]


@dataclass(slots=True)
class Record:
    """A text to judge. Its time is in seconds since 1970, where it has one."""

    id: str
    text: str
    time: float | None = None
    place: str = ""
    original: bytes | dict[str, Any] | None = None
    """The record as it came: its own bytes, or its fields where it was a row or one of many."""
    own_id: bool = True
    """False where it is named by its place: the next run may give that name to another record."""
    document: str | None = None
    """The id of the document, where this is one of its sentences."""
    source: str | None = None
    """Who published it: an outlet, a domain, a feed's title or a post's author."""
    link: str | None = None
    """The address of the article or post, where a field gives one."""
    scope: str | None = None
    """It matches only records with the same scope. See `--scope-field`."""
    fields: dict[str, Any] | None = None
    """The user's fields that `--keep` names, as JSON values."""
    headers: Headers = ()
    """Those of its Kafka message, which go with it to the unique topic."""
    repost_of: str | None = None
    """The id of the post whose text a retweet or a boost copies."""
    other_ids: Sequence[str] = ()
    """A delete of any of these removes it too. They are a status's number or a post's versions."""
    last: bool = False
    """Whether it is the last sentence of its document."""


@dataclass(slots=True)
class Deletion:
    """A request to remove the record with this id, whether or not it has arrived."""

    id: str
    place: str = ""
    scope: str | None = None
    time: float | None = field(default=None, compare=False)
    """When it happened, where the message says so. It is used only to sort files."""
    successor: str | None = None
    """Set where an edit has given the post this new id. Then only the old version is removed."""


@dataclass(slots=True)
class Notice:
    """Something that is no post and no error, such as a keep-alive or a like."""

    place: str


@dataclass(slots=True)
class Rejection:
    """Something that could not be read."""

    place: str
    cause: str
    id: str | None = None


Item = Record | Deletion | Notice | Rejection


class Origin(NamedTuple):
    """Where an item lies in a source that can deliver it again, such as a Kafka partition."""

    source: int
    offset: int
    received: float
    key: str | None = None
    """Its message's key."""
