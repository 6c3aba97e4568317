"""From tagged raw tokens to finished ones: phrases and numbers joined, punctuation dropped.

Each step moves the tokens of a sentence down, in place, and says where it now ends. `spans` moves
with them, and holds the first and last raw token behind each.
"""

from stream_pefhc.compiled import inner
from stream_pefhc.text import cues as c
from stream_pefhc.text import kinds as k
from stream_pefhc.text.kinds import MAX_TOKENS
from stream_pefhc.text.number_kernels import read_quantity, set_quantity
from stream_pefhc.text.sentences import ADVERB, AUX, NAME, NOUN, VERB, Array
from stream_pefhc.text.token_kernels import (
    Token,
    cues_of,
    identity,
    is_a,
    is_content,
    is_number,
    look_up,
)

PHRASE_BITS = (1 << 42) - 1
PHRASE_FACTOR = 1_000_003
UNFINISHED = -1
"""In the table of phrases, the value of one's first words. Others are a token's place, plus 1."""

# Places in `special` of the second readings of some words. Phrases follow them.
MAY_MONTH, MAY_MODAL, LETTER_A, WHO_NAME, PRIME_MINISTER, ROMAN_ONE, GERMAN_THE = range(7)

_AFTER_LETTER = k.PREPOSITIONS | k.set_of(k.JOINER, k.BE, k.COMMA)


@inner
def _move(tokens: Array, spans: Array, to: int, first: int, last: int) -> None:
    tokens[to] = tokens[first]
    spans[to, 0], spans[to, 1] = spans[first, 0], spans[last, 1]


@inner
def _become(tokens: Array, at: int, special: Array, place: int, tag: int) -> None:
    marks = tokens[at].marks
    tokens[at] = special[place]
    tokens[at].marks, tokens[at].tag = marks, tag


@inner
def _is_joint(token: Token) -> bool:
    """The hyphen of "year-on-year" or the dot of "S.Korea"."""
    return bool(token.marks & k.JOINED and (token.kind == k.HYPHEN or token.head == ord(".")))


@inner
def _join_phrases(
    tokens: Array, spans: Array, start: int, end: int, phrases: Array, special: Array
) -> int:
    to = at = start
    while at < end:
        key, found, last, after = 0, 0, at, at
        while after < end:
            key = (key * PHRASE_FACTOR + identity(tokens[after])) & PHRASE_BITS
            place = look_up(phrases, key)
            if place == 0:
                break
            if place != UNFINISHED:
                found, last = place, after
            after += 1
            after += after + 1 < end and _is_joint(tokens[after])
        tag = tokens[at].tag if tokens[at].tag == VERB else tokens[last].tag
        _move(tokens, spans, to, at, last)
        if found:
            kind = special[found - 1].kind
            _become(tokens, to, special, found - 1, NAME if kind == k.PROPER else tag)
        to, at = to + 1, last + 1
    return to


@inner
def _choose_readings(tokens: Array, start: int, end: int, special: Array, cues: Array) -> None:
    """Words with two readings: May, WHO, Class A, PM, No. 1, "nearly collide"."""
    for at in range(start, end):
        token, before, after = tokens[at], tokens[max(at - 1, start)], tokens[min(at + 1, end - 1)]
        cue = cues_of(cues, token)
        if cue & c.MONTH_OR_MODAL:
            dated = is_number(after) or is_a(before, k.PREPOSITIONS) or at == end - 1
            if dated or (token.tag != AUX and after.tag != VERB and after.tag != AUX):
                _become(tokens, at, special, MAY_MONTH, NAME)
            else:
                _become(tokens, at, special, MAY_MODAL, AUX)
        elif cue & c.ARTICLE_OR_LETTER:
            ends = at == end - 1 or is_a(after, _AFTER_LETTER)
            subject = before.tag in (NOUN, NAME) and after.tag in (VERB, AUX)
            if ends or subject or (cues_of(cues, before) & c.LETTERED and before.tag != VERB):
                _become(tokens, at, special, LETTER_A, NOUN)
        elif token.kind == k.ARTICLE and at == end - 1 and is_a(before, k.PUNCTUATION):
            token.kind, token.stem = k.CODE, token.tail  # a ticker after a dash or colon
        elif cue & c.PRONOUN_OR_NUMERAL and cues_of(cues, before) & c.LETTERED:
            _become(tokens, at, special, ROMAN_ONE, NOUN)
        elif cue & c.ENGLISH_OR_ARTICLE and (before.kind == k.FOREIGN or after.kind == k.UNKNOWN):
            _become(tokens, at, special, GERMAN_THE, token.tag)
        elif cue & c.PRONOUN_OR_NAME:
            opens = at == start and tokens[end - 1].kind != k.QUESTION and after.kind != k.BE
            if opens or at == end - 1 or cues_of(cues, before) & c.DEFINITE:
                _become(tokens, at, special, WHO_NAME, NAME)
        elif token.kind == k.MERIDIEM and not is_number(before):
            _become(tokens, at, special, PRIME_MINISTER, NOUN)
        elif cue & c.NEARLY and after.tag == VERB:
            token.kind = k.NEGATOR
        elif cue & c.NEGATOR_OR_NUMBER and at + 1 < end:
            numbered = tokens[min(at + 2, end - 1)] if _is_joint(after) else after
            if numbered.kind == k.COUNT and numbered.length != 1 and numbered.length != 4:
                token.kind, numbered.kind = k.ARTICLE, k.ORDINAL


@inner
def _mark_names(tokens: Array, start: int, end: int, cues: Array) -> None:
    """The words before "Inc" are a name, whatever else they can be; an unknown word is no verb."""
    for at in range(start, end):
        token = tokens[at]
        numbered = at + 1 < end and is_number(tokens[at + 1]) and cues_of(cues, token) & c.FORM
        if token.tag == VERB and (token.kind == k.UNKNOWN or token.kind == k.CODE or numbered):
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
def _join_numbers(tokens: Array, spans: Array, start: int, end: int, cues: Array) -> int:
    to = at = start
    while at < end:
        after = at + 1
        if is_number(tokens[at]) or tokens[at].kind == k.SCALE:
            after, value, kind, power = read_quantity(tokens, at, end, cues)
            _move(tokens, spans, to, at, after - 1)
            set_quantity(tokens, start, to, after, end, value, kind, power, cues)
        else:
            _move(tokens, spans, to, at, at)
        to, at = to + 1, after
    return to


@inner
def _mark_asides(tokens: Array, start: int, end: int, cues: Array) -> None:
    """Tags around the sentence, unless it needs them, as in "Quake hits #Chile"."""
    has_verb = False
    for at in range(start, end):
        has_verb |= tokens[at].tag == VERB and not tokens[at].marks & k.TAGGED
        if tokens[at].kind == k.LABEL_END:
            for earlier in range(start, at):
                if earlier == at - 1 or cues_of(cues, tokens[earlier]) & c.DESK:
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
def _drop_punctuation(tokens: Array, spans: Array, start: int, end: int, to: int) -> int:
    first, pending = to, 0
    for at in range(start, end):
        token = tokens[at]
        kind, joined = token.kind, token.marks & k.JOINED
        inside = at + 1 < end and tokens[at + 1].marks & k.JOINED
        if kind == k.QUESTION and joined and inside and is_content(tokens[at + 1]):
            continue  # a character that was lost in some encoding
        if is_a(token, k.KEPT):
            token.marks |= pending
            _move(tokens, spans, to, at, at)
            to, pending = to + 1, k.PAUSE | k.CLAUSE if kind == k.QUESTION else 0
        elif kind == k.COMMA:
            pending |= k.PAUSE
        elif is_a(token, k.BREAKS):
            abbreviates = to > first and tokens[to - 1].length <= 4 and token.head == ord(".")
            if kind == k.ELLIPSIS and to > first:
                tokens[to - 1].marks |= k.CUT
            if not (joined and (inside if kind == k.HYPHEN else kind == k.STOP and abbreviates)):
                pending |= k.PAUSE | k.CLAUSE
    return to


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
def _says_little(tokens: Array, start: int, end: int) -> bool:
    words = content = 0
    linked = False
    for at in range(start, end):
        token = tokens[at]
        linked |= token.kind == k.LINK
        if not token.marks & k.ASIDE and not is_a(token, k.PUNCTUATION | 1 << k.QUESTION):
            share = 1 if token.kind == k.GLYPH else 2
            words += 1 if token.marks & k.TAGGED else share
            if is_content(token) and token.kind != k.FILLER:
                content += 1 if token.marks & k.TAGGED else share
    return words < 5 or content < (5 if linked else 3)


@inner
def finish(
    tokens: Array,
    spans: Array,
    starts: Array,
    phrases: Array,
    special: Array,
    cues: Array,
    short: Array,
) -> None:
    """Rewrites `tokens`, `spans` and `starts`, and says in `short` which texts say too little."""
    to = 0
    for sentence in range(len(short)):
        start, end = starts[sentence], starts[sentence + 1]
        first = starts[sentence] = to
        _mark_asides(tokens, start, end, cues)
        short[sentence] = _says_little(tokens, start, end)
        end = _join_phrases(tokens, spans, start, end, phrases, special)
        _choose_readings(tokens, start, end, special, cues)
        end = _join_numbers(tokens, spans, start, end, cues)
        to = _drop_punctuation(tokens, spans, start, end, to)
        if to - first > MAX_TOKENS:
            rest, mixed = tokens[first + MAX_TOKENS - 1], 0
            for at in range(first + MAX_TOKENS - 1, to):
                mixed = (mixed * PHRASE_FACTOR + identity(tokens[at])) & PHRASE_BITS
            rest.stem, rest.kind, rest.marks, rest.entry = mixed | 1, k.REST, 0, -1
            rest.vector, rest.length = k.NO_VECTOR, 0
            to = first + MAX_TOKENS
        _mark_names(tokens, first, to, cues)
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
