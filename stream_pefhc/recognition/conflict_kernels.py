"""Differences that make two texts different news, however much else they share.

A conflict is noted only where the evidence is plain. Weaker signs of the same things are features,
which the classifier weighs.
"""

import numpy as np

from stream_pefhc.compiled import inner
from stream_pefhc.recognition.alignment_kernels import Side, agrees
from stream_pefhc.recognition.difference_kernels import count_lost, is_date, note, shared_anchors
from stream_pefhc.recognition.exchange_kernels import find_exchanges
from stream_pefhc.recognition.findings import DATE, NUMBER, OPPOSED, REST, ROLES
from stream_pefhc.recognition.relation_kernels import BROADER, ECHO, OPPOSITE, SAME, Language
from stream_pefhc.recognition.role_kernels import (
    STRICT_SWAP,
    reversed_pair,
    swap_at,
    swapped_roles,
)
from stream_pefhc.recognition.stance_kernels import find_negation, find_stage
from stream_pefhc.text import kinds as k
from stream_pefhc.text.kinds import ASIDE, CUT
from stream_pefhc.text.sentences import Array
from stream_pefhc.text.token_kernels import Token, is_a, is_content, is_number, value_of

_SIGNS = "gaps weight names opening nouns verbs closeness rivals stages"
SIGNS = np.dtype([(name, np.float64) for name in _SIGNS.split()])
"""What the search for conflicts notices on its way, and leaves for the conflict features."""

_PLAIN_AMOUNTS = k.set_of(k.COUNT, k.MONEY)


@inner
def _sort_of(token: Token) -> int:
    """Facts of one sort exclude each other: two years, two currencies, two percentages."""
    return k.COUNT if token.kind == k.VAGUE else int(token.kind)


@inner
def _share_neighbour(a: Side, i: int, b: Side, j: int) -> bool:
    """Whether one paired word stands right beside both, as in "stage 9" and "fourth stage"."""
    for at in (i - 1, i + 1):
        if 0 <= at < len(a.tokens) and agrees(a.links[at]) and is_content(a.tokens[at]):  # noqa: SIM102
            if abs(a.links[at].partner - j) == 1:
                return True
    return False


@inner
def _is_unsettled(side: Side, at: int) -> bool:
    token, link = side.tokens[at], side.links[at]
    is_fact = is_a(token, k.FACTS) and not token.marks & ASIDE
    return is_fact and not agrees(link) and link.relation != BROADER


@inner
def _clash(a: Side, i: int, b: Side, j: int) -> bool:
    x, y = a.tokens[i], b.tokens[j]
    alike = _sort_of(x) == _sort_of(y)
    if a.links[i].relation == ECHO or b.links[j].relation == ECHO:
        return alike and shared_anchors(a, i, b, j) == 2
    if x.kind == k.UNIT or y.kind == k.UNIT:
        return alike and (shared_anchors(a, i, b, j) == 2 or _share_neighbour(a, i, b, j))
    if is_number(x) != is_number(y):
        return is_date(x) and is_date(y) and shared_anchors(a, i, b, j) == 2
    if alike or (is_a(x, _PLAIN_AMOUNTS) and is_a(y, _PLAIN_AMOUNTS)):
        return True
    beside = is_number(x) and not (is_date(x) or is_date(y)) and _share_neighbour(a, i, b, j)
    return beside or shared_anchors(a, i, b, j) == 2


@inner
def _leader(side: Side, at: int) -> int:
    """The kind of the word before an amount, which tells a change ("by") from a level ("to")."""
    at -= 1 + (at > 1 and side.tokens[at - 1].kind == k.CURRENCY)
    return int(side.tokens[at].kind) if at >= 0 else -1


@inner
def _find_facts(a: Side, b: Side, found: Array) -> None:
    for i in range(len(a.tokens)):
        x, link = a.tokens[i], a.links[i]
        if link.relation == SAME and is_number(x):
            y = b.tokens[link.partner]
            percent = (x.kind == k.PERCENT) != (y.kind == k.PERCENT)
            mine, theirs = _leader(a, i), _leader(b, link.partner)
            level = (mine, theirs) in ((k.BY, k.TO), (k.TO, k.BY))
            if value_of(x) != value_of(y) or level or (percent and not (x.marks | y.marks) & CUT):
                note(found, NUMBER, i, link.partner)
        for j in range(len(b.tokens) if _is_unsettled(a, i) else 0):
            y = b.tokens[j]
            if _is_unsettled(b, j) and x.stem != y.stem and _clash(a, i, b, j):
                note(found, DATE if is_date(x) and is_date(y) else NUMBER, i, j)


@inner
def _find_rest(side: Side, found: Array) -> None:
    last = len(side.tokens) - 1
    if side.tokens[last].kind == k.REST and side.links[last].relation != SAME:
        note(found, REST, 0, 0)


@inner
def _find_opposites(a: Side, b: Side, fewer: int, more: int, found: Array) -> None:
    for i in range(len(a.tokens)):
        link = a.links[i]
        if link.relation != OPPOSITE:
            continue
        x, y = a.tokens[i], b.tokens[link.partner]
        anchors = shared_anchors(a, i, b, link.partner)
        if x.kind == y.kind == k.GRAMMAR:
            plain = anchors == 2 and more == 0
        elif x.kind == y.kind == k.TURN:
            plain = True
        elif not (is_content(x) and is_content(y)):
            plain = anchors == 2 and fewer <= is_content(x) + is_content(y)
        else:
            plain = fewer <= anchors + (x.kind != k.FILLER and y.kind != k.FILLER) * (more <= 3)
        if plain and not (x.marks | y.marks) & ASIDE:
            note(found, OPPOSED, i, link.partner)


@inner
def _find_roles(a: Side, b: Side, order: Array, count: int, sets: Array, found: Array) -> None:
    first, second = swapped_roles(a, b, sets)
    note(found, ROLES, first, second)
    first, second = reversed_pair(a, b)
    note(found, ROLES, first, second)
    for r in range(count):
        swap, second = swap_at(a, b, order, count, r, sets)
        if swap == STRICT_SWAP:
            note(found, ROLES, order[0, r], second)


@inner
def find_conflicts(
    language: Language,
    a: Side,
    b: Side,
    order: Array,
    count: int,
    found: Array,
    signs: Token,
) -> int:
    """The conflicts as bits, with their words in `found`. `order` and `count` are from `rank`."""
    for conflict in range(len(found)):
        found[conflict, 0] = found[conflict, 1] = -1
    _find_rest(a, found)
    _find_rest(b, found)
    _find_facts(a, b, found)
    find_negation(a, b, found)
    lost_a, lost_b = count_lost(a), count_lost(b)
    fewer, more = min(lost_a, lost_b), max(lost_a, lost_b)
    _find_opposites(a, b, fewer, more, found)
    signs.stages = find_stage(a, b, found)
    find_exchanges(language, a, b, fewer + more, found, signs)
    _find_roles(a, b, order, count, language.sets, found)
    bits = 0
    for conflict in range(len(found)):
        bits |= int(found[conflict, 0] >= 0 or found[conflict, 1] >= 0) << conflict
    return bits
