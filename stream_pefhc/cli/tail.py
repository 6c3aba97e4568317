"""`pefhc tail`: print a topic's values, one a line."""

import argparse
import asyncio
import contextlib
import logging
import sys
import time

from stream_pefhc.settings import Settings
from stream_pefhc.settings.engine import StoreSettings
from stream_pefhc.settings.option import duration
from stream_pefhc.settings.services import KafkaSettings
from stream_pefhc.streaming.connection import silence_client
from stream_pefhc.streaming.reading import read_topics
from stream_pefhc.streaming.topics import KINDS, topic_name

SECTIONS = (KafkaSettings, StoreSettings)


def count(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "topic", metavar="TOPIC", help="a topic's name, or one of " + ", ".join(KINDS)
    )
    parser.add_argument(
        "-f", "--follow", action="store_true", help="wait for more instead of stopping at the end"
    )
    parser.add_argument(
        "-n", "--count", type=count, metavar="N", help="follow until N messages are printed"
    )
    parser.add_argument(
        "--idle", type=duration, metavar="TIME", help="follow until nothing has come for this long"
    )


async def _print_topic(arguments: argparse.Namespace, settings: Settings) -> None:
    topic = topic_name(settings, arguments.topic) if arguments.topic in KINDS else arguments.topic
    wanted, idle = arguments.count, arguments.idle
    follow = arguments.follow or wanted is not None or idle is not None
    heard = time.monotonic()
    async with contextlib.aclosing(read_topics(settings, [topic], follow=follow)) as batches:
        async for messages in batches:
            values = [message.value for message in messages if message.value is not None][:wanted]
            sys.stdout.buffer.writelines(value + b"\n" for value in values)
            sys.stdout.buffer.flush()
            if wanted is not None and not (wanted := wanted - len(values)):
                return
            if messages:
                heard = time.monotonic()
            elif idle is not None and time.monotonic() - heard >= idle:
                return


def run(arguments: argparse.Namespace, settings: Settings) -> int:
    logging.basicConfig(format="pefhc: %(message)s")
    silence_client()
    asyncio.run(_print_topic(arguments, settings))
    return 0
