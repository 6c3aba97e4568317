import time

import pytest

from stream_pefhc.records.items import Origin, Record
from tests.feeds import DAY, HOUR, REWORDED, START, STORY, filler

YEAR = 365 * DAY


def status(engine, text, when, id="probe"):
    return engine.process([Record(id, text, when)]).verdicts[0]["status"]


@pytest.mark.parametrize(
    ("gap", "expected"),
    [(47 * HOUR, "duplicate"), (-47 * HOUR, "duplicate"), (49 * HOUR, "new"), (-49 * HOUR, "new")],
)
def test_records_match_within_48_hours_either_way(make_engine, gap, expected):
    engine = make_engine()
    engine.process([Record("a", STORY, START)])
    assert status(engine, REWORDED, START + gap) == expected


@pytest.mark.parametrize(("between", "expected"), [(9, "duplicate"), (10, "new")])
def test_the_window_is_bounded_by_count(make_engine, between, expected):
    engine = make_engine(window_size=10)
    engine.process([Record("a", STORY, START), *filler(between)])
    assert status(engine, STORY, START) == expected


@pytest.mark.parametrize("wild", [0.0, START + YEAR, START + 500 * YEAR])
@pytest.mark.parametrize("before", [0, 20])
def test_a_wild_time_neither_empties_the_window_nor_stays(make_engine, wild, before):
    engine = make_engine()
    engine.process(
        [*filler(before), Record("wild", "Clock stops", wild), Record("a", STORY, START)]
    )
    engine.process(filler(20, name="g"))
    assert status(engine, REWORDED, START + HOUR) == "duplicate"
    engine.process(filler(200, START + DAY, HOUR, name="h"))
    assert engine.figures()["window_size"] < 60


def test_a_burst_of_times_beyond_the_present_moves_nothing(make_engine):
    engine = make_engine()
    now = time.time()
    engine.process([Record("a", STORY, now), *filler(100, now + YEAR)])
    assert status(engine, REWORDED, now) == "duplicate"


def test_last_years_data_is_matched_within_itself_and_spares_the_present(make_engine):
    engine = make_engine()
    engine.process([*filler(20, START + YEAR), Record("now", STORY, START + YEAR)])
    events = engine.process([Record("then", STORY, START), *filler(200, name="old")])
    assert events.verdicts[0]["status"] == "new"
    assert status(engine, REWORDED, START + HOUR) == "duplicate"
    assert status(engine, REWORDED, START + YEAR, "later") == "duplicate"


def test_a_record_is_late_only_if_its_partners_can_have_left(make_engine):
    forwards, backwards = make_engine(), make_engine()
    forwards.process([*filler(200, step=HOUR), Record("a", STORY, START)])
    forwards.process([Record("a", STORY, START)])
    backwards.process(filler(200, step=HOUR)[::-1])
    assert (forwards.late, backwards.late) == (1, 0)


def test_a_lagging_partition_finds_its_partners(make_engine):
    engine = make_engine()
    engine.expect([0, 1])
    fast = [Record("a", STORY, START), *filler(500, step=HOUR)]
    engine.process(fast, [Origin(0, offset, START) for offset in range(len(fast))])
    slow = [Record("b", REWORDED, START), *filler(500, step=HOUR, name="s")]
    events = engine.process(slow, [Origin(1, offset, START) for offset in range(len(slow))])
    assert events.verdicts[0]["duplicate_of"] == "a"
    assert engine.figures()["window_size"] < 600


def test_a_story_repeated_without_pause_is_new_again_after_a_window(make_engine):
    records = [Record(str(n), STORY, START + n * 20 * HOUR) for n in range(9)]
    assert [record.id for record in make_engine().process(records).unique] == ["0", "3", "6"]


def test_records_without_times_go_by_when_they_were_received(make_engine):
    origins = [Origin(0, n, START + gap) for n, gap in enumerate((0, HOUR, 3 * DAY))]
    events = make_engine().process([Record(id, STORY) for id in "abc"], origins)
    assert [record.id for record in events.unique] == ["a", "c"]


def test_a_record_without_a_time_matches_among_records_with_times(make_engine):
    engine = make_engine()
    engine.process([*filler(10), Record("a", STORY, START)])
    engine.process([Record(f"u{n}", f"Untimed note {n}") for n in range(10)])
    assert status(engine, REWORDED, None) == "duplicate"


@pytest.mark.parametrize("text", [STORY, REWORDED])
def test_later_tellings_do_not_crowd_out_a_lagging_record(make_engine, text):
    engine = make_engine()
    engine.expect([0, 1])
    later = [STORY if n % 2 else f"{STORY} at berth {n}" for n in range(1000)]
    fast = [Record("a", STORY, START)]
    fast += [Record(str(n), told, START + 5 * DAY + n) for n, told in enumerate(later)]
    engine.process(fast, [Origin(0, offset, START) for offset in range(len(fast))])
    events = engine.process([Record("b", text, START)], [Origin(1, 0, START)])
    assert events.verdicts[0]["duplicate_of"] == "a"


@pytest.mark.parametrize("live", [False, True])
@pytest.mark.parametrize(("held", "ahead"), [(20, 3), (20, 5), (500, 40)])
def test_a_few_times_far_ahead_do_not_expire_the_window(make_engine, live, held, ahead):
    engine, now = make_engine(), time.time() if live else START
    engine.process([Record("a", STORY, now - 9 * HOUR), *filler(held, now - 8 * HOUR)])
    engine.process([*filler(ahead, now + 47 * HOUR, name="w"), *filler(70, now - HOUR, name="g")])
    assert status(engine, REWORDED, now) == "duplicate"


def test_no_number_of_future_times_moves_the_clock_past_the_present(make_engine):
    engine, now = make_engine(), time.time()
    engine.process([Record("a", STORY, now - 9 * HOUR), *filler(20, now - 8 * HOUR)])
    engine.process(filler(600, now + 47 * HOUR, name="w"))
    assert status(engine, REWORDED, now) == "duplicate"


@pytest.mark.parametrize("before", [0, 30])
@pytest.mark.parametrize("count", [3, 30])
def test_times_of_today_do_not_stop_expiry_in_a_backfill(make_engine, before, count):
    engine, old = make_engine(), filler(500, step=HOUR)
    engine.process([*old[:before], *filler(count, time.time() - 60, name="t"), *old[before:]])
    assert engine.figures()["window_size"] < 60


def test_sources_may_have_any_number(make_engine):
    engine, source = make_engine(), 2**51 + 7
    engine.process([Record("a", STORY)], [Origin(source, 0, START)])
    assert engine.process([Record("b", STORY)], [Origin(3, 0, START)]).unique == []


def test_a_guest_does_not_hide_a_story_from_the_stream(make_engine):
    engine = make_engine()
    engine.process([Record("guest", STORY)])
    live = [Record("a", REWORDED), Record("b", STORY)]
    events = engine.process(live, [Origin(0, n, time.time()) for n in range(2)])
    assert (events.unique, [pair["match_id"] for pair in events.pairs]) == (live[:1], ["a"])
