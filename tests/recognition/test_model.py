import dataclasses
import json
import pickle
from pathlib import Path

import numpy as np
import pytest

from stream_pefhc.errors import ModelError
from stream_pefhc.recognition.model import SHIPPED, Model
from stream_pefhc.recognition.recogniser import Recogniser
from stream_pefhc.text.analysis import Analyser

VERSION_1 = Path(__file__).with_name("model-version-1.json")


def test_a_version_1_file_still_scores_as_its_formula_says():
    """Never make this file again: it stands for the models that users already have."""
    scores = (
        Recogniser.load(VERSION_1)
        .judge(
            Analyser(), ["red fox eats hen"] * 2, ["red fox eats hen today", "red fox eats 2 hens"]
        )
        .paraphrase
    )
    z = (np.array([4 / 5, 8 / 9]) - 0.5) / 0.25
    margin = -1 + z @ [1, 0.5] + 2 * np.exp(-0.5 * np.sum((z - [1, 1]) ** 2))
    assert scores == pytest.approx([1 / (1 + np.exp(-margin))] * 2)


def test_saving_changes_nothing(tmp_path):
    Model.load(SHIPPED).save(tmp_path / "copy")
    assert (tmp_path / "copy").read_bytes() == SHIPPED.read_bytes()


def test_reformatting_does_no_harm(tmp_path):
    (tmp_path / "model").write_text(json.dumps(json.loads(VERSION_1.read_text()), indent=2))
    assert Model.load(tmp_path / "model").threshold == 0.6


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"[1, 2]",
        b"null",
        pickle.dumps({"format": 1}),
        VERSION_1.read_bytes()[:-20],
        VERSION_1.read_bytes().replace(b"0.25", b"0.26"),
    ],
)
def test_a_damaged_file_is_refused(tmp_path, content):
    (tmp_path / "model").write_bytes(content)
    with pytest.raises(ModelError, match=r"damaged.*pefhc train"):
        Model.load(tmp_path / "model")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"features": ("jaccard", "telepathy")}, "needs telepathy"),
        ({"linear": np.ones(5)}, "damaged"),
        ({"scale": np.zeros(2)}, "damaged"),
        ({"weights": np.array([np.nan])}, "damaged"),
    ],
)
def test_a_model_that_cannot_be_scored_is_refused(tmp_path, change, cause):
    dataclasses.replace(Model.load(VERSION_1), **change).save(tmp_path / "model")
    with pytest.raises(ModelError, match=cause):
        Model.load(tmp_path / "model")


def test_a_later_version_asks_for_an_upgrade(tmp_path):
    (tmp_path / "model").write_bytes(VERSION_1.read_bytes().replace(b'"version":1', b'"version":9'))
    with pytest.raises(ModelError, match=r"version 9.*upgrade"):
        Model.load(tmp_path / "model")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(ModelError, match="absent: No such file"):
        Model.load(tmp_path / "absent")


def test_a_model_that_the_first_release_trained_judges_as_it_did():
    """Never make this file again. It has the feature `routine`, which is no longer computed."""
    recogniser = Recogniser.load(Path(__file__).parents[1] / "fixtures/model-v1-trained.json")
    later = ["7 dead in Spain fire", "Fire kills 9 in Spain", "Farmers return to fields in Spain"]
    scores = recogniser.judge(Analyser(), ["Fire kills 7 in Spain"] * 3, later)
    assert scores.paraphrase == pytest.approx([0.99905, 0.00026, 0.00029], abs=1e-4)
    assert scores.covered.tolist() == scores.covering.tolist()
