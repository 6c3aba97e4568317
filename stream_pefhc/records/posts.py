"""One JSON object that is a post, or an event about a post, to its items."""

from collections.abc import Sequence
from typing import Any

from stream_pefhc.errors import InputError
from stream_pefhc.records import cells, limits, shapes, sources
from stream_pefhc.records.items import Deletion, Item, Notice, Record
from stream_pefhc.records.maker import RecordMaker, as_id, as_scope
from stream_pefhc.records.notes import Notes
from stream_pefhc.records.shapes import Shape, Shapes
from stream_pefhc.records.sources import Layout, Path, first
from stream_pefhc.settings.inputs import InputSettings

_MOST_VERSIONS = 100


class PostReader:
    def __init__(self, settings: InputSettings, notes: Notes) -> None:
        self._settings, self._notes = settings, notes
        self.shapes = Shapes(settings)
        self.maker = RecordMaker(settings, notes)
        self.message: Any = None
        """The whole message, in which a scope or a kept field may lie outside the post."""
        self._scoped = settings.scoped

    def read(
        self,
        post: dict[str, Any],
        shape: Shape,
        place: str,
        original: bytes | dict[str, Any],
        name: str | None = None,
        tweets: dict[str, Any] | None = None,
    ) -> list[Item]:
        """`name` is the id of a post that has none, and `tweets` are the originals of retweets."""
        layout = shape.layout
        id = first(post, layout.id)
        service_id = first(post, layout.service_id) if layout.service_id else None
        if layout.inspect:
            kind, implied = layout.inspect(post)
            if kind != "post":
                return self._event(kind, implied, post, layout, place) or [Notice(place)]
            if self._settings.id_field:
                service_id = implied
            else:
                id = implied or id
        if shape.chosen:
            self.shapes.check_chosen(shape, post)
        if layout.cuts_retweets:
            worded, copied = sources.retweeted(post, tweets or {})
        else:
            worded, copied = post, first(post, layout.original) if layout.original else None
        text = first(worded, layout.text)
        if layout.headline and _is_headline(headline := first(post, layout.headline), text):
            text = headline
        if type(text) is dict:
            raise shapes.no_text(post)
        if not shape.noted:
            self._note(shape, post, worded, text)
        if layout.unescape and type(text) is str:
            text = layout.unescape(text)
        if layout.wordless_posts and (text is None or (type(text) is str and not text.strip())):
            return [Notice(place)]
        items = self.maker.record(
            name if id is None else id,
            "" if text is None else text,
            first(post, layout.time),
            place,
            original,
            first(worded, layout.source) if layout.source else None,
            first(post, layout.link) if layout.link else None,
            self.scope(post, layout) if self._scoped else None,
            self.kept(post, shape, place) if shape.kept else None,
        )
        if copied is not None and not limits.check_id(copied):
            for item in items:
                if type(item) is Record:
                    item.repost_of = copied
        if layout.versions or layout.numbers or service_id:
            return _link_other_ids(items, post, layout, service_id) + items
        return items

    def scope(self, post: dict[str, Any], layout: Layout) -> Any:
        """Raises InputError if the field is missing, since the record might be anybody's."""
        wanted = self._settings.scope_field or ""
        found, value = self._look_up(wanted, layout.scope, post)
        if not found:
            raise shapes.missing("scope", wanted, post)
        return value

    def kept(self, post: dict[str, Any], shape: Shape, place: str) -> dict[str, Any]:
        fields = {}
        for name, paths in shape.kept.items():
            found, fields[name] = self._look_up(name, paths, post)
            if not found:
                said = f"{place}: it has no field {name!r} for --keep, so that is null"
                self._notes.fault(f"without the field {name!r} to keep", said)
        return fields

    def _look_up(
        self, name: str, paths: tuple[Path, ...], post: dict[str, Any]
    ) -> tuple[bool, Any]:
        """Whether the post or the message around it has the field, and its value."""
        if paths and shapes.has(post, paths[0]):
            return True, sources.at(post, paths[0])
        if type(message := self.message) is dict and message is not post:
            for path in shapes.resolve(name, tuple(message)):
                return shapes.has(message, path), sources.at(message, path)
        return False, None

    def _event(
        self, kind: sources.Kind, ids: Any, event: dict[str, Any], layout: Layout, place: str
    ) -> list[Item]:
        if kind == "notice":
            return []
        time = (
            None if self._settings.time_field else self.maker.time(first(event, layout.time), place)
        )
        scope = None
        if self._scoped:
            scope = as_scope(
                self._look_up(self._settings.scope_field or "", layout.scope, event)[1]
            )
        if kind == "delete":
            return [Deletion(deleted_id(ids), place, scope, time)]
        return _replaced(ids, place, scope, time) if type(ids) is list else []

    def _note(self, shape: Shape, post: dict[str, Any], worded: dict[str, Any], text: Any) -> None:
        layout = shape.layout

        def used(paths: tuple[Path, ...], within: dict[str, Any] = post) -> str | None:
            found = (path for path in paths if sources.at(within, path) not in (None, ""))
            return next((limits.shown(".".join(path)) for path in found), None)

        shape.noted = True
        headline = layout.headline if first(post, layout.headline) is text else ()
        id = used(layout.id) or ("the post's address" if layout.inspect and not layout.id else None)
        if field := used(headline + layout.text, worded):
            self._notes.chose({"text": field, "id": id, "time": used(layout.time)})


def _is_headline(title: Any, body: Any) -> bool:
    if type(title) is not str:
        return False
    body_words = cells.word_count(body) if type(body) is str else 0
    return cells.reads_as_headline(cells.word_count(title), body_words)


def _link_other_ids(
    items: list[Item], post: dict[str, Any], layout: Layout, service_id: Any
) -> list[Item]:
    """Give a post's records the other ids that it goes by, and give the deletes that it implies."""
    record = items[0]
    if type(record) is not Record:
        return []
    id, versions = record.document or record.id, first(post, layout.versions)
    versions = versions[-_MOST_VERSIONS:] if type(versions) is list else []
    if versions == [id] and not service_id:
        return []
    numbers = filter(None, (sources.at(post, path) for path in layout.numbers))
    given = (service_id, *versions, *map(sources.mastodon_number, numbers))
    others = [other for other in usable_ids(given) if other != id]
    for item in items:
        if type(item) is Record:
            item.other_ids = others or ()
    if id not in versions:
        return []
    return _replaced(versions[: versions.index(id) + 1], record.place, record.scope, record.time)


def _replaced(versions: list[Any], place: str, scope: str | None, time: float | None) -> list[Item]:
    """The last version replaces the others."""
    ids = [deleted_id(version) for version in versions[-_MOST_VERSIONS:]]
    return [Deletion(id, place, scope, time, ids[-1]) for id in ids[:-1] if id != ids[-1]]


def usable_ids(values: Sequence[Any]) -> list[str]:
    """Those of the values that can be ids, each once."""
    ids = (str(value) if type(value) is int else value for value in values[: _MOST_VERSIONS + 1])
    return list(dict.fromkeys(id for id in ids if type(id) is str and not limits.check_id(id)))


def deleted_id(id: Any) -> str:
    name = as_id(id)
    if cause := limits.check_id(name):
        raise InputError(cause)
    return name
