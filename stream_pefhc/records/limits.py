"""How much input is too much. Each limit is far above any real post."""

import re
from typing import Any

MAX_MESSAGE = 8 * 2**20
"""Bytes of one message, line, row, JSON value or feed."""
MAX_TEXT = 100_000
"""Characters of a text. The longest post on X has 25,000."""
MAX_ID = 2_048
"""Characters of an id, which is often a link."""
MAX_SOURCE = 200
"""Characters of a publisher's name that are kept."""
MAX_KEPT = 2**16
"""Bytes of the fields that `--keep` names, which go into the state and into every event."""
MAX_DEPTH = 100
"""Levels of nesting in JSON."""
MAX_RECORDS = 50_000
"""Posts in one message, or sentences in one document."""

ROUNDED = re.compile(r"\d[.,]\d+E\+\d\d")
"""What a spreadsheet leaves of a long id or time."""

EMPTY = "the text is empty"
TOO_LARGE = f"it is larger than the limit of {MAX_MESSAGE // 2**20} MiB"
TOO_DEEP = f"it is nested deeper than the limit of {MAX_DEPTH} levels"
TOO_MANY = f"it holds more than the limit of {MAX_RECORDS:,} records; send them in smaller parts"
NOT_TEXT = "it is not UTF-8 text; for a file, name its encoding, as in --encoding cp1252 or utf-16"


def check(id: str, text: str, longest: int = MAX_TEXT) -> str | None:
    """The cause for which a record must be refused, if there is one."""
    if not isinstance(text, str):
        return f"the text must be a string, not {type(text).__name__}"
    if len(text) > longest:
        return (
            f"the text has {len(text):,} characters and the limit is {longest:,}; "
            "--split-sentences reads whole documents"
        )
    if not text or text.isspace():
        return EMPTY
    if "\0" in text:
        return "the text holds a NUL character, as binary data and UTF-16 do"
    if not text.isascii() and not is_unicode(text):
        return "the text holds half of a surrogate pair"
    return check_id(id)


def check_id(id: str) -> str | None:
    if not isinstance(id, str):
        return f"the id must be a string, not {type(id).__name__}"
    if not 0 < len(id) <= MAX_ID:
        return f"the id has {len(id):,} characters and must have from 1 to {MAX_ID:,}"
    if "\0" in id or not (id.isascii() or is_unicode(id)):
        return "the id holds a NUL character or half of a surrogate pair"
    return None


def is_unicode(text: str) -> bool:
    """Whether it can be written as UTF-8, which undecodable bytes and lone surrogates cannot."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return True


def too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_DEPTH):
        level = [
            child
            for parent in level
            if type(parent) in (dict, list)
            for child in (parent.values() if type(parent) is dict else parent)
            if type(child) in (dict, list)
        ]
        if not level:
            return False
    return True


def shown(value: object) -> str:
    """A user's value for a message: short, on one line, and with no control characters."""
    text = repr(value[:80] if isinstance(value, str) else value)
    return text if len(text) <= 60 else text[:57] + "..."
