"""`pefhc worker`: the Faust worker."""

import argparse
import asyncio
import logging
import os
import sys
import traceback

from stream_pefhc.errors import PefhcError
from stream_pefhc.settings import Settings
from stream_pefhc.settings.engine import (
    ClusterSettings,
    EngineSettings,
    NameSettings,
    RecogniserSettings,
    StoreSettings,
)
from stream_pefhc.settings.inputs import InputSettings
from stream_pefhc.settings.services import KafkaSettings, WorkerSettings
from stream_pefhc.streaming.connection import silence_client

SECTIONS = (
    KafkaSettings,
    StoreSettings,
    NameSettings,
    WorkerSettings,
    InputSettings,
    EngineSettings,
    ClusterSettings,
    RecogniserSettings,
)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--verbose", action="store_true", help="also log what Faust and the Kafka client do"
    )


def _set_up_logging(verbose: bool) -> None:
    level = logging.INFO if verbose else logging.WARNING
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", level=level)
    logging.getLogger("stream_pefhc").setLevel(logging.INFO)
    if not verbose:
        silence_client()
        for name in ("faust", "mode"):
            logging.getLogger(name).setLevel(logging.CRITICAL)


def run(arguments: argparse.Namespace, settings: Settings) -> int:
    # Kafka's threads need Python's lock many times a batch, and would wait 5 ms for it each time.
    sys.setswitchinterval(0.0005)
    # Faust takes half a second to import, which `--help` need not wait for.
    from stream_pefhc.streaming.lifetime import run_worker

    _set_up_logging(arguments.verbose)
    status = 0
    try:
        asyncio.new_event_loop().run_until_complete(run_worker(settings))
    except PefhcError as error:
        print(f"pefhc: {error}", file=sys.stderr)
        status = 2
    except Exception:
        traceback.print_exc()
        status = 1
    # Faust's consumer thread outlives a failure, and would keep the process and its partitions.
    sys.stderr.flush()
    os._exit(status)
