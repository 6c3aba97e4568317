"""The live page with a million records: how long each view takes, and what the dashboard costs.

A worker judges 100,000 headlines. Its events are then sent again under other ids until the topics
hold a million verdicts, which spares the run the time that judging them all would take.

Usage: python -m benchmarks.page DATA_DIR [--copies 10]
"""

import argparse
import shutil
import statistics
import tempfile
import time
import urllib.request
from pathlib import Path

import orjson
import psutil
import redis
from playwright.sync_api import sync_playwright

from benchmarks.worker import drain, fresh_stream
from benchmarks.worker_input import write_wire
from stream_pefhc.streaming.topics import topic_name
from tests.dashboard.pages import dashboard_of
from tests.support.rig import wait_for
from tests.support.servers import Kafka

JUDGED = 100_000
TRIES = 5
ID_FIELDS = {"id", "match_id", "group", "duplicate_of", "story", "updates", "merged_into"}
# Gives the milliseconds from a change of address until the view, with its reasons, is drawn.
TIME_A_VIEW = """async (address) => {
  const began = performance.now(), view = document.getElementById("view"), old = view.firstChild;
  location.hash = address;
  while (view.firstChild === old || !view.querySelector("h2") || /Working out/.test(view.innerText))
    await new Promise(requestAnimationFrame);
  if (view.querySelector(".failure, .empty")) throw new Error(view.innerText);
  return performance.now() - began;
}"""


def renamed(value, suffix):
    if isinstance(value, list):
        return [renamed(each, suffix) for each in value]
    if isinstance(value, dict):
        return {
            name: each + suffix if name in ID_FIELDS and each else renamed(each, suffix)
            for name, each in value.items()
        }
    return value


def fill(stream, data, copies):
    with tempfile.TemporaryDirectory() as folder:
        write_wire(data, path := Path(folder) / "wire.jsonl", 300_000, JUDGED)
        stream.run("produce", path).check_returncode()
    worker = stream.start().wait_until_ready()
    drain(stream, JUDGED)
    worker.stop()
    for kind in "verdicts", "pairs", "stories":
        events = [(orjson.loads(m.value), m.key, list(m.headers)) for m in stream.messages(kind)]
        print(f"{len(events) * copies:,} {kind}")
        for suffix in (f"-{copy}" for copy in range(1, copies)):
            messages = (
                (orjson.dumps(renamed(event, suffix)), key + suffix.encode(), None, None, headers)
                for event, key, headers in events
            )
            stream.send(messages, topic_name(stream.settings, kind), linger_ms=50)


def ask(address, path):
    with urllib.request.urlopen(address + path) as response:
        return orjson.loads(response.read())


def cpu(process):
    return sum(process.cpu_times()[:2])


def read_back(address, process, records):
    def has_all():
        overview = ask(address, "overview")
        # Each partition is read back equally far, so a few records of the fuller ones are left.
        held = int(overview["summary"][0][1].replace(",", ""))
        return held > 0.99 * records and not overview["alerts"]

    began = time.monotonic()
    wait_for(has_all, seconds=1800, pause=2)
    spent, files = cpu(process), Path(f"/proc/{process.pid}/fd").iterdir()
    print(f"read back in {time.monotonic() - began:.0f} s and {spent:.0f} CPU-seconds")
    stored = max(each.stat().st_size for each in files if "(deleted)" in str(each.readlink()))
    print(f"memory {process.memory_info().rss / 1e6:,.0f} MB, file {stored / 1e6:,.0f} MB")


def time_views(address, process):
    merges = ask(address, "list/merges?count=1")
    views = [
        "stories",
        "stories?by=growth",
        f"story?id={ask(address, 'list/stories?count=1')['rows'][0]['id']}",
        "search?q=w350000",
        "search?q=greece+bailout",
        "search?q=to",
        "search?q=com",
        f"record?id={merges['rows'][0]['id']}",
        "merges",
        f"merges?page={merges['total'] // 30}",
        "pairs",
    ]
    print("view | median ms | slowest ms | the server's CPU-ms")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(f"{address}#rejected")
        page.get_by_role("button", name="Pause").click()
        for view in views:
            before, times = cpu(process), []
            for turn in range(TRIES):
                times.append(
                    page.evaluate(TIME_A_VIEW, f"{view}{'&' if '?' in view else '?'}{turn}")
                )
            spent = 1000 * (cpu(process) - before) / TRIES
            print(f"{view} | {statistics.median(times):.0f} | {max(times):.0f} | {spent:.0f}")
        page.goto(f"{address}#stories")
        page.get_by_role("button", name="Resume").click()
        before = cpu(process)
        page.wait_for_timeout(20_000)
        print(f"with the stories left open: {(cpu(process) - before) / 20:.1%} of a core")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--copies", type=int, default=10)
    arguments = parser.parse_args()
    with Kafka() as kafka, fresh_stream(kafka) as stream:
        fill(stream, arguments.data, arguments.copies)
        store = redis.Redis.from_url(stream.settings.redis_url)
        store.config_resetstat()
        with dashboard_of(stream) as address:
            (process,) = [p for p in psutil.Process().children() if "dashboard" in p.cmdline()]
            read_back(address, process, JUDGED * arguments.copies)
            time_views(address, process)
        calls = {name: each["calls"] for name, each in store.info("commandstats").items()}
        print(f"Redis was asked: {calls}")


if __name__ == "__main__":
    main()
