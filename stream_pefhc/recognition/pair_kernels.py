"""One pair from end to end. Training, comparing and the stream all come through here."""

from typing import NamedTuple

import numpy as np

from stream_pefhc.compiled import inner
from stream_pefhc.recognition.alignment_kernels import (
    LINK,
    Side,
    align,
    begin,
    foreignness,
    rough_cover,
)
from stream_pefhc.recognition.conflict_kernels import SIGNS, find_conflicts
from stream_pefhc.recognition.difference_kernels import CONFLICTS
from stream_pefhc.recognition.feature_kernels import (
    SUMS,
    add_up,
    conflicting,
    semantic,
    syntactic,
)
from stream_pefhc.recognition.lexical_kernels import TABLE_SHAPE, lexical
from stream_pefhc.recognition.relation_kernels import Language
from stream_pefhc.recognition.role_kernels import rank, settle_converses
from stream_pefhc.text.kinds import MAX_TOKENS, SHORT
from stream_pefhc.text.sentences import Array, Sentences

# What may be found of a pair, as bits after those of CONFLICTS.
UNLIKE, TOO_SHORT, REPEAT = (1 << len(CONFLICTS) + at for at in range(3))

_FOREIGN = 6
_LEAST_COVER = 0.3
_LEAST_COVERS = 0.8


class Workspace(NamedTuple):
    """Scratch arrays. After a pair, `links` and `found` hold its alignment and conflicts."""

    links: Array
    found: Array
    offers: Array
    order: Array
    table: Array
    sums: Array
    summed: Array
    signs: Array


def new_workspace(language: Language) -> Workspace:
    return Workspace(
        np.empty((2, MAX_TOKENS), LINK),
        np.empty((len(CONFLICTS), 2), np.int64),
        np.empty((16 * MAX_TOKENS, 5), np.float32),
        np.empty((4, MAX_TOKENS), np.int64),
        np.empty(TABLE_SHAPE, np.int64),
        np.empty((2, SUMS), np.float64),
        np.empty((4, language.vectors.shape[1]), np.int32),
        np.empty(SIGNS, np.float64),
    )


@inner
def is_before(sentences: Sentences, left: int, right: int) -> bool:
    """An order that depends on the texts alone, which makes every result symmetric."""
    starts = sentences.starts
    longer = starts[right + 1] - starts[right] - (starts[left + 1] - starts[left])
    return bool(longer > 0 or (longer == 0 and sentences.keys[left] <= sentences.keys[right]))


@inner
def _examine(
    language: Language, a: Side, b: Side, stop_at: int, work: Workspace, out: Array
) -> int:
    if not len(a.tokens):
        return TOO_SHORT
    bits = TOO_SHORT if (a.tokens[0].marks | b.tokens[0].marks) & SHORT else 0
    begin(a, language.thesaurus)
    begin(b, language.thesaurus)
    cover = rough_cover(a, b, language.sets)
    other = rough_cover(b, a, language.sets) if cover >= _LEAST_COVER else 0.0
    if cover + other < _LEAST_COVERS:
        bits |= UNLIKE
    if bits & stop_at:
        return bits
    foreign = foreignness(a.tokens) + foreignness(b.tokens) > _FOREIGN
    align(language, a, b, work.offers, foreign)
    settle_converses(a, b)
    count = rank(a, b, work.order)
    bits |= find_conflicts(language, a, b, work.order, count, foreign, work.found, work.signs)
    if bits & stop_at or not len(out):
        return bits
    add_up(a, foreign, language.sets, work.sums[0])
    add_up(b, foreign, language.sets, work.sums[1])
    at = lexical(a, b, foreign, work.table, out)
    at = syntactic(a, b, work.order, count, language.sets, work.sums, out, at)
    at = semantic(language, a, b, foreign, work.sums, work.summed, out, at)
    conflicting(a, bits, foreign, work.sums, work.signs, out, at)
    return bits


@inner
def examine(
    language: Language,
    sentences: Sentences,
    left: Array,
    right: Array,
    stop_at: int,
    work: Workspace,
    findings: Array,
    features: Array,
) -> None:
    """Each pair's findings, and its features unless it has a finding in `stop_at`."""
    tokens, starts, keys = sentences
    for pair in range(len(left)):
        x, y = left[pair], right[pair]
        findings[pair] = REPEAT if keys[x] == keys[y] else 0
        if not findings[pair] & stop_at:
            if not is_before(sentences, x, y):
                x, y = y, x
            a = Side(tokens[starts[x] : starts[x + 1]], work.links[0])
            b = Side(tokens[starts[y] : starts[y + 1]], work.links[1])
            findings[pair] |= _examine(language, a, b, stop_at, work, features[pair])
