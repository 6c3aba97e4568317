"""One message, line or row to the items that it holds."""

import json
import re
from typing import Any

import orjson

from stream_pefhc.errors import InputError
from stream_pefhc.records import limits, names, sources
from stream_pefhc.records.documents import split_document
from stream_pefhc.records.feeds import LOOKS_LIKE_XML, read_feed
from stream_pefhc.records.items import Deletion, Item, Notice, Record, Rejection
from stream_pefhc.records.shapes import Shape, Shapes
from stream_pefhc.records.sources import first
from stream_pefhc.records.times import optional_time
from stream_pefhc.settings.inputs import InputSettings

ENVELOPE = "pefhc_record"
"""The field that marks a message from `pefhc produce`, and holds the record as it came."""

# Headlines begin with "[Video]" and even "{Video}", so a bracket alone is not enough.
LOOKS_LIKE_JSON = re.compile(
    r'\s*+(?:\{(?![\w ]+\} *\w)|\[\s*+(?:[{\]]|\[\s*+[\[\]{"\d]|"(?:[^"\\]|\\.)*+"\s*+[,\]]\s*+'
    r'(?:["{]|$)|[\d,\s]*+\]?\s*$)|null\s*$)'
)
_JSON_STRING = re.compile(r'"(?:[^"\\\x00-\x1f]|\\["\\/bfnrtu])*+"\s*')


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
            raw = orjson.dumps(value)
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


def _as_id(value: Any) -> str:
    if type(value) is int or (type(value) is float and abs(value) < 2**53):
        return str(value).removesuffix(".0")
    if type(value) is not str and type(value) is not float:
        raise InputError(
            f"the id must be a string or a number, not {limits.shown(value)}; "
            "name another field, or `none`, with --id-field"
        )
    if not isinstance(value, str) or ("+" in value and limits.ROUNDED.fullmatch(value)):
        raise InputError(
            f"the id {limits.shown(value)} is a number too long to keep its digits; "
            "save ids as text, or pass --id-field none"
        )
    return value


class Decoder:
    """Reads every format. Bad input becomes a Rejection, and never an exception."""

    def __init__(self, settings: InputSettings) -> None:
        self._settings = settings
        self._time_format = settings.time_format
        self._split = settings.split_sentences
        self._longest = limits.MAX_MESSAGE if self._split else limits.MAX_TEXT
        self._shapes = Shapes(settings)

    def decode(self, value: bytes | None, place: str, key: bytes | None = None) -> list[Item]:
        """One message. None is a tombstone, whose key is the id to delete."""
        try:
            if value is None:
                if not key:
                    raise InputError("a tombstone needs a key: the id of the record to delete")
                return [self._deletion(key.decode(), place)]
            return self._message(value, place, key)
        except InputError as error:
            return [Rejection(place, str(error))]
        except UnicodeDecodeError:
            return [Rejection(place, "its key is not UTF-8 text")]

    def _message(self, value: bytes, place: str, key: bytes | None) -> list[Item]:
        name = key.decode() if key and self._settings.key_as_id else None
        if value.startswith(b'{"'):
            return self.json(value, place, name)
        if len(value) > limits.MAX_MESSAGE:
            raise InputError(limits.TOO_LARGE)
        text = value.decode("utf-8-sig", "surrogateescape")
        if not text or text.isspace():
            return [Notice(place)]
        if LOOKS_LIKE_JSON.match(text) or _JSON_STRING.fullmatch(text):
            return self.json(value, place, name)
        if LOOKS_LIKE_XML.match(text):
            return self.feed(value, place)
        if not limits.is_unicode(text):
            raise InputError(limits.NOT_TEXT)
        return self.record(None, text.rstrip("\r\n"), None, place, value, name)

    def json(self, raw: bytes, place: str, name: str | None = None) -> list[Item]:
        """One JSON value. `name` is the id of a lone post that has none."""
        try:
            value, raw = load_json(raw)
            return self._value(value, place, raw, name)
        except InputError as error:
            return [Rejection(place, str(error))]

    def feed(self, data: bytes, place: str) -> list[Item]:
        """An RSS or Atom document. Raises InputError if it is none."""
        entries, whole = read_feed(data)
        if len(entries) > limits.MAX_RECORDS:
            raise InputError(limits.TOO_MANY)
        items: list[Item] = []
        for number, entry in enumerate(entries, 1):
            where = f"{place}[{number}]"
            try:
                shape = self._shapes.with_options(sources.FEED_ENTRY, tuple(entry))
                items += self._post(entry, shape, where, orjson.dumps(entry))
            except (InputError, orjson.JSONEncodeError) as error:
                items.append(Rejection(where, str(error)))
        if not whole:
            items.append(Rejection(place, "the feed is cut short; fetch it again"))
        return items or [Notice(place)]

    def record(
        self,
        id: Any,
        text: Any,
        time: Any,
        place: str,
        original: bytes | dict[str, Any] | None,
        name: str | None = None,
        source: Any = None,
    ) -> list[Item]:
        """The checked record, or its sentences, from the values that a format gave."""
        own = None
        try:
            if id is None or id == "":
                own = name
            else:
                own = id if type(id) is str and "+" not in id else _as_id(id)
            if cause := limits.check(own or place, text, self._longest):
                raise InputError(cause)
            if time is not None:
                time = optional_time(time, self._time_format)
        except InputError as error:
            return [Rejection(place, str(error), None if limits.check_id(own or "") else own)]
        record = Record(own or place, text, time, place, original, own is not None)
        if source is not None:
            record.source = sources.publisher(source)
        return split_document(record) if self._split else [record]

    def _deletion(self, id: Any, place: str) -> Deletion:
        name = _as_id(id)
        if cause := limits.check_id(name):
            raise InputError(cause)
        return Deletion(name, place)

    def _value(
        self,
        value: Any,
        place: str,
        raw: bytes | None,
        name: str | None,
        tweets: dict[str, Any] | None = None,
    ) -> list[Item]:
        """`raw` is the message while it holds one post; `tweets` is set inside X v2's `data`."""
        if type(value) is dict:
            if ENVELOPE in value:
                return self._produced(value, place)
            shape = self._shapes[tuple(value), tweets is not None]
            layout = shape.layout
            if not (layout.text or layout.inspect) or (shape.wrappers and _is_page(value, shape)):
                return self._wrapped(value, shape, place, raw, name)
            return self._post(value, shape, place, raw or value, name, tweets)
        if type(value) is str:
            return self.record(None, value, None, place, None, name)
        if type(value) is not list:
            raise InputError(f"{limits.shown(value)} is not a record; give an object with a text")
        items: list[Item] = []
        for number, member in enumerate(value, 1):
            where = f"{place}[{number}]"
            try:
                if type(member) is list:
                    raise InputError("a list is not a record; give an object with a text")
                items += self._value(member, where, None, None, tweets)
            except InputError as error:
                items.append(Rejection(where, str(error)))
            if max(len(items), len(value)) > limits.MAX_RECORDS:
                raise InputError(limits.TOO_MANY)
        return items or [Notice(place)]

    def _post(
        self,
        post: dict[str, Any],
        shape: Shape,
        place: str,
        original: bytes | dict[str, Any],
        name: str | None = None,
        tweets: dict[str, Any] | None = None,
    ) -> list[Item]:
        layout = shape.layout
        id = first(post, layout.id)
        if layout.inspect:
            kind, implied = layout.inspect(post)
            if kind != "post":
                return [Notice(place) if kind == "notice" else self._deletion(implied, place)]
            if not self._settings.id_field:
                id = implied or id
        if shape.chosen:
            self._shapes.check_chosen(shape, post)
        worded = sources.retweeted(post, tweets or {}) if layout.cuts_retweets else post
        text = first(worded, layout.text)
        if layout.unescape and type(text) is str:
            text = layout.unescape(text)
        if layout.wordless_posts and (text is None or (type(text) is str and not text.strip())):
            return [Notice(place)]
        time = first(post, layout.time)
        source = first(worded, layout.source)
        return self.record(id, "" if text is None else text, time, place, original, name, source)

    def _produced(self, message: dict[str, Any], place: str) -> list[Item]:
        """What `pefhc produce` has read is not read again, whatever the options are here."""
        id, text, document = message.get("id", ""), message.get("text", ""), message.get("document")
        if cause := limits.check(id, text, self._longest if document is None else limits.MAX_TEXT):
            raise InputError(cause)
        if document is not None and (cause := limits.check_id(document)):
            raise InputError(cause)
        time = optional_time(message.get("time"), "seconds")
        original = orjson.dumps(message[ENVELOPE])
        record = Record(id, text, time, place, original, not message.get("unnamed"), document)
        record.source = sources.publisher(message.get("source"))
        return split_document(record) if self._split and document is None else [record]

    def _wrapped(
        self, message: dict[str, Any], shape: Shape, place: str, raw: bytes | None, name: str | None
    ) -> list[Item]:
        """An object that is no post itself: a page of results, or an event around a post."""
        if type(payload := message.get("payload")) is str and "event" in message:
            return self._mastodon_event(message["event"], payload, place, raw)
        lists = [field for field, value in message.items() if _holds_objects(value)]
        for field in (*shape.wrappers, *(lists if len(lists) == 1 else ())):
            if type(inner := message[field]) in (dict, list):
                tweets = sources.included_tweets(message) if field == "data" else None
                return self._value(inner, place, raw, name, tweets)
        if message.keys() == {"stream", "event"}:
            return [Notice(place)]
        wanted = self._settings.text_field
        raise InputError(
            f"it has no {f'field {wanted!r}' if wanted else 'text'}; name the text's field with "
            f"--text-field (it has: {names.listed(list(message))})"
        )

    def _mastodon_event(
        self, event: Any, payload: str, place: str, raw: bytes | None
    ) -> list[Item]:
        """A delete gives the server's own number for a status, and not its `uri`."""
        if event == "delete" and self._settings.id_field == "id":
            return [self._deletion(payload, place)]
        if event not in ("update", "status.update"):
            return [Notice(place)]
        status = load_json(payload.encode())[0]
        if type(status) is not dict:
            raise InputError("its payload is not a status")
        return self._post(status, self._shapes[tuple(status), False], place, raw or status)


def _holds_objects(value: Any) -> bool:
    return type(value) is list and bool(value) and type(value[0]) is dict


def _is_page(value: dict[str, Any], shape: Shape) -> bool:
    """A page of results may have a title or a message of its own, beside its posts."""
    for field in shape.wrappers:
        if _holds_objects(posts := value[field]):
            text = shape.layout.text[0] if shape.layout.text else ()
            if text[:1] == (field,) or names.find(list(posts[0]), (*text, *names.USUAL["text"])):
                return True
    return type(first(value, shape.layout.text)) is dict
