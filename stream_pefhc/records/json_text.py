"""JSON's bytes to values, and back."""

import base64
import json
import re
from typing import Any

import orjson

from stream_pefhc.errors import InputError
from stream_pefhc.records import limits

# Headlines begin with "[Video]" and even "{Video}", so a bracket alone is not enough.
LOOKS_LIKE_JSON = re.compile(
    r'\s*+(?:\{(?![\w ]+\} *\w)|\[\s*+(?:[{\]]|\[\s*+[\[\]{"\d]|"(?:[^"\\]|\\.)*+"\s*+[,\]]\s*+'
    r'(?:["{]|$)|[\d,\s]*+\]?\s*$)|null\s*$)'
)


def load_json(raw: bytes) -> tuple[Any, bytes]:
    """The value, and its bytes as valid JSON. Raises InputError."""
    if len(raw) > limits.MAX_MESSAGE:
        raise InputError(limits.TOO_LARGE)
    try:
        value = orjson.loads(raw)
    except orjson.JSONDecodeError as error:
        try:
            # Python and pandas write a missing value as NaN, and other tools leave tabs bare.
            value = json.loads(raw.decode("utf-8-sig"), parse_constant=lambda _: None, strict=False)
            raw = to_hold(value)
        except UnicodeDecodeError:
            raise InputError(limits.NOT_TEXT) from None
        except RecursionError:
            raise InputError(limits.TOO_DEEP) from None
        except (ValueError, TypeError):
            where = f"line {error.lineno} of it, " if error.lineno > 1 else ""
            raise InputError(
                f"it is not valid JSON: {error.msg} at {where}column {error.colno}"
            ) from None
    if (
        len(raw) > 2 * limits.MAX_DEPTH
        and raw.count(b"{") + raw.count(b"[") > limits.MAX_DEPTH
        and limits.too_deep(value)
    ):
        raise InputError(limits.TOO_DEEP)
    return value, raw


def to_hold(value: Any) -> bytes:
    """JSON that will be held for a while. orjson's own bytes take 4 KB, however few they are."""
    return bytes(memoryview(orjson.dumps(value)))


def dump_json(value: Any) -> bytes:
    """Also for what a workbook, Parquet or a data frame holds, such as decimals and bytes."""
    options = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS | orjson.OPT_UTC_Z
    try:
        return orjson.dumps(value, default=_plain, option=options)
    except orjson.JSONEncodeError as error:
        raise InputError(f"a field cannot be written as JSON: {error}") from None


def as_plain_text(value: Any) -> str:
    """For a cell: a string or a date as it is, and anything else as JSON."""
    if type(value) is str:
        return value
    raw = dump_json(value)
    return str(orjson.loads(raw)) if raw.startswith(b'"') else raw.decode()


def _plain(value: Any) -> Any:
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    if hasattr(value, "tolist"):
        return value.tolist()
    return value.isoformat() if hasattr(value, "isoformat") else str(value)
