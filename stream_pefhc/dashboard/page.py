"""The page as one document, which loads nothing else."""

import base64
import hashlib
import string
from importlib import resources
from typing import Any

import orjson


def _asset(name: str) -> str:
    return (resources.files("stream_pefhc.dashboard") / name).read_text(encoding="utf-8")


def _digest(name: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(_asset(name).encode()).digest()).decode()}'"


def to_json(data: Any) -> str:
    """With no "<", so that no text can end the element that holds it."""
    return orjson.dumps(data, default=list).decode().replace("<", "\\u003c")


def content_policy(live: bool) -> str:
    """Only the page's own script and style may run, and the script may write no markup."""
    return (
        f"default-src 'none'; script-src {_digest('page.js')}; style-src {_digest('page.css')}; "
        "img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    ) + "; connect-src 'self'" * live


def render(report: dict[str, Any] | None = None) -> str:
    """A report holds its `view` and `tree`. Without one, the page asks its server for them."""
    return string.Template(_asset("page.html")).substitute(
        policy=content_policy(live=report is None),
        style=_asset("page.css"),
        script=_asset("page.js"),
        report=to_json(report),
    )
