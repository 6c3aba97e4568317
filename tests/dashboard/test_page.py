"""What a reader does, in real Chromium: in a report, and on a live page behind TLS and SASL."""

import re

import pytest
from playwright.sync_api import expect

from stream_pefhc.evaluation.pairs import read_pairs
from tests.dashboard.pages import (
    ARABIC,
    AWKWARD_ID,
    FIRST,
    HEADLINES,
    LINES,
    MARKUP,
    REPEATS,
    REWORDED,
    TAMIL,
    aside,
    dashboard_of,
    search,
    tile,
    write_report,
)
from tests.support.rig import Stream, wait_for

PASSWORD = "k4fka-Secret-7"
HIDDEN = REPEATS + 4
VIEWS = ["stories", "story?id=toll-12", "merges", "pairs", "marks", "rejected", "verbs", "status"]
VIEWS += ["record?id=long", "record?id=markup-again", "search?q=WWW"]


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    return write_report(tmp_path_factory.mktemp("report"), LINES)


@pytest.fixture(scope="module")
def live(own_kafka, redis_url):
    kafka = own_kafka(users={"ada": PASSWORD})
    account = {
        "kafka_username": "ada",
        "kafka_password": PASSWORD,
        "kafka_ca_file": kafka.certificate,
    }
    stream = Stream(
        broker=kafka.sasl_url,
        redis_url=redis_url,
        namespace=f"page-{kafka.port}",
        partitions=3,
        stats_every=0.5,
        **account,
    )
    try:
        aside(stream.send, [(line, None, 0) for line in LINES])
        stream.start().wait_until_ready()
        wait_for(lambda: aside(stream.committed) == len(LINES) and aside(stream.events, "stories"))
        with dashboard_of(stream) as address:
            yield address
    finally:
        stream.close()


@pytest.fixture(params=["report", "live"])
def address(request, page):
    address = request.getfixturevalue(request.param)
    page.goto(address)
    expect(tile(page, "Records")).to_have_text(str(len(HEADLINES) - 1))
    expect(page.locator(".rows > li").first).to_contain_text(str(REPEATS + 2))
    return address


def heading(page):
    return page.get_by_role("heading", level=2)


def test_a_story_opens_to_its_facts_and_a_fact_to_all_its_wordings(page, address):
    page.locator(".rows a").first.click()
    facts = page.locator("section > .rows > li")
    expect(facts).to_contain_text(
        [re.compile("12 dead.*updated later"), re.compile("20 dead.*updates: ")]
    )
    expect(facts.first).to_contain_text("Outlet 2")
    expect(facts.first.locator("time")).to_have_text("1 Mar 2024, 09:02")
    page.get_by_text(f"{REPEATS} more wordings").click()
    expect(page.locator(".inside .source")).to_have_text([f"Outlet {n}" for n in range(4, 24)])
    page.get_by_role("link", name=f"See all {REPEATS}").click()
    expect(heading(page)).to_have_text("Shown: it updates an earlier fact")
    expect(page.locator(".pager span")).to_have_text(f"1–30 of {REPEATS}")
    page.get_by_role("link", name="Next").click()
    page.reload()
    expect(page.locator(".pager span")).to_have_text(f"31–40 of {REPEATS}")
    expect(page.locator(".rows > li").last).to_contain_text(f"ferry-{REPEATS - 1}")


@pytest.mark.parametrize("query", [AWKWARD_ID, "tellmark ACQUIR"])
def test_a_search_leads_to_what_happened_and_why(page, address, query):
    search(page, query)
    expect(page.locator(".rows > li")).to_have_text([re.compile("hidden.*hidden by: Norvik buys")])
    page.get_by_role("link", name=REWORDED).click()
    page.reload()
    expect(heading(page)).to_have_text("Hidden: it is a repeat")
    expect(page.locator(".side .turn")).to_have_text(["Earliershown", "Laterhidden"])
    expect(page.locator(".side .text")).to_have_text([FIRST, REWORDED])
    expect(page.locator(".side mark.own")).to_have_text(["buys", "acquires"])
    expect(page.locator(".reasons")).to_contain_text("buys = acquires")
    page.go_back()
    expect(heading(page)).to_contain_text("1 record for")


def test_a_shown_record_is_set_beside_the_fact_that_it_resembles(page, address):
    page.goto(f"{address}#record?id=tamworth")
    expect(page.locator(".side .text")).to_have_text([HEADLINES["leeds"], HEADLINES["tamworth"]])
    expect(page.locator(".outcome")).to_contain_text("The later one was shown")
    expect(page.locator(".reasons")).to_contain_text(re.compile("Tamworth"))


def test_a_search_explains_a_miss_and_a_rejection(page, address):
    search(page, "zeppelin")
    expect(page.locator(".empty")).to_contain_text("No record has this id")
    search(page, "bad")
    place = f"partition 0, offset {len(LINES) - 1}" if "http" in address else f".jsonl:{len(LINES)}"
    expect(page.locator(".fate")).to_contain_text(re.compile(f"rejected 1 time.*{place}.*id bad"))
    expect(page.locator(".fate time")).to_have_count(int("http" in address))


def test_totals_agree_between_views(page, address):
    expect(tile(page, "Hidden")).to_have_text(str(HIDDEN))
    expect(tile(page, "Shown")).to_have_text(str(len(HEADLINES) - 1 - HIDDEN))
    page.get_by_role("link", name="Doubtful merges").click()
    expect(page.locator(".pager span")).to_have_text(f"1–30 of {HIDDEN}")


def test_merges_are_marked_with_the_keyboard_alone_and_train_reads_the_marks(page, address):
    def tab_to(name):
        for _ in range(40):
            page.keyboard.press("Tab")
            if page.evaluate("() => document.activeElement.textContent").startswith(name):
                return page.keyboard.press("Enter")
        pytest.fail(f"the keyboard does not reach {name}")

    tab_to("Doubtful merges")
    expect(heading(page)).to_be_focused()
    expect(page.locator(".comparison").first).to_contain_text(REWORDED)
    tab_to("Wrong")
    if "http" in address:
        command = "pefhc correct '<i>it'\\''s #2 & more</i>' --new --namespace=page-"
        expect(page.locator(".command")).to_contain_text(command)
    page.keyboard.press("w")
    page.keyboard.press("r")
    page.reload()
    expect(page.locator("[aria-pressed=true]")).to_have_text(["Wrong", "Right"])
    page.keyboard.press("/")
    page.keyboard.type("skarvoy 12\n")
    expect(heading(page)).to_contain_text("1 record for")
    page.reload()
    tab_to("Marks 2")
    expect(heading(page)).to_have_text("Marks")
    with page.expect_download() as download:
        tab_to("Download")
    pairs = read_pairs([download.value.path()])
    assert (pairs.labels, pairs.texts_a[0], pairs.texts_b[0]) == ([0, 1], FIRST, REWORDED)
    assert pairs.texts_a[1] == pairs.texts_b[1]


def test_markup_stays_text(page, address):
    for view in "stories", "story?id=markup", "search?q=harbour", "record?id=markup-again":
        page.goto(f"{address}#{view}")
        page.reload()
        expect(page.locator("main")).to_contain_text(MARKUP)
        expect(page.locator("main img, main b")).to_have_count(0)


@pytest.mark.parametrize(
    ("query", "text", "direction"), [("عاصفة", ARABIC, "rtl"), ("துறைமுக", TAMIL, "ltr")]
)
def test_other_scripts_are_found_and_run_in_their_own_direction(
    page, address, query, text, direction
):
    search(page, query)
    expect(page.locator(".rows .text")).to_have_text([text, text])
    expect(page.locator(".rows .text").first).to_have_css("direction", direction)
    expect(page.locator(".rows .details").first).to_have_css("direction", "ltr")


def test_a_long_text_is_folded(page, address):
    search(page, "finis")
    expect(heading(page)).to_contain_text("1 record for")
    row = page.locator(".rows > li")
    expect(row).to_contain_text("Minutes of the parish council")
    assert row.bounding_box()["height"] < 200
    page.get_by_role("button", name=re.compile("Show all 90,0.. characters")).click()
    expect(row).to_contain_text("Finis")


def test_an_inflected_verb_finds_its_cluster(page, address):
    page.get_by_role("link", name="Verbs").click()
    page.get_by_role("searchbox", name="Verb").fill("bought")
    page.keyboard.press("Enter")
    expect(page.locator(".rows > li")).to_have_text([re.compile("buy.v.01")])
    page.locator("summary").nth(0).click()
    page.locator("summary").nth(1).click()
    expect(page.get_by_role("link", name=FIRST)).to_be_visible()


@pytest.mark.parametrize("width", [340, 1280])
def test_no_view_is_wider_than_the_screen(page, address, width):
    page.set_viewport_size({"width": width, "height": 700})
    for view in VIEWS:
        page.goto(f"{address}#{view}")
        page.reload()
        expect(heading(page)).to_have_count(1)
        expect(page.locator(".failure")).to_have_count(0)
        page.evaluate(
            "() => document.querySelectorAll('details').forEach((each) => each.open = true)"
        )
        assert page.evaluate("() => document.documentElement.scrollWidth") <= width, view


def test_the_page_follows_the_colour_scheme(page, report):
    page.goto(report)
    for scheme, ground in ("light", "rgb(244, 245, 247)"), ("dark", "rgb(17, 20, 26)"):
        page.emulate_media(color_scheme=scheme)
        expect(page.locator("body")).to_have_css("background-color", ground)


def test_the_report_of_an_empty_input(page, tmp_path):
    address = write_report(tmp_path, [])
    for view in VIEWS:
        page.goto(f"{address}#{view}")
        page.reload()
        expect(page.locator(".empty")).to_have_count(1)


def test_a_report_names_its_inputs_and_counts_replays_apart(page, tmp_path):
    page.goto(write_report(tmp_path, LINES[:2] * 2, tmp_path / "missing.csv"))
    expect(page.locator(".alert.warning")).to_contain_text("missing.csv")
    expect(page.locator("#name")).to_contain_text("feed-1.jsonl")
    page.get_by_role("link", name="Status").click()
    for label, count in {"Records": "4", "Shown": "1", "Hidden": "1", "Replayed": "2"}.items():
        expect(tile(page, label)).to_have_text(count)
    expect(page.locator("tbody tr")).to_contain_text(["feed-1.jsonl", "missing.csv"])
