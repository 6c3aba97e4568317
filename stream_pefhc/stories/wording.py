"""How well a text reads on its own, for choosing among the wordings of a fact."""

import re

_LONGEST = 500
_CUT = re.compile(r"(?:\.\.\.|…)\W*(?:https?://\S*\W*)*$")
_CLUTTER = re.compile(r"https?://|^RT @|[@#]\w|^[A-Z][A-Z ]+\d*-\w")


def flaws(text: str) -> int:
    """0 for a clean headline. A text that was cut short has the most."""
    shouts = text.isupper() and text.isascii()
    return 3 * bool(_CUT.search(text[-120:])) + min(2, len(_CLUTTER.findall(text))) + shouts


def bounded(text: str) -> str:
    return text if len(text) <= _LONGEST else f"{text[: _LONGEST - 1]}…"
