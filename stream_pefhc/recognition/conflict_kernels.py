"""Differences that make two texts different news, however much else they share."""

from stream_pefhc.compiled import inner
from stream_pefhc.recognition.alignment_kernels import Side, agrees
from stream_pefhc.recognition.relation_kernels import (
    ALIKE,
    BROADER,
    CONVERSE,
    ECHO,
    NEAR,
    OPPOSITE,
    SAME,
    UNRELATED,
)
from stream_pefhc.recognition.role_kernels import (
    STRICT_SWAP,
    reversed_pair,
    swap_at,
    swapped_roles,
)
from stream_pefhc.text import kinds as k
from stream_pefhc.text.kinds import ASIDE, CLAUSE, CUT
from stream_pefhc.text.sentences import ADVERB, NAME, VERB, Array
from stream_pefhc.text.token_kernels import Token, is_content, is_number, value_of

CONFLICTS = ("number", "date", "name", "negation", "opposite", "roles", "stage", "exchange", "rest")
NUMBER, DATE, NAMED, NEGATION, OPPOSED, ROLES, STAGE, EXCHANGE, REST = range(len(CONFLICTS))

# Stages, as bits. An intention may be reported as what will happen or as what may.
FUTURE, POSSIBLE, URGED, ASKED = 1, 2, 4, 8


@inner
def _note(found: Array, conflict: int, i: int, j: int) -> None:
    """`found[conflict]` is a word of each sentence, or -1; for ROLES, two words of the first."""
    if found[conflict, 0] < 0 and found[conflict, 1] < 0:
        found[conflict, 0], found[conflict, 1] = i, j


@inner
def is_missing(link: Token) -> bool:
    """Whether nothing in the other sentence is known to say the same as this word."""
    return bool(link.relation == UNRELATED or ALIKE <= link.relation <= NEAR)


@inner
def is_name(token: Token) -> bool:
    return bool(k.PROPER <= token.kind <= k.CODE)


@inner
def is_date(token: Token) -> bool:
    return bool(k.MONTH <= token.kind <= k.PERIOD or k.YEAR <= token.kind <= k.CLOCK)


@inner
def _anchor(side: Side, at: int, step: int, beyond: int) -> int:
    """The partner of the nearest paired word on one side, or `beyond` at the sentence's end."""
    at += step
    while 0 <= at < len(side.tokens):
        if agrees(side.links[at]) and not side.tokens[at].marks & ASIDE:
            return int(side.links[at].partner)
        at += step
    return beyond


@inner
def _nearest(side: Side, at: int, step: int) -> int:
    at += step
    while 0 <= at < len(side.tokens):
        if agrees(side.links[at]) and not side.tokens[at].marks & ASIDE:
            break
        at += step
    return at


@inner
def shared_anchors(a: Side, i: int, b: Side, j: int) -> int:
    """On how many sides, of two, the words stand next to the same paired word."""
    left = _anchor(a, i, -1, -1) == _nearest(b, j, -1)
    right = _anchor(a, i, 1, len(b.tokens)) == _nearest(b, j, 1)
    return int(left) + int(right)


@inner
def _sort_of(token: Token) -> int:
    """Facts of one sort exclude each other: two years, two currencies, two percentages."""
    if token.kind == k.MONEY or token.kind == k.VAGUE:
        return k.COUNT
    return int(token.kind)


@inner
def _find_facts(a: Side, b: Side, found: Array) -> None:
    for i in range(len(a.tokens)):
        x, link = a.tokens[i], a.links[i]
        if not k.UNIT <= x.kind <= k.CLOCK:
            continue
        if link.relation == SAME and is_number(x):
            y = b.tokens[link.partner]
            if value_of(x) != value_of(y) or (x.kind == k.PERCENT) != (y.kind == k.PERCENT):  # noqa: SIM102
                if not (x.marks | y.marks) & CUT:
                    _note(found, NUMBER, i, link.partner)
        if agrees(link) or link.relation == BROADER:
            continue
        for j in range(len(b.tokens)):
            y, other = b.tokens[j], b.links[j]
            if agrees(other) or other.relation == BROADER or x.stem == y.stem:
                continue
            if not k.UNIT <= y.kind <= k.CLOCK or (x.marks | y.marks) & ASIDE:
                continue
            anchors = shared_anchors(a, i, b, j)
            if link.relation == ECHO or other.relation == ECHO or x.kind == k.UNIT:
                clash = anchors == 2 and _sort_of(x) == _sort_of(y)
            elif is_number(x) != is_number(y):
                clash = anchors == 2 and is_date(x) and is_date(y)
            else:
                clash = _sort_of(x) == _sort_of(y) or anchors == 2
            if clash:
                _note(found, DATE if is_date(x) and is_date(y) else NUMBER, i, j)


@inner
def _find_rest(side: Side, found: Array) -> None:
    last = len(side.tokens) - 1
    if side.tokens[last].kind == k.REST and side.links[last].relation != SAME:
        _note(found, REST, 0, 0)


@inner
def _is_lost(side: Side, at: int) -> bool:
    """A word that matters and that the other sentence lacks."""
    token = side.tokens[at]
    matters = is_content(token) and token.kind != k.FILLER and not token.marks & ASIDE
    return matters and is_missing(side.links[at])


@inner
def count_lost(side: Side) -> tuple[int, int]:
    """How many words that matter the other sentence lacks, and how many it has unchanged."""
    lost = same = 0
    for at in range(len(side.tokens)):
        lost += _is_lost(side, at)
        same += side.links[at].relation == SAME and is_content(side.tokens[at])
    return lost, same


@inner
def _find_exchanges(a: Side, b: Side, found: Array, foreign: bool) -> None:
    """Two names in one place, or any two words there if the rest is a template."""
    (lost_a, same), (lost_b, _) = count_lost(a), count_lost(b)
    fewer, more = min(lost_a, lost_b), max(lost_a, lost_b)
    template = (fewer <= 1 and more <= 2) or (fewer <= 2 and more <= 3 and same >= 2 * more)
    if foreign:
        template = more <= 1 or (a.tokens[0].kind == k.GLYPH and more <= 3 and same >= 2 * more)
    for i in range(len(a.tokens)):
        x = a.tokens[i]
        echoes = a.links[i].relation == ECHO
        if x.kind > k.GLYPH or not (echoes or is_missing(a.links[i])):
            continue
        for j in range(len(b.tokens)):
            y = b.tokens[j]
            echo = echoes or b.links[j].relation == ECHO
            if y.kind > k.GLYPH or x.stem == y.stem:
                continue
            if not (is_missing(b.links[j]) or b.links[j].relation == ECHO):
                continue
            if (x.marks | y.marks) & ASIDE:
                if x.kind == y.kind == k.PROPER and not echo and more == 0:
                    _note(found, NAMED, i, j)
                continue
            if x.kind == k.FILLER or y.kind == k.FILLER:
                continue
            anchors = shared_anchors(a, i, b, j)
            named = x.kind == y.kind == k.PROPER if foreign else is_name(x) and is_name(y)
            if named and not echo and (anchors or fewer == 1 or x.kind == y.kind == k.PROPER):
                _note(found, NAMED, i, j)
            elif anchors == 2 and template:
                named = not foreign and (named or x.tag == y.tag == NAME)
                _note(found, NAMED if named else EXCHANGE, i, j)


@inner
def _target(side: Side, at: int) -> int:
    """The word that a negator or hedge bears on: the next paired one close by, else the last."""
    tokens = side.tokens
    for other in range(at + 1, min(at + 5, len(tokens))):
        if tokens[other].marks & CLAUSE:
            break
        if is_content(tokens[other]) and side.links[other].partner >= 0:
            return other
    for other in range(at - 1, max(at - 3, -1), -1):
        if tokens[other + 1].marks & k.PAUSE:
            break
        if is_content(tokens[other]) and side.links[other].partner >= 0:
            return other
    return -1


@inner
def count_negations(side: Side, other: Side) -> tuple[int, int]:
    """Negations of what both sentences speak of, and the place of the last.

    "Not guilty" against "innocent" is none, and the two opposites are then taken to agree.
    """
    count, last = 0, -1
    for at in range(len(side.tokens)):
        token, link = side.tokens[at], side.links[at]
        if token.marks & ASIDE or not (token.kind == k.NEGATOR or token.kind == k.DENIAL):
            continue
        if token.kind == k.DENIAL and link.partner >= 0 and link.relation != NEAR:
            continue
        if link.partner >= 0 and other.tokens[link.partner].kind == token.kind:
            target, theirs = _target(side, at), _target(other, link.partner)
            beside = at > 0 and side.links[at - 1].partner == link.partner - 1
            if target < 0 or theirs < 0 or beside or abs(side.links[target].partner - theirs) <= 2:
                continue
            return 9, at
        target = _target(side, at)
        if target >= 0 and side.links[target].relation == OPPOSITE:
            opposite = other.links[side.links[target].partner]
            side.links[target].relation = opposite.relation = CONVERSE
            link.relation, link.strength = ECHO, 1.0
        elif target >= 0:
            count, last = count + 1, at
    return count, last


@inner
def _denies(side: Side) -> bool:
    for at in range(len(side.tokens)):
        kind = side.tokens[at].kind
        if (kind == k.NEGATOR or kind == k.DENIAL) and is_missing(side.links[at]):
            return True
    return False


@inner
def _find_negation(a: Side, b: Side, found: Array) -> None:
    (in_a, i), (in_b, j) = count_negations(a, b), count_negations(b, a)
    if in_a >= 9 or in_b >= 9:
        _note(found, NEGATION, i, j)
    elif in_a != in_b and (min(in_a, in_b) or not _denies(b if in_a else a)):
        _note(found, NEGATION, i, j)


@inner
def _find_opposites(a: Side, b: Side, found: Array) -> None:
    for i in range(len(a.tokens)):
        link = a.links[i]
        if link.relation == OPPOSITE:
            x, y = a.tokens[i], b.tokens[link.partner]
            needed = 2 if not is_content(x) else int(x.kind == k.FILLER or y.kind == k.FILLER)
            if shared_anchors(a, i, b, link.partner) >= needed and not (x.marks | y.marks) & ASIDE:
                _note(found, OPPOSED, i, link.partner)


@inner
def _stage_of(tokens: Array, at: int) -> int:
    kind = tokens[at].kind
    if kind == k.TO:
        if (
            at + 1 == len(tokens)
            or at == 0
            or tokens[at + 1].tag != VERB
            and tokens[at + 1].kind != k.BE
        ):
            return 0
        for earlier in range(at - 1, -1, -1):
            if tokens[earlier].tag == VERB and tokens[earlier].kind != k.FILLER:
                return 0
            if k.HEDGE <= tokens[earlier].kind <= k.URGE:
                return 0
            if tokens[earlier].marks & CLAUSE:
                break
        return FUTURE
    if kind == k.WILL:
        return FUTURE
    if kind == k.MAYBE or kind == k.HEDGE:
        return POSSIBLE
    if kind == k.SHOULD or kind == k.URGE:
        return URGED
    if kind == k.QUESTION:
        return ASKED | POSSIBLE
    return FUTURE | POSSIBLE if kind == k.INTENT else 0


@inner
def stages(side: Side) -> tuple[int, int, int]:
    """The stages that only this sentence's own words set, one such word, and all its stages."""
    own, place, every = 0, -1, 0
    for at in range(len(side.tokens)):
        stage, link = _stage_of(side.tokens, at), side.links[at]
        if stage and not side.tokens[at].marks & ASIDE:
            every |= stage
            unpaired = not agrees(link) and link.relation != ECHO
            if (unpaired or side.tokens[at].kind == k.TO) and _governs(side, at):
                own, place = own | stage, at
    return own, place, every


@inner
def _governs(side: Side, at: int) -> bool:
    """Whether the stage word bears on an event that the other sentence tells of too."""
    tokens = side.tokens
    if tokens[at].kind == k.QUESTION:
        return at > 0 and side.links[at - 1].partner >= 0
    for other in range(at + 1, min(at + 5, len(tokens))):
        token = tokens[other]
        if token.marks & CLAUSE:
            break
        if is_content(token) and token.tag != ADVERB:
            if side.links[other].partner >= 0:
                return True
            if token.kind != k.FILLER and not k.HEDGE <= token.kind <= k.INTENT:
                return False
    return False


@inner
def _find_stage(a: Side, b: Side, found: Array) -> None:
    (own_a, i, all_a), (own_b, j, all_b) = stages(a), stages(b)
    if (own_a and not own_a & all_b) or (own_b and not own_b & all_a):
        _note(found, STAGE, i, j)


@inner
def find_conflicts(
    a: Side, b: Side, order: Array, count: int, sets: Array, foreign: bool, found: Array
) -> int:
    """The conflicts as bits, with their words in `found`. `order` and `count` are from `rank`."""
    for conflict in range(len(found)):
        found[conflict, 0] = found[conflict, 1] = -1
    _find_rest(a, found)
    _find_rest(b, found)
    _find_facts(a, b, found)
    _find_negation(a, b, found)
    _find_opposites(a, b, found)
    _find_stage(a, b, found)
    _find_exchanges(a, b, found, foreign)
    first, second = swapped_roles(a, b, sets)
    _note(found, ROLES, first, second)
    first, second = reversed_pair(a, b)
    _note(found, ROLES, first, second)
    for r in range(count):
        swap, second = swap_at(a, b, order, count, r, sets)
        if swap == STRICT_SWAP:
            _note(found, ROLES, order[0, r], second)
    bits = 0
    for conflict in range(len(found)):
        bits |= int(found[conflict, 0] >= 0 or found[conflict, 1] >= 0) << conflict
    return bits
