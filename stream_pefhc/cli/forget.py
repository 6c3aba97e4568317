"""`pefhc forget`."""

import argparse
import sys

from stream_pefhc.engine.delivery import Delivery
from stream_pefhc.engine.opening import open_engine
from stream_pefhc.errors import InputError
from stream_pefhc.records import limits
from stream_pefhc.records.items import Deletion
from stream_pefhc.settings import Settings
from stream_pefhc.settings.engine import StoreSettings

SECTIONS = (StoreSettings,)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ids", nargs="+", metavar="ID", help="the id of a record or a document")


def run(arguments: argparse.Namespace, settings: Settings) -> int:
    for id in arguments.ids:
        if cause := limits.check_id(id):
            raise InputError(f"{limits.shown(id)}: {cause}")
    engine = open_engine(settings, redis=True, follow=True)
    Delivery(engine).send([Deletion(id) for id in arguments.ids], lazy=True)
    print(
        f"Deleted {len(arguments.ids):,}. Texts under these ids are gone from Redis, and are "
        "refused if they arrive later.",
        file=sys.stderr,
    )
    return 0
