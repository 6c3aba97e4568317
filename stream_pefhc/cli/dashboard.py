"""`pefhc dashboard`: read, search and review the stream in a browser."""

import argparse
import asyncio
import logging
import os
import sys

from stream_pefhc.settings import Settings
from stream_pefhc.settings.engine import RecogniserSettings, StoreSettings
from stream_pefhc.settings.services import KafkaSettings
from stream_pefhc.streaming.connection import silence_client

SECTIONS = (KafkaSettings, StoreSettings, RecogniserSettings)

_NICENESS = 5
"""Where they share a machine, the workers come first."""


def port(text: str) -> int:
    if not 0 <= int(text) < 1 << 16:
        raise ValueError(text)
    return int(text)


def count(text: str) -> int:
    if not 0 < int(text) <= 1_000_000_000:
        raise ValueError(text)
    return int(text)


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--port", type=port, default=8066, help="0 takes a free one (default: 8066)")
    add("--host", default="127.0.0.1", help="the address to listen on (default: 127.0.0.1)")
    add(
        "--allow-name",
        action="append",
        default=[],
        metavar="NAME",
        help="a host name under which browsers may open the page, besides localhost",
    )
    add(
        "--records",
        type=count,
        default=1_000_000,
        metavar="COUNT",
        help="how many of the latest records the page holds (default: 1000000)",
    )


def run(arguments: argparse.Namespace, settings: Settings) -> int:
    from stream_pefhc.dashboard.running import serve

    logging.basicConfig(format="pefhc: %(message)s")
    silence_client()
    os.nice(_NICENESS)
    if not arguments.host.startswith(("127.", "::1", "localhost")):
        print("pefhc: the page has no login, so all who reach it can read it", file=sys.stderr)
    place = arguments.host, arguments.port, arguments.allow_name
    asyncio.run(serve(settings, *place, arguments.records))
    return 0
