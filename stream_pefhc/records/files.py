"""Files and pipes to batches of items."""

import codecs
import os
import sys
from collections.abc import Callable, Iterable, Iterator

from stream_pefhc.errors import InputError
from stream_pefhc.records import limits
from stream_pefhc.records.decoder import Decoder
from stream_pefhc.records.feeds import LOOKS_LIKE_XML
from stream_pefhc.records.headers import is_table
from stream_pefhc.records.items import Item, Notice, Rejection
from stream_pefhc.records.json_files import (
    LOOKS_LIKE_EVENTS,
    LOOKS_LIKE_SCRIPT,
    first_line,
    json_values,
    server_sent_events,
)
from stream_pefhc.records.json_text import LOOKS_LIKE_JSON
from stream_pefhc.records.notes import Notes
from stream_pefhc.records.ordering import BATCH, Batches, in_time_order
from stream_pefhc.records.streams import Binary, Stream, is_regular_file, name_of, open_streams
from stream_pefhc.records.table_files import Reopen, binary_items, delimited_items
from stream_pefhc.settings.inputs import InputSettings

FilePath = str | os.PathLike[str]

_BATCH_BYTES = 2 * limits.MAX_MESSAGE
_BY_SUFFIX = {
    **dict.fromkeys((".csv", ".tsv", ".tab", ".psv"), "table"),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), "json"),
    **dict.fromkeys((".xml", ".rss", ".atom"), "feed"),
}


def read_files(
    paths: Iterable[FilePath],
    settings: InputSettings,
    notes: Notes | None = None,
    preview: Callable[[list[Item]], None] | None = None,
) -> Iterator[list[Item]]:
    """Batches in order of time. A pipe's batch is whatever has arrived when it pauses.

    `preview` sees each batch before it is given, and unless there is a pipe, sees all of them
    before the first is given. A file that cannot be read does not stop the others: InputError
    names all such files, after the last batch.
    """
    files = _Files(list(paths), settings, notes or Notes())
    if files.rereadable and settings.order == "time":
        yield from in_time_order(files.read, files.notes, preview)
    else:
        if preview and files.rereadable:
            for _, batch in files.read():
                preview(batch)
        for _, batch in files.read():
            if preview and not files.rereadable:
                preview(batch)
            yield batch
    if files.notes.unread:
        raise InputError("\n  and ".join(files.notes.unread))


class _Files:
    def __init__(self, paths: list[FilePath], settings: InputSettings, notes: Notes) -> None:
        self._paths, self._settings, self.notes = paths, settings, notes
        self.rereadable = all(map(is_regular_file, paths))
        self._start = sys.stdin.buffer.tell() if self.rereadable and "-" in paths else None
        notes.may_vary = not self.rereadable and len(paths) > 1

    def read(self) -> Batches:
        """From the beginning, each time that it is called."""
        self.notes.unread.clear()
        self.notes.faults.clear()
        if self._start is not None:
            sys.stdin.buffer.seek(self._start)
        decoder = Decoder(self._settings, self.notes)
        for path in self._paths:
            try:
                for stream in open_streams(path, self._settings.encoding):
                    try:
                        for batch in self._batches(path, stream, decoder):
                            yield stream.name, batch
                    except InputError as error:
                        self.notes.unread.append(f"{stream.name}: {error}")
            except InputError as error:
                self.notes.unread.append(f"{name_of(path)}: {error}")

    def _batches(
        self, path: FilePath, stream: Stream | Binary, decoder: Decoder
    ) -> Iterator[list[Item]]:
        settings = self._settings
        if isinstance(stream, Binary):
            return filter(None, binary_items(stream, settings, self.notes))

        def reopen() -> Iterator[Stream]:
            if path != "-" and is_regular_file(path):
                for twin in open_streams(path, settings.encoding):
                    if isinstance(twin, Stream) and twin.name == stream.name:
                        yield twin

        return _batches(stream, _items(stream, reopen, decoder, settings, self.notes))


def _batches(stream: Stream, pieces: Iterator[list[Item]]) -> Iterator[list[Item]]:
    held: list[Item] = []
    sent_at = 0
    failure = None
    try:
        for items in pieces:
            held += items
            flush = stream.would_wait() or stream.bytes_read - sent_at > _BATCH_BYTES
            while len(held) >= (1 if flush else BATCH):
                yield held[:BATCH]
                del held[:BATCH]
                sent_at = stream.bytes_read
    except InputError as error:
        failure = error
    if held:
        yield held
    if failure:
        raise failure


def _items(
    stream: Stream, reopen: Reopen, decoder: Decoder, settings: InputSettings, notes: Notes
) -> Iterator[list[Item]]:
    head = stream.head()
    if not head:
        return
    match _format(stream, head, settings):
        case "json" | "events" as kind:
            notes.may_vary |= stream.is_pipe
            for values in json_values(stream) if kind == "json" else server_sent_events(stream):
                items: list[Item] = []
                for place, raw in values:
                    items += decoder.json(raw, place) if raw else [Notice(place)]
                yield items
        case "table":
            yield from delimited_items(stream, reopen, settings, notes)
        case "feed":
            yield _feed(stream, decoder, settings.encoding)
        case _:
            notes.chose({"text": "each line", "id": None, "time": None})
            yield from _lines(stream, decoder, may_be_json=settings.input_format == "auto")


def _format(stream: Stream, head: list[str], settings: InputSettings) -> str:
    if settings.input_format != "auto":
        return settings.input_format
    if LOOKS_LIKE_JSON.match(first_line(head)) or LOOKS_LIKE_SCRIPT.match(stream.text):
        return "json"
    # Mastodon greets with a smiley, which alone might be a text.
    while stream.text.rstrip() == ":)" and not stream.ended:
        stream.read()
    if LOOKS_LIKE_EVENTS.match(stream.text):
        return "events"
    if LOOKS_LIKE_XML.match(head[0]):
        return "feed"
    if stream.suffix in _BY_SUFFIX:
        return _BY_SUFFIX[stream.suffix]
    return "table" if settings.text_field or is_table(head, settings) else "lines"


def _feed(stream: Stream, decoder: Decoder, encoding: str) -> list[Item]:
    while not stream.ended:
        stream.read()
        if len(stream.text) > limits.MAX_MESSAGE:
            raise InputError(limits.TOO_LARGE)
    # A feed declares its own encoding, so it is given the bytes that it came as.
    data = stream.text.lstrip().encode(encoding, "surrogateescape")
    return decoder.feed(data.removeprefix(codecs.BOM_UTF8), stream.name)


def _lines(stream: Stream, decoder: Decoder, may_be_json: bool) -> Iterator[list[Item]]:
    for start, lines in stream.lines():
        items: list[Item] = []
        for number, line in enumerate(lines, start):
            if not line or line.isspace():
                continue
            place = f"{stream.name}:{number}"
            if len(line) > limits.MAX_MESSAGE:
                items.append(Rejection(place, limits.TOO_LARGE))
            elif not line.isascii() and not limits.is_unicode(line):
                items.append(Rejection(place, limits.NOT_TEXT))
            elif may_be_json and line.startswith('{"'):
                items += decoder.json(line.encode(), place)
            else:
                items += decoder.text(line, place)
        yield items
