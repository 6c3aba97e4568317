"""The first clusters, one for each verb sense (section 4.3.1)."""

import numpy as np

from stream_pefhc.text.sentences import VERB, Array, Sentences

NO_VERB = -1


def spans(starts: Array, chosen: Array) -> tuple[Array, Array]:
    """Every position in the chosen lists, and for each the index in `chosen` of its list."""
    first = starts[chosen].astype(np.int64)
    lengths = starts[chosen + 1] - first
    owners = np.repeat(np.arange(len(chosen)), lengths)
    return np.arange(len(owners)) + (first - np.cumsum(lengths) + lengths)[owners], owners


def verb_memberships(sentences: Sentences, rows: Array) -> tuple[Array, Array, Array]:
    """Eq. 4.1, as (row, sense, membership) in the order of `rows`.

    A verb that WordNet lacks has no sense to label a cluster with, and is not counted.
    """
    places, owners = spans(sentences.starts, rows)
    senses = sentences.tokens["sense"][places]
    verbs = (sentences.tokens["tag"][places] == VERB) & (senses >= 0)
    counts = np.bincount(owners[verbs], minlength=len(rows))
    cells = np.append(
        owners[verbs] << 32 | senses[verbs] - NO_VERB, np.flatnonzero(counts == 0) << 32
    )
    cells, repeats = np.unique(cells, return_counts=True)
    owners = cells >> 32
    return (
        rows[owners].astype(np.int64),
        cells.astype(np.int32) + np.int32(NO_VERB),
        (repeats / np.maximum(counts[owners], 1)).astype(np.float32),
    )
