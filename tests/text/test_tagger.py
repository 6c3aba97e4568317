import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stream_pefhc.text.sentences import AUX, MARK, NAME, NOUN, NUMBER, OTHER, VERB
from stream_pefhc.text.tagger import load_tagger, shape_of


def tag(*sentences):
    tagger = load_tagger()
    codes = np.array([tagger.code(word) for words in sentences for word in words], np.int32)
    return tagger.tag(codes, np.cumsum([0, *map(len, sentences)])).tolist()


def words_tagged(text, wanted):
    words = text.split()
    return [word for word, found in zip(words, tag(words), strict=True) if found == wanted]


@pytest.mark.parametrize(
    ("text", "verbs"),
    [
        ("apple buys beats", ["buys"]),
        ("shares rise", ["rise"]),
        ("zentara to acquire molvex", ["acquire"]),
        ("brewer 's annual profit falls", ["falls"]),
        ("belvora reports second quarter results", ["reports"]),
        ("fuel price rise angers drivers", ["angers"]),
        ("nurses strike over staffing", ["strike"]),
        ("port strike enters second week", ["enters"]),
        ("four hurt as bus overturns", ["hurt", "overturns"]),
        ("@ana i ca n't find my keys lol", ["find"]),
        ("a guide to the new tax rules", []),
    ],
)
def test_main_verbs(text, verbs):
    assert words_tagged(text, VERB) == verbs


def test_auxiliaries_and_the_copula_are_not_main_verbs():
    assert words_tagged("the bridge has been closed and it is unsafe", AUX) == ["has", "been", "is"]


def test_names_are_told_from_nouns_without_capitals():
    text = "kovalenko opens factory in portugal"
    assert words_tagged(text, NAME) == ["kovalenko", "portugal"]
    assert words_tagged(text, NOUN) == ["factory"]


def test_numbers_marks_mentions_and_links():
    tags = tag(["@ana", "won", "4,817", "votes", "!", "https://example.com/a"])
    assert tags == [NAME, VERB, NUMBER, NOUN, MARK, OTHER]


@pytest.mark.parametrize("text", ["சென்னையில் இன்று கனமழை பெய்தது", "в москве выпал снег"])
def test_other_scripts_have_no_verbs_or_names(text):
    assert set(tag(text.split())) == {OTHER}


@pytest.mark.parametrize(
    ("word", "shape"),
    [("1999", "year"), ("3.5%", "number"), ("40bn", "measure"), ("q3", "label"), ("são", "short")],
)
def test_shapes(word, shape):
    assert shape_of(word) == shape


@given(st.text(max_size=12))
def test_any_token_has_a_code(word):
    tagger = load_tagger()
    assert 0 <= tagger.code(word) < len(tagger.entries)


@given(st.lists(st.lists(st.sampled_from(["cuts", "rate", "to", "bank", ",", "zorp"]), max_size=6)))
def test_tags_do_not_depend_on_the_batch(sentences):
    assert tag(*sentences) == [found for words in sentences for found in tag(words)]
