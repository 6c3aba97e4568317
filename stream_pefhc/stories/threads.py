"""The arrays in which records are threaded into stories, and the changes that are made to them.

No story has a stored centroid. A story is a list of its records, and all that is known of it is
read from the latest few when it is needed. So an edit, a delete or an expiry leaves no trace, and
an engine that starts late finds the same stories as one that has seen everything.

A record is addressed by its slot, as in the window. Fields that point at other records hold
distances, so they stay true when the oldest slots are dropped.
"""

from typing import NamedTuple

import numpy as np

from stream_pefhc.compiled import inner, prefetch
from stream_pefhc.text.sentences import Array

NO_STORY = -1
NOBODY = -1
SAMPLED = 32
"""The most members that are ever read from a story's list."""
ANCHOR = 6
BUCKETS = 1 << 19
SCOPES = 1 << 16
"""Further buckets, whose `records` are all the members in a scope."""
_TIDIED = 4
"""How far down a word's chain an earlier use by the same story is looked for."""

# What was decided for an entry. This is what engines share, and all else follows from it.
STEP = np.dtype(
    [
        ("story", "<i8"),  # the number of the record that began its story, or NO_STORY
        ("merged", "<i8"),  # the story that was merged into it at this step, or NO_STORY
        ("joined", "<i4"),  # the distance back to the latest record of the story that it joined
        ("absorbed", "<i4"),  # the same for the other story of a merge; 0 for none
        ("members", "<i4"),  # how many members the story has had, with this record
        ("anchor", "<u2", ANCHOR),  # the low bits of the story's main stems while it was young
        ("member", "?"),  # false for a plain copy of a member, which adds no evidence
    ]
)

ROW = np.dtype(
    [
        ("time", np.float64),  # NaN for a record without its own
        ("first_term", np.int64),  # counted from the first term ever held
        ("scope", np.uint64),
        ("reach", np.int32),  # how many earlier entries were in the window when it arrived
        ("onward", np.int32),  # the distance to a later record of its story; 0 for the latest
        ("newest", np.int32),  # the distance back to the story's latest member, or NOBODY
        ("previous", np.int32),  # from a member back to the member before it; 0 for none
        ("updates", np.int32),  # the distance back to the fact that it updates; 0 for none
        ("terms", np.uint8),  # 0 for an entry that is no record, or has been edited or deleted
        ("counted", np.bool_),
    ],
    align=True,
)

# A record's first term stands for its whole text. The others are its distinct stems.
TERM = np.dtype(
    [
        ("stem", np.uint32),
        ("back", np.uint32),  # the distance to the next term of its bucket's chain; 0 at the end
        ("slot", np.int32),
        ("vector", np.uint16),
        ("rarity", np.uint8),  # in the language at large
        ("marks", np.uint8),
    ],
    align=True,
)
NAMING, FIGURE, DATE, LEADING, CHAINED = 1, 2, 4, 8, 16
ROUTINE = 32
"""The unit of the marks' top three bits, which say how often a wire has the word on any day."""

# Stems that share a bucket share its counts. A chain holds a story's latest use of a stem only.
BUCKET = np.dtype([("head", np.int64), ("records", np.int32), ("stories", np.int32)], align=True)

TOTALS = np.dtype([("dropped_terms", np.int64), ("floor", np.int64)])


class Threads(NamedTuple):
    steps: Array
    rows: Array
    terms: Array
    buckets: Array
    totals: Array
    """One element. `floor` is the oldest slot in the window of the latest step."""


@inner
def first_term(threads: Threads, slot: int) -> int:
    return int(threads.rows[slot]["first_term"] - threads.totals[0]["dropped_terms"])


@inner
def scope_bucket(threads: Threads, slot: int) -> int:
    return BUCKETS + (int(np.int64(threads.rows[slot]["scope"])) & SCOPES - 1)


@inner
def chain_head(threads: Threads, stem: int) -> int:
    """The position of the latest term in this stem's bucket. It is negative if there is none."""
    return int(threads.buckets[stem % BUCKETS]["head"] - 1 - threads.totals[0]["dropped_terms"])


@inner
def prefetch_buckets(threads: Threads, slot: int) -> None:
    first = first_term(threads, slot)
    for at in range(first, first + threads.rows[slot]["terms"]):
        prefetch(threads.buckets, threads.terms[at]["stem"] % BUCKETS)


@inner
def chain_next(threads: Threads, at: int) -> int:
    back = int(np.int64(threads.terms[at]["back"]))
    return at - back if back else -1


@inner
def latest_of(rows: Array, slot: int) -> int:
    """The latest record of this record's story. It shortens the path for the next call."""
    while rows[slot]["onward"]:
        rows[slot]["onward"] += rows[slot + rows[slot]["onward"]]["onward"]
        slot += rows[slot]["onward"]
    return slot


@inner
def stories_now(threads: Threads, slots: Array, out: Array) -> None:
    for at in range(len(slots)):
        out[at] = threads.steps[latest_of(threads.rows, slots[at])]["story"]


@inner
def newest_member(rows: Array, latest: int) -> int:
    """The start of the list of the story whose latest record is given. Negative if it is empty."""
    if latest < 0 or rows[latest]["newest"] == NOBODY:
        return NOBODY
    return int(latest - rows[latest]["newest"])


@inner
def member_before(rows: Array, member: int) -> int:
    return int(member - rows[member]["previous"]) if rows[member]["previous"] else NOBODY


@inner
def _interleave(rows: Array, one: int, other: int) -> int:
    """Make one list of two, the latest member first, as far as it will ever be read."""
    start = max(one, other)
    for _ in range(SAMPLED):
        one, other = max(one, other), min(one, other)
        if other < 0:
            break
        following = member_before(rows, one)
        rows[one]["previous"] = one - max(following, other)
        one = following
    return start


@inner
def _uncount(threads: Threads, slot: int) -> None:
    row = threads.rows[slot]
    if row["counted"]:
        row["counted"] = False
        threads.buckets[scope_bucket(threads, slot)]["records"] -= 1
        first = first_term(threads, slot)
        for at in range(first + 1, first + row["terms"]):
            term = threads.terms[at]
            bucket = threads.buckets[term["stem"] % BUCKETS]
            bucket["records"] -= 1
            bucket["stories"] -= term["marks"] & CHAINED != 0


@inner
def expire(threads: Threads, floor: int) -> None:
    """Take the records under this slot out of the counts."""
    for slot in range(threads.totals[0]["floor"], floor):
        _uncount(threads, slot)
    threads.totals[0]["floor"] = max(threads.totals[0]["floor"], floor)


@inner
def retire(threads: Threads, slot: int) -> None:
    """Forget the words of a record that has been edited or deleted."""
    _uncount(threads, slot)
    first = first_term(threads, slot)
    for at in range(first, first + threads.rows[slot]["terms"]):
        threads.terms[at]["stem"] = threads.terms[at]["vector"] = 0
    threads.rows[slot]["terms"] = 0


@inner
def _chain(threads: Threads, at: int, slot: int) -> bool:
    """Put a term at the head of its chain. Say whether it replaced one of the same story."""
    terms, term = threads.terms, threads.terms[at]
    earlier = chain_head(threads, term["stem"])
    threads.buckets[term["stem"] % BUCKETS]["head"] = at + 1 + threads.totals[0]["dropped_terms"]
    term["back"] = at - earlier if earlier >= 0 else 0
    term["marks"] |= CHAINED
    for _ in range(_TIDIED):
        if earlier < 0 or terms[earlier]["slot"] < threads.totals[0]["floor"]:
            break
        other, following = terms[earlier], chain_next(threads, earlier)
        if other["stem"] == term["stem"] and latest_of(threads.rows, other["slot"]) == slot:
            terms[at]["back"] = at - following if following >= 0 else 0
            other["marks"] &= ~CHAINED
            return True
        at, earlier = earlier, following
    return False


@inner
def take_step(threads: Threads, slot: int) -> None:
    """Carry out what was decided for this slot."""
    rows, step, row = threads.rows, threads.steps[slot], threads.rows[slot]
    newest = NOBODY
    for back in (step["joined"], step["absorbed"]):
        if 0 < back <= slot:
            rows[slot - back]["onward"] = back
            newest = _interleave(rows, newest, newest_member(rows, slot - back))
    if step["member"]:
        row["previous"] = slot - newest if newest >= 0 else 0
        newest = slot
    row["newest"] = slot - newest if newest >= 0 else NOBODY
    if not row["terms"]:
        return
    first = first_term(threads, slot)
    _chain(threads, first, slot)
    if step["member"]:
        row["counted"] = True
        threads.buckets[scope_bucket(threads, slot)]["records"] += 1
        for at in range(first + 1, first + row["terms"]):
            bucket = threads.buckets[threads.terms[at]["stem"] % BUCKETS]
            bucket["records"] += 1
            bucket["stories"] += not _chain(threads, at, slot)
