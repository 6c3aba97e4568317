"""One word or name in the place of another.

A gap is a stretch between the same two paired words in which each sentence has words of its own.
"""

from stream_pefhc.compiled import inner
from stream_pefhc.recognition.alignment_kernels import Side, agrees
from stream_pefhc.recognition.difference_kernels import (
    counterpart,
    is_lost,
    is_missing,
    is_name,
    next_anchor,
    note,
    shared_anchors,
)
from stream_pefhc.recognition.findings import EXCHANGE, NAMED
from stream_pefhc.recognition.relation_kernels import SAME, Language, cosine
from stream_pefhc.text import kinds as k
from stream_pefhc.text.lexicon_kernels import common_ancestor
from stream_pefhc.text.sentences import NAME, NOUN, VERB, Array
from stream_pefhc.text.token_kernels import Token, is_a

_LONGEST_NAME = 4
_LONGEST_SLOT = 3
_RIVAL_INFORMATION = 3.5


@inner
def _survey(side: Side, start: int, end: int) -> tuple[int, int, int, float]:
    """Of the words between two anchors: how many are lost, how surely one is a name (0 to 2),
    the one that stands for them, and their weight."""
    lost = named = 0
    chief, weight = -1, 0.0
    for at in range(start + 1, end):
        token = side.tokens[at]
        if is_lost(side, at):
            lost, weight = lost + 1, weight + token.weight / 255
            doubtful = token.marks & (k.CUT | k.TAGGED) and token.kind != k.PROPER
            sureness = 2 if is_name(token) and not doubtful else int(token.tag == NAME)
            if sureness > named or not named:
                named, chief = sureness, at
    return lost, named, chief, weight


@inner
def _are_rivals(language: Language, x: Token, y: Token) -> bool:
    """Two things of one sort, such as gold and silver, or a wedding and a funeral."""
    if x.sense < 0 or y.sense < 0 or x.tag == VERB or y.tag == VERB:
        return False
    ancestor = common_ancestor(language.taxonomy, x.sense, y.sense)
    if ancestor < 0 or ancestor == x.sense or ancestor == y.sense:
        return False
    return bool(language.taxonomy.information[ancestor] >= _RIVAL_INFORMATION)


@inner
def _find_gaps(language: Language, a: Side, b: Side, lost: int, found: Array, signs: Token) -> None:
    """`lost` counts both sentences' lost words.

    Where they all lie in one or two small gaps and the rest is in one order, the two sentences
    are one template, filled in differently.
    """
    longest = _LONGEST_SLOT * (3 if a.tokens[0].kind == k.GLYPH else 1)
    start, slots, first_i, first_j, in_order, reworded = -1, 0, -1, -1, True, False
    while start < len(a.tokens):
        end = next_anchor(a, start, 1)
        their_start, their_end = counterpart(a, start, b), counterpart(a, end, b)
        reworded |= end < len(a.tokens) and a.links[end].relation != SAME
        if next_anchor(b, their_start, 1) != their_end:
            in_order &= 0 <= their_start < their_end and agrees(b.links[their_start + 1])
        else:
            mine, named, i, weight = _survey(a, start, end)
            theirs, their_named, j, their_weight = _survey(b, their_start, their_end)
            if mine and theirs:
                x, y = a.tokens[i], b.tokens[j]
                signs.gaps += 1
                signs.weight += min(weight, their_weight)
                signs.names += (named + their_named) / 4
                signs.opening += start < 0
                signs.nouns += x.tag == y.tag == NOUN
                signs.verbs += x.tag == y.tag == VERB
                signs.closeness = max(signs.closeness, cosine(language.vectors, x, y))
                if named and their_named and max(mine, theirs) <= _LONGEST_NAME:
                    note(found, NAMED, i, j)
                if max(mine, theirs) <= longest:
                    lost, slots = lost - mine - theirs, slots + 1
                    if first_i < 0:
                        first_i, first_j = i, j
        start = end
    if in_order and not lost and (slots == 1 or (slots == 2 and not reworded)):
        named = is_name(a.tokens[first_i]) or is_name(b.tokens[first_j])
        note(found, NAMED if named else EXCHANGE, first_i, first_j)


@inner
def _is_light_thing(side: Side, at: int) -> bool:
    """A word that the other text lacks, which mostly tells nothing but here names a thing.

    That is a filler used as a noun ("its shows"), or a function word that closes the text ("IT").
    """
    token = side.tokens[at]
    closes = at == len(side.tokens) - 1 and is_a(token, k.GRAMMAR_WORDS)
    thing = closes or (token.kind == k.FILLER and token.tag == NOUN)
    return bool(thing and not agrees(side.links[at]) and not token.marks & (k.ASIDE | k.CUT))


@inner
def _is_own_noun(side: Side, at: int) -> bool:
    token = side.tokens[at]
    named = (token.tag == NOUN or token.tag == NAME) and token.kind != k.FILLER
    return bool(named and not agrees(side.links[at]) and not token.marks & k.ASIDE)


@inner
def _find_light_exchange(a: Side, b: Side, found: Array) -> None:
    """Such a word in the very place of another, or of a noun."""
    for i in range(len(a.tokens)):
        light = _is_light_thing(a, i)
        for j in range(len(b.tokens) if light or _is_own_noun(a, i) else 0):
            exchanged = _is_light_thing(b, j) or (light and _is_own_noun(b, j))
            if exchanged and shared_anchors(a, i, b, j) == 2:
                note(found, EXCHANGE, i, j)


@inner
def find_exchanges(
    language: Language, a: Side, b: Side, lost: int, found: Array, signs: Token
) -> None:
    """`lost` counts both sentences' lost words."""
    _find_gaps(language, a, b, lost, found, signs)
    if lost <= 1:
        _find_light_exchange(a, b, found)
    for i in range(len(a.tokens)):
        x = a.tokens[i]
        for j in range(len(b.tokens) if is_a(x, k.LATIN_WORDS) and is_missing(a.links[i]) else 0):
            y = b.tokens[j]
            if is_a(y, k.LATIN_WORDS) and is_lost(a, i) and is_lost(b, j):
                known = x.kind == y.kind == k.PROPER
                signs.rivals = max(signs.rivals, _are_rivals(language, x, y) * (1 + known))
                if lost <= 3 and is_name(x) and is_name(y):
                    note(found, NAMED, i, j)
