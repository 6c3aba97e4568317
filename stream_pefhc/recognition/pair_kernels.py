"""One pair from end to end. Training, comparing and the stream all come through here."""

from typing import NamedTuple

import numpy as np

from stream_pefhc.compiled import inner, prefetch
from stream_pefhc.recognition.alignment_kernels import Side, align, begin, rough_cover
from stream_pefhc.recognition.conflict_kernels import SIGNS, find_conflicts
from stream_pefhc.recognition.features import conflict, detail, lexical, semantic, syntactic
from stream_pefhc.recognition.features.tally import TALLY, Row, add_up, few
from stream_pefhc.recognition.findings import FOREIGN, REPEAT, TOO_SHORT, UNLIKE
from stream_pefhc.recognition.relation_kernels import Language
from stream_pefhc.recognition.role_kernels import rank, settle_converses
from stream_pefhc.text.counting import body_size
from stream_pefhc.text.kinds import FOREIGN_TEXT, MAX_TOKENS, NO_VECTOR, SHORT
from stream_pefhc.text.sentences import Array, Sentences
from stream_pefhc.text.token_kernels import identity, prefetch_tokens, prefetch_vector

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
    sizes: Array
    """[pair, side]: how many tokens were read, which leaves out a recurring ending."""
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
    foreign = bool((a.tokens[0].marks | b.tokens[0].marks) & FOREIGN_TEXT)
    bits |= FOREIGN * foreign
    align(language, a, b, work.offers, foreign)
    settle_converses(a, b)
    count = rank(a, b, work.order)
    tallies, signs = work.tallies, work.signs
    tallies[0], tallies[1], signs[0] = tallies[2], tallies[2], signs[1]
    bits |= find_conflicts(language, a, b, work.order, count, found, signs[0])
    if bits & stop_at:
        return bits
    out.foreign = foreign
    for side, tally, its_own in ((a, tallies[0], out_a), (b, tallies[1], out_b)):
        add_up(side, foreign, language.sets, tally)
        syntactic.of_side(tally, its_own)
        semantic.of_side(side, tally, its_own)
        conflict.of_side(tally, its_own)
    lexical.of_both(a, b, work.table, out, out_a, out_b)
    detail.of_side(a, b, language.vectors, work.table[1], out_a)
    detail.of_side(b, a, language.vectors, work.table[0], out_b)
    syntactic.of_pair(a, b, work.order, count, language.sets, tallies, out)
    semantic.of_pair(language, a, b, tallies, work.summed, out)
    conflict.of_pair(a, bits, tallies, signs[0], out)
    return bits


@inner
def _side(sentences: Sentences, row: int, recurs: bool, links: Array, out: Row) -> Side:
    tokens = sentences.tokens[sentences.starts[row] : sentences.starts[row + 1]]
    size = (body_size(sentences, row) if recurs else 0) or len(tokens)
    for at in range(size, len(tokens)):
        out.ending += tokens[at].weight / 255
    out.ending = few(out.ending)
    return Side(tokens[:size], links[:size])


@inner
def _prefetch_words(language: Language, sentences: Sentences, row: int) -> None:
    for at in range(sentences.starts[row], sentences.starts[row + 1]):
        token = sentences.tokens[at]
        prefetch(language.thesaurus, identity(token) & len(language.thesaurus) - 1)
        prefetch(language.synsets.starts, token.entry)
        if token.vector != NO_VECTOR:
            prefetch_vector(language.vectors, token.vector)


@inner
def examine(
    language: Language,
    sentences: Sentences,
    first: Array,
    second: Array,
    recurs: Array,
    stop_at: int,
    work: Workspace,
    out: Examined,
) -> None:
    """Each pair's findings, and its features unless it has a finding in `stop_at`.

    `recurs` says, by pair and side, whether the sentence's ending recurs in the stream.
    """
    _, starts, keys = sentences
    for pair in range(len(first)):
        x, y, coming = first[pair], second[pair], min(pair + 1, len(first) - 1)
        prefetch_tokens(sentences, first[coming])
        prefetch_tokens(sentences, second[coming])
        out.findings[pair] = REPEAT if keys[x] == keys[y] else 0
        if not out.findings[pair] & stop_at:
            _prefetch_words(language, sentences, x)
            _prefetch_words(language, sentences, y)
            links, middle = out.links[out.starts[pair] :], starts[x + 1] - starts[x]
            a = _side(sentences, x, recurs[pair, 0], links, out.sides[pair, 0])
            b = _side(sentences, y, recurs[pair, 1], links[middle:], out.sides[pair, 1])
            out.sizes[pair, 0], out.sizes[pair, 1] = len(a.tokens), len(b.tokens)
            longer = len(a.tokens) - len(b.tokens)
            turned = int(longer > 0 or (longer == 0 and keys[x] > keys[y]))
            if turned:  # the shorter goes first, so the order of the texts changes no alignment
                a, b = b, a
            rows = out.pairs[pair], out.sides[pair, turned], out.sides[pair, 1 - turned]
            out.findings[pair] |= _examine(
                language, a, b, stop_at, work, out.found[pair], rows[0], rows[1], rows[2]
            )
