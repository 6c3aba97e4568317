"""What RSS, Atom and JSON Feed have in common: how each is told, and how entries are named."""

import re
import zlib
from collections import defaultdict
from typing import Any

from stream_pefhc.records.sources import from_html

LOOKS_LIKE_XML = re.compile(
    r"\s*<(?:\?xml|!--|!doctype\s|(?:rss|feed|rdf:RDF|atom:feed|html)[\s>])", re.IGNORECASE
)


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
