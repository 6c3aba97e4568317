import pytest
from hypothesis import given
from hypothesis import strategies as st

from stream_pefhc.text.cleaning import MAX_CHARACTERS, clean
from stream_pefhc.text.markers import ENDING_START, LINK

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
        "Opinion | Dam bursts in northern Laos - The New York Times",
        "Op-Ed: Dam bursts in northern Laos (12 comments)",
        "(Reuters) - Dam bursts in northern Laos -source",
        "[Eilmeldung] Dam bursts in northern Laos — Talheimer Zeitung",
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
        "sky: profit falls by a tenth",
        "reuters: profit falls by a tenth",
        "@anna_berg: i will not stand again",
        "flash-flood warning for the valley",
        "video-game sales rise again",
        "mayor backs the dam: fake news",
        "results due on friday: kelbro.com",
        "the match ended talheim 2 - 1",
        "kelbro recalls its vans - part 2",
        "debatte um das öl- und gasembargo",
        "talks with s.korea/japan resume",
        "kelbro <klb.n> says a < b > c",
        "quake hits #chile",
    ],
)
def test_words_that_look_like_dressing_stay(text):
    assert clean(text) == text


@pytest.mark.parametrize(
    ("body", "ending", "written"),
    [
        (PLAIN, "valley post", " - Valley Post"),
        (PLAIN, "river watch", " | River Watch"),
        (PLAIN, "kelbro.com", " — Kelbro.com"),
        (PLAIN, "bloomberg", ": Bloomberg"),
        (PLAIN, "ministry sues tribune", " - ministry sues Tribune"),
        ("der skandal weitet sich aus", "razzia bei zeitung", " – Razzia bei Zeitung"),
        ("老挝北部一座水坝发生决堤", "河谷在线", "_河谷在线"),
    ],
)
def test_an_ending_that_may_be_content_is_only_marked(body, ending, written):
    assert clean(body + written) == f"{body} {ENDING_START} {ending}"


@pytest.mark.parametrize(
    ("ending", "source"),
    [
        (" - River Watch", "River Watch"),
        (" | The River Watch", "www.riverwatch.co.uk"),
        (" - River Watch - Asia", "River Watch - Asia"),
    ],
)
def test_an_ending_that_names_the_source_goes(ending, source):
    assert clean(PLAIN + ending, source) == PLAIN
    assert clean(PLAIN + ending, "Kelbro Wire") != PLAIN


def test_a_source_that_is_part_of_the_sentence_stays():
    assert clean("Regulator fines and sues Kelbro", "Kelbro") == "regulator fines and sues kelbro"


def test_a_newspaper_goes_in_a_script_without_spaces():
    assert clean("老挝北部一座水坝发生决堤-河谷晚报") == "老挝北部一座水坝发生决堤"


@pytest.mark.parametrize(
    "link", ["dam.to/9Xk2", "www.kelbro.com/dam", "http://t.co", "rv.ws/XkQpz"]
)
def test_a_link_needs_no_scheme(link):
    assert clean(f"{PLAIN} {link}") == f"{PLAIN} {LINK}"


@pytest.mark.parametrize("domain", ["www.kelbro.org", "https://kelbro.org/", "kelbro.org"])
def test_a_domain_without_a_path_is_a_name(domain):
    assert clean(f"Thieves copy {domain} twice") == "thieves copy kelbro.org twice"


def test_spaces_around_the_marks_of_a_number_go():
    assert clean("Quake of 5 . 6 leaves 1 , 200 homeless") == "quake of 5.6 leaves 1,200 homeless"


def test_a_link_leaves_a_marker():
    assert clean("https://t.co/a1 Dam bursts in northern Laos") == f"{PLAIN} {LINK}"


def test_what_is_cut_off_still_tells_texts_apart():
    start = "word " * MAX_CHARACTERS
    assert clean(start + "yes") != clean(start + "no")
    assert len(clean(start * 5)) < 2 * MAX_CHARACTERS


@given(st.text(st.characters(), max_size=200))
def test_any_text_is_cleaned_to_valid_unicode(text):
    assert "\0" not in clean(text).encode().decode()
