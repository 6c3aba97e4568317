"""Merged verb clusters divided by their nouns (section 4.4)."""

from typing import NamedTuple

import numpy as np

from stream_pefhc.clustering.hierarchy import Hierarchy, Memberships, carry_up
from stream_pefhc.clustering.nouns_kernels import SHORTLIST, Postings, find_nearest
from stream_pefhc.clustering.verbs import spans, verb_memberships
from stream_pefhc.text.lexicon import Lexicon
from stream_pefhc.text.sentences import NAME, NOUN, Array, Sentences


class NounGroups(NamedTuple):
    """One entry for each sentence in each group, in order of group and then of row."""

    row: Array
    group: Array
    cluster: Array
    degree: Array

    def starts(self) -> Array:
        """Where each group begins, and where the last one ends."""
        return np.append(np.flatnonzero(np.diff(self.group, prepend=-1)), len(self.group))


def merged_memberships(sentences: Sentences, rows: Array, hierarchy: Hierarchy) -> Memberships:
    """Eq. 4.1 carried through Eq. 4.5: each sentence in its merged clusters."""
    return carry_up(Memberships(*verb_memberships(sentences, rows)), hierarchy.links)


def noun_tokens(sentences: Sentences, rows: Array) -> tuple[Array, Array]:
    """Where the nouns of those sentences are, and for each the index in `rows` of its sentence."""
    places, owners = spans(sentences.starts, rows)
    nouns = np.isin(sentences.tokens["tag"][places], (NOUN, NAME))
    return places[nouns], owners[nouns]


def divide(
    lexicon: Lexicon,
    sentences: Sentences,
    members: Memberships,
    threshold: float,
    fresh_from: int = 0,
) -> NounGroups:
    """Fig. 4.9. Rows before `fresh_from` look for no neighbours, but can be chosen as one."""
    count = len(members.member)
    nearest, scores = np.full((count, 2), -1), np.full((count, 2), -1.0)
    find_nearest(
        lexicon.taxonomy,
        sentences,
        members.member,
        _index(lexicon, sentences, members),
        np.flatnonzero(members.member >= fresh_from),
        np.zeros(count),
        np.empty(SHORTLIST, np.int64),
        np.empty(SHORTLIST),
        nearest,
        scores,
    )
    nearest[scores < threshold] = -1
    groups = join_groups(_to_first_twins(nearest, scores))
    member, slot = np.nonzero(groups >= 0)
    order = np.lexsort((member, groups[member, slot]))
    member, slot = member[order], slot[order]
    degree = members.degree / (groups >= 0).sum(axis=1)  # Eq. 4.7
    return NounGroups(
        members.member[member], groups[member, slot], members.cluster[member], degree[member]
    )


def _to_first_twins(nearest: Array, scores: Array) -> Array:
    """Let the first of those with the same nouns stand for all, as it would in a full matrix.

    The search sees only nearby members, which would cut a long run of twins into many groups.
    """
    own = np.arange(len(nearest))
    twin = np.where((scores[:, 0] == 1) & (nearest[:, 0] < own), nearest[:, 0], own)
    while (twin != twin[twin]).any():
        twin = twin[twin]
    nearest = np.where(nearest < 0, -1, twin[nearest])
    nearest[nearest[:, 1] == nearest[:, 0], 1] = -1
    nearest[nearest == own[:, None]] = -1
    return nearest


def join_groups(nearest: Array) -> Array:
    """From each member's nearest two (or -1), the two groups that it is in (or -1).

    A group is named after its leader: a member that is another's nearest, or has no neighbour.
    A leader's own group takes one of its two places. Duplicates and sub-groups are removed.
    """
    own = np.arange(len(nearest))
    first, second = nearest.T
    leads = first < 0
    leads[first[first >= 0]] = True
    groups = np.column_stack([first, np.where(leads, own, np.where(leads[second], second, -1))])

    # With two places a member, a group is inside another if all its members name that one too.
    group, other = groups.ravel(), groups[:, ::-1].ravel()
    group, other = group[group >= 0], other[group >= 0]
    sizes = np.bincount(group, minlength=len(own))
    host = np.full(len(own), -1)
    host[group] = other
    host[group[other != host[group]]] = -1
    inside = (host >= 0) & ((sizes < sizes[host]) | (own > host))
    return np.where(inside[groups], -1, groups)


def _index(lexicon: Lexicon, sentences: Sentences, members: Memberships) -> Postings:
    """Besides its words and concepts, each member is in a run of its whole cluster.

    So a small cluster is compared in full, as in the paper.
    """
    everyone = np.arange(len(members.member))
    places, owners = noun_tokens(sentences, members.member)
    senses = sentences.tokens["sense"][places]
    known = senses >= 0
    keys = np.concatenate(
        [
            sentences.tokens["stem"][places].astype(np.int64),
            lexicon.concept[senses[known]].astype(np.int64) | 1 << 32,
            np.full(len(everyone), 2 << 32),
        ]
    )
    owners = np.concatenate([owners, owners[known], everyone])
    keys |= members.cluster[owners].astype(np.int64) << 34
    order = np.lexsort((owners, keys))
    keys, owners = keys[order], owners[order]
    opens = np.ones(len(keys), np.bool_)
    opens[1:] = keys[1:] != keys[:-1]
    distinct = opens | (np.diff(owners, prepend=-1) != 0)
    opens, owners = opens[distinct], owners[distinct]
    return Postings(
        members=owners,
        run=np.cumsum(opens) - 1,
        run_starts=np.append(np.flatnonzero(opens), len(opens)),
        own=np.argsort(owners, kind="stable"),
        own_starts=np.append(0, np.cumsum(np.bincount(owners))),
    )
