"""One message or line to the items that it holds."""

import contextlib
import re
from typing import Any

import orjson

from stream_pefhc.errors import InputError
from stream_pefhc.records import failures, feeds, limits, names, shapes, sources
from stream_pefhc.records.documents import split_document
from stream_pefhc.records.items import Deletion, Item, Notice, Record, Rejection
from stream_pefhc.records.json_text import LOOKS_LIKE_JSON, load_json, to_hold
from stream_pefhc.records.maker import as_fields, as_scope
from stream_pefhc.records.notes import Notes
from stream_pefhc.records.posts import PostReader, deleted_id, usable_ids
from stream_pefhc.records.shapes import Shape
from stream_pefhc.records.times import optional_time
from stream_pefhc.records.written_dates import Allowance
from stream_pefhc.settings.inputs import InputSettings

ENVELOPE = "pefhc_record"
"""The field that marks a message from `pefhc produce`, and holds the record as it came."""

_IN_A_FEED = {"text": "each entry's title", "id": "its guid, id or link", "time": "its date"}
_JSON_STRING = re.compile(r'"(?:[^"\\\x00-\x1f]|\\["\\/bfnrtu])*+"\s*')


class Decoder:
    """Reads every format but tables. Bad input becomes a Rejection, and never an exception."""

    def __init__(self, settings: InputSettings, notes: Notes | None = None) -> None:
        self._settings = settings
        self._notes = notes or Notes()
        self._posts = PostReader(settings, self._notes)
        self._shapes, self._maker = self._posts.shapes, self._posts.maker
        self._by_default = not (settings.text_field or settings.id_field or settings.time_field)
        self._scope = settings.scope_field if settings.scoped else None

    def decode(self, value: bytes | None, place: str, key: bytes | None = None) -> list[Item]:
        """One message. None is a tombstone, whose key is the id to delete."""
        try:
            if value is None:
                if not key:
                    raise InputError("a tombstone needs a key: the id of the record to delete")
                id, scope = _scoped_id(key) if self._scope else (key.decode(), None)
                return [Deletion(deleted_id(id), place, scope)]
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
        if feeds.LOOKS_LIKE_XML.match(text):
            return self.feed(value, place)
        if not limits.is_unicode(text):
            raise InputError(limits.NOT_TEXT)
        return self.text(text.rstrip("\r\n"), place, value, name)

    def text(
        self, text: str, place: str, original: bytes | None = None, name: str | None = None
    ) -> list[Item]:
        """A plain text, which has no fields."""
        if self._scope:
            return [
                Rejection(place, f"a plain text has no field {self._scope!r} for --scope-field")
            ]
        fields = dict.fromkeys(self._settings.kept) if self._settings.keep else None
        return self._maker.record(name, text, None, place, original, fields=fields)

    def json(self, raw: bytes, place: str, name: str | None = None) -> list[Item]:
        """One JSON value. `name` is the id of a lone post that has none."""
        try:
            value, raw = load_json(raw)
            self._posts.message, self._maker.allowance = value, None
            return self._value(value, place, raw, name)
        except InputError as error:
            return [Rejection(place, str(error))]

    def feed(self, data: bytes, place: str) -> list[Item]:
        """An RSS or Atom document. Raises InputError if it is none."""
        entries, whole = feeds.read_feed(data)
        self._posts.message = None
        items = self._entries(entries, None, place)
        if not whole:
            items.append(Rejection(place, "the feed is cut short; fetch it again"))
        return items or [Notice(place)]

    def _entries(
        self, entries: list[dict[str, Any]], originals: list[dict[str, Any]] | None, place: str
    ) -> list[Item]:
        if len(entries) > limits.MAX_RECORDS:
            raise InputError(limits.TOO_MANY)
        feeds.tell_apart(entries)
        self._maker.allowance = Allowance()
        known: dict[tuple[str, ...], Shape] = {}
        items: list[Item] = []
        for number, entry in enumerate(entries):
            where = f"{place}[{number + 1}]"
            try:
                if (fields := tuple(entry)) not in known:
                    shape = known[fields] = self._shapes.with_options(sources.FEED_ENTRY, fields)
                    if self._by_default:  # the entry's field names are ours, and not the feed's
                        shape.noted = True
                        self._notes.chose(_IN_A_FEED)
                original = originals[number] if originals else to_hold(entry)
                items += self._posts.read(entry, known[fields], where, original)
            except (InputError, orjson.JSONEncodeError) as error:
                items.append(Rejection(where, str(error)))
        return items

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
            if shape.may_be_error and (
                said := failures.complaint(value, shape.has_headline, bool(layout.id))
            ):
                raise InputError(f"the service answered with an error: {limits.shown(said)}")
            if not (layout.text or layout.inspect) or (shape.wrappers and _is_page(value, shape)):
                return self._wrapped(value, shape, place, raw, name)
            return self._posts.read(value, shape, place, raw or value, name, tweets)
        if type(value) is str:
            return self.text(value, place, None, name)
        if type(value) is not list:
            raise InputError(f"{limits.shown(value)} is not a record; give an object with a text")
        self._maker.allowance = self._maker.allowance or Allowance()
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

    def _produced(self, message: dict[str, Any], place: str) -> list[Item]:
        """What `pefhc produce` has read is not read again. Only what it did not look for is."""
        id, text, document = message.get("id", ""), message.get("text", ""), message.get("document")
        scope, own = as_scope(message.get("scope")), message[ENVELOPE]
        if message.get("deleted") is True:
            return [Deletion(deleted_id(id), place, scope, None, _name_in(message, "successor"))]
        longest = self._maker.longest if document is None else limits.MAX_TEXT
        if cause := limits.check(id, text, longest):
            raise InputError(cause)
        if document is not None and (cause := limits.check_id(document)):
            raise InputError(cause)
        time = optional_time(message.get("time"), "seconds")
        unnamed = message.get("unnamed")
        record = Record(id, text, time, place, to_hold(own), not unnamed, document)
        record.source, record.scope = sources.publisher(message.get("source")), scope
        record.link = _name_in(message, "link")
        record.repost_of = _name_in(message, "repost_of")
        if type(others := message.get("other_ids")) is list:
            record.other_ids = usable_ids(others)
        record.last = message.get("last") is True
        fields = message.get("fields") if type(message.get("fields")) is dict else None
        if type(own) is dict and (self._scope or self._settings.keep):
            self._posts.message = None
            shape = self._shapes[tuple(own), False]
            if self._scope and scope is None:
                record.scope = as_scope(self._posts.scope(own, shape.layout))
            if shape.kept and not shape.kept.keys() <= (fields or {}).keys():
                fields = self._posts.kept(own, shape, place) | (fields or {})
        record.fields = fields and as_fields(fields)
        split = self._settings.split_sentences and document is None
        return split_document(record) if split else [record]

    def _wrapped(
        self, message: dict[str, Any], shape: Shape, place: str, raw: bytes | None, name: str | None
    ) -> list[Item]:
        """An object that is no post itself: a page of results, or an event around a post."""
        if type(payload := message.get("payload")) is str and "event" in message:
            return self._mastodon_event(message["event"], payload, place, raw)
        if feeds.is_json_feed(message):
            originals = [item if type(item) is dict else {} for item in message["items"]]
            entries = [feeds.json_feed_entry(item, message.get("title")) for item in originals]
            return self._entries(entries, originals, place) or [Notice(place)]
        lists = [field for field, value in message.items() if _holds_objects(value)]
        for field in (*shape.wrappers, *(lists if len(lists) == 1 else ())):
            if type(inner := message[field]) in (dict, list):
                tweets = sources.included_tweets(message) if field == "data" else None
                return self._value(inner, place, raw, name, tweets)
        if message.keys() == {"stream", "event"}:
            return [Notice(place)]
        if wanted := self._settings.text_field:
            raise shapes.missing("text", wanted, message)
        raise shapes.no_text(message)

    def _mastodon_event(
        self, event: Any, payload: str, place: str, raw: bytes | None
    ) -> list[Item]:
        """A delete gives the server's own number for a status, and not its `uri`."""
        if event == "delete":
            id = payload if self._settings.id_field == "id" else sources.mastodon_number(payload)
            return [Deletion(id, place)] if payload and not limits.check_id(id) else [Notice(place)]
        if event not in ("update", "status.update"):
            return [Notice(place)]
        status = load_json(payload.encode())[0]
        if type(status) is not dict:
            raise InputError("its payload is not a status")
        return self._posts.read(status, self._shapes[tuple(status), False], place, raw or status)


def _scoped_id(key: bytes) -> tuple[Any, str | None]:
    """A key may be `[scope, id]` in JSON, as the keys of the output topics are."""
    with contextlib.suppress(orjson.JSONDecodeError):
        if type(parts := orjson.loads(key)) is list and len(parts) == 2:
            return parts[1], as_scope(parts[0])
    return key.decode(), None


def _name_in(message: dict[str, Any], field: str) -> str | None:
    name: str = message.get(field, "")
    return None if limits.check_id(name) else name


def _holds_objects(value: Any) -> bool:
    return type(value) is list and bool(value) and type(value[0]) is dict


def _is_page(value: dict[str, Any], shape: Shape) -> bool:
    """A page of results may have a title or a message of its own, beside its posts."""
    if feeds.is_json_feed(value):
        return True
    for field in shape.wrappers:
        if _holds_objects(posts := value[field]):
            text = shape.layout.text[0] if shape.layout.text else ()
            if text[:1] == (field,) or names.find(list(posts[0]), (*text, *names.USUAL["text"])):
                return True
        elif posts == [] and not (shape.layout.id or shape.layout.time or shape.layout.link):
            return field in sources.WRAPPERS
    return type(sources.first(value, shape.layout.text)) is dict
