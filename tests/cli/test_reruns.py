"""`pefhc dedup --redis`, `forget` and `correct`, run one after another on one state."""

import json
import os
import signal
import subprocess
import sys
import time

import pytest

from stream_pefhc import Deduplicator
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
    results = Deduplicator().add_many(TEXTS.splitlines())
    assert texts(again) == [result.text for result in results if result.status == "new"]


@pytest.mark.parametrize(("ending", "again"), [(signal.SIGINT, []), (signal.SIGKILL, [REWORDED])])
def test_a_live_pipe_has_told_its_last_line_unless_it_was_killed(
    shell, redis_url, namespace, ending, again
):
    command = [sys.executable, "-m", "stream_pefhc", *UNIQUE, "-"]
    command += ["--redis-url", redis_url, "--namespace", namespace]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as live:
        for text in (OTHER, STORY):
            print(text, file=live.stdin, flush=True)
            assert text in live.stdout.readline()
            time.sleep(1.1)
        live.send_signal(ending)
        live.wait(60)
    assert texts(shell("pefhc UNIQUE b.txt", b=f"{OTHER}\n{REWORDED}")) == again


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
