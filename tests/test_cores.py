import contextlib
import json
import os
import random
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from stream_pefhc import cores
from stream_pefhc.cores import Twin, spread
from tests.feeds import news

COMMAND = [sys.executable, "-m", "stream_pefhc", "dedup"]
on_two_cores = pytest.mark.skipif(
    sys.platform != "linux" or cores.core_count() < 2, reason="needs two cores of Linux"
)


def is_running(process):
    with contextlib.suppress(OSError):
        return bool(Path(f"/proc/{process}/cmdline").read_bytes())
    return False


def test_two_threads_share_the_parts_and_the_results_keep_their_order(monkeypatch):
    monkeypatch.setattr(cores, "core_count", lambda: 2)
    both = threading.Barrier(2, timeout=10)
    assert spread(lambda part: (both.wait(), -part)[1], range(6)) == [0, -1, -2, -3, -4, -5]


@pytest.mark.parametrize("in_the_caller", [True, False])
def test_a_failure_is_raised_only_when_both_threads_have_stopped(monkeypatch, in_the_caller):
    monkeypatch.setattr(cores, "core_count", lambda: 2)
    both, caller, ended = threading.Barrier(2, timeout=10), threading.get_ident(), []

    def work(part):
        both.wait()
        if (threading.get_ident() == caller) == in_the_caller:
            raise KeyboardInterrupt
        time.sleep(0.05)
        ended.append(part)

    with pytest.raises(KeyboardInterrupt):
        spread(work, range(2))
    assert len(ended) == 1


@on_two_cores
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_twin_answers_from_another_process_until_it_fails():
    twin = Twin(lambda number: (os.getpid(), 6 // number))
    twin.ask(2)
    process, answer = twin.answer()
    assert answer == 3 and process != os.getpid()
    for number in (0, 1):
        twin.ask(number)
        assert twin.answer() is None
    del twin
    assert not is_running(process)


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """Five batches, with deletes, edits, a bad line and another language among them."""
    chance = random.Random(0)
    words = ["".join(chance.choices("abdeiklmnorstu", k=7)) for _ in range(5000)]
    texts = [" ".join(chance.choices(words, k=4)) for _ in range(9000)]
    texts[::18] = [each.text for each in news(500)]
    rows = [{"id": str(at), "text": text} for at, text in enumerate(texts)]
    for at in range(4100, 9000, 700):
        rows[at] = {"delete": {"status": {"id_str": rows[at - 3]["id"]}}}
        rows[at + 1] = {"id": rows[at - 5]["id"], "text": f"Der Hafen bleibt {at} Tage gesperrt"}
        rows[at + 2] |= {"text": rows[at - 9]["text"] + " - Harbour Post", "source": "Harbour Post"}
    path = tmp_path_factory.mktemp("cores") / "large.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in rows) + '{"text": \n')
    return path


def twin_of(process):
    """Reads output, so that the command can go on, until the command has forked."""
    read, children = b"", Path(f"/proc/{process.pid}/task/{process.pid}/children")
    while not read or not (twins := children.read_text().split()):
        read += (more := process.stdout.read1(20_000))
        assert more
    return int(twins[0]), read


@on_two_cores
def test_the_output_is_the_same_on_one_core_on_two_and_if_the_twin_dies(large):
    command, first = [*COMMAND, large, large.with_name("absent")], min(os.sched_getaffinity(0))
    one = subprocess.run(["taskset", "-c", str(first), *command], capture_output=True)
    two = subprocess.run(command, capture_output=True)
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        twin, read = twin_of(process)
        os.kill(twin, signal.SIGKILL)
        assert read + process.stdout.read() == two.stdout == one.stdout
    assert one.returncode == two.returncode == 2 and one.stdout.count(b"\n") > 8900


@on_two_cores
def test_the_twin_ends_with_a_command_that_is_killed(large):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, large, "--fast"], **pipes) as process:
        twin, _ = twin_of(process)
        process.kill()
        assert b"Traceback" not in process.communicate(timeout=30)[1]
    deadline = time.monotonic() + 30
    while is_running(twin):
        assert time.monotonic() < deadline
        time.sleep(0.05)
