"""RSS and Atom, through feedparser, and JSON Feed.

Some markup takes feedparser a time that grows with the square of its size, inside regular
expressions that nothing can interrupt. So all but small feeds are read in a process of their own,
with a cap on its CPU time.
"""

import contextlib
import io
import re
import zlib
from collections import defaultdict
from typing import Any

from stream_pefhc.errors import InputError
from stream_pefhc.records.isolation import isolated
from stream_pefhc.records.sources import from_html
from stream_pefhc.records.times import format_time, optional_time
from stream_pefhc.records.written_dates import Allowance

LOOKS_LIKE_XML = re.compile(
    r"\s*<(?:\?xml|!--|!doctype\s|(?:rss|feed|rdf:RDF|atom:feed|html)[\s>])", re.IGNORECASE
)
_END = re.compile(rb"</(?:rss|(?:\w+:)?feed|rdf:RDF)\s*>", re.IGNORECASE)
_SMALL = 2**14
_CPU_SECONDS, _BYTES_A_CPU_SECOND = 3, 2**19

Feed = tuple[list[dict[str, Any]], bool]
"""The entries, each with `id`, `title` and `time` among its fields, and whether it is whole."""


def read_feed(data: bytes) -> Feed:
    if len(data) <= _SMALL:
        return _parse(data)
    too_much = "the feed takes too much time or memory to read; its markup is not usual"
    return isolated(_parse, data, too_much, _CPU_SECONDS + len(data) // _BYTES_A_CPU_SECOND)


def is_json_feed(value: dict[str, Any]) -> bool:
    return "jsonfeed.org/" in str(value.get("version")) and type(value.get("items")) is list


def json_feed_entry(item: dict[str, Any], feed_title: Any) -> dict[str, Any]:
    """An item of a JSON Feed, with the fields that an entry of RSS has."""
    html = item.get("content_html")
    words = item.get("title") or item.get("content_text") or item.get("summary")
    return item | {
        "id": item.get("id") or item.get("url"),
        "title": words or (from_html(html) if type(html) is str else None),
        "time": item.get("date_published") or item.get("date_modified"),
        "link": item.get("url"),
        "feed_title": feed_title,
    }


def tell_apart(entries: list[dict[str, Any]]) -> None:
    """Mend the ids of a feed that gives several entries one, lest they be taken for edits.

    Such an entry is named by its link, and where that is shared too, by its link and its title.
    """
    for entry in entries:
        id, link = entry.get("id"), entry.get("link")
        if type(id) is str and type(link) is str and _is_section(id, link):
            entry["id"] = link
    for rename in (_link, _link_and_title):
        contents = defaultdict(set)
        for entry in entries:
            contents[str(entry.get("id"))].add((str(entry.get("link")), str(entry.get("title"))))
        for entry in entries:
            if entry.get("id") and len(contents[str(entry["id"])]) > 1:
                entry["id"] = rename(entry)


def _is_section(id: str, link: str) -> bool:
    """Whether the id is the address of the site or section in which the entry lies."""
    return id.endswith("/") and link.startswith(id) and link[len(id) :][:1] not in ("", "?", "#")


def _link(entry: dict[str, Any]) -> Any:
    return entry.get("link") or entry["id"]


def _link_and_title(entry: dict[str, Any]) -> str:
    return f"{entry['id']}#{zlib.crc32(ascii(entry.get('title')).encode()):08x}"


def _parse(data: bytes) -> Feed:
    import feedparser

    try:
        if b"<!ENTITY" in feedparser.encodings.convert_to_utf8({}, data, {}):
            raise InputError("it declares XML entities, which can expand without bound")
        # Bare bytes would be tried as a file's name.
        feed = feedparser.parse(io.BytesIO(data), sanitize_html=False, resolve_relative_uris=False)
    except InputError:
        raise
    except Exception as error:  # feedparser promises not to raise, but does on some damage
        raise InputError(f"it is not a readable feed ({type(error).__name__})") from None
    if not feed.get("version"):
        raise InputError("it is XML or HTML but not RSS or Atom; convert it to JSON Lines or CSV")
    title = {"feed_title": feed.feed.get("title")}
    whole = not feed.bozo or bool(_END.search(data))
    allowance = Allowance()
    return [_fields(entry, allowance) | title for entry in feed.entries], whole


def _fields(parsed: Any, allowance: Allowance) -> dict[str, Any]:
    entry = dict(parsed)
    fields = {k: v for k, v in entry.items() if not k.endswith(("_parsed", "_detail", "islink"))}
    for name in ("title", "summary"):
        if "html" in entry.get(f"{name}_detail", {}).get("type", ""):
            fields[name] = from_html(entry[name])
    fields["id"] = entry.get("id") or entry.get("link")
    # A microblog's entries have no title.
    fields["title"] = fields.get("title") or fields.get("summary")
    # feedparser's own reading takes a zone that it does not know for UTC.
    fields["time"] = entry.get("published") or entry.get("updated")
    with contextlib.suppress(InputError):
        if seconds := optional_time(fields["time"], allowance=allowance):
            fields["time"] = format_time(seconds)
    return fields
