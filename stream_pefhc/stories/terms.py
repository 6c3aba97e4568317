"""From a record's tokens to the terms by which stories know it."""

import numpy as np

from stream_pefhc.compiled import inner
from stream_pefhc.stories.threads import DATE, FIGURE, LEADING, NAMING, ROUTINE, Threads, first_term
from stream_pefhc.text import kinds
from stream_pefhc.text.sentences import NAME, Array, Sentences
from stream_pefhc.text.token_kernels import Token, is_a, look_up

MOST_TERMS = 32
_UNLISTED = kinds.set_of(kinds.PROPER, kinds.UNKNOWN, kinds.SCRIPT, kinds.GLYPH)
_LEADING = 2
"""The first words of a headline usually say whom it is about."""


@inner
def _marks(token: Token) -> int:
    if is_a(token, kinds.DATES):
        return DATE
    if is_a(token, kinds.NUMBERS):
        return FIGURE
    return NAMING if is_a(token, _UNLISTED) or token.tag == NAME else 0


@inner
def _read_terms(threads: Threads, sentences: Sentences, slot: int, routine: Array) -> int:
    terms, first = threads.terms, first_term(threads, slot)
    salt = threads.rows[slot]["scope"]
    terms[first]["stem"], terms[first]["slot"] = np.uint32(sentences.keys[slot] ^ salt) or 1, slot
    stop, leading = first + 1, 0
    for place in range(sentences.starts[slot], sentences.starts[slot + 1]):
        token = sentences.tokens[place]
        stem = np.uint32(token.stem ^ salt)
        known = token.stem == 0 or token.kind == kinds.REST or stop - first > MOST_TERMS
        for at in range(first + 1, stop):
            known |= terms[at]["stem"] == stem
        if not known:
            term = terms[stop]
            term["stem"], term["slot"], term["marks"] = stem, slot, _marks(token)
            term["marks"] |= ROUTINE * look_up(routine, int(np.int64(token.stem)))
            term["vector"], term["rarity"] = token.vector, token.weight
            if leading < _LEADING and not token.marks & kinds.ASIDE:
                term["marks"] |= LEADING
                leading += 1
            stop += 1
    return stop - first


@inner
def read_terms(
    threads: Threads, sentences: Sentences, start: int, records: Array, routine: Array
) -> None:
    """Give terms to the slots from `start` on. `records` says which of them are records."""
    rows = threads.rows
    for slot in range(start, start + len(records)):
        rows[slot]["terms"] = 0
        if records[slot - start]:
            rows[slot]["terms"] = _read_terms(threads, sentences, slot, routine)
        rows[slot + 1]["first_term"] = rows[slot]["first_term"] + rows[slot]["terms"]
