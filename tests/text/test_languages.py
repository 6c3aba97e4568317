import itertools

import pytest

from stream_pefhc.text import cues, kinds, thesaurus, wordlists
from stream_pefhc.text.analysis import Analyser
from stream_pefhc.text.frequencies import load_frequencies
from stream_pefhc.text.packing import identities


def tokens(text):
    return Analyser().analyse([text]).tokens


def token(text, word):
    return tokens(text)[Analyser().words(text).index(word)]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "Banco del Valle buys a stake in a rival"),
        ("en", "Kelbro Varnox FRN"),
        ("de", "Hochwasser zerstört Eisenbahnbrücke"),
        ("fr", "La crue emporte un pont"),
        ("es", "La riada se lleva un puente"),
        ("pt", "Cheia destrói uma ponte no norte"),
        ("it", "La piena travolge un ponte"),
        ("nl", "Hoogwater verwoest een brug"),
        ("pl", "Powódź zniszczyła most"),
        ("tr", "Sel bir köprüyü yıktı"),
        ("id", "Banjir merusak jembatan"),
        ("ru", "Паводок разрушил мост"),
        ("uk", "Повінь зруйнувала міст у селі"),
        ("ar", "الفيضان يدمر جسرا في الشمال"),
        ("fa", "سیل یک پل را ویران کرد"),
        ("hi", "बाढ़ में पुल बहा"),
        ("zh", "洪水冲毁Kelbro大桥"),
        ("ja", "洪水で橋が流される"),
        ("ko", "홍수로 다리 붕괴"),
        ("th", "น้ำท่วมสะพาน"),
        ("und", "წყალდიდობამ ხიდი დაანგრია"),
    ],
)
def test_a_text_is_read_in_its_language(language, text):
    sentences, (words,) = Analyser().analyse_with_words([text])
    assert words.language == language
    assert {bool(marks & kinds.FOREIGN_TEXT) for marks in sentences.tokens["marks"]} == {
        language != "en"
    }


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Die Straße bleibt gesperrt", "Die Strassen bleiben gesperrt"),
        ("Die Brücke in München fällt", "Die Bruecke in Muenchen fällt"),
        ("L'économie du pays recule", "Les economies du pays reculent"),
        ("Учёные нашли самолёт", "Ученые нашли самолеты"),
        ("أزمة في المحطة الكبرى", "ازمه بالمحطه الكبري"),
        ("حريق في مصنع", "حريق بمصنع"),
        ("颱風登陸廣東", "台风登陆广东"),
        ("İzmir ve çevresinde kar yağdı", "Izmir ve çevresinde kar yağdı"),
        ("Kelbro'da faiz yüzde 45'e çıktı", "Kelbro için faiz yüzde 45 çıktı"),
        ("정부가 예산을 발표", "정부는 예산 발표"),
    ],
)
def test_variants_and_inflections_share_their_stems(a, b):
    assert [*filter(None, tokens(a)["stem"])] == [*filter(None, tokens(b)["stem"])]


@pytest.mark.parametrize(
    ("frame", "a", "b"),
    [
        ("La policía busca a {} en la ciudad", "Kelbro", "Kelbra"),
        ("انفجار في {}", "بيروت", "يروت"),
    ],
)
def test_stemming_keeps_names_apart(frame, a, b):
    assert token(frame.format(a), a)["stem"] != token(frame.format(b), b)["stem"]


@pytest.mark.parametrize(
    ("text", "common", "rare"),
    [
        ("Die Regierung besucht Talheim", "Regierung", "Talheim"),
        ("Правительство посетило Кельбро", "Правительство", "Кельбро"),
        ("அரசு மலையூரில் ஆய்வு", "அரசு", "மலையூரில்"),
        ("政府考察鹭屿", "政", "鹭"),
    ],
)
def test_a_word_weighs_by_its_rarity_on_the_english_scale(text, common, rare):
    english = int(token("The government visits Talheim", "government")["weight"])
    assert abs(int(token(text, common)["weight"]) - english) < 40
    assert token(text, rare)["weight"] > 190


@pytest.mark.parametrize(
    ("text", "word", "kind"),
    [
        ("Tämä silta on suljettu", "on", kinds.FOREIGN),
        ("Tämä silta ei ole suljettu", "ei", kinds.NEGATOR),
        ("Die Stadt erwägt eine Sperrung", "erwägt", kinds.HEDGE),
        ("Die Zahl der Unfälle nimmt ab", "ab", kinds.SCRIPT),
        ("Die Brücke ist ab Montag gesperrt", "ab", kinds.FOREIGN),
        ("Мост закроют в марте", "марте", kinds.MONTH),
        ("La France ferme un pont", "France", kinds.SCRIPT),
        ("大桥可能关闭", "可能", kinds.MAYBE),
        ("大桥不关闭", "不", kinds.NEGATOR),
        ("非洲大桥关闭", "非洲", kinds.SCRIPT),
        ("橋は閉鎖しません", "ません", kinds.NEGATOR),
    ],
)
def test_a_word_has_its_kind_in_its_language(text, word, kind):
    assert token(text, word)["kind"] == kind


@pytest.mark.parametrize(
    ("frame", "a", "b"),
    [
        ("Der Preis für Weizen {}", "steigt", "sinkt"),
        ("Die Zahl der Unfälle nimmt {}", "zu", "ab"),
        ("Les prix du blé {}", "augmentent", "baissent"),
        ("Los precios del trigo {}", "suben", "bajan"),
        ("Цены на пшеницу {}", "выросли", "упали"),
        ("{} أسعار القمح", "ارتفاع", "انخفاض"),
        ("小麦价格{}", "上漲", "下跌"),
        ("小麦の価格が{}", "上昇", "下落"),
    ],
)
def test_opposites_are_on_two_sides_of_a_line(frame, a, b):
    first, second = (identities(token(frame.format(w), w).tobytes())[0] for w in (a, b))
    assert any(
        first in one and second in other
        for entry in thesaurus.entries()
        for one, other in itertools.permutations(entry.sides, 2)
    )


def test_no_word_is_its_own_opposite():
    lines = [
        line for code in wordlists.languages() for _, line in wordlists.lines("thesaurus", code)
    ]
    assert not [
        line
        for line, entry in zip(lines, thesaurus.entries(), strict=True)
        if any(one & other for one, other in itertools.combinations(entry.sides, 2))
    ]


def test_the_table_of_frequencies_has_every_folder():
    assert load_frequencies().codes == wordlists.languages()


@pytest.mark.parametrize("code", wordlists.languages())
def test_every_list_can_match_a_cleaned_text(code):
    assert all(hasattr(cues, cue) for cue in wordlists.words("cues", code))
    for kind, words in wordlists.words("kinds", code).items():
        assert hasattr(kinds, kind)
        assert [word.casefold() for word in words] == words
    for name in ("thesaurus", "dressing"):
        for _, line in wordlists.lines(name, code):
            assert "pattern: " in line or line == line.casefold()
