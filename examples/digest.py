"""Prints the biggest stories on the stories topic, each with the facts that still hold.

A start for a summarizer: `brief` gives the text that it would be handed.

Usage: python examples/digest.py [--broker HOST:PORT] [--topic pefhc.stories] [--top 10]
"""

import argparse
import asyncio
import json
import os
import sys
from collections.abc import Iterator

from aiokafka import AIOKafkaConsumer
from aiokafka.errors import KafkaError


async def latest_stories(broker: str, topic: str) -> list[dict]:
    """Reads the topic to its present end. A story's later state replaces its earlier one."""
    stories = {}
    consumer = AIOKafkaConsumer(topic, bootstrap_servers=broker, auto_offset_reset="earliest")
    try:
        await consumer.start()
        if not consumer.assignment():
            sys.exit(f"There is no topic {topic}: `pefhc worker` creates it.")
        for partition, end in (await consumer.end_offsets(consumer.assignment())).items():
            while await consumer.position(partition) < end:
                fetched = await consumer.getmany(partition, timeout_ms=1000)
                stories.update(
                    (message.key, message.value) for message in fetched.get(partition, ())
                )
    finally:
        await consumer.stop()
    return [json.loads(value) for value in stories.values() if value]


def one_line(text: str) -> str:
    """A post may hold line breaks, and codes that a terminal would obey."""
    return " ".join("".join(" " if c < " " or "\x7f" <= c <= "\x9f" else c for c in text).split())


def brief(story: dict) -> Iterator[str]:
    yield f"{one_line(story['title'])} ({story['size']} records)"
    texts = {fact["group"]: fact["text"] for fact in story["facts"]}
    for fact in story["facts"]:
        if not fact["superseded"]:
            yield f"  - {one_line(fact['text'])}"
            if fact["updates"] in texts:
                yield f"    earlier: {one_line(texts[fact['updates']])}"
    if more := story["left_out"]["facts"]:
        yield f"  and {more} more"


def print_digest(stories: list[dict], top: int) -> None:
    """A story that was emptied, or merged into another, ends with an event without facts."""
    told = [story for story in stories if story["facts"]]
    for story in sorted(told, key=lambda story: (-story["size"], story["story"]))[:top]:
        print(*brief(story), sep="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Print a digest of the stories topic.")
    parser.add_argument("--broker", default=os.environ.get("PEFHC_BROKER", "127.0.0.1:9092"))
    parser.add_argument("--topic", default="pefhc.stories")
    parser.add_argument("--top", type=int, default=10)
    arguments = parser.parse_args()
    try:
        print_digest(asyncio.run(latest_stories(arguments.broker, arguments.topic)), arguments.top)
    except KafkaError as error:
        sys.exit(f"Cannot read {arguments.topic} at {arguments.broker}: {error}")
