import contextlib
import gzip
import json
import subprocess
import sys

import orjson
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stream_pefhc.errors import InputError
from stream_pefhc.records import limits
from stream_pefhc.records.decoder import ENVELOPE, Decoder
from stream_pefhc.records.encoding import as_it_came, to_message
from stream_pefhc.records.files import read_files
from stream_pefhc.records.items import Record, Rejection
from stream_pefhc.settings.inputs import InputSettings

FIELDS = (
    "id id_str text full_text title time created_at retweeted_status extended_tweet note_tweet "
    "data includes tweets referenced_tweets type did commit collection rkey record payload event "
    f"uri content reblog articles url publishedAt delete status document errors {ENVELOPE}"
).split()
WORDS = ["app.bsky.feed.post", "retweeted", "update", "delete", "{}", "Oil. Gas.", "\ud83d", "\0"]
PIECES = [
    *'{}[]",:;\t\n\r\\ \0é',
    *("text", "id", "date", '{"text":', "1/2/24", "data: {", "<rss>", "<item>", "<title>", "</"),
    *("&#", "99999999", "x", ">", "<![", "<!--", "</rss>", "</title></item>", "<pubDate>"),
]

values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.sampled_from(WORDS),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(FIELDS), inner, max_size=6)
    ),
    max_leaves=12,
)
messages = st.one_of(
    st.dictionaries(st.sampled_from(FIELDS), values, max_size=8).map(json.dumps).map(str.encode),
    st.lists(st.sampled_from(PIECES), max_size=30).map("".join).map(str.encode),
    st.binary(),
)
options = st.builds(
    InputSettings,
    text_field=st.sampled_from([None, None, "data.text", "record.0"]),
    id_field=st.sampled_from([None, None, "id", "none"]),
    split_sentences=st.booleans(),
    key_as_id=st.booleans(),
)


def assert_sound(items):
    for item in items:
        if isinstance(item, Record):
            assert limits.check(item.id, item.text) is None
            line = as_it_came(item)
            assert b"\n" not in line
            assert isinstance(orjson.loads(line), dict)
            (again,) = Decoder(InputSettings()).decode(to_message(item)[1], "p")
            assert (again.id, again.text, again.time) == (item.id, item.text, item.time)
        else:
            assert orjson.loads(orjson.dumps(item))["place"] == item.place


@given(messages, st.none() | st.binary(max_size=4), options)
def test_any_message_gives_sound_items(value, key, options):
    items = Decoder(options).decode(value, "p", key)
    assert items
    assert_sound(items)


@given(st.sampled_from([b"", b"id,text,date\n", b"text\tid\n", b"[", b"<rss>"]), messages, options)
def test_any_file_gives_sound_items_or_an_input_error(tmp_path_factory, start, rest, options):
    path = tmp_path_factory.getbasetemp() / "fuzzed"
    path.write_bytes(start + rest)
    with contextlib.suppress(InputError):
        for batch in read_files([path], options):
            assert_sound(batch)


def nested(levels):
    return b'{"text": "Oil", "x": %b%b}' % (b"[" * (levels - 1), b"]" * (levels - 1))


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (lambda size: "é".encode() * size, limits.MAX_TEXT),
        (lambda size: orjson.dumps({"id": "x" * size, "text": "Oil"}), limits.MAX_ID),
        (lambda size: b'{"text": "Oil"}'.ljust(size), limits.MAX_MESSAGE),
        (lambda size: orjson.dumps(["Oil"] * size), limits.MAX_RECORDS),
        (nested, limits.MAX_DEPTH),
    ],
)
def test_each_limit_is_exact(make, limit):
    decoder = Decoder(InputSettings())
    assert {type(item) for item in decoder.decode(make(limit), "p")} == {Record}
    assert [type(item) for item in decoder.decode(make(limit + 1), "p")] == [Rejection]


def test_a_document_may_be_longer_than_a_text():
    document = b"Oil fell again today. " * 10_000
    assert len(Decoder(InputSettings(split_sentences=True)).decode(document, "p")) == 10_000


CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (400 << 20, 400 << 20))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
from stream_pefhc.errors import InputError
from stream_pefhc.records.files import read_files
from stream_pefhc.settings.inputs import InputSettings
try:
    for batch in read_files(sys.argv[1:], InputSettings()):
        print(*{getattr(item, "cause", "") or item.text[:20] for item in batch}, sep="\\n")
except InputError as error:
    print(error)
"""


def bomb(start, filler=b"x", megabytes=4096, end=b""):
    member = gzip.compress(filler * (2**20 // len(filler)))
    return gzip.compress(start) + member * megabytes + gzip.compress(end)


LAUGHS = b'<?xml version="1.0"?><!DOCTYPE rss [<!ENTITY a "%b">]><rss><channel><item><title>%b' % (
    b"ha" * 50_000,
    b"&a;" * 50_000,
)
ATTACKS = {
    "endless line": (lambda: bomb(b"Oil\n"), ["Oil", "does not end"]),
    "endless row": (lambda: bomb(b'id,text\n1,"'), ["does not end"]),
    "endless value": (lambda: bomb(b'[{"text": "Oil"}, "'), ["Oil", "larger than the limit"]),
    "endless feed": (lambda: bomb(b"<rss>"), ["larger than the limit"]),
    "endless nesting": (lambda: bomb(b"[", b"["), ["nested deeper"]),
    "zeros": (lambda: bomb(b"", b"\0"), ["binary"]),
    "long line": (lambda: bomb(b'{"text": "', b"x", 20, b'\n{"text": "Gas"}'), ["larger", "Gas"]),
    "open quotes": (lambda: b"id,text\n" + b'",a,"\n' * 50_000 + b'"x\n1,Gas', ["Gas"]),
    "entities": (lambda: LAUGHS, ["declares XML entities"]),
    "slow feed": (lambda: b"<rss><channel><item><author>%b</author>" % (b"a." * 200_000), ["time"]),
    "open tags": (lambda: b'{"uri": "u", "content": "%b"}' % (b"<a " * 10**6), ["limit"]),
    "deep line": (lambda: b'{"text": "Oil"}\n{"a":' + b"[" * 10**6, ["Oil", "nested deeper"]),
}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")
@pytest.mark.parametrize("attack", ATTACKS)
def test_refusal_fits_under_caps_on_memory_and_time(attack, tmp_path, pytestconfig):
    make, expected = ATTACKS[attack]
    (tmp_path / "input").write_bytes(make())
    command = [sys.executable, "-c", CAPPED, str(tmp_path / "input")]
    done = subprocess.run(command, capture_output=True, text=True, cwd=pytestconfig.rootpath)
    assert done.returncode == 0, done.stderr
    assert [words for words in expected if words not in done.stdout] == []
