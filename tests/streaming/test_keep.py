"""The user's own fields reach every event, from files, Kafka and Python."""

import json

import pandas as pd
import pytest

from stream_pefhc import Deduplicator
from stream_pefhc.cli.main import main
from tests.feeds import STORY
from tests.support.rig import wait_for

POSTS = [{"id": id, "text": STORY, "url": f"/{id}", "by": {"desk": n}} for n, id in enumerate("ab")]
KEEP = "url, by.desk"
FIRST, SECOND = {"url": "/a", "by.desk": 0}, {"url": "/b", "by.desk": 1}


def check(verdicts, pairs, groups, stories):
    assert {v["id"]: v["fields"] for v in verdicts} == {"a": FIRST, "b": SECOND}
    assert [(pair["match_fields"], pair["fields"]) for pair in pairs] == [(FIRST, SECOND)]
    assert groups[-1]["representative"]["fields"] == groups[-1]["wordings"][0]["fields"] == FIRST
    (fact,) = stories[-1]["facts"]
    assert fact["fields"] == {"a": FIRST, "b": SECOND}[fact["id"]]


@pytest.mark.parametrize("name", ["a.jsonl", "a.parquet"])
def test_from_a_file(name, tmp_path, capsys):
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, POSTS)))
    pd.DataFrame(POSTS).to_parquet(tmp_path / "a.parquet")

    def events(kind):
        assert main(["dedup", str(tmp_path / name), "--keep", KEEP, "--emit", kind]) == 0
        return list(map(json.loads, capsys.readouterr().out.splitlines()))

    check(*map(events, ("verdicts", "pairs", "groups", "stories")))


@pytest.mark.parametrize("make", [list, pd.DataFrame])
def test_from_python(make):
    window = Deduplicator(keep=KEEP)
    results = window.add_many(make(POSTS))
    verdicts = [{"id": result.id, "fields": result.fields} for result in results]
    check(verdicts, results[1].pairs, window.groups(), window.stories())


def test_through_kafka_and_a_restart(open_stream):
    """The second worker has the first record's fields only from Redis."""
    stream = open_stream(keep=KEEP, partitions=1)
    for count, post in enumerate(POSTS, 1):
        worker = stream.start().wait_until_ready()
        stream.send([(json.dumps(post).encode(),)])
        wait_for(lambda count=count: stream.committed() == count)
        assert worker.stop() == 0
    check(*map(stream.events, ("verdicts", "pairs", "groups", "stories")))
