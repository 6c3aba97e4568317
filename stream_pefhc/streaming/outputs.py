"""What a worker writes. To add an output, add a row here and a list of that name to `Events`."""

from collections.abc import Callable
from typing import Any, NamedTuple

import orjson

from stream_pefhc.records.encoding import as_message
from stream_pefhc.records.items import Headers


class Output(NamedTuple):
    key: Callable[[Any], bytes]
    value: Callable[[Any], bytes] = orjson.dumps
    headers: Callable[[Any], Headers] = lambda _: ()
    compacted: bool = False
    """Each event replaces the last one with its key."""
    one_partition: bool = False
    optional: bool = False
    """Unless it was asked for by name, it is left off where its topic cannot be created."""
    events: str | None = None
    """The list in `Events`, where that has another name than the output."""


def _key(scope: str | None, *ids: str) -> bytes:
    """A lone id as it is, and otherwise a JSON list. Each scope has ids of its own."""
    parts = ids if scope is None else (scope, *ids)
    return parts[0].encode() if len(parts) == 1 else orjson.dumps(parts)


def _by(field: str) -> Callable[[Any], bytes]:
    return lambda event: _key(event.get("scope"), event[field])


OUTPUTS = {
    "pairs": Output(lambda pair: _key(pair.get("scope"), pair["match_id"], pair["id"])),
    "verdicts": Output(_by("id")),
    "unique": Output(lambda each: _key(each.scope, each.id), as_message, lambda each: each.headers),
    "groups": Output(_by("group"), compacted=True),
    "stories": Output(_by("story"), compacted=True, optional=True),
    "deleted": Output(_by("id"), optional=True, events="deletions"),
    "rejected": Output(_by("place"), one_partition=True),
    "stats": Output(_by("worker"), one_partition=True, optional=True),
}
