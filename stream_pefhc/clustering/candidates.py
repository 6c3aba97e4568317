"""The pairs that the clusters offer to the recogniser (section 4.5)."""

import numpy as np

from stream_pefhc.clustering.hierarchy import Hierarchy
from stream_pefhc.clustering.nouns import NounGroups, divide, merged_memberships
from stream_pefhc.settings.engine import ClusterSettings
from stream_pefhc.text.lexicon import Lexicon
from stream_pefhc.text.sentences import Array, Sentences

_PARTNERS = 16


def cluster_pairs(
    lexicon: Lexicon,
    sentences: Sentences,
    rows: Array,
    fresh_from: int,
    hierarchy: Hierarchy,
    settings: ClusterSettings,
) -> tuple[Array, Array]:
    """Distinct (later, earlier) rows that share a noun group, with later >= `fresh_from`, sorted.

    In a large group a member meets only the first one and the few before itself. That keeps the
    count linear, and is enough for chaining.
    """
    members = merged_memberships(sentences, rows, hierarchy)
    groups = divide(lexicon, sentences, members, settings.cluster_threshold, fresh_from)
    groups = choose_members(groups, settings)
    starts = groups.starts()
    firsts = np.repeat(starts[:-1], np.diff(starts))
    later = np.flatnonzero((groups.row >= fresh_from) & (firsts < np.arange(len(firsts))))
    pairs = [groups.row[later] << 32 | groups.row[firsts[later]]]
    for distance in range(1, _PARTNERS):
        later = later[later - distance > firsts[later]]
        pairs.append(groups.row[later] << 32 | groups.row[later - distance])
    distinct = np.unique(np.concatenate(pairs))
    return distinct >> 32, distinct & 0xFFFFFFFF


def choose_members(groups: NounGroups, settings: ClusterSettings) -> NounGroups:
    """The top half keeps ties, and at least two members, without which there is no pair."""
    degree = groups.degree.round(6)
    chosen = degree >= settings.min_membership
    if settings.members == "top-half":
        starts = groups.starts()
        sizes = np.diff(starts)
        kept = np.minimum(sizes, np.maximum((sizes + 1) // 2, 2))
        ranked = degree[np.lexsort((-degree, groups.group))]
        chosen &= degree >= np.repeat(ranked[starts[:-1] + kept - 1], sizes)
    return NounGroups(*(column[chosen] for column in groups))
