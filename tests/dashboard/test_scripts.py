"""The page's own logic, with each module loaded by itself in Chromium."""

import json
import subprocess
from importlib import resources

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stream_pefhc.dashboard.archive import Archive
from stream_pefhc.dashboard.lists import Lists
from tests.dashboard.events import record

WEB = resources.files("stream_pefhc.dashboard") / "web"
FEW = settings(max_examples=30)


@pytest.fixture(scope="module")
def call(browser):
    """Calls a function that a module exports. Nothing listens at the address: files answer."""
    page = browser.new_page()
    blank = '<script id="report" type="application/json">null</script>'
    page.route(
        "**/*.js", lambda route: route.fulfill(path=WEB / route.request.url.split("/", 3)[3])
    )
    page.route(
        "http://127.0.0.1/", lambda route: route.fulfill(body=blank, content_type="text/html")
    )
    page.goto("http://127.0.0.1/")
    page.evaluate("async () => { (await import('/source.js')).overview.correct = {} }")
    script = "async ([file, name, values]) => (await import(file))[name](...JSON.parse(values))"
    return lambda file, name, *values: page.evaluate(script, [f"/{file}", name, json.dumps(values)])


@pytest.fixture(scope="module")
def marked(call):
    def parts(a, b, wanted="own"):
        sides = call("differences.js", "markDifferences", a, b)
        return [[text for mark, text in side if mark == wanted] for side in sides]

    return parts


@pytest.mark.parametrize(
    ("a", "b", "own"),
    [
        ("Acme buys Zenith", "ACME takes over Zenith!", [["buys"], ["takes over"]]),
        ("Profit up 1.5%", "Profit up 1.7%", [["1.5"], ["1.7"]]),
        ("Margin -3 points", "Margin 3 points", [["-3"], ["3"]]),
        ("Fined $40", "Fined €40", [["$"], ["€"]]),
        ("Its 21st win", "Its 22nd win", [["21st"], ["22nd"]]),
        ("@ana #Flood in Leeds", "flood in Leeds", [["@ana"], []]),
        ("Mayor quits?", "Mayor quits.", [["?"], []]),
        ("Gold for 🇳🇴", "Gold for 🇳🇱", [["🇳🇴"], ["🇳🇱"]]),
        ("சென்னையில் மழை", "மதுரையில் மழை", [["சென்னையில்"], ["மதுரையில்"]]),
        ("東京で地震", "大阪で地震", [["東京"], ["大阪"]]),
    ],
)
def test_words_that_only_one_text_has(marked, a, b, own):
    assert marked(a, b) == own


def test_reordered_words_are_moved(marked):
    a, b = "Police: road is closed", "Road is closed - police"
    assert marked(a, b) == [[], []]
    assert marked(a, b, "moved") == [["Police"], ["police"]]


@FEW
@given(st.text(), st.text())
def test_the_parts_are_the_whole_text(call, marked, a, b):
    sides = call("differences.js", "markDifferences", a, b)
    assert ["".join(text for _, text in side) for side in sides] == [a, b]
    assert marked(a, a) == marked(a, a, "moved") == [[], []]


@pytest.mark.parametrize(
    ("hidden", "earlier_key", "words"),
    [
        (True, "earlier", "was hidden: it was judged to say the same"),
        (True, "another", "was hidden, but as a repeat of another record"),
        (False, "earlier", "was shown: it updates the earlier"),
        (False, None, "was shown: it was judged to tell readers something new"),
    ],
)
def test_the_words_under_a_pair_match_the_verdict(call, hidden, earlier_key, words):
    later = {"hidden": hidden, "earlier_key": earlier_key}
    sentence = call("comparison.js", "outcome", {"key": "earlier"}, later)
    assert sentence == f"The later one {words}."


PIECES = [
    *"ab1 -'.\"*",
    "é",
    "E\u0301",
    "İ",
    "ß",
    "Σ",
    "ς",
    "ال",
    "حَ",
    "ம",
    "ழை",
    "東",
    "京",
    "ＡＢ",
    "\u200c",
    "😀",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)


@FEW
@given(TEXTS, TEXTS, TEXTS, TEXTS)
def test_a_report_finds_what_the_live_page_finds(call, before, query, after, other):
    for text in (before + query + after, other):
        archive = Archive(1)
        archive.add_records([record("id", text)])
        terms, words = call("words.js", "searchTerms", query), call("words.js", "indexed", text)
        found = bool(terms) and all(term in words for term in terms)
        assert found == bool(Lists(archive).page("search", {"q": query}, 0, 1)["total"])


IDS = st.text("a1-'\"$`\\ \n;*!~=#é", min_size=1, max_size=6)


@FEW
@given(IDS, IDS)
def test_a_shell_reads_the_ids_of_a_correction_as_they_are(call, first, second):
    mark = {"label": 1, "earlier": {"id": first}, "later": {"id": second, "hidden": False}}
    script = "pefhc() { printf '%s\\0' \"$@\"; }; " + call("marking.js", "correction", mark)
    words = subprocess.check_output(["sh", "-c", script], text=True).split("\0")[1:-1]
    option = f"--duplicate-of={first}"
    assert words == ([option, "--", second] if second.startswith("-") else [second, option])
