import itertools

import numpy as np
import pytest

from stream_pefhc.errors import InputError
from stream_pefhc.recognition.features.catalogue import SYMMETRIC, TAMIL_PAPER
from stream_pefhc.recognition.recogniser import Recogniser
from stream_pefhc.recognition.selection import select_features
from stream_pefhc.recognition.training import Recipe, choose_threshold, train
from stream_pefhc.text.analysis import Analyser

EVENTS = ["Storm", "Flood", "Landslide", "Blast", "Crash"]
PLACES = ["Peru", "Chile", "Nepal", "Kenya", "Japan", "Italy"]


def pairs(other_toll_is_same):
    rows = []
    for toll, (event, place) in enumerate(itertools.product(EVENTS, PLACES), 2):
        text = f"{event} kills {toll} in {place}"
        rows += [
            (text, f"{toll} dead in {place} {event}", 1),
            (text, f"{event} kills {toll + 50} in {place}", other_toll_is_same),
            (text, f"Tourists return to beaches in {place}", 0),
        ]
    return list(zip(*rows, strict=True))


def judges_same(model, a, b):
    return Recogniser(model).judge(Analyser(), [a], [b]).paraphrase[0] >= model.threshold


@pytest.mark.parametrize("classifier", ["svm", "maxent"])
@pytest.mark.parametrize("same", [0, 1])
def test_a_model_follows_its_labels_on_conflicts(classifier, same):
    model = train(*pairs(same), Recipe(classifier=classifier)).model
    assert ("number" in model.blocks) == (not same)
    assert judges_same(model, "Fire kills 7 in Spain", "Fire kills 9 in Spain") == same
    assert judges_same(model, "Fire kills 7 in Spain", "7 dead in Spain fire")
    assert not judges_same(model, "Fire kills 7 in Spain", "Farmers return to fields in Spain")


def test_scores_at_run_time_are_those_of_the_fitted_classifier():
    *texts, labels = pairs(1)
    fitted = train(*texts, labels, Recipe(features=TAMIL_PAPER))
    assert (fitted.model.features, fitted.model.blocks) == (TAMIL_PAPER, ())
    scores = Recogniser(fitted.model).judge(Analyser(), *texts).paraphrase
    assert scores == pytest.approx(fitted.held_out, abs=0.05)


def test_a_model_learns_direction_from_relations():
    rows = []
    for toll, (event, place) in enumerate(itertools.product(EVENTS, PLACES), 2):
        full, bare = f"{event} strikes {place} coast, {toll} dead", f"{event} strikes {place} coast"
        rows += [(full, bare, 1, False), (bare, f"{event} hits {place} coast", 1, True)]
        rows += [(full, f"Tourists return to {place} coast", 0, False)]
    *texts, labels, reverse = zip(*rows, strict=True)
    model = train(*texts, labels, Recipe(), reverse).model
    full, bare = "Fire strikes Spain coast, 7 dead", "Fire strikes Spain coast"
    scores = Recogniser(model).judge(Analyser(), [full], [bare])
    assert scores.covering[0] < model.threshold <= scores.covered[0]


def test_one_seed_gives_one_file(tmp_path):
    for name in "ab":
        model = train(*pairs(0), Recipe(genetic=True, generations=2, seed=7)).model
        model.save(tmp_path / name)
    assert len(model.features) < len(SYMMETRIC)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


def test_genetic_selection_keeps_what_tells_and_drops_noise():
    x = np.random.default_rng(0).normal(size=(300, 16))
    kept = select_features(x, x[:, 3] + x[:, 11] > 0, generations=8, seed=0, progress=False)
    assert {3, 11} <= set(kept)
    assert len(kept) <= 8


def test_the_threshold_is_set_for_accuracy_or_for_precision():
    scores = np.array([0.9, 0.8, 0.7, 0.6, 0.5, 0.2])
    labels = np.array([1, 1, 0, 1, 1, 0], bool)
    assert choose_threshold(scores, labels, None) == pytest.approx(0.35)
    assert choose_threshold(scores, labels, 0.9) == pytest.approx(0.75)
    with pytest.raises(InputError, match="ask for less"):
        choose_threshold(scores, ~labels, 0.9)


def test_too_few_pairs_of_one_label_are_refused():
    texts_a, texts_b, labels = pairs(0)
    with pytest.raises(InputError, match="there are 90 and 0"):
        train(texts_a, texts_b, [1] * len(labels), Recipe())
