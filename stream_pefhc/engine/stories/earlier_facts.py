"""The earlier records of its story that a record may update, found by tests that cost little."""

import math

import numpy as np

from stream_pefhc.compiled import inner, prefetch
from stream_pefhc.engine.window.columns import matchable
from stream_pefhc.stories.changes import FIGURES, STANCES, is_future
from stream_pefhc.text import kinds as k
from stream_pefhc.text.sentences import Array, Sentences
from stream_pefhc.text.token_kernels import is_a, prefetch_tokens

MOST_OFFERED = 3
OFFER = np.dtype([("earlier", np.int64), ("likeness", np.float64), ("told", np.bool_)], align=True)
"""`told` says that each figure that is new beside this record has come up in the story before."""

_WALKED = 40
_WITH_RIVAL_FIGURES, _WITH_A_CUE, _WITHOUT_CUE = 0.2, 0.4, 0.65
"""The least share of their words that two records must have in common."""
_PLACES = 256


@inner
def _place(tokens: Array, places: Array, stem: int) -> int:
    """Where a stem is, or would be, in the hash table of one sentence's tokens."""
    place = int(np.int64(stem)) % _PLACES
    while places[place] and tokens[places[place] - 1].stem != stem:
        place = (place + 1) % _PLACES
    return place


@inner
def _list_stems(tokens: Array, places: Array) -> tuple[int, int, int]:
    """Fill the table. Give the words' weight, and as bits the places of figures and of stances."""
    for place in range(_PLACES):
        places[place] = 0
    weight = figures = stances = 0
    for at in range(len(tokens)):
        token = tokens[at]
        place = _place(tokens, places, token.stem)
        if token.marks & k.ASIDE or places[place]:
            continue
        if token.stem:
            places[place] = at + 1
        weight += token.weight * is_a(token, k.WORDS)
        figures |= is_a(token, FIGURES) << at % 63
        stances |= is_a(token, STANCES) << at % 63
    return weight, figures, stances


@inner
def _compare(later: Array, places: Array, earlier: Array) -> tuple[int, int, int, bool, bool]:
    """The earlier's weight, the shared weight, the shared places as bits, and whether the earlier
    has a figure and a stance of its own."""
    weight = shared = found = 0
    figure = stance = False
    for at in range(len(earlier)):
        token = earlier[at]
        if token.marks & k.ASIDE:
            continue
        own = token.weight * is_a(token, k.WORDS)
        weight += own
        place = int(places[_place(later, places, token.stem)])
        if place:
            shared += own * (not found >> (place - 1) % 63 & 1)
            found |= 1 << (place - 1) % 63
        else:
            figure |= is_a(token, FIGURES)
            stance |= is_a(token, STANCES) or is_future(earlier, at)
    return weight, shared, found, figure, stance


@inner
def _keep(offers: Array, unshared: Array, earlier: int, likeness: float, figures: int) -> None:
    """Put it in the place of the least alike, if it is more alike."""
    least = 0
    for at in range(MOST_OFFERED):
        least = at if offers[at]["likeness"] < offers[least]["likeness"] else least
    if likeness > offers[least]["likeness"]:
        offers[least]["earlier"], offers[least]["likeness"] = earlier, likeness
        unshared[least] = figures


@inner
def _walk(sentences: Sentences, steps: Array, facts: Array, slot: int, out: Array) -> int:
    """List the latest records of the story, and of the latest other one that was merged into it."""
    earlier, branch = slot, -1
    for walked in range(len(out)):
        step = steps[earlier]
        if step["absorbed"]:
            branch = max(branch, earlier - step["absorbed"])
        earlier = earlier - step["joined"] if step["joined"] else -1
        earlier, branch = max(earlier, branch), min(earlier, branch)
        if earlier < max(0, slot - facts[slot]["reach"]):
            return walked
        out[walked] = earlier
        prefetch(facts, earlier)
        prefetch(sentences.keys, earlier)
        prefetch(sentences.starts, earlier)
    return len(out)


@inner
def _offer(
    sentences: Sentences,
    steps: Array,
    facts: Array,
    span: float,
    slot: int,
    scratch: tuple[Array, Array, Array],
    offers: Array,
) -> None:
    (tokens, starts, keys), (places, unshared, story) = sentences, scratch
    later = tokens[starts[slot] : starts[slot + 1]]
    weight, figures, stances = _list_stems(later, places)
    count, told, last_key = _walk(sentences, steps, facts, slot, story), 0, keys[slot]
    for walked in range(count):
        earlier = story[walked]
        prefetch_tokens(sentences, story[min(walked + 2, count - 1)])
        if keys[earlier] == last_key or not matchable(facts, slot, earlier, span):
            continue
        last_key, other = keys[earlier], tokens[starts[earlier] : starts[earlier + 1]]
        its_weight, shared, found, figure, stance = _compare(later, places, other)
        likeness = shared / math.sqrt(weight * its_weight + 1)
        told |= found
        if figures & ~found and figure:
            likeness -= _WITH_RIVAL_FIGURES
        elif (figures | stances) & ~found or stance:
            likeness -= _WITH_A_CUE
        else:
            likeness -= _WITHOUT_CUE
        timed = facts[slot]["timed"] and facts[earlier]["timed"]
        if likeness > 0 and not (timed and facts[earlier]["time"] > facts[slot]["time"]):
            _keep(offers, unshared, earlier, likeness + 0.5 / (walked + 2), figures & ~found)
    for at in range(MOST_OFFERED):
        offers[at]["told"] = unshared[at] != 0 and not unshared[at] & ~told


@inner
def _offer_each(
    sentences: Sentences,
    steps: Array,
    facts: Array,
    span: float,
    slots: Array,
    scratch: tuple[Array, Array, Array],
    out: Array,
) -> None:
    for at in range(len(slots)):
        _offer(sentences, steps, facts, span, slots[at], scratch, out[at])


def earlier_facts(
    sentences: Sentences, steps: Array, facts: Array, span: float, slots: Array
) -> tuple[Array, Array]:
    """The slot of the later record of each pair, and its OFFER."""
    slots = slots[steps["joined"][slots] > 0]
    out = np.zeros((len(slots), MOST_OFFERED), OFFER)
    unshared, story = np.zeros(MOST_OFFERED, np.int64), np.zeros(_WALKED, np.int64)
    scratch = np.zeros(_PLACES, np.uint8), unshared, story
    _offer_each(sentences, steps, facts, span, slots, scratch, out)
    rows, columns = np.nonzero(out["likeness"])
    return slots[rows], out[rows, columns]
