"""A glance at a pair: which sorts of word each sentence shares and lacks, with nothing aligned."""

import numpy as np

from stream_pefhc.compiled import inner, prefetch
from stream_pefhc.recognition.difference_kernels import is_name
from stream_pefhc.text import kinds as k
from stream_pefhc.text.sentences import NAME, VERB, Array, Sentences
from stream_pefhc.text.token_kernels import Token, identity, is_a, is_content, prefetch_tokens

_DRESSING, _FUNCTION_WORD, _FACT, _NAME, _VERB, _WORD = _SORTS = range(6)
_LOST, _RESEMBLED, _SHARED = range(3)
_RAREST_LOST, _RAREST_SHARED, _OPENING_LOST, _COVER = range(3 * len(_SORTS), 3 * len(_SORTS) + 4)
_SIDE = _COVER + 1
"""A sentence's evidence is the weight of each sort of word in each state, and those four."""
_FOREIGN, RECENT, DISTANT = range(2 * _SIDE, 2 * _SIDE + 3)
WIDTH = DISTANT + 1

PLACES = 2048
_AHEAD = 4
"""How many pairs ahead the earlier sentence's tokens are fetched."""


@inner
def _places(token: Token) -> tuple[int, int, int]:
    """Where its identity, its first letters and its sense are marked."""
    letters = int(np.int64(token.head) & 0xFFFFFFFF) * 0x2C1B3C6D >> 24
    return identity(token) & PLACES - 1, letters & PLACES - 1, token.sense & PLACES - 1


@inner
def _mark(tokens: Array, marks: Array, stamp: int) -> None:
    """A place is marked while it holds the sentence's stamp, so nothing needs clearing."""
    for at in range(len(tokens)):
        word, letters, sense = _places(tokens[at])
        marks[0, word] = marks[1, letters] = marks[2, sense] = stamp


@inner
def _sort_of(token: Token) -> int:
    if token.marks & (k.ASIDE | k.ENDING):
        return _DRESSING
    if not is_content(token):
        return _FUNCTION_WORD
    if is_a(token, k.FACTS):
        return _FACT
    if is_name(token) or token.tag == NAME:
        return _NAME
    return _VERB if token.tag == VERB else _WORD


@inner
def _describe(tokens: Array, marks: Array, stamp: int, out: Array) -> None:
    """`marks` and `stamp` are the other sentence's."""
    total = shared = rarest_lost = rarest_shared = opening = 0
    for at in range(len(tokens)):
        token = tokens[at]
        word, letters, sense = _places(token)
        spelt = (marks[1, letters] == stamp) & (token.length >= 4)
        meant = (marks[2, sense] == stamp) & (token.sense >= 0)
        state = max(_SHARED * (marks[0, word] == stamp), _RESEMBLED * (spelt | meant))
        sort = _sort_of(token)
        out[3 * sort + state] += np.float32(token.weight)
        weight = int(np.int64(token.weight)) * (sort >= _FACT)
        lost = weight * (state == _LOST)
        total, shared = total + weight, shared + weight - lost
        rarest_lost, rarest_shared = max(rarest_lost, lost), max(rarest_shared, weight - lost)
        opening += lost * (shared == 0)
    out[_RAREST_LOST], out[_RAREST_SHARED], out[_OPENING_LOST] = rarest_lost, rarest_shared, opening
    out[_COVER] = shared / max(total, 1)


@inner
def glance(sentences: Sentences, first: Array, second: Array, marks: Array, out: Array) -> None:
    """Fill in a row of zeros for each pair, but for its times. `marks` is zeros, [2, 3, PLACES]."""
    tokens, starts, _ = sentences
    for pair in range(len(first)):
        prefetch(starts, first[min(pair + 2 * _AHEAD, len(first) - 1)])
        prefetch_tokens(sentences, first[min(pair + _AHEAD, len(first) - 1)])
        x, y, row = first[pair], second[pair], out[pair]
        a, b = tokens[starts[x] : starts[x + 1]], tokens[starts[y] : starts[y + 1]]
        _mark(a, marks[0], x + 1)
        if not pair or y != second[pair - 1]:
            _mark(b, marks[1], y + 1)
        _describe(a, marks[1], y + 1, row[:_SIDE])
        _describe(b, marks[0], x + 1, row[_SIDE:])
        row[_FOREIGN] = len(b) > 0 and b[0].marks & k.FOREIGN_TEXT != 0
