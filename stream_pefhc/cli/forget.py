"""`pefhc forget`."""

import argparse
import sys

from stream_pefhc.engine.opening import open_engine
from stream_pefhc.errors import InputError
from stream_pefhc.records import limits
from stream_pefhc.records.items import Deletion
from stream_pefhc.settings import Settings
from stream_pefhc.settings.engine import StoreSettings

SECTIONS = (StoreSettings,)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ids", nargs="+", metavar="ID", help="the id of a record or a document")
    parser.add_argument("--scope", help="only in this scope; by default in all")
    parser.epilog = "An id that is not in the window is no error, since its record may yet come."


def run(arguments: argparse.Namespace, settings: Settings) -> int:
    for id in arguments.ids:
        if cause := limits.check_id(id):
            raise InputError(f"{limits.shown(id)}: {cause}")
    scope = arguments.scope or None
    engine = open_engine(settings, redis=True, follow=True)
    events = engine.forget([Deletion(id, scope=scope) for id in dict.fromkeys(arguments.ids)])
    said = f"Deleted {events.deleted:,}."
    if events.not_found:
        said += f" Not found: {', '.join(map(limits.shown, events.not_found))}."
    print(f"{said} Records with these ids are refused for one window.", file=sys.stderr)
    return 0
