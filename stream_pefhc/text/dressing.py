"""The labels and publishers' names that feeds put before and after a text.

The lists are those of every language's dressing.txt, since a text is cleaned before its language
is guessed. All here works on text in lower case.
"""

import functools
import re

from stream_pefhc.text import wordlists
from stream_pefhc.text.markers import ENDING_START, LABEL_END, LINK

_LISTS: dict[str, list[str]] = {}
for _language in wordlists.languages():
    for _field, _values in wordlists.fields("dressing", _language).items():
        _LISTS.setdefault(_field, []).extend(_values)


def _listed(*fields: str) -> frozenset[str]:
    return frozenset(
        item for field in fields for line in _LISTS[field] for item in line.split(", ")
    )


_SLUGS = _listed("slug")
_LABELS = _listed("slug", "label")
_AGENCIES = _listed("agency")
_OUTLETS = _listed("agency", "outlet")
_ATTRIBUTIONS = _listed("attribution")
_NOTES = _listed("note", "agency", "outlet")
_COUNTERS = _listed("counter")
_TOPICS = _listed("topic")

_HYPHENATED = "|".join(sorted(label for label in _LABELS if "-" in label))
_OPENING = re.compile(
    rf"[\[(#*]*+(?P<label>{_HYPHENATED}|[^-:/|\])*(.\d]{{1,32}}+)\d?\d?(?:\(official\))?"
    r"(?P<separator>(?: ?[-:/|\])*]|\.\.+)+ ?)"
)
_DESK = re.compile(f"({'|'.join(_LISTS['desk pattern'])}) ?-")
_BRACKETED = re.compile(r"[\[(](?P<count>\d[\d.,]*k? ?)?(?P<note>[^\[\]()]{1,24})[\])]")
_HASHTAG = re.compile(r"#(\w+)")

_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_is_unspaced = re.compile(f"[{_UNSPACED}]").search
_SEPARATORS = re.compile(r"[-|_:·•][-|_:]*")
_TAIL = re.compile(rf" (?:[#@]\w++|{LINK})(?: (?:[#@]\w++|{LINK}))*+$")
_NO_NAME = re.compile(r"[?!\"]|\.\.|(?<![^\s(])[-+$€£]?\d[\d.,:/%-]*(?![^\s)])")
_NAME_ALONE = re.compile(r"^(?:the |www\.)|(?<=\w)(?:\.[a-z]{2,3}){1,2}$|\W")
# A dash with a space on one side only is lopsided, as in "Öl- und Gas" and "at -5".
_CLEAR, _LOPSIDED, _COLON = range(3)
_LONGEST_ENDING = 60
_ENDING_WORDS = 5


def without_notes(text: str) -> str:
    """Drops "(video)", "(Reuters)" and "(4 comments)"."""

    def kept(found: re.Match[str]) -> str:
        return " " if found["note"] in (_COUNTERS if found["count"] else _NOTES) else found[0]

    return _BRACKETED.sub(kept, text)


def without_topics(text: str) -> str:
    """Drops the hashtags that could stand on any news."""
    return _HASHTAG.sub(lambda found: " " if found[1] in _TOPICS else found[0], text)


def without_labels(text: str) -> str:
    """Drops "UPDATE 2-", "Opinion |" and "BBC News - ", but not "Table-" or "Yahoo:"."""
    while found := _OPENING.match(text):
        label, separator = found["label"].rstrip(), found["separator"]
        if separator == "-" and text[found.start("separator") - 1] != " ":
            dressing = label in _SLUGS
        elif label in _LABELS:
            dressing = separator != "/" or text[0] != label[0]
        else:
            dressing = label in _AGENCIES and ":" not in separator and separator.endswith(" ")
        if not dressing or found.end() == len(text):
            break
        text = text[found.end() :]
    return text


def with_desk_marked(text: str) -> str:
    """A desk's label, such as "GLOBAL MARKETS-", stays, and a marker shows where it ends."""
    if desk := _DESK.match(text):
        return f"{desk[1]} {LABEL_END} {text[desk.end() :]}"
    return text


def with_ending_marked(text: str, source: str) -> str:
    """Drops a last segment that is surely a publisher, and marks one that may be."""
    tail = ""
    if (text[-1:] == LINK or "#" in text or "@" in text) and (found := _TAIL.search(text)):
        text, tail = text[: found.start()], found[0]
    text = _without_source(text, source) if source else text
    while parts := _last_segment(text):
        body, separator, ending = parts
        if _words_in(body) < 3:
            break
        if separator == _COLON:
            # After a colon even a publisher's name may be what the text is about.
            dressing, marked = ending in _ATTRIBUTIONS, ending in _OUTLETS
        else:
            dressing = not ending or ending in _ATTRIBUTIONS or _is_publisher(ending, source)
            marked = separator == _CLEAR and _may_be_publisher(body, ending)
        if not dressing:
            return f"{body} {ENDING_START} {ending}{tail}" if marked else text + tail
        text = body
    return text + tail


def _last_segment(text: str) -> tuple[str, int, str] | None:
    """The text before its last separator, the sort of that separator, and the text after it."""
    for found in [*_SEPARATORS.finditer(text, max(len(text) - _LONGEST_ENDING, 1))][::-1]:
        start, end = found.span()
        marks, before, after = found[0], text[start - 1], text[end : end + 1]
        if marks == ":":
            separator = _COLON if after == " " else None
        elif "|" in marks or (before == " " and after in ("", " ")):
            separator = _CLEAR
        elif marks[0] == "-" and " " in (before, after):
            separator = _LOPSIDED
        else:
            unspaced = marks[0] in "-_" and _is_unspaced(before) and not after.isdigit()
            separator = _CLEAR if unspaced else None
        if separator is not None:
            return text[:start].rstrip(), separator, text[end:].lstrip()
    return None


def _without_source(text: str, source: str) -> str:
    """A source's name may hold separators of its own."""
    body = text.removesuffix(source)
    bare = body.rstrip(" -|_·•")
    separated = len(body) < len(text) and body[len(bare) :] not in ("", " ", "-")
    return bare if separated and _words_in(bare) >= 3 else text


def _words_in(text: str) -> int:
    """Where a script has no spaces, about two characters make a word."""
    return len(text) // 2 if not text.isascii() and _is_unspaced(text) else text.count(" ") + 1


def _is_publisher(ending: str, source: str) -> bool:
    if ending.removeprefix("the ").partition(", citing ")[0] in _OUTLETS or ending in _OUTLETS:
        return True
    if source and _NAME_ALONE.sub("", ending) == (_NAME_ALONE.sub("", source) or None):
        return True
    return bool(_newspaper().fullmatch(ending))


@functools.cache
def _newspaper() -> re.Pattern[str]:
    return re.compile("|".join(_LISTS["newspaper pattern"]))


def _may_be_publisher(body: str, ending: str) -> bool:
    """A name is short beside its headline, and has no figure, question or quotation."""
    words = _words_in(ending)
    return (
        words <= _ENDING_WORDS and _words_in(body) > max(words, 3) and not _NO_NAME.search(ending)
    )
