import itertools
import re

import pytest

from stream_pefhc.cli.main import main
from stream_pefhc.cli.reproduce import TABLES

ACTORS = ["baker", "pilot", "farmer", "nurse", "sailor", "judge"]
DEEDS = ["paints the old fence", "carries a heavy box", "washes a green bottle", "reads a long map"]
SCENES = list(itertools.product(ACTORS, DEEDS))


def pairs(scenes):
    for (actor, deed), (other, other_deed) in itertools.pairwise(scenes):
        text = f'"Look," the {actor} {deed}'
        yield 1, text, f"Look, a {actor} {deed} today"
        yield 0, text, f"Yesterday one {other} {other_deed} badly"


@pytest.fixture
def corpora(tmp_path):
    """MSRP is as Microsoft publishes it: a byte-order mark, CRLF, and quotes that quote nothing."""
    (tmp_path / "msrp").mkdir()
    for part, scenes in (("train", SCENES[:16]), ("test", SCENES[16:])):
        rows = [f"{label}\t7\t8\t{a}\t{b}\r\n" for label, a, b in pairs(scenes)]
        header = "\ufeffQuality\t#1 ID\t#2 ID\t#1 String\t#2 String\r\n"
        (tmp_path / f"msrp/msr_paraphrase_{part}.txt").write_bytes(
            "".join([header, *rows]).encode()
        )
        rows = [f"{label}\t{a}\t{b}\n" for label, a, b in pairs(scenes)]
        (tmp_path / f"tamil.{part}.tsv").write_text("".join(["label\ttext_a\ttext_b\n", *rows]))
    rows = [
        f"{clip}\t{start} {actor} {deed}\n"
        for clip, (actor, deed) in enumerate(SCENES)
        for start in ("A", "The", "Today a")
    ]
    (tmp_path / "video-descriptions.tsv").write_text("".join(["group\ttext\n", *rows]))
    (tmp_path / "yang-powers-verbs.txt").write_text("buy purchase 4\nswim write 3.5\n")
    (tmp_path / "miller-charles-nouns.txt").write_text("sofa\tcouch\t4\n")
    return tmp_path


def test_every_table_and_the_chart_come_from_the_corpora(corpora, capsys):
    assert main(["reproduce", str(corpora), "--chart", str(corpora / "chart.svg")]) == 0
    out = re.sub(" +", " ", capsys.readouterr().out)
    assert out.count("### ") == len(TABLES)
    assert "| verbs, 0.15 | 75 | 50.0 / 0.0 |" in out
    assert "Of 22 true and 22 false pairs, among 66 sentences." in out
    assert re.search(r"\| WSD, 0.2, all \| 2,633 / 619 \| [12]\d / 0 \| [12]\d / 0 \|", out)
    assert "72 sentences of 24 clips" in out
    assert "| SVM, accuracy | 77.4 | 100.0 | 100.0 |" in out
    assert "Video dataset 2" in (corpora / "chart.svg").read_text()


def test_a_table_without_its_corpus_is_left_out(corpora, capsys):
    (corpora / "video-descriptions.tsv").unlink()
    assert main(["reproduce", str(corpora), "--table", "4.6", "--table", "thresholds"]) == 1
    out, err = capsys.readouterr()
    assert out.count("### ") == 1
    assert "table 4.6 is left out: there is no video-descriptions.tsv" in err


@pytest.mark.parametrize(
    ("file", "table", "place"),
    [("yang-powers-verbs.txt", "thresholds", ":3"), ("tamil.test.tsv", "tamil-3", ":16")],
)
def test_a_bad_row_stops_the_run(corpora, file, table, place, capsys):
    with (corpora / file).open("a") as lines:
        lines.write("perhaps\tone\ttwo\n")
    assert main(["reproduce", str(corpora), "--table", table]) == 2
    assert file + place in capsys.readouterr().err


@pytest.mark.parametrize(
    ("file", "content", "table", "cause"),
    [
        ("miller-charles-nouns.txt", "\n", "thresholds", "it is empty"),
        ("video-descriptions.tsv", "group\ttext\n", "4.6", "no rows"),
        ("video-descriptions.tsv", "group\ttext\n1\tA red kite.\n", "4.5", "English verb"),
    ],
)
def test_a_corpus_with_nothing_to_measure_is_refused(corpora, file, content, table, cause, capsys):
    (corpora / file).write_text(content)
    assert main(["reproduce", str(corpora), "--table", table]) == 2
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["absent"], "is no folder"),
        (["."], "no table has its corpora"),
        ([".", "--chart", "chart.doc"], ".png"),
        ([".", "--chart", "absent/chart.png"], "a folder that exists"),
        ([".", "--seed", "-1"], "--seed"),
    ],
)
def test_a_mistake_is_named_before_any_work(words, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["reproduce", *words]) == 2
    assert cause in capsys.readouterr().err
