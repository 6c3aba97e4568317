import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stream_pefhc.evaluation.measures import (
    classification_entropy,
    clustering_measures,
    partition_coefficient,
    relative_recall,
)
from stream_pefhc.paper.baselines import Baselines, pk3_choice
from stream_pefhc.paper.published import FUZZY_C_MEANS, K_MEANS


def test_the_measures_of_a_small_clustering():
    found = clustering_measures(np.array([0, 0, 0, 1, 1, 1]), np.array([0, 0, 1, 1, 1, 1]))
    disorder = 4 / 6 * -(0.25 * np.log2(0.25) + 0.75 * np.log2(0.75))
    assert found["purity"] == pytest.approx(5 / 6)
    assert found["entropy"] == pytest.approx(disorder)
    assert found["v_measure"] == pytest.approx(0.4787, abs=1e-4)
    assert (found["pair_precision"], found["pair_recall"]) == pytest.approx((4 / 7, 4 / 6))


@settings(max_examples=30)
@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1, max_size=30))
def test_entropy_is_the_weighted_mean_over_clusters(objects):
    classes, clusters = np.array(objects).T
    expected = 0.0
    for cluster in set(clusters):
        counts = np.unique(classes[clusters == cluster], return_counts=True)[1]
        expected -= (counts * np.log(counts / counts.sum())).sum() / len(objects)
    expected /= np.log(len(set(classes))) or 1
    assert clustering_measures(classes, clusters)["entropy"] == pytest.approx(expected, abs=1e-9)


def test_relative_recall_is_a_share_of_the_pool():
    assert relative_recall({"a": {1, 2, 3}, "b": {3, 4}}) == {"a": 0.75, "b": 0.5}
    assert relative_recall({"a": set()}) == {"a": 0}


def test_crisp_and_even_partitions_are_the_two_extremes():
    crisp, even = np.eye(4), np.full((4, 4), 0.25)
    assert (partition_coefficient(crisp, 4), classification_entropy(crisp, 4)) == (1, 0)
    assert partition_coefficient(even, 4) == 0.25
    assert classification_entropy(even, 4) == pytest.approx(np.log(4))


def test_pk3_stops_at_the_knee():
    assert pk3_choice([10, 20, 30, 40, 41, 42, 43, 44, 45]) == 4
    assert pk3_choice([10]) == 1


TOPICS = ["ferry harbour terminal", "wheat drought crop", "violin concert hall"]
TEXTS = [f"{topic} {topic} word{n}{topic[0]}" for topic in TOPICS for n in range(8)]


@pytest.mark.parametrize("system", [K_MEANS, "Cosine 0.5"])
def test_a_baseline_finds_plain_topics(system):
    clusters = Baselines(TEXTS, 0).clusters(system)
    assert clustering_measures(np.repeat([0, 1, 2], 8), clusters)["v_measure"] == pytest.approx(1)


def test_fuzzy_memberships_sum_to_one_and_do_not_collapse():
    baselines = Baselines(TEXTS, 0)
    assert baselines.fuzzy_c_means.sum(axis=0) == pytest.approx(np.ones(len(TEXTS)))
    assert partition_coefficient(baselines.fuzzy_c_means, len(TEXTS)) > 0.9
    assert len(set(baselines.clusters(FUZZY_C_MEANS))) > 1


def test_cosine_chains_its_pairs():
    baselines = Baselines(["aa bb cc", "bb cc dd", "cc dd ee", "ff gg"], 0)
    assert baselines.cosines(np.array([0]), np.array([2])) < 0.5
    assert baselines.clusters("Cosine 0.5").tolist() == [0, 0, 0, 1]
    assert baselines.clusters("Cosine 0.7").tolist() == [0, 1, 2, 3]


def test_k_means_leaves_identical_texts_together():
    assert set(Baselines(["same words"] * 5, 0).k_means) == {0}
