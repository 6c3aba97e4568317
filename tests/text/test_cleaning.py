import pytest
from hypothesis import given
from hypothesis import strategies as st

from stream_pefhc.text.cleaning import LINK, MAX_CHARACTERS, clean

PLAIN = "dam bursts in northern laos"


@pytest.mark.parametrize(
    "dressed",
    [
        "UPDATE 2-Dam bursts in northern Laos",
        "REFILE-UPDATE 1-Dam bursts in northern Laos",
        "corrected-brief-dam bursts in northern laos",
        "BREAKING: Dam bursts in northern Laos",
        "RT @desk: Dam bursts in northern Laos",
        "Dam bursts in northern Laos via @desk",
        "Dam bursts in northern Laos - sources",
        "Dam bursts in northern Laos - The Valley Herald",
        "Dam bursts in northern Laos | Reuters",
        "BBC News - Dam bursts in northern Laos",
        "Dam bursts in northern Laos (VIDEO) #breaking",
        "\x1b[01;32m\x1b[KDam\x1b[0m bursts in northern Laos",
        '<p><a href="https://example.com/a">Dam</a> bursts<br/>in <B>northern</B> Laos</p>',
        "Dam\u00a0bursts  in\tnorthern \u200bLaos",
        "Ｄａｍ bursts in northern &#76;aos",
    ],
)
def test_dressing_comes_off(dressed):
    assert clean(dressed) == PLAIN


@pytest.mark.parametrize(
    "text",
    [
        "form 8.3 - valley post",
        "flights to oslo via doha",
        "news-based funds gain",
        "trading halt - abx",
        "kelbro <klb.n> says a < b > c",
        "quake hits #chile",
    ],
)
def test_words_that_look_like_dressing_stay(text):
    assert clean(text) == text


def test_a_link_leaves_a_marker():
    assert clean("https://t.co/a1 Dam bursts in northern Laos") == f"{PLAIN} {LINK}"


def test_what_is_cut_off_still_tells_texts_apart():
    start = "word " * MAX_CHARACTERS
    assert clean(start + "yes") != clean(start + "no")
    assert len(clean(start * 5)) < 2 * MAX_CHARACTERS


@given(st.text(st.characters(), max_size=200))
def test_any_text_is_cleaned_to_valid_unicode(text):
    assert "\0" not in clean(text).encode().decode()
