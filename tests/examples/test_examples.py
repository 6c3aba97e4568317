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


def emitted(pefhc, kind, name="sample.jsonl"):
    done = pefhc("dedup", EXAMPLES / name, "--emit", kind)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_the_sample_merges_paraphrases_and_keeps_near_misses_apart(pefhc):
    group = {int(verdict["id"]): verdict["group"] for verdict in emitted(pefhc, "verdicts")}
    paraphrases = [(1, 3), (4, 6), (7, 9), (10, 12), (13, 15), (19, 20), (19, 21), (24, 25)]
    near_misses = [(2, 5), (10, 11), (14, 16), (17, 18), (22, 23)]
    assert [(a, b) for a, b in paraphrases if group[a] != group[b]] == []
    assert [(a, b) for a, b in near_misses if group[a] == group[b]] == []


def test_the_digest_shows_each_storys_latest_state(pefhc, broker, namespace):
    settings = Settings(broker=broker, namespace=namespace)
    topic = topic_name(settings, "stories")
    stories = {story["story"]: story for story in emitted(pefhc, "stories", "developing.jsonl")}
    deal, crash = stories["1"], stories["2"]
    stale = deal | {"size": 99}
    merged = crash | {"title": None, "facts": [], "closed": True, "merged_into": "1"}

    async def publish():
        await create_topics(settings)
        async with connect(AIOKafkaProducer, settings) as producer:
            for story in (stale, deal, crash, merged):
                value, key = json.dumps(story).encode(), story["story"].encode()
                await producer.send_and_wait(topic, value, key)

    asyncio.run(publish())
    command = [sys.executable, EXAMPLES / "digest.py", "--broker", broker, "--topic", topic]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120)
    assert done.stdout.splitlines() == [
        f"{deal['title']} ({deal['size']} records)",
        "  - Norvik Energy agrees to buy Halden Solar for $2.4 billion",
        "    earlier: Norvik Energy in talks to buy Halden Solar",
    ], done.stderr
