"""The evidence that a later text changes or sharpens the fact of an earlier one.

The recogniser has aligned the two and found their conflicts. It does not say which way a conflict
runs, or whether two figures count the same thing, so that is added here.
"""

import math
import re

import numpy as np

from stream_pefhc.compiled import inner
from stream_pefhc.recognition.alignment_kernels import Side, agrees
from stream_pefhc.recognition.difference_kernels import is_lost, is_missing
from stream_pefhc.recognition.features.catalogue import FEATURES, feature_table
from stream_pefhc.recognition.findings import NEGATION
from stream_pefhc.recognition.language import load_language
from stream_pefhc.recognition.measuring import examined
from stream_pefhc.recognition.pair_kernels import Examined
from stream_pefhc.recognition.relation_kernels import GRAVE
from stream_pefhc.recognition.scoring import Pairs
from stream_pefhc.text import kinds as k
from stream_pefhc.text.sentences import NAME, NOUN, VERB, Array, Sentences
from stream_pefhc.text.token_kernels import Token, is_a, value_of

FIGURES = k.AMOUNTS | k.set_of(k.VAGUE)
_TENTATIVE = k.set_of(k.HEDGE, k.INTENT, k.MAYBE)
STANCES = k.NEGATIONS | k.STAGE_VERBS | k.set_of(k.TURN, k.MAYBE)
_SIGNS = STANCES | FIGURES | k.set_of(k.CURRENCY)
_FAR = 0.2
_CORRECTION = re.compile(r"\W*(?:\w+[-: ]+)?correct(?:ed|ion|ing)\b\W*?[-:]", re.IGNORECASE)
_REVISION = re.compile(
    r"\b(?:revis|amend(?:ed|ment)|replacement|lower(?:s|ed|.{0,40} to \d)|down to|korrigier|revu\b)"
)

_OF_SIDE = ("tentative", "future", "turns", "denies", "asks", "figures_lost", "figures", "rest")
CHANGE = np.dtype(
    [
        (name, np.float32)
        for name in (
            "figure_changed",  # how surely a new figure counts what an old one did
            "toll_changed",  # the same, where they count casualties
            "toll_rose",
            "toll_fell",
            "figure_rose",
            "figure_close",  # it may be the old one, rounded or converted
            "figure_far",
            "figure_blurred",  # the old one was the more exact
            "figure_measures",  # it is a sum of money, a percentage or a fraction
            "figure_names",  # it is part of a name, as in "Series 4"
            "other_quantity",
            "figure_added",  # how surely a new figure counts what was named without one
            "toll_added",
            "corrects",  # it alone says that it is a correction
            "revises",  # 1 if it alone says that something was revised, -1 if the earlier does
            "advance",  # how many stages further on it is
            "cue",  # the plainest of all signs of a change
            "rest",  # the weight of the words that differ and are no such sign
            "least_rest",  # the same, on the side that has less
            *(f"{side}_{name}" for side in ("earlier", "later") for name in _OF_SIDE),
        )
    ]
)
EVIDENCE = (*(CHANGE.names or ()), *FEATURES)
_FIRST_SIDE, _SIDE = EVIDENCE.index("earlier_tentative"), len(_OF_SIDE)


@inner
def is_future(tokens: Array, at: int) -> bool:
    if tokens[at].kind == k.TO:
        return at + 1 < len(tokens) and bool(tokens[at + 1].tag == VERB)
    return bool(tokens[at].kind == k.WILL)


@inner
def _is_own_figure(side: Side, at: int) -> bool:
    token = side.tokens[at]
    return is_a(token, FIGURES) and not token.marks & k.ASIDE and not agrees(side.links[at])


@inner
def _nearness(tokens: Array, figure: int, word: int) -> float:
    """1 for the word beside a figure, less for others, and 0 behind a break or a figure."""
    if word < 0 or not is_a(tokens[word], k.WORDS | 1 << k.UNIT):
        return 0.0
    first, last, between = min(figure, word), max(figure, word), 0
    for at in range(first + 1, last + 1):
        token = tokens[at]
        ends = at < last and (is_a(token, FIGURES) or token.kind == k.JOINER)
        if token.marks & k.PAUSE or ends:
            return 0.0
        between += at < last and is_a(token, k.WORDS)
    return max(_FAR, 1 - between / 4)


@inner
def _is_grave(link: Token, sets: Array) -> bool:
    at = link.sets
    while sets[at] and sets[at] != GRAVE:
        at += 1
    return bool(sets[at])


@inner
def _count_alike(a: Side, i: int, b: Side, j: int, sets: Array) -> tuple[float, float]:
    """How far the same words stand near both figures, and the same for words of casualties.

    With `i` at -1, the earlier text needs only to have the word.
    """
    alike = grave = 0.0
    for at in range(len(b.tokens)):
        link = b.links[at]
        if agrees(link):
            near = _nearness(b.tokens, j, at)
            if near and i >= 0:
                near *= _nearness(a.tokens, i, link.partner)
            alike += near / 2 * (near > _FAR)
            grave = max(grave, near * _is_grave(link, sets))
    return min(alike, 1.0), math.sqrt(grave)


@inner
def _is_label(tokens: Array, at: int) -> bool:
    """Whether a whole number is tiny, or stands after a noun or a hashtag, as in "Series 4"."""
    if tokens[at].kind == k.COUNT and abs(value_of(tokens[at])) <= 3:
        return True
    if not at or (tokens[at].marks & (k.PAUSE | k.FOREIGN_TEXT) and at + 1 < len(tokens)):
        return False
    return tokens[at - 1].tag in (NOUN, NAME) or bool(tokens[at - 1].marks & k.TAGGED)


@inner
def _compare_figures(a: Side, b: Side, sets: Array, out: Token) -> None:
    best, rivals = 0.0, False
    for j in range(len(b.tokens)):
        if not _is_own_figure(b, j):
            continue
        y = b.tokens[j]
        measures = y.kind in (k.MONEY, k.PERCENT) or value_of(y) % 1 != 0
        out.figure_measures = max(out.figure_measures, measures)
        if not measures and _is_label(b.tokens, j) and not _count_alike(a, -1, b, j, sets)[1]:
            out.figure_names = 1
            continue
        for i in range(len(a.tokens)):
            x = a.tokens[i]
            vague = k.VAGUE in (x.kind, y.kind)
            if not _is_own_figure(a, i):
                continue
            rivals = True
            if x.kind != y.kind and not vague:
                continue
            alike, grave = _count_alike(a, i, b, j, sets)
            if alike + grave > best:
                best, out.figure_changed, out.toll_changed = alike + grave, alike, grave
                ratio = math.log((abs(value_of(y)) + 1e-9) / (abs(value_of(x)) + 1e-9))
                loose = b.links[j].partner == i and y.marks & k.LOOSE and not vague
                out.figure_blurred = y.kind == k.VAGUE or bool(loose)
                out.figure_rose = ratio > 0 and not out.figure_blurred
                out.toll_rose, out.toll_fell = grave * out.figure_rose, grave * (ratio < 0)
                out.figure_close = abs(ratio) < 0.03 and not vague
                out.figure_far = abs(ratio) > 1.5 and not vague
        if y.kind != k.VAGUE:
            alike, grave = _count_alike(a, -1, b, j, sets)
            out.figure_added = max(out.figure_added, alike)
            out.toll_added = max(out.toll_added, grave)
    if rivals:
        out.figure_added = out.toll_added = 0


@inner
def _has_own_currency(side: Side) -> bool:
    for at in range(len(side.tokens)):
        if side.tokens[at].kind == k.CURRENCY and not agrees(side.links[at]):
            return True
    return False


@inner
def _denies(tokens: Array, at: int, contradicts: bool) -> bool:
    """A negator counts if it bears on what both say, and is no prefix as in "non-core"."""
    prefix = at + 1 < len(tokens) and tokens[at + 1].marks & k.JOINED
    negates = tokens[at].kind == k.NEGATOR and contradicts and not prefix
    return bool(negates or tokens[at].kind == k.DENIAL)


@inner
def _describe_stance(side: Side, contradicts: bool, out: Array, start: int) -> None:
    """Fill in the features of _OF_SIDE. Most count only the words that the other text lacks."""
    for at in range(len(side.tokens)):
        token = side.tokens[at]
        if token.marks & k.ASIDE:
            continue
        own = is_missing(side.links[at])
        out[start] = max(out[start], own and is_a(token, _TENTATIVE))
        out[start + 1] = max(out[start + 1], own and is_future(side.tokens, at))
        out[start + 2] = max(out[start + 2], token.kind == k.TURN and is_lost(side, at))
        out[start + 3] = max(out[start + 3], _denies(side.tokens, at, contradicts))
        out[start + 4] = max(out[start + 4], token.kind == k.QUESTION)
        out[start + 5] += _is_own_figure(side, at) / 3
        out[start + 6] += is_a(token, k.NUMBERS) / 4
        if is_lost(side, at) and not is_a(token, _SIGNS):
            out[start + 7] += token.weight / 255


@inner
def _stage(tokens: Array) -> int:
    """0 for what may happen, 1 for what will, and 2 for what has."""
    stage = 2
    for at in range(len(tokens)):
        if not tokens[at].marks & k.ASIDE:
            stage = min(stage, 0 if is_a(tokens[at], _TENTATIVE) else 2 - is_future(tokens, at))
    return stage


@inner
def _sum_up(a: Side, b: Side, out: Token) -> None:
    out.advance = _stage(b.tokens) - _stage(a.tokens)
    if out.figure_changed and out.earlier_turns != out.later_turns:
        # Such a word then changes what is counted, as in "repo" and "reverse repo".
        out.other_quantity, out.later_turns = 1, 0
    out.rest = out.earlier_rest + out.later_rest + out.other_quantity
    out.least_rest = min(out.earlier_rest, out.later_rest)
    if _has_own_currency(a) and _has_own_currency(b):
        out.figure_close, out.figure_changed = 1, 0
    figures = max(2 * out.figure_changed, out.toll_rose) * (1 - out.figure_blurred)
    stance = max(out.later_turns, out.later_denies * (1 - out.earlier_denies), out.advance / 2)
    stance *= 1 - out.later_asks
    out.cue = min(1.0, max(figures, 2 * out.figure_added, out.toll_added, stance, out.corrects))


@inner
def _describe(
    sentences: Sentences, rows: Array, found: Examined, sets: Array, out: Array, flat: Array
) -> None:
    tokens, starts, _ = sentences
    for pair in range(len(rows)):
        x, y, links = rows[pair, 0], rows[pair, 1], found.links[found.starts[pair] :]
        size_a, size_b = found.sizes[pair, 0], found.sizes[pair, 1]
        a = Side(tokens[starts[x] :][:size_a], links[:size_a])
        b = Side(tokens[starts[y] :][:size_b], links[starts[x + 1] - starts[x] :][:size_b])
        _compare_figures(a, b, sets, out[pair])
        contradicts = found.findings[pair] >> NEGATION & 1 == 1
        _describe_stance(a, contradicts, flat[pair], _FIRST_SIDE)
        _describe_stance(b, contradicts, flat[pair], _FIRST_SIDE + _SIDE)
        _sum_up(a, b, out[pair])


def evidence(pairs: Pairs) -> Array:
    """float32 [pair, feature], in the order of EVIDENCE. The earlier text is the first."""
    found, own = examined(pairs), np.zeros(len(pairs.first), CHANGE)
    flat = own.view(np.float32).reshape(len(own), CHANGE.itemsize // 4)
    rows = np.column_stack([pairs.first, pairs.second]).astype(np.int64)
    distinct, places = np.unique(rows, return_inverse=True)
    texts = [pairs.texts[at] or "" for at in distinct.tolist()]
    marked = np.array([bool(_CORRECTION.match(text, 0, 40)) for text in texts], int)
    revised = np.array([bool(_REVISION.search(text.lower())) for text in texts], int)
    earlier, later = places.reshape(-1, 2).T
    own["revises"] = revised[later] - revised[earlier]
    own["corrects"] = marked[later] > marked[earlier]
    _describe(pairs.sentences, rows, found, load_language().sets, own, flat)
    return np.hstack([flat, feature_table(found.pairs, found.sides)])
