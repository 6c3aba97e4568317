"""From tagged raw tokens to finished ones: phrases and numbers joined, punctuation dropped.

Each step moves the tokens of a sentence down, in place, and says where it now ends. `spans` moves
with them, and holds the first and last raw token behind each.
"""

from stream_pefhc.compiled import inner
from stream_pefhc.text import cues as c
from stream_pefhc.text import kinds as k
from stream_pefhc.text.frequency_kernels import Table, pair_glyphs
from stream_pefhc.text.kinds import MAX_TOKENS
from stream_pefhc.text.number_kernels import join_numbers
from stream_pefhc.text.phrase_kernels import (
    PHRASE_BITS,
    PHRASE_FACTOR,
    Grammar,
    choose_readings,
    join_phrases,
    move,
)
from stream_pefhc.text.sentences import ADVERB, AUX, FUNCTION, NAME, NOUN, NUMBER, VERB, Array
from stream_pefhc.text.token_kernels import cues_of, identity, is_a, is_content, is_number

_AFTER_SUBJECT = k.set_of(k.POSSESSIVE, k.JOINER, k.BE, k.TO, k.WILL, k.MAYBE, k.SHOULD)
_UNSAID = k.PUNCTUATION | k.set_of(k.QUESTION)


@inner
def _is_reply(tokens: Array, start: int, end: int, cues: Array) -> bool:
    """Whether the mentions before `start` are neither the sentence's subject nor its "you"."""
    if start >= end or is_a(tokens[start], _AFTER_SUBJECT | k.BREAKS):
        return False
    if tokens[start].tag in (VERB, AUX, ADVERB):
        return False
    found = 0
    for at in range(start, end):
        found |= cues_of(cues, tokens[at])
    return not found & c.ADDRESS


@inner
def _mark_ending(tokens: Array, start: int, end: int) -> None:
    marks = 0
    for at in range(start, end):
        tokens[at].marks |= marks
        if tokens[at].kind == k.ENDING_START:
            marks = k.ENDING


@inner
def _mark_asides(tokens: Array, start: int, end: int, grammar: Grammar) -> None:
    """Tags around the sentence, unless it needs them, as in "Quake hits #Chile"."""
    has_verb = grammar.foreign
    for at in range(start, end):
        has_verb |= tokens[at].tag == VERB and not tokens[at].marks & k.TAGGED
        if tokens[at].kind == k.LABEL_END:
            for earlier in range(start, at):
                if earlier == at - 1 or cues_of(grammar.cues, tokens[earlier]) & c.DESK:
                    tokens[earlier].marks |= k.ASIDE
    last = end
    while last > start and (
        tokens[last - 1].marks & k.TAGGED or is_a(tokens[last - 1], k.PUNCTUATION)
    ):
        last -= 1
    if start < last < end and tokens[last].marks & k.TAGGED:
        before = tokens[last - 1]
        last += not has_verb or before.tag == VERB or not is_content(before)
    if last > start:
        for at in range(last, end):
            tokens[at].marks |= k.ASIDE


@inner
def _says_little(tokens: Array, start: int, end: int) -> bool:
    """Counts in half words, which is what a tag or a single character is worth."""
    words = content = 0
    linked = False
    for at in range(start, end):
        token = tokens[at]
        linked |= token.kind == k.LINK
        if not token.marks & k.ASIDE and not is_a(token, _UNSAID):
            halves = 1 if token.kind == k.GLYPH or token.marks & k.TAGGED else 2
            words += halves
            if is_content(token) and token.kind != k.FILLER:
                content += halves
    return words < 5 or content < (5 if linked else 3)


@inner
def _breaks_off(tokens: Array, at: int, end: int) -> bool:
    """Whether the dots at `at` end the text. Elsewhere, or before "!", they are only a pause."""
    if at + 1 < end and tokens[at + 1].head == ord("!"):
        return False
    for later in range(at + 1, end):
        if not (is_a(tokens[later], k.PUNCTUATION) or tokens[later].marks & (k.ASIDE | k.ENDING)):
            return False
    return True


@inner
def _drop_punctuation(tokens: Array, spans: Array, start: int, end: int, to: int) -> int:
    first, pending = to, 0
    for at in range(start, end):
        token = tokens[at]
        kind, joined = token.kind, token.marks & k.JOINED
        inside = at + 1 < end and tokens[at + 1].marks & k.JOINED
        if kind == k.QUESTION and joined and inside and is_a(tokens[at + 1], k.LATIN_WORDS):
            continue  # a character that was lost in some encoding
        if is_a(token, k.KEPT):
            token.marks |= pending
            move(tokens, spans, to, at, at)
            to, pending = to + 1, k.PAUSE | k.CLAUSE if kind == k.QUESTION else 0
        elif kind == k.COMMA:
            pending |= k.PAUSE
        elif is_a(token, k.BREAKS):
            abbreviates = to > first and tokens[to - 1].length <= 4 and token.head == ord(".")
            if kind == k.ELLIPSIS and to > first and _breaks_off(tokens, at, end):
                tokens[to - 1].marks |= k.CUT
            if not (joined and (inside if kind == k.HYPHEN else kind == k.STOP and abbreviates)):
                pending |= k.PAUSE | k.CLAUSE
    return to


@inner
def _fold_rest(tokens: Array, start: int, end: int) -> int:
    """What is past the limit becomes one token, so that it still tells two texts apart."""
    last = start + MAX_TOKENS - 1
    if end <= last + 1:
        return end
    rest, mixed = tokens[last], 0
    for at in range(last, end):
        mixed = (mixed * PHRASE_FACTOR + identity(tokens[at])) & PHRASE_BITS
    rest.stem, rest.kind, rest.marks, rest.entry = mixed | 1, k.REST, 0, -1
    rest.vector, rest.length = k.NO_VECTOR, 0
    return last + 1


@inner
def _mark_names(tokens: Array, start: int, end: int, cues: Array) -> None:
    """The words before "Inc" are a name, whatever else they can be; an unknown word is no verb."""
    for at in range(start, end):
        token = tokens[at]
        if token.tag == VERB:
            numbered = at + 1 < end and is_number(tokens[at + 1]) and not token.marks & k.INFLECTED
            if token.kind in (k.UNKNOWN, k.CODE) or (numbered and cues_of(cues, token) & c.FORM):
                token.tag = NAME
        if token.kind == k.FILLER and cues_of(cues, token) & c.FIRM:
            for earlier in range(at - 1, max(at - 6, start - 1), -1):
                word, nearest = tokens[earlier], earlier == at - 1
                if nearest and earlier == start and word.kind == k.GRAMMAR:
                    word.stem, word.kind, word.weight = identity(word), k.CODE, 220
                if not is_a(word, k.LATIN_WORDS) or (word.tag == VERB and not nearest):
                    break
                word.tag = NAME
                word.marks |= k.FIRM
                if word.marks & k.PAUSE:
                    break


@inner
def _mark_passives(tokens: Array, start: int, end: int) -> None:
    """Headlines leave out "is", so a participle with no object after it is passive as well."""
    for at in range(start, end):
        token = tokens[at]
        before = at - 1
        while before > start and (tokens[before].tag == ADVERB or tokens[before].kind == k.NEGATOR):
            before -= 1
        helped = before >= start and tokens[before].kind == k.BE
        by = at + 1 < end and tokens[at + 1].kind == k.BY
        if token.marks & k.PARTICIPLE:
            ends = at + 1 == end or tokens[at + 1].marks & k.PAUSE
            if helped or ends or is_a(tokens[at + 1], k.PREPOSITIONS):
                token.marks |= k.PASSIVE
        elif by and token.tag == VERB and not token.marks & k.INFLECTED:
            token.marks |= k.PASSIVE


@inner
def _mark_foreign(tokens: Array, start: int, end: int) -> None:
    """The tagger knows only English, so in another language a word's kind gives its tag."""
    for at in range(start, end):
        token = tokens[at]
        token.marks |= k.FOREIGN_TEXT
        if is_a(token, k.NAMES):
            token.tag = NAME
        else:
            token.tag = NUMBER if is_number(token) else NOUN if is_content(token) else FUNCTION


@inner
def finish(
    tokens: Array,
    spans: Array,
    starts: Array,
    grammar: Grammar,
    frequencies: Table,
    mentions: Array,
    short: Array,
) -> None:
    """Rewrites `tokens` and `starts`, fills `spans`, sets `short` for texts that say too little.

    `mentions` has how many each text opens with. It is left with how many were dropped.
    """
    to = 0
    for sentence in range(len(short)):
        start, end = starts[sentence], starts[sentence + 1]
        first = starts[sentence] = to
        for at in range(start, end):
            spans[at, 0] = spans[at, 1] = at - start
        if mentions[sentence] and _is_reply(tokens, start + mentions[sentence], end, grammar.cues):
            start += mentions[sentence]
        else:
            mentions[sentence] = 0
        _mark_ending(tokens, start, end)
        _mark_asides(tokens, start, end, grammar)
        short[sentence] = _says_little(tokens, start, end)
        end = join_phrases(tokens, spans, start, end, grammar)
        choose_readings(tokens, start, end, grammar)
        end = join_numbers(tokens, spans, start, end, grammar)
        pair_glyphs(tokens, start, end, frequencies, grammar.glyph_language)
        to = _fold_rest(tokens, first, _drop_punctuation(tokens, spans, start, end, to))
        if grammar.foreign:
            _mark_foreign(tokens, first, to)
        else:
            _mark_names(tokens, first, to, grammar.cues)
            _mark_passives(tokens, first, to)
        if short[sentence] and to > first:
            tokens[first].marks |= k.SHORT
    starts[len(short)] = to


@inner
def give_senses(tokens: Array, first_sense: Array) -> None:
    for at in range(len(tokens)):
        token = tokens[at]
        token.sense = -1
        if token.entry >= 0 and (token.tag == VERB or token.tag == NOUN or token.tag == NAME):
            token.sense = first_sense[token.entry, int(token.tag == VERB)]
