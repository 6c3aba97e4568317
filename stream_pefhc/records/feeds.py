"""RSS and Atom, through feedparser."""

import calendar
import io
import re
from typing import Any

from stream_pefhc.errors import InputError
from stream_pefhc.records.sources import from_html
from stream_pefhc.records.times import format_time

LOOKS_LIKE_XML = re.compile(
    r"\s*<(?:\?xml|!--|!doctype\s|(?:rss|feed|rdf:RDF|atom:feed|html)[\s>])", re.IGNORECASE
)
_END = re.compile(rb"</(?:rss|(?:\w+:)?feed|rdf:RDF)\s*>", re.IGNORECASE)


def read_feed(data: bytes) -> tuple[list[dict[str, Any]], bool]:
    """The entries, each with `id`, `title` and `time` among its fields, and whether it is whole."""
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
    return [_fields(entry) for entry in feed.entries], not feed.bozo or bool(_END.search(data))


def _fields(parsed: Any) -> dict[str, Any]:
    entry = dict(parsed)
    fields = {k: v for k, v in entry.items() if not k.endswith(("_parsed", "_detail", "islink"))}
    for name in ("title", "summary"):
        if "html" in entry.get(f"{name}_detail", {}).get("type", ""):
            fields[name] = from_html(entry[name])
    fields["id"] = entry.get("id") or entry.get("link")
    # A microblog's entries have no title.
    fields["title"] = fields.get("title") or fields.get("summary")
    moment = entry.get("published_parsed") or entry.get("updated_parsed")
    written = entry.get("published") or entry.get("updated")
    fields["time"] = format_time(calendar.timegm(moment)) if moment else written
    return fields
