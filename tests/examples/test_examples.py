import asyncio
import json
import subprocess
import sys
from pathlib import Path

from aiokafka import AIOKafkaProducer

from stream_pefhc.settings import Settings
from stream_pefhc.streaming.connection import connect
from stream_pefhc.streaming.topics import create_topics, topic_name

EXAMPLES = Path(__file__).parents[2] / "examples"


def emitted(pefhc, kind):
    done = pefhc("dedup", EXAMPLES / "sample.jsonl", "--emit", kind)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_the_sample_merges_paraphrases_and_keeps_near_misses_apart(pefhc):
    group = {int(verdict["id"]): verdict["group"] for verdict in emitted(pefhc, "verdicts")}
    paraphrases = [(1, 3), (4, 6), (7, 9), (10, 12), (13, 15), (19, 20), (19, 21), (24, 25)]
    near_misses = [(2, 5), (10, 11), (14, 16), (17, 18), (22, 23)]
    assert [(a, b) for a, b in paraphrases if group[a] != group[b]] == []
    assert [(a, b) for a, b in near_misses if group[a] == group[b]] == []


def test_the_digest_shows_each_groups_latest_state(pefhc, broker, namespace):
    settings = Settings(broker=broker, namespace=namespace)
    topic = topic_name(settings, "groups")
    quake, crash, *_ = groups = [g for g in emitted(pefhc, "groups") if g["group"] in ("4", "7")]
    stale = crash | {"size": 99}
    emptied = quake | {"size": 0, "representative": None, "wordings": [], "closed": True}

    async def publish():
        await create_topics(settings, ["groups"])
        async with connect(AIOKafkaProducer, settings) as producer:
            for group in (stale, *groups, emptied):
                value, key = json.dumps(group).encode(), group["group"].encode()
                await producer.send_and_wait(topic, value, key)

    asyncio.run(publish())
    command = [sys.executable, EXAMPLES / "digest.py", "--broker", broker, "--topic", topic]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120)
    assert done.stdout.splitlines() == [
        "    2 x Twelve people injured as train derails near Lyon",
        "        also: 12 hurt as train derails near Lyon",
    ], done.stderr
