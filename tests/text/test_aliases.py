import pytest

from stream_pefhc.errors import SettingsError
from stream_pefhc.text import aliases, kinds
from stream_pefhc.text.aliases import read_aliases
from stream_pefhc.text.analysis import Analyser

FILE = """\
# Companies
Kelbro Motors = KLB, "Kelbro, Inc.", 凯博汽车, Кельбро
Varnox = $CAT, #vx  # a ticker that is also a word

Talheim 04 = die Biber, the Beavers
"""


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "names.txt"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_aliases(path)

    return read


def stems(text, names):
    return Analyser(aliases=names).analyse([text]).tokens["stem"].tolist()


@pytest.mark.parametrize(
    ("frame", "a", "b"),
    [
        ("{} recalls its vans", "Kelbro Motors", "KLB"),
        ("{} recalls its vans", "Kelbro, Inc", "$klb"),
        ("{} recalls its vans", "Varnox", "$CAT"),
        ("{}宣布召回货车", "Kelbro Motors", "凯博汽车"),
        ("Суд оштрафовал {} за задержки", "Kelbro Motors", "Кельбро"),
        ("Am Abend gewinnen {} das Spiel", "Talheim 04", "die Biber"),
    ],
)
def test_two_names_of_one_thing_are_one_token(read, frame, a, b):
    assert stems(frame.format(a), read(FILE)) == stems(frame.format(b), read(FILE))
    assert stems(frame.format(a), read("")) != stems(frame.format(b), read(""))


def test_a_name_written_as_a_tag_matches_only_a_tag(read):
    assert stems("The cat is found", read(FILE)) == stems("The cat is found", read(""))


def test_an_alias_is_a_name_and_is_shown_as_it_was_written(read):
    sentences, (words,) = Analyser(aliases=read(FILE)).analyse_with_words(["The Beavers win again"])
    assert (words[:][0], sentences.tokens["kind"][0]) == ("The Beavers", kinds.PROPER)


def test_layout_and_order_change_nothing(read):
    plain = read("a1 = b1, c1\nd1 = e1\n")
    assert read("\ufeffD1\t=\tE1,\r\n\r\na1=c1\r\n#note\r\nA1 = b1 ") == plain
    assert read("a1 = b1\nd1 = e1, c1").fingerprint != plain.fingerprint


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a1 = b1\nKLB,Kelbro", "line 2: write a name, then '='"),
        ("Kelbro =", "line 1: write a name"),
        ("Kelbro = KLB; KB", "line 1: write a name"),
        ("Kelbro = ???", "line 1: '\\?\\?\\?': a name needs a letter"),
        ("Kelbro = KB\nKarbo = kb", "line 2: 'kb' already stands for 'kelbro' on line 1"),
        ("a1 = b1\nMüller = M1".encode("latin-1"), "line 2: not UTF-8"),
        ("a1 = b1\n" * (aliases.MAX_BYTES // 8 + 1), "bytes at most"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_a_bad_file_is_refused_with_its_line(read, content, message):
    with pytest.raises(SettingsError, match=f"names.txt.*{message}"):
        read(content)


def test_a_missing_file_is_named():
    with pytest.raises(SettingsError, match=r"nowhere\.txt: cannot read the aliases"):
        read_aliases("nowhere.txt")
