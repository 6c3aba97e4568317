"""The dashboard as a process, while workers and real servers come and go."""

import contextlib
import http.client
import re
import shlex
import signal
import socket

import pytest
import redis
from playwright.sync_api import expect

from tests.dashboard.pages import FIRST, LINES, REWORDED, aside, dashboard_of, search, tile
from tests.support.rig import Stream


@pytest.fixture
def open_stream(broker, redis_url, namespace):
    with contextlib.ExitStack() as streams:

        def open_one(**variables):
            usual = {"broker": broker, "redis_url": redis_url, "namespace": namespace}
            usual |= {"partitions": 2, "session_timeout": 4, "stats_every": 0.5}
            return streams.enter_context(contextlib.closing(Stream(**usual | variables)))

        yield open_one


def send(stream, lines):
    aside(stream.send, [(line, None, 0) for line in lines])


def test_the_page_waits_and_then_follows_workers_corrections_and_deletes(page, open_stream):
    stream = open_stream()
    status, alerts = page.locator("#status"), page.locator("#alerts")
    with dashboard_of(stream) as address:
        page.goto(f"{address}#verbs")
        expect(status).to_have_text("waiting for a worker")
        expect(page.locator(".empty")).to_have_text("The window holds no record yet.")
        expect(alerts).to_have_text(re.compile("^Waiting for the first record"))
        first, second = stream.start(), stream.start()
        expect(status).to_have_text("2 workers")
        send(stream, LINES[:2])
        expect(page.locator(".rows")).to_contain_text("buy")
        expect(alerts).to_be_empty()

        second.stop(signal.SIGKILL)
        expect(alerts).to_contain_text(
            re.compile(rf"Worker \S+-{second.process.pid} has been silent")
        )

        page.get_by_role("link", name="Doubtful merges").click()
        page.get_by_role("button", name="Wrong").click()
        _, *command = shlex.split(page.locator(".command code").inner_text())
        assert stream.run(*command, namespace="another").returncode == 0
        page.get_by_role("link", name="Stories").click()
        expect(tile(page, "Shown")).to_have_text("2")
        assert stream.run("forget", "deal").returncode == 0
        expect(tile(page, "Records")).to_have_text("1")
        expect(page.locator("main")).not_to_contain_text(FIRST)
        search(page, "norvik")
        expect(page.locator(".rows .text")).to_have_text([REWORDED])
        search(page, "deal")
        expect(page.locator(".fate")).to_contain_text("was deleted")
        page.get_by_role("link", name="Marks 1").click()
        expect(page.locator(".empty")).to_contain_text("Nothing is marked")

        assert first.stop() == 0
        send(stream, LINES[2:9])
        expect(alerts).to_contain_text("No worker is running, and 7 messages wait")
        page.get_by_role("button", name="Pause").click()
        expect(status).to_have_text("paused")
        page.get_by_role("button", name="Resume").click()
    expect(alerts).to_contain_text("server does not answer")


def test_a_stopped_service_is_named_until_it_is_back(page, open_stream, own_kafka, own_redis):
    kafka, store = own_kafka(), own_redis()
    stream = open_stream(broker=kafka.url, redis_url=store.url)
    stream.start()
    with dashboard_of(stream) as address:
        page.goto(address)
        for count, (name, server) in enumerate({"Redis": store, "Kafka": kafka}.items(), 1):
            expect(page.locator("#status")).to_have_text("1 worker")
            server.stop()
            expect(page.locator("#status")).to_have_text(f"{name} is unavailable")
            expect(page.locator(".alert.warning")).to_have_text([re.compile(f"{name} at 127")])
            expect(tile(page, "Lag")).to_have_text("unknown" if server is kafka else "0")
            server.start()
            send(stream, [LINES[count]])
            expect(tile(page, "Records")).to_have_text(str(count))


def test_the_server_only_reads_and_only_under_its_own_names(open_stream, redis_url):
    stream, client = open_stream(), redis.Redis.from_url(redis_url)
    assert stream.run("dedup", "-", "--redis", input=FIRST).returncode == 0

    def state():
        return {
            key: client.dump(key)
            for key in client.keys(f"{stream.settings.namespace}:*")
            if client.ttl(key) < 0
        }

    before = state()
    with dashboard_of(stream) as address:
        place = address.split("/")[2]

        def answer(path, method="GET", host=place):
            with contextlib.closing(http.client.HTTPConnection(place)) as connection:
                connection.request(method, path, headers={"Host": host})
                return connection.getresponse()

        assert place.startswith("127.0.0.1:")
        assert "default-src 'none'" in answer("/").headers["Content-Security-Policy"]
        assert answer("/verbs?verb=bought", host="localhost:9000").status == 200
        assert answer("/overview", host="localhost.example.com").status == 403
        assert answer("/overview", "POST").status == 405
        assert answer("/verbs?verb=zzz").status == answer("/list/merges?start=-1").status == 400
    assert before == state() != {}


def test_a_port_in_use_is_explained(open_stream):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = open_stream().run("dashboard", "--port", taken.getsockname()[1])
    assert result.returncode == 2
    assert "choose another --port" in result.stderr


def test_a_report_holds_what_an_earlier_run_showed_and_nothing_deleted(page, open_stream, tmp_path):
    stream, report = open_stream(), tmp_path / "report.html"
    assert stream.run("dedup", "-", "--redis", input=LINES[0].decode()).returncode == 0
    lines = b"\n".join([*LINES[1:6], b'{"delete": {"status": {"id_str": "toll-12"}}}']).decode()
    assert stream.run("dedup", "-", "--redis", "--report", report, input=lines).returncode == 0
    assert "12 dead" not in report.read_text()
    page.goto(f"{report.as_uri()}#merges")
    expect(page.locator(".comparison").first.locator(".text")).to_have_text([FIRST, REWORDED])
    expect(page.locator(".comparison").first).to_contain_text("judged before this report")
    search(page, "toll-12")
    expect(page.locator(".fate")).to_contain_text("was deleted")
