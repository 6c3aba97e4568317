"""`pefhc produce`: send files to the input topic."""

import argparse
import asyncio
import logging
import signal
import sys

from tqdm import tqdm

from stream_pefhc.records.files import read_files
from stream_pefhc.records.items import Deletion, Record, Rejection
from stream_pefhc.records.naming import SharedNames
from stream_pefhc.settings import Settings
from stream_pefhc.settings.engine import StoreSettings
from stream_pefhc.settings.inputs import InputSettings
from stream_pefhc.settings.services import KafkaSettings
from stream_pefhc.streaming.connection import silence_client
from stream_pefhc.streaming.feeding import feeding
from stream_pefhc.streaming.topics import topic_name

SECTIONS = (KafkaSettings, StoreSettings, InputSettings)


def rate(text: str) -> float:
    if not float(text) > 0:
        raise ValueError(text)
    return float(text)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="`-` is standard input")
    parser.add_argument(
        "--rate", type=rate, metavar="N", help="records a second; by default as fast as possible"
    )


async def _send_files(arguments: argparse.Namespace, settings: Settings) -> int:
    # asyncio's own handler cannot interrupt the wait for a quiet pipe.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    rejected, names = 0, SharedNames()
    async with feeding(settings, arguments.rate) as feeder:
        progress = tqdm(unit=" records", disable=None, leave=False, delay=1)
        try:
            for items in read_files(arguments.files, settings):
                names.rename(items)
                refused = await feeder.send([i for i in items if isinstance(i, Record | Deletion)])
                for item in [i for i in items if isinstance(i, Rejection)] + refused:
                    progress.write(f"pefhc: {item.place}: {item.cause}", file=sys.stderr)
                    rejected += 1
                progress.update(len(items))
        finally:
            progress.close()
            topic = topic_name(settings, "sentences")
            print(f"{feeder.sent:,} sent to {topic}, {rejected:,} rejected", file=sys.stderr)
    return 1 if rejected else 0


def run(arguments: argparse.Namespace, settings: Settings) -> int:
    logging.basicConfig(format="pefhc: %(message)s")
    silence_client()
    return asyncio.run(_send_files(arguments, settings))
