"""`pefhc stories`."""

import argparse
import sys

import orjson
from tqdm import tqdm

from stream_pefhc.cli.dedup import SECTIONS as SECTIONS
from stream_pefhc.cli.reading import read_ahead
from stream_pefhc.engine.delivery import Delivery
from stream_pefhc.engine.events import Events
from stream_pefhc.engine.opening import open_engine
from stream_pefhc.errors import InputError, SettingsError
from stream_pefhc.records.files import read_files
from stream_pefhc.settings import Settings
from stream_pefhc.stories.digest import mentions, top, write_digest
from stream_pefhc.stories.events import Story

_SPARE = 1000
"""How many stories are collected beyond those wanted, before the lesser ones are dropped."""


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="`-` is standard input")
    add("--redis", action="store_true", help="show the open stories at --redis-url instead")
    add("--top", type=int, default=10, metavar="N", help="stories to show (default: 10)")
    add("--facts", type=int, default=5, metavar="N", help="facts to show of each (default: 5)")
    add(
        "--by",
        choices=("size", "growth"),
        default="size",
        help="`growth` puts first what is gaining records fastest now (default: size)",
    )
    add("--words", default="", help="only the stories whose facts have all of these words")
    add(
        "--format",
        dest="form",
        choices=("text", "markdown", "json"),
        default="text",
        help="`json` writes each story's whole event on a line (default: text)",
    )
    parser.epilog = "Exits with 1 if a record was rejected, and with 2 if a file was unreadable."


class _Shortlist:
    """The best stories so far, so that a file of any length is read in bounded memory."""

    def __init__(self, arguments: argparse.Namespace) -> None:
        self._count, self._by = arguments.top, arguments.by
        self._words = arguments.words.replace(",", " ").split()
        self._stories: list[Story] = []
        self.rejected = 0

    def add(self, events: Events) -> None:
        self._stories += [s for s in events.stories if s["facts"] and mentions(s, self._words)]
        if len(self._stories) > self._count + _SPARE:
            self._stories = self.best()
        for rejected in events.rejected:
            tqdm.write(f"pefhc: {rejected['place']}: {rejected['cause']}", file=sys.stderr)
        self.rejected += len(events.rejected)

    def best(self) -> list[Story]:
        return top(self._stories, self._count, self._by)


def run(arguments: argparse.Namespace, settings: Settings) -> int:
    shared = arguments.redis or arguments.redis_url is not None
    if shared == bool(arguments.files):
        raise SettingsError("name either files or --redis (with the server in --redis-url)")
    if arguments.top < 1 or arguments.facts < 0:
        raise SettingsError("--top must be 1 or more, and --facts 0 or more")
    engine = open_engine(settings, shared, pairs=False, groups=False, follow=shared)
    shortlist, unreadable = _Shortlist(arguments), None
    delivery = Delivery(engine, shortlist.add)
    try:
        with tqdm(unit=" records", delay=1, leave=False, disable=None) as progress:
            for batch in read_ahead(engine, arguments.files, read_files(arguments.files, settings)):
                delivery.send(batch)
                progress.update(len(batch))
    except InputError as error:
        unreadable = error
    shortlist.add(Events(stories=engine.stories()))
    engine.close()
    _print(shortlist.best(), arguments)
    if unreadable:
        raise unreadable
    return 1 if shortlist.rejected else 0


def _print(stories: list[Story], arguments: argparse.Namespace) -> None:
    if arguments.form == "json":
        lines = list(map(orjson.dumps, stories))
    else:
        digest = write_digest(stories, arguments.facts, markdown=arguments.form == "markdown")
        lines = [line.encode() for line in digest]
    sys.stdout.buffer.writelines(line + b"\n" for line in lines)
    if not stories:
        cause = "has those words" if arguments.words else "has more than one record"
        print(f"pefhc: no story {cause}", file=sys.stderr)
