"""The usual names of fields and columns, and what the names alone say that each one holds."""

import functools
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from stream_pefhc.records import foreign_names
from stream_pefhc.records.limits import shown

ROLES = ("text", "id", "time", "source", "scope")
"""What a record's fields are read for. Each has an option, such as `--text-field`."""

_POST = ("tweet_text", "tweet")
_HEADLINE = ("title", "headline", "headline_text", "headlines", "news_title", "article_title")
_ENGLISH_TEXT = (
    *("full_text", "text", *_POST, *_HEADLINE, "sentence", "raw_content", "content"),
    *("content_text", "message", "body", "description"),
)

# In each, the likeliest name comes first.
USUAL = {
    "text": (*_ENGLISH_TEXT, *foreign_names.TEXT, *foreign_names.HEADLINE),
    "headline": (*_HEADLINE, *foreign_names.HEADLINE),
    "id": (
        *("id_str", "id", "tweet_id", "status_id", "post_id", "article_id", "news_id"),
        *("message_id", "record_id", "doc_id", "document_id", "guid", "uuid", *foreign_names.ID),
    ),
    "time": (
        *("time", "timestamp", "datetime", "created_at", "published_at", "published", "pub_date"),
        *("publish_date", "published_date", "date_published", "publication_date", "publish_time"),
        *("posted_at", "created", "created_utc", "timestamp_ms", "seendate", "ts"),
        *(*foreign_names.CLOCK, "date", *foreign_names.DAY),
    ),
    "day": ("date", "day", *foreign_names.DAY),
    "source": (
        *("publisher", "publisher_name", "source_name", "source", "outlet", "publication"),
        *("newspaper", "site_name", "site", "domain", "feed_title", *foreign_names.SOURCE),
        *("screen_name", "username", "user", "author"),
    ),
    "link": ("link", "url", "permalink", "web_url", "article_url", *foreign_names.LINK),
    "text_a": ("text_a", "text1", "sentence1", "sentence_a", "question1", "#1 String"),
    "text_b": ("text_b", "text2", "sentence2", "sentence_b", "question2", "#2 String"),
    "label": ("label", "is_duplicate", "is_paraphrase", "paraphrase", "quality"),
    "group": ("group", "group_id", "cluster", "cluster_id", "story"),
}

_DRESSING = re.compile(r"\(.{0,20}\)|[\s_#@*:/\"'\ufeff\u0300-\u036f-]")
_END_OF_PREFIX = re.compile(r"(?<=[._:/ -])(?=\w)|(?<=[a-z])(?=[A-Z])")
# With these prefixes, a title or a text belongs to something other than the record.
OTHER_THING = re.compile(
    r"user|author|account|job|error|status(?![./])|quote|retweet|reply|parent|image|alt\b|alt_|"
    r"source|feed|site|category|section",
    re.IGNORECASE,
)


class Choice(NamedTuple):
    """For each role, the position of its field."""

    text: int | None = None
    body: int | None = None
    """An article's body, where `text` is its headline. It stands in for a missing headline."""
    doubtful: bool = False
    """Whether `text` is taken over `body` only if it reads like a headline."""
    english: bool = False
    """Whether the text has one of the usual English names, with no prefix."""
    id: int | None = None
    time: int | None = None
    day: int | None = None
    """The date, where `time` may hold only the clock."""
    source: int | None = None
    link: int | None = None
    scope: int | None = None


@functools.lru_cache(maxsize=2048)
def _plain(name: str) -> str:
    """`Created At (UTC)` and `createdAt` are one name, as are `Título` and `titulo`."""
    return _DRESSING.sub("", unicodedata.normalize("NFKD", name.casefold())).replace("ı", "i")


@functools.lru_cache(maxsize=64)
def _ranks(wanted: tuple[str, ...]) -> dict[str, int]:
    return {_plain(name): rank for rank, name in reversed(list(enumerate(wanted)))}


def find(names: Sequence[str], wanted: Iterable[str]) -> list[int]:
    """The positions of the wanted names, in their order. An exact spelling comes first."""
    ranks = _ranks(spellings := tuple(wanted))
    found = (
        (rank, name != spellings[rank], position)
        for position, name in enumerate(names)
        if (rank := ranks.get(_plain(name[:200]))) is not None
    )
    return [position for *_, position in sorted(found)]


def choose(names: Sequence[str], documents: bool = False) -> Choice:
    """With `documents`, whole texts are wanted, so a headline is not preferred to its body."""
    english = bool(find(names, _ENGLISH_TEXT))
    prefix = _prefix(names)
    bare = [name.removeprefix(prefix) if name.startswith(prefix) else "" for name in names]

    def having(wanted: Iterable[str]) -> list[int]:
        return find(names, wanted) + (find(bare, wanted) if prefix else [])

    def first(wanted: Iterable[str]) -> int | None:
        return next(iter(having(wanted)), None)

    text, body = first(USUAL["text"]), None
    headlines = [] if documents or having(_POST) else having(USUAL["headline"])
    doubtful = bool(headlines) and text not in headlines
    if headlines:
        text = headlines[0]
        body = next((at for at in having(USUAL["text"]) if at not in headlines), None)
    # `data` is a date in Italian, Portuguese and Polish, and anything at all in English.
    also = () if english else ("data",)
    time = first((*USUAL["time"], *also))
    day = next((at for at in having((*USUAL["day"], *also)) if at != time), None)
    id, source, link = (first(USUAL[role]) for role in ("id", "source", "link"))
    return Choice(text, body, doubtful, english, id, time, day, source, link)


def _prefix(names: Sequence[str]) -> str:
    """What an export has put before the names of its fields, such as `d.` in `d.text`."""
    candidates = [names[at] for at in find(names, USUAL["text"])[:1]] or names[:200]
    cuts = [
        (name[: cut.start()], name[cut.start() :])
        for name in candidates
        for cut in _END_OF_PREFIX.finditer(name[:100])
        if not OTHER_THING.search(name[: cut.start()])
    ]
    best = find([rest for _, rest in cuts], USUAL["text"])[:2]
    if len(best) == 2 and _plain(cuts[best[0]][1]) == _plain(cuts[best[1]][1]):
        return ""  # two prefixes have an equal claim
    return cuts[best[0]][0] if best else ""


def listed(names: Sequence[str]) -> str:
    return ", ".join(map(shown, names[:12])) + (", ..." if len(names) > 12 else "") or "none"
