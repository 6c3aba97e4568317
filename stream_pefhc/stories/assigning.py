"""Each record's story, decided on arrival, and the merging of stories that have grown together.

A story is reviewed whenever it has grown by a set amount, and is then merged with the story most
like it, if they are one event. Reviews go by a story's own growth and never by a timer or by the
size of the log, so a slow feed is served as promptly as a fast one, and a file gives the same
stories as a topic.
"""

from typing import NamedTuple

import numpy as np

from stream_pefhc.compiled import inner, prefetch
from stream_pefhc.stories import likeness, profiles
from stream_pefhc.stories.profiles import Profile, in_time, near
from stream_pefhc.stories.threads import (
    ANCHOR,
    NO_STORY,
    NOBODY,
    SAMPLED,
    Threads,
    chain_head,
    chain_next,
    expire,
    first_term,
    latest_of,
    newest_member,
    prefetch_buckets,
    retire,
    take_step,
)
from stream_pefhc.text.sentences import Array
from stream_pefhc.text.token_kernels import Token

_WALKED = 8
"""How many of the latest stories with a word are given its vote."""
_MOST_OFFERS = 255
_OFFER_PLACES = 1024
_COMPARED = 4
"""How many of the stories with the most votes are shown to the model."""
_LEAST_VOTE = _LEAST_COSINE = 0.1
_READ_TO_JOIN = 16
"""How many of a story's members a record is compared with."""
_TO_JOIN, _TO_MERGE = -0.3, 0.75
"""The least log-odds. A wrong merge does more harm than one stray record."""
_REVIEW_EVERY = 4

# These keep a story to its subject.
_YOUNG = 16
"""Up to this many members, a story's anchor follows its main words. Then it is fixed."""
_ESTABLISHED, _ON_SUBJECT = 8, 0.3
"""From this many members on, a record with less of the anchor joins but attracts no others."""
_LARGE, _BEGUN_ALIKE, _FAITHFUL = 12, 0.3, 0.15
_BEYOND_PHRASE = 0.15
"""A story that has outlasted the window is not joined for one phrase, such as a city's name."""

DECIDE, FOLLOW, ASK = range(3)
"""Decide each step and take it, take a step that is given, or only decide it."""

OFFER = np.dtype([("latest", np.int64), ("vote", np.float64), ("place", np.int64)])
TRIAL = np.dtype([("slot", np.int64), ("asker", np.int64), ("story", np.int64)])


class Model(NamedTuple):
    """A network with one hidden layer, whose output is positive for one event."""

    hidden: Array
    """float32 [features + 1, units]; the last row is the bias."""
    output: Array
    """float32 [units + 1]."""
    vectors: Array
    span: float


class Scratch(NamedTuple):
    asker: Profile
    story: Profile
    cursors: Array
    users: Array
    """By the asker's word: the latest records that have it, or NOBODY."""
    offers: Array
    places: Array
    evidence: Array
    flat: Array
    """The same memory as `evidence`, as a vector."""
    units: Array
    trials: Array
    """Where there is room here, each comparison is noted for training, with its evidence."""
    trial_evidence: Array
    trial_count: Array

    @classmethod
    def make(cls, units: int, trials: int = 0) -> "Scratch":
        evidence = np.zeros(1, likeness.EVIDENCE)
        flat = evidence.view(np.float32)
        return cls(
            Profile.make(),
            Profile.make(),
            np.zeros(profiles.MOST_WORDS, np.int64),
            np.zeros((profiles.MOST_WORDS, _WALKED), np.int64),
            np.zeros(_MOST_OFFERS, OFFER),
            np.zeros(_OFFER_PLACES, np.uint8),
            evidence,
            flat,
            np.zeros(units, np.float32),
            np.zeros(trials, TRIAL),
            np.zeros((trials, len(flat)), np.float32),
            np.zeros(1, np.int64),
        )


@inner
def _score(model: Model, scratch: Scratch) -> float:
    units, features = scratch.units, len(scratch.flat)
    for unit in range(len(units)):
        units[unit] = model.hidden[features, unit]
    for feature in range(features):
        value, weights = scratch.flat[feature], model.hidden[feature]
        for unit in range(len(units)):
            units[unit] += value * weights[unit]
    total = model.output[len(units)]
    for unit in range(len(units)):
        total += max(units[unit], np.float32(0)) * model.output[unit]
    return float(total)


@inner
def _vote(scratch: Scratch, count: int, latest: int, vote: float) -> int:
    offers, places, place = scratch.offers, scratch.places, latest % _OFFER_PLACES
    while places[place] and offers[places[place] - 1]["latest"] != latest:
        place = (place + 1) % _OFFER_PLACES
    if places[place]:
        offers[places[place] - 1]["vote"] += vote
    elif count < _MOST_OFFERS:
        offer = offers[count]
        offer["latest"], offer["vote"], offer["place"] = latest, vote, place
        count += 1
        places[place] = count
    return count


@inner
def _find_users(threads: Threads, scratch: Scratch) -> None:
    """The words' chains are walked side by side, so that their reads of memory overlap."""
    words, cursors, floor = scratch.asker.words, scratch.cursors, threads.totals[0]["floor"]
    count = scratch.asker.sums[0]["words"]
    for place in range(count):
        word = words[place]
        cursors[place] = chain_head(threads, word["stem"]) if word["share"] > 0.2 else -1
        prefetch(threads.terms, cursors[place])
    for depth in range(_WALKED):
        for place in range(count):
            at, user = cursors[place], NOBODY
            if at >= 0 and threads.terms[at]["slot"] >= floor:
                if threads.terms[at]["stem"] == words[place]["stem"]:
                    user = threads.terms[at]["slot"]
                    prefetch(threads.rows, user)
                    prefetch(threads.rows, user + 1)  # a row can straddle two lines of the cache
                cursors[place] = chain_next(threads, at)
                prefetch(threads.terms, cursors[place])
            scratch.users[place, depth] = user


@inner
def _gather_offers(threads: Threads, scratch: Scratch, own: int) -> int:
    """Let the asker's words vote for the latest stories that have them."""
    asker, count = scratch.asker, 0
    _find_users(threads, scratch)
    for place in range(asker.sums[0]["words"]):
        word = asker.words[place]
        vote = (word["share"] * word["weight"]) ** 2 / asker.sums[0]["mass"]
        for depth in range(_WALKED):
            if scratch.users[place, depth] != NOBODY:
                latest = latest_of(threads.rows, scratch.users[place, depth])
                if latest != own:
                    count = _vote(scratch, count, latest, vote)
    kept = 0
    for at in range(count):
        offer = scratch.offers[at]
        scratch.places[offer["place"]] = 0
        if offer["vote"] > _LEAST_VOTE:
            prefetch(threads.steps, offer["latest"])
            prefetch(threads.terms, first_term(threads, offer["latest"]))
            scratch.offers[kept] = offer
            kept += 1
    return kept


@inner
def _take_best_offer(offers: Array, count: int) -> int:
    best, least = NOBODY, 0.0
    for at in range(count):
        if offers[at]["vote"] > least:
            best, least = at, offers[at]["vote"]
    if best == NOBODY:
        return NOBODY
    offers[best]["vote"] = 0
    return int(offers[best]["latest"])


@inner
def _note_trial(scratch: Scratch, slot: int, own: int, latest: int) -> None:
    at = scratch.trial_count[0]
    if at < len(scratch.trials):
        trial = scratch.trials[at]
        trial["slot"], trial["asker"], trial["story"] = slot, own, latest
        for feature in range(len(scratch.flat)):
            scratch.trial_evidence[at, feature] = scratch.flat[feature]
        scratch.trial_count[0] += 1


@inner
def _keep_their_subject(scratch: Scratch, own: Token, other: Token) -> bool:
    """Whether a merge would leave the larger story with the subject that it began with.

    Two large stories can touch in their latest records, so these must also have begun alike.
    """
    asker, story = scratch.asker, scratch.story
    large = min(own["members"], other["members"]) >= _LARGE
    if large and profiles.common_anchor(asker.anchor, story.anchor) < _BEGUN_ALIKE:
        return False
    if own["members"] > other["members"]:
        return profiles.has_anchor(story, asker.anchor) >= _FAITHFUL
    return profiles.has_anchor(asker, story.anchor) >= _FAITHFUL


@inner
def _best_story(
    threads: Threads, model: Model, scratch: Scratch, slot: int, own: int, oldest: int
) -> int:
    """The latest record of the story that is one event with this record, or NOBODY.

    Given the latest record of its `own` story, that whole story is the one that asks.
    `oldest` is the number of the first entry in the window.
    """
    asker, story, steps = scratch.asker, scratch.story, threads.steps
    sampled = _READ_TO_JOIN if own == NOBODY else SAMPLED
    profiles.clear(asker)
    profiles.add_record(asker, threads, slot)
    profiles.add_story(asker, threads, own, slot, model.span, sampled)
    profiles.weigh(asker, threads, slot)
    if own == NOBODY or steps[own]["members"] < _YOUNG:
        profiles.find_anchor(asker)
    else:
        profiles.copy_anchor(steps[own]["anchor"], asker.anchor)
    own_story = oldest if own == NOBODY else steps[own]["story"]
    count = _gather_offers(threads, scratch, own)
    best, best_score, embedded = NOBODY, _TO_JOIN if own == NOBODY else _TO_MERGE, False
    for _ in range(_COMPARED):
        latest = _take_best_offer(scratch.offers, count)
        if latest == NOBODY:
            break
        profiles.clear(story)
        profiles.add_story(story, threads, latest, slot, model.span, sampled)
        profiles.weigh(story, threads, slot)
        likeness.compare_words(asker, story, scratch.evidence)
        if scratch.evidence[0]["cosine"] < _LEAST_COSINE:
            continue
        lasting = min(steps[latest]["story"], own_story) < oldest
        if lasting and scratch.evidence[0]["beyond_phrase"] < _BEYOND_PHRASE:
            continue
        profiles.copy_anchor(steps[latest]["anchor"], story.anchor)
        if own != NOBODY and not _keep_their_subject(scratch, steps[own], steps[latest]):
            continue
        if not embedded:
            profiles.embed(asker, model.vectors)
            embedded = True
        profiles.embed(story, model.vectors)
        likeness.compare_rest(asker, story, scratch.evidence, scratch.flat)
        scratch.evidence[0]["nearest"] = likeness.nearest_member(asker, story, threads)
        _note_trial(scratch, slot, own, latest)
        score = _score(model, scratch)
        if score > best_score:
            best, best_score = latest, score
    return best


@inner
def _story_of_copy(threads: Threads, slot: int, span: float) -> int:
    """The latest record of the story that has this very text already, or NOBODY."""
    stem = threads.terms[first_term(threads, slot)]["stem"]
    at = chain_head(threads, stem)
    for _ in range(_WALKED):
        if at < 0 or threads.terms[at]["slot"] < threads.totals[0]["floor"]:
            break
        earlier = threads.terms[at]["slot"]
        if threads.terms[at]["stem"] == stem and in_time(threads.rows, slot, earlier, span):
            return latest_of(threads.rows, earlier)
        at = chain_next(threads, at)
    return NOBODY


@inner
def decide_step(threads: Threads, model: Model, scratch: Scratch, slot: int, base: int) -> None:
    """Fill in the slot's step, and change nothing else."""
    rows, steps, step = threads.rows, threads.steps, threads.steps[slot]
    is_record = rows[slot]["terms"] > 0
    step["story"], step["merged"] = base + slot if is_record else NO_STORY, NO_STORY
    step["members"] = step["member"] = is_record
    step["joined"] = step["absorbed"] = 0
    for rank in range(ANCHOR):
        step["anchor"][rank] = 0
    if not is_record:
        return
    oldest = base + slot - rows[slot]["reach"]
    own = _story_of_copy(threads, slot, model.span)
    newest = newest_member(rows, own)
    if newest >= max(0, slot - rows[slot]["reach"]) and near(rows, slot, newest, model.span):
        step["member"] = rows[newest]["terms"] == 0
    else:
        # Copies alone keep no story open, or a daily notice would grow without end.
        own = _best_story(threads, model, scratch, slot, NOBODY, oldest)
        if own != NOBODY and steps[own]["members"] >= _ESTABLISHED:
            step["member"] = profiles.has_anchor(scratch.asker, steps[own]["anchor"]) >= _ON_SUBJECT
    if own == NOBODY:
        profiles.copy_anchor(scratch.asker.anchor, step["anchor"])
        return
    profiles.copy_anchor(steps[own]["anchor"], step["anchor"])
    story, members = steps[own]["story"], steps[own]["members"] + step["member"]
    step["story"], step["members"], step["joined"] = story, members, slot - own
    if step["member"] and (members <= _REVIEW_EVERY or members % _REVIEW_EVERY == 0):
        other = _best_story(threads, model, scratch, slot, own, oldest)
        profiles.copy_anchor(scratch.asker.anchor, step["anchor"])
        if other != NOBODY:
            if steps[other]["members"] > members:
                profiles.copy_anchor(steps[other]["anchor"], step["anchor"])
            step["story"] = min(story, steps[other]["story"])
            step["merged"] = max(story, steps[other]["story"])
            step["members"], step["absorbed"] = members + steps[other]["members"], slot - other


@inner
def advance(
    threads: Threads,
    model: Model,
    scratch: Scratch,
    slots: tuple[int, int],
    base: int,
    retirements: Array,
    task: int,
) -> None:
    """Take the steps of a range of slots, as they are given or as they are decided here.

    Each row of `retirements` is the slot of an edit or delete, and the slot that it retires.
    """
    done = 0
    for slot in range(slots[0], slots[1]):
        if task != ASK:
            expire(threads, slot - threads.rows[slot]["reach"])
        while done < len(retirements) and retirements[done, 0] <= slot:
            retire(threads, retirements[done, 1])
            done += 1
        if slot + 1 < slots[1]:
            prefetch_buckets(threads, slot + 1)
        if task != FOLLOW:
            decide_step(threads, model, scratch, slot, base)
        if task != ASK:
            take_step(threads, slot)
