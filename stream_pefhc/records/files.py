"""Files and pipes to batches of items."""

import codecs
import os
from collections.abc import Iterable, Iterator

from stream_pefhc.errors import InputError
from stream_pefhc.records import limits
from stream_pefhc.records.decoder import LOOKS_LIKE_JSON, Decoder
from stream_pefhc.records.feeds import LOOKS_LIKE_XML
from stream_pefhc.records.items import Item, Notice, Rejection
from stream_pefhc.records.json_files import (
    LOOKS_LIKE_EVENTS,
    first_line,
    json_values,
    server_sent_events,
)
from stream_pefhc.records.streams import Stream, name_of, open_streams
from stream_pefhc.records.tables import has_header, table_items
from stream_pefhc.settings.inputs import InputSettings

BATCH = 2_000
_BATCH_BYTES = 2 * limits.MAX_MESSAGE
_BY_SUFFIX = {
    **dict.fromkeys((".csv", ".tsv", ".tab", ".psv"), "table"),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), "json"),
    **dict.fromkeys((".xml", ".rss", ".atom"), "feed"),
}


def read_files(
    paths: Iterable[str | os.PathLike[str]], settings: InputSettings
) -> Iterator[list[Item]]:
    """Batches in order. A pipe's batch is whatever has arrived when it pauses.

    A file that cannot be read does not stop the others: InputError names all such files, after
    the last batch.
    """
    decoder = Decoder(settings)
    failures = []
    for path in paths:
        name = name_of(path)
        try:
            for stream in open_streams(path, settings.encoding):
                try:
                    yield from _batches(stream, _items(stream, decoder, settings))
                except InputError as error:
                    failures.append(f"{stream.name}: {error}")
        except InputError as error:
            failures.append(f"{name}: {error}")
    if failures:
        raise InputError("\n  and ".join(failures))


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


def _items(stream: Stream, decoder: Decoder, settings: InputSettings) -> Iterator[list[Item]]:
    head = stream.head()
    if not head:
        return
    match _format(stream, head, settings):
        case "json" | "events" as kind:
            for values in json_values(stream) if kind == "json" else server_sent_events(stream):
                items: list[Item] = []
                for place, raw in values:
                    items += decoder.json(raw, place) if raw else [Notice(place)]
                yield items
        case "table":
            yield from table_items(stream, settings)
        case "feed":
            yield _feed(stream, decoder, settings.encoding)
        case _:
            yield from _lines(stream, decoder, may_be_json=settings.input_format == "auto")


def _format(stream: Stream, head: list[str], settings: InputSettings) -> str:
    if settings.input_format != "auto":
        return settings.input_format
    if LOOKS_LIKE_JSON.match(first_line(head)):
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
    return "table" if settings.text_field or has_header(head, settings) else "lines"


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
                items += decoder.record(None, line, None, place, None)
        yield items
