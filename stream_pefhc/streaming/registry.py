"""Avro, Protobuf and JSON Schema messages as JSON, through Confluent's client."""

import contextlib
import functools
import io
import re
from collections.abc import Callable, Iterator
from typing import Any

import httpx2
import orjson
from confluent_kafka.schema_registry import Schema, SchemaRegistryClient, SchemaRegistryError
from confluent_kafka.schema_registry.avro import AvroDeserializer
from confluent_kafka.schema_registry.common.serde import SchemaId
from confluent_kafka.schema_registry.protobuf import ProtobufDeserializer
from google.protobuf.empty_pb2 import Empty
from google.protobuf.json_format import MessageToDict
from google.protobuf.message_factory import GetMessageClass

from stream_pefhc.errors import InputError, PefhcError, SettingsError, UnavailableError
from stream_pefhc.records import limits
from stream_pefhc.records.json_text import dump_json

_TIMEOUT = 10
_PASSING = (408, 429)
_REFUSED = (401, 403)

Reader = Callable[[bytes], bytes]


class Registry:
    """A message that cannot be read raises InputError. A registry's failure never does."""

    def __init__(self, url: str) -> None:
        self._name = "the schema registry at " + re.sub(r"//.*@", "//", url)
        try:
            if not re.fullmatch(r"https?://([^/?#@]*@)?[^@]+", url):
                raise ValueError
            # A client remembers one form of each schema, and Protobuf is needed in a second.
            options = {"url": url, "timeout": _TIMEOUT, "max.retries": 0}
            self._client, self._protobuf_client = (SchemaRegistryClient(options) for _ in range(2))
            self._client.get_schema_types()
        except (ValueError, httpx2.InvalidURL):
            raise SettingsError(
                "--schema-registry (PEFHC_SCHEMA_REGISTRY) is not a registry's URL, like "
                "https://user:password@host:8081; percent-encode any / ? # , or @ in the password"
            ) from None
        except (SchemaRegistryError, httpx2.HTTPError) as error:
            wrong = SettingsError(f"{self._name} does not answer as one: check --schema-registry")
            raise self._failure(error) or wrong from None
        self._reader = functools.lru_cache(1000)(self._new_reader)

    def read(self, framed: bytes) -> bytes:
        """`framed` begins with the number or the GUID of its schema."""
        if len(framed) > limits.MAX_MESSAGE:
            raise InputError(limits.TOO_LARGE)
        with self._explained():
            return self._reader(framed[: 5 if framed[0] == 0 else 17])(framed)

    def read_key(self, framed: bytes) -> bytes:
        """The id in a key: a string, a number, or a record of one such field."""
        with self._explained():
            key = orjson.loads(self.read(framed))
        if isinstance(key, dict) and len(key) == 1:
            (key,) = key.values()
        if type(key) not in (str, int):
            raise InputError("its key is no id: use a string, a number or a record of one field")
        return str(key).encode()

    def _failure(self, error: Exception) -> PefhcError | None:
        """What to raise if the registry is at fault, and not the message."""
        status = getattr(error, "http_status_code", 0)
        if isinstance(error, httpx2.HTTPError) or status in _PASSING or status >= 500:
            return UnavailableError(
                f"cannot use {self._name} ({error}): check that it is running, and "
                "PEFHC_SCHEMA_REGISTRY"
            )
        if status in _REFUSED:
            return SettingsError(
                f"{self._name} refused this user (HTTP {status}): check the user and password "
                "in PEFHC_SCHEMA_REGISTRY, and the user's right to read schemas"
            )
        return None

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except PefhcError:
            raise
        except (SchemaRegistryError, httpx2.HTTPError) as error:
            unknown = InputError(f"{self._name} does not have its schema: {error}")
            raise self._failure(error) or unknown from None
        except Exception as error:  # The decoders raise errors of many types on damaged bytes.
            cause = limits.shown(str(error) or type(error).__name__)
            raise InputError(f"it does not fit the schema that it names: {cause}") from None

    def _new_reader(self, prefix: bytes) -> Reader:
        name = SchemaId("")
        name.from_bytes(io.BytesIO(prefix))
        kind = _schema(self._client, name).schema_type
        if kind == "JSON":
            return lambda framed: framed[len(prefix) :]
        if kind == "PROTOBUF":
            return self._protobuf_reader(_schema(self._protobuf_client, name, "serialized"))
        avro = AvroDeserializer(self._client)
        return lambda framed: dump_json(avro(framed))

    def _protobuf_reader(self, schema: Schema) -> Reader:
        """Confluent's deserializer wants a compiled class, so it only finds us the descriptor."""
        finder = ProtobufDeserializer(Empty, schema_registry_client=self._protobuf_client)
        file, pool = finder._get_parsed_schema(schema)

        @functools.lru_cache(100)
        def message_class(indexes: tuple[int, ...]) -> Any:
            descriptor = pool.FindFileByName(file.name)
            return GetMessageClass(finder._get_message_desc(pool, descriptor, list(indexes)))

        def read(framed: bytes) -> bytes:
            name = SchemaId("PROTOBUF")
            payload = name.from_bytes(io.BytesIO(framed)).read()
            message = message_class(tuple(name.message_indexes or ())).FromString(payload)
            fields = MessageToDict(message, preserving_proto_field_name=True, descriptor_pool=pool)
            return dump_json(fields)

        return read


def _schema(client: SchemaRegistryClient, name: SchemaId, form: str | None = None) -> Schema:
    if name.id is None:
        return client.get_schema_by_guid(str(name.guid), form)
    return client.get_schema(name.id, fmt=form)
