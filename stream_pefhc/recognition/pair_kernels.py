"""One pair from end to end. Training, comparing and the stream all come through here."""

from typing import NamedTuple

import numpy as np

from stream_pefhc.compiled import inner
from stream_pefhc.recognition.alignment_kernels import Side, align, begin, foreignness, rough_cover
from stream_pefhc.recognition.conflict_kernels import SIGNS, find_conflicts
from stream_pefhc.recognition.features import conflict, lexical, semantic, syntactic
from stream_pefhc.recognition.features.tally import TALLY, Row, add_up
from stream_pefhc.recognition.findings import REPEAT, TOO_SHORT, UNLIKE
from stream_pefhc.recognition.relation_kernels import Language
from stream_pefhc.recognition.role_kernels import rank, settle_converses
from stream_pefhc.text.kinds import MAX_TOKENS, SHORT
from stream_pefhc.text.sentences import Array, Sentences

_FOREIGN = 6
_LEAST_COVER = 0.3
_LEAST_COVERS = 0.8


class Workspace(NamedTuple):
    """Scratch arrays, used again for each pair."""

    offers: Array
    order: Array
    table: Array
    summed: Array
    tallies: Array
    signs: Array


class Examined(NamedTuple):
    """What `examine` finds, with a row for each pair."""

    findings: Array
    found: Array
    """int16 [pair, conflict, 2]: the words in conflict, the shorter sentence's first."""
    links: Array
    """The alignments, one after another. Each has the first sentence's words, then the second's."""
    starts: Array
    """Where each pair's alignment begins in `links`."""
    pairs: Array
    sides: Array


def new_workspace(language: Language) -> Workspace:
    return Workspace(
        np.empty((16 * MAX_TOKENS, 5), np.float32),
        np.empty((4, MAX_TOKENS), np.int64),
        np.empty(lexical.TABLE_SHAPE, np.int64),
        np.empty((4, language.vectors.shape[1]), np.int32),
        np.zeros(3, TALLY),  # the last stays zero, to clear the others with
        np.zeros(2, SIGNS),  # and so does the last of these
    )


@inner
def is_before(sentences: Sentences, left: int, right: int) -> bool:
    """An order that depends on the texts alone, which makes every result symmetric."""
    starts = sentences.starts
    longer = starts[right + 1] - starts[right] - (starts[left + 1] - starts[left])
    return bool(longer > 0 or (longer == 0 and sentences.keys[left] <= sentences.keys[right]))


@inner
def _is_unlike(a: Side, b: Side, sets: Array) -> bool:
    cover = rough_cover(a, b, sets)
    return cover < _LEAST_COVER or cover + rough_cover(b, a, sets) < _LEAST_COVERS


@inner
def _examine(
    language: Language,
    a: Side,
    b: Side,
    stop_at: int,
    work: Workspace,
    found: Array,
    out: Row,
    out_a: Row,
    out_b: Row,
) -> int:
    if not len(a.tokens):
        return TOO_SHORT
    bits = TOO_SHORT if (a.tokens[0].marks | b.tokens[0].marks) & SHORT else 0
    begin(a, language.thesaurus)
    begin(b, language.thesaurus)
    if _is_unlike(a, b, language.sets):
        bits |= UNLIKE
    if bits & stop_at & UNLIKE:
        return bits
    foreign = foreignness(a.tokens) + foreignness(b.tokens) > _FOREIGN
    align(language, a, b, work.offers, foreign)
    settle_converses(a, b)
    count = rank(a, b, work.order)
    tallies, signs = work.tallies, work.signs
    tallies[0], tallies[1], signs[0] = tallies[2], tallies[2], signs[1]
    bits |= find_conflicts(language, a, b, work.order, count, foreign, found, signs[0])
    if bits & stop_at:
        return bits
    out.foreign = foreign
    for side, tally, its_own in ((a, tallies[0], out_a), (b, tallies[1], out_b)):
        add_up(side, foreign, language.sets, tally)
        syntactic.of_side(tally, its_own)
        semantic.of_side(side, tally, its_own)
        conflict.of_side(tally, its_own)
    lexical.of_both(a, b, work.table, out, out_a, out_b)
    syntactic.of_pair(a, b, work.order, count, language.sets, tallies, out)
    semantic.of_pair(language, a, b, tallies, work.summed, out)
    conflict.of_pair(a, bits, tallies, signs[0], out)
    return bits


@inner
def examine(
    language: Language,
    sentences: Sentences,
    first: Array,
    second: Array,
    stop_at: int,
    work: Workspace,
    out: Examined,
) -> None:
    """Each pair's findings, and its features unless it has a finding in `stop_at`."""
    tokens, starts, keys = sentences
    for pair in range(len(first)):
        x, y = first[pair], second[pair]
        out.findings[pair] = REPEAT if keys[x] == keys[y] else 0
        if not out.findings[pair] & stop_at:
            middle = out.starts[pair] + starts[x + 1] - starts[x]
            a = Side(tokens[starts[x] : starts[x + 1]], out.links[out.starts[pair] : middle])
            b = Side(tokens[starts[y] : starts[y + 1]], out.links[middle : out.starts[pair + 1]])
            turned = int(not is_before(sentences, x, y))
            if turned:
                a, b = b, a
            rows = out.pairs[pair], out.sides[pair, turned], out.sides[pair, 1 - turned]
            out.findings[pair] |= _examine(
                language, a, b, stop_at, work, out.found[pair], rows[0], rows[1], rows[2]
            )
