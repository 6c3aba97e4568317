"""Choosing a verb's sense by the words of its glosses (Lesk)."""

from collections.abc import Iterable

import numpy as np

from stream_pefhc.compiled import inner
from stream_pefhc.text.lexicon import Lexicon
from stream_pefhc.text.lexicon_kernels import AS_VERB, Ragged
from stream_pefhc.text.sentences import Array


def lesk_senses(lexicon: Lexicon, entries: Array, starts: Array, verbs: Array) -> Array:
    """Simplified Lesk (Fig. 4.4): the synset of each token that `verbs` marks, else -1.

    `entries` holds each token's lexicon row or -1, and `starts` divides them into sentences.
    The verb itself is no evidence, since it stands in the examples of most of its senses.
    """
    entries = np.ascontiguousarray(entries, np.int32)
    senses = np.full(len(entries), -1, np.int32)
    _choose(
        lexicon.synsets,
        lexicon.glosses,
        lexicon.part,
        entries,
        np.where(entries >= 0, lexicon.base[entries], np.int32(-1)),
        np.ascontiguousarray(starts, np.int64),
        np.ascontiguousarray(verbs, np.bool_),
        senses,
    )
    return senses


@inner
def _choose(
    synsets: Ragged,
    glosses: Ragged,
    part: Array,
    entries: Array,
    bases: Array,
    starts: Array,
    verbs: Array,
    senses: Array,
) -> None:
    for sentence in range(len(starts) - 1):
        first, end = starts[sentence], starts[sentence + 1]
        for token in range(first, end):
            row = entries[token]
            if row < 0 or not verbs[token]:
                continue
            best = -1
            for at in range(synsets.starts[row], synsets.starts[row + 1]):
                sense = synsets.values[at]
                if part[sense] != AS_VERB:
                    continue
                overlap = 0
                for place in range(glosses.starts[sense], glosses.starts[sense + 1]):
                    word = glosses.values[place]
                    if word != bases[token]:
                        found = False
                        for other in range(first, end):
                            found |= bases[other] == word
                        overlap += found
                if overlap > best:
                    best, senses[token] = overlap, sense


def parent_sense(lexicon: Lexicon, ancestor: int, children: Iterable[int]) -> int:
    """Original Lesk (section 4.3.3): the sense of the ancestor's word nearest its children.

    The ancestor itself wins a tie, since it is known to be their parent.
    """
    word = lexicon.label(ancestor).rsplit(".", 2)[0].replace("_", " ")
    context = [
        row for child in children if child != ancestor for row in lexicon.glosses.at(child).tolist()
    ]

    def overlap(sense: int) -> int:
        gloss = set(lexicon.glosses.at(sense).tolist())
        return sum(map(gloss.__contains__, context))

    return max([ancestor, *lexicon.senses(word, AS_VERB)], key=overlap)
