"""What a record or a story is about: its words, their weights and its anchor."""

import math
from typing import NamedTuple

import numpy as np

from stream_pefhc.compiled import inner, prefetch
from stream_pefhc.stories.threads import (
    ANCHOR,
    BUCKETS,
    LEADING,
    NAMING,
    ROUTINE,
    SAMPLED,
    Threads,
    first_term,
    member_before,
    newest_member,
    scope_bucket,
)
from stream_pefhc.text.kinds import NO_VECTOR
from stream_pefhc.text.sentences import Array
from stream_pefhc.text.token_kernels import Token, prefetch_vector

MOST_WORDS = 255
_PLACES = 1024
_PRIOR = 1000
"""Records imagined beyond the window, so that a word is rare even in a window of one."""
_LOGS = np.log(np.arange(1024) + 1.0).astype(np.float32)
DIMENSIONS = 128

WORD = np.dtype(
    [
        ("stem", np.uint32),
        ("share", np.float32),  # of the members that have it
        ("asked", np.float32),  # its share on the asker's side
        ("leading", np.float32),  # of the members that begin with it
        ("weight", np.float32),
        ("spread", np.float32),  # the logarithm of how many stories have it
        ("records", np.float32),  # and of how many records
        ("rarity", np.float32),
        ("routine", np.float32),
        ("vector", np.uint16),
        ("place", np.uint16),
        ("marks", np.uint8),
    ],
    align=True,
)

SUMS = np.dtype(
    [(name, np.int64) for name in ("words", "members", "all_members", "timed")]
    + [(name, np.float64) for name in ("time", "latest")]
    + [("with_vectors", np.float32)]
    + [(name, np.float32) for name in ("mass", "names", "loose_mass", "loose_names", "fresh")],
    align=True,
)


class Profile(NamedTuple):
    words: Array
    places: Array
    """A hash table from a stem to one more than its position in `words`."""
    sums: Array
    vector: Array
    anchor: Array
    members: Array

    @classmethod
    def make(cls) -> "Profile":
        words, places = np.zeros(MOST_WORDS, WORD), np.zeros(_PLACES, np.uint8)
        vector, anchor = np.zeros(DIMENSIONS, np.float32), np.zeros(ANCHOR, np.uint16)
        members = np.zeros(SAMPLED + 1, np.int64)
        return cls(words, places, np.zeros(1, SUMS), vector, anchor, members)


@inner
def near(rows: Array, slot: int, earlier: int, span: float) -> bool:
    """Whether the two are no more than `span` apart. It is true if either has no time."""
    return not abs(rows[slot]["time"] - rows[earlier]["time"]) > span


@inner
def in_time(rows: Array, slot: int, earlier: int, span: float) -> bool:
    """Whether the earlier record still stands, in the same scope and no more than `span` away."""
    this, other = rows[slot], rows[earlier]
    return (
        near(rows, slot, earlier, span) and other["terms"] > 0 and this["scope"] == other["scope"]
    )


@inner
def log_of(count: int) -> float:
    return float(_LOGS[count] if 0 <= count < len(_LOGS) else np.float32(math.log(count + 1.0)))


@inner
def place_of(profile: Profile, stem: int) -> int:
    place = int(np.int64(stem)) % _PLACES
    while profile.places[place] and profile.words[profile.places[place] - 1]["stem"] != stem:
        place = (place + 1) % _PLACES
    return place


@inner
def clear(profile: Profile) -> None:
    sums = profile.sums[0]
    for at in range(sums["words"]):
        profile.places[profile.words[at]["place"]] = 0
    sums["words"] = sums["members"] = sums["all_members"] = sums["timed"] = 0
    sums["time"], sums["latest"] = 0.0, -np.inf


@inner
def add_record(profile: Profile, threads: Threads, slot: int) -> None:
    sums, row, first = profile.sums[0], threads.rows[slot], first_term(threads, slot)
    profile.members[sums["members"]] = slot
    sums["members"] += 1
    if not math.isnan(row["time"]):
        sums["timed"] += 1
        sums["time"] += row["time"]
        sums["latest"] = max(sums["latest"], row["time"])
    for at in range(first + 1, first + row["terms"]):
        term = threads.terms[at]
        place = place_of(profile, term["stem"])
        if not profile.places[place]:
            if sums["words"] == MOST_WORDS:
                continue
            prefetch(threads.buckets, term["stem"] % BUCKETS)
            word = profile.words[sums["words"]]
            word["stem"], word["vector"], word["place"] = term["stem"], term["vector"], place
            word["rarity"], word["marks"] = term["rarity"] / 255, 0
            word["routine"] = term["marks"] // ROUTINE / 7
            word["share"] = word["leading"] = word["asked"] = 0
            sums["words"] += 1
            profile.places[place] = sums["words"]
        word = profile.words[profile.places[place] - 1]
        word["share"] += 1
        word["leading"] += term["marks"] & LEADING != 0
        word["marks"] |= term["marks"]


@inner
def add_story(
    profile: Profile, threads: Threads, latest: int, slot: int, span: float, most: int
) -> None:
    """Add the latest members that the record at `slot` may see."""
    profile.sums[0]["all_members"] = threads.steps[latest]["members"] if latest >= 0 else 0
    member, floor = newest_member(threads.rows, latest), threads.totals[0]["floor"]
    start = stop = profile.sums[0]["members"]
    for _ in range(most):
        if member < floor:
            break
        if in_time(threads.rows, slot, member, span):
            first = first_term(threads, member)
            for at in range(first, first + threads.rows[member]["terms"] + 3, 4):
                prefetch(threads.terms, at)
            profile.members[stop], stop = member, stop + 1
        member = member_before(threads.rows, member)
    for at in range(start, stop):
        add_record(profile, threads, profile.members[at])


@inner
def weigh(profile: Profile, threads: Threads, slot: int) -> None:
    """Turn counts into shares, and weigh each word by its rarity in this slot's scope.

    Rarity is counted half by records and half by stories. By records alone, the very words of a
    story that fills the stream would weigh nothing.
    """
    sums = profile.sums[0]
    everything = math.log(threads.buckets[scope_bucket(threads, slot)]["records"] + _PRIOR)
    mass = names = loose_mass = loose_names = fresh = with_vectors = 0.0
    each = 1 / max(1, sums["members"])
    for at in range(sums["words"]):
        word = profile.words[at]
        bucket = threads.buckets[word["stem"] % BUCKETS]
        word["spread"], word["records"] = log_of(bucket["stories"]), log_of(bucket["records"])
        in_window = everything - (word["spread"] + word["records"]) / 2
        word["weight"] = in_window / everything * (0.4 + word["rarity"])
        word["share"] *= each
        word["leading"] *= each
        part = (word["share"] * word["weight"]) ** 2
        mass += part
        names += part * (word["marks"] & NAMING != 0)
        fresh += part * (1 - word["routine"]) ** 2
        with_vectors += part * (word["vector"] != NO_VECTOR)
        loose = word["share"] * word["weight"] ** 2
        loose_mass += loose
        loose_names += loose * (word["marks"] & NAMING != 0)
    sums["mass"], sums["names"], sums["loose_names"] = mass + 1e-9, names, loose_names + 1e-9
    sums["fresh"] = fresh
    sums["loose_mass"], sums["with_vectors"] = loose_mass + 1e-9, with_vectors


@inner
def find_anchor(profile: Profile) -> None:
    """Take its weightiest words, the first first."""
    bound = np.inf
    for rank in range(ANCHOR):
        best, profile.anchor[rank] = 0.0, 0
        for at in range(profile.sums[0]["words"]):
            word = profile.words[at]
            part = word["share"] * word["weight"] * (1.5 - word["routine"]) - at * 1e-6
            if best < part < bound:
                best, profile.anchor[rank] = part, word["stem"] & 0xFFFF
        bound = best


@inner
def copy_anchor(source: Array, target: Array) -> None:
    for rank in range(ANCHOR):
        target[rank] = source[rank]


@inner
def _share_of(profile: Profile, anchor: int) -> float:
    place = int(np.int64(anchor)) % _PLACES
    while profile.places[place]:
        word = profile.words[profile.places[place] - 1]
        if word["stem"] & 0xFFFF == anchor:
            return float(word["share"])
        place = (place + 1) % _PLACES
    return 0.0


@inner
def has_anchor(profile: Profile, anchor: Array) -> float:
    """How far its members have these words. The first counts a half, the next a third and so on."""
    total = 0.0
    for rank in range(ANCHOR):
        total += _share_of(profile, anchor[rank]) / (rank + 2)
    return total


@inner
def common_anchor(one: Array, other: Array) -> float:
    """The words that both anchors have, each counted as in `has_anchor` by its lower rank."""
    total = 0.0
    for rank in range(ANCHOR):
        for other_rank in range(ANCHOR):
            total += (0 != one[rank] == other[other_rank]) / (max(rank, other_rank) + 2)
    return total


@inner
def _is_embedded(word: Token) -> bool:
    return bool(word["vector"] != NO_VECTOR and word["share"] > 0.13)


@inner
def embed(profile: Profile, table: Array) -> None:
    """Sum the vectors of its words, but for those that few of its members have."""
    vector = profile.vector
    for at in range(DIMENSIONS):
        vector[at] = 0
    for place in range(profile.sums[0]["words"]):
        if _is_embedded(profile.words[place]):
            prefetch_vector(table, profile.words[place]["vector"])
    for place in range(profile.sums[0]["words"]):
        word = profile.words[place]
        if _is_embedded(word):
            row, part = table[word["vector"]], word["share"] * word["weight"]
            for at in range(DIMENSIONS):
                vector[at] += part * np.float32(row[at])
