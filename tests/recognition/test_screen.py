import itertools

import numpy as np
import pytest

from stream_pefhc.recognition.model import SHIPPED
from stream_pefhc.recognition.recogniser import Recogniser
from stream_pefhc.recognition.scoring import Pairs
from stream_pefhc.recognition.screen import Screen, evidence
from stream_pefhc.text.analysis import Analyser

SAME = [
    ("Kelbro buys rival bakery for $3 million", "Kelbro acquires rival bakery for $3 mln"),
    ("Ferry service to Orsay resumes after storm", "After storm, Orsay ferry services resume"),
    ("Fährverkehr nach Orsay ist wieder frei", "Fährverkehr nach Orsay wieder frei"),
    ("Photo", "Photo"),
]
DIFFERENT = [
    ("Kelbro Mining announces quarterly dividend", "Tavistock Foods announces new sales chief"),
    ("Police close Orsay bridge after crash", "Police seek witnesses to Denholm burglary"),
]


def in_window(pairs, texts):
    """As if each word were in a few of so many earlier texts."""
    alone = Pairs.of(Analyser(), *zip(*pairs, strict=True))
    return alone._replace(counter=lambda keys, _: np.where(keys >> 32, texts, 2).astype("f4"))


@pytest.mark.parametrize("least", [0.3, 0.8])
def test_a_large_window_keeps_only_hopeful_pairs(least):
    kept = Screen(least).hopeful(in_window(SAME + DIFFERENT, 50_000))
    assert kept.tolist() == [True] * len(SAME) + [False] * len(DIFFERENT)


@pytest.mark.parametrize(("least", "texts"), [(0.8, 500), (0.1, 50_000)])
def test_a_small_window_or_a_low_threshold_keeps_all(least, texts):
    assert Screen(least).hopeful(in_window(DIFFERENT, texts)).all()


def test_kept_pairs_score_as_they_do_with_a_users_model_which_has_no_screen():
    pairs = in_window([*DIFFERENT, *SAME, *DIFFERENT], 50_000)
    shipped, own = (Recogniser.load(path).score(pairs, screen=True) for path in (None, SHIPPED))
    for screened, scored in zip(shipped, own, strict=True):
        assert screened[2:-2].tolist() == scored[2:-2].tolist()
    assert not shipped.covered[[0, 1, -2, -1]].any()


def test_evidence_does_not_depend_on_the_batch():
    texts = [*itertools.chain(*SAME, *DIFFERENT), ""]
    first, second = np.random.default_rng(0).integers(len(texts), size=(2, 200))
    pairs = Pairs(texts, Analyser().analyse(texts), first, second)
    alone = [evidence(pairs.some(slice(at, at + 1)))[0].tolist() for at in range(len(first))]
    assert evidence(pairs).tolist() == alone
