"""`pefhc produce` and `pefhc tail`, and each command without its broker."""

import socket
import subprocess

import orjson
import pytest

from tests.support.rig import PEFHC, Stream
from tests.support.servers import HOST


@pytest.fixture
def closed_port():
    """Ours, so that nothing else can be listening there."""
    with socket.socket() as held:
        held.bind((HOST, 0))
        yield held.getsockname()[1]


@pytest.mark.parametrize(
    "words", [["worker", "--http-port=0"], ["produce", "-"], ["tail", "pairs"]]
)
def test_an_unreachable_broker_is_named(words, closed_port):
    done = Stream(broker=f"{HOST}:{closed_port}", retry_for=1).run(*words)
    assert done.returncode == 2
    assert f"cannot use Kafka at {HOST}:{closed_port}" in done.stderr.splitlines()[-1]
    assert "Traceback" not in done.stderr


def test_a_bad_row_is_reported_and_the_rest_is_sent(open_stream, tmp_path):
    stream, path = open_stream(), tmp_path / "feed.jsonl"
    path.write_text(
        '{"id": "a", "text": "Rain"}\n{"id": "b", "text": 1}\n{"id": "c", "text": "Sun"}'
    )
    done = stream.run("produce", path)
    assert done.returncode == 1
    assert "feed.jsonl:2: " in done.stderr and "2 sent" in done.stderr
    assert set(stream.versions("sentences")) == {"a", "c"}


def test_a_rate_spreads_the_records(open_stream):
    stream = open_stream(partitions=1)
    text = "".join(f"Report number {n}\n" for n in range(51))
    assert stream.run("produce", "-", "--rate=100", input=text).returncode == 0
    sent = [message.timestamp for message in stream.messages("sentences")]
    assert len(sent) == 51 and sent[-1] - sent[0] >= 380


def test_tail_stops_at_the_end_at_a_count_or_when_idle(open_stream):
    stream = open_stream(partitions=1)
    missing = stream.run("tail", "pairs")
    assert missing.returncode == 2 and "has no topic" in missing.stderr
    stream.send([(b"one",), (None, b"gone"), (b"two",), (b"three",)])
    assert stream.run("tail", "pairs").stdout == ""
    assert stream.run("tail", "sentences").stdout == "one\ntwo\nthree\n"
    assert stream.run("tail", "sentences", "-n", 2).stdout == "one\ntwo\n"
    assert stream.run("tail", "sentences", "--idle=1s").stdout == "one\ntwo\nthree\n"


def test_a_pipe_is_sent_and_followed_as_it_comes(open_stream):
    stream = open_stream()
    options = {"env": stream.environment(), "text": True}
    with (
        subprocess.Popen(
            [*PEFHC, "tail", "sentences", "-n2"], stdout=subprocess.PIPE, **options
        ) as tail,
        subprocess.Popen([*PEFHC, "produce", "-"], stdin=subprocess.PIPE, **options) as produce,
    ):
        try:
            for id in "ab":
                print(f'{{"id": "{id}", "text": "Rain"}}', file=produce.stdin, flush=True)
                assert orjson.loads(tail.stdout.readline())["id"] == id
            assert tail.wait(30) == 0
        finally:
            tail.kill()
