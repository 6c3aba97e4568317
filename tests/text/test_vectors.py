import numpy as np
import pytest

from stream_pefhc.text.vectors import load_vectors


def cosine(a, b):
    vectors = load_vectors()
    return vectors.table[vectors.row(a)].astype(int) @ vectors.table[vectors.row(b)] / 127**2


def test_every_row_has_length_127():
    lengths = np.linalg.norm(load_vectors().table.astype(np.float32), axis=1)
    assert np.abs(lengths - 127).max() < 2


@pytest.mark.parametrize("word", ["", "zzxqy", "Bank", "two words", "தமிழ்"])
def test_an_unknown_word_has_no_row(word):
    assert load_vectors().row(word) == -1


@pytest.mark.parametrize(
    ("word", "near", "far"),
    [
        ("buys", "acquires", "denies"),
        ("quake", "earthquake", "election"),
        ("slumped", "slump", "slum"),
    ],
)
def test_related_words_lie_closer(word, near, far):
    assert cosine(word, near) > cosine(word, far) + 0.2


def test_rarity_follows_frequency():
    vectors = load_vectors()
    rarity = [vectors.rarity[vectors.row(w)] for w in ["the", "says", "dividend", "bursitis"]]
    assert rarity == sorted(set(rarity))
    assert (vectors.rarity.min(), vectors.rarity.max()) == (0, 1)
