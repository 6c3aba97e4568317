import json
import subprocess
import sys

import pytest

from tests.feeds import OTHER, REWORDED, STORY

COMMAND = [sys.executable, "-m", "stream_pefhc", "dedup"]


def lines(result):
    assert "Traceback" not in result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "feed.csv"
    path.write_text(f"ID,Title,Desk\n7,{STORY},north\n8,{OTHER},farm\n9,{REWORDED},sea\n")
    return path


def test_each_kind_of_output(pefhc, table):
    result = pefhc("dedup", table)
    assert [verdict["duplicate_of"] for verdict in lines(result)] == [None, None, "7"]
    assert result.returncode == 0 and "2 new, 1 duplicate" in result.stderr
    assert [row["Desk"] for row in lines(pefhc("dedup", table, "--emit", "unique"))] == [
        "north",
        "farm",
    ]
    assert [pair["match_id"] for pair in lines(pefhc("dedup", table, "--emit", "pairs"))] == ["7"]
    assert [group["size"] for group in lines(pefhc("dedup", table, "--emit", "groups"))] == [2]


def test_empty_input_is_no_error(pefhc):
    result = pefhc("dedup", "-")
    assert (result.returncode, result.stdout) == (0, "")


def test_a_bad_row_or_file_is_named_and_the_rest_goes_on(pefhc, tmp_path):
    path = tmp_path / "feed.jsonl"
    path.write_text(f'{{"text": "{STORY}"}}\n{{"text": \n{{"text": "{STORY}"}}\n')
    result = pefhc("dedup", path)
    assert (result.returncode, len(lines(result))) == (1, 2) and "feed.jsonl:2" in result.stderr
    result = pefhc("dedup", tmp_path / "absent.txt", path)
    assert (result.returncode, len(lines(result))) == (2, 2) and "absent.txt" in result.stderr


def test_a_pipe_is_answered_line_by_line_and_may_be_closed_early():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*COMMAND, "-"], text=True, **pipes) as process:
        for text, status in ((STORY, "new"), (REWORDED, "duplicate")):
            print(text, file=process.stdin, flush=True)
            assert json.loads(process.stdout.readline())["status"] == status
        process.stdout.close()
        print(OTHER, file=process.stdin, flush=True)
        assert (process.wait(60), process.stderr.read()) == (0, "")


def test_scheduled_runs_remember_each_other(pefhc, table, redis_url, namespace):
    def run(*words, **options):
        place = {"PEFHC_REDIS_URL": redis_url, "PEFHC_NAMESPACE": namespace}
        return lines(pefhc("dedup", "--redis", *words, **options, **place))

    assert len(run(table, "--emit", "unique")) == 2
    assert run(table, "--emit", "unique") == []
    text = "Glacier survey finds rapid thinning in the Andes"
    assert [run("-", input=text)[0]["status"] for _ in range(2)] == ["new", "duplicate"]
    forgotten = pefhc("forget", "8", "--redis-url", redis_url, "--namespace", namespace)
    assert forgotten.returncode == 0
    assert run("-", input=OTHER)[0]["status"] == "new"


def test_a_misspelt_variable_is_an_error_with_a_suggestion(pefhc):
    result = pefhc("dedup", "-", PEFHC_WINDOWS="1h")
    assert result.returncode == 2 and "did you mean PEFHC_WINDOW?" in result.stderr


def test_files_may_each_number_their_own_rows(pefhc, table, tmp_path):
    second = tmp_path / "second.csv"
    second.write_text(f"id,title\n8,Ferry fares rise\n1,{OTHER}\n1,Bus fares fall\n7,{STORY}\n")
    result = pefhc("dedup", table, second)
    assert [verdict["duplicate_of"] for verdict in lines(result)[3:5]] == [None, "8"]
    assert "7 records" in result.stderr and "--id-field none" in result.stderr
    assert "3 new, 2 duplicate, 1 replayed, 1 edited" in result.stderr


def test_a_closed_standard_input_is_explained():
    result = subprocess.run(["sh", "-c", '"$@" - <&-', "sh", *COMMAND], capture_output=True)
    assert result.returncode == 2 and b"stdin: it is closed" in result.stderr


def test_a_report_gives_the_reasons_of_the_pairs_that_it_shows(pefhc, table, tmp_path):
    (pair,) = lines(pefhc("dedup", table, "--emit", "pairs"))
    pefhc("dedup", table, "--report", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    assert pair["reasons"] and all(reason in page for reason in pair["reasons"])
