"""Messages to items: schemas, binary messages and portions."""

import base64
import io
import json
from datetime import UTC, datetime
from decimal import Decimal

import fastavro
import pytest
from aiokafka import ConsumerRecord
from google.protobuf import descriptor_pool, message_factory, text_format, timestamp_pb2
from google.protobuf.descriptor_pb2 import FileDescriptorProto
from hypothesis import given, settings
from hypothesis import strategies as st

from stream_pefhc.errors import SettingsError, UnavailableError
from stream_pefhc.records.items import Deletion, Record, Rejection
from stream_pefhc.settings import Settings
from stream_pefhc.streaming.intake import Intake
from tests.feeds import OTHER, REWORDED, STORY
from tests.support.mocks import SchemaRegistry
from tests.support.rig import wait_for

NOON = datetime(2024, 5, 1, 12, tzinfo=UTC)
AVRO = {
    "type": "record",
    "name": "Headline",
    "fields": [
        {"name": "id", "type": "long"},
        {"name": "title", "type": ["null", "string"]},
        {"name": "time", "type": {"type": "long", "logicalType": "timestamp-millis"}},
        {"name": "price", "type": {"type": "bytes", "logicalType": "decimal", "precision": 4}},
        {"name": "digest", "type": "bytes"},
    ],
}
OUTLET = 'name: "outlet.proto" message_type {name: "Outlet" field {name: "n" number: 1 type: 9}}'
PROTO = """name: "post.proto" syntax: "proto3"
dependency: ["outlet.proto", "google/protobuf/timestamp.proto"]
message_type {name: "Unrelated"}
message_type {name: "Post"
  field {name: "id" number: 1 type: TYPE_INT64}
  field {name: "text" number: 2 type: TYPE_STRING}
  field {name: "created_at" number: 3 type_name: ".google.protobuf.Timestamp"}
  field {name: "desk" number: 4 type_name: ".Outlet"}}"""
SECOND_MESSAGE = b"\x02\x02"


def avro(id, text, schema=AVRO):
    fields = {"id": id, "title": text, "time": NOON, "price": Decimal(3), "digest": b"\xff"}
    fastavro.schemaless_writer(buffer := io.BytesIO(), schema, fields if schema is AVRO else text)
    return buffer.getvalue()


def descriptor(text):
    return text_format.Parse(text, FileDescriptorProto()).SerializeToString()


def protobuf(id, text):
    pool = descriptor_pool.DescriptorPool()
    for file in (timestamp_pb2.DESCRIPTOR.serialized_pb, descriptor(OUTLET), descriptor(PROTO)):
        pool.AddSerializedFile(file)
    post = message_factory.GetMessageClass(pool.FindMessageTypeByName("Post"))
    when = {"seconds": int(NOON.timestamp())}
    return post(id=id, text=text, created_at=when, desk={"n": "x"}).SerializeToString()


def as_json(id, text):
    return json.dumps({"id": id, "text": text, "time": NOON.isoformat()}).encode()


@pytest.fixture(scope="module")
def registry():
    with SchemaRegistry("ada", "s3cret") as server:
        yield server


@pytest.fixture(scope="module")
def formats(registry):
    """For each format, its schema's two prefixes and how to write a payload."""
    outlet, post = (base64.b64encode(descriptor(text)).decode() for text in (OUTLET, PROTO))
    registry.add("PROTOBUF", outlet, "outlet")
    named = registry.add("PROTOBUF", post, uses=[("outlet.proto", "outlet")])
    return {
        "avro": (*registry.add("AVRO", json.dumps(AVRO)), avro),
        "json": (*registry.add("JSON", '{"type": "object"}'), as_json),
        "protobuf": (*(prefix + SECOND_MESSAGE for prefix in named), protobuf),
    }


@pytest.fixture(scope="module")
def intake(registry):
    return Intake(Settings(schema_registry=registry.url))


def message(value, key=None, headers=(), offset=0):
    return ConsumerRecord("news", 0, offset, 0, 0, key, value, None, 0, 0, headers)


def read(intake, *arguments, **options):
    (portion,) = intake.read([message(*arguments, **options)])
    (item,) = portion.items
    return item


@pytest.mark.parametrize("name", ["avro", "json", "protobuf"])
def test_each_format_is_read_and_kept_as_it_came(intake, formats, name):
    by_number, by_guid, write = formats[name]
    payload, header = write(2**60, STORY), (("__value_schema_id", by_guid),)
    for value, headers in ((by_number + payload, ()), (by_guid + payload, ()), (payload, header)):
        found = read(intake, value, headers=headers)
        assert (found.id, found.text, found.time) == (str(2**60), STORY, NOON.timestamp())
        assert (found.original, found.headers) == (value, headers)
        assert "--schema-registry" in read(Intake(Settings()), value, headers=headers).cause


def test_plain_messages_and_keys_with_schemas(intake, registry):
    string, _ = registry.add("AVRO", '"string"')
    assert read(intake, STORY.encode()).text == STORY
    assert read(intake, string + avro(0, STORY, "string")).text == STORY
    deletion = read(intake, None, string + avro(0, "post-7", "string"))
    assert isinstance(deletion, Deletion) and deletion.id == "post-7"


@pytest.mark.parametrize("write", [avro, protobuf])
def test_a_binary_message_without_a_schema_is_not_judged(intake, write):
    assert "binary" in read(intake, write(1, STORY)).cause
    assert "binary" in read(intake, b"\x08\x01\x12\x0fThe tide is out").cause


def test_an_unknown_schema_and_a_cut_message_are_rejected(intake, formats):
    assert "does not have its schema" in read(intake, b"\0\0\0\3\xe7" + avro(1, STORY)).cause
    for name in ("avro", "protobuf"):
        prefix, _, write = formats[name]
        assert "does not fit the schema" in read(intake, prefix + write(1, STORY)[:20]).cause


@settings(max_examples=200)
@given(st.sampled_from(["avro", "json", "protobuf"]), st.binary(max_size=40))
def test_damaged_bytes_raise_nothing(intake, formats, name, payload):
    (portion,) = intake.read([message(formats[name][0][:5] + payload)])
    assert portion.items


def test_a_registrys_failure_rejects_no_message(registry, formats, monkeypatch):
    intake, value = (
        Intake(Settings(schema_registry=registry.url)),
        formats["avro"][0] + avro(1, "a"),
    )
    with monkeypatch.context() as patch, pytest.raises(UnavailableError) as outage:
        patch.setattr(registry, "down", True)
        read(intake, value)
    with monkeypatch.context() as patch, pytest.raises(SettingsError, match="refused") as refusal:
        patch.setattr(registry, "account", "ada:changed")
        read(intake, value)
    assert "s3cret" not in f"{outage.value} {refusal.value}"
    assert isinstance(read(intake, value), Record)
    with pytest.raises(SettingsError, match="does not answer as one"):
        Intake(Settings(schema_registry=registry.url + "/elsewhere"))


def test_a_worker_waits_for_the_registry(open_stream, registry, formats, monkeypatch):
    stream = open_stream(partitions=1, schema_registry=registry.url)
    worker = stream.start().wait_until_ready()
    texts = zip(formats.values(), (STORY, REWORDED, OTHER), strict=True)
    sent = [prefix + write(id, text) for id, ((prefix, _, write), text) in enumerate(texts, 1)]
    with monkeypatch.context() as patch:
        patch.setattr(registry, "down", True)
        stream.send([(value,) for value in sent])
        wait_for(lambda: "schema registry" in (worker.health()["cause"] or ""))
    wait_for(lambda: stream.committed() == 3)
    assert [message.value for message in stream.messages("unique")] == [sent[0], sent[2]]
    assert not stream.messages("rejected") and "s3cret" not in worker.log


@settings(max_examples=10)
@given(st.lists(st.tuples(st.integers(1, 2500), st.integers(0, 150)), min_size=1, max_size=3))
def test_portions_hold_every_item_in_order(sizes):
    values = [json.dumps([{"text": "word " * words}] * count).encode() for count, words in sizes]
    portions = Intake(Settings()).read([message(v, offset=n) for n, v in enumerate(values)])
    offsets = [origin.offset for portion in portions for origin in portion.origins]
    assert offsets == [n for n, (count, _) in enumerate(sizes) for _ in range(count)]
    for items, origins in portions:
        long = [item for item in items if not isinstance(item, Rejection) and len(item.text) >= 600]
        assert len(items) == len(origins) <= 2000 and len(long) < 60
