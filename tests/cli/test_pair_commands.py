"""`pefhc compare`, `train` and `evaluate`."""

import json
import sys

import pytest

from stream_pefhc.cli.main import main

SAME = ("Kelbro buys Varnox", "Kelbro acquires Varnox")
DIFFERENT = ("Storm kills 3 in Peru", "Storm kills 8 in Peru")


@pytest.fixture
def table(tmp_path):
    def write(*rows, header="label\ttext_a\ttext_b"):
        path = tmp_path / "pairs.tsv"
        path.write_text("\n".join([header, *("\t".join(map(str, row)) for row in rows)]), "utf-8")
        return str(path)

    return write


def lines(capsys):
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_compare_prints_one_json_line(capsys):
    assert main(["compare", *SAME]) == 0
    (line,) = lines(capsys)
    assert line.pop("covered_score") >= line.pop("score") > 0.8
    assert line == {
        "paraphrase": True,
        "covered": True,
        "reasons": ["aligned: buys = acquires", "shared: Kelbro, Varnox"],
    }


def test_compare_keeps_a_line_for_a_bad_row(capsys, table):
    path = table((1, *SAME), (1, "Only one text", ""), (0, *DIFFERENT))
    assert main(["compare", "--pairs", path]) == 1
    out, err = capsys.readouterr()
    assert [json.loads(line)["paraphrase"] for line in out.splitlines()] == [True, False, False]
    assert "pairs.tsv:3: text_b is empty" in err


def test_compare_is_readable_at_a_terminal(capsys, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    main(["compare", DIFFERENT[0] + "\x1b", DIFFERENT[1]])
    out = capsys.readouterr().out
    assert "not a paraphrase" in out
    assert "! number conflict: 3 vs 8" in out
    assert "Storm = Storm" in out
    assert "\x1b" not in out


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["compare", "one"], "give two texts"),
        (["compare", "one", " "], "the second text"),
        (["compare", *SAME, "--model", "absent.json"], "model absent.json"),
        (["train", "pairs.tsv", "-o", "absent/model.json"], "a folder that exists"),
        (["train", "pairs.tsv", "-o", "model.json", "--features", "jacard"], "mean jaccard"),
    ],
)
def test_mistakes_get_a_cause(capsys, words, cause):
    assert main(words) == 2
    assert cause in capsys.readouterr().err


def test_evaluate_gives_the_measures_and_the_worst_errors(capsys, table):
    rows = [(1, *SAME)] * 3 + [(0, *SAME)] + [(1, *DIFFERENT)] * 2 + [(0, *DIFFERENT)] * 4
    assert main(["evaluate", table(*rows), "--errors", "1"]) == 0
    (figures,) = lines(capsys)
    assert list(figures["confusion"].values()) == [3, 1, 2, 4]
    expected = {"accuracy": 0.7, "precision": 3 / 4, "recall": 3 / 5, "f1": 2 / 3}
    expected |= {"specificity": 4 / 5, "negative_predictive_value": 4 / 6}
    expected |= {"average_precision": 3 / 5 * 3 / 4 + 2 / 5 * 5 / 10}
    assert {name: figures[name] for name in expected} == pytest.approx(expected)
    assert [error["error"] for error in figures["errors"]] == ["false merge", "miss"]


def test_evaluate_reports_a_bad_label_and_goes_on(capsys, table):
    assert main(["evaluate", table((0, *DIFFERENT), ("maybe", *SAME))]) == 1
    out, err = capsys.readouterr()
    assert json.loads(out)["precision"] is None
    assert "pairs.tsv:3: the label is 'maybe'" in err


def test_evaluate_scores_grouped_texts(capsys, table):
    rows = [("deal", SAME[0]), ("deal", SAME[1]), ("three", DIFFERENT[0]), ("eight", DIFFERENT[1])]
    assert main(["evaluate", "--groups", table(*rows, header="group\ttext")]) == 0
    assert lines(capsys)[0]["v_measure"] == pytest.approx(1)


def test_a_trained_model_is_used_by_the_other_commands(capsys, table, tmp_path):
    rows = []
    for toll in range(10, 30):
        text = f"Storm kills {toll} in Peru"
        rows += [(1, text, f"Storm kills {toll + 1} in Peru"), (0, text, "Peru elects a president")]
    model = str(tmp_path / "model.json")
    assert main(["train", table(*rows), "-o", model, "--classifier", "maxent"]) == 0
    assert "accuracy" in capsys.readouterr().err
    main(["compare", *DIFFERENT, "--model", model])
    assert lines(capsys)[0]["paraphrase"]


FULL, BARE = "Death toll in Peru landslide rises to 85", "Death toll in Peru landslide rises"


def test_compare_tells_which_text_covers_the_other(capsys):
    main(["compare", FULL, BARE])
    main(["compare", BARE, FULL])
    found = [(line["paraphrase"], line["covered"]) for line in lines(capsys)]
    assert found == [(False, True), (False, False)]


def test_evaluate_scores_relations_by_whether_the_later_text_is_hidden(capsys, table):
    rows = [("covered", FULL, BARE), ("update", BARE, FULL), ("same", *SAME)]
    path = table(*rows, ("different", *DIFFERENT), header="relation\ttext_a\ttext_b")
    assert main(["evaluate", path]) == 0
    assert list(lines(capsys)[0]["confusion"].values()) == [2, 0, 0, 2]


def marked_merges(count):
    """The marks of a desk for which an official confirmation is news, unlike the shipped model."""
    subjects = ["Storm", "Flood", "Strike", "Fire", "Snow", "Outage"]
    places = ["Peru", "Chile", "Nepal", "Kenya", "Japan"]
    texts = [f"{subject} closes schools in {place}" for subject in subjects for place in places]
    wrong = [(0, text, f"{text}, officials say") for text in texts[:count]]
    return wrong + [(1, text, text.replace("closes", "shuts")) for text in texts[:count]]


def test_adapting_learns_from_twenty_pairs_and_keeps_the_rest(capsys, table, tmp_path):
    model = str(tmp_path / "model.json")
    assert main(["train", "--adapt", table(*marked_merges(10)), "-o", model]) == 0
    capsys.readouterr()
    unseen = "Heat closes libraries in Spain", "Heat closes libraries in Spain, officials say"
    main(["compare", *unseen])
    for pair in (unseen, SAME, DIFFERENT, (FULL, BARE)):
        main(["compare", *pair, "--model", model])
    before, after, *others = lines(capsys)
    assert after["covered_score"] < before["covered_score"] - 0.05
    assert [line["covered"] for line in others] == [True, False, True]


def test_adapting_warns_when_it_gains_nothing(capsys, table, tmp_path):
    path = table(*[(1, *SAME), (0, *DIFFERENT)] * 10)
    assert main(["train", "--adapt", path, "-o", str(tmp_path / "model.json")]) == 0
    assert "cross-validation shows no gain" in capsys.readouterr().err


def test_adapting_needs_twenty_pairs(capsys, table, tmp_path):
    path = table(*marked_merges(9))
    assert main(["train", "--adapt", path, "-o", str(tmp_path / "model.json")]) == 2
    assert "at least 20 pairs; there are 18" in capsys.readouterr().err
