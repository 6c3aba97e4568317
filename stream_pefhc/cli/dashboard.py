"""`pefhc dashboard`: watch the stream in a browser."""

import argparse
import asyncio
import logging

from stream_pefhc.settings import Settings
from stream_pefhc.settings.engine import StoreSettings
from stream_pefhc.settings.services import KafkaSettings
from stream_pefhc.streaming.connection import silence_client

SECTIONS = (KafkaSettings, StoreSettings)


def port(text: str) -> int:
    if not 0 <= int(text) < 1 << 16:
        raise ValueError(text)
    return int(text)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port", type=port, default=8066, help="on 127.0.0.1; 0 takes a free one (default: 8066)"
    )


def run(arguments: argparse.Namespace, settings: Settings) -> int:
    from stream_pefhc.dashboard.server import serve

    logging.basicConfig(format="pefhc: %(message)s")
    silence_client()
    asyncio.run(serve(settings, arguments.port))
    return 0
