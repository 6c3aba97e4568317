"""Sums over the words of one aligned sentence, from which several families take features."""

from typing import Any

import numpy as np

from stream_pefhc.compiled import inner
from stream_pefhc.recognition.alignment_kernels import Side
from stream_pefhc.recognition.difference_kernels import (
    extends_name,
    is_date,
    is_missing,
    is_name,
)
from stream_pefhc.recognition.relation_kernels import (
    GRAVE,
    OPPOSITE,
    is_in,
)
from stream_pefhc.text import kinds as k
from stream_pefhc.text.kinds import ASIDE, CLAUSE
from stream_pefhc.text.sentences import AUX, NAME, NOUN, VERB, Array
from stream_pefhc.text.token_kernels import is_a, is_content, is_number

Row = Any
"""One record of a structured array, whose fields a kernel reads and writes by name."""

_WEIGHTS = "total covered same rarest rare_total rare_covered rarest_shared aside"
_PLACES = "opening middle clause subject subject_lost"
_LOST = "verbs nouns function numbers dates names tagged negators hedges turns grave"
TALLY = np.dtype([(name, np.float64) for name in f"{_WEIGHTS} {_PLACES} {_LOST}".split()])


@inner
def few(count: float) -> float:
    """A count as a feature: capped, so that it does not grow without bound on a long text."""
    return float(np.sqrt(min(max(count, 0.0), 9.0)))


@inner
def _subject_of(tokens: Array) -> tuple[int, int]:
    """Where the words before the first verb begin and end. They are none if there is no verb."""
    start = 0
    for at in range(len(tokens)):
        token = tokens[at]
        if token.marks & CLAUSE and token.tag != VERB:
            start = at
        if not token.marks & ASIDE and (token.tag == VERB or token.tag == AUX) and at > 0:
            return start, at
    return 0, 0


@inner
def _count_missing(side: Side, at: int, foreign: bool, tally: Row) -> None:
    token = side.tokens[at]
    tally.turns += token.kind == k.TURN
    if is_a(token, k.NEGATIONS):
        tally.negators += 1
    if is_a(token, k.STAGE_VERBS) or is_a(token, k.MODALS):
        tally.hedges += 1
    if not is_content(token):
        tally.function += 1
    elif is_date(token):
        tally.dates += 1
    elif is_number(token):
        tally.numbers += 1
    elif token.kind != k.FILLER and not foreign:
        if is_name(token) and not (token.marks & (k.TAGGED | k.CUT) or extends_name(side, at)):
            tally.names += 1
        else:
            tally.tagged += token.tag == NAME or is_name(token)
            tally.verbs += token.tag == VERB
            tally.nouns += token.tag == NOUN


@inner
def add_up(side: Side, foreign: bool, sets: Array, tally: Row) -> None:
    """Fill in a tally that is all zeros."""
    pending = clause = 0.0
    begun = clause_paired = False
    subject, verb = _subject_of(side.tokens)
    tally.subject = verb > 0
    subject_weight = 0.01
    for at in range(len(side.tokens)):
        token, link = side.tokens[at], side.links[at]
        weight = token.weight / 255
        strength = 0.0 if link.relation == OPPOSITE else link.strength
        if token.marks & ASIDE:
            tally.aside += weight * (1 - strength)
            continue
        if token.marks & CLAUSE:
            tally.clause += clause * (not clause_paired)
            clause, clause_paired = 0.0, False
        tally.total += weight
        tally.covered += weight * strength
        tally.same += weight * (strength == 1)
        tally.rarest = max(tally.rarest, weight * (1 - strength))
        if is_a(token, k.WORDS):
            rare = weight**4
            tally.rare_total += rare
            tally.rare_covered += rare * strength
            tally.rarest_shared = max(tally.rarest_shared, weight * strength)
            if subject <= at < verb and not foreign:
                subject_weight += rare
                tally.subject_lost += rare * (1 - strength)
        if is_missing(link):
            _count_missing(side, at, foreign, tally)
            tally.grave += is_in(sets, link.sets, GRAVE)
            pending, clause = pending + weight * (1 - strength), clause + weight
        elif is_content(token):
            if begun:
                tally.middle += pending
            else:
                tally.opening += pending
            pending, begun, clause_paired = 0.0, True, True
    tally.clause += clause * (not clause_paired)
    tally.subject_lost /= subject_weight
