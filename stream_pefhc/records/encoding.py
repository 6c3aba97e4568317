"""Records back to bytes."""

import re

import orjson

from stream_pefhc.records.decoder import ENVELOPE, Decoder
from stream_pefhc.records.items import Deletion, Record
from stream_pefhc.records.json_text import dump_json
from stream_pefhc.records.notes import Notes
from stream_pefhc.settings.inputs import InputSettings

_OBJECT = re.compile(rb'\s*\{\s*"')
_DEFAULT = Decoder(InputSettings(), Notes(say=lambda _: None))


def as_it_came(record: Record) -> bytes:
    """One JSON object on one line, without the line's end."""
    original = record.original
    if isinstance(original, dict):
        return dump_json(original)
    if original and _OBJECT.match(original):
        # Valid JSON has line breaks only between its tokens.
        return b"".join(line.strip() for line in original.splitlines())
    fields = {"id": record.id, "text": record.text}
    return orjson.dumps(fields if record.time is None else fields | {"time": record.time})


def as_message(record: Record) -> bytes:
    """For the unique topic: a message that held one record goes out byte for byte."""
    return record.original if isinstance(record.original, bytes) else as_it_came(record)


def to_message(item: Record | Deletion) -> tuple[bytes, bytes | None]:
    """The key and value from which a worker reads the same item.

    The key is the id, so that a record, its edits and its deletion keep their order. A record that
    says all by itself is sent as it came; another is wrapped with what was read from it.
    """
    key = item.id.encode()
    if isinstance(item, Deletion):
        details = {"scope": item.scope, "successor": item.successor}
        if not (details := {name: value for name, value in details.items() if value}):
            return key, None
        return key, orjson.dumps({"id": item.id, **details, "deleted": True, ENVELOPE: None})
    value = as_it_came(item)
    if item.own_id and item.document is None and item.scope is None and item.fields is None:
        match _DEFAULT.json(value, ""):
            case [
                Record(
                    item.id,
                    item.text,
                    item.time,
                    source=item.source,
                    link=item.link,
                    repost_of=item.repost_of,
                    other_ids=item.other_ids,
                )
            ]:
                return key, value
    message = {"id": item.id, "text": item.text, "time": item.time}
    marks: dict[str, object] = {
        "document": item.document,
        "unnamed": not item.own_id,
        "source": item.source,
    }
    marks |= {"link": item.link, "scope": item.scope, "fields": item.fields}
    marks |= {"repost_of": item.repost_of, "other_ids": item.other_ids, "last": item.last}
    return key, orjson.dumps(
        message | {k: v for k, v in marks.items() if v} | {ENVELOPE: orjson.Fragment(value)}
    )
