"""The live page's figures and warnings, from made-up reports."""

from collections import Counter
from datetime import UTC, datetime
from types import SimpleNamespace

import orjson
import pytest

from stream_pefhc.dashboard.live import Live
from stream_pefhc.engine.events import Figures
from stream_pefhc.settings import settings_from
from stream_pefhc.streaming.stats import Tally
from tests.dashboard.events import story, verdict

NOW = 1_800_000_000
FIGURES = Figures(window_size=70, verb_clusters=9, merged_clusters=2, last_regrouping=None)


def stats(worker, ago, records=0, duplicates=0, missed=0, **changes):
    event = Tally().report(FIGURES, {"status": "ok", "cause": None, "partitions": [0], "lag": 0})
    event["recent"] |= {"records": records, "duplicates": duplicates, "missed": missed}
    time = datetime.fromtimestamp(NOW - ago, UTC).isoformat()
    return "stats", event | {"worker": worker, "time": time, "seconds": 5} | changes


def overview_of(*events, lags=(0,), **services):
    live = Live(settings_from({}), 100)
    live.follower.unread = Counter()
    for kind, event in events:
        value = event if isinstance(event, bytes) else orjson.dumps(event)
        live.add(f"pefhc.{kind}", [SimpleNamespace(value=value, timestamp=NOW * 1000, headers=())])
    for step, lag in enumerate(lags):
        live.services.measured(lag, NOW + 2 * step)
    vars(live.services).update(services)
    return live.overview(NOW)


def tiles(overview):
    return {tile.label: tile.value for tile in overview["tiles"]}


def warnings(overview):
    return " ".join(sentence for level, sentence in overview["alerts"] if level == "warning")


def test_workers_add_up_but_share_one_window():
    overview = overview_of(stats("a", 1, 1000, 100), stats("b", 2, 500, 200), lags=[12])
    wanted = {"Records a second": "300", "Hidden": "20.0%", "Lag": "12", "Window": "70"}
    assert tiles(overview).items() >= wanted.items()
    assert (overview["status"], overview["tone"], warnings(overview)) == ("2 workers", "good", "")


def test_the_chart_is_level_when_steady_workers_report_out_of_step():
    reports = [stats("a", ago, 500) for ago in range(51, 0, -5)]
    reports += [stats("b", ago, 250, 50) for ago in range(53, 0, -5)]
    bars = overview_of(*reports, *reports)["chart"]["bars"]
    assert {(bar.shown, bar.hidden) for bar in bars[-8:]} == {(140, 10)}


def test_a_stream_that_has_not_begun_is_no_fault():
    overview = overview_of(lags=[None])
    assert (overview["status"], overview["tone"]) == ("waiting for a worker", "")
    assert [alert.level for alert in overview["alerts"]] == ["notice"]
    assert tiles(overview)["Lag"] == "unknown"


def test_with_no_worker_the_lag_is_kafkas():
    overview = overview_of(stats("a", 3, status="stopped"), lags=[340])
    assert (tiles(overview)["Lag"], overview["tone"]) == ("340", "bad")
    assert "No worker is running, and 340 messages wait" in warnings(overview)


@pytest.mark.parametrize(
    ("records", "lags", "cause"),
    [
        (500, [9000, 11_827], "faster than the 100 a second"),
        (50_000, [11_827], "faster than the 10,000 a second"),
        (500, [13_827, 11_827], "catching up, and need about 12 s"),
        (0, [11_827], "judged none"),
    ],
)
def test_a_long_lag_is_a_warning_with_its_cause(records, lags, cause):
    overview = overview_of(stats("a", 1, records), lags=lags)
    assert (overview["status"], overview["tone"]) == ("11,827 behind", "bad")
    assert cause in warnings(overview)


def test_the_lag_of_a_busy_second_is_no_warning():
    assert overview_of(stats("a", 1, 20_000), lags=[4000])["tone"] == "good"


def test_a_killed_worker_is_named_until_another_starts():
    running = [stats("a", 120), stats("a", 1, 500), stats("b", 90, 900), stats("long ago", 900)]
    overview = overview_of(*running)
    assert (overview["status"], tiles(overview)["Records a second"]) == ("1 worker lost", "100")
    assert "Worker b has been silent for 90 s" in warnings(overview)
    assert overview_of(*running, stats("c", 2))["tone"] == "good"
    assert overview_of(*running, stats("b", 89, status="stopped"))["tone"] == "good"


@pytest.mark.parametrize("service", ["Kafka", "Redis"])
def test_a_service_that_is_down_is_named_and_no_worker_is_blamed(service):
    cause = {service.lower(): f"{service} gives no answer"}
    overview = overview_of(stats("a", 90), lags=[None], redis_failed_at=NOW - 88, **cause)
    assert overview["status"] == f"{service} is unavailable"
    assert warnings(overview) == f"{service} gives no answer."


def test_a_redis_that_only_the_page_cannot_reach_is_no_warning():
    overview = overview_of(stats("a", 1), redis="No answer", redis_failed_at=NOW - 60)
    assert overview["tone"] == "good"
    assert "No answer" in overview["alerts"][0].sentence


def test_a_workers_own_trouble_is_passed_on():
    overview = overview_of(stats("a", 1, missed=7, status="retrying", cause="Redis is full"))
    assert "Worker a is retrying: Redis is full" in warnings(overview)
    assert "retention removed 7 messages" in warnings(overview)


@pytest.mark.parametrize(
    "event",
    [
        ("stats", b"not json"),
        ("stats", []),
        stats("a", 1, "many"),
        stats("a", 1, 1, window_size=None),
        ("verdicts", verdict("1", 7)),
        ("verdicts", verdict("1", score="high")),
        ("stories", story("1", last_time="noon")),
        ("stories", story("1", size=1e30)),
        ("pairs", {"id": "1"}),
        ("rejected", {"place": "x"}),
    ],
)
def test_a_misshapen_event_is_counted_and_left_out(event):
    overview = overview_of(stats("a", 2, 500), event)
    assert "Left out: 1 event" in overview["alerts"][-1].sentence
    assert (tiles(overview)["Records a second"], overview["summary"][0].value) == ("100", "0")
