"""Reading words by their neighbours: phrases, and words that have two readings."""

from typing import NamedTuple

from stream_pefhc.compiled import inner
from stream_pefhc.text import cues as c
from stream_pefhc.text import kinds as k
from stream_pefhc.text.sentences import AUX, NAME, NOUN, VERB, Array
from stream_pefhc.text.token_kernels import Token, cues_of, identity, is_a, is_number, look_up

PHRASE_BITS = (1 << 42) - 1
PHRASE_FACTOR = 1_000_003
AS_TAG = 1 << 32
"""Added to the key of a phrase's first word where it must be written as a tag, as "$CAT" is."""
UNFINISHED = -1
"""In the table of phrases, the value of one's first words. Others are a token's place, plus 1."""

# The places in `readings` of some words' second readings. Phrases follow them.
MAY_MONTH, MAY_MODAL, LETTER_A, WHO_NAME, PRIME_MINISTER, ROMAN_ONE = range(6)

_AFTER_LETTER = k.PREPOSITIONS | k.set_of(k.JOINER, k.BE, k.COMMA)
_AFTER_CLAUSE = k.BREAKS | k.set_of(k.QUESTION, k.JOINER)
_SMALL_WORDS = k.GRAMMAR_WORDS | k.set_of(k.FOREIGN)
_PARTICLE_WEIGHT, _TICKER_WEIGHT = 150, 220


class Grammar(NamedTuple):
    """What the kernels know of one language."""

    phrases: Array
    readings: Array
    """The tokens that phrases and second readings become."""
    cues: Array
    foreign: bool
    glyph_language: int
    """The language by whose frequencies pairs of characters are weighed."""


@inner
def move(tokens: Array, spans: Array, to: int, first: int, last: int) -> None:
    tokens[to] = tokens[first]
    spans[to, 0], spans[to, 1] = spans[first, 0], spans[last, 1]


@inner
def is_joint(token: Token) -> bool:
    """The hyphen of "year-on-year" or the dot of "S.Korea"."""
    return bool(token.marks & k.JOINED and (token.kind == k.HYPHEN or token.head == ord(".")))


@inner
def _become(tokens: Array, at: int, grammar: Grammar, place: int, tag: int) -> None:
    marks = tokens[at].marks
    tokens[at] = grammar.readings[place]
    tokens[at].marks, tokens[at].tag = marks, tag


@inner
def join_phrases(tokens: Array, spans: Array, start: int, end: int, grammar: Grammar) -> int:
    """Makes one token of each longest phrase, and says where the sentence now ends."""
    to = at = start
    while at < end:
        key, found, last, after = 0, 0, at, at
        while after < end:
            key = (key * PHRASE_FACTOR + identity(tokens[after])) & PHRASE_BITS
            tagged = after == at and tokens[at].marks & k.TAGGED
            if tagged and look_up(grammar.phrases, key + AS_TAG):
                key += AS_TAG
            place = look_up(grammar.phrases, key)
            if place == 0:
                break
            if place != UNFINISHED:
                found, last = place, after
            after += 1
            after += after + 1 < end and is_joint(tokens[after])
        tag = tokens[at].tag if tokens[at].tag == VERB else tokens[last].tag
        move(tokens, spans, to, at, last)
        if found:
            kind = grammar.readings[found - 1].kind
            _become(tokens, to, grammar, found - 1, NAME if kind == k.PROPER else tag)
        to, at = to + 1, last + 1
    return to


@inner
def _is_lettered(before: Token, grammar: Grammar) -> bool:
    return bool(cues_of(grammar.cues, before) & c.LETTERED and not before.marks & k.INFLECTED)


@inner
def _is_ticker(before: Token, last: Token) -> bool:
    """A small word by itself after a dash, as in "Trading halt - ON"."""
    if last.kind == k.ARTICLE:
        return is_a(before, k.PUNCTUATION)
    return bool(before.kind == k.ENDING_START and is_a(last, _SMALL_WORDS))


@inner
def choose_readings(tokens: Array, start: int, end: int, grammar: Grammar) -> None:
    """Words with two readings: May, WHO, Class A, PM, No. 1, "nearly collide", "nimmt ab"."""
    for at in range(start, end):
        token, before, after = tokens[at], tokens[max(at - 1, start)], tokens[min(at + 1, end - 1)]
        cue, is_last = cues_of(grammar.cues, token), at == end - 1
        if cue & c.MONTH_OR_MODAL and not token.marks & k.INFLECTED:
            dated = is_number(after) or is_a(before, k.PREPOSITIONS) or is_last
            if dated or (token.tag != AUX and after.tag != VERB and after.tag != AUX):
                _become(tokens, at, grammar, MAY_MONTH, NAME)
            else:
                _become(tokens, at, grammar, MAY_MODAL, AUX)
        elif cue & c.ARTICLE_OR_LETTER:
            subject = before.tag in (NOUN, NAME) and after.tag in (VERB, AUX)
            lettered = _is_lettered(before, grammar) and before.tag != VERB
            if is_last or is_a(after, _AFTER_LETTER) or subject or lettered:
                _become(tokens, at, grammar, LETTER_A, NOUN)
        elif is_last and _is_ticker(before, token):
            token.kind, token.stem = k.CODE, token.tail
            token.tail, token.weight = 0, _TICKER_WEIGHT
        elif cue & c.PRONOUN_OR_NUMERAL and _is_lettered(before, grammar):
            _become(tokens, at, grammar, ROMAN_ONE, NOUN)
        elif cue & c.PRONOUN_OR_NAME:
            opens = at == start and tokens[end - 1].kind != k.QUESTION and after.kind != k.BE
            if opens or is_last or cues_of(grammar.cues, before) & c.DEFINITE:
                _become(tokens, at, grammar, WHO_NAME, NAME)
        elif token.kind == k.MERIDIEM and not is_number(before):
            _become(tokens, at, grammar, PRIME_MINISTER, NOUN)
        elif cue & c.NEARLY and after.tag == VERB:
            token.kind = k.NEGATOR
        elif cue & c.NEGATOR_OR_NUMBER and not is_last:
            numbered = tokens[min(at + 2, end - 1)] if is_joint(after) else after
            if numbered.kind == k.COUNT and numbered.length not in (k.SPELT, k.FOUR_DIGITS):
                token.kind, numbered.kind = k.ARTICLE, k.ORDINAL
        elif cue & c.PARTICLE and not token.stem and (is_last or is_a(after, _AFTER_CLAUSE)):
            token.stem, token.tail = token.tail, 0
            token.kind, token.weight = k.SCRIPT, _PARTICLE_WEIGHT
        elif cue & c.DISCLAIMER and token.stem and not is_last:
            opens = at == start or (at == start + 1 and is_a(before, k.PUNCTUATION))
            hyphenated = after.kind == k.HYPHEN and after.marks & k.JOINED
            if opens and is_a(after, k.BREAKS) and not hyphenated:
                token.kind = k.DENIAL
