"""What a record or a story is about, and the evidence that two are about one event."""

import math
from typing import NamedTuple

import numpy as np

from stream_pefhc.compiled import inner
from stream_pefhc.stories.threads import (
    ANCHOR,
    BUCKETS,
    DATE,
    FIGURE,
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

MOST_WORDS = 255
_PLACES = 1024
_PRIOR = 1000
"""Records imagined beyond the window, so that a word is rare even in a window of one."""
_LOGS = np.log(np.arange(1024) + 1.0).astype(np.float32)
_DIMENSIONS = 128
_HOUR = 3600.0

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

# Each side is the record or story that asks, or the story that it might join.
EVIDENCE = np.dtype(
    [
        (name, np.float32)
        for name in (
            "cosine",
            "cosine_of_names",
            "cosine_of_vectors",
            "with_vectors",  # the share of the weight that has vectors
            "shared_weight",
            "best_shared",  # the weight of the most telling word that both have
            "beyond_phrase",  # the shared weight outside the best two words in a row
            "shared_spread",  # how many other stories use the shared words, as with boilerplate
            "shared_records",
            "shared_rarity",
            "shared_words",
            "shared_routine",
            "shared_fresh",  # the weight of the shared words, less what is routine
            "cosine_of_fresh",
            "nearest",  # the cosine with the story's most similar member
            "timed",
            "hours_apart",
            "hours_silent",
            *(
                f"{side}_{name}"
                for side in ("asker", "story")
                for name in (
                    "members",
                    "all_members",
                    "coherence",  # 1 where all members have the same words
                    "coherence_of_names",
                    "coherence_of_leads",
                    "length",
                    "names",
                    "covered",  # the share of its weight in words that the other side has at all
                    "leading_covered",
                    "best_missing",
                    "best_name_missing",
                    "figures_missing",
                    "dates_missing",
                    "anchor_held",  # how far its latest members still have its first main words
                    "anchor_covered",  # and how far the other side has them
                )
            ),
        )
    ]
)
_FIRST_SIDE, _SECOND_SIDE = map((EVIDENCE.names or ()).index, ("asker_members", "story_members"))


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
        vector, anchor = np.zeros(_DIMENSIONS, np.float32), np.zeros(ANCHOR, np.uint16)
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
def _log(count: int) -> float:
    return float(_LOGS[count] if 0 <= count < len(_LOGS) else np.float32(math.log(count + 1.0)))


@inner
def _place(profile: Profile, stem: int) -> int:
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
        place = _place(profile, term["stem"])
        if not profile.places[place]:
            if sums["words"] == MOST_WORDS:
                continue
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
    for _ in range(most):
        if member < floor:
            break
        if in_time(threads.rows, slot, member, span):
            add_record(profile, threads, member)
        member = member_before(threads.rows, member)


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
        word["spread"], word["records"] = _log(bucket["stories"]), _log(bucket["records"])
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
def embed(profile: Profile, table: Array) -> None:
    """Sum the vectors of its words, but for those that few of its members have."""
    vector = profile.vector
    for at in range(_DIMENSIONS):
        vector[at] = 0
    for place in range(profile.sums[0]["words"]):
        word = profile.words[place]
        if word["vector"] != NO_VECTOR and word["share"] > 0.13:
            row, part = table[word["vector"]], word["share"] * word["weight"]
            for at in range(_DIMENSIONS):
                vector[at] += part * np.float32(row[at])


@inner
def _cosine(one: Array, other: Array) -> float:
    dot = one_mass = other_mass = np.float32(0)
    for at in range(_DIMENSIONS):
        dot += one[at] * other[at]
        one_mass += one[at] * one[at]
        other_mass += other[at] * other[at]
    return float(dot / math.sqrt(one_mass * other_mass + 1e-9))


@inner
def _describe_side(side: Profile, other: Profile, out: Array, start: int) -> None:
    sums = side.sums[0]
    covered = leading = all_leading = same_leading = best = best_name = figures = dates = 0.0
    for at in range(sums["words"]):
        word = side.words[at]
        found = other.places[_place(other, word["stem"])]
        part = word["share"] * word["weight"]
        all_leading += word["leading"] * word["weight"]
        same_leading += word["leading"] * word["weight"] * word["share"]
        if found:
            covered += part * part
            leading += word["leading"] * word["weight"] * other.words[found - 1]["share"]
        elif word["marks"] & FIGURE:
            figures += word["share"]
        elif word["marks"] & DATE:
            dates += word["share"]
        else:
            best = max(best, part)
            best_name = max(best_name, part * (word["marks"] & NAMING != 0))
    out[start] = _log(sums["members"] - 1)
    out[start + 1] = _log(min(sums["all_members"], 255))
    out[start + 2] = sums["mass"] / sums["loose_mass"]
    out[start + 3] = sums["names"] / sums["loose_names"]
    out[start + 4] = same_leading / (all_leading + 1e-9)
    out[start + 5] = math.sqrt(sums["loose_mass"])
    out[start + 6] = sums["names"] / sums["mass"]
    out[start + 7] = covered / sums["mass"]
    out[start + 8] = leading / (all_leading + 1e-9)
    out[start + 9], out[start + 10], out[start + 11] = best, best_name, min(figures, 3.0)
    out[start + 12], out[start + 13] = min(dates, 3.0), has_anchor(side, side.anchor)
    out[start + 14] = math.sqrt(has_anchor(other, side.anchor))


@inner
def compare_words(asker: Profile, story: Profile, evidence: Array) -> None:
    """Fill in the evidence of the words that both have."""
    dot = names = best = spread = records = rarity = shared = routine = fresh = 0.0
    part = phrase = 0.0
    for at in range(asker.sums[0]["words"]):
        word, before, part = asker.words[at], part, 0.0
        found = story.places[_place(story, word["stem"])]
        if found:
            other = story.words[found - 1]
            other["asked"] = word["share"]
            part = word["share"] * other["share"] * word["weight"] * other["weight"]
            dot += part
            names += part * (word["marks"] & other["marks"] & NAMING != 0)
            best, phrase = max(best, part), max(phrase, before + part)
            spread += part * word["spread"]
            records += part * word["records"]
            shared += word["share"] * other["share"]
            routine += part * word["routine"]
            fresh += part * (1 - word["routine"]) ** 2
            rarity += part * word["rarity"]
    one, two, out = asker.sums[0], story.sums[0], evidence[0]
    out["cosine"] = dot / math.sqrt(one["mass"] * two["mass"])
    out["cosine_of_names"] = names / math.sqrt(one["names"] * two["names"] + 1e-9)
    out["shared_weight"], out["best_shared"] = math.sqrt(dot), math.sqrt(best)
    out["beyond_phrase"] = math.sqrt(max(0.0, dot - phrase))
    out["shared_spread"], out["shared_rarity"] = spread / (dot + 1e-9), rarity / (dot + 1e-9)
    out["shared_routine"], out["shared_fresh"] = routine / (dot + 1e-9), math.sqrt(fresh)
    out["cosine_of_fresh"] = fresh / math.sqrt(one["fresh"] * two["fresh"] + 1e-9)
    out["shared_records"], out["shared_words"] = records / (dot + 1e-9), math.log1p(shared)


@inner
def nearest_member(asker: Profile, story: Profile, threads: Threads) -> float:
    """The best cosine of the asker with a single one of the story's members."""
    best = 0.0
    for member in story.members[: story.sums[0]["members"]]:
        first, dot, mass = first_term(threads, member), 0.0, 1e-9
        for at in range(first + 1, first + threads.rows[member]["terms"]):
            found = story.places[_place(story, threads.terms[at]["stem"])]
            if found:
                word = story.words[found - 1]
                mass += word["weight"] ** 2
                dot += word["weight"] ** 2 * word["asked"]
        best = max(best, dot * dot / mass)
    return math.sqrt(best / asker.sums[0]["mass"])


@inner
def compare_rest(asker: Profile, story: Profile, evidence: Array, flat: Array) -> None:
    """Fill in all other evidence. Both profiles must have been embedded."""
    one, two, out = asker.sums[0], story.sums[0], evidence[0]
    out["with_vectors"] = min(one["with_vectors"] / one["mass"], two["with_vectors"] / two["mass"])
    out["cosine_of_vectors"] = _cosine(asker.vector, story.vector) * out["with_vectors"]
    out["timed"] = out["hours_apart"] = out["hours_silent"] = 0
    if one["timed"] and two["timed"]:
        apart = abs(one["time"] / one["timed"] - two["time"] / two["timed"]) / _HOUR
        silent = abs(one["latest"] - two["latest"]) / _HOUR
        out["timed"] = 1
        out["hours_apart"] = math.log1p(min(apart, 48.0) / 6)
        out["hours_silent"] = math.log1p(min(silent, 48.0) / 6)
    _describe_side(asker, story, flat, _FIRST_SIDE)
    _describe_side(story, asker, flat, _SECOND_SIDE)
