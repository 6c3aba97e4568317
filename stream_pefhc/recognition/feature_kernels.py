"""The syntactic, semantic and conflict features, read off an alignment.

Each function writes from `at` in the order of features.py, and gives the place after its last.
Counts pass through `_few`, so that no feature grows without bound on a long text.
"""

import numpy as np

from stream_pefhc.compiled import inner
from stream_pefhc.recognition.alignment_kernels import Side, agrees
from stream_pefhc.recognition.conflict_kernels import STAGES
from stream_pefhc.recognition.difference_kernels import (
    CONFLICTS,
    count_lost,
    extends_name,
    is_date,
    is_missing,
    is_name,
)
from stream_pefhc.recognition.exchange_kernels import GAP_SUMS
from stream_pefhc.recognition.lexical_kernels import put_both
from stream_pefhc.recognition.relation_kernels import (
    BROADER,
    FAMILY,
    GRAVE,
    NEAR,
    OPPOSITE,
    SAME,
    SYNONYM,
    Language,
    is_in,
)
from stream_pefhc.recognition.role_kernels import (
    LIST_SWAP,
    LOOSE_SWAP,
    VOICE_SWAP,
    roles_at,
    swap_at,
)
from stream_pefhc.recognition.stance_kernels import ASKED, FUTURE, POSSIBLE, URGED
from stream_pefhc.recognition.subject_kernels import subject_of
from stream_pefhc.text import kinds as k
from stream_pefhc.text.kinds import ASIDE, CLAUSE, NO_VECTOR
from stream_pefhc.text.lexicon_kernels import jiang_conrath
from stream_pefhc.text.sentences import NAME, NOUN, VERB, Array
from stream_pefhc.text.token_kernels import Token, is_content, is_number

_CONFLICT_COUNT = len(CONFLICTS)

# What is summed over one sentence's words.
(
    _TOTAL, _COVERED, _SAME, _RAREST, _VERBS, _NOUNS, _OPENING, _MIDDLE, _CLAUSE, _FUNCTION,
    _ASIDE, _NUMBERS, _DATES, _NAMES, _TAGGED, _NEGATORS, _HEDGES, _TURNS, _RARE_TOTAL,
    _RARE_COVERED, _RAREST_SHARED, _SUBJECT, _SUBJECT_LOST, _GRAVE, SUMS,
) = range(25)  # fmt: skip


@inner
def _few(count: float) -> float:
    return float(np.sqrt(min(count, 9.0)))


@inner
def _both(out: Array, at: int, sums: Array, which: int) -> int:
    return put_both(out, at, _few(sums[0, which]), _few(sums[1, which]))


@inner
def _count_missing(side: Side, at: int, foreign: bool, sums: Array) -> None:
    token = side.tokens[at]
    sums[_TURNS] += token.kind == k.TURN
    if token.kind == k.NEGATOR or token.kind == k.DENIAL:
        sums[_NEGATORS] += 1
    if k.HEDGE <= token.kind <= k.URGE or k.WILL <= token.kind <= k.QUESTION:
        sums[_HEDGES] += 1
    if not is_content(token):
        sums[_FUNCTION] += 1
    elif is_date(token):
        sums[_DATES] += 1
    elif is_number(token):
        sums[_NUMBERS] += 1
    elif token.kind != k.FILLER and not foreign:
        if is_name(token) and not (token.marks & (k.TAGGED | k.CUT) or extends_name(side, at)):
            sums[_NAMES] += 1
        else:
            sums[_TAGGED] += token.tag == NAME or is_name(token)
            sums[_VERBS] += token.tag == VERB
            sums[_NOUNS] += token.tag == NOUN


@inner
def add_up(side: Side, foreign: bool, sets: Array, sums: Array) -> None:
    for at in range(SUMS):
        sums[at] = 0
    pending = clause = 0.0
    begun = clause_paired = False
    subject, verb = subject_of(side.tokens)
    sums[_SUBJECT] = verb > 0
    subject_weight = 0.01
    for at in range(len(side.tokens)):
        token, link = side.tokens[at], side.links[at]
        weight = token.weight / 255
        strength = 0.0 if link.relation == OPPOSITE else link.strength
        if token.marks & ASIDE:
            sums[_ASIDE] += weight * (1 - strength)
            continue
        if token.marks & CLAUSE:
            sums[_CLAUSE] += clause * (not clause_paired)
            clause, clause_paired = 0.0, False
        sums[_TOTAL] += weight
        sums[_COVERED] += weight * strength
        sums[_SAME] += weight * (strength == 1)
        sums[_RAREST] = max(sums[_RAREST], weight * (1 - strength))
        if token.kind <= k.GLYPH:
            rare = weight**4
            sums[_RARE_TOTAL] += rare
            sums[_RARE_COVERED] += rare * strength
            sums[_RAREST_SHARED] = max(sums[_RAREST_SHARED], weight * strength)
            if subject <= at < verb and not foreign:
                subject_weight += rare
                sums[_SUBJECT_LOST] += rare * (1 - strength)
        if is_missing(link):
            _count_missing(side, at, foreign, sums)
            sums[_GRAVE] += is_in(sets, link.sets, GRAVE)
            pending, clause = pending + weight * (1 - strength), clause + weight
        elif is_content(token):
            sums[_MIDDLE if begun else _OPENING] += pending
            pending, begun, clause_paired = 0.0, True, True
    sums[_CLAUSE] += clause * (not clause_paired)
    sums[_SUBJECT_LOST] /= subject_weight


@inner
def _class_of(token: Token) -> int:
    if is_number(token) or is_date(token):
        return -1
    return NAME if is_name(token) else int(token.tag)


@inner
def _order(a: Side, b: Side, order: Array, count: int, sets: Array, out: Array, at: int) -> int:
    places, there, here, chain = order[0], order[1], order[2], order[3]
    crossings = runs = voices = lists = loose = like = names = strangers = content = longest = 0
    for r in range(count):
        token = a.tokens[places[r]]
        chain[r] = 0
        for earlier in range(r):
            if there[earlier] > there[r]:
                crossings += 1
            else:
                chain[r] = max(chain[r], chain[earlier])
        chain[r] += is_content(token)
        content, longest = content + is_content(token), max(longest, chain[r])
        slot = there[r - 1] + 1 if r else 0
        next_slot = there[r + 1] - 1 if r + 1 < count else count - 1
        if slot == there[r] and next_slot == there[r]:
            continue
        runs += slot != there[r]
        swap = swap_at(a, b, order, count, r, sets)[0]
        lists, loose = lists + (swap == LIST_SWAP), loose + (swap == LOOSE_SWAP)
        voices += swap == VOICE_SWAP
        if swap == VOICE_SWAP:
            continue
        strangers += slot != there[r] and next_slot != there[r] and is_content(token)
        if slot != there[r] and slot < count and is_content(token) and not _is_listed(a, places[r]):
            usurper = a.tokens[places[here[slot]]]
            if _class_of(usurper) == _class_of(token) and not _is_listed(a, places[here[slot]]):
                like += 1
                names += _class_of(token) == NAME or _class_of(token) < 0
    out[at] = np.sqrt(2 * crossings / max(count * (count - 1), 1))
    for value in (runs, content - longest, lists, voices, loose, like, names, strangers):
        at += 1
        out[at] = _few(value)
    return at + 1


@inner
def _is_listed(side: Side, at: int) -> bool:
    return at > 0 and bool(side.tokens[at - 1].kind == k.JOINER)


@inner
def _preposition(side: Side, at: int) -> int:
    for earlier in range(at - 1, max(at - 4, -1), -1):
        token = side.tokens[earlier]
        if k.PREPOSITION <= token.kind <= k.OF:
            return int(token.tail)
        if token.tag == VERB or side.tokens[earlier + 1].marks & k.PAUSE:
            break
    return 0


@inner
def syntactic(
    a: Side, b: Side, order: Array, count: int, sets: Array, sums: Array, out: Array, at: int
) -> int:
    at = _order(a, b, order, count, sets, out, at)
    prepositions = tags = kept = changed = verbs = 0
    for i in range(len(a.tokens)):
        x, j = a.tokens[i], a.links[i].partner
        if agrees(a.links[i]) and is_content(x):
            mine, theirs = _preposition(a, i), _preposition(b, j)
            prepositions += mine != theirs and mine != 0 and theirs != 0
            tags += _class_of(x) != _class_of(b.tokens[j])
            if x.kind <= k.URGE and (x.tag == VERB or b.tokens[j].tag == VERB):
                same, first, second = roles_at(a, b, i)
                kept, changed, verbs = kept + same, changed + (first >= 0) + (second >= 0), 1
    for value in (prepositions, tags, kept, changed, verbs):
        out[at] = _few(value)
        at += 1
    for which in (_VERBS, _NOUNS, _OPENING, _MIDDLE, _CLAUSE, _SUBJECT, _SUBJECT_LOST):
        at = _both(out, at, sums, which)
    out[at] = _few(sums[0, _FUNCTION] + sums[1, _FUNCTION])
    return at + 1


@inner
def _sum_vectors(side: Side, vectors: Array, every: Array, lost: Array) -> None:
    for at in range(len(every)):
        every[at] = lost[at] = 0
    for i in range(len(side.tokens)):
        token = side.tokens[i]
        if token.vector != NO_VECTOR and not token.marks & ASIDE:
            row, weight = vectors[token.vector], np.int32(token.weight)
            into = every if agrees(side.links[i]) else lost
            for at in range(len(into)):
                into[at] += weight * row[at]
    for at in range(len(every)):
        every[at] += lost[at]


@inner
def _cosine(u: Array, v: Array) -> float:
    dot = uu = vv = 0
    for at in range(len(u)):
        x, y = int(np.int64(u[at])), int(np.int64(v[at]))
        dot, uu, vv = dot + x * y, uu + x * x, vv + y * y
    return float(dot / np.sqrt(max(float(uu) * float(vv), 1.0)))


@inner
def semantic(
    language: Language,
    a: Side,
    b: Side,
    foreign: bool,
    sums: Array,
    summed: Array,
    out: Array,
    at: int,
) -> int:
    total_a, total_b = max(sums[0, _TOTAL], 0.01), max(sums[1, _TOTAL], 0.01)
    for which in (_COVERED, _SAME):
        at = put_both(out, at, sums[0, which] / total_a, sums[1, which] / total_b)
    rare_a, rare_b = max(sums[0, _RARE_TOTAL], 0.001), max(sums[1, _RARE_TOTAL], 0.001)
    at = put_both(out, at, sums[0, _RARE_COVERED] / rare_a, sums[1, _RARE_COVERED] / rare_b)
    out[at] = min(sums[0, _RAREST_SHARED], sums[1, _RAREST_SHARED])
    at += 1
    lost_a, lost_b = total_a - sums[0, _COVERED], total_b - sums[1, _COVERED]
    at = put_both(out, at, _few(max(lost_a, 0.0)), _few(max(lost_b, 0.0)))
    at = put_both(out, at, sums[0, _RAREST], sums[1, _RAREST])
    at = put_both(out, at, _few(count_lost(a)), _few(count_lost(b)))
    synonyms = near = 0
    verbs = 0.0
    for i in range(len(a.tokens)):
        synonyms += FAMILY <= a.links[i].relation <= SYNONYM
        near += BROADER <= a.links[i].relation <= NEAR
        for j in range(len(b.tokens) if a.tokens[i].tag == VERB and verbs < 1 else 0):
            if b.tokens[j].tag == VERB:
                score = jiang_conrath(language.taxonomy, a.tokens[i].sense, b.tokens[j].sense)
                verbs = max(verbs, score)
    _sum_vectors(a, language.vectors, summed[0], summed[1])
    _sum_vectors(b, language.vectors, summed[2], summed[3])
    out[at] = _few(min(sums[0, _COVERED], sums[1, _COVERED]))
    out[at + 1], out[at + 2] = _few(synonyms), _few(near)
    out[at + 3] = out[0] if foreign else _cosine(summed[0], summed[2])
    out[at + 4] = 0.0 if foreign else _cosine(summed[1], summed[3])
    out[at + 5] = 0.0 if foreign else verbs
    out[at + 6] = _few(sums[0, _ASIDE] + sums[1, _ASIDE])
    out[at + 7] = count_lost(a) + count_lost(b) == 0
    return at + 8


@inner
def conflicting(
    a: Side, bits: int, foreign: bool, sums: Array, signs: Array, out: Array, at: int
) -> int:
    for conflict in range(_CONFLICT_COUNT):
        out[at] = bits >> conflict & 1
        at += 1
    for which in (_NUMBERS, _DATES, _NAMES, _TAGGED):
        at = _both(out, at, sums, which)
    numbers = names = opposites = 0
    for i in range(len(a.tokens)):
        x, link = a.tokens[i], a.links[i]
        numbers += agrees(link) and is_number(x)
        names += link.relation == SAME and is_name(x) and not foreign
        opposites += link.relation == OPPOSITE and is_content(x)
    out[at], out[at + 1] = _few(numbers), _few(names)
    out[at + 2] = _few(sums[0, _NEGATORS] + sums[1, _NEGATORS])
    out[at + 3] = _few(sums[0, _HEDGES] + sums[1, _HEDGES])
    out[at + 4] = _few(opposites)
    at = _both(out, at + 5, sums, _TURNS)
    at = _both(out, at, sums, _GRAVE)
    stages = int(signs[STAGES])
    out[at] = stages == FUTURE
    out[at + 1] = stages & (POSSIBLE | URGED) != 0 and stages & ASKED == 0
    out[at + 2] = stages & ASKED != 0
    for which in range(GAP_SUMS):
        out[at + 3 + which] = _few(signs[which])
    return at + 3 + GAP_SUMS
