import pytest
from hypothesis import given
from hypothesis import strategies as st

from stream_pefhc.text import kinds, vocabulary
from stream_pefhc.text.analysis import Analyser
from stream_pefhc.text.lexicon import load_lexicon
from stream_pefhc.text.sentences import TOKEN, VERB

TEXTS = [
    "UPDATE 1-U.S. firm to buy S.Korea's Varnox Inc. for $1.5 bln",
    "",
    "சென்னையில் கனமழை காரணமாக பள்ளிகளுக்கு விடுமுறை",
    "https://t.co/a1",
    "北京今天发布暴雨红色预警",
    "Die Straße nach Talheim bleibt für 4 600 Pendler gesperrt",
    "L'État n'a pas vendu ses parts - Le Fil",
    "PM may step down in May, won't say why",
]


def tokens(text):
    return Analyser().analyse([text]).tokens


def key(text):
    return Analyser().analyse([text]).keys[0]


def test_a_token_has_32_bytes():
    assert TOKEN.itemsize == 32


def test_words_are_given_as_written_with_phrases_whole():
    assert Analyser().words(TEXTS[0]) == [
        *("U.S.", "firm", "to", "buy", "S.Korea", "'s", "Varnox", "Inc", "for", "$", "1.5 bln")
    ]


def test_tamil_words_keep_their_combining_marks():
    assert Analyser().words(TEXTS[2]) == TEXTS[2].split()


def test_a_script_without_spaces_shares_character_bigrams():
    assert len(set(tokens("北京暴雨预警")["stem"]) & set(tokens("今天北京下暴雨")["stem"])) == 2


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("buys", "bought"),
        ("fined", "fines"),
        ("Chinese", "China"),
        ("United States", "U.S."),
        ("first-quarter", "Q1"),
        ("stepped down", "resigns"),
        ("café", "cafe"),
        ("#Chile", "Chile"),
        ("harbours", "harbor"),
        ("criticised", "criticizes"),
        ("Kelbro.com", "Kelbro"),
        ("சென்னையில்", "சென்னைக்கு"),
    ],
)
def test_forms_of_one_word_share_a_stem(a, b):
    assert tokens(a)["stem"].tolist() == tokens(b)["stem"].tolist() != [0]


def test_function_words_have_no_stem():
    assert not tokens("of it and not to be")["stem"].any()


def test_may_is_a_modal_or_a_month_by_its_place():
    found = tokens(TEXTS[-1])["kind"].tolist()
    assert (found[1], found[4]) == (kinds.MAYBE, kinds.MONTH)


@pytest.mark.parametrize("senses", ["first", "lesk"])
def test_a_main_verb_gets_a_sense(senses):
    found = Analyser(senses).analyse(["Kelbro Buys Toy Maker"]).tokens
    (sense,) = found["sense"][found["tag"] == VERB]
    assert load_lexicon().label(sense) == "buy.v.01"


@pytest.mark.parametrize("text", TEXTS)
def test_letter_case_changes_no_token(text):
    assert tokens(text.upper()).tobytes() == tokens(text.title()).tobytes()


def test_a_batch_gives_what_its_texts_give_alone():
    batch = Analyser().analyse(TEXTS)
    assert batch.tokens.tobytes() == b"".join(tokens(text).tobytes() for text in TEXTS)
    assert batch.keys.tolist() == [key(text) for text in TEXTS]
    assert len(Analyser().analyse([]).keys) == 0


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Dam bursts in Laos https://t.co/a1", "RT @desk: DAM BURSTS IN LAOS. https://t.co/b2"),
        ("UPDATE 1-Dam bursts", "Dam bursts"),
        ("The dam has burst.#laos #flood", "The dam has burst. #laos #flood"),
        ("@anna @omar Dam bursts in northern Laos", "@lena Dam bursts in northern Laos"),
        ("RT @desk: https://t.co/a1", "https://t.co/a1"),
    ],
)
def test_repeats_share_a_key(a, b):
    assert key(a) == key(b)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Output changes by -2% in May", "Output changes by 2% in May"),
        ("Kelbro raises 1.5 bln", "Kelbro raises 15 bln"),
        ("Kelbro raises $5 mln", "Kelbro raises €5 mln"),
        ("Minister resigns over leak?", "Minister resigns over leak"),
        ("Stocks this week so far 📈", "Stocks this week so far 📉"),
        ("Strong quake hits #Chile", "Strong quake hits #Peru"),
        ("Nice one https://t.co/a1", "Nice one https://t.co/A1"),
        ("@Kelbro Cuts Jobs At Its Main Plant", "@Varnox Cuts Jobs At Its Main Plant"),
        ("@Kelbro shares fall after recall", "@Varnox shares fall after recall"),
        (
            "@Kelbro Your vans broke down again",
            "@Varnox Your vans broke down again",
        ),
        ("via @anna", "via @omar"),
        ("#news", "#breaking"),
        ("...", "!!!"),
    ],
)
def test_different_texts_have_different_keys(a, b):
    assert key(a) != key(b)


def test_a_placeholder_repeats_only_with_its_own_link():
    texts = ["Photo"] * 3 + ["Dam bursts in northern Laos"] * 2
    links = ["https://a.example/1", "https://a.example/2", "https://a.example/1", "a", "b"]
    keys = Analyser().analyse(texts, links=links).keys
    assert keys[0] == keys[2] != keys[1]
    assert keys[3] == keys[4]


def marked(text, mark):
    words = zip(Analyser().words(text), tokens(text)["marks"], strict=True)
    return [word for word, marks in words if marks & mark]


@pytest.mark.parametrize("dots", ["...", " ...", "…", "… https://t.co/a1", "... - Valley Wire"])
def test_a_text_that_breaks_off_is_marked(dots):
    assert marked(f"Dam bursts in northern La{dots}", kinds.CUT) == ["La"]


@pytest.mark.parametrize("text", ["Laos... a dam has burst", "A dam has burst in Laos..!"])
def test_dots_that_are_a_pause_are_no_cut(text):
    assert marked(text, kinds.CUT) == []


def test_the_words_of_an_ending_are_marked():
    assert marked("Dam bursts in northern Laos - Valley Wire", kinds.ENDING) == ["Valley", "Wire"]


def test_a_small_word_alone_in_an_ending_is_a_ticker():
    assert tokens("Exchange halts all trading - ON")["kind"][-1] == kinds.CODE


def test_a_label_that_takes_a_text_back_denies_it():
    assert tokens("DRILL: Dam bursts in Laos")["kind"][0] == kinds.DENIAL
    assert tokens("Drill bursts a pipe in Laos")["kind"][0] != kinds.DENIAL


def test_a_long_text_has_a_bounded_number_of_tokens():
    found = tokens("storm hits coast " * 5000)
    assert len(found) == kinds.MAX_TOKENS
    assert found["kind"][-1] == kinds.REST


def test_the_cache_of_words_is_bounded(monkeypatch):
    monkeypatch.setattr(vocabulary, "_MOST_CHUNKS", 50)
    Analyser().analyse([f"unseen{number}x" for number in range(500)])
    assert len(vocabulary.load_vocabulary()) <= 50


@given(st.lists(st.text(st.characters(), max_size=12) | st.sampled_from(TEXTS), max_size=6))
def test_any_text_has_one_word_for_each_token(parts):
    text = " ".join(parts)
    found = tokens(text)
    assert len(Analyser().words(text)) == len(found)
    assert ((found["stem"] != 0) == (found["kind"] < kinds.NEGATOR)).all()
