"""The usual names of fields and columns, the likeliest first."""

import functools
import re
from collections.abc import Iterable, Sequence

from stream_pefhc.records.limits import shown

ROLES = ("text", "id", "time", "source")
"""What a record's fields are read for. Each has an option, such as `--text-field`."""

USUAL = {
    "text": (
        *("full_text", "text", "tweet_text", "tweet", "title", "headline", "headline_text"),
        *("headlines", "news_title", "article_title", "sentence", "raw_content", "content"),
        *("message", "body", "description"),
    ),
    "id": (
        *("id_str", "id", "tweet_id", "status_id", "post_id", "article_id", "news_id"),
        *("message_id", "record_id", "doc_id", "document_id", "guid", "uuid"),
    ),
    "time": (
        *("time", "timestamp", "datetime", "created_at", "published_at", "published", "pub_date"),
        *("publish_date", "published_date", "date_published", "publication_date", "publish_time"),
        *("posted_at", "created", "created_utc", "timestamp_ms", "seendate", "ts", "date"),
    ),
    "source": (
        *("publisher", "publisher_name", "source_name", "source", "outlet", "publication"),
        *("newspaper", "site_name", "site", "domain", "feed_title", "screen_name", "username"),
        *("user", "author"),
    ),
    "text_a": ("text_a", "text1", "sentence1", "sentence_a", "question1", "#1 String"),
    "text_b": ("text_b", "text2", "sentence2", "sentence_b", "question2", "#2 String"),
    "label": ("label", "is_duplicate", "is_paraphrase", "paraphrase", "quality"),
    "group": ("group", "group_id", "cluster", "cluster_id", "story"),
}

_DRESSING = re.compile(r"\(.{0,20}\)|[\s_#@*:/\"'\ufeff-]")


@functools.lru_cache(maxsize=1024)
def _plain(name: str) -> str:
    """`Created At (UTC)`, `created_at` and `createdAt` are one name."""
    return _DRESSING.sub("", name).casefold()


def find(names: Sequence[str], wanted: Iterable[str]) -> list[int]:
    """The positions of the wanted names, in their order. An exact spelling comes first."""
    by_plain = {_plain(name[:200]): position for position, name in reversed(list(enumerate(names)))}
    found = (names.index(name) if name in names else by_plain.get(_plain(name)) for name in wanted)
    return [position for position in found if position is not None]


def listed(names: Sequence[str]) -> str:
    return ", ".join(map(shown, names[:12])) + (", ..." if len(names) > 12 else "") or "none"
