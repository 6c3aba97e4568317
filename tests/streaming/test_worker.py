"""One worker on a calm day, and on bad input."""

import asyncio
import signal
from pathlib import Path

import orjson
from aiokafka import AIOKafkaProducer, TopicPartition
from aiokafka.admin import AIOKafkaAdminClient, NewTopic, RecordsToDelete
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType

from stream_pefhc.streaming.connection import connect
from stream_pefhc.streaming.topics import topic_name
from tests.published import assert_valid
from tests.support.rig import wait_for

SAMPLE = Path(__file__).parents[2] / "examples" / "sample.jsonl"
FERRY = "Harbour ferry resumes service after storm damage is repaired"
BRIDGE = "Council approves a footbridge over the canal at Millbrook"


def record(id, text, **fields):
    return orjson.dumps({"id": id, "text": text, **fields}), id.encode()


def lines(done):
    assert done.returncode == 0, done.stderr
    return [orjson.loads(line) for line in done.stdout.splitlines()]


def verdict_of(stream, id):
    return wait_for(lambda: [v for v in stream.events("verdicts") if v["id"] == id])[-1]


def with_client(stream, kind, use, **options):
    async def call():
        async with connect(kind, stream.settings, **options) as client:
            return await use(client)

    return asyncio.run(call())


def test_the_stream_agrees_with_the_embedded_run(open_stream, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    stream = open_stream(partitions=1, regroup_every=0)
    assert stream.run("produce", SAMPLE).returncode == 0
    worker = stream.start().wait_until_ready()
    verdicts = lines(stream.run("dedup", SAMPLE))
    assert lines(stream.run("tail", "verdicts", "--count", len(verdicts))) == verdicts
    assert worker.stop() == 0
    assert stream.committed() == len(verdicts)
    pairs = lines(stream.run("tail", topic_name(stream.settings, "pairs")))
    assert pairs and pairs == lines(stream.run("dedup", SAMPLE, "--emit=pairs"))
    assert [orjson.loads(m.key) for m in stream.messages("pairs")] == [
        [pair["match_id"], pair["id"]] for pair in pairs
    ]
    sent = {message.key: message.value for message in stream.messages("sentences")}
    new = [verdict["id"].encode() for verdict in verdicts if verdict["status"] == "new"]
    assert [(m.key, m.value) for m in stream.messages("unique")] == [(id, sent[id]) for id in new]
    groups = {verdict["group"] for verdict in verdicts if verdict["status"] == "duplicate"}
    assert set(stream.versions("groups")) == groups
    assert not list(tmp_path.iterdir())
    for schema in ("verdict", "pair", "group"):
        assert_valid(schema, stream.events(f"{schema}s"))

    stream.start()
    stream.send([record("again", verdicts[-1]["text"])])
    assert verdict_of(stream, "again")["group"] == verdicts[-1]["group"]
    assert len(stream.messages("verdicts")) == len(verdicts) + 1


def test_stats_metrics_health_and_topics(open_stream):
    stream = open_stream()
    worker = stream.start().wait_until_ready()
    stream.send(
        [(*record(f"f{n}", FERRY), 0) for n in range(4)] + [record("b", BRIDGE), (b"\xff",)]
    )
    wait_for(lambda: [s for s in stream.events("stats") if s["last_regrouping"] and not s["lag"]])
    history = stream.events("stats")
    assert_valid("stats", history)
    stats = history[-1]
    counts = {"records": 5, "duplicates": 3, "rejected": 1, "skipped": 0, "deleted": 0}
    counts |= {"edited": 0, "revised": 0, "missed": 0}
    assert stats["total"] == counts | {"pairs": len(stream.messages("pairs"))}
    assert sum(each["recent"]["records"] for each in history) == 5
    assert any(each["latency_ms"] for each in history)
    assert (stats["status"], stats["partitions"], stats["window_size"]) == ("ok", [0, 1], 5)
    assert stats["growing"] == [{"group": "f0", "text": FERRY, "added": 3}]

    metrics = worker.metrics()
    assert {name: metrics[f"pefhc_{name}_total"] for name in counts} == counts
    assert metrics["pefhc_window_size"] == 5
    assert metrics["pefhc_growing_group_added"] == 3
    assert metrics["pefhc_last_regrouping_number"] == stats["last_regrouping"]["number"]
    assert worker.get("/health")[0] == 200
    assert worker.get("/")[0] == 404
    assert f"serving http://127.0.0.1:{worker.port}/health" in worker.log

    groups = ConfigResource(ConfigResourceType.TOPIC, topic_name(stream.settings, "groups"))
    (answer,) = with_client(stream, AIOKafkaAdminClient, lambda a: a.describe_configs([groups]))
    config = {entry[0]: entry[1] for entry in answer.resources[0][4]}
    assert config["cleanup.policy"] == "compact,delete"


def test_bad_messages_are_rejected_and_the_stream_goes_on(open_stream):
    stream = open_stream(partitions=1)
    bad = [
        b"\xff\xfe not UTF-8",
        b'{"id": "cut", "text": "cut sho',
        b'{"id": "half", "text": "half a pair \\ud83d"}',
        b'{"id": "nul", "text": "a\\u0000b"}',
        b'{"id": "type", "text": 12}',
        b'{"text": ' + b"[" * 100_000,
        orjson.dumps({"id": "long", "text": "word " * 1_000_000}),
    ]
    stream.send([(value,) for value in bad])
    key_like = f"{stream.settings.namespace}:meta"
    stream.send([record(key_like, "Prices rise by " + "9" * 5000 + " percent")])
    for codec in ("gzip", "snappy", "lz4", "zstd"):
        stream.send([record(codec, FERRY, padding="x" * 1000)], compression_type=codec)
    stream.send([(BRIDGE.encode(),)])
    worker = stream.start().wait_until_ready()
    topic = topic_name(stream.settings, "sentences")
    assert verdict_of(stream, f"{topic}:0:12")["text"] == BRIDGE
    assert len(stream.events("verdicts")) == 6
    wait_for(lambda: stream.committed() == 13)
    rejected = stream.events("rejected")
    assert [each["place"] for each in rejected] == [f"{topic}:0:{n}" for n in range(len(bad))]
    assert all(each["cause"] for each in rejected)
    assert_valid("rejected", rejected)
    assert worker.stop() == 0


def test_an_event_too_large_for_its_topic_is_reported(open_stream):
    stream = open_stream(partitions=1)
    small = NewTopic(
        topic_name(stream.settings, "unique"), 1, 1, topic_configs={"max.message.bytes": "5000"}
    )
    with_client(stream, AIOKafkaAdminClient, lambda admin: admin.create_topics([small]))
    large = record("large", "Orchard reports a record apple harvest", padding="x" * 20_000)
    stream.send([record("before", FERRY), large, record("after", BRIDGE)])
    stream.start().wait_until_ready()
    wait_for(lambda: stream.committed() == 3)
    shown = {event["id"]: event for event in stream.events("unique")}
    assert set(shown) == {"before", "large", "after"}
    assert shown["large"] == {"id": "large", "text": "Orchard reports a record apple harvest"}
    assert set(stream.versions("verdicts")) == {"before", "large", "after"}
    (rejected,) = stream.events("rejected")
    assert rejected["id"] == "large" and "max.message.bytes" in rejected["cause"]


def test_aborted_transactions_are_not_judged_and_leave_no_lag(open_stream):
    stream = open_stream(partitions=1)
    stream.send([])

    async def transact(producer):
        for id, end in (("no", producer.abort_transaction), ("yes", producer.commit_transaction)):
            await producer.begin_transaction()
            await producer.send_and_wait(
                topic_name(stream.settings, "sentences"), *record(id, FERRY)
            )
            await end()

    with_client(stream, AIOKafkaProducer, transact, transactional_id=stream.settings.namespace)
    worker = stream.start().wait_until_ready()
    assert verdict_of(stream, "yes")["status"] == "new"
    wait_for(lambda: worker.health()["lag"] == 0)


def test_an_aborted_transaction_at_the_end_is_no_backlog_that_holds_expiry(open_stream):
    stream = open_stream(window="1h")
    stream.send([])

    async def abort(producer):
        await producer.begin_transaction()
        for id in "xyz":
            topic = topic_name(stream.settings, "sentences")
            await producer.send_and_wait(topic, *record(id, BRIDGE), partition=1)
        await producer.abort_transaction()

    with_client(stream, AIOKafkaProducer, abort, transactional_id=stream.settings.namespace)
    stream.start().wait_until_ready()
    wait_for(lambda: stream.committed() == 4)
    hourly = [record(f"h{n}", f"Bulletin {n}", time=1_600_000_000 + 3600 * n) for n in range(100)]
    stream.send([(*message, 0) for message in hourly])
    stats = wait_for(lambda: [s for s in stream.events("stats") if s["total"]["records"] == 100])
    assert stats[-1]["window_size"] < 20


def test_messages_that_retention_removed_unread_are_logged_counted_and_reported(open_stream):
    stream = open_stream(partitions=1)
    partition = TopicPartition(topic_name(stream.settings, "sentences"), 0)
    worker = stream.start().wait_until_ready()
    assert worker.stop() == 0
    assert stream.events("stats")[-1]["status"] == "stopped"
    stream.send([record(str(n), f"Bulletin {n}") for n in range(10)])
    stream.administer(lambda admin: admin.delete_records({partition: RecordsToDelete(7)}))
    worker = stream.start()
    wait_for(lambda: stream.committed() == 10)
    assert set(stream.versions("verdicts")) == {"7", "8", "9"}
    (gap,) = stream.events("rejected")
    assert gap["place"] == f"{partition.topic}:0:0" and "removed 7 messages" in gap["cause"]
    assert gap["cause"] in worker.log and worker.metrics()["pefhc_missed_total"] == 7
    wait_for(lambda: stream.events("stats")[-1]["total"]["missed"] == 7)


def test_edits_deletes_and_wild_times_across_workers(open_stream):
    stream = open_stream()
    stream.wait_until_shared(stream.start(), stream.start())

    def status(id, text, partition, **fields):
        count = len(stream.messages("verdicts"))
        stream.send([(*record(id, text, **fields), partition)])
        wait_for(lambda: len(stream.messages("verdicts")) > count)
        return verdict_of(stream, id)["status"]

    assert status("a", FERRY, 0) == "new"
    assert status("future", "Comet to pass close by", 0, time="2999-01-01T00:00:00Z") == "new"
    assert status("past", "Canal opens to barges", 1, time="1980-01-01T00:00:00Z") == "new"
    assert status("b", FERRY, 1) == "duplicate"

    assert status("c", "Orchard reports a record apple harvest", 0) == "new"
    assert status("c", BRIDGE, 0) == "new"
    assert status("d", "Orchard reports a record apple harvest", 1) == "new"

    stream.send([(None, b"c", 0), (None, b"early", 0), (*record("early", FERRY), 0)])
    assert wait_for(lambda: stream.events("rejected"))[0]["id"] == "early"
    assert status("e", BRIDGE, 1) == "new"
    assert stream.run("forget", "e").returncode == 0
    assert status("f", BRIDGE, 0) == "new"


def test_a_spare_worker_is_healthy_and_takes_over(open_stream):
    stream = open_stream(partitions=1)
    workers = [stream.start(), stream.start()]
    wait_for(lambda: all(worker.health()["status"] == "ok" for worker in workers), seconds=300)
    wait_for(lambda: sorted(worker.health()["partitions"] for worker in workers) == [[], [0]])
    spare, busy = sorted(workers, key=lambda worker: worker.health()["partitions"])
    assert busy.stop() == 0
    stream.send([record("a", FERRY)])
    assert verdict_of(stream, "a")["status"] == "new"
    assert spare.stop(signal.SIGINT) == 0
