import numpy as np
import pytest

from stream_pefhc.evaluation.clusterings import extract, score_groups
from stream_pefhc.paper.corpora import GroupedTexts
from stream_pefhc.paper.published import VARIANTS
from stream_pefhc.paper.video_study import distinct_verb_clips
from stream_pefhc.settings import Settings
from tests.feeds import OTHER, REWORDED, STORY

TEXTS = [STORY, OTHER, REWORDED]


def test_a_users_groups_are_scored():
    right = score_groups(TEXTS, ["ferry", "wheat", "ferry"], Settings(window_size=1))
    assert (right["found_groups"], right["v_measure"], right["pair_recall"]) == (2, 1, 1)
    assert 0 < right["partition_coefficient"] <= 1
    wrong = score_groups(TEXTS, ["a", "a", "b"], Settings())
    assert (wrong["pair_precision"], wrong["purity"]) == (0, pytest.approx(2 / 3))


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_each_variant_of_the_paper_finds_a_pair(variant):
    found = extract(
        TEXTS, Settings(method="paper", routes="regroup", **variant._asdict()), pairs=True
    )
    assert found.pairs == {(2, 0)}
    assert found.groups.tolist() == [0, 1, 0]


def test_the_drawn_clips_have_distinct_verbs():
    texts = ["A goat is swimming.", "A girl swims.", "A clown is juggling plates.", "A red kite."]
    drawn = distinct_verb_clips(GroupedTexts(texts, np.arange(4)), 10, seed=0)
    assert drawn.labels.tolist() in ([0, 2], [1, 2])
