"""The report and the live page in real Chromium, the latter over real Kafka and Redis."""

import asyncio
import contextlib
import http.client
import os
import re
import shutil
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import orjson
import pytest
import redis
from aiokafka import AIOKafkaProducer
from playwright.sync_api import expect, sync_playwright

MARKUP = "</script><img src=x onerror=alert(1)> <b>$script</b> <!--"
HEADLINES = [
    f"Harbour bridge closes after storm damage {MARKUP}",
    f"Harbour bridge closed after storm damage {MARKUP}",
    "Norvik buys Tellmark for $2 billion",
    "Norvik acquires Tellmark for $2 billion",
    "Norvik buys Tellmark for $2 billion",
    "W" * 400,
]
FEED = b"".join(
    orjson.dumps({"id": f"<i>{number}</i>", "text": text}) + b"\n"
    for number, text in enumerate([*HEADLINES, 7])
)
PEFHC = [sys.executable, "-m", "stream_pefhc"]
PATIENCE_MS = 120_000


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("install Chromium to test the page")
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic", "--disable-sync"]
        yield playwright.chromium.launch(executable_path=path, args=flags)


@pytest.fixture
def page(browser):
    """Fails its test on a script error, a dialog, a breach of the policy or an outside request."""
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: (faults.append(dialog), dialog.dismiss()))
    page.on("console", lambda line: "Policy" in line.text and faults.append(line.text))
    local = ("file:", "data:", "http://127.0.0.1:")
    page.on("request", lambda sent: sent.url.startswith(local) or faults.append(sent.url))
    yield page
    page.close()
    assert not faults


def write_report(folder, feed):
    (folder / "feed.jsonl").write_bytes(feed)
    command = [*PEFHC, "dedup", folder / "feed.jsonl", "--report", folder / "report.html"]
    assert subprocess.run(command, capture_output=True).returncode in (0, 1)
    return (folder / "report.html").as_uri()


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    return write_report(tmp_path_factory.mktemp("report"), FEED)


@contextlib.contextmanager
def running(*words):
    with subprocess.Popen([*PEFHC, *words], stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


async def send_feed(broker, namespace):
    """Unlike `pefhc produce`, this passes the bad line on."""
    async with AIOKafkaProducer(bootstrap_servers=broker) as producer:
        for line in FEED.splitlines():
            await producer.send_and_wait(f"{namespace}.sentences", line)


def address(dashboard):
    return next(found[0] for line in dashboard.stderr if (found := re.search(r"http://\S+", line)))


def tile(page, label):
    return page.locator("#tiles > div", has=page.get_by_text(label, exact=True)).locator(".value")


def check_pairs_and_tree(page):
    expect(page.locator("#pairs mark.own")).to_contain_text(["acquires"], timeout=PATIENCE_MS)
    assert {"closes", "closed", "buys", "acquires"} == set(
        page.locator("#pairs mark.own").all_inner_texts()
    )
    expect(page.locator("#pairs")).to_contain_text(MARKUP)
    expect(page.locator("#pairs")).to_contain_text("<i>0</i>")
    expect(page.locator("#groups")).to_contain_text(MARKUP)
    expect(page.locator("#rejected")).to_contain_text("text")
    page.locator("#route").select_option("exact")
    expect(page.locator("#pairs li")).to_have_count(1)
    expect(page.locator("#pairs mark")).to_have_count(0)

    page.locator("#verb").fill("buy")
    page.locator("#verb").press("Enter")
    expect(page.locator("#tree-note")).to_contain_text("1 shown", timeout=PATIENCE_MS)
    page.locator("#tree summary").nth(0).click()
    page.locator("#tree summary").nth(1).click()
    expect(page.locator("#tree").get_by_text(HEADLINES[2]).first).to_be_visible()
    expect(page.locator("main img")).to_have_count(0)


def test_the_report_shows_the_run_with_markup_as_text(page, report):
    page.goto(report)
    expect(tile(page, "Records")).to_have_text("6")
    expect(tile(page, "Duplicates")).to_have_text("50.0%")
    check_pairs_and_tree(page)


def test_the_report_of_an_empty_input(page, tmp_path):
    page.goto(write_report(tmp_path, b""))
    expect(tile(page, "Records")).to_have_text("0")
    expect(page.locator(".empty")).to_have_count(4)


def test_nothing_overflows_a_phone(page, report):
    page.set_viewport_size({"width": 340, "height": 700})
    page.goto(report)
    for summary in page.locator("summary").all():
        summary.click()
    assert page.evaluate("() => document.documentElement.scrollWidth") == 340


def test_the_page_follows_the_colour_scheme(page, report):
    page.goto(report)
    for scheme, ground in ("light", "rgb(244, 245, 247)"), ("dark", "rgb(17, 20, 26)"):
        page.emulate_media(color_scheme=scheme)
        expect(page.locator("body")).to_have_css("background-color", ground)


def test_the_live_page_follows_a_worker(page, broker, redis_url, namespace):
    both = ["--broker", broker, "--redis-url", redis_url, "--namespace", namespace]
    with running("dashboard", *both, "--port", "0") as dashboard:
        page.goto(address(dashboard))
        expect(page.locator("#status")).to_have_text("no worker is reporting")
        expect(page.locator("#tree-note")).to_contain_text("is empty", timeout=PATIENCE_MS)
        options = ["--partitions", "1", "--stats-every", "0.5", "--http-port", "0"]
        with running("worker", *both, *options):
            expect(page.locator("#status")).to_have_text("1 worker", timeout=PATIENCE_MS)
            with ThreadPoolExecutor() as pool:  # Playwright runs this thread's event loop
                pool.submit(asyncio.run, send_feed(broker, namespace)).result()
            expect(tile(page, "Window")).to_have_text("6", timeout=PATIENCE_MS)
            expect(tile(page, "Duplicates")).to_have_text("50.0%")
            expect(page.locator("#workers tr")).to_have_count(1)
            check_pairs_and_tree(page)
            page.get_by_role("button", name="Pause").click()
            expect(page.locator("#status")).to_have_text("paused")

        client = redis.Redis.from_url(redis_url)
        before = {key: client.dump(key) for key in client.keys(f"*{namespace}*")}
        page.locator("#verb").fill("<u>zzz")
        page.get_by_role("button", name="Load").click()
        expect(page.locator("#tree-note")).to_contain_text("'<u>zzz' is not a verb")
        assert before == {key: client.dump(key) for key in client.keys(f"*{namespace}*")} != {}
    assert dashboard.returncode == 0
    expect(page.locator("#status")).to_contain_text("does not answer")


def test_the_server_only_reads_and_only_for_this_machine(broker, redis_url, namespace):
    options = ["--broker", broker, "--redis-url", redis_url, "--namespace", namespace]
    with running("dashboard", *options, "--port", "0") as dashboard:
        place = address(dashboard).split("/")[2]

        def answer(method, host):
            with contextlib.closing(http.client.HTTPConnection(place)) as connection:
                connection.request(method, "/view", headers={"Host": host})
                return connection.getresponse()

        assert answer("GET", "localhost:9000").status == 200
        assert "default-src 'none'" in answer("GET", place).headers["Content-Security-Policy"]
        assert answer("GET", "localhost.example.com").status == 403
        assert answer("POST", place).status == 405


def test_a_port_in_use_is_explained(broker):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        command = [*PEFHC, "dashboard", "--broker", broker, "--port", str(taken.getsockname()[1])]
        result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 2
    assert "choose another --port" in result.stderr
