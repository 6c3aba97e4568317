"""The guarantee, against real workers, Kafka and Redis."""

import contextlib
import signal
import sys

import orjson
import redis

from tests.support.failover import ReplicatedRedis
from tests.support.rig import Relay, wait_for
from tests.support.servers import HOST
from tests.support.stories import stories_hold

STEPS = {
    "appended to Redis, not decided": "after(RedisStore, 'append', lambda rows, *_: rows[0][1])",
    "decided, not sent": "after(Engine, 'process')",
    "verdicts sent, not unique": "half_sent()",
    "sent, not committed": "after(Tally, 'add', lambda events, *_: events.verdicts)",
    "groups taken, not sent": "after(Engine, 'upkeep', result=lambda events: events.groups)",
}

INTERRUPTED_WORKER = """
import os, signal, sys, time
from stream_pefhc.cli.main import main
from stream_pefhc.engine.engine import Engine
from stream_pefhc.store.shared import RedisStore
from stream_pefhc.streaming.driver import BatchConsumer
from stream_pefhc.streaming.sending import Sender
from stream_pefhc.streaming.stats import Tally

RedisStore.__init__.__kwdefaults__["lease"] = 2.0

def interrupt():
    print("interrupted", flush=True)
    os.kill(os.getpid(), signal.{signal})

def after(owner, name, when=lambda *_: True, result=lambda _: True):
    method = getattr(owner, name)
    def step(self, *arguments, **options):
        value = method(self, *arguments, **options)
        on_trial = isinstance(self, Engine) and not self._store.shared
        if not on_trial and when(*arguments) and result(value):
            setattr(owner, name, method)
            interrupt()
        return value
    setattr(owner, name, step)

def half_sent():
    send = Sender.send
    async def step(self, messages):
        some = [message for message in messages if not message.topic.endswith("unique")]
        await send(self, some)
        if some != messages:
            interrupt()
    Sender.send = step

def holding_a_batch():
    prove = BatchConsumer.prove
    async def step(self, batch):
        await prove(self, batch)
        BatchConsumer.prove = prove
        interrupt()
    BatchConsumer.prove = step

def slowed(seconds):
    process = Engine.process
    def step(self, items, *arguments):
        time.sleep(seconds * len(items))
        return process(self, items, *arguments)
    Engine.process = step

{step}
main(["worker"])
"""


def start_interrupted(stream, step, signal_name, **changes):
    code = INTERRUPTED_WORKER.format(step=step, signal=signal_name)
    return stream.start([sys.executable, "-c", code], **changes)


def sizes_of_groups(stream):
    return {group["group"]: group["size"] for group in stream.events("groups")}


def test_paraphrases_at_the_same_instant_on_two_workers(open_stream, stories):
    stream = open_stream()
    workers = stream.start(), stream.start()
    stream.wait_until_shared(*workers)
    for _ in range(20):
        stream.send(stories.tell(25))
    stories.check(stream)
    assert [worker.health()["records"] for worker in workers] == [500, 500]
    assert len(stream.messages("pairs")) == 500


def test_sigkill_after_each_step(open_stream, stories):
    stream = open_stream(session_timeout=2)
    for name, step in STEPS.items():
        stream.send(stories.tell(40))
        worker = start_interrupted(stream, step, "SIGKILL")
        assert worker.process.wait(300) == -signal.SIGKILL, name
    stream.start()
    stories.check(stream)
    assert len(stream.messages("verdicts")) > len(stories.ids)
    wait_for(lambda: list(sizes_of_groups(stream).values()) == [2] * 200)
    wait_for(lambda: stories_hold(stream))


def test_workers_join_leave_and_die_under_load(open_stream, stories):
    stream = open_stream()

    def feed_until(condition):
        wait_for(lambda: stream.send(stories.tell(20)) or condition(), seconds=300)

    first = stream.start().wait_until_ready()
    second = stream.start()
    feed_until(lambda: second.health().get("records"))
    assert first.stop() == 0
    third = stream.start()
    feed_until(lambda: third.health().get("records"))
    second.stop(signal.SIGKILL)
    feed_until(lambda: third.health()["partitions"] == [0, 1])
    stories.check(stream)


def test_a_worker_paused_past_its_session_drops_its_batch(open_stream, stories):
    stream = open_stream(session_timeout=2)
    stream.send(stories.tell(50))
    paused = start_interrupted(stream, "holding_a_batch()", "SIGSTOP")
    wait_for(lambda: "interrupted" in paused.log, seconds=300)
    successor = stream.start()
    stories.wait_until_judged(stream)
    paused.process.send_signal(signal.SIGCONT)
    stream.wait_until_shared(paused, successor)
    assert paused.health()["records"] == 0
    stream.send(stories.tell(50))
    stories.check(stream)
    assert paused.health()["records"] == 50


def test_a_worker_paused_past_its_lease_leaves_no_old_state_of_a_group(open_stream):
    stream = open_stream(session_timeout=2)
    headline = (b"Harbour ferry resumes service after storm damage is repaired",)
    stream.send([headline] * 2)
    paused = start_interrupted(stream, STEPS["groups taken, not sent"], "SIGSTOP")
    wait_for(lambda: "interrupted" in paused.log, seconds=300)
    stream.send([headline] * 3)
    stream.start()
    wait_for(lambda: list(sizes_of_groups(stream).values()) == [5])
    paused.process.send_signal(signal.SIGCONT)
    wait_for(lambda: [group["size"] for group in stream.events("groups")][-2:] == [2, 5])


def test_redis_restarts_drops_replies_and_fills_up(open_stream, own_redis, stories):
    server = own_redis()
    admin = redis.Redis.from_url(server.url)
    with contextlib.closing(Relay(server.port)) as relay:
        stream = open_stream(redis_url=f"redis://{HOST}:{relay.port}")
        worker = stream.start().wait_until_ready()
        stream.send(stories.tell(100))
        server.kill()
        stream.send(stories.tell(100))
        wait_for(lambda: worker.health()["status"] == "retrying")
        assert worker.get("/health")[0] == 503
        server.start()
        stories.wait_until_judged(stream)

        with relay.dropping_replies():
            stream.send(stories.tell(100))
            wait_for(lambda: worker.health()["status"] == "retrying")
        stories.wait_until_judged(stream)

        admin.config_set("maxmemory", 1)
        stream.send(stories.tell(100))
        wait_for(lambda: "is full" in (worker.health()["cause"] or ""))
        wait_for(lambda: worker.health()["lag"] == 200)
        admin.config_set("maxmemory", 0)
        stories.check(stream)

        admin.flushall()
        stream.send(stories.tell(100))
        stories.check(stream)
        assert "Redis has come back empty" in worker.log
        assert worker.stop() == 0


def test_a_lasting_outage_ends_the_worker_with_its_cause(open_stream, own_redis, stories):
    server = own_redis()
    stream = open_stream(redis_url=server.url, retry_for=1)
    worker = stream.start().wait_until_ready()
    server.stop()
    stream.send(stories.tell(10))
    assert worker.process.wait(60) == 2
    assert f"gave up after 1 s (--retry-for): Redis at {HOST}:{server.port}" in worker.log
    assert "Traceback" not in worker.log
    assert stream.committed() == 0


def test_a_worker_started_during_an_outage_says_what_it_waits_for(open_stream, own_redis, stories):
    server = own_redis()
    server.stop()
    stream = open_stream(redis_url=server.url)
    worker, impatient = stream.start(), stream.start()
    for each in (worker, impatient):
        wait_for(lambda: f"Redis at {HOST}:{server.port}" in str(each.health()))  # noqa: B023
    assert worker.health()["status"] == "starting" and "retrying: Redis at" in worker.log
    assert impatient.stop() == 0
    server.start()
    stream.send(stories.tell(5))
    stories.check(stream)


def test_sentinel_replaces_a_lost_master(open_stream, stories):
    with contextlib.ExitStack() as stack:
        servers = ReplicatedRedis(stack)
        stream = open_stream(redis_url=servers.url)
        worker = stream.start().wait_until_ready()
        messages = stories.tell(200)
        stream.send(messages[::2])
        wait_for(lambda: stream.committed() == 200)
        servers.lose_the_master()
        stream.send(messages[1::2])
        stories.check(stream)
        assert worker.stop() == 0


def test_a_slow_message_holds_up_no_commit_heartbeat_or_stop(open_stream):
    stream = open_stream(partitions=1, session_timeout=2)
    posts = [{"id": f"n{n}", "text": f"Bulletin {n} " + "of the day " * 40} for n in range(1500)]
    stream.send([(b"The tide is out",), (orjson.dumps(posts),)])
    code = INTERRUPTED_WORKER.format(step="slowed(0.015)", signal="SIGSTOP")
    slow = stream.start([sys.executable, "-c", code]).wait_until_ready()
    wait_for(lambda: stream.committed() == 1)
    wait_for(lambda: slow.health()["records"] > 300)
    assert slow.health()["status"] == "ok" and slow.stop() == 0
    assert len(stream.messages("verdicts")) < 1500 and stream.committed() == 1
    stream.start()
    wait_for(lambda: stream.committed() == 2)
    assert not any(stream.audit(post["id"] for post in posts).values())


def test_the_broker_restarts(own_kafka, open_stream, stories):
    kafka = own_kafka()
    kafka.stop()
    stream = open_stream(broker=kafka.url)
    worker = stream.start()
    wait_for(lambda: "cannot use Kafka" in str(worker.health()))
    kafka.start()
    worker.wait_until_ready()
    stream.send(stories.tell(2000))
    kafka.restart(signal.SIGKILL)
    stream.send(stories.tell(100))
    stories.check(stream)
    assert worker.stop() == 0
