"""The entries of RSS and Atom, with the same names for their fields in every version of either."""

import base64
import contextlib
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import urljoin
from xml.etree.ElementTree import Element

from stream_pefhc.errors import InputError
from stream_pefhc.records.markup import ENTRIES, FEEDS, local_name, read_markup, unescape
from stream_pefhc.records.sources import first, from_html, paths
from stream_pefhc.records.times import format_time, optional_time
from stream_pefhc.records.written_dates import Allowance

_FIELDS = {
    name: field
    for field, names in {
        "id": "id guid",
        "title": "title",
        "link": "link",
        "summary": "summary description",
        "content": "content content:encoded fullitem body xhtml:body",
        "published": "published pubdate issued dcterms:issued",
        "updated": "updated modified dc:date dcterms:modified",
        "author": "author dc:creator",
        "tags": "category dc:subject",
        "source": "source",
        "enclosure": "enclosure",
    }.items()
    for name in names.split()
}
_ATOM_PREFIXES = ("atom", "a10")
_BLOCKS = ("p", "br", "div", "li")
_END_TAG = re.compile(r"</\w+>")
_HEADLINES = paths(
    "title dc_title media_title.0.value media_title summary dc_description itunes_summary content"
)
"""A microblog's entries have no title."""
_FROM_WINDOWS = {code: bytes([code]).decode("cp1252", "ignore") for code in range(0x80, 0xA0)}
"""Feeds write &#146; for an apostrophe, which in XML is a control character."""


def read_feed(data: bytes) -> tuple[list[dict[str, Any]], bool]:
    """The entries, each with `id`, `title` and `time` among its fields, and whether it is whole."""
    roots, whole = read_markup(data)
    if not (feeds := [root for root in roots if local_name(root.tag) in FEEDS]):
        raise InputError("it is XML or HTML but not RSS or Atom; convert it to JSON Lines or CSV")
    entries, allowance = [], Allowance()
    for feed in feeds:
        atom, channel = local_name(feed.tag) == "feed", _child(feed, "channel")
        title = _child(feed if channel is None else channel, "title")
        feed_title = None if title is None else _words(title, atom)
        for entry in _entries(feed):
            fields = _fields(entry, atom)
            _complete(fields, entry.get("xml:base") or feed.get("xml:base"), allowance)
            entries.append(fields | {"feed_title": feed_title})
    return entries, whole


def _entries(feed: Element) -> Iterator[Element]:
    waiting = [feed]
    while waiting:
        element = waiting.pop()
        if local_name(element.tag) in ENTRIES:
            yield element
        else:
            waiting += reversed(element)


def _fields(entry: Element, atom: bool) -> dict[str, Any]:
    """An element that neither format defines is named as `media_content` is for media:content."""
    fields: dict[str, Any] = {}
    others: dict[str, Any] = {}
    own_prefixes = (entry.tag.lower().rpartition(":")[0], *_ATOM_PREFIXES)
    for element in entry:
        name = element.tag.lower()
        prefix, _, local = name.rpartition(":")
        match field := _FIELDS.get(local if prefix in own_prefixes else name):
            case None:
                _add_other(others, name.replace(":", "_"), element)
            case "title" | "summary":
                fields[field] = fields.get(field) or _words(element, atom, field == "summary")
            case "content":
                fields[field] = fields.get(field) or _words(element, atom, True)
            case "link" | "enclosure":
                href = element.get("href") or element.get("url") or _text(element)
                link = {"rel": "alternate" if field == "link" else field} | element.attrib
                fields.setdefault("links", []).append(link | {"href": href})
                if href and link["rel"] == "alternate":
                    fields.setdefault("link", href)
            case "tags":
                fields.setdefault(field, []).append({"term": _text(element)} | element.attrib)
            case "source":
                fields[field] = {"title": _text(element, "title"), "href": element.get("url")}
            case _:
                fields[field] = fields.get(field) or _text(element, "name")
                if local == "guid" and element.get("isPermaLink", "true") == "true":
                    others["link"] = fields[field]
    if about := entry.get("rdf:about"):
        fields.setdefault("id", about)
    return fields | {name: value for name, value in others.items() if name not in fields}


def _add_other(others: dict[str, Any], name: str, element: Element) -> None:
    """A plain element is its text. Those with attributes or parts make a list of objects."""
    if not (element.attrib or len(element)):
        others.setdefault(name, _text(element))
    elif type(values := others.setdefault(name, [])) is list:
        parts = {local_name(part.tag): _text(part) or part.attrib for part in element}
        text = (element.text or "").strip()
        values.append(element.attrib | parts | ({"value": text} if text else {}))


def _complete(fields: dict[str, Any], base: str | None, allowance: Allowance) -> None:
    if base and (link := fields.get("link")):
        with contextlib.suppress(ValueError):
            fields["link"] = urljoin(base, link)
    fields["id"] = fields.get("id") or fields.get("link")
    fields["title"] = first(fields, _HEADLINES)
    fields["time"] = fields.get("published") or fields.get("updated")
    with contextlib.suppress(InputError):
        if seconds := optional_time(fields["time"], allowance=allowance):
            fields["time"] = format_time(seconds)


def _child(element: Element, name: str) -> Element | None:
    """One without a prefix comes first, so that itunes:title does not stand in for a title."""
    found = [child for child in element if local_name(child.tag) == name]
    return min(found, key=lambda child: len(child.tag), default=None)


def _text(element: Element, part: str | None = None) -> str:
    """All the text within it, or within this `part` if it has one."""
    if not len(element):
        return (element.text or "").strip()
    if part and (child := _child(element, part)) is not None:
        return _text(child)
    for inner in element.iter():
        if inner is not element and local_name(inner.tag) in _BLOCKS:
            inner.tail = "\n" + (inner.tail or "")
    return "".join(element.itertext()).strip()


def _words(element: Element, atom: bool, body: bool = False) -> str:
    """Atom says whether a text is HTML. In RSS a body is, but <BLT> in a title may be a ticker."""
    text, kind = _text(element), element.get("type", "")
    if element.get("mode") == "base64":
        with contextlib.suppress(ValueError):
            text = base64.b64decode(text).decode()
    if not text.isascii():
        text = text.translate(_FROM_WINDOWS)
    if atom:
        return from_html(text) if "html" in kind and not len(element) else text
    return from_html(text) if body or _END_TAG.search(text) else unescape(text)
