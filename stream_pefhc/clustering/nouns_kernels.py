"""Noun similarity, and the search for each sentence's nearest two by it."""

from typing import NamedTuple

from stream_pefhc.compiled import inner
from stream_pefhc.text.lexicon_kernels import Taxonomy, jiang_conrath
from stream_pefhc.text.sentences import NAME, NOUN, Array, Sentences

REACH = 48  # the postings read on each side of a member's own
SHORTLIST = 12  # the members that are then compared in full
MOST_NOUNS = 32  # of a longer text, only the first nouns count


class Postings(NamedTuple):
    """Members in runs, one run for each noun or concept of each cluster."""

    members: Array
    run: Array
    """By posting: the number of its run."""
    run_starts: Array
    own: Array
    """Member `m` stands at the postings `own[own_starts[m] : own_starts[m + 1]]`."""
    own_starts: Array


@inner
def noun_similarity(taxonomy: Taxonomy, sentences: Sentences, x: int, y: int) -> float:
    """Eq. 4.6: how well each noun of `x` is matched in `y`, on average.

    The same word scores 1 even outside WordNet. Two sentences without nouns score 1.
    """
    tokens, starts = sentences.tokens, sentences.starts
    total, count = 0.0, 0
    for i in range(starts[x], starts[x + 1]):
        if tokens[i]["tag"] != NOUN and tokens[i]["tag"] != NAME:
            continue
        best, others = 0.0, 0
        for j in range(starts[y], starts[y + 1]):
            if tokens[j]["tag"] != NOUN and tokens[j]["tag"] != NAME:
                continue
            if tokens[i]["stem"] == tokens[j]["stem"] != 0:
                best = 1.0
                break
            best = max(best, jiang_conrath(taxonomy, tokens[i]["sense"], tokens[j]["sense"]))
            others += 1
            if others == MOST_NOUNS:
                break
        total += best
        count += 1
        if count == MOST_NOUNS:
            break
    if count:
        return total / count
    for j in range(starts[y], starts[y + 1]):
        if tokens[j]["tag"] == NOUN or tokens[j]["tag"] == NAME:
            return 0.0
    return 1.0


@inner
def _offer(names: Array, values: Array, name: int, value: float) -> None:
    """Keep the best few in descending order; in a tie the lowest name wins."""
    at = len(names)
    while at and (value > values[at - 1] or (value == values[at - 1] and name < names[at - 1])):
        at -= 1
        if at + 1 < len(names):
            names[at + 1], values[at + 1] = names[at], values[at]
    if at < len(names):
        names[at], values[at] = name, value


@inner
def _shortlist(postings: Postings, member: int, votes: Array, names: Array, values: Array) -> None:
    """The members that share most runs with this one, short runs counting for more."""
    for place in range(len(names)):
        names[place], values[place] = -1, 0.0
    for reading in range(2):
        for own in range(postings.own_starts[member], postings.own_starts[member + 1]):
            at = postings.own[own]
            run = postings.run[at]
            first, end = postings.run_starts[run], postings.run_starts[run + 1]
            weight = (end - first) ** -0.25
            for posting in range(max(first, at - REACH), min(end, at + REACH + 1)):
                other = postings.members[posting]
                if not reading:
                    votes[other] += weight
                elif votes[other]:
                    if other != member:
                        _offer(names, values, other, votes[other])
                    votes[other] = 0.0


@inner
def find_nearest(
    taxonomy: Taxonomy,
    sentences: Sentences,
    rows: Array,
    postings: Postings,
    askers: Array,
    votes: Array,
    names: Array,
    values: Array,
    nearest: Array,
    scores: Array,
) -> None:
    """Improve `nearest[m]` and `scores[m]`, by the mean of Eq. 4.6 in both directions."""
    for member in askers:
        _shortlist(postings, member, votes, names, values)
        for other in names:
            if other >= 0:
                x, y = rows[member], rows[other]
                there = noun_similarity(taxonomy, sentences, x, y)
                back = noun_similarity(taxonomy, sentences, y, x)
                _offer(nearest[member], scores[member], other, (there + back) / 2)
