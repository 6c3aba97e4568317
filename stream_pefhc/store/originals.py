"""A hidden record as it came, kept so that it can still be given to its readers if released."""

import zlib

import orjson

from stream_pefhc.records.items import Record
from stream_pefhc.records.json_text import dump_json

_WORTH_PACKING = 1024
_ZLIB = b"x"
"""The first byte of a zlib stream. The plain form starts with a bracket."""


def pack_original(record: Record) -> bytes:
    """A line of JSON with the headers and any row, and after it the message's own bytes."""
    original = record.original
    row, body = (None, original) if isinstance(original, bytes) else (original, b"")
    headers = [(name, None if value is None else value.hex()) for name, value in record.headers]
    packed = b"%b\n%b" % (dump_json((headers, row)), body)
    return zlib.compress(packed, 1) if len(packed) > _WORTH_PACKING else packed


def restore_original(record: Record, packed: bytes) -> None:
    line, _, body = (zlib.decompress(packed) if packed[:1] == _ZLIB else packed).partition(b"\n")
    headers, row = orjson.loads(line)
    record.original = body or row
    record.headers = tuple((n, None if v is None else bytes.fromhex(v)) for n, v in headers)
