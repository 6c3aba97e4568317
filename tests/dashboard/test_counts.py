from hypothesis import given
from hypothesis import strategies as st

from stream_pefhc.dashboard.counts import Counts
from stream_pefhc.engine.events import Events
from stream_pefhc.records.items import Record


def batch(hidden, place="feed.csv:2", **more):
    verdicts = [{"status": "duplicate" if each else "new"} for each in hidden]
    return Events(verdicts, records=[Record("id", "text", place=place)] * len(hidden), **more)


def counts_of(*batches):
    counts = Counts()
    for events in batches:
        counts.add(events)
    return counts


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 300)), max_size=6))
def test_the_chart_counts_every_record_however_batches_are_cut(runs):
    batches = [[hidden] * length for hidden, length in runs]
    whole = [hidden for each in batches for hidden in each]
    chart = counts_of(*map(batch, batches)).chart()
    assert chart == counts_of(batch(whole)).chart()
    assert len(chart["bars"]) <= 120
    assert sum(bar.hidden for bar in chart["bars"]) == sum(whole)
    assert sum(bar.shown + bar.hidden for bar in chart["bars"]) == len(whole)


def test_each_input_has_a_row_and_replays_are_counted_apart():
    counts = counts_of(
        batch([False, True, False], "a:b.csv:7", again={2: "replayed"}),
        batch([False], "feed.xml[3]", rejected=[{"place": "feed.xml[4]"}]),
    )
    table = counts.inputs(["a:b.csv", "feed.xml", "gone.csv"], ["gone.csv: no such file"])
    assert [row.cells for row in table["rows"]] == [
        ["a:b.csv", "1", "1", "1", "0", "0", "read"],
        ["feed.xml", "1", "0", "0", "0", "1", "read"],
        ["gone.csv", "0", "0", "0", "0", "0", "not read to its end: no such file"],
    ]
    assert [tile.value for tile in counts.summary(0)] == ["4", "2", "1", "0"]
