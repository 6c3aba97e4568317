"""Who does what to whom, and which words have changed places."""

from stream_pefhc.compiled import inner
from stream_pefhc.recognition.alignment_kernels import Side, agrees
from stream_pefhc.recognition.relation_kernels import CONVERSE, MUTUAL, OPPOSITE, SAME, is_in
from stream_pefhc.text import kinds as k
from stream_pefhc.text.kinds import ASIDE, CLAUSE, PASSIVE, PAUSE
from stream_pefhc.text.sentences import ADVERB, VERB, Array
from stream_pefhc.text.token_kernels import is_a, is_content, is_number

Span = tuple[int, int]

# What an exchange of places amounts to.
NO_SWAP, LIST_SWAP, VOICE_SWAP, LOOSE_SWAP, STRICT_SWAP = range(5)


@inner
def is_mutual(side: Side, at: int, sets: Array) -> bool:
    """Whether both orders around the word mean the same, as with "meets" and "says"."""
    return is_in(sets, side.links[at].sets, MUTUAL)


@inner
def _phrase_before(tokens: Array, at: int) -> Span:
    end = at
    while end > 0 and (not is_content(tokens[end - 1]) or _is_helper(tokens, end - 1)):
        if tokens[end].marks & CLAUSE or tokens[end - 1].kind == k.JOINER:
            return end, end
        end -= 1
    start = end
    while start > 0 and _is_nominal(tokens, start - 1):
        start -= 1
        if tokens[start].marks & PAUSE:
            break
    return start, end


@inner
def _phrase_after(tokens: Array, at: int) -> Span:
    end = at + 1
    while end < len(tokens) and not tokens[end].marks & PAUSE and _is_nominal(tokens, end):
        end += 1
    return at + 1, end


@inner
def _is_helper(tokens: Array, at: int) -> bool:
    return bool(tokens[at].kind in (k.DENIAL, k.HEDGE, k.INTENT) or tokens[at].tag == ADVERB)


@inner
def _is_nominal(tokens: Array, at: int) -> bool:
    return is_content(tokens[at]) or bool(tokens[at].kind == k.POSSESSIVE)


@inner
def _arguments(tokens: Array, at: int, sets_apart: bool) -> tuple[Span, Span]:
    """The doer and the done-to of a verb, or of a noun as in "A's purchase of B".

    With `sets_apart`, only "of" leads to a done-to: "4 die in fire" is "fire kills 4".
    """
    before, after = _phrase_before(tokens, at), _phrase_after(tokens, at)
    by = other = (at, at)
    for later in range(at + 1, min(at + 9, len(tokens))):
        if tokens[later].marks & CLAUSE:
            break
        if tokens[later].kind == k.BY:
            by = _phrase_after(tokens, later)
            break
        if other[0] == at and is_a(tokens[later], k.PREPOSITIONS):
            leads = tokens[later].kind == k.OF or (later == at + 1 and not sets_apart)
            other = _phrase_after(tokens, later) if leads else (later, later)
    if tokens[at].marks & PASSIVE and (by[0] != at or sets_apart or _is_helped(tokens, at)):
        return by, before
    if after[0] == after[1]:
        after = other
    return (by if before[0] == before[1] else before), after


@inner
def _is_transitive(tokens: Array, at: int) -> bool:
    return at + 1 < len(tokens) and is_content(tokens[at + 1])


@inner
def _is_helped(tokens: Array, at: int) -> bool:
    return at > 0 and bool(tokens[at - 1].kind == k.BE)


@inner
def _carried(a: Side, mine: Span, theirs: Span) -> int:
    """A word of one phrase whose partner is in the other, or -1."""
    for at in range(mine[1] - 1, mine[0] - 1, -1):
        link = a.links[at]
        if agrees(link) and is_content(a.tokens[at]) and theirs[0] <= link.partner < theirs[1]:
            return at
    return -1


@inner
def roles_at(a: Side, b: Side, at: int) -> tuple[int, int, int]:
    """Around a word and its partner: how many roles are kept, and the words that change theirs."""
    x, y = a.tokens[at], b.tokens[a.links[at].partner]
    direct = _is_transitive(a.tokens, at) or _is_transitive(b.tokens, a.links[at].partner)
    sets_apart = direct and x.tag == y.tag == VERB
    doer, done_to = _arguments(a.tokens, at, sets_apart)
    their_doer, their_done_to = _arguments(b.tokens, a.links[at].partner, sets_apart)
    kept = int(_carried(a, doer, their_doer) >= 0) + int(_carried(a, done_to, their_done_to) >= 0)
    return kept, _carried(a, doer, their_done_to), _carried(a, done_to, their_doer)


@inner
def swapped_roles(a: Side, b: Side, sets: Array) -> Span:
    """Two words of `a` that are doer and done-to one way here and the other way in `b`."""
    for at in range(len(a.tokens)):
        link = a.links[at]
        if agrees(link) and is_a(a.tokens[at], k.TELLING_WORDS):
            x, y = a.tokens[at], b.tokens[link.partner]
            mutual = is_mutual(a, at, sets) or is_mutual(b, link.partner, sets)
            if (x.tag == VERB or y.tag == VERB) and not mutual:
                kept, first, second = roles_at(a, b, at)
                if not kept and first >= 0 and second >= 0:
                    return first, second
    return -1, -1


@inner
def settle_converses(a: Side, b: Side) -> None:
    """Since "A beats B" agrees with "B loses to A", and is the opposite of "A loses to B"."""
    for at in range(len(a.tokens)):
        link = a.links[at]
        if link.relation == CONVERSE:
            kept = moved = 0
            for other in range(len(a.tokens)):
                if agrees(a.links[other]) and is_content(a.tokens[other]):
                    if other < at and a.links[other].partner < link.partner:
                        kept += 1
                    elif (other < at) != (a.links[other].partner < link.partner):
                        moved |= 1 if other < at else 2
            turned = _has_by(a.tokens, at) != _has_by(b.tokens, link.partner)
            if (kept > 0 and not moved) if turned else (moved == 3 and not kept):
                link.strength = b.links[link.partner].strength = 0.85
            else:
                link.relation = b.links[link.partner].relation = OPPOSITE


@inner
def _has_by(tokens: Array, at: int) -> bool:
    return at + 1 < len(tokens) and bool(tokens[at + 1].kind == k.BY)


@inner
def _is_placed(side: Side, at: int) -> bool:
    return side.links[at].partner >= 0 and not side.tokens[at].marks & ASIDE


@inner
def rank(a: Side, b: Side, order: Array) -> int:
    """Number the paired words alone. The rows of `order` give, by such a number in `a`, the place
    in `a` and the number in `b`; and by a number in `b`, the number in `a`."""
    count = 0
    for i in range(len(a.tokens)):
        if _is_placed(a, i) and _is_placed(b, a.links[i].partner):  # noqa: SIM102
            if b.links[a.links[i].partner].partner == i:
                order[0, count] = i
                count += 1
    for r in range(count):
        place, earlier = a.links[order[0, r]].partner, 0
        for other in range(count):
            earlier += a.links[order[0, other]].partner < place
        order[1, r], order[2, earlier] = earlier, r
    return count


@inner
def swap_at(a: Side, b: Side, order: Array, count: int, r: int, sets: Array) -> tuple[int, int]:
    """Whether `a` reads "x M y" from its paired word `r` where `b` reads "y M x"; and y's place."""
    places, there, here = order[0], order[1], order[2]
    slot = there[r - 1] + 1 if r else 0
    if slot >= count or here[slot] <= r + 1 or there[here[slot] - 1] + 1 != there[r]:
        return NO_SWAP, -1
    y = here[slot]
    middle = y - 1
    while middle > r + 1 and there[middle - 1] + 1 == there[middle]:
        middle -= 1
    first, second = a.tokens[places[r]], a.tokens[places[y]]
    if _is_list(a.tokens, places[middle], places[y]) or (
        middle >= y - 2 and is_mutual(a, places[middle], sets)
    ):
        return LIST_SWAP, places[y]
    if not (is_content(first) and is_content(second)):
        alone = middle == r + 1 and (y + 1 == count or there[y + 1] != there[y] + 1)
        return (STRICT_SWAP if alone and first.kind == second.kind else NO_SWAP), places[y]
    strict = is_number(first) == is_number(second)
    strict &= (first.tag == VERB) == (second.tag == VERB) or count == len(b.tokens)
    strict &= _follows(places, middle) and _follows(places, y)
    strict &= _follows_there(a, places, here, there[middle])
    strict &= _follows_there(a, places, here, there[r])
    for at in range(places[middle], places[y - 1] + 1):
        link = a.links[at]
        if link.partner < 0:
            strict = False
        elif link.relation == CONVERSE:
            return VOICE_SWAP, places[y]
        elif (a.tokens[at].marks ^ b.tokens[link.partner].marks) & PASSIVE:
            turned = _has_by(a.tokens, at) != _has_by(b.tokens, link.partner)
            return (VOICE_SWAP if turned else LOOSE_SWAP), places[y]
    for at in range(r + 1, middle):
        strict &= there[at] > there[at - 1]
    return (STRICT_SWAP if strict else LOOSE_SWAP), places[y]


@inner
def _is_list(tokens: Array, start: int, end: int) -> bool:
    """Whether only "and", or other items of a list, stand from `start` up to the word at `end`."""
    for at in range(start, end):
        if tokens[at].kind != k.JOINER and not tokens[at].marks & PAUSE:
            return False
    return bool(tokens[end - 1].kind == k.JOINER or tokens[end].marks & PAUSE)


@inner
def _follows(places: Array, r: int) -> bool:
    return bool(places[r] == places[r - 1] + 1)


@inner
def _follows_there(a: Side, places: Array, here: Array, s: int) -> bool:
    return s > 0 and bool(
        a.links[places[here[s]]].partner == a.links[places[here[s - 1]]].partner + 1
    )


@inner
def reversed_pair(a: Side, b: Side) -> Span:
    """Neighbours in the other order where order is all there is: "2-1" and "1-2", or two nouns
    that have exchanged their case endings."""
    for i in range(len(a.tokens) - 1):
        x, y, p, q = a.tokens[i], a.tokens[i + 1], a.links[i], a.links[i + 1]
        if agrees(p) and agrees(q) and p.partner == q.partner + 1:
            u, v = b.tokens[p.partner], b.tokens[q.partner]
            if x.kind == y.kind == k.COUNT and y.marks & k.JOINED and u.marks & k.JOINED:
                return i, i + 1
            bent = p.relation != SAME or (x.marks ^ u.marks) & k.INFLECTED
            also_bent = q.relation != SAME or (y.marks ^ v.marks) & k.INFLECTED
            if x.kind == y.kind == k.SCRIPT and bent and also_bent:
                return i, i + 1
    return -1, -1
