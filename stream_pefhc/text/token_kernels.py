"""Reading a token inside a kernel."""

from typing import Any

import numpy as np

from stream_pefhc.compiled import inner, prefetch
from stream_pefhc.text.kinds import CONTENT, NUMBERS
from stream_pefhc.text.sentences import Array, Sentences

Token = Any
"""One record of the dtype TOKEN."""


def heads(words: str) -> tuple[int, ...]:
    """The `head` that each word's token has, for a kernel to know it by."""
    return tuple(int.from_bytes(word.encode(), "little") for word in words.split())


@inner
def identity(token: Token) -> int:
    """What two spellings of one word share, function words included."""
    return int(token.stem) if token.stem else int(token.tail)


@inner
def is_a(token: Token, kinds: int) -> bool:
    """Whether the token's kind is in one of the sets of text/kinds.py."""
    return bool(kinds >> np.int64(token.kind) & 1)


@inner
def is_content(token: Token) -> bool:
    return is_a(token, CONTENT)


@inner
def is_number(token: Token) -> bool:
    return is_a(token, NUMBERS)


@inner
def value_of(token: Token) -> float:
    return float(np.uint64(token.head).view(np.float64))


@inner
def letter(token: Token, at: int) -> int:
    if at < 8:
        return int(np.int64(token.head) >> 8 * at & 255)
    return int(np.int64(token.tail) >> 8 * (at - 8) & 255)


@inner
def prefetch_tokens(sentences: Sentences, row: int) -> None:
    """Two tokens fill a line of the cache."""
    for at in range(sentences.starts[row], sentences.starts[row + 1] + 1, 2):
        prefetch(sentences.tokens, at)


@inner
def prefetch_vector(vectors: Array, row: int) -> None:
    for at in (0, vectors.shape[1] // 2, vectors.shape[1] - 1):
        prefetch(vectors[row], at)


@inner
def look_up(table: Array, key: int) -> int:
    """The value in a `wordlists.hash_table`, or 0."""
    mask = len(table) - 1
    slot = key & mask
    while table[slot, 0] != key and table[slot, 0] != 0:
        slot = (slot + 1) & mask
    return int(table[slot, 1])


@inner
def cues_of(table: Array, token: Token) -> int:
    """The word's cues, as the bits of text/cues.py."""
    return 0 if is_number(token) else look_up(table, identity(token))
