import os
import sys
from pathlib import Path

import pytest

from stream_pefhc.cli.main import main
from stream_pefhc.errors import SettingsError
from stream_pefhc.output.files import OutputFile, check_standard_output

TABLE = "id,text\n1,Oil falls\n"
PAGE = "<!doctype html><title>stream-pefhc</title>"


@pytest.fixture(autouse=True)
def _in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("jan.csv", "feb.csv"):
        Path(name).write_text(TABLE)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("dedup --report jan.csv feb.csv", "not a report from pefhc"),
        ("dedup --report jan.csv ./jan.csv", "one of the inputs"),
        ("dedup --report link.html jan.csv", "one of the inputs"),
        ("train -o jan.csv feb.csv", "not a model from pefhc"),
        ("reproduce . --chart link.png", "not a chart from pefhc"),
    ],
)
def test_no_command_replaces_a_users_file(words, cause, capsys):
    Path("link.html").hardlink_to("jan.csv")
    Path("link.png").symlink_to("jan.csv")
    assert main(words.split()) == 2
    assert cause in capsys.readouterr().err
    assert Path("jan.csv").read_text() == TABLE


def test_a_report_replaces_an_earlier_one_unless_the_run_fails(capsys):
    assert main(["dedup", "jan.csv", "--report", "page.html"]) == 0
    Path("page.html").write_bytes(earlier := Path("page.html").read_bytes() + b"earlier")
    assert main(["dedup", "jan.csv", "absent.csv", "--report", "page.html"]) == 2
    assert Path("page.html").read_bytes() == earlier
    assert main(["dedup", "feb.csv", "--report", "page.html"]) == 0
    assert not Path("page.html").read_bytes().endswith(b"earlier")


def test_a_write_that_fails_leaves_the_earlier_file_and_nothing_else():
    Path("page.html").write_text(PAGE)
    output = OutputFile(Path("page.html"), "--report", "report")
    with pytest.raises(SettingsError, match="No space left"), output.replacing() as draft:
        draft.write_text("half")
        raise OSError(28, os.strerror(28))
    assert Path("page.html").read_text() == PAGE
    assert {path.name for path in Path().iterdir()} == {"jan.csv", "feb.csv", "page.html"}


def test_a_link_and_a_private_mode_survive():
    Path("page.html").write_text(PAGE)
    Path("page.html").chmod(0o600)
    Path("latest.html").symlink_to("page.html")
    with OutputFile(Path("latest.html"), "--report", "report").replacing() as draft:
        draft.write_text("new")
    assert Path("latest.html").is_symlink()
    assert (Path("page.html").read_text(), Path("page.html").stat().st_mode & 0o77) == ("new", 0)


def test_output_appended_to_an_input_is_refused(monkeypatch):
    with Path("jan.csv").open("a") as appended:
        monkeypatch.setattr(sys, "stdout", appended)
        check_standard_output(["feb.csv", "absent.csv"])
        with pytest.raises(SettingsError, match=r"jan\.csv, an input"):
            check_standard_output(["feb.csv", "jan.csv"])
