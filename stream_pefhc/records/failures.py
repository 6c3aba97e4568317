"""Tells a service's error answer from a post. Its `title` or `message` is not a headline."""

from http import HTTPStatus
from typing import Any

from stream_pefhc.records.sources import first, paths

SIGNS = frozenset(
    {"error", "errors", "fault", "detail", "status", "code", "success", "ok", "type", "cod"}
    | {"statusCode", "status_code", "errorCode", "error_code", "documentation_url", "message"}
)
"""An object that has none of these fields is not looked at."""

_PHRASES = frozenset(status.phrase.lower() for status in HTTPStatus if status >= 400)
_STATUS = ("status", "statusCode", "status_code", "code", "cod", "error_code", "errorCode")
_SAID = paths(
    "detail error_description errors.0.message errors.0.detail error.message message description "
    "results.message fault.faultstring error title errors"
)


def complaint(answer: dict[str, Any], has_headline: bool, has_id: bool) -> Any:
    """What the service said, or None if this is no error answer.

    A record may have an `error` or a `status` of its own, such as the outcome of fetching its page.
    So a headline or an id outweighs every sign but the form of RFC 9457's "problem details".
    """
    failed = any(_is_failing(answer.get(name)) for name in _STATUS)
    kind = answer.get("type")
    if type(kind) is str and ("/problems/" in kind or kind == "about:blank"):
        return first(answer, _SAID) or kind
    if "detail" in answer and any(type(answer.get(name)) is int for name in _STATUS) and failed:
        return first(answer, _SAID)
    if answer.keys() == {"title", "type", "detail"} and "/" in str(kind):
        return first(answer, _SAID)
    if has_id or (has_headline and not answer.keys() <= SIGNS | {"title"}):
        return None
    if answer.get("data"):
        return None  # X lists the posts that it could not find beside those that it did
    refused = answer.get("success") is False or answer.get("ok") is False
    refused |= str(answer.get("message")).lower().rstrip(".") in _PHRASES
    if failed or refused or any(answer.get(name) for name in ("error", "errors", "fault")):
        return first(answer, _SAID) or answer
    if answer.keys() in ({"code", "message"}, {"message", "documentation_url"}, {"detail"}):
        return first(answer, _SAID)
    return None


def _is_failing(status: Any) -> bool:
    text = str(status).lower() if type(status) in (int, str) else ""
    return text in ("error", "fail", "failed", "failure") or (
        len(text) == 3 and text.isdecimal() and text[0] in "45"
    )
