"""RSS and Atom as they are found, well-formed or not."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stream_pefhc.records.entries import read_feed

NOON = "2024-02-01T12:00:00Z"


def rss(item, start=""):
    first, last = (f"<item><title>{title}</title></item>" for title in ("First", "Last"))
    return (
        f"{start}<rss><channel><title>Wire</title>{first}<item>{item}</item>{last}</channel></rss>"
    )


def middle(feed):
    (first, entry, last), whole = read_feed(feed if type(feed) is bytes else feed.encode())
    assert (first["title"], last["title"], whole) == ("First", "Last", True)
    return entry


@pytest.mark.parametrize("start", ["", "\n<?xml version='1.0'?>", '<!DOCTYPE rss SYSTEM "a.dtd">'])
@pytest.mark.parametrize(
    ("written", "title"),
    [
        ("AT&T buys R&D unit; oil & gas next", "AT&T buys R&D unit; oil & gas next"),
        ("Growth < 5% at Bolt <BLT.O>", "Growth < 5% at Bolt <BLT.O>"),
        ("Bolt &lt;BLT&gt; &amp;amp; Nut &lt;NUT&gt;", "Bolt <BLT> & Nut <NUT>"),
        ("Caf&eacute; opens, and it&#146;s &notable;", "Café opens, and it\u2019s &notable;"),
        ("Bolt <b>buys</b> Nut", "Bolt buys Nut"),
        ("<![CDATA[Bolt <i>&</i> Nut]]>", "Bolt & Nut"),
        ("Bolt\vwins<!-- </title> -->", "Bolt wins"),
    ],
)
def test_a_title_keeps_its_words(start, written, title):
    assert middle(rss(f"<title>{written}</title>", start))["title"] == title


@pytest.mark.parametrize(
    "item",
    [
        "<description>One<br>two</p></description><title>Oil</title><guid>g</guid>",
        "<title>Oil<guid>g</guid>",
        "<TITLE>Oil</title><guid isPermaLink=false a='1' a='2'>g</guid>",
        "<media:title>Picture</media:title><atom:link rel='self' href='h'/><title>Oil</title>"
        "<link>g</link>",
    ],
)
def test_damage_in_an_entry_costs_no_field_and_no_other_entry(item):
    entry = middle(rss(item, "<b>Warning</b>: old PHP<br>"))
    assert (entry["title"], entry["id"], entry["feed_title"]) == ("Oil", "g", "Wire")


def test_an_entry_that_is_never_closed_ends_at_the_next():
    assert middle(rss("<title>Oil</title>").replace("Oil</title></item>", "Oil</title>"))["title"]


def test_feeds_that_were_joined_are_all_read():
    assert len(read_feed(2 * rss("<title>Oil</title>", "<?xml version='1.0'?>").encode())[0]) == 6


def test_a_headline_that_is_cut_short_is_not_judged():
    feed = rss("<title>12 hurt in Lyon</title>").encode()
    entries, whole = read_feed(feed[: feed.index(b" in Lyon")])
    assert ([entry["title"] for entry in entries], whole) == (["First"], False)


@pytest.mark.parametrize(
    ("declared", "real", "title"),
    [
        ("windows-1251", "cp1251", "Нефть"),
        ("gb2312", "gb18030", "朱镕基"),
        ("utf-16", "utf-16", "Café"),
        *((wrong, "utf-8", "Café €") for wrong in ("iso-8859-1", "utf-16", "punycode", "none")),
        ("utf-8", "cp1252", "Café €"),
    ],
)
def test_encodings_right_and_wrong(declared, real, title):
    feed = rss(f"<title>{title}</title>", f'<?xml version="1.0" encoding="{declared}"?>')
    assert middle(feed.encode(real))["title"] == title


@pytest.mark.parametrize(
    "feed",
    [
        "<rdf:RDF><channel><title>Wire</title></channel><item rdf:about='g'>"
        f"<title>Oil rises</title><link>https://w.example/1</link><dc:date>{NOON}</dc:date>"
        "<dc:creator>Ann</dc:creator><dc:subject>Fuel</dc:subject></item></rdf:RDF>",
        "<a:feed xml:base='https://w.example/'><a:title>Wire</a:title><a:entry><a:id>g</a:id>"
        "<a:link rel='edit' href='e'/><a:link href='1'/><a:category term='Fuel'/>"
        f"<a:updated>2025-01-01</a:updated><a:published>{NOON}</a:published>"
        "<a:author><a:name>Ann</a:name><a:uri>u</a:uri></a:author>"
        "<a:content type='xhtml'><div>Oil <b>rises</b></div></a:content></a:entry></a:feed>",
    ],
)
def test_each_format_gives_the_same_fields(feed):
    (entry,), _ = read_feed(feed.encode())
    wanted = {"id": "g", "title": "Oil rises", "link": "https://w.example/1", "time": NOON}
    wanted |= {"author": "Ann", "tags": [{"term": "Fuel"}], "feed_title": "Wire"}
    assert {name: entry[name] for name in wanted} == wanted


def test_a_publishers_own_elements_are_kept():
    entry = middle(rss("<wire:desk>7</wire:desk><media:content url='a'/><media:content url='b'/>"))
    assert (entry["wire_desk"], entry["media_content"]) == ("7", [{"url": "a"}, {"url": "b"}])


PIECES = [*"<>&\"'=/ \0a", "<a>", "</a>", "<a ", "<b/>", "<link>", "</title>", "<title>", "&#0;"]
PIECES += ["<item>", "</item>", "<a:item>", "</channel>", "]]>", "<?", "&#xD800;", "<feed>"]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_no_damage_in_one_entry_loses_the_others(damage):
    titles = [entry["title"] for entry in read_feed(rss(damage).encode())[0]]
    assert (titles[0], titles[-1]) == ("First", "Last")
