"""The page as one document, which loads nothing else."""

import base64
import functools
import hashlib
import posixpath
import re
import string
from importlib import resources
from typing import Any

import orjson

_IMPORT = re.compile(r'^import \{[^}]*\} from "(.+)";\n', re.MULTILINE)


def _asset(name: str) -> str:
    return (resources.files(__package__) / "web" / name).read_text(encoding="utf-8")


@functools.cache
def _script() -> str:
    """The modules of web/ as one, each after those that it imports.

    A file has no addresses to import from. So their top-level names must all differ.
    """
    seen, ordered = set(), []

    def include(name: str) -> None:
        if name not in seen:
            seen.add(name)
            code = _asset(name)
            for path in _IMPORT.findall(code):
                include(posixpath.normpath(posixpath.join(posixpath.dirname(name), path)))
            ordered.append(_IMPORT.sub("", code))

    include("main.js")
    return "\n".join(ordered)


def _digest(code: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()}'"


def to_json(data: Any) -> str:
    """With no "<", so that no text can end the element that holds it."""
    return orjson.dumps(data, default=list).decode().replace("<", "\\u003c")


def content_policy(live: bool) -> str:
    """Only the page's own script and style may run, and the script may write no markup."""
    script, style = _digest(_script()), _digest(_asset("page.css"))
    return (
        f"default-src 'none'; script-src {script}; style-src {style}; "
        "img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    ) + "; connect-src 'self'" * live


def render(report: dict[str, Any] | None = None) -> str:
    """A report holds its data. Without any, the page asks its server."""
    return string.Template(_asset("page.html")).substitute(
        policy=content_policy(live=report is None),
        style=_asset("page.css"),
        script=_script(),
        report=to_json(report),
    )
