"""The systems that the paper compares itself with (section 4.7), all over TF-IDF vectors."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from skfuzzy import cmeans
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize
from sklearn.utils import gen_batches

from stream_pefhc.errors import InputError
from stream_pefhc.evaluation.measures import classification_entropy, partition_coefficient
from stream_pefhc.paper.published import COSINES, K_MEANS, System
from stream_pefhc.text.sentences import Array

_MOST_CLUSTERS = 200
_FUZZY_COUNTS = (2, 4, 8, 16, 32, 64, 128)
_FUZZIFIER = 1.05  # from 1.2 up, every membership of a sentence vector drifts to 1 / c
_DIMENSIONS = 50


def pk3_choice(criterion: Sequence[float]) -> int:
    """The k whose PK3 lies just over one standard deviation above the mean; else the highest.

    `criterion[0]` is for one cluster. PK3 is 1 where the criterion rises in a straight line.
    """
    values = np.array(criterion)
    if len(values) < 3:
        return len(values)
    pk3 = 2 * values[1:-1] / (values[:-2] + values[2:])
    outside = pk3 > pk3.mean() + pk3.std()
    return 2 + int(np.where(outside, pk3, np.inf).argmin() if outside.any() else pk3.argmax())


class Baselines:
    def __init__(self, texts: Sequence[str], seed: int) -> None:
        try:
            self._vectors = TfidfVectorizer().fit_transform(texts)
        except ValueError:
            raise InputError("the corpus's texts hold no words; check its text columns") from None
        self._seed = seed

    def cosines(self, left: Array, right: Array) -> Array:
        return np.asarray(self._vectors[left].multiply(self._vectors[right]).sum(axis=1)).ravel()

    def clusters(self, system: System) -> Array:
        """Cosine chains its pairs, and fuzzy c-means takes each text's strongest membership."""
        labels: Array
        if system in COSINES:
            labels = sparse.csgraph.connected_components(self._close > COSINES[system], False)[1]
        else:
            labels = self.k_means if system == K_MEANS else self.fuzzy_c_means.argmax(axis=0)
        return labels

    @cached_property
    def _close(self) -> Any:
        blocks = []
        for batch in gen_batches(self._vectors.shape[0], 500):
            block = self._vectors[batch] @ self._vectors[: batch.stop].T
            block.data[block.data <= min(COSINES.values())] = 0
            block.eliminate_zeros()
            block.resize(block.shape[0], self._vectors.shape[0])
            blocks.append(block.copy())
        return sparse.vstack(blocks)

    @cached_property
    def k_means(self) -> Array:
        """Repeated bisection, which gives PK3 a clustering for every k at the price of one.

        The criterion is the sum of each vector's cosine with its cluster's centre.
        """

        def cohesion(rows: Array) -> float:
            return float(np.linalg.norm(self._vectors[rows].sum(axis=0)))

        labels = np.zeros(self._vectors.shape[0], np.int32)
        history, criterion = [labels], [cohesion(np.arange(len(labels)))]
        whole = np.zeros(_MOST_CLUSTERS, np.bool_)
        while len(history) < _MOST_CLUSTERS:
            sizes = np.bincount(labels) * ~whole[: len(history)]
            if sizes.max() < 2:
                break
            rows = np.flatnonzero(labels == sizes.argmax())
            vectors = self._vectors[rows]
            if (vectors[1:] != vectors[:-1]).nnz == 0:
                whole[sizes.argmax()] = True
                continue
            side = KMeans(2, init="random", n_init=3, random_state=self._seed).fit_predict(vectors)
            labels = labels.copy()
            labels[rows[side == 1]] = len(history)
            history.append(labels)
            gain = cohesion(rows[side == 0]) + cohesion(rows[side == 1]) - cohesion(rows)
            criterion.append(criterion[-1] + gain)
        return history[pk3_choice(criterion) - 1]

    @cached_property
    def fuzzy_c_means(self) -> Array:
        """Memberships [cluster, text] at the best partition coefficient less entropy.

        The entropy is divided by its ceiling, log c, so that both lie between 0 and 1.
        """
        count, words = self._vectors.shape
        reduction = TruncatedSVD(min(_DIMENSIONS, words), random_state=self._seed)
        points = normalize(reduction.fit_transform(self._vectors)).T
        chance = np.random.default_rng(self._seed)

        def partition(c: int) -> Array:
            start = chance.dirichlet(np.ones(c), count).T
            memberships: Array = cmeans(points, c, _FUZZIFIER, 1e-3, maxiter=30, init=start)[1]
            return memberships

        def crispness(memberships: Array) -> float:
            entropy = classification_entropy(memberships, count) / float(np.log(len(memberships)))
            return partition_coefficient(memberships, count) - entropy

        return max((partition(c) for c in _FUZZY_COUNTS if c <= max(count, 2)), key=crispness)
