"""Overlapping groups of similar verb clusters (section 4.3.2)."""

from collections.abc import Mapping

import numpy as np

from stream_pefhc.clustering.verbs import spans
from stream_pefhc.text.lexicon_kernels import Taxonomy
from stream_pefhc.text.sentences import Array


def similar_senses(
    taxonomy: Taxonomy, senses: Array, threshold: float
) -> dict[int, frozenset[int]]:
    """For each sense, those with a Jiang-Conrath score of `threshold` or more, itself included.

    Two senses are that close when their depths under some common ancestor, in information
    content, add up to at most 1 / threshold. With each ancestor's descendants sorted by depth,
    a sense's partners are a prefix of that list, so no other pair is ever looked at.
    """
    reach = 1 / threshold
    information = taxonomy.information
    places, owners = spans(taxonomy.starts, senses)
    above = taxonomy.ancestors[places]
    depths = information[senses[owners]] - information[above].astype(np.float64)
    # Senses of different trees meet at a root that has no content.
    above = np.append(above, np.full(len(senses), -1))
    owners = np.append(owners, np.arange(len(senses)))
    depths = np.maximum(np.append(depths, information[senses]), 0)

    near = np.flatnonzero(depths <= reach)
    floors = above[near] * (2 * reach)
    order = np.argsort(floors + depths[near])
    floors, depths, owners = floors[order], depths[near[order]], owners[near[order]]
    firsts = np.searchsorted(floors, floors)
    ends = np.searchsorted(floors + depths, floors + reach - depths, side="right")

    partners = senses[owners].tolist()
    found: dict[int, list[int]] = {sense: [sense] for sense in senses.tolist()}
    for sense, first, end in zip(partners, firsts.tolist(), ends.tolist(), strict=True):
        found[sense] += partners[first:end]
    return {sense: frozenset(others) for sense, others in found.items()}


def form_groups(similar: Mapping[int, frozenset[int]]) -> list[frozenset[int]]:
    """Each cluster's group of similar ones, less duplicates, sub-groups and singletons.

    Similarity is symmetric, so a group can only lie inside that of one of its own members.
    """
    return [
        group
        for group in dict.fromkeys(similar.values())
        if len(group) > 1 and not any(map(group.__lt__, map(similar.__getitem__, group)))
    ]
