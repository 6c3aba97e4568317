"""What X, feeds and other services send besides plain posts."""

import json
import zipfile

import pytest

from stream_pefhc.records.items import Deletion, Notice, Record, Rejection

A, B = "Ferry fares rise in May", "Quarry blast hurts two workers"
NOON = 1706788800.0


def jsonl(*values):
    return "".join(json.dumps(value) + "\n" for value in values)


def outline(items):
    return [(type(item), getattr(item, "id", None)) for item in items]


def rss(*items):
    inside = "".join(
        "".join(f"<{k}>{v}</{k}>" for k, v in i.items()) + "</item><item>" for i in items
    )
    return f"<rss><channel><item>{inside.removesuffix('<item>')}</channel></rss>"


@pytest.mark.parametrize("start", ["window.YTD.tweets.part3 = ", "Grailbird.data.tweets_1 =\n"])
@pytest.mark.parametrize("indent", [None, 2])
def test_an_archive_of_x(read, start, indent):
    tweets = [{"tweet": {"id_str": "1", "full_text": "A &amp; B"}}]
    script = start + json.dumps(tweets, indent=indent) + ";"
    assert read(script, "tweets.js").each("text") == ["A & B"]
    with zipfile.ZipFile("x.zip", "w") as archive:
        archive.writestr("data/tweets.js", script)
        archive.writestr("data/direct-messages.js", 'window.YTD.dm.part0 = [{"text": "Private"}]')
        archive.writestr("data/tweets_media/1.jpg", b"\0" * 50)
    assert read(None, "x.zip").each("text") == ["A & B"]


@pytest.mark.parametrize(
    "edited",
    [
        {"data": {"id": "2", "text": B, "edit_history_tweet_ids": ["1", "2", "3"]}},
        {"id_str": "2", "text": B, "edit_history": {"edit_tweet_ids": ["1", "2"]}},
    ],
)
def test_an_edit_on_x_replaces_its_earlier_versions_and_goes_by_their_ids_too(read, edited):
    found = read(jsonl(edited, {"delete": {"status": {"id_str": "1"}}}), "a")
    assert outline(found) == [(Deletion, "1"), (Record, "2"), (Deletion, "1")]
    assert (found[0].successor, found[1].other_ids[0], found[2].successor) == ("2", "1", None)


@pytest.mark.parametrize(
    ("event", "deleted"),
    [
        ({"drop": {"tweet": {"id": "1"}, "event_at": "2024-02-01T12:00:00Z"}}, ["1"]),
        ({"drop": {"status": {"id_str": "1"}}}, ["1"]),
        ({"tweet_edit": {"tweet": {"id": "3"}, "edit_tweet_ids": ["1", "2", "3"]}}, ["1", "2"]),
        ({"id": "1", "action": "delete", "created_at": "", "reason": "suspended"}, ["1"]),
        ({"id": "1", "action": "delete", "created_at": "", "reason": "scrub_geo"}, []),
        ({"delete": {"favorite": {"tweet_id": 1}}}, []),
        *(({name: {"user": {"id": "7"}}}, []) for name in ("user_undelete", "undrop", "withheld")),
    ],
)
def test_compliance_events_are_applied_or_skipped(read, event, deleted):
    expected = [(Deletion, id) for id in deleted] or [(Notice, None)]
    assert outline(read(jsonl(event), "a")) == expected
    assert outline(read(jsonl({"data": event}), "a")) == expected


def test_mastodon_deletes_a_status_by_its_number(read):
    status = json.dumps({"id": "9", "uri": "u", "content": "<p>Oil</p>"})
    found = read(f"event: update\ndata: {status}\n\nevent: delete\ndata: 9\n\n", "a")
    assert outline(found) == [(Record, "u"), (Deletion, "mastodon:9")]
    assert found[0].other_ids == ["mastodon:9"]


@pytest.mark.parametrize(
    "answer",
    [
        {"title": "Too Many Requests", "detail": "Slow down", "type": "about:blank"},
        {"title": "Cap", "period": "Monthly", "type": "https://x.example/2/problems/cap"},
        {"title": "Bad input", "status": 422, "detail": "No", "instance": "/1", "id": "e7"},
        {"error": "AuthMissing", "message": "Sign in first"},
        {"error": {"code": 403, "message": "Quota used up"}},
        {"errors": [{"code": 88, "message": "Rate limit exceeded"}]},
        {"timestamp": "2024-02-01", "status": 500, "error": "Oops", "message": "No", "path": "/"},
        {"ok": False, "error_code": 401, "description": "Unauthorized"},
        {"success": False, "message": "Clave no válida"},
        {"message": "Not Found", "documentation_url": "https://d.example"},
        {"status": "error", "results": {"message": "Bad key", "code": "Unauthorized"}},
        {"response": {"status": "error", "message": "Page is beyond the last"}},
        {"statusCode": 429, "message": "Too many"},
        {"message": "Internal server error"},
        {"message": "Forbidden", "requestId": "7"},
    ],
)
def test_an_error_answer_is_not_a_headline(read, answer):
    (item,) = read(jsonl(answer), "a")
    assert isinstance(item, Rejection)
    assert "answered with an error" in item.cause


@pytest.mark.parametrize(
    "post",
    [
        {"title": A, "url": "u", "status": 404, "error": "picture not fetched"},
        {"title": A, "type": "article", "detail": B},
        {"id": 4, "message": A, "status": "failed"},
        {"text": A, "error": "none"},
        {"message": A},
        {"message": A, "code": "FR", "error": None},
        {"data": [{"id": "1", "text": A}], "errors": [{"title": "Not Found"}]},
    ],
)
def test_a_post_may_have_a_status_or_an_error_of_its_own(read, post):
    assert read(jsonl(post), "a").each("text") == [A]


def test_json_feed(read):
    items = [
        {"id": 1, "title": A, "content_text": B, "date_published": "2024-02-01T12:00:00Z"},
        {"id": "b", "content_html": f"<p>{B}</p>", "url": "https://w.example/b"},
    ]
    feed = {"version": "https://jsonfeed.org/version/1", "title": "The Wire's feed", "items": items}
    found = read(json.dumps(feed, indent=1), "a.json")
    assert [(r.id, r.text, r.time) for r in found] == [("1", A, NOON), ("b", B, None)]
    assert (found[1].source, found[1].link) == ("The Wire's feed", "https://w.example/b")
    assert found.each("original") == items
    assert outline(read(json.dumps(feed | {"items": []}), "a.json")) == [(Notice, None)]


def test_a_page_in_another_language_gives_its_posts_and_not_its_title(read):
    page = {"titulo": "Noticias del puerto", "noticias": [{"titulo": A, "fecha": "2024-02-01"}]}
    assert read(json.dumps(page), "a").each("text") == [A]


def test_entries_that_share_a_guid_do_not_replace_each_other(read):
    entries = [
        (A, "/1"),
        (B, "/2"),
        ("Live: polls open", "/3"),
        ("Live: polls shut", "/3"),
        (A, "/1"),
    ]
    ids = read(rss(*({"title": t, "guid": "0", "link": at} for t, at in entries)), "a").each("id")
    assert ids[:2] == ["/1", "/2"]
    assert (len(set(ids)), ids[4]) == (4, "/1")
    site = {"title": A, "guid": "https://w.example/", "link": "https://w.example/1"}
    assert read(rss(site), "a").each("id") == ["https://w.example/1"]


@pytest.mark.parametrize(
    "written",
    ["Thu, 01 Feb 2024 17:30:00 IST", "Thu, 01 Feb 2024 19:00 WIB", "gio, 01 feb 2024 13:00 +0100"],
)
def test_a_feeds_dates_keep_their_zones(read, written):
    assert read(rss({"title": A, "pubDate": written}), "a").each("time") == [NOON]


@pytest.mark.parametrize(
    "repost",
    [
        {"id_str": "2", "text": "RT", "retweeted_status": {"id_str": "1", "text": A}},
        {"id": "2", "text": A, "referenced_tweets": [{"type": "retweeted", "id": "1"}]},
        {"uri": "2", "content": "", "reblog": {"uri": "1", "content": A}},
    ],
)
def test_a_repost_names_its_original(read, repost):
    assert read(jsonl(repost), "a").each("repost_of") == ["1"]


def test_the_summary_names_a_feeds_own_fields(read):
    feed = f"<rss><channel><item><title>{A}</title></item></channel></rss>"
    assert read(feed, "a.xml").notes.summary() == [
        "Read text from each entry's title, id from its guid, id or link, time from its date"
    ]
