"""RSS and Atom, through feedparser.

Some markup takes feedparser a time that grows with the square of its size, inside regular
expressions that nothing can interrupt. So all but small feeds are read in a process of their own,
with a cap on its CPU time.
"""

import calendar
import io
import os
import re
import sys
import time
from typing import Any

from stream_pefhc.errors import InputError
from stream_pefhc.records.sources import from_html
from stream_pefhc.records.times import format_time

LOOKS_LIKE_XML = re.compile(
    r"\s*<(?:\?xml|!--|!doctype\s|(?:rss|feed|rdf:RDF|atom:feed|html)[\s>])", re.IGNORECASE
)
_END = re.compile(rb"</(?:rss|(?:\w+:)?feed|rdf:RDF)\s*>", re.IGNORECASE)
_SMALL = 2**14
_CPU_SECONDS, _BYTES_A_CPU_SECOND = 3, 2**19
_IDLE_SECONDS = 10

Feed = tuple[list[dict[str, Any]], bool]
"""The entries, each with `id`, `title` and `time` among its fields, and whether it is whole."""


def read_feed(data: bytes) -> Feed:
    if len(data) <= _SMALL:
        return _parse(data)
    from loky import BrokenProcessPool, get_reusable_executor

    try:
        reader = get_reusable_executor(max_workers=1, timeout=_IDLE_SECONDS, initializer=_detach)
        feed: Feed = reader.submit(_parse_in_limited_time, data).result()
    except OSError as error:
        raise InputError(f"the feed's reader could not be started ({error})") from None
    except BrokenProcessPool:
        raise InputError(
            "the feed takes too much time or memory to read; its markup is not usual"
        ) from None
    return feed


def _detach() -> None:
    """Leave the parent's process group, so that Ctrl-C or a shutdown does not reject a feed."""
    if sys.platform != "win32":
        os.setsid()


def _parse_in_limited_time(data: bytes) -> Feed:
    """The system ends this process when the feed has used up its CPU time."""
    if sys.platform != "win32":
        import resource

        seconds = round(time.process_time()) + _CPU_SECONDS + len(data) // _BYTES_A_CPU_SECOND
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        hard = resource.getrlimit(resource.RLIMIT_CPU)[1]
        resource.setrlimit(resource.RLIMIT_CPU, (seconds if hard < 0 else min(seconds, hard), hard))
    return _parse(data)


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
    return [_fields(entry) | title for entry in feed.entries], whole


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
