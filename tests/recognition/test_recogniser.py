import itertools
import json
import math
import runpy
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stream_pefhc.recognition.features.catalogue import FEATURES, TAMIL_PAPER
from stream_pefhc.recognition.measuring import measure
from stream_pefhc.recognition.recogniser import Recogniser
from stream_pefhc.recognition.scoring import Pairs
from stream_pefhc.text.analysis import Analyser
from training.recogniser.probe import PROBED, probe

TEXTS = [
    "Kelbro buys Varnox for $2 billion",
    "Varnox acquired by Kelbro for $2 bln",
    "Varnox buys Kelbro for $2 billion",
    "Kelbro may buy Varnox",
    "KELBRO BUYS VARNOX FOR $2 BILLION",
    "Storm closes schools in Ohio",
    "சென்னையில் கனமழை காரணமாக பள்ளிகளுக்கு விடுமுறை",
    "lol",
    "",
]
WORDS = "Kelbro buys by not may and 5 % rises falls in May 's ? , the FDA 北京 மழை #tag ... $ to"
sentences = st.lists(st.sampled_from(WORDS.split()), max_size=14).map(" ".join)


@pytest.fixture(scope="module")
def recogniser():
    return Recogniser.load()


def score(recogniser, a, b):
    return recogniser.judge(Analyser(), [a], [b]).paraphrase[0]


def features(a, b):
    return dict(zip(FEATURES, measure(Pairs.of(Analyser(), [a], [b])).features[0], strict=True))


def all_pairs(recogniser, screen):
    left, right = np.array(list(itertools.product(range(len(TEXTS)), repeat=2))).T
    pairs = Pairs(TEXTS, Analyser().analyse(TEXTS), left, right)
    return recogniser.review(pairs, recogniser.score(pairs, screen)).paraphrase


def test_scores_do_not_depend_on_the_batch(recogniser):
    alone = [score(recogniser, a, b) for a, b in itertools.product(TEXTS, repeat=2)]
    assert all_pairs(recogniser, False).tolist() == alone


def test_screening_drops_only_what_is_below_the_threshold(recogniser):
    full, screened = all_pairs(recogniser, False), all_pairs(recogniser, True)
    changed = full != screened
    assert changed.any()
    assert (full[changed] < recogniser.threshold).all()
    assert not screened[changed].any()


def test_a_low_threshold_is_not_screened():
    recogniser = Recogniser.load(threshold=0.1)
    assert (all_pairs(recogniser, True) == all_pairs(recogniser, False)).all()


def test_only_a_repeat_scores_one(recogniser):
    assert score(recogniser, TEXTS[0], TEXTS[4]) == 1
    assert recogniser.threshold < score(recogniser, TEXTS[0], TEXTS[1]) < 1


def test_a_conflict_lowers_a_score_but_leaves_it_a_rank(recogniser):
    near, far = (score(recogniser, TEXTS[0], b) for b in (TEXTS[0].replace("2", "3"), TEXTS[5]))
    assert 0 < far < near < recogniser.threshold


@pytest.mark.parametrize("repeats", [60, 2000])
def test_long_texts_that_differ_only_at_the_end_do_not_merge(recogniser, repeats):
    start = "The council met and discussed roads. " * repeats
    assert score(recogniser, start + "It voted yes.", start + "It voted no.") < recogniser.threshold


def test_the_tamil_papers_measures():
    found = features("red fox red hen", "red hen old dog")
    expected = [2 / 5, 4 / 7, math.sqrt(4), 3 / math.sqrt(6 * 4), 1 / 10]
    assert [found[name] for name in TAMIL_PAPER] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("name", "a", "b"),
    [
        ("cut", "Storm closes schools in Ohio...", "Storm shuts schools in Ohio"),
        ("list_swaps", "France and Spain sign pact", "Spain and France sign pact"),
        ("roles_kept", TEXTS[0], TEXTS[1]),
        ("synonyms", TEXTS[0], TEXTS[1]),
        ("aside_lost", "Storm closes schools. #snowday", "Storm shuts schools"),
        ("roles_conflict", TEXTS[0], TEXTS[2]),
        ("grave_lost_max", "Storm hits Ohio, kills two", "Storm hits Ohio"),
        ("question_differs", "Storm hits Ohio?", "Storm hits Ohio"),
        ("numbers_lost_second", "Storm hits Ohio towns", "Storm hits 12 Ohio towns"),
    ],
)
def test_features_stand_under_their_names(name, a, b):
    assert features(a, b)[name] > 0
    assert features("Big storm in Ohio", "Storm in Ohio")[name] == 0


def test_reasons_name_the_words_in_the_order_of_the_texts(recogniser):
    a, b = "Ferry sinks off Java, killing twelve people", "Ferry capsizes off Java, 40 dead"
    forward, backward = (why.reasons() for why in recogniser.explain(Analyser(), [a, b], [b, a]))
    assert forward[:2] == [
        "number conflict: twelve vs 40",
        "aligned: sinks = capsizes, killing = dead",
    ]
    assert backward[0] == "number conflict: 40 vs twelve"


@given(sentences, sentences)
def test_any_pair_has_a_symmetric_score_and_a_reason(recogniser, a, b):
    assert 0 <= score(recogniser, a, b) == score(recogniser, b, a) <= 1
    assert np.isfinite(list(features(a, b).values())).all()
    assert recogniser.explain(Analyser(), [a], [b])[0].reasons()


@given(sentences, sentences)
def test_turning_a_pair_turns_its_scores(recogniser, a, b):
    scores = recogniser.judge(Analyser(), [a, b], [b, a])
    assert scores.covered.tolist() == scores.covering[::-1].tolist()


@pytest.mark.parametrize(
    ("full", "bare"),
    [
        ("Death toll in Peru landslide rises to 85", "Death toll in Peru landslide rises"),
        ("Kelbro buys Varnox for $2 billion and cuts 900 jobs", "Kelbro buys Varnox"),
        (
            "Mayor opens the new harbour bridge after 9 years of delays",
            "Mayor opens the new har...",
        ),
        ("Zug bei Kassel entgleist: 14 Verletzte, Strecke gesperrt", "Zug bei Kassel entgleist"),
    ],
)
def test_a_fuller_text_covers_a_barer_one_and_not_the_reverse(recogniser, full, bare):
    scores = recogniser.judge(Analyser(), [full], [bare])
    assert scores.covering[0] < recogniser.threshold <= scores.covered[0]


def test_reasons_name_what_the_later_text_adds(recogniser):
    (why,) = recogniser.explain(Analyser(), ["Flood toll rises"], ["Flood toll rises to 85"])
    assert "the later text adds: 85" in why.reasons()


def test_the_shipped_model_was_fitted_on_the_features_that_the_code_computes():
    """If this fails, fit the model again: python -m training.recogniser.build DATA_DIR"""
    assert probe() == pytest.approx(json.loads(PROBED.read_text()), rel=1e-4, abs=0.02)


def test_the_page_of_features_is_up_to_date():
    root = Path(__file__).parents[2]
    page = runpy.run_path(str(root / "scripts/features_page.py"))["page"]()
    assert (root / "docs/features.md").read_text("utf-8") == page


def test_a_rare_word_weighs_more_than_a_common_one_in_an_empty_window():
    rare, common = (features(f"Storm hits {word}", "Storm hits") for word in ("Kelbro", "city"))
    assert 0 < common["stream_rarest_lost_first"] < rare["stream_rarest_lost_first"] <= 1


def test_two_words_in_conflict_are_named_once(recogniser):
    (why,) = recogniser.explain(Analyser(), ["Storm shuts 40 schools"], ["Storm shuts 90 schools"])
    assert why.conflicts == ["number conflict: 40 vs 90"]
