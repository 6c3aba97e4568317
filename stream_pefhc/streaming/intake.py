"""Kafka's messages as the engine's items, in portions that are each quickly judged."""

import re
import time
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from aiokafka import ConsumerRecord, TopicPartition

from stream_pefhc.errors import InputError
from stream_pefhc.extras import needs
from stream_pefhc.records.decoder import Decoder
from stream_pefhc.records.feeds import LOOKS_LIKE_XML
from stream_pefhc.records.items import Deletion, Item, Origin, Record, Rejection
from stream_pefhc.records.json_text import LOOKS_LIKE_JSON
from stream_pefhc.records.limits import MAX_ID
from stream_pefhc.settings import Settings
from stream_pefhc.streaming.topics import source_number

if TYPE_CHECKING:
    from stream_pefhc.streaming.registry import Registry

_PORTION_ITEMS = 2000
_PORTION_WORK = _PORTION_ITEMS * 100**2
"""Comparing two texts costs about the square of their length, up to `_LONGEST` characters."""
_LONGEST = 600

_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_FRAMED = re.compile(rb"\x00.{4}|\x01.{16}", re.DOTALL)
"""How Confluent's serializers name a schema: by its number or by its GUID."""
_VALUE_SCHEMA, _KEY_SCHEMA = "__value_schema_id", "__key_schema_id"
"""The headers that hold the same bytes, where the message does not begin with them."""


class Portion(NamedTuple):
    items: list[Item]
    origins: list[Origin]


def _with_schema(data: bytes | None, headers: dict[str, bytes], header: str) -> bytes | None:
    """The data behind the name of its schema, if it has one."""
    framed = data is not None and (headers.get(header) or b"") + data
    return framed if framed and _FRAMED.match(framed) else None


def _refuse_binary(value: bytes) -> None:
    """Avro and Protobuf keep strings as UTF-8, so a whole message can pass for text."""
    if control := _CONTROL.search(value):
        text = value.decode("utf-8-sig", "replace")
        if not (LOOKS_LIKE_JSON.match(text) or LOOKS_LIKE_XML.match(text)):
            raise InputError(
                f"it is binary (byte {control.start()} is 0x{control[0].hex()}) and names no "
                "schema: send UTF-8 text or JSON, or use a schema registry's serializer"
            )


class Intake:
    def __init__(self, settings: Settings) -> None:
        """Raises UnavailableError while the schema registry is down, as `read` does."""
        self._settings, self._decoder = settings, Decoder(settings)
        self._registry: Registry | None = None
        if settings.schema_registry:
            with needs("registry", "--schema-registry"):
                from stream_pefhc.streaming import registry
            self._registry = registry.Registry(settings.schema_registry)

    def read(self, messages: Sequence[ConsumerRecord]) -> list[Portion]:
        items: list[Item] = []
        origins: list[Origin] = []
        now = time.time()
        partitions = {(message.topic, message.partition) for message in messages}
        sources = {tp: source_number(self._settings, TopicPartition(*tp)) for tp in partitions}
        for message in messages:
            topic, partition, offset = message.topic, message.partition, message.offset
            place = f"{topic}:{partition}:{offset}"
            try:
                found = self._items(message, place)
            except InputError as error:
                found = [Rejection(place, str(error))]
            sent = message.timestamp / 1000 if (message.timestamp or 0) > 0 else now
            items += found
            origin = Origin(sources[topic, partition], offset, sent, _key(message, found))
            origins += [origin] * len(found)
        return [Portion(items[part], origins[part]) for part in _portions(items)]

    def _items(self, message: ConsumerRecord, place: str) -> list[Item]:
        value, key = message.value, message.key
        key_is_read = value is None or self._settings.key_as_id
        if not (message.headers or key_is_read) and value.startswith(b'{"'):
            return self._decoder.decode(value, place, key)
        headers = dict(message.headers)
        if key_is_read and (framed := _with_schema(key, headers, _KEY_SCHEMA)):
            key = self._require_registry("its key").read_key(framed)
        if framed := _with_schema(value, headers, _VALUE_SCHEMA):
            value = self._require_registry("it").read(framed)
        elif value:
            _refuse_binary(value)
        items = self._decoder.decode(value, place, key)
        for item in items:
            if isinstance(item, Record):
                item.headers = message.headers
                if framed and item.original == value:
                    item.original = message.value
                elif framed:
                    # It is one of the message's records, and goes out as JSON.
                    item.headers = [each for each in item.headers if each[0] != _VALUE_SCHEMA]
        return items

    def _require_registry(self, part: str) -> "Registry":
        if self._registry is None:
            raise InputError(
                f"{part} is binary, and begins as a schema registry's Avro, Protobuf and JSON "
                "Schema messages do: give the registry's URL with --schema-registry"
            )
        return self._registry


def _key(message: ConsumerRecord, items: list[Item]) -> str | None:
    """The message's key as a tombstone would name it. One that is long or binary is left out."""
    if message.value is None and isinstance(items[0], Deletion):
        return items[0].id
    key: str = (message.key or b"")[: MAX_ID + 1].decode(errors="replace")
    return key if 0 < len(key) <= MAX_ID and key.isprintable() else None


def _portions(items: Sequence[Item]) -> Iterator[slice]:
    start = work = 0
    for stop, item in enumerate(items, 1):
        if isinstance(item, Record):
            work += min(len(item.text), _LONGEST) ** 2
        if work >= _PORTION_WORK or stop - start == _PORTION_ITEMS or stop == len(items):
            yield slice(start, stop)
            start, work = stop, 0
