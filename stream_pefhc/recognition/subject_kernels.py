"""Who a sentence is about: its subject, or for a title or a routine notice, all that it names."""

import numpy as np

from stream_pefhc.compiled import inner
from stream_pefhc.recognition.alignment_kernels import Side, agrees
from stream_pefhc.recognition.difference_kernels import (
    count_lost,
    is_date,
    is_lost,
    is_name,
    next_anchor,
    note,
)
from stream_pefhc.recognition.findings import EXCHANGE, NAMED
from stream_pefhc.recognition.relation_kernels import BROADER, FAMILY, ROUTINE, SYNONYM, is_in
from stream_pefhc.text import kinds as k
from stream_pefhc.text.kinds import ASIDE, CLAUSE, LETTERS, TAGGED
from stream_pefhc.text.sentences import ADVERB, AUX, NAME, NOUN, VERB, Array
from stream_pefhc.text.token_kernels import heads, is_a, is_content, letter

_SHORT_TITLE = 7
_STOCK_WORDS = 3
_COLLECTIVES = heads("police people men women children staff crew")


@inner
def subject_of(tokens: Array) -> tuple[int, int]:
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
def _own_subject(side: Side) -> tuple[int, int]:
    """How surely (0 to 2) the subject is a name that the other sentence lacks, and that word."""
    start, end = subject_of(side.tokens)
    sureness, chief, paired = 0, -1, False
    for at in range(start, end):
        token = side.tokens[at]
        if is_a(token, k.PREPOSITIONS) and at + 1 < end:
            break
        if is_lost(side, at) and is_a(token, k.LATIN_WORDS) and not token.marks & TAGGED:
            named = 2 if is_name(token) else int(token.tag == NAME)
            if chief < 0 or named > sureness:
                sureness, chief = named, at
        elif agrees(side.links[at]) and is_content(token) and token.kind != k.FILLER:
            paired = True
            if is_name(token):
                return -1, -1
    return (sureness if chief >= 0 and (sureness or not paired) else -1), chief


@inner
def _find_subjects(a: Side, b: Side, found: Array) -> None:
    """Two who do the same thing, however the rest is worded."""
    (mine, i), (theirs, j) = _own_subject(a), _own_subject(b)
    if min(mine, theirs) >= 0 and mine + theirs >= 2:
        verb, their_verb = subject_of(a.tokens)[1], subject_of(b.tokens)[1]
        if a.links[verb].partner == their_verb or not _shares_name(a):
            note(found, NAMED, i, j)


@inner
def _shares_name(side: Side) -> bool:
    for at in range(len(side.tokens)):
        if is_name(side.tokens[at]) and agrees(side.links[at]):
            return True
    return False


@inner
def _is_title(tokens: Array) -> bool:
    """Whether there is no verb, or only a bare one after a singular: more likely a noun."""
    for at in range(1, len(tokens)):
        token, before = tokens[at], tokens[at - 1]
        if token.tag == AUX:
            return False
        if token.tag == VERB and not token.marks & ASIDE:
            plural = 0 < before.length <= LETTERS and letter(before, before.length - 1) == ord("s")
            goes_on = at + 1 < len(tokens) and not is_content(tokens[at + 1])
            if token.marks & k.INFLECTED or plural or goes_on or not is_content(before):
                return False
            if np.int64(before.head) in _COLLECTIVES:
                return False
    return True


@inner
def _is_apart(side: Side, at: int, anchor: int) -> bool:
    """Whether the word is in an opening clause that ends before the first paired word."""
    if next_anchor(side, at, -1) < 0:
        for later in range(at + 1, anchor + 1):
            if side.tokens[later].marks & CLAUSE:
                return True
    return False


@inner
def _qualifier(side: Side, anywhere: bool) -> int:
    """A lost word or number before a paired word, or -1.

    Unless `anywhere`, the two must share a clause: a remark set apart qualifies nothing."""
    for at in range(len(side.tokens)):
        token = side.tokens[at]
        if is_lost(side, at) and not token.marks & TAGGED and not is_date(token):
            anchor = next_anchor(side, at, 1)
            if anchor < len(side.tokens) and (anywhere or not _is_apart(side, at, anchor)):
                return at
    return -1


@inner
def _first_lost(side: Side) -> int:
    for at in range(len(side.tokens)):
        if is_lost(side, at):
            return at
    return -1


@inner
def _other_party(side: Side) -> int:
    """A lost word that brings in someone else, as in "mayor's son" or "Peru and Chile"; or -1."""
    for at in range(2, len(side.tokens)):
        token, joint, first = side.tokens[at], side.tokens[at - 1], side.tokens[at - 2]
        if is_lost(side, at) and agrees(side.links[at - 2]) and not agrees(side.links[at - 1]):
            if joint.kind == k.JOINER and token.kind == first.kind == k.PROPER:
                return at
            heads = at + 1 < len(side.tokens) and side.tokens[at + 1].tag == VERB
            if joint.kind == k.POSSESSIVE and heads and token.tag == NOUN:
                return at
    return -1


@inner
def _own_firm(side: Side) -> tuple[int, bool]:
    """A lost word of a company's legal name or -1, and whether the sentence has such a name."""
    has_firm = False
    for at in range(len(side.tokens)):
        if side.tokens[at].marks & k.FIRM:
            if is_lost(side, at):
                return at, True
            has_firm = True
    return -1, has_firm


@inner
def _routine(side: Side, sets: Array) -> tuple[int, float]:
    """How many shared words are the stock wording of notices, and their share beside the others
    that are neither names nor in the subject."""
    routine = other = 0
    verb = subject_of(side.tokens)[1]
    for at in range(len(side.tokens)):
        token, link = side.tokens[at], side.links[at]
        if not agrees(link) or token.marks & (ASIDE | k.FIRM):
            continue
        if token.kind == k.PERIOD or is_in(sets, link.sets, ROUTINE):
            routine += 1
        elif at >= verb and token.tag != NAME:
            other += (
                is_a(token, k.TELLING_WORDS) or token.kind == k.MONEY or token.kind == k.PERCENT
            )
    return routine, routine / (routine + other) if routine >= 2 else 0.0


@inner
def _is_ticker(side: Side, at: int) -> bool:
    """A short unknown word, set apart, that begins like a name just before it."""
    token = side.tokens[at]
    if token.kind == k.UNKNOWN and token.length <= 5 and token.marks & k.PAUSE:
        for earlier in range(max(at - 5, 0), at):
            if agrees(side.links[earlier]) and letter(side.tokens[earlier], 0) == letter(token, 0):
                return True
    return False


@inner
def _particular(side: Side, sets: Array) -> int:
    """Its own word in the subject, or elsewhere if not stock wording, date or ticker; or -1."""
    start, end = subject_of(side.tokens)
    for at in range(len(side.tokens)):
        token = side.tokens[at]
        renamed = side.links[at].relation in (FAMILY, SYNONYM, BROADER) and (
            token.tag == NAME or at == 0
        )
        if start <= at < end and is_a(token, k.LATIN_WORDS) and (renamed or is_lost(side, at)):
            return at
        if is_lost(side, at) and is_a(token, k.LATIN_WORDS) and not token.marks & (TAGGED | k.CUT):
            stock = is_in(sets, side.links[at].sets, ROUTINE) and not token.marks & k.FIRM
            if token.tag != ADVERB and not stock and not _is_ticker(side, at):  # noqa: SIM102
                if token.tag != VERB or at != end:
                    return at
    return -1


@inner
def find_other_subjects(
    a: Side, b: Side, fewer: int, in_order: bool, sets: Array, found: Array
) -> float:
    """Gives the share of routine wording, which is a feature too."""
    _find_subjects(a, b, found)
    if in_order and fewer == 0:
        note(found, NAMED, _other_party(a), _other_party(b))
    (i, firm), (j, their_firm) = _own_firm(a), _own_firm(b)
    if firm and their_firm and (min(i, j) >= 0 or (fewer == 0 and in_order)):
        note(found, NAMED, i, j)
    count, share = _routine(a, sets)
    if _is_title(a.tokens) and _is_title(b.tokens):
        # A title without a verb names a thing, and with one more word it names another.
        if in_order and fewer == 0:
            note(found, NAMED, _qualifier(a, count > 0), _qualifier(b, count > 0))
        elif fewer and (len(b.tokens) <= _SHORT_TITLE or (in_order and _qualifier(a, True) >= 0)):
            note(found, EXCHANGE, _first_lost(a), _first_lost(b))
    if share > 0:
        i, j = _particular(a, sets), _particular(b, sets)
        turns = (i >= 0 and a.tokens[i].kind == k.TURN) or (j >= 0 and b.tokens[j].kind == k.TURN)
        if share > 0.7 or (turns and count >= _STOCK_WORDS) or min(i, j) >= 0:
            note(found, NAMED, i, j)
        if share > 0.7 and fewer and max(count_lost(a), count_lost(b)) > 1:
            note(found, EXCHANGE, _first_lost(a), _first_lost(b))
    return share
