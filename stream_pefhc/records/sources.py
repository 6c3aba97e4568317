"""Where each service keeps a post's id, text, time and publisher, and how it says other things."""

import html
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from stream_pefhc.errors import InputError
from stream_pefhc.records.limits import MAX_SOURCE, is_unicode

Path = tuple[str, ...]
Kind = Literal["post", "delete", "edit", "notice"]

_BREAK = re.compile(r"<(?:br|/p|/div|/li|/blockquote|/h\d)\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"</?[A-Za-z][A-Za-z0-9]*(?:[\s/][^<>]*)?>")


def from_html(text: str) -> str:
    """The text of sanitised HTML, in linear time, which html.parser does not promise."""
    try:
        return html.unescape(_TAG.sub("", _BREAK.sub("\n", text))).strip()
    except ValueError:
        raise InputError("the text holds a character reference that is too long") from None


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


def first(value: dict[str, Any], tried: tuple[Path, ...]) -> Any:
    """What lies at the first path that holds something."""
    for path in tried:
        found = value.get(path[0]) if len(path) == 1 else at(value, path)
        if found is not None and found != "":
            return found
    return None


def paths(spelling: str) -> tuple[Path, ...]:
    return tuple(tuple(path.split(".")) for path in spelling.split())


@dataclass(frozen=True, slots=True)
class Layout:
    """The paths to try, in order. `inspect` tells a post from other things, and may give its id.

    For an edit that is announced apart from its post, it gives the ids of all the versions.
    """

    id: tuple[Path, ...] = ()
    text: tuple[Path, ...] = ()
    time: tuple[Path, ...] = ()
    source: tuple[Path, ...] = ()
    link: tuple[Path, ...] = ()
    scope: tuple[Path, ...] = ()
    headline: tuple[Path, ...] = ()
    """Is taken in place of `text` if it reads like a headline."""
    unescape: Callable[[str], str] | None = None
    inspect: Callable[[dict[str, Any]], tuple[Kind, Any]] | None = None
    wordless_posts: bool = False
    """Whether a post may be only a picture, which is no error."""
    cuts_retweets: bool = False
    """Whether a retweet's whole text is with its original, elsewhere in the message."""
    versions: tuple[Path, ...] = ()
    """The ids of a post's versions, the oldest first, where each edit gets a new id."""
    original: tuple[Path, ...] = ()
    """The id of the post that a retweet or a boost copies."""
    numbers: tuple[Path, ...] = ()
    """The numbers by which Mastodon's deletes name a status, and the one that it boosts."""
    service_id: tuple[Path, ...] = ()
    """The id that the service's deletes give, where `--id-field` has named another."""


def _service(id: str, text: str, time: str, source: str, **traits: Any) -> Layout:
    roles = paths(id), paths(text), paths(time), paths(source), paths("url link")
    return Layout(*roles, wordless_posts=True, **traits)


_NAME_IN_OBJECT = paths("name title screen_name username handle acct")


def publisher(value: Any) -> str | None:
    """The name that a field gives for a publisher. A value that is no name costs nothing else."""
    if isinstance(value, dict):
        value = first(value, _NAME_IN_OBJECT)
    if not isinstance(value, str):
        return None
    name = value.strip()[:MAX_SOURCE]
    return name if name and "\0" not in name and (name.isascii() or is_unicode(name)) else None


def _bluesky(event: dict[str, Any]) -> tuple[Kind, Any]:
    commit = at(event, ("commit",)) or event
    if at(commit, ("collection",)) != "app.bsky.feed.post":
        return "notice", None
    did, key = event.get("did"), commit.get("rkey")
    id = f"at://{did}/app.bsky.feed.post/{key}" if did and key else None
    return ("post" if commit.get("record") else "delete"), id


_X_REMOVED = paths("status.id_str status.id tweet.id")


def _x_removal(event: dict[str, Any]) -> tuple[Kind, Any]:
    """A post that X drops from public view goes as a deleted one does."""
    body = event.get("delete") or event.get("drop")
    id = first(body, _X_REMOVED) if type(body) is dict else None
    return ("notice" if id is None else "delete"), id


def mastodon_number(number: Any) -> str:
    """One server's number for a status, in a form that no other record has for its id."""
    return f"mastodon:{number}"


def _x_edit(event: dict[str, Any]) -> tuple[Kind, Any]:
    return "edit", at(event, ("tweet_edit", "edit_tweet_ids"))


def _x_batch_result(result: dict[str, Any]) -> tuple[Kind, Any]:
    gone = result["action"] == "delete" and result["reason"] not in ("scrub_geo", "edited")
    return ("delete" if gone else "notice"), result["id"]


def _news_api(article: dict[str, Any]) -> tuple[Kind, Any]:
    return ("notice" if article.get("title") == "[Removed]" else "post"), None


_X_1 = _service(
    "id_str id",
    "retweeted_status.extended_tweet.full_text retweeted_status.full_text retweeted_status.text "
    "extended_tweet.full_text full_text text",
    "created_at timestamp_ms",
    "retweeted_status.user.screen_name user.screen_name",  # X's `source` is the author's app
    unescape=_from_x,
    original=paths("retweeted_status.id_str"),
    versions=paths(
        "edit_history.edit_tweet_ids edit_info.edit.editControlInitial.editTweetIds "
        "edit_info.initial.editTweetIds"
    ),
)
X_2 = _service(
    "id",
    "note_tweet.text text",
    "created_at",
    "author.username author_id",
    unescape=_from_x,
    cuts_retweets=True,
    versions=paths("edit_history_tweet_ids edit_history_post_ids"),
)
# A post's own createdAt is set by its client, and can be years off.
_BLUESKY = _service("", "commit.record.text record.text", "time_us time", "did", inspect=_bluesky)
_BLUESKY_VIEW = _service("uri", "record.text", "indexedAt", "author.handle")
_MASTODON = _service(
    "uri",
    "reblog.content content",
    "created_at",
    "reblog.account.acct account.acct",
    unescape=from_html,
    original=paths("reblog.uri"),
    numbers=paths("id reblog.id"),
)
_NEWS_API = _service("id url", "title", "publishedAt", "source", inspect=_news_api)
_GDELT = _service("id url", "title", "seendate", "domain")
FEED_ENTRY = _service("id", "title", "time", "source feed_title")
_NOTICE = Layout(inspect=lambda _: ("notice", None))
_X_EVENT_TIME = paths("delete.event_at drop.event_at tweet_edit.event_at")

# An object is from the first layout whose fields it has. One with a field named `text` is taken
# for the user's own unless it is from X or Mastodon.
WITH_TEXT: tuple[tuple[set[str], Layout], ...] = (
    ({"id_str", "text"}, _X_1),
    ({"id_str", "full_text"}, _X_1),
    ({"retweeted_status"}, _X_1),
    ({"extended_tweet"}, _X_1),
    ({"edit_history_tweet_ids", "text"}, X_2),
    ({"edit_history_post_ids", "text"}, X_2),
    ({"referenced_tweets", "text"}, X_2),
    ({"author_id", "created_at", "text"}, X_2),
    ({"note_tweet"}, X_2),
    ({"uri", "content", "account"}, _MASTODON),
)
WITHOUT_TEXT: tuple[tuple[set[str], Layout], ...] = (
    ({"id", "action", "reason", "created_at"}, Layout(inspect=_x_batch_result)),
    ({"did", "commit"}, _BLUESKY),
    ({"did", "collection"}, _BLUESKY),
    ({"did", "time_us"}, _NOTICE),
    ({"did", "kind"}, _NOTICE),
    ({"did", "$type"}, _NOTICE),
    ({"$type", "name", "message"}, _NOTICE),
    ({"uri", "cid", "record"}, _BLUESKY_VIEW),
    ({"uri", "content"}, _MASTODON),
    ({"uri", "reblog"}, _MASTODON),
    ({"url", "title", "publishedAt"}, _NEWS_API),
    ({"url", "title", "seendate"}, _GDELT),
)
# These are told by having no other field, since a page of results has a `limit` too.
ALONE: dict[str, Layout] = {
    field: layout
    for layout, fields in (
        (Layout(time=_X_EVENT_TIME, inspect=_x_removal), "delete drop"),
        (Layout(time=_X_EVENT_TIME, inspect=_x_edit), "tweet_edit"),
        (_NOTICE, "limit disconnect warning friends friends_str meta scrub_geo undrop"),
        (_NOTICE, "withheld status_withheld user_withheld user_protect user_unprotect"),
        (_NOTICE, "user_delete user_undelete user_suspend user_unsuspend"),
        (_NOTICE, "user_profile_modification"),
    )
    for field in fields.split()
}

WRAPPERS = (
    *("data", "articles", "statuses", "payload", "tweet", "post", "posts", "tweets", "feed"),
    *("items", "results", "records", "entries", "headlines", "sentences", "texts", "response"),
    *("like", "_source"),
)
"""Fields that hold a post, or a list of posts."""


def retweeted(post: dict[str, Any], included: dict[str, Any]) -> tuple[dict[str, Any], Any]:
    """The post that holds the whole text, and if this is a retweet, the original's id."""
    references = post.get("referenced_tweets")
    for reference in references if type(references) is list else ():
        if at(reference, ("type",)) == "retweeted":
            original: dict[str, Any] = included.get(str(reference.get("id"))) or reference
            return (original if "text" in original else post), reference.get("id")
    return post, None


def included_tweets(message: dict[str, Any]) -> dict[str, Any]:
    tweets = at(message, ("includes", "tweets"))
    return {str(t.get("id")): t for t in tweets if type(t) is dict} if type(tweets) is list else {}
