"""How one word stands to another."""

from typing import NamedTuple

import numpy as np

from stream_pefhc.compiled import inner
from stream_pefhc.text import kinds as k
from stream_pefhc.text.kinds import (
    ABOVE,
    CUT,
    EXPONENT_BIAS,
    GLYPH,
    LETTERS,
    LOOSE,
    MONEY,
    NO_VECTOR,
    PERCENT,
    PROPER,
    ROUNDED,
    SCRIPT,
    UNKNOWN,
    VAGUE,
)
from stream_pefhc.text.lexicon_kernels import Ragged, Taxonomy, holds
from stream_pefhc.text.sentences import Array
from stream_pefhc.text.token_kernels import Token, is_a, letter, value_of

# How a word can stand to its partner in the other sentence.
(
    UNRELATED,
    SAME,
    ROUNDING,
    SPELLING,
    COMPOUND,
    FAMILY,
    SYNONYM,
    BROADER,
    ALIKE,  # spelt much alike, in a language without a lexicon
    NEAR,  # close by their vectors alone, as opposites and rivals are too
    CONVERSE,
    OPPOSITE,
    ECHO,  # no partner, but the sentence has the word again and that one has
) = range(13)

SAME_MEANING = k.set_of(SAME, ROUNDING, SPELLING, COMPOUND, FAMILY, SYNONYM)
REWORDED = k.set_of(FAMILY, SYNONYM)
LOOSELY_RELATED = k.set_of(BROADER, ALIKE, NEAR)
DOUBTFUL = k.set_of(UNRELATED, ALIKE, NEAR)

# A thesaurus set is its line times SIDES plus its side of that line.
SIDES = 16
CONVERSE_LINE = 65536
MUTUAL, GRAVE = 1, 2  # sets that mark a word, and make no synonyms

_COMMON_SENSES = 3


class Language(NamedTuple):
    vectors: Array
    thesaurus: Array
    sets: Array
    prefixes: Array
    plural: int
    """The letter that makes a plural of a word that is in no dictionary."""
    family: Array
    base: Array
    synsets: Ragged
    antonyms: Ragged
    hypernyms: Ragged
    taxonomy: Taxonomy


@inner
def is_related(link: Token, relations: int) -> bool:
    """Whether a word stands to its partner in one of a set of relations."""
    return bool(relations >> np.int64(link.relation) & 1)


@inner
def cosine(vectors: Array, x: Token, y: Token) -> float:
    if x.vector == NO_VECTOR or y.vector == NO_VECTOR:
        return 0.0
    total = np.int32(0)
    u, v = vectors[x.vector], vectors[y.vector]
    for at in range(len(u)):
        total = np.int32(total + np.int32(u[at]) * np.int32(v[at]))
    return float(total) / (127 * 127)


@inner
def by_thesaurus(sets: Array, x: int, y: int) -> int:
    """`x` and `y` are the places of two words' sets."""
    found = UNRELATED
    while y and sets[x]:
        other = y
        while sets[other]:
            if sets[x] > GRAVE and sets[x] // SIDES == sets[other] // SIDES:
                if sets[x] == sets[other]:
                    return SYNONYM
                if found != CONVERSE:
                    found = CONVERSE if sets[x] >= CONVERSE_LINE * SIDES else OPPOSITE
            other += 1
        x += 1
    return found


@inner
def is_in(sets: Array, place: int, which: int) -> bool:
    while sets[place] and sets[place] != which:
        place += 1
    return bool(sets[place])


@inner
def by_wordnet(language: Language, x: Token, y: Token, closeness: float) -> int:
    """Rare senses count only where the vectors agree, since they join almost any two verbs."""
    if holds(language.antonyms, x.entry, language.base[y.entry]) or holds(
        language.antonyms, y.entry, language.base[x.entry]
    ):
        return OPPOSITE
    named = x.kind == PROPER or y.kind == PROPER
    if language.family[x.entry] == language.family[y.entry] and not (x.kind == y.kind == PROPER):  # noqa: SIM102
        if letter(x, 0) == letter(y, 0):
            return FAMILY
    starts, synsets = language.synsets
    part = language.taxonomy.part
    depth = 1 if named else _COMMON_SENSES if closeness < 0.5 else 2 * _COMMON_SENSES
    found, rank = UNRELATED, 0
    for i in range(starts[x.entry], starts[x.entry + 1]):
        s = synsets[i]
        rank = rank + 1 if i > starts[x.entry] and part[synsets[i - 1]] == part[s] else 0
        other_rank = -1
        for j in range(starts[y.entry], starts[y.entry + 1] if rank < depth else 0):
            t = synsets[j]
            if part[t] == part[s]:
                other_rank += 1
                if other_rank < depth and s == t:
                    return SYNONYM
                if rank + other_rank < 3 and not named and closeness >= 0.3:  # noqa: SIM102
                    if holds(language.hypernyms, s, t) or holds(language.hypernyms, t, s):
                        found = BROADER
    return found


@inner
def common_prefix(x: Token, y: Token) -> int:
    size = min(x.length, y.length, LETTERS)
    for at in range(size):
        if letter(x, at) != letter(y, at):
            return at
    return int(size)


@inner
def _agree_from(x: Token, i: int, y: Token, j: int) -> bool:
    """Whether the two end alike, from those letters on."""
    if x.length - i != y.length - j:
        return False
    for at in range(min(x.length - i, LETTERS - max(i, j))):
        if letter(x, i + at) != letter(y, j + at):
            return False
    return True


@inner
def negates(prefixes: Array, x: Token, y: Token, closeness: float) -> bool:
    """Whether `x` is `y` after "un", "dis" or the like."""
    if y.length >= 4 and y.length < x.length <= y.length + 3:
        for at in range(len(prefixes)):
            letters, size, sure = prefixes[at, 0], prefixes[at, 1], prefixes[at, 2]
            begins = np.int64(x.head) & (1 << 8 * size) - 1 == letters
            if begins and (sure or closeness > 0.3) and _agree_from(x, size, y, 0):
                return True
    return False


@inner
def _is_slip(x: Token, y: Token, at: int) -> bool:
    """One letter changed, added or exchanged with the next, where they first differ."""
    if _agree_from(x, at + 1, y, at) or _agree_from(x, at, y, at + 1):
        return True
    crossed = at + 1 < LETTERS and letter(x, at) == letter(y, at + 1)
    if crossed and letter(x, at + 1) == letter(y, at):
        return _agree_from(x, at + 2, y, at + 2)
    return _agree_from(x, at + 1, y, at + 1)


@inner
def by_spelling(plural: int, x: Token, y: Token, foreign: bool, closeness: float) -> int:
    """Iran is not Iraq, so a slip needs a long word, and one of the two must be no word."""
    if x.kind == GLYPH or y.kind == GLYPH:
        return SPELLING if x.head == y.head else UNRELATED
    if (x.head ^ y.head) & np.uint64(0xFF):
        return UNRELATED
    shared, shorter = common_prefix(x, y), min(x.length, y.length, LETTERS)
    longer = max(x.length, y.length)
    if shared == shorter and (x if x.length <= y.length else y).marks & CUT:
        return SPELLING
    if foreign and (x.kind == SCRIPT or x.entry < 0 or y.entry < 0):
        if shared >= max(4, shorter - 1) and (longer - shared <= 3 or x.kind == SCRIPT):
            return SPELLING
        if shared >= 4 and 2 * shared >= shorter:
            return ALIKE
        return ALIKE if shorter >= 5 and _is_slip(x, y, shared) else UNRELATED
    if x.kind == UNKNOWN or y.kind == UNKNOWN:
        if shared == shorter >= 3 and longer == shorter + 1 <= LETTERS:
            added = letter(x if x.length > y.length else y, shorter)
            if added == plural and shorter >= 4:
                return SPELLING
        if shorter >= 5 and shared < LETTERS and _is_slip(x, y, shared):
            ordinary = is_a(x, k.ORDINARY_WORDS) or is_a(y, k.ORDINARY_WORDS)
            return SPELLING if ordinary or shorter >= 9 else ALIKE
        return ALIKE if shared == shorter >= 4 else UNRELATED
    if (
        is_a(x, k.ORDINARY_WORDS)
        and is_a(y, k.ORDINARY_WORDS)
        and closeness >= 0.6
        and shared >= max(5, shorter - 2)
    ):
        return FAMILY
    return UNRELATED


@inner
def by_value(x: Token, y: Token) -> int:
    """ROUNDING if the less exact number is the other one, rounded, and not far from it."""
    if x.tail < y.tail or (x.tail == y.tail and y.marks & LOOSE):
        x, y = y, x
    rough, exact = value_of(x), value_of(y)
    if x.kind == VAGUE or y.kind == VAGUE:
        low, other = (rough, exact) if x.kind == VAGUE else (exact, rough)
        return BROADER if x.kind != y.kind and 0.9 * low <= other < 5 * low else UNRELATED
    kinds_agree = x.kind == y.kind or (x.kind, y.kind) in ((k.COUNT, MONEY), (MONEY, k.COUNT))
    if not (kinds_agree and x.marks & ROUNDED and is_a(y, k.AMOUNTS)):
        return UNRELATED
    if x.tail == y.tail:
        return UNRELATED
    step, gap = 10.0 ** (np.int64(x.tail) - EXPONENT_BIAS), abs(rough - exact)
    if x.marks & LOOSE:
        near = gap < step and gap < 0.1 * abs(rough)
        return ROUNDING if near and not (x.marks & ABOVE and exact < rough) else UNRELATED
    if x.kind == PERCENT and x.tail - y.tail > 1 and abs(rough) < 10:
        return UNRELATED  # a rate of 5.25% is not one of 5%
    return ROUNDING if gap <= 0.5001 * step and gap <= 0.07 * abs(rough) else UNRELATED
