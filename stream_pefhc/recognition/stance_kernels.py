"""Whether an event is denied, and how far along it is: done, coming, possible or only urged."""

from stream_pefhc.compiled import inner
from stream_pefhc.recognition.alignment_kernels import Side, agrees
from stream_pefhc.recognition.difference_kernels import (
    count_lost,
    is_date,
    is_lost,
    is_missing,
    note,
)
from stream_pefhc.recognition.findings import EXCHANGE, NEGATION, STAGE
from stream_pefhc.recognition.relation_kernels import CONVERSE, ECHO, NEAR, OPPOSITE
from stream_pefhc.text import kinds as k
from stream_pefhc.text.kinds import ASIDE, CLAUSE
from stream_pefhc.text.sentences import ADVERB, VERB, Array
from stream_pefhc.text.token_kernels import is_a, is_content

# Stages, as bits. An intention may be reported as what will happen or as what may.
FUTURE, POSSIBLE, URGED, ASKED = 1, 2, 4, 8

_MOVED = 99  # in place of a count of negations: both have one, but of different things


@inner
def _governed(side: Side, at: int) -> int:
    """The paired word that a negator or a word of stage bears on, or -1."""
    tokens = side.tokens
    for other in range(at + 1, min(at + 6, len(tokens))):
        token = tokens[other]
        if token.marks & CLAUSE:
            break
        if is_content(token):
            if side.links[other].partner >= 0 and side.links[other].relation != NEAR:
                return other
            if token.tag != ADVERB and (token.kind == k.WORD or not is_a(token, k.ORDINARY_WORDS)):
                return -1
    # Many languages put it last, and so does a question mark.
    for other in range(at - 1, max(at - 3, -1), -1):
        if tokens[other + 1].marks & k.PAUSE:
            break
        if side.links[other].partner >= 0 and (is_content(tokens[other]) or other == at - 1):
            return other
    return -1


@inner
def _count_negations(side: Side, other: Side, close: bool) -> tuple[int, int]:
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
        target = _governed(side, at)
        if link.partner >= 0 and other.tokens[link.partner].kind == token.kind:
            theirs = _governed(other, link.partner)
            beside = at > 0 and side.links[at - 1].partner == link.partner - 1
            if min(target, theirs) >= 0 and not beside and side.links[target].partner != theirs:
                return _MOVED, at
        elif target >= 0 and side.links[target].relation == OPPOSITE:
            opposite = other.links[side.links[target].partner]
            side.links[target].relation = opposite.relation = CONVERSE
            link.relation, link.strength = ECHO, 1.0
        elif close or (target >= 0 and token.kind == k.NEGATOR):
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
def find_negation(a: Side, b: Side, found: Array) -> None:
    lost_a, lost_b = count_lost(a), count_lost(b)
    in_a, i = _count_negations(a, b, lost_b == 0 and lost_a <= 1 + _denial_lost(a))
    in_b, j = _count_negations(b, a, lost_a == 0 and lost_b <= 1 + _denial_lost(b))
    if max(in_a, in_b) == _MOVED:
        if min(lost_a, lost_b) == 0:
            note(found, NEGATION, i, j)
    elif in_a == in_b == 1:  # "fails to pass" and "does not pass"
        for link in (a.links[i], b.links[j]):
            link.relation, link.strength = ECHO, 1.0
    elif in_a != in_b and (min(in_a, in_b) or not _denies(b if in_a else a)):  # noqa: SIM102
        if (lost_b if in_a > in_b else lost_a) <= 2:
            note(found, NEGATION, i, j)


@inner
def _denial_lost(side: Side) -> int:
    count = 0
    for at in range(len(side.tokens)):
        count += side.tokens[at].kind == k.DENIAL and is_lost(side, at)
    return count


@inner
def _stage_of(tokens: Array, at: int) -> int:
    kind = tokens[at].kind
    if kind == k.TO:
        ahead = at + 1 < len(tokens) and (tokens[at + 1].tag == VERB or tokens[at + 1].kind == k.BE)
        return FUTURE if ahead else 0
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
def _is_purpose(tokens: Array, at: int) -> bool:
    """Whether a "to" hangs on an earlier verb, and so is not a headline's future tense."""
    for earlier in range(at - 1, -1, -1):
        token = tokens[earlier]
        if (token.tag == VERB and token.kind != k.FILLER) or is_a(token, k.STAGE_VERBS):
            return True
        if token.marks & CLAUSE:
            break
    return at == 0


@inner
def _stages(side: Side, other: Side) -> tuple[int, int, int, int]:
    """The stages that only this sentence's own words set, one such word, all its stages, and how
    many lost words it has that set none."""
    own, place, every, lost = 0, -1, 0, 0
    for at in range(len(side.tokens)):
        token, link, stage = side.tokens[at], side.links[at], _stage_of(side.tokens, at)
        lost += not stage and is_lost(side, at) and not is_date(token)
        if not stage or token.marks & ASIDE:
            continue
        every |= stage
        if token.kind == k.TO:
            sets_it = not _is_purpose(side.tokens, at)
        else:
            sets_it = not agrees(link) and link.relation != ECHO
        if sets_it and (_governed(side, at) >= 0 or _is_only_loss(side, at, other)):
            own, place = own | stage, at
    return own, place, every, lost


@inner
def _is_only_loss(side: Side, at: int, other: Side) -> bool:
    return count_lost(other) == 0 and count_lost(side) == int(is_lost(side, at))


@inner
def _has_day(side: Side, paired: bool) -> bool:
    for at in range(len(side.tokens)):
        token = side.tokens[at]
        is_day = is_date(token) and token.kind != k.PERIOD and token.kind != k.YEAR
        if is_day and agrees(side.links[at]) == paired:
            return True
    return False


@inner
def _is_told(side: Side, at: int) -> bool:
    """Whether what lies ahead is the telling itself, as in "to report results"."""
    return 0 <= at < len(side.tokens) - 1 and bool(side.tokens[at + 1].kind == k.FILLER)


@inner
def _turn(side: Side) -> int:
    """A lost word such as "end" or "appeal" that changes what the paired words report, or -1."""
    for at in range(len(side.tokens)):
        if side.tokens[at].kind == k.TURN and is_lost(side, at):  # noqa: SIM102
            if _governed(side, at) >= 0 or count_lost(side) == 1:
                return at
    return -1


@inner
def _undoes(side: Side, at: int, other: Side) -> bool:
    """Whether a lost verb such as "halts" acts on the very word that is the other's main verb."""
    if at < 0 or side.tokens[at].tag != VERB:
        return False
    target = _governed(side, at)
    if target < 0:
        return False
    agreed = agrees(side.links[target]) and side.tokens[target].tag != VERB
    return agreed and bool(other.tokens[side.links[target].partner].tag == VERB)


@inner
def find_stage(a: Side, b: Side, found: Array) -> int:
    """The stages in which the two differ. They conflict if little else is different."""
    (own_a, i, all_a, lost_a), (own_b, j, all_b, lost_b) = _stages(a, b), _stages(b, a)
    differing = own_a * (own_a & all_b == 0) | own_b * (own_b & all_a == 0)
    fewer, more = min(lost_a, lost_b), max(lost_a, lost_b)
    if differing == FUTURE and not (all_a and all_b):
        ahead, at = (a, i) if own_a else (b, j)
        notice = int(_is_told(ahead, at) or _has_day(ahead, False))
        # With its day, "opens on Monday" is the future too.
        if fewer <= notice and more <= 1 + notice and not _has_day(a, True):
            note(found, STAGE, i, j)
    elif differing and (
        fewer == 0 and more <= 1 if differing & ASKED else fewer <= 2 and more <= 3
    ):
        note(found, STAGE, i, j)
    turn_a, turn_b = _turn(a), _turn(b)
    if min(turn_a, turn_b) < 0 and (_undoes(a, turn_a, b) or _undoes(b, turn_b, a)):
        note(found, STAGE, turn_a, turn_b)
    elif max(turn_a, turn_b) >= 0 and lost_a <= (turn_a >= 0) * 2 and lost_b <= (turn_b >= 0) * 2:
        tokens, at = (a.tokens, turn_a) if turn_a >= 0 else (b.tokens, turn_b)
        of_event = tokens[at].tag == VERB or tokens[min(at + 1, len(tokens) - 1)].kind == k.OF
        note(found, STAGE if of_event else EXCHANGE, turn_a, turn_b)
    return differing
