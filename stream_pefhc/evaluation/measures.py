"""How good a clustering is (section 4.6). Labels are any array with one entry an object."""

from collections.abc import Mapping, Set
from typing import TypeVar

import numpy as np
from scipy.special import entr
from sklearn import metrics
from sklearn.metrics.cluster import contingency_matrix

from stream_pefhc.text.sentences import Array

Pair = TypeVar("Pair")
Name = TypeVar("Name")


def clustering_measures(classes: Array, clusters: Array) -> dict[str, float]:
    """The paper's measures, and precision and recall over all pairs in one cluster.

    Purity, entropy and V-measure all reward leaving every object alone. Pair recall does not.
    """
    table = contingency_matrix(classes, clusters, sparse=True).tocsc()
    homogeneity, completeness, v_measure = metrics.homogeneity_completeness_v_measure(
        classes, clusters
    )
    # Eq. 4.12 and 4.13 add up to H(K|C) / log |K|, and Eq. 4.15 gives H(K|C).
    disorder = (1 - homogeneity) * entr(np.asarray(table.sum(axis=1)) / len(classes)).sum()
    (_, wrong), (missed, right) = metrics.pair_confusion_matrix(classes, clusters)
    return {
        "purity": float(table.max(axis=0).sum() / len(classes)),
        "entropy": share(max(disorder, 0), np.log(table.shape[0])),
        "homogeneity": float(homogeneity),
        "completeness": float(completeness),
        "v_measure": float(v_measure),
        "pair_precision": share(right, right + wrong),
        "pair_recall": share(right, right + missed),
    }


def share(part: float, whole: float) -> float:
    """0 where there is no whole, as scikit-learn has it."""
    return float(part / whole) if whole else 0.0


def relative_recall(found: Mapping[Name, Set[Pair]]) -> dict[Name, float]:
    """Eq. 4.9: each system's true pairs, as a share of those that any of them found."""
    pool: set[Pair] = set().union(*found.values())
    return {system: share(len(pairs), len(pool)) for system, pairs in found.items()}


def partition_coefficient(memberships: Array, objects: int) -> float:
    """Eq. 4.21: 1 for a crisp partition. Zero memberships may be left out."""
    return share(np.square(memberships).sum(), objects)


def classification_entropy(memberships: Array, objects: int) -> float:
    """0 for a crisp partition."""
    return share(entr(memberships).sum(), objects)
