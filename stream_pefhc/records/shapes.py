"""Which paths apply to a JSON object, told from the names of its fields and the user's options."""

import dataclasses
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from stream_pefhc.errors import InputError
from stream_pefhc.records import cells, failures, names, sources
from stream_pefhc.records.limits import shown
from stream_pefhc.records.sources import Layout, Path
from stream_pefhc.settings.inputs import InputSettings

_MOST_SHAPES = 256
_LONGEST_SHAPE = 10_000
_MOST_STRINGS = 100


@dataclass(slots=True)
class Shape:
    """What is known of all the objects that have the same fields."""

    layout: Layout
    """It has neither `text` nor `inspect` if the object is no post."""
    wrappers: tuple[str, ...]
    """The fields that may hold posts."""
    chosen: tuple[tuple[str, Path], ...]
    """Each option that named a path, which must then exist, so that a misspelling is seen."""
    kept: dict[str, tuple[Path, ...]]
    may_be_error: bool = False
    """Whether its values must be looked at to tell it from a service's error answer."""
    has_headline: bool = False
    noted: bool = False
    """Whether the summary has been told which of its fields are used."""


class Shapes(dict[tuple[tuple[str, ...], bool], Shape]):
    """By an object's fields, and whether it lies in `data`. A stream has few, so they are kept."""

    def __init__(self, settings: InputSettings) -> None:
        self._settings = settings
        self._options = {r: getattr(settings, f"{r}_field") for r in names.ROLES}

    def __missing__(self, key: tuple[tuple[str, ...], bool]) -> Shape:
        fields, in_data = key
        choice = names.choose(fields, self._settings.split_sentences)
        shape = self.with_options(_layout(fields, choice, in_data), fields)
        layout = shape.layout
        if not (layout.inspect or layout.wordless_posts or "text" in fields):
            shape.may_be_error = not failures.SIGNS.isdisjoint(fields)
            headline = names.find(fields, names.USUAL["headline"])
            shape.has_headline = bool(headline or (self._options["text"] and layout.text))
        if layout.text and not (choice.english or layout.wordless_posts or self._options["text"]):
            # The usual names of lists are English, so in another language any field may hold posts.
            shape.wrappers = shape.wrappers if layout.id or layout.link else fields
        if sum(map(len, fields)) + len(fields) < _LONGEST_SHAPE:
            if len(self) >= _MOST_SHAPES:
                self.clear()
            self[key] = shape
        return shape

    def with_options(self, layout: Layout, fields: tuple[str, ...]) -> Shape:
        changes: dict[str, Any] = {}
        chosen = []
        for role, wanted in self._options.items():
            if wanted == "none":
                changes[role] = ()
            elif wanted:
                changes[role] = resolve(wanted, fields)
                if role != "scope":  # which may lie in the message around the post
                    chosen.append((role, next(iter(changes[role]), (wanted,))))
        if "text" in changes:
            changes |= {"cuts_retweets": False, "headline": ()}
        if "id" in changes and layout.versions:
            changes["service_id"] = layout.id
        own = layout.inspect or "text" in fields or layout.wordless_posts
        layout = dataclasses.replace(layout, **changes)
        wrappers = () if own and layout.text else tuple(f for f in sources.WRAPPERS if f in fields)
        kept = {name: resolve(name, fields) for name in self._settings.kept}
        return Shape(layout, wrappers, tuple(chosen), kept)

    def check_chosen(self, shape: Shape, post: dict[str, Any]) -> None:
        for role, path in shape.chosen:
            if not has(post, path):
                parent = sources.at(post, path[:-1])
                raise missing(role, self._options[role], parent if type(parent) is dict else post)


def has(value: dict[str, Any], path: Path) -> bool:
    """Whether the path leads to a field, even one that is null."""
    parent = sources.at(value, path[:-1])
    return sources.at(value, path) is not None or (type(parent) is dict and path[-1] in parent)


def missing(role: str, wanted: str, fields: dict[str, Any]) -> InputError:
    return InputError(
        f"it has no field {wanted!r} for --{role}-field (it has: {names.listed(list(fields))})"
    )


def no_text(value: dict[str, Any]) -> InputError:
    """Names the fields, however deep, that hold sentences."""
    if all(type(column) is dict and "0" in column for column in value.values()) and value:
        return InputError('it is a data frame, column by column; write it with orient="records"')
    flags = [
        f"--text-field {shown('.'.join(path))} for {shown(text)}"
        for path, text in islice(_strings(value, ()), _MOST_STRINGS)
        if cells.is_prose(text)
    ]
    if flags:
        return InputError(
            f"no field with a text's usual name holds one; pass {', or '.join(flags[:3])}"
        )
    return InputError(
        "it has no text; name the text's field with --text-field "
        f"(it has: {names.listed(list(value))})"
    )


def _strings(value: dict[str, Any], path: Path) -> Iterator[tuple[Path, str]]:
    for name, inner in value.items():
        if type(inner) is str:
            yield (*path, name), inner
        elif type(inner) is dict:
            yield from _strings(inner, (*path, name))


def _layout(fields: tuple[str, ...], choice: names.Choice, in_data: bool) -> Layout:
    if len(fields) == 1 and fields[0] in sources.ALONE:
        return sources.ALONE[fields[0]]

    def paths(*positions: int | None) -> tuple[Path, ...]:
        return tuple((fields[at],) for at in positions if at is not None)

    present = frozenset(fields)
    table = sources.WITH_TEXT + (() if "text" in present else sources.WITHOUT_TEXT)
    known = next((layout for marks, layout in table if marks <= present), None)
    if known is None and in_data and {"id", "text"} <= present and not choice.doubtful:
        known = sources.X_2
    if known is not None:
        source = known.source + (paths(choice.source) if "id_str" not in present else ())
        return dataclasses.replace(known, time=known.time + paths(choice.time), source=source)

    def exported(position: int | None, mark: str) -> tuple[Path, ...]:
        """MongoDB's exports wrap an id in `$oid`, and a time in `$date`."""
        plain = paths(position)
        return (*((*path, mark) for path in plain), *plain) if "_id" in present else plain

    return Layout(
        id=exported(choice.id, "$oid"),
        text=paths(choice.body, choice.text)
        if choice.doubtful
        else paths(choice.text, choice.body),
        headline=paths(choice.text) if choice.doubtful else (),
        time=exported(choice.time, "$date"),
        source=paths(choice.source),
        link=paths(choice.link),
    )


def resolve(wanted: str, fields: tuple[str, ...]) -> tuple[Path, ...]:
    """The path within an object. `articles.title` is `title` within each of the articles."""
    if found := names.find(fields, [wanted]):
        return ((fields[found[0]],),)
    steps = re.findall(r"[^.\[\]]+", wanted)
    if len(steps) > 1 and not names.find(fields, steps[:1]) and steps[0] in sources.WRAPPERS:
        del steps[0]
    found = names.find(fields, steps[:1])
    return ((fields[found[0]], *steps[1:]),) if found else ()
