"""Verdicts that change: releases after a delete or an edit, and an operator's corrections."""

import functools
import time

import pytest

from stream_pefhc.errors import InputError
from stream_pefhc.records.items import Deletion, Origin, Record
from tests.feeds import HOUR, OTHER, REWORDED, START, STORY, filler

THIRD = "Glacier survey finds rapid thinning in the Andes"


def records(*texts):
    return [Record(id, text) for id, text in zip("abcdefgh", texts, strict=False)]


@pytest.fixture
def make_reader(make_engine):
    """A guest, as in `pefhc dedup`, which is given the revisions of records without origins."""
    return functools.partial(make_engine, guest=True)


def told(engine, *items):
    """The events of a batch, and then the revisions that it has caused."""
    events, revised = engine.process(items), engine.upkeep()
    engine.confirm()
    events.verdicts += revised.verdicts
    events.unique += revised.unique
    return events


def ids(records):
    return [record.id for record in records]


def changes(events):
    return [(v["id"], v["revised"], v["group"]) for v in events.verdicts if "revised" in v]


def groups(engine):
    return {group["group"]: group["size"] for group in engine.groups()}


def holds(engine, text):
    return engine.ask([Record("q", text)]).verdicts[0]["status"] == "duplicate"


def streamed(engine, items, keys=None, start=0):
    keys = keys or [None] * len(items)
    origins = [Origin(0, n, time.time(), key) for n, key in enumerate(keys, start)]
    return engine.process(items, origins)


@pytest.mark.parametrize("ending", [Deletion("a"), Record("a", OTHER)])
def test_the_earliest_hidden_record_is_released_when_the_shown_one_goes(make_reader, ending):
    engine = make_reader()
    told(engine, *records(STORY, REWORDED, STORY))
    events = told(engine, ending)
    assert changes(events) == [("b", "released", "b"), ("c", "regrouped", "b")]
    assert ids(events.unique)[-1:] == ["b"] and groups(engine) == {"b": 2}
    assert told(engine, Record("d", STORY)).verdicts[0]["group"] == "b"
    assert changes(engine.upkeep(final=True)) == []


def test_an_edit_that_keeps_the_news_releases_nothing(make_reader):
    engine = make_reader()
    told(engine, *records(STORY, STORY, STORY))
    events = told(engine, Record("a", REWORDED))
    assert (ids(events.unique), changes(events), groups(engine)) == (["a"], [], {"a": 3})


@pytest.mark.parametrize("original", [b"\x00raw\nbytes" * 300, {"Desk": "north"}, None])
def test_a_released_record_is_given_as_it_came(make_reader, original):
    engine = make_reader()
    hidden = Record("b", STORY, START, original=original, source="Post", fields={"n": 1})
    hidden.headers = (("trace", b"\xff"), ("empty", None))
    told(engine, Record("a", STORY, START), hidden)
    assert told(engine, Deletion("a")).unique == [hidden]


def test_deletes_in_a_row_release_nothing_that_they_delete(make_reader):
    items = [*records(STORY, STORY, STORY), Deletion("a"), Deletion("b")]
    assert ids(told(make_reader(), *items).unique) == ["a", "c"]


def test_a_release_that_was_not_confirmed_waits_for_the_next_reader(make_engine):
    engine = make_engine()
    streamed(engine, [*records(STORY, REWORDED), Deletion("a")])
    assert ids(engine.upkeep().unique) == ids(engine.upkeep().unique) == ["b"]
    engine.confirm()
    assert engine.upkeep().verdicts == []


def test_a_replay_gives_the_verdict_that_stands(make_engine):
    engine, batch = make_engine(), records(STORY, REWORDED)
    streamed(engine, [*batch, Deletion("a")])
    assert streamed(engine, batch[1:], start=1).verdicts == engine.upkeep().verdicts


def test_a_delete_after_the_window_releases_nothing(make_reader):
    engine = make_reader(window_size=10)
    told(engine, Record("a", STORY), *filler(8), Record("b", STORY), *filler(3, name="g"))
    assert told(engine, Deletion("a")).unique == []


def test_a_flood_that_is_deleted_one_by_one_costs_little_and_hides_nothing(make_reader):
    engine, count = make_reader(), 120
    told(engine, *(Record(str(n), STORY) for n in range(count)))
    shown, revised = "0", 0
    for left in range(count - 1, 0, -1):
        events = told(engine, Deletion(shown))
        ((shown,), revised) = ids(events.unique), revised + len(events.verdicts)
        assert groups(engine) == ({shown: left} if left > 1 else {})
    assert revised <= 11 * count


def test_retweets_are_deleted_with_their_post(make_reader):
    engine = make_reader()
    retweets = [Record(id, STORY, repost_of="a") for id in ("r1", "r2")]
    told(engine, Record("a", STORY), retweets[0], Record("b", REWORDED))
    events = told(engine, Deletion("a"), Deletion("unknown"), retweets[1])
    assert [each["id"] for each in events.deletions] == ["a", "r1", "unknown"]
    assert (events.deleted, events.not_found) == (1, ["unknown"])
    assert (ids(events.unique), [each["id"] for each in events.rejected]) == (["b"], ["r2"])
    assert engine.texts([(id, None) for id in ("a", "r1", "b")]) == {("b", None): REWORDED}


@pytest.mark.parametrize("when", [None, START])
@pytest.mark.parametrize("deliver", [streamed, lambda engine, items: told(engine, *items)])
def test_an_edit_that_is_undone_brings_the_first_text_back(make_reader, when, deliver):
    engine = make_reader()
    deliver(engine, [Record("a", text, when) for text in (STORY, OTHER, STORY)])
    assert (holds(engine, STORY), holds(engine, OTHER)) == (True, False)


def document(*texts):
    return [
        Record(f"d#{n}", text, document="d", last=n == len(texts))
        for n, text in enumerate(texts, 1)
    ]


@pytest.mark.parametrize("together", [False, True])
def test_a_shortened_document_leaves_no_sentence_behind(make_reader, together):
    engine = make_reader()
    batches = [document(STORY, OTHER, THIRD), [Record("b", THIRD)], document(STORY)]
    batches = [[item for batch in batches for item in batch]] if together else batches
    assert ids([told(engine, *batch) for batch in batches][-1].unique)[-1:] == ["b"]
    assert (holds(engine, STORY), holds(engine, OTHER)) == (True, False)
    told(engine, *document(STORY, OTHER))
    assert holds(engine, OTHER)


@pytest.mark.parametrize("together", [False, True])
@pytest.mark.parametrize(
    ("keys", "deleted"),
    [
        ((None, None), True),
        (("77", "77"), True),
        (("reuters", "ap"), True),
        ((None, "77"), False),
        (("reuters", "77"), False),
        (("12", "13"), False),
    ],
)
def test_a_tombstone_spares_a_record_whose_id_is_another_messages_key(
    make_engine, keys, deleted, together
):
    engine, items = make_engine(), [Record("77", STORY), Record("x", OTHER), Deletion("77")]
    if together:
        events = streamed(engine, items, [*keys, "77"])
    else:
        streamed(engine, items[:2], keys)
        events = streamed(engine, items[2:], ["77"], start=2)
    assert (holds(engine, STORY), holds(engine, OTHER)) == (not deleted, keys[1] != "77" or deleted)
    assert events.not_found == ["77"] * (keys == ("12", "13"))


def test_an_early_tombstone_refuses_no_record_of_another_row(make_engine):
    events = streamed(make_engine(), [Deletion("77"), Record("77", STORY)], ["77", "12"])
    assert ids(events.unique) == ["77"]


@pytest.mark.parametrize("method", ["default", "paper"])
def test_a_record_corrected_as_new_takes_its_copies_and_stays_apart(make_reader, method):
    engine = make_reader(method=method)
    told(engine, *records(STORY, REWORDED, REWORDED, STORY))
    assert engine.correct("b", None)["status"] == "new"
    events = engine.upkeep(final=True)
    engine.confirm()
    assert changes(events) == [("b", "corrected", "b"), ("c", "regrouped", "b")]
    assert ids(events.unique) == ["b"] and events.pairs == []
    later = told(
        engine, Record("e", REWORDED), Record("b", REWORDED), Record("f", f"{STORY} today")
    )
    assert [v["group"] for v in later.verdicts[:2]] == ["b", "b"] and "b" not in ids(later.unique)
    engine.upkeep(final=True)
    assert engine.group_of_each()["c"] == "b" != engine.group_of_each()["d"]


def test_a_record_corrected_as_a_duplicate_takes_its_group_along(make_reader):
    engine = make_reader()
    told(engine, *records(STORY, REWORDED, OTHER, OTHER))
    verdict = engine.correct("a", "d")
    assert (verdict["status"], verdict["duplicate_of"], verdict["group"]) == ("duplicate", "d", "c")
    events = told(engine)
    assert changes(events) == [("a", "corrected", "c"), ("b", "corrected", "c")]
    assert (events.unique, groups(engine)) == ([], {"c": 4})
    assert told(engine, Record("e", STORY)).verdicts[0]["group"] == "c"
    assert ids(told(engine, Deletion("c"), Deletion("d")).unique) == ["a"]


def test_correcting_a_new_record_as_new_sends_nothing(make_reader):
    engine = make_reader()
    told(engine, *records(STORY, STORY))
    assert engine.correct("a", None)["status"] == "new"
    assert (engine.upkeep().verdicts, groups(engine)) == ([], {"a": 2})


@pytest.mark.parametrize(
    ("id", "target", "cause"),
    [
        ("z", None, "no record in the window has the id 'z'"),
        ("old", None, "expired"),
        ("a", "z", "'z'"),
        ("a", "a", "itself"),
        ("a", "b", "correct it as new first"),
    ],
)
def test_an_impossible_correction_is_explained(make_reader, id, target, cause):
    engine = make_reader()
    told(engine, Record("old", OTHER, START), *filler(100, step=HOUR), *records(STORY, STORY))
    with pytest.raises(InputError, match=cause):
        engine.correct(id, target)
