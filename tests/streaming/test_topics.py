"""A worker on topics that its users already have."""

import orjson
import pytest

from stream_pefhc.errors import SettingsError
from stream_pefhc.settings import Settings
from stream_pefhc.streaming.topics import output_topics
from tests.feeds import OTHER, REWORDED, STORY
from tests.support.rig import wait_for


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"output_topics": "uniq"}, "cannot hold 'uniq'"),
        ({"output_topics": "unique,unique=b"}, "each wanted output once"),
        ({"output_topics": "unique="}, "cannot name a topic"),
        ({"output_topics": "unique=a,pairs=a"}, "topic a has two uses"),
        ({"input_topic": "a,pefhc.unique"}, "pefhc.unique has two uses"),
        ({"input_topic": "a b"}, "cannot name a topic"),
    ],
)
def test_a_choice_of_topics_that_cannot_work_is_refused(settings, cause):
    with pytest.raises(SettingsError, match=cause):
        output_topics(Settings(**settings))


def test_several_topics_into_named_outputs(open_stream, namespace):
    wire, social, clean = (f"{namespace}-{name}" for name in ("wire", "social", "clean"))
    outputs = f"unique={clean}, verdicts"
    stream = open_stream(
        input_topic=f"{wire},{social}", output_topics=outputs, consumer_group=f"{namespace}-readers"
    )
    stream.create(wire, social)
    headers = [("traceparent", b"00-4bf9"), ("tag", b"\xff"), ("tag", None)]
    stream.send([(STORY.encode(), None, 0, None, headers)], wire)
    worker = stream.start().wait_until_ready()
    wait_for(lambda: stream.committed() == 1)
    stream.send([(REWORDED.encode(),), (OTHER.encode(),)], social)
    wait_for(lambda: stream.committed() == 3)
    assert {v["id"]: v["duplicate_of"] for v in stream.events("verdicts")} == {
        f"{wire}:0:0": None,
        f"{social}:0:0": f"{wire}:0:0",
        f"{social}:0:1": None,
    }
    shown = {message.value.decode(): list(message.headers) for message in stream.messages("unique")}
    assert shown == {STORY: headers, OTHER: []}
    assert OTHER in stream.run("tail", "unique").stdout
    topics = stream.administer(lambda admin: admin.list_topics())
    assert {t for t in topics if namespace in t} == {wire, social, clean, f"{namespace}.verdicts"}
    assert worker.stop() == 0


def test_a_topic_that_is_ahead_does_not_expire_the_partners_of_another(open_stream, namespace):
    fast, slow = f"{namespace}-fast", f"{namespace}-slow"
    stream = open_stream(input_topic=f"{fast},{slow}", window="1h")
    stream.create(fast, slow)

    def post(id, text, minute):
        return (orjson.dumps({"id": id, "text": text, "time": 1_600_000_000 + 60 * minute}),)

    stream.start().wait_until_ready()
    stream.send([post(f"s{n}", f"Notice {n}", n) for n in range(5)], slow)
    wait_for(lambda: stream.committed() == 5)
    hours = [post(f"f{n}", f"Bulletin {n}", 60 * n) for n in range(1, 100)]
    stream.send([post("first", STORY, 5), *hours], fast)
    wait_for(lambda: stream.committed() == 105)
    stream.send([post("second", REWORDED, 6)], slow)
    wait_for(lambda: stream.committed() == 106)
    assert {v["id"]: v["duplicate_of"] for v in stream.events("verdicts")}["second"] == "first"
