"""The routes by which an earlier sentence becomes a candidate."""

from typing import NamedTuple

from stream_pefhc.clustering.nouns_kernels import noun_similarity
from stream_pefhc.compiled import inner
from stream_pefhc.engine.candidates.keys import (
    MAX_KEYS,
    Keying,
    cluster_keys,
    latest_repeat,
    word_keys,
)
from stream_pefhc.engine.candidates.postings import Postings
from stream_pefhc.engine.candidates.search import Effort, Scratch, search
from stream_pefhc.text.lexicon_kernels import Ragged, Taxonomy, holds
from stream_pefhc.text.sentences import VERB, Array, Sentences

EXACT, WORDS, CLUSTER, REGROUP = range(4)
NAMES = ("exact", "words", "cluster", "regroup")

_WORK = 36 * 32**2
"""What a sentence may spend on candidates: a pair costs the product of its two lengths in tokens.

All 36 candidates fit for texts of 32 tokens. Longer texts get fewer, the most promising first.
"""
_FEWEST = 2
"""The candidates that a sentence gets however long they are."""


class Corpus(NamedTuple):
    postings: Postings
    sentences: Sentences
    facts: Array
    keying: Keying


class Clusters(NamedTuple):
    """By verb sense, its merged clusters: now, and before the regrouping under way."""

    tops: Ragged
    former: Ragged
    taxonomy: Taxonomy
    threshold: float


@inner
def _has_verb(sentences: Sentences, slot: int) -> bool:
    for at in range(sentences.starts[slot], sentences.starts[slot + 1]):
        if sentences.tokens[at]["tag"] == VERB and sentences.tokens[at]["sense"] >= 0:
            return True
    return False


@inner
def _share_cluster(sentences: Sentences, a: int, b: int, tops: Ragged) -> bool:
    """Sentences without a verb share NO_VERB."""
    tokens, starts = sentences.tokens, sentences.starts
    for at in range(starts[a], starts[a + 1]):
        sense = tokens[at]["sense"]
        if tokens[at]["tag"] == VERB and sense >= 0:
            for other in range(starts[b], starts[b + 1]):
                if tokens[other]["tag"] == VERB and tokens[other]["sense"] >= 0:
                    for top in tops.values[tops.starts[sense] : tops.starts[sense + 1]]:
                        if holds(tops, tokens[other]["sense"], top):
                            return True
    return not _has_verb(sentences, a)


@inner
def _offer(corpus: Corpus, out: Array, first: int, count: int, slot: int, found: int) -> bool:
    """Write the candidate at `count`, as its latest repeat, unless it is there or too dear."""
    starts, key = corpus.sentences.starts, corpus.sentences.keys[found]
    tokens = starts[found + 1] - starts[found]
    for at in range(first, count):
        if corpus.sentences.keys[out[at, 1]] == key:
            return False
        tokens += starts[out[at, 1] + 1] - starts[out[at, 1]]
    if count - first >= _FEWEST and tokens * (starts[slot + 1] - starts[slot]) > _WORK:
        return False
    if corpus.facts[found]["repeated"]:
        found = latest_repeat(corpus.postings, corpus.facts, key, slot, corpus.keying.span)
    out[count, 0], out[count, 1] = slot, found
    return found >= 0


@inner
def offer_candidates(
    corpus: Corpus,
    clusters: Clusters,
    efforts: tuple[Effort, Effort],
    scratch: Scratch,
    slots: Array,
    regrouping: bool,
    out: Array,
) -> int:
    """Fill `out` with rows of later slot, earlier slot and route, and give their count."""
    postings, sentences, facts, keying = corpus
    count = 0
    for slot in slots:
        # Sentences without a verb share NO_VERB under every hierarchy.
        if regrouping and not _has_verb(sentences, slot):
            continue
        first = count
        repeat = latest_repeat(postings, facts, sentences.keys[slot], slot, keying.span)
        if repeat >= 0:
            out[count, 0], out[count, 1], out[count, 2] = slot, repeat, EXACT
            count += not regrouping
            continue
        if keying.words and not regrouping:
            keys = word_keys(sentences, slot, scratch.keys[:MAX_KEYS])
            kept = search(postings, sentences, facts, slot, keying.span, keys, efforts[0], scratch)
            for found in scratch.best[:kept]:
                out[count, 2] = WORDS
                count += _offer(corpus, out, first, count, slot, found)
        if keying.clusters:
            keys = cluster_keys(sentences, slot, keying, scratch.keys[:MAX_KEYS])
            kept = search(postings, sentences, facts, slot, keying.span, keys, efforts[1], scratch)
            for found in scratch.best[:kept]:
                out[count, 2] = REGROUP if regrouping else CLUSTER
                count += (
                    _offer(corpus, out, first, count, slot, found)
                    and _share_cluster(sentences, slot, out[count, 1], clusters.tops)
                    and not (
                        regrouping
                        and _share_cluster(sentences, slot, out[count, 1], clusters.former)
                    )
                    and noun_similarity(clusters.taxonomy, sentences, slot, out[count, 1])
                    >= clusters.threshold
                )
    return count
