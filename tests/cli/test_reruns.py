"""`pefhc dedup --redis`, `forget` and `correct`, run one after another on one state."""

import json
import os
import subprocess
import sys

import pytest

from tests.feeds import OTHER, REWORDED, STORY, feed

TEXTS = "".join(f"{record.text}\n" for record in feed(700))
UNIQUE = ("dedup", "--redis", "--emit", "unique", "--quiet")


@pytest.fixture
def shell(redis_url, namespace, tmp_path):
    """Runs a line of the shell, in which `pefhc` works on this test's state."""
    place = {"PEFHC_REDIS_URL": redis_url, "PEFHC_NAMESPACE": namespace}
    (tmp_path / "in.txt").write_text(TEXTS)

    def run(line, **files):
        for name, text in files.items():
            (tmp_path / f"{name}.txt").write_text(text)
        line = line.replace("pefhc", f"{sys.executable} -m stream_pefhc")
        line = line.replace("UNIQUE", " ".join(UNIQUE))
        options = {"capture_output": True, "text": True, "cwd": tmp_path}
        result = subprocess.run(["sh", "-c", line], env=os.environ | place, **options)
        assert "Traceback" not in result.stderr
        result.events = [json.loads(each) for each in result.stdout.splitlines()]
        return result

    return run


def texts(result):
    return [event["text"] for event in result.events]


@pytest.mark.parametrize(
    "failure",
    [
        "cat in.txt | pefhc UNIQUE - > /dev/full",
        "cat in.txt | pefhc UNIQUE - | head -1",
        "pefhc UNIQUE in.txt absent.txt",
    ],
)
def test_what_a_failed_run_read_comes_out_of_the_next(shell, failure):
    shell(failure)
    again = shell("cp in.txt retry.txt; pefhc UNIQUE retry.txt")
    assert texts(again) == texts(shell("pefhc dedup --emit unique in.txt")) != []


def test_each_day_has_its_own_generated_ids_and_forget_removes_one(shell):
    (first,) = shell("pefhc dedup --redis news.txt", news=STORY).events
    (second,) = shell("pefhc dedup --redis news.txt", news=REWORDED).events
    assert second["duplicate_of"] == first["id"] != second["id"]
    assert first["id"].startswith("news.txt:1@")
    forgotten = shell(f"pefhc forget {first['id']} absent")
    assert "Deleted 1." in forgotten.stderr and "Not found: 'absent'" in forgotten.stderr
    assert texts(shell("pefhc UNIQUE news.txt; pefhc UNIQUE news.txt")) == [REWORDED]


def lines(*pairs):
    return "".join(f"{json.dumps({'id': id, 'text': text})}\n" for id, text in pairs)


def test_a_file_with_an_edit_is_a_replay_and_a_later_one_can_undo_it(shell):
    both = shell("pefhc UNIQUE a.txt; pefhc UNIQUE a.txt", a=lines(("1", STORY), ("1", OTHER)))
    assert texts(both) == [STORY, OTHER]
    undone = shell("pefhc UNIQUE b.txt", b=lines(("1", STORY), ("2", REWORDED), ("3", OTHER)))
    assert texts(undone) == [STORY, OTHER]


def test_a_correction_is_written_by_the_next_run_and_lasts(shell):
    shell("pefhc UNIQUE a.txt", a=lines(("1", STORY), ("2", REWORDED)))
    assert shell("pefhc correct 2 --new").events[0]["status"] == "new"
    assert shell("pefhc UNIQUE - < /dev/null").events == [{"id": "2", "text": REWORDED}]
    assert [v["status"] for v in shell("pefhc dedup --redis a.txt").events] == ["new", "new"]
    refused = shell("pefhc correct 2 --duplicate-of 9")
    assert refused.returncode == 2 and "'9'" in refused.stderr
