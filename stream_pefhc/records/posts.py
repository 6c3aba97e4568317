"""One JSON object that is a post, or an event about a post, to its items."""

from typing import Any

from stream_pefhc.errors import InputError
from stream_pefhc.records import cells, limits, shapes, sources
from stream_pefhc.records.items import Deletion, Item, Notice, Record
from stream_pefhc.records.maker import RecordMaker, as_id, as_scope
from stream_pefhc.records.notes import Notes
from stream_pefhc.records.shapes import Shape, Shapes
from stream_pefhc.records.sources import Layout, Path, first
from stream_pefhc.settings.inputs import InputSettings

_REMEMBERED_IDS = 100_000
_MOST_VERSIONS = 100


class PostReader:
    def __init__(self, settings: InputSettings, notes: Notes) -> None:
        self._settings, self._notes = settings, notes
        self.shapes = Shapes(settings)
        self.maker = RecordMaker(settings, notes)
        self.message: Any = None
        """The whole message, in which a scope or a kept field may lie outside the post."""
        self._scoped = settings.scoped
        self._known_as: dict[str, str] = {}
        """For recent posts, the record's id by another id that a delete may give."""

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
        if layout.inspect:
            kind, implied = layout.inspect(post)
            if kind != "post":
                return self._event(kind, implied, post, layout, place) or [Notice(place)]
            if not self._settings.id_field:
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
        if (layout.versions or layout.number) and type(record := items[0]) is Record:
            return self._earlier_versions(record, post, layout) + items
        return items

    def deletions(
        self, id: Any, place: str, scope: str | None = None, time: float | None = None
    ) -> list[Item]:
        """Of the record with this id, and of the one that has since taken its place."""
        name = _checked_id(id)
        ids = (name, self._known_as[name]) if name in self._known_as else (name,)
        return [Deletion(each, place, scope, time) for each in ids]

    def known_as(self, number: str) -> str | None:
        return self._known_as.get(number)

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
            return self.deletions(ids, place, scope, time)
        return self._replaced(ids, place, scope, time) if type(ids) is list else []

    def _earlier_versions(self, record: Record, post: dict[str, Any], layout: Layout) -> list[Item]:
        id = record.document or record.id
        if layout.number and type(number := first(post, layout.number)) is str:
            self._remember(number[: limits.MAX_ID], id)
        versions = first(post, layout.versions)
        if type(versions) is not list or len(versions) < 2 or id not in versions:
            return []
        return self._replaced(
            versions[: versions.index(id) + 1], record.place, record.scope, record.time
        )

    def _replaced(
        self, versions: list[Any], place: str, scope: str | None, time: float | None
    ) -> list[Item]:
        """The last version replaces the others, and a delete of any of them is a delete of it."""
        ids = [_checked_id(version) for version in versions[-_MOST_VERSIONS:]]
        for id in ids[:-1]:
            self._remember(id, ids[-1])
        return [Deletion(id, place, scope, time) for id in ids[:-1] if id != ids[-1]]

    def _remember(self, other: str, id: str) -> None:
        if len(self._known_as) >= _REMEMBERED_IDS:
            self._known_as = dict(list(self._known_as.items())[_REMEMBERED_IDS // 4 :])
        self._known_as[other] = id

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


def _checked_id(id: Any) -> str:
    name = as_id(id)
    if cause := limits.check_id(name):
        raise InputError(cause)
    return name
