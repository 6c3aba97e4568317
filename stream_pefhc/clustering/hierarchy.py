"""Verb clusters merged under their lowest common ancestors (section 4.3.3)."""

import functools
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple, Self

import numpy as np

from stream_pefhc.clustering.grouping import form_groups, similar_senses
from stream_pefhc.clustering.scores import scores_of
from stream_pefhc.clustering.verbs import NO_VERB, spans
from stream_pefhc.errors import StateError
from stream_pefhc.text.lexicon import Lexicon
from stream_pefhc.text.senses import parent_sense
from stream_pefhc.text.sentences import Array

_LINK = np.dtype([("sense", "<i4"), ("top", "<i4"), ("membership", "<f4")])


class Memberships(NamedTuple):
    """Entry `i` says that `member[i]` belongs to `cluster[i]` to the degree `degree[i]`."""

    member: Array
    cluster: Array
    degree: Array


def share_out(children: Array, parents: Array, scores: Array) -> Memberships:
    """Eq. 4.4: a child belongs to each of its parents in proportion to their similarity."""
    _, child = np.unique(children, return_inverse=True)
    return Memberships(children, parents, scores / np.bincount(child, scores)[child])


def carry_up(members: Memberships, links: Memberships) -> Memberships:
    """Eq. 4.5, summed over paths, in order of member. A cluster without a parent stays."""
    clusters, cluster = np.unique(members.cluster, return_inverse=True)
    stay = np.setdiff1d(clusters, links.member)
    used = np.isin(links.member, clusters)
    children = np.append(links.member[used], stay)
    order = np.argsort(children, kind="stable")
    starts = np.append(np.searchsorted(children[order], clusters), len(children))
    places, owners = spans(starts, cluster)
    parents = np.append(links.cluster[used], stay)[order][places].astype(np.int64)
    shares = np.append(links.degree[used], np.ones(len(stay)))[order][places]
    base = members.member.min() if len(owners) else 0
    cells, cell = np.unique(
        (members.member[owners] - base).astype(np.int64) << 32 | parents - NO_VERB,
        return_inverse=True,
    )
    degrees = np.bincount(cell, members.degree[owners] * shares)
    return Memberships((cells >> 32) + base, cells.astype(np.int32) + np.int32(NO_VERB), degrees)


class Hierarchy:
    """Which merged clusters each verb sense has ended in. Both are named by synsets."""

    def __init__(self, links: Memberships) -> None:
        self.links = Memberships(
            links.member.astype(np.int32),
            links.cluster.astype(np.int32),
            links.degree.astype(np.float32),
        )
        self.verb_count = len(np.unique(links.member))
        self.merged_count = len(np.unique(links.cluster))

    @classmethod
    def empty(cls) -> Self:
        return cls.from_bytes(b"")

    @classmethod
    def from_bytes(cls, packed: bytes) -> Self:
        if len(packed) % _LINK.itemsize:
            raise StateError("the stored verb hierarchy is damaged: use a new --namespace")
        links = np.frombuffer(packed, _LINK)
        return cls(Memberships(links["sense"], links["top"], links["membership"]))

    def to_bytes(self) -> bytes:
        return np.rec.fromarrays(list(self.links), dtype=_LINK).tobytes()

    def tops(self, sense: int) -> dict[int, float]:
        """Memberships in merged clusters. A sense that came after the merging stands alone."""
        found = slice(*np.searchsorted(self.links.member, [sense, sense + 1]))
        tops = zip(
            self.links.cluster[found].tolist(), self.links.degree[found].tolist(), strict=True
        )
        return dict(tops) or {int(sense): 1.0}

    def table(self, synset_count: int) -> tuple[Array, Array]:
        """For kernels: synset `s` is in `tops[starts[s] : starts[s + 1]]`, the strongest first."""
        alone = np.ones(synset_count, np.bool_)
        alone[self.links.member] = False
        others = np.flatnonzero(alone)
        strongest = np.argsort(-self.links.degree, kind="stable")
        senses = np.append(self.links.member[strongest], others)
        tops = np.append(self.links.cluster[strongest], others)[np.argsort(senses, kind="stable")]
        starts = np.append(0, np.cumsum(np.bincount(senses)))
        return starts.astype(np.int32), tops.astype(np.int32)


def build_hierarchy(lexicon: Lexicon, senses: Array, threshold: float, wsd: bool) -> Hierarchy:
    """Group and merge (Fig. 4.3) until a round changes nothing.

    Groups without a common ancestor form again in every round, and Lesk can lead back to an
    earlier label, so the end is a set of labels that has been seen before.
    """
    labels = np.unique(senses[senses != NO_VERB]).astype(np.int32)
    members = Memberships(labels, labels, np.ones(len(labels)))
    ancestors = functools.cache(lambda sense: frozenset(lexicon.ancestors(sense)))
    seen = set()
    while labels.tobytes() not in seen:
        seen.add(labels.tobytes())
        children: dict[int, set[int]] = defaultdict(set)
        for group in form_groups(similar_senses(lexicon.taxonomy, labels, threshold)):
            if (parent := _lowest_ancestor(lexicon, ancestors, group)) is not None:
                children[parent_sense(lexicon, parent, group) if wsd else parent] |= group
        if not children:
            break
        child, parents = np.array([(c, p) for p in children for c in sorted(children[p])]).T
        links = share_out(child, parents, scores_of(lexicon.taxonomy, child, parents))
        members = carry_up(members, links)
        labels = np.unique(members.cluster)
    return Hierarchy(members)


def _lowest_ancestor(
    lexicon: Lexicon, ancestors: Callable[[int], frozenset[int]], group: Iterable[int]
) -> int | None:
    information = lexicon.taxonomy.information
    common = frozenset.intersection(*map(ancestors, group))
    return max(common, key=lambda a: (information[a], len(ancestors(a)), -a), default=None)
