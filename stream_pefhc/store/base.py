"""What a store holds and does.

A store is an ordered log of entries, numbered from 0, with a decision for each sentence. An
engine's window is a function of the log, so engines that share a store agree.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

import orjson

SENTENCE, DELETION, ERASED, EXPECTED = -1, -2, -3, -4
"""Kinds of entry: a text, a delete, a text that was deleted, and word of a source's backlog."""
SHORTENING = -5
"""A document now ends before the sentence with this entry's id."""
WITHDRAWAL = -6
"""A failed run's entries are taken back: `offset` of them, from the number `revises` on."""
NO_SOURCE = -1
"""The source of a record that came from a file or from Python, and will not be delivered again."""
UNNAMED, PART = 1, 2
"""Marks on an id: it only names a place; it is a document's id, `#` and a number."""
BY_KEY = 4
"""The id was its message's key."""
REVISED, CORRECTED = 8, 16
"""The entry holds a record again to change its verdict; an operator has given that verdict."""
WITHDRAWN = 32
"""Set in the window, on the entries that a withdrawal has taken back."""


class Entry(NamedTuple):
    """One row of the log. Add a field at the end, with a default, so that older rows still load."""

    kind: int
    """One of the kinds above, or the number of the entry of which this is a second delivery."""
    id: str
    marks: int = 0
    text: str | None = None
    time: float | None = None
    source: int = NO_SOURCE
    offset: int = 0
    received: float = 0
    """When the source received it."""
    appended: float = 0
    # The fields from here on are the entry's details. Each is None by default.
    publisher: str | None = None
    link: str | None = None
    place: str | None = None
    """Its file and line, by which a rerun of that file is known."""
    key: str | None = None
    """Its message's key, where that is not its id."""
    fields: dict[str, Any] | None = None
    scope: str | None = None
    repost_of: str | None = None
    other_ids: Sequence[str] | None = None
    successor: str | None = None
    """On a delete that only ends an old version of a post, the id of the new one."""
    revises: int | None = None
    """The number of the earlier entry that it replaces or takes back."""
    correction: str | None = None
    """An operator's decision, packed."""
    together: int | None = None
    """How many revisions came just before it, in the same append."""

    def packed(self) -> bytes:
        return pack_row(tuple(self))


DETAILS = Entry._fields.index("publisher")


def pack_row(values: tuple[Any, ...]) -> bytes:
    """A JSON array without its trailing nulls. No other JSON value ends in one of those letters."""
    return orjson.dumps(values)[:-1].rstrip(b"nul,") + b"]"


Match = tuple[int, float, str]
"""An earlier sentence's number, its score and the route that found it."""

Link = tuple[int, int, float]
"""A pair that regrouping found: the later number, the earlier number and the score."""


class Decision(NamedTuple):
    """What a sentence's events are made from. It holds no text, so a delete need not find it."""

    matches: tuple[Match, ...] = ()
    group: int | None = None
    group_id: str | None = None
    duplicate_of: str | None = None
    score: float | None = None
    covered: bool = False
    """It is a duplicate because the shown record says more, not because it says the same."""
    story: str | None = None
    """The id of its story on arrival. None stands for the record's own."""
    updates: int | None = None
    updates_id: str | None = None

    def packed(self) -> str:
        return "[]" if self == ALONE else orjson.dumps(tuple(self)).decode()

    @classmethod
    def unpack(cls, packed: str | bytes) -> "Decision":
        fields = orjson.loads(packed)
        return cls(tuple(map(tuple, fields[0])), *fields[1:]) if fields else ALONE


ALONE = Decision()
REFUSED = Decision(score=0.0)
"""The outcome of a record whose id had been deleted."""


class Commit(NamedTuple):
    """Decisions, and what takes effect with each one the first time that it is stored."""

    decisions: Mapping[int, Decision]
    verbs: Mapping[int, Sequence[str]]
    """The verb clusters of each sentence, a label for each main verb."""
    lone_groups: bool
    """Whether a new sentence counts as a group before any other joins it."""


class Regrouped(NamedTuple):
    """The published hierarchy, made from the entries before `stop`."""

    number: int = 0
    stop: int = 0
    hierarchy: bytes = b""
    summary: dict[str, Any] | None = None


class Outbox(NamedTuple):
    """What has yet to be published. Groups are lists of members by representative."""

    links: list[Link]
    changed: dict[int, Sequence[int]]
    closing: dict[int, Sequence[int]]
    closed: int
    """The groups under this number have been published as closed."""


class Rehoming(NamedTuple):
    """An orphaned group has been dealt with."""

    group: int
    members: Sequence[int]
    """As they were read."""
    moves: Mapping[int, Sequence[int]]
    """By another group, the members that go there with their verdicts unchanged."""

    def staying(self) -> list[int]:
        moved = {number for numbers in self.moves.values() for number in numbers}
        return [number for number in self.members if number not in moved]


class StoryMarks(NamedTuple):
    """How far into the log the stories have been kept up."""

    closed: int = 0
    """The groups under this number are in their stories' pasts."""
    merged: int = 0
    """The merges, edits and deletes before this number have been applied to the pasts."""
    reported: int = 0
    """The changes made by records before this number have been published."""
    touched: Sequence[int] = ()
    """Earlier records that have been edited or deleted since."""


class Past(NamedTuple):
    """What an open story has told in groups that have closed."""

    packed: bytes
    ids: Sequence[str]
    """The records whose texts it holds."""


class Page(NamedTuple):
    entries: list[Entry]
    analyses: list[tuple[int, bytes]]
    """What recent appends among them handed over, each with its first entry's number."""


class DivergedError(Exception):
    """The store no longer holds what this reader saw, so the reader must start again."""


class Store(Protocol):
    shared: bool
    """Whether other engines may write to it."""
    head: int
    """The next number, as of the last call."""
    floor: int
    """The lowest number held, as of the last call."""
    regroupings: int
    """The number of the current hierarchy, as of the last call."""

    @property
    def orphans(self) -> int:
        """How many groups `orphaned` would give, as of the last call."""

    def open(self) -> None:
        """Start, or start again, as a reader that has seen nothing."""

    def refresh(self) -> None:
        """Bring `head`, `floor` and `regroupings` up to date."""

    def append(
        self, entries: Sequence[Entry], holds: Mapping[int, int], floor: int, analysis: bytes
    ) -> int:
        """Give the first entry's number. Any analysis is kept for readers for a few seconds.

        Entries from `floor` on are kept until each source in `holds` is released past its offset.
        Without holds nothing will deliver them again, so they count as unsent until marked sent,
        and they belong to the run that has begun. Revisions become notices instead, and a revision
        takes over its sentence's original.
        """

    def read(self, start: int, limit: int) -> Page: ...

    def release(self, committed: Mapping[int, int]) -> None: ...

    def decisions(self, numbers: Sequence[int]) -> dict[int, Decision]: ...

    def commit(self, commit: Commit) -> dict[int, Decision]:
        """Store all, or store nothing and give the stored decisions that differ."""

    def settle(self, outcomes: Mapping[int, Decision]) -> dict[int, Decision]:
        """Store those whose entries have no decision, to no other effect. Give what stands."""

    def unsent(self, numbers: Sequence[int]) -> set[int]: ...

    def mark_sent(self, numbers: Sequence[int]) -> None: ...

    def erase(
        self,
        entries: Mapping[int, Entry],
        verbs: Mapping[int, Sequence[str]],
        retired: Sequence[int],
        edits: Sequence[int],
    ) -> None:
        """Overwrite entries, and take sentences out of verb clusters.

        The groups and stories of the `retired` and of their `edits` count as changed.
        """

    def keep(self, originals: Mapping[int, bytes]) -> None:
        """Keep hidden records as they came, until they are erased or expire."""

    def originals(self, numbers: Sequence[int]) -> dict[int, bytes]: ...

    def orphaned(self) -> dict[int, Sequence[int]]:
        """The groups whose first records have been retired since they were last rehomed."""

    def rehome(self, rehomings: Sequence[Rehoming]) -> None:
        """Each is ignored if its group has changed since it was read, and then stays orphaned."""

    def notices(self) -> list[int]:
        """The entries that this engine's readers have yet to be told of, in order.

        Workers get the revisions of Kafka's records and the deletes by guests, and only under the
        lease. Guests get the revisions of guests' records.
        """

    def begin_run(self) -> None:
        """What is appended from now on has not been told, until `tell` says so."""

    def tell(self, notices: Sequence[int]) -> None:
        """The reader has these notices, and all that the run has appended so far."""

    def end_run(self) -> None:
        """Give up whatever the run has not told. It never raises."""

    def failed_runs(self, wait: bool) -> dict[str, list[range]]:
        """The entries that each left untold. With `wait`, it includes one killed a moment ago."""

    def drop_run(self, run: str) -> None: ...

    def chain(self, links: Sequence[tuple[int, int]]) -> None:
        """Merge each two groups, named by representative, under the earlier one."""

    def roots(self, groups: Sequence[int]) -> list[int]:
        """The representative that chaining has left each group with."""

    def acquire(self) -> bool:
        """Take the lease on regrouping and publishing."""

    def regrouped(self) -> Regrouped: ...

    def publish(self, regrouped: Regrouped, links: Sequence[Link]) -> bool:
        """Refused where another engine has taken the lease since."""

    def outbox(self, floor: int, changed: bool) -> Outbox:
        """Groups under `floor` are closing. Changed groups are left waiting unless asked for."""

    def groups(self, only: Sequence[int] | None = None) -> dict[int, Sequence[int]]:
        """The members of all groups that may be open, or of those among these that exist."""

    def steps(self, start: int) -> list[bytes]:
        """The next few stretches of the stories' steps that end after this number."""

    def add_steps(self, start: int, stop: int, packed: bytes) -> bool:
        """Refused unless it begins where the stored steps end."""

    def story_marks(self) -> StoryMarks: ...

    def pasts(self, stories: Sequence[int] | None) -> dict[int, bytes]:
        """The stored pasts of these stories, or of all."""

    def pasts_naming(self, ids: Collection[str]) -> list[int]:
        """The stories whose pasts may hold the text of such a record or document."""

    def note_stories(
        self, marks: StoryMarks, pasts: Mapping[int, Past], ended: Sequence[int]
    ) -> None:
        """Have `confirm` store these with the last outbox, and unmark the touched records given."""

    def confirm(self, out: bool) -> None:
        """Free the lease. If the last outbox was written `out`, empty it and drop what expired."""

    def close(self) -> None: ...
