"""`pefhc correct`."""

import argparse
import sys

import orjson

from stream_pefhc.engine.opening import open_engine
from stream_pefhc.settings import Settings
from stream_pefhc.settings.engine import StoreSettings

SECTIONS = (StoreSettings,)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="the id of a record in the window")
    verdict = parser.add_mutually_exclusive_group(required=True)
    verdict.add_argument("--new", action="store_true", help="it was hidden, but tells news")
    verdict.add_argument("--duplicate-of", metavar="ID", help="it repeats this record")
    parser.add_argument("--scope", help="the record's scope, where several have that id")
    parser.epilog = "Prints the verdict that now stands."


def run(arguments: argparse.Namespace, settings: Settings) -> int:
    engine = open_engine(settings, redis=True, follow=True)
    verdict = engine.correct(arguments.id, arguments.duplicate_of, arguments.scope or None)
    sys.stdout.buffer.write(orjson.dumps(verdict) + b"\n")
    print(
        "The workers send any change downstream. If the record came from `pefhc dedup --redis`, "
        "the next run writes it.",
        file=sys.stderr,
    )
    return 0
