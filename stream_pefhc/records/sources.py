"""Where each service keeps a post's id, text and time, and how it says other things."""

import html
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any, Literal

from stream_pefhc.records import names

Path = tuple[str, ...]
Kind = Literal["post", "delete", "notice"]

_BREAK = re.compile(r"<(?:br|/p|/div|/li|/blockquote|/h\d)\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"</?[A-Za-z][A-Za-z0-9]*(?:[\s/][^<>]*)?>")


def from_html(text: str) -> str:
    """The text of sanitised HTML, in linear time, which html.parser does not promise."""
    return html.unescape(_TAG.sub("", _BREAK.sub("\n", text))).strip()


def _from_x(text: str) -> str:
    """X escapes these three and no others, so `&copy=1` in a post is what its author typed."""
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def at(value: Any, path: Path) -> Any:
    for step in path:
        if type(value) is dict:
            value = value.get(step)
        elif type(value) is list and step.isdecimal() and int(step) < len(value):
            value = value[int(step)]
        else:
            return None
    return value


def first(value: dict[str, Any], paths: tuple[Path, ...]) -> Any:
    """What lies at the first path that holds something."""
    for path in paths:
        found = value.get(path[0]) if len(path) == 1 else at(value, path)
        if found is not None and found != "":
            return found
    return None


def _paths(spelling: str) -> tuple[Path, ...]:
    return tuple(tuple(path.split(".")) for path in spelling.split())


@dataclass(frozen=True, slots=True)
class Source:
    """The paths to try, in order. `inspect` tells a post from other things, and may give its id."""

    id: tuple[Path, ...] = ()
    text: tuple[Path, ...] = ()
    time: tuple[Path, ...] = ()
    unescape: Callable[[str], str] | None = None
    inspect: Callable[[dict[str, Any]], tuple[Kind, Any]] | None = None
    wordless_posts: bool = False
    """Whether a post may be only a picture, which is no error."""


def _bluesky(event: dict[str, Any]) -> tuple[Kind, Any]:
    commit = at(event, ("commit",)) or event
    if at(commit, ("collection",)) != "app.bsky.feed.post":
        return "notice", None
    did, key = event.get("did"), commit.get("rkey")
    id = f"at://{did}/app.bsky.feed.post/{key}" if did and key else None
    return ("post" if commit.get("record") else "delete"), id


def _x_delete(event: dict[str, Any]) -> tuple[Kind, Any]:
    id = first(event, _paths("delete.status.id_str delete.status.id delete.tweet.id"))
    return ("notice" if id is None else "delete"), id


def _news_api(article: dict[str, Any]) -> tuple[Kind, Any]:
    return ("notice" if article.get("title") == "[Removed]" else "post"), None


_NOTICE = Source(inspect=lambda _: ("notice", None))
_X_1 = Source(
    _paths("id_str id"),
    _paths(
        "retweeted_status.extended_tweet.full_text retweeted_status.full_text "
        "retweeted_status.text extended_tweet.full_text full_text text"
    ),
    _paths("created_at timestamp_ms"),
    _from_x,
    wordless_posts=True,
)
X_2 = Source(
    _paths("id"), _paths("note_tweet.text text"), _paths("created_at"), _from_x, None, True
)
_BLUESKY = Source(
    (),
    _paths("commit.record.text record.text"),
    _paths("time_us time"),
    None,
    _bluesky,
    wordless_posts=True,
)
_BLUESKY_VIEW = Source(_paths("uri"), _paths("record.text"), _paths("indexedAt"), None, None, True)
_MASTODON = Source(
    _paths("uri"), _paths("reblog.content content"), _paths("created_at"), from_html, None, True
)
_NEWS_API = Source(_paths("url"), _paths("title"), _paths("publishedAt"), None, _news_api)
_GDELT = Source(_paths("url"), _paths("title"), _paths("seendate"), wordless_posts=True)

# An object is from the first source whose fields it has.
_KNOWN: tuple[tuple[set[str], Source], ...] = (
    ({"id_str", "text"}, _X_1),
    ({"id_str", "full_text"}, _X_1),
    ({"retweeted_status"}, _X_1),
    ({"extended_tweet"}, _X_1),
    ({"edit_history_tweet_ids", "text"}, X_2),
    ({"referenced_tweets", "text"}, X_2),
    ({"note_tweet"}, X_2),
    ({"did", "commit"}, _BLUESKY),
    ({"did", "kind"}, _BLUESKY),
    ({"uri", "cid", "record"}, _BLUESKY_VIEW),
    ({"uri", "content"}, _MASTODON),
    ({"uri", "reblog"}, _MASTODON),
    ({"url", "title", "publishedAt"}, _NEWS_API),
    ({"url", "title", "seendate"}, _GDELT),
)
# These count only where an object has no text, since a user's own fields may have such names.
_WITHOUT_TEXT: tuple[tuple[set[str], Source], ...] = (
    ({"did", "collection"}, _BLUESKY),
    ({"did"}, _NOTICE),
    ({"delete"}, Source(inspect=_x_delete)),
    *(
        ({field}, _NOTICE)
        for field in (
            *("limit", "scrub_geo", "status_withheld", "user_withheld", "disconnect", "warning"),
            *("friends", "friends_str", "withheld", "user_protect", "user_delete", "user_suspend"),
        )
    ),
)

WRAPPERS = (
    *("data", "articles", "statuses", "payload", "tweet", "post", "posts", "tweets", "feed"),
    *("items", "results", "records", "entries", "headlines", "sentences", "texts"),
)
"""Fields that hold a post, or a list of posts."""


def usual_paths(fields: tuple[str, ...], role: str) -> tuple[Path, ...]:
    return tuple((fields[position],) for position in names.find(fields, names.USUAL[role]))


def source_of(fields: tuple[str, ...], default: Source | None = None) -> Source:
    """The paths for an object with these fields. They have no text if it shows none."""
    if known := _match(_KNOWN, fields):
        return known
    text = usual_paths(fields, "text")[:1]
    if text and default:
        return default
    if not text and (known := _match(_WITHOUT_TEXT, fields)):
        return known
    return Source(usual_paths(fields, "id")[:1], text, usual_paths(fields, "time")[:1])


def _match(table: tuple[tuple[set[str], Source], ...], fields: Collection[str]) -> Source | None:
    present = set(fields)
    return next((source for marks, source in table if marks <= present), None)


def retweeted(post: dict[str, Any], included: dict[str, Any]) -> dict[str, Any]:
    """X v2 cuts a retweet short; the whole text is with the original, elsewhere in the message."""
    references = post.get("referenced_tweets")
    for reference in references if type(references) is list else ():
        if at(reference, ("type",)) == "retweeted":
            original: dict[str, Any] = included.get(str(reference.get("id"))) or reference
            return original if "text" in original else post
    return post


def included_tweets(message: dict[str, Any]) -> dict[str, Any]:
    tweets = at(message, ("includes", "tweets"))
    return {str(t.get("id")): t for t in tweets if type(t) is dict} if type(tweets) is list else {}
