"""The evidence that two profiles are about one event."""

import math

import numpy as np

from stream_pefhc.compiled import inner
from stream_pefhc.stories.profiles import DIMENSIONS, Profile, has_anchor, log_of, place_of
from stream_pefhc.stories.threads import (
    DATE,
    FIGURE,
    NAMING,
    Threads,
    first_term,
)
from stream_pefhc.text.sentences import Array

_HOUR = 3600.0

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


@inner
def _cosine(one: Array, other: Array) -> float:
    dot = one_mass = other_mass = np.float32(0)
    for at in range(DIMENSIONS):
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
        found = other.places[place_of(other, word["stem"])]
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
    out[start] = log_of(sums["members"] - 1)
    out[start + 1] = log_of(min(sums["all_members"], 255))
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
        found = story.places[place_of(story, word["stem"])]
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
            found = story.places[place_of(story, threads.terms[at]["stem"])]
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
