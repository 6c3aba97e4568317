"""Looking up the table of frequencies: a text's language, and the weight of character pairs."""

from typing import NamedTuple

import numpy as np

from stream_pefhc.compiled import inner, kernel
from stream_pefhc.text.kinds import GLYPH, JOINED
from stream_pefhc.text.sentences import Array
from stream_pefhc.text.token_kernels import Token

_LOW_32 = 0xFFFFFFFF
WHOLE_WORD, WORD_PART = 0, 1 << 24
LONG_WORD, ENDING_LETTERS = 8, 3
_CLEAR_LEAD = 300  # odds of millions to one, after which no more words are looked up
FLOOR = 215
"""The rarity that a language is taken to give a word that its list lacks."""


class Table(NamedTuple):
    """Rarities by a 32-bit key and a language. The key's high half chooses a bucket."""

    starts: Array
    entries: Array
    """uint32, sorted within a bucket: the key's low half, then the language, then the rarity."""


class Alphabets(NamedTuple):
    """What the letters of a text say about its language."""

    letters: Array
    """uint8 by code point: the letter's script, or 0 for what is no letter."""
    points: Array
    """int32 [script, language]: what one letter adds to the language's score."""
    priors: Array
    """int32 by language: the score with which it starts."""


@inner
def extend(key: int, part: int) -> int:
    """Hashes one more character into a key."""
    mixed = ((key ^ part) & _LOW_32) * 0x2C1B3C6D & _LOW_32
    return (mixed ^ mixed >> 15) or 1


@inner
def pair_key(first: int, second: int) -> int:
    """The stem of two characters, from the stem of each."""
    return extend(extend(0, first), second)


@inner
def _rarity(table: Table, key: int, language: int) -> int:
    wanted = (key & 0xFFFF) << 8 | language
    for at in range(table.starts[key >> 16], table.starts[(key >> 16) + 1]):
        if table.entries[at] >> 8 == wanted:
            return int(table.entries[at] & 255)
    return 0


@inner
def word_key(text: Array, start: int, end: int, key: int) -> int:
    """`key` is WHOLE_WORD or WORD_PART."""
    for at in range(start, end):
        key = extend(key, int(np.int64(text[at])))
    return key


@inner
def _vote(table: Table, key: int, scores: Array) -> bool:
    """Says whether any language has the key."""
    known = False
    for at in range(table.starts[key >> 16], table.starts[(key >> 16) + 1]):
        entry = np.int64(table.entries[at])
        if entry >> 16 == key & 0xFFFF:
            scores[entry >> 8 & 255] += max(FLOOR - (entry & 255), 0)
            known = True
    return known


@inner
def _vote_for_word(table: Table, text: Array, start: int, end: int, scores: Array) -> None:
    """A word that no list has votes by its letters beyond ASCII and, if long, by its ending."""
    if end - start < 2 or _vote(table, word_key(text, start, end, WHOLE_WORD), scores):
        return
    if end - start >= LONG_WORD:
        _vote(table, word_key(text, end - ENDING_LETTERS, end, WORD_PART), scores)
    for at in range(start, end):
        if text[at] > 127:
            _vote(table, word_key(text, at, at + 1, WORD_PART), scores)


@inner
def _has_clear_lead(scores: Array) -> bool:
    most = np.int32(0)
    for language in range(len(scores)):
        most = max(most, scores[language])
    rivals = 0
    for language in range(len(scores)):
        rivals += scores[language] > most - _CLEAR_LEAD
    return rivals == 1


@inner
def _winner(scores: Array, counts: Array, alphabets: Alphabets) -> int:
    """Adds the say of each script's letters, and leaves both tallies ready for the next text."""
    for script in range(len(counts)):
        for language in range(len(scores) if counts[script] else 0):
            scores[language] += counts[script] * alphabets.points[script, language]
        counts[script] = 0
    best, most = 0, -1
    for language in range(len(scores)):
        if scores[language] > most:
            best, most = language, scores[language]
        scores[language] = alphabets.priors[language]
    return best


@kernel
def guess_languages(text: Array, table: Table, alphabets: Alphabets, guesses: Array) -> None:
    """Naive Bayes over words, since a rarity is the logarithm of a frequency.

    `text` holds code points, with a line feed after each text. Hashtags and mentions have no say.
    """
    letters, points, priors = alphabets
    scores, counts = priors.copy(), np.zeros(len(points), np.int32)
    sentence = size = script = 0
    tagged = settled = False
    for at, character in enumerate(text):
        found = letters[character] if character < len(letters) else 0
        if size and found != script:
            if not tagged:
                if not settled:
                    _vote_for_word(table, text, at - size, at, scores)
                    settled = _has_clear_lead(scores)
                counts[script] += size
            size = 0
        if found:
            size, script = size + 1, found
        elif character == ord("\n"):
            guesses[sentence] = _winner(scores, counts, alphabets)
            sentence, tagged, settled = sentence + 1, False, False
        elif character in (ord("#"), ord("@"), ord(" ")):
            tagged = character != ord(" ")


@inner
def _stem_of(token: Token) -> int:
    return int(np.int64(token.stem))


@inner
def pair_glyphs(tokens: Array, start: int, end: int, table: Table, language: int) -> None:
    """Gives each character the stem of its pair with the next, which is rare enough to index.

    A character weighs what the commoner of its two pairs does. If no word has either pair, it is
    part of a name or is a word by itself, and keeps its own weight.
    """
    before = 0
    for at in range(start, end):
        token, after = tokens[at], 0
        if token.kind == GLYPH:
            if at + 1 < end and tokens[at + 1].kind == GLYPH and tokens[at + 1].marks & JOINED:
                token.stem = key = pair_key(_stem_of(token), _stem_of(tokens[at + 1]))
                after = _rarity(table, key, language)
            if before or after:
                token.weight = min(before or after, after or before)
        before = after
