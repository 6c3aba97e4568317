from datetime import UTC, datetime

import orjson
import pytest

from stream_pefhc.dashboard.live import Live
from stream_pefhc.engine.events import Figures, Pair
from stream_pefhc.streaming.stats import Tally

NOW = 1_800_000_000
FIGURES = Figures(window_size=70, verb_clusters=9, merged_clusters=2, last_regrouping=None)


def stats(worker, ago, records, duplicates=0, lag=0, status="ok", **changes):
    event = Tally().report(FIGURES, status, [0], lag)
    event["recent"] |= {"records": records, "duplicates": duplicates}
    time = datetime.fromtimestamp(NOW - ago, UTC).isoformat()
    return "stats", orjson.dumps(event | {"worker": worker, "time": time, "seconds": 5} | changes)


def pair(id, route, **changes):
    event = Pair(
        id=id, text="a", match_id="0", match_text="b", score=1, group="0", route=route, reasons=[]
    )
    return "pairs", orjson.dumps(event | changes)


def view_of(*messages):
    live = Live("pefhc")
    for kind, value in messages:
        live.add(kind, value)
    return live.view(NOW)


def tiles(view):
    return {tile.label: tile.value for tile in view["tiles"]}


def test_workers_add_up_but_share_one_window():
    view = view_of(
        stats("a", 1, 1000, 100, lag=5, growing=[{"group": "g", "text": "x", "added": 3}]),
        stats("b", 2, 500, 200, lag=7, growing=[{"group": "g", "text": "y", "added": 4}]),
    )
    wanted = {"Records a second": "300", "Duplicates": "20.0%", "Lag": "12", "Window": "70"}
    assert tiles(view).items() >= wanted.items()
    assert [(group["id"], group["count"]) for group in view["groups"]] == [("g", 7)]
    assert (view["status"], view["healthy"]) == ("2 workers", True)


def test_the_chart_is_level_when_steady_workers_report_out_of_step():
    reports = [stats("a", ago, 500) for ago in range(51, 0, -5)]
    reports += [stats("b", ago, 250, 50) for ago in range(53, 0, -5)]
    assert {(bar.new, bar.duplicates) for bar in view_of(*reports)["chart"]["bars"][-8:]} == {
        (140, 10)
    }


def test_a_silent_worker_is_named_but_not_counted_and_later_forgotten():
    view = view_of(stats("a", 1, 500), stats("b", 90, 900, lag=40), stats("c", 900, 900))
    assert (tiles(view)["Records a second"], tiles(view)["Lag"]) == ("100", "0")
    assert [row[:2] for row in view["workers"]] == [["a", "ok"], ["b", "silent for 90 s"]]


def test_trouble_is_not_shown_as_health():
    assert view_of()["status"] == "no worker is reporting"
    assert view_of(stats("a", 1, 0, status="retrying"))["status"] == "1 worker, 1 retrying"
    assert not view_of()["healthy"]
    assert not view_of(stats("a", 1, 0, status="retrying"))["healthy"]


def test_retweets_do_not_crowd_out_reworded_pairs():
    view = view_of(pair("reworded", "words"), *(pair(str(n), "exact") for n in range(500)))
    ids = [row["later"]["id"] for row in view["pairs"]]
    assert (ids[0], ids[-1], len(ids)) == ("499", "reworded", 21)


@pytest.mark.parametrize(
    "message",
    [
        ("stats", b"not json"),
        ("stats", b"[]"),
        stats("a", 1, "many"),
        stats("a", 1, 1, window_size=None),
        pair("1", "words", text=7),
        pair("1", "by air"),
        ("rejected", b'{"place": null, "cause": "x"}'),
    ],
)
def test_a_misshapen_event_is_counted_and_left_out(message):
    view = view_of(stats("a", 2, 500), message)
    assert view["status"] == "1 worker, 1 unreadable event"
    assert (tiles(view)["Records a second"], view["pairs"], view["rejected"]) == ("100", [], [])
