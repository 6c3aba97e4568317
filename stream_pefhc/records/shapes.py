"""Which paths apply to a JSON object, told from the names of its fields and the user's options."""

import dataclasses
import re
from typing import Any, NamedTuple

from stream_pefhc.errors import InputError
from stream_pefhc.records import names, sources
from stream_pefhc.records.sources import Layout, Path
from stream_pefhc.settings.inputs import InputSettings

_MOST_SHAPES = 256
_LONGEST_SHAPE = 10_000


class Shape(NamedTuple):
    layout: Layout
    """It has neither `text` nor `inspect` if the object is no post."""
    wrappers: tuple[str, ...]
    """The fields that may hold posts."""
    chosen: tuple[tuple[str, Path], ...]
    """Each option that named a path, which must then exist, so that a misspelling is seen."""


class Shapes(dict[tuple[tuple[str, ...], bool], Shape]):
    """By an object's fields, and whether it lies in `data`. A stream has few, so they are kept."""

    def __init__(self, settings: InputSettings) -> None:
        self._options = {r: getattr(settings, f"{r}_field") for r in names.ROLES}

    def __missing__(self, key: tuple[tuple[str, ...], bool]) -> Shape:
        shape = self.with_options(_layout(*key), key[0])
        if sum(map(len, key[0])) + len(key[0]) < _LONGEST_SHAPE:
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
                changes[role] = _resolve(wanted, fields)
                chosen.append((role, next(iter(changes[role]), (wanted,))))
        if "text" in changes:
            changes["cuts_retweets"] = False
        layout = dataclasses.replace(layout, **changes)
        own = layout.inspect or "text" in fields or len(layout.text) > 1
        wrappers = () if own and layout.text else tuple(f for f in sources.WRAPPERS if f in fields)
        return Shape(layout, wrappers, tuple(chosen))

    def check_chosen(self, shape: Shape, post: dict[str, Any]) -> None:
        for role, path in shape.chosen:
            parent = sources.at(post, path[:-1])
            if sources.at(post, path) is None and not (type(parent) is dict and path[-1] in parent):
                raise InputError(
                    f"it has no field {self._options[role]!r} for --{role}-field "
                    f"(it has: {names.listed(list(parent if type(parent) is dict else post))})"
                )


def _layout(fields: tuple[str, ...], in_data: bool) -> Layout:
    present = frozenset(fields)
    if present in sources.EXACTLY:
        return sources.EXACTLY[present]
    text, id, time, source = (
        tuple((fields[position],) for position in names.find(fields, names.USUAL[role])[:1])
        for role in names.ROLES
    )
    table = sources.WITH_TEXT + (() if "text" in present else sources.WITHOUT_TEXT)
    known = next((layout for marks, layout in table if marks <= present), None)
    if known is None and in_data and {"id", "text"} <= present:
        known = sources.X_2
    if known is None:
        return Layout(id, text, time, source)
    return dataclasses.replace(known, time=known.time + time)


def _resolve(wanted: str, fields: tuple[str, ...]) -> tuple[Path, ...]:
    """The path within an object. `articles.title` is `title` within each of the articles."""
    if found := names.find(fields, [wanted]):
        return ((fields[found[0]],),)
    steps = re.findall(r"[^.\[\]]+", wanted)
    if len(steps) > 1 and not names.find(fields, steps[:1]) and steps[0] in sources.WRAPPERS:
        del steps[0]
    found = names.find(fields, steps[:1])
    return ((fields[found[0]], *steps[1:]),) if found else ()
