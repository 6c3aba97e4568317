"""The semantic features: how much of each sentence's meaning the other has."""

import numpy as np

from stream_pefhc.compiled import inner
from stream_pefhc.recognition.alignment_kernels import Side, agrees
from stream_pefhc.recognition.difference_kernels import (
    count_lost,
)
from stream_pefhc.recognition.features.tally import Row, few
from stream_pefhc.recognition.relation_kernels import (
    LOOSELY_RELATED,
    REWORDED,
    Language,
    is_related,
)
from stream_pefhc.text.kinds import ASIDE, NO_VECTOR
from stream_pefhc.text.lexicon_kernels import jiang_conrath
from stream_pefhc.text.sentences import VERB, Array

OF_PAIR = {
    "rarest_shared": "the rarest word with a partner",
    "weight_shared": "the weight that is aligned",
    "synonyms": "words paired by WordNet or the thesaurus",
    "near_words": "words paired by vectors or likeness alone",
    "vector_cosine": "cosine of the sentences' summed vectors",
    "lost_cosine": "the same, of the words without a sure partner",
    "verb_similarity": "best Jiang-Conrath score of two main verbs",
    "aside_lost": "weight of hashtags and labels without a partner",
    "all_paired": "every content word of both, fillers aside, has a partner",
}
OF_SIDE = {
    "cover": "share of a sentence's weight that is aligned; weight is rarity",
    "same_cover": "share of its weight that the other has in the same words",
    "rare_cover": "as `cover`, without numbers and dates, and stressing rare words",
    "weight_lost": "its weight without a partner",
    "rarest_lost": "its rarest word without a partner",
    "words_lost": "its content words without a partner, fillers aside",
}


@inner
def _sum_vectors(side: Side, vectors: Array, every: Array, lost: Array) -> None:
    for at in range(len(every)):
        every[at] = lost[at] = 0
    for i in range(len(side.tokens)):
        token = side.tokens[i]
        if token.vector != NO_VECTOR and not token.marks & ASIDE:
            row, weight = vectors[token.vector], np.int32(token.weight)
            into = every if agrees(side.links[i]) else lost
            for at in range(len(into)):
                into[at] += weight * row[at]
    for at in range(len(every)):
        every[at] += lost[at]


@inner
def _cosine(u: Array, v: Array) -> float:
    dot = uu = vv = 0
    for at in range(len(u)):
        x, y = int(np.int64(u[at])), int(np.int64(v[at]))
        dot, uu, vv = dot + x * y, uu + x * x, vv + y * y
    return float(dot / np.sqrt(max(float(uu) * float(vv), 1.0)))


@inner
def of_pair(language: Language, a: Side, b: Side, tallies: Array, summed: Array, out: Row) -> None:
    """Comes after the lexical features, two of which it reads."""
    synonyms = near = 0
    verbs = 0.0
    for i in range(len(a.tokens)):
        synonyms += is_related(a.links[i], REWORDED)
        near += is_related(a.links[i], LOOSELY_RELATED)
        for j in range(len(b.tokens) if a.tokens[i].tag == VERB and verbs < 1 else 0):
            if b.tokens[j].tag == VERB:
                score = jiang_conrath(language.taxonomy, a.tokens[i].sense, b.tokens[j].sense)
                verbs = max(verbs, score)
    out.synonyms, out.near_words = few(synonyms), few(near)
    out.rarest_shared = min(tallies[0].rarest_shared, tallies[1].rarest_shared)
    out.weight_shared = few(min(tallies[0].covered, tallies[1].covered))
    out.aside_lost = few(tallies[0].aside + tallies[1].aside)
    out.all_paired = count_lost(a) + count_lost(b) == 0
    if out.foreign:
        out.vector_cosine = out.jaccard
    else:
        _sum_vectors(a, language.vectors, summed[0], summed[1])
        _sum_vectors(b, language.vectors, summed[2], summed[3])
        out.vector_cosine = _cosine(summed[0], summed[2])
        out.lost_cosine = _cosine(summed[1], summed[3])
        out.verb_similarity = verbs


@inner
def of_side(side: Side, tally: Row, out: Row) -> None:
    total = max(tally.total, 0.01)
    out.cover, out.same_cover = tally.covered / total, tally.same / total
    out.rare_cover = tally.rare_covered / max(tally.rare_total, 0.001)
    out.weight_lost, out.rarest_lost = few(total - tally.covered), tally.rarest
    out.words_lost = few(count_lost(side))
