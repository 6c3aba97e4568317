"""How well a text reads on its own, for choosing among the wordings of a fact."""

import re

_LONGEST = 500
_CUT = re.compile(r"(?:\.\.\.|…)\W*$")
_WRAPPING = re.compile(r"^(?:RT @\w+:? +)+|(?: +https?://\S+){1,4}$")
_CLUTTER = re.compile(r"https?://|\bRT\b|[@#]\w|^[A-Z][A-Z ]+\d*-\w|!")
_QUESTION = re.compile(r"[?？؟]")


def unwrapped(text: str) -> str:
    """A post without its retweet marks, its closing links and the `&amp;` of X's API."""
    return _WRAPPING.sub("", text).replace("&amp;", "&") or text


def flaws(text: str) -> float:
    """0 for a clean headline. A question, or a text that was cut short, has the most."""
    text = bounded(text)
    bare = _WRAPPING.sub("", text)
    grave = bool(_CUT.search(bare[-8:])) + bool(_QUESTION.search(bare))
    shouts = bare.isupper() and bare.isascii()
    return 4 * grave + min(3, len(_CLUTTER.findall(bare))) + shouts + (bare != text) / 2


def bounded(text: str) -> str:
    return text if len(text) <= _LONGEST else f"{text[: _LONGEST - 1]}…"
