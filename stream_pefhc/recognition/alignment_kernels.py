"""Pairing the words of one sentence with those of another, the surest pairs first."""

from typing import NamedTuple

import numpy as np

from stream_pefhc.compiled import inner
from stream_pefhc.recognition.relation_kernels import (
    ALIKE,
    BROADER,
    COMPOUND,
    CONVERSE,
    ECHO,
    NEAR,
    OPPOSITE,
    SAME,
    SAME_MEANING,
    SYNONYM,
    UNRELATED,
    Language,
    by_spelling,
    by_thesaurus,
    by_value,
    by_wordnet,
    cosine,
    is_related,
    negates,
)
from stream_pefhc.text import kinds as k
from stream_pefhc.text.kinds import (
    ASIDE,
    CODE,
    GLYPH,
    JOINER,
    LETTERS,
    OF,
    PAUSE,
    POSSESSIVE,
)
from stream_pefhc.text.sentences import NAME, Array
from stream_pefhc.text.token_kernels import (
    Token,
    identity,
    is_a,
    is_content,
    is_number,
    letter,
    look_up,
)

LINK = np.dtype(
    [
        ("identity", np.uint32),
        ("sets", np.int32),  # the place of its sets in the thesaurus
        ("strength", np.float32),  # how much of the word the other sentence has, 0 to 1
        ("partner", np.int16),
        ("relation", np.uint8),
    ],
    align=True,
)
_STRENGTHS = (0.0, 1.0, 0.95, 0.95, 0.95, 0.9, 0.85, 0.65, 0.6, 0.0, 0.5, 0.5, 1.0)
_NEAR = 0.4


class Side(NamedTuple):
    """One sentence of a pair."""

    tokens: Array
    links: Array


@inner
def agrees(link: Token) -> bool:
    """Whether the word has a partner that says the same."""
    return is_related(link, SAME_MEANING)


@inner
def is_open(link: Token) -> bool:
    return bool(link.relation == UNRELATED)


@inner
def begin(side: Side, thesaurus: Array) -> None:
    for at in range(len(side.tokens)):
        link = side.links[at]
        link.identity = identity(side.tokens[at])
        link.sets = look_up(thesaurus, link.identity)
        link.partner, link.relation, link.strength = -1, UNRELATED, 0


@inner
def _may_have(b: Side, x: Token, its_sets: int, sets: Array) -> bool:
    found = False
    for j in range(len(b.tokens)):
        y = b.tokens[j]
        found |= (x.stem == y.stem) | (x.sense == y.sense) & (x.sense >= 0)
        found |= (x.length >= 4) & ((x.head ^ y.head) & np.uint64(0xFFFFFFFF) == 0)
    for j in range(len(b.tokens) if its_sets and not found else 0):
        if by_thesaurus(sets, its_sets, b.links[j].sets) == SYNONYM:
            return True
    return found


@inner
def rough_cover(a: Side, b: Side, sets: Array) -> float:
    """The share of the weight of `a` that `b` may well have, by tests that cost little."""
    shared = total = 0
    for i in range(len(a.tokens)):
        x = a.tokens[i]
        if is_content(x) and not x.marks & ASIDE:
            total += x.weight
            shared += x.weight * _may_have(b, x, a.links[i].sets, sets)
    return shared / max(total, 1)


@inner
def _link(a: Side, i: int, b: Side, j: int, relation: int, strength: float) -> None:
    x, y = a.links[i], b.links[j]
    x.partner, y.partner = j, i
    x.relation = y.relation = relation
    x.strength = y.strength = strength


@inner
def _support(a: Side, i: int, b: Side, j: int) -> float:
    """How well the neighbours of two words agree, less a little for being far apart."""
    n, m = len(a.tokens), len(b.tokens)
    support = -abs(i / n - j / m) / 4
    for step in (-1, 1):
        for reach in range(1, 4):
            p, q = i + step * reach, j + step * reach
            if not (0 <= p < n and 0 <= q < m):
                support += 0.5 * (not 0 <= p < n and not 0 <= q < m)
                break
            if a.links[p].identity == b.links[q].identity:
                support += 1.0 if is_content(a.tokens[p]) else 0.6
            elif reach > 1:
                break
    return support


@inner
def _take_best(a: Side, b: Side, offers: Array, count: int) -> None:
    """Each offer is a row of merit, the two places, relation and strength."""
    while count:
        best = kept = 0
        for at in range(count):
            if is_open(a.links[int(offers[at, 1])]) and is_open(b.links[int(offers[at, 2])]):
                for column in range(5):
                    offers[kept, column] = offers[at, column]
                if offers[kept, 0] > offers[best, 0]:
                    best = kept
                kept += 1
        count = kept
        if count:
            offer = offers[best]
            _link(a, int(offer[1]), b, int(offer[2]), int(offer[3]), offer[4])


@inner
def _offer(offers: Array, count: int, merit: float, i: int, j: int, how: int, worth: float) -> int:
    if count == len(offers):
        return count
    offer = offers[count]
    offer[0], offer[1], offer[2], offer[3], offer[4] = merit, i, j, how, worth
    return count + 1


@inner
def _pair_same(a: Side, b: Side, offers: Array) -> None:
    count = 0
    for i in range(len(a.tokens)):
        name, times, last = a.links[i].identity, 0, 0
        for j in range(len(b.tokens)):
            if b.links[j].identity == name:
                times, last = times + 1, j
        for other in range(len(a.tokens) if times == 1 else 0):
            times += other != i and a.links[other].identity == name
        if times == 1:
            _link(a, i, b, last, SAME, 1.0)
        elif times:
            for j in range(max(0, i - 48), min(len(b.tokens), i + 48)):
                if b.links[j].identity == name:
                    count = _offer(offers, count, _support(a, i, b, j), i, j, SAME, 1.0)
    _take_best(a, b, offers, count)


@inner
def _spelt_by(word: Token, b: Side, j: int) -> int:
    """The end of the run from `j` that spells the word, whole or by initials; else 0."""
    tokens, used, end = b.tokens, 0, j
    while end < len(tokens) and used < word.length and not is_number(tokens[end]):
        size = tokens[end].length
        while not tokens[end].length and size < 8 and letter(tokens[end], size):
            size += 1
        for at in range(min(size, LETTERS - used)):
            if letter(tokens[end], at) != letter(word, used + at):
                size = 256
        used, end = used + size, end + 1
    if end > j + 1 and (used == word.length or (used == word.length - 1 and used >= 6)):
        return end
    if word.length > 5 or not (is_a(word, k.NAMES) or word.length <= 3):
        return 0
    used, end, fresh, named = 0, j, 0, word.length > 2
    while end < len(tokens) and used < word.length and (end == j or not tokens[end].marks & PAUSE):
        token = tokens[end]
        if (
            is_a(token, k.LATIN_WORDS)
            and token.kind != CODE
            and token.length > 2
            and letter(token, 0) == letter(word, used)
        ):
            used, fresh = used + 1, fresh + is_open(b.links[end])
            named |= token.tag == NAME or is_a(token, k.NAMES)
        elif end == j or not (token.kind == OF or token.kind == JOINER or token.kind == POSSESSIVE):
            return 0
        end += 1
    return end if named and used == word.length and fresh >= max(2, used - 1) else 0


@inner
def _pair_compounds(a: Side, b: Side) -> None:
    """Such as "MtGox" with "Mt. Gox", and "FDA" with "Food and Drug Administration"."""
    for i in range(len(a.tokens)):
        x = a.tokens[i]
        if is_open(a.links[i]) and is_a(x, k.SPELT_WORDS) and x.length >= 2:
            for j in range(len(b.tokens) - 1):
                if (x.head ^ b.tokens[j].head) & np.uint64(0xFF) == 0:
                    for at in range(_spelt_by(x, b, j) - 1, j - 1, -1):
                        if is_open(b.links[at]):
                            _link(a, i, b, at, COMPOUND, _STRENGTHS[COMPOUND])
                        elif is_open(a.links[i]):
                            a.links[i].relation, a.links[i].strength = ECHO, 1.0
                    if not is_open(a.links[i]):
                        break


@inner
def _relate(
    language: Language, x: Token, y: Token, listed: int, foreign: bool
) -> tuple[int, float]:
    if is_number(x) or is_number(y):
        return by_value(x, y) if is_number(x) and is_number(y) else UNRELATED, 0.0
    if listed or not (is_content(x) and is_content(y)):
        return listed, 0.0
    if not is_a(x, k.WORDS) or not is_a(y, k.WORDS):
        return UNRELATED, 0.0
    closeness = cosine(language.vectors, x, y)
    if negates(language.prefixes, x, y, closeness) or negates(language.prefixes, y, x, closeness):
        return OPPOSITE, closeness
    relation = UNRELATED
    if closeness >= 0.2 and x.entry >= 0 and y.entry >= 0:
        relation = by_wordnet(language, x, y, closeness)
    if relation in (UNRELATED, BROADER):
        relation = by_spelling(language.plural, x, y, foreign, closeness) or relation
    if (
        relation == UNRELATED
        and closeness >= _NEAR
        and (is_a(x, k.ORDINARY_WORDS) or is_a(y, k.ORDINARY_WORDS))
    ):
        relation = NEAR
    return relation, closeness


@inner
def _pair_related(language: Language, a: Side, b: Side, offers: Array, foreign: bool) -> None:
    count = 0
    for i in range(len(a.tokens)):
        for j in range(len(b.tokens) if is_open(a.links[i]) else 0):
            if is_open(b.links[j]):
                listed = by_thesaurus(language.sets, a.links[i].sets, b.links[j].sets)
                relation, closeness = _relate(language, a.tokens[i], b.tokens[j], listed, foreign)
                if relation != UNRELATED:
                    support = _support(a, i, b, j)
                    if a.tokens[i].kind == GLYPH and support < 0.2:
                        continue  # one character in common is chance
                    worth = closeness if relation == NEAR else _STRENGTHS[relation]
                    # Between a synonym and an opposite, only their places may choose.
                    sure = _STRENGTHS[SYNONYM] if relation in (CONVERSE, OPPOSITE) else worth
                    merit = sure - 0.2 * (relation in (ALIKE, NEAR)) + support / 5
                    count = _offer(offers, count, merit, i, j, relation, worth)
    _take_best(a, b, offers, count)


@inner
def _find_echoes(a: Side) -> None:
    """Tweets often give a headline and then begin it again."""
    for i in range(len(a.tokens)):
        if not agrees(a.links[i]) and is_content(a.tokens[i]) and a.links[i].partner < 0:
            for other in range(len(a.tokens)):
                if a.links[other].identity == a.links[i].identity and agrees(a.links[other]):
                    a.links[i].relation, a.links[i].strength = ECHO, 1.0


@inner
def align(language: Language, a: Side, b: Side, offers: Array, foreign: bool) -> None:
    """Fill in the links of both sides, which `begin` has cleared."""
    _pair_same(a, b, offers)
    _pair_compounds(a, b)
    _pair_compounds(b, a)
    _pair_related(language, a, b, offers, foreign)
    _find_echoes(a)
    _find_echoes(b)
