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


def _by(field: str) -> Callable[[Any], bytes]:
    return lambda event: event[field].encode()


OUTPUTS = {
    "pairs": Output(lambda pair: orjson.dumps((pair["match_id"], pair["id"]))),
    "verdicts": Output(_by("id")),
    "unique": Output(lambda record: record.id.encode(), as_message, lambda record: record.headers),
    "groups": Output(_by("group"), compacted=True),
    "stories": Output(_by("story"), compacted=True, optional=True),
    "rejected": Output(_by("place"), one_partition=True),
    "stats": Output(_by("worker"), one_partition=True, optional=True),
}
