"""`pefhc dedup`."""

import argparse
import atexit
import signal
import sys
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from tqdm import tqdm

from stream_pefhc.cli.reading import read_ahead
from stream_pefhc.engine.delivery import Delivery
from stream_pefhc.engine.events import Events
from stream_pefhc.engine.opening import open_engine
from stream_pefhc.engine.window.identities import name_of as name_of_record
from stream_pefhc.errors import InputError, SettingsError
from stream_pefhc.output.files import OutputFile
from stream_pefhc.output.pipes import await_reader
from stream_pefhc.output.writers import open_writer
from stream_pefhc.records.files import read_files
from stream_pefhc.records.items import Item, Record
from stream_pefhc.records.naming import SharedNames
from stream_pefhc.records.notes import Notes
from stream_pefhc.records.streams import name_of
from stream_pefhc.settings import Settings
from stream_pefhc.settings.engine import (
    ClusterSettings,
    EngineSettings,
    NameSettings,
    RecogniserSettings,
    StoreSettings,
)
from stream_pefhc.settings.inputs import InputSettings

SECTIONS = (
    InputSettings,
    RecogniserSettings,
    NameSettings,
    EngineSettings,
    ClusterSettings,
    StoreSettings,
)

_UPDATE_SECONDS = 1.0


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="`-` is standard input")
    parser.add_argument(
        "--emit",
        choices=("verdicts", "pairs", "unique", "groups", "stories"),
        default="verdicts",
        help="what to write (default: verdicts)",
    )
    parser.add_argument(
        "--output-format",
        choices=("jsonl", "csv", "parquet"),
        default="jsonl",
        help="a table of verdicts has the input's columns, then the verdict's (default: jsonl)",
    )
    parser.add_argument(
        "--redis", action="store_true", help="keep the window at --redis-url, to remember past runs"
    )
    parser.add_argument("--report", type=Path, metavar="FILE.html", help="also write a page")
    parser.add_argument("--quiet", action="store_true", help="no progress and no summary")
    parser.epilog = "Exits with 1 if a record was rejected, and with 2 if a file was unreadable."


class _Output:
    """Writes events, and keeps count of them."""

    def __init__(self, arguments: argparse.Namespace, settings: Settings) -> None:
        self.counts = Counter[str]()
        self.notes = Notes(say=lambda line: tqdm.write(f"pefhc: {line}", file=sys.stderr))
        self.writer = open_writer(
            sys.stdout.buffer, arguments.output_format, arguments.emit, settings, self.notes
        )
        self.progress = tqdm(unit=" records", delay=1, leave=False, disable=arguments.quiet or None)

    def write(self, events: Events) -> None:
        self.writer.write(events)
        for rejected in events.rejected:
            tqdm.write(f"pefhc: {rejected['place']}: {rejected['cause']}", file=sys.stderr)
        self.counts.update(events.outcomes())
        self.counts["not found to delete"] += len(events.not_found)
        self.counts.update(
            rejected=len(events.rejected), skipped=events.skipped, deleted=events.deleted
        )
        self.progress.update(len(events.verdicts))

    def summary(self, seconds: float, late: int) -> str:
        counts = self.counts
        total = sum(counts[k] for k in ("new", "duplicate", "replayed", "edited"))
        parts = [f"{counts['new']:,} new", f"{counts['duplicate']:,} duplicate"]
        others = (
            "replayed",
            "edited",
            "rejected",
            "skipped",
            "deleted",
            "not found to delete",
            "released",
            "regrouped",
            "corrected",
        )
        parts += [f"{counts[k]:,} {k}" for k in others if counts[k]]
        text = f"{total:,} record{'s' * (total != 1)} in {seconds:.1f} s: {', '.join(parts)}"
        text = "\n".join([text, *self.notes.summary()])
        if counts["edited"]:
            text += (
                "\nAn id that comes with another text is an edit, and its old text is no longer "
                "matched: if ids are not unique, pass --id-field none"
            )
        if late:
            text += (
                f"\n{late:,} came after their own time had left the window, so their matches may "
                "have been missed: name files, which are sorted by time, or widen --window"
            )
        return text


class _Owners:
    """The file in which each recent id was first met. Files often number their own rows."""

    def __init__(self, window_size: int) -> None:
        self._size = window_size
        self._recent: dict[str, str] = {}
        self._older: dict[str, str] = {}

    def disown_strangers(self, batch: list[Item]) -> None:
        """Keep records from being taken for edits of another file's."""
        records = [item for item in batch if isinstance(item, Record) and item.own_id]
        for record in records:
            file = record.place.rpartition(":")[0] or record.place.rpartition("[")[0]
            name = name_of_record(record.id, record.scope)
            owner = self._recent.setdefault(name, self._older.get(name, file))
            record.own_id = owner == file
        if len(self._recent) > self._size:
            self._older, self._recent = self._recent, {}


def run(arguments: argparse.Namespace, settings: Settings) -> int:
    began, shared = time.monotonic(), arguments.redis or arguments.redis_url is not None
    if any(name.startswith(("redis://", "rediss://")) for name in arguments.files):
        raise SettingsError("--redis takes no value: name the server with --redis-url")
    report = None
    if arguments.report:
        from stream_pefhc.dashboard.report import Report

        page = OutputFile(arguments.report, "--report", "report", arguments.files)
        report = Report([name_of(name) for name in arguments.files], shared)
    output = _Output(arguments, settings)
    engine = open_engine(
        settings,
        shared,
        pairs=arguments.emit == "pairs" or report is not None,
        groups=arguments.emit == "groups",
        reasons=arguments.emit == "pairs",
        stories="reported" if arguments.emit == "stories" or report else "unused",
        originals=arguments.emit == "unique" or arguments.output_format != "jsonl",
        revisions=arguments.emit in ("verdicts", "unique") or not shared,
        guest=True,
    )
    atexit.register(engine.close)  # after `| head` or Ctrl-C, the next run needs the lease

    def write(events: Events) -> None:
        output.write(events)
        if report:
            report.add(events)

    live = "-" in arguments.files and sys.stdin is not None and not sys.stdin.seekable()
    if live and output.writer.writes_at_close:
        # A supervisor's stop must end the file, as Ctrl-C does.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
    batches = read_ahead(
        engine, arguments.files, _batches(arguments.files, settings, output, shared)
    )
    # A run that fails in any way has told its reader nothing, since it will be run again.
    with Delivery(engine, write) as delivery:

        def tell() -> None:
            if shared:
                await_reader(sys.stdout.fileno())
            delivery.tell()

        updated, unreadable, reading = began, None, True
        try:
            for batch in batches:
                reading = False
                if updates := live and time.monotonic() - updated > _UPDATE_SECONDS:
                    if not output.writer.writes_at_close:
                        tell()  # a pipe does not come again
                    updated = time.monotonic()
                delivery.send(batch, updates=updates)
                reading = True
        except InputError as error:
            unreadable = error
        except KeyboardInterrupt:
            output.writer.close()  # Ctrl-C is how a live pipe ends
            if live and reading:
                delivery.tell()
            raise
        delivery.finish()
        output.writer.close()
        output.progress.close()
        if report and unreadable and page.path.is_file():
            print(f"pefhc: {page.path} is left as it was, since the run failed", file=sys.stderr)
        elif report:
            with page.replacing() as draft:
                report.write(draft, engine, output.notes.unread)
        if not unreadable:
            tell()
        if not arguments.quiet and (output.counts.total() or not unreadable):
            print(output.summary(time.monotonic() - began, engine.late), file=sys.stderr)
        if unreadable:
            raise unreadable
    return 1 if output.counts["rejected"] else 0


def _batches(
    files: list[str], settings: Settings, output: _Output, shared: bool
) -> Iterator[list[Item]]:
    several = len(files) > 1 or files[0].lower().endswith((".zip", ".xlsx", ".xls", ".ods"))
    owners, names = _Owners(settings.window_size), SharedNames()
    for batch in read_files(files, settings, output.notes, output.writer.preview):
        if shared:
            names.rename(batch)
        if several:
            owners.disown_strangers(batch)
        yield batch
