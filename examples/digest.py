"""Prints the biggest groups on the groups topic, each with its other wordings.

Usage: python examples/digest.py [--broker HOST:PORT] [--topic pefhc.groups] [--top 10]
"""

import argparse
import asyncio
import json
import os
import sys

from aiokafka import AIOKafkaConsumer
from aiokafka.errors import KafkaError


async def latest_groups(broker: str, topic: str) -> list[dict]:
    """Reads the topic to its present end. A group's later state replaces its earlier one."""
    groups = {}
    consumer = AIOKafkaConsumer(topic, bootstrap_servers=broker, auto_offset_reset="earliest")
    try:
        await consumer.start()
        if not consumer.assignment():
            sys.exit(f"There is no topic {topic}: `pefhc worker` creates it.")
        for partition, end in (await consumer.end_offsets(consumer.assignment())).items():
            while await consumer.position(partition) < end:
                fetched = await consumer.getmany(partition, timeout_ms=1000)
                groups.update(
                    (message.key, message.value) for message in fetched.get(partition, ())
                )
    finally:
        await consumer.stop()
    return [json.loads(value) for value in groups.values() if value]


def one_line(text: str) -> str:
    """A post may hold line breaks, and codes that a terminal would obey."""
    return " ".join("".join(" " if c < " " or "\x7f" <= c <= "\x9f" else c for c in text).split())


def print_digest(groups: list[dict], top: int) -> None:
    stories = [group for group in groups if group["representative"]]
    for group in sorted(stories, key=lambda group: (-group["size"], group["group"]))[:top]:
        print(f"{group['size']:5} x {one_line(group['representative']['text'])}")
        for wording in group["wordings"][1:]:
            print(f"        also: {one_line(wording['text'])}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Print a digest of the groups topic.")
    parser.add_argument("--broker", default=os.environ.get("PEFHC_BROKER", "127.0.0.1:9092"))
    parser.add_argument("--topic", default="pefhc.groups")
    parser.add_argument("--top", type=int, default=10)
    arguments = parser.parse_args()
    try:
        print_digest(asyncio.run(latest_groups(arguments.broker, arguments.topic)), arguments.top)
    except KafkaError as error:
        sys.exit(f"Cannot read {arguments.topic} at {arguments.broker}: {error}")
