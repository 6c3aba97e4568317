import json

import orjson
import pytest

from stream_pefhc.records.decoder import Decoder
from stream_pefhc.records.items import Deletion, Notice, Record, Rejection
from stream_pefhc.settings.inputs import InputSettings

NOON = 1706788800.0
ISO = "2024-02-01T12:00:00Z"
X_NOON = "Thu Feb 01 12:00:00 +0000 2024"
POST = "app.bsky.feed.post"
URI = f"at://did:plc:ann/{POST}/3k"
STATUS = {"id": "9", "uri": "https://m.example/9", "created_at": ISO, "account": {}, "text": None}
RSS = b"""<?xml version="1.0"?><rss version="2.0"><channel><title>Wire</title>
<item><title>AT&amp;T &lt;b&gt;buys&lt;/b&gt; Bolt</title><guid>g1</guid>
<pubDate>Thu, 01 Feb 2024 07:00:00 EST</pubDate></item>
<item><title>Profit of Bolt &lt;2308.TW&gt; &lt; 5%</title><link>https://w.example/2</link></item>
</channel></rss>"""
ATOM = b"""<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>urn:1</id>
<title type="html">Caf&amp;eacute; &lt;i&gt;opens&lt;/i&gt;</title>
<updated>2024-02-01T12:00:00Z</updated></entry></feed>"""


def decode(message, key=None, **options):
    value = message if message is None or isinstance(message, bytes) else orjson.dumps(message)
    return Decoder(InputSettings(**options)).decode(value, "t:0:7", key)


def read(message, key=None, **options):
    return [(item.id, item.text, item.time) for item in decode(message, key, **options)]


def cause(message, **options):
    (item,) = decode(message, **options)
    assert isinstance(item, Rejection)
    return item.cause


def jetstream(**commit):
    return {"did": "did:plc:ann", "time_us": int(NOON * 1e6), "kind": "commit", "commit": commit}


def second_envelope(**fields):
    payload = {"$type": "network.bsky.jetstream.subscribeEvents#commit", "did": "did:plc:ann"}
    return {"$type": "message", "payload": payload | {"seq": 4, "time": ISO} | fields}


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        (b"Oil falls\n", ("t:0:7", "Oil falls", None)),
        (b"[Video] Oil falls", ("t:0:7", "[Video] Oil falls", None)),
        (b"{Video} Oil falls", ("t:0:7", "{Video} Oil falls", None)),
        (b'"We won," says coach', ("t:0:7", '"We won," says coach', None)),
        (b'"Caf\\u00e9 opens"', ("t:0:7", "Café opens", None)),
        (b"<3 this city", ("t:0:7", "<3 this city", None)),
        (b'\xef\xbb\xbf {"text": "Oil", "score": NaN}', ("t:0:7", "Oil", None)),
        ({"text": "RT @a: AT&amp;T"}, ("t:0:7", "RT @a: AT&amp;T", None)),
        ({"id": 0, "text": "Oil", "time": NOON}, ("0", "Oil", NOON)),
        ({"id": 12.0, "text": "Oil", "time": ""}, ("12", "Oil", None)),
        ({"id": 2**63 + 1, "text": "Oil"}, ("9223372036854775809", "Oil", None)),
        ({"ID": "a", "Headline": "Oil", "Published At": ISO}, ("a", "Oil", NOON)),
        ({"id": "a", "text": "Oil", "limit": 3, "items": [{"text": "x"}]}, ("a", "Oil", None)),
        ({"id": "a", "title": "Oil", "items": [{"price": 3}]}, ("a", "Oil", None)),
        (
            {"id": 1, "id_str": "17", "text": "A &amp; B &lt;3 &copy=1", "created_at": X_NOON},
            ("17", "A & B <3 &copy=1", NOON),
        ),
        (
            {
                "id_str": "17",
                "text": "RT @a: Oil fa…",
                "created_at": X_NOON,
                "retweeted_status": {
                    "id_str": "3",
                    "text": "Oil fal…",
                    "extended_tweet": {"full_text": "Oil falls"},
                },
            },
            ("17", "Oil falls", NOON),
        ),
        ({"data": {"id": "5", "text": "A &amp; B"}, "matching_rules": [{}]}, ("5", "A & B", None)),
        (
            {"data": {"id": "5", "text": "Oil…", "note_tweet": {"text": "Oil falls"}}},
            ("5", "Oil falls", None),
        ),
        (
            {
                "data": [
                    {
                        "id": "5",
                        "text": "RT @a: Oil fa…",
                        "created_at": ISO,
                        "referenced_tweets": [{"type": "retweeted", "id": "3"}],
                    }
                ],
                "includes": {"tweets": [{"id": "3", "text": "Oil falls"}]},
            },
            ("5", "Oil falls", NOON),
        ),
        (
            {
                "data": {
                    "id": "5",
                    "text": "Not so",
                    "referenced_tweets": [{"type": "quoted", "id": "3"}],
                },
                "includes": {"tweets": [{"id": "3", "text": "Oil falls"}]},
            },
            ("5", "Not so", None),
        ),
        (
            jetstream(collection=POST, rkey="3k", record={"text": "Oil", "createdAt": "1999"}),
            (URI, "Oil", NOON),
        ),
        (second_envelope(collection=POST, rkey="3k", record={"text": "Oil"}), (URI, "Oil", NOON)),
        (
            STATUS | {"content": '<p>A &amp; <a href="x">#<span>B</span></a></p><p>C<br />D</p>'},
            ("https://m.example/9", "A & #B\nC\nD", NOON),
        ),
        (
            STATUS | {"content": "", "reblog": {"content": "<p>Oil</p>"}},
            ("https://m.example/9", "Oil", NOON),
        ),
        (
            {"event": "update", "payload": json.dumps(STATUS | {"content": "<p>Oil</p>"})},
            ("https://m.example/9", "Oil", NOON),
        ),
        (
            {"status": "ok", "articles": [{"url": "u", "title": "Oil - Wire", "publishedAt": ISO}]},
            ("u", "Oil - Wire", NOON),
        ),
        (
            {"articles": [{"url": "u", "title": "Oil", "seendate": "20240201T120000Z"}]},
            ("u", "Oil", NOON),
        ),
        ({"title": "My feed", "items": [{"id": "a", "title": "Oil"}]}, ("a", "Oil", None)),
        ({"limit": 10, "stories": [{"title": "Oil"}]}, ("t:0:7[1]", "Oil", None)),
        ({"tweet": {"id_str": "17", "full_text": "Oil"}}, ("17", "Oil", None)),
        (ATOM, ("urn:1", "Café opens", NOON)),
    ],
)
def test_each_source_gives_its_id_text_and_time(message, expected):
    assert read(message) == [expected]


def test_rss_entries_are_named_by_guid_or_link():
    assert read(RSS) == [
        ("g1", "AT&T buys Bolt", NOON),
        ("https://w.example/2", "Profit of Bolt <2308.TW> < 5%", None),
    ]


def test_a_large_feed_reads_as_a_small_one_does():
    assert read(RSS.replace(b"<channel>", b"<channel>" + b"<!-- -->" * 5000)) == read(RSS)


def test_a_feed_that_is_cut_short_says_so_after_its_whole_entries():
    *entries, last = decode(RSS[: RSS.index(b"<item><title>Profit")])
    assert [entry.id for entry in entries] == ["g1"]
    assert "cut short" in last.cause


def test_a_path_to_a_feed_is_only_a_text(tmp_path):
    (tmp_path / "feed.xml").write_bytes(RSS)
    path = str(tmp_path / "feed.xml")
    assert read(path.encode()) == [("t:0:7", path, None)]


@pytest.mark.parametrize(
    "message",
    [
        b"",
        b"\r\n",
        {"limit": {"track": 4}},
        {"meta": {"result_count": 0}},
        {"status": "ok", "articles": []},
        {"articles": [{"url": "u", "title": "[Removed]", "publishedAt": "1970-01-01T00:00:00Z"}]},
        jetstream(collection="app.bsky.feed.like", rkey="3k", record={"subject": {}}),
        jetstream(collection="app.bsky.feed.like", rkey="3k", operation="delete"),
        jetstream(collection=POST, rkey="3k", record={"text": "", "embed": {}}),
        {"did": "did:plc:ann", "time_us": 1, "kind": "identity", "identity": {}},
        second_envelope(account={"active": True}),
        {"$type": "message", "payload": {"$type": "x#info", "name": "Old", "message": "Too old"}},
        {"event": "delete", "payload": ""},
    ],
)
def test_what_is_no_post_is_a_notice(message):
    assert [type(item) for item in decode(message)] == [Notice]


@pytest.mark.parametrize(
    ("message", "id"),
    [
        ({"delete": {"status": {"id": 1, "id_str": "17"}}}, "17"),
        ({"data": {"delete": {"tweet": {"id": "17"}}}}, "17"),
        (jetstream(collection=POST, rkey="3k", operation="delete"), URI),
        (second_envelope(collection=POST, rkey="3k", operation="delete"), URI),
        (None, "key"),
    ],
)
def test_deletes(message, id):
    assert decode(message, b"key") == [Deletion(id, "t:0:7")]


def test_a_mastodon_delete_applies_where_statuses_go_by_number():
    assert decode({"event": "delete", "payload": "9"}, id_field="id") == [Deletion("9", "t:0:7")]


@pytest.mark.parametrize(
    ("message", "words"),
    [
        (None, "needs a key"),
        (b"{not json", "not valid JSON"),
        (b'{"text": "Oil', "not valid JSON"),
        (b'{"text": "Oil \\ud83d"}', "surrogate"),
        (b"Caf\xe9", "not UTF-8"),
        (b'{"text": "Caf\xe9"}', "not UTF-8"),
        (b"Oil\0", "NUL"),
        (b"null", "not a record"),
        ({"id": True, "text": "Oil"}, "string or a number"),
        ({"text": 5}, "must be a string"),
        ({"text": " "}, "empty"),
        ({"words": "Oil"}, "--text-field (it has: 'words')"),
        ({"status": "error", "code": "apiKeyInvalid", "message": "Bad key"}, "'Bad key'"),
        ({"title": "Unauthorized", "type": "x", "status": 401, "detail": "No"}, "an error"),
        (b"<html><body>Not found</body></html>", "not RSS or Atom"),
    ],
)
def test_a_rejection_names_its_cause(message, words):
    assert words in cause(message)


def test_one_bad_post_spoils_no_other():
    items = decode([{"text": "Oil"}, {"id": "b", "text": 5}, "Coal"])
    assert [type(item) for item in items] == [Record, Rejection, Record]
    assert (items[1].place, items[1].id) == ("t:0:7[2]", "b")


def test_a_key_is_an_id_only_on_request():
    (placed,) = decode(b"Oil", b"wire")
    assert (placed.id, placed.own_id) == ("t:0:7", False)
    (keyed,) = decode(b"Oil", b"k1", key_as_id=True)
    assert (keyed.id, keyed.own_id) == ("k1", True)
    assert read({"id": "own", "text": "Oil"}, b"k1", key_as_id=True)[0][0] == "own"


def test_options_name_paths():
    message = {"doc": {"lines": ["Oil"], "n": 4}, "meta.at": ISO, "text": "other"}
    options = {"text_field": "doc.lines.0", "id_field": "doc.n", "time_field": "meta.at"}
    assert read(message, **options) == [("4", "Oil", NOON)]
    assert read(RSS, id_field="none", time_field="none")[0] == ("t:0:7[1]", "AT&T buys Bolt", None)


@pytest.mark.parametrize("path", ["description", "articles.description", "articles[].description"])
def test_an_option_reaches_into_a_page_and_leaves_the_other_paths(path):
    page = {"articles": [{"url": "u", "title": "Oil", "description": "Gas", "publishedAt": ISO}]}
    assert read(page, text_field=path) == [("u", "Gas", NOON)]


def test_an_option_leaves_notices_and_deletes():
    assert decode({"limit": {}}, text_field="body", id_field="n") == [Notice("t:0:7")]
    assert decode({"delete": {"status": {"id": 1}}}, text_field="body") == [Deletion("1", "t:0:7")]


@pytest.mark.parametrize("option", ["text_field", "id_field", "time_field"])
@pytest.mark.parametrize("path", ["tiem", "meta.tiem"])
def test_a_misspelt_option_is_seen(option, path):
    assert f"no field '{path}'" in cause({"text": "Oil", "meta": {"time": 1}}, **{option: path})


def test_a_document_becomes_sentences_that_point_back():
    text = "Dr. Rao of the U.S. lab won 1.5 mln. She will retire.\n\nமழை பெய்தது. 今天下雨。"
    items = decode({"id": "d", "text": text, "time": ISO}, split_sentences=True)
    assert [(item.id, item.text) for item in items] == [
        ("d#1", "Dr. Rao of the U.S. lab won 1.5 mln."),
        ("d#2", "She will retire."),
        ("d#3", "மழை பெய்தது."),
        ("d#4", "今天下雨。"),
    ]
    assert {(item.document, item.time) for item in items} == {("d", NOON)}


@pytest.mark.parametrize(
    ("message", "publisher"),
    [
        ({"text": "Oil", "author": "Ann", "Publisher": " Wire "}, "Wire"),
        ({"text": "Oil", "source": {"id": 3, "name": "Wire"}}, "Wire"),
        ({"text": "Oil", "source": 3}, None),
        ({"id_str": "1", "text": "Oil", "source": "<a>App</a>", "user": {"screen_name": "a"}}, "a"),
        ({"url": "u", "title": "Oil", "seendate": ISO, "domain": "w.example"}, "w.example"),
        (STATUS | {"content": "Oil", "account": {"acct": "ann"}}, "ann"),
        (RSS, "Wire"),
        (RSS.replace(b"<guid>", b"<source url='u'>Post</source><guid>"), "Post"),
    ],
)
def test_a_record_knows_its_publisher(message, publisher):
    assert decode(message)[0].source == publisher
