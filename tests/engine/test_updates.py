"""A new record names the earlier fact that it changes or sharpens."""

import pytest

from stream_pefhc.engine.opening import open_engine
from stream_pefhc.records.items import Deletion, Origin, Record
from stream_pefhc.settings import Settings
from tests.feeds import CRASH, START

TWELVE, REWORDED, TWENTY = CRASH[0], CRASH[1], CRASH[3]
THIRTY = "Death toll in Valdorne express train derailment rises to 31"


def records(*texts):
    return [Record(str(n), text, START + 60 * n) for n, text in enumerate(texts)]


def updates(engine, items):
    return [verdict["updates"] for verdict in engine.process(items).verdicts]


@pytest.mark.parametrize(
    "texts",
    [
        (TWELVE, TWENTY, THIRTY),
        ("Toll rises in Lesna ferry sinking", "Toll rises to 85 in Lesna ferry sinking"),
        ("Lesna ferry sinking kills 85", "Lesna ferry sinking death toll revised down to 71"),
        ("Tin rises 2 percent on export curbs", "Tin falls 3 percent on export curbs"),
        ("Ardel bids $52 a share for Monvale", "Ardel raises bid for Monvale to $58 a share"),
        (
            "Norvik Energy in talks to buy Halden Solar",
            "Norvik Energy agrees to buy Halden Solar",
            "Norvik Energy completes purchase of Halden Solar",
        ),
        ("Tessel Motors to shut Brno plant", "Tessel Motors denies it will shut Brno plant"),
        ("Pinecrest sales rise 4 percent", "CORRECTED-Pinecrest sales rise 14 percent"),
        ("Busunfall bei Aurich: 3 Tote", "Busunfall bei Aurich: 8 Tote"),
    ],
)
def test_each_step_updates_the_one_before(texts):
    engine = open_engine(Settings())
    assert updates(engine, records(*texts)) == [None, *map(str, range(len(texts) - 1))]
    (story,) = engine.stories()
    assert [fact["superseded"] for fact in story["facts"]] == [True] * (len(texts) - 1) + [False]
    assert story["title"] == texts[-1]


@pytest.mark.parametrize(
    "texts",
    [
        [text for text in CRASH if text != TWENTY],
        (TWELVE, "Express train derails near Kestoria, 20 dead"),
        ("Norvik Energy agrees to buy Halden Solar", "Norvik Energy in talks to buy Halden Solar"),
        ("Pinecrest Q2 sales rise 4 percent", "Pinecrest Q2 profit rises 14 percent"),
    ],
)
def test_another_fact_or_an_older_stage_updates_nothing(texts):
    assert not any(updates(open_engine(Settings()), records(*texts)))


def test_it_names_the_shown_record_and_a_duplicate_updates_nothing(make_engine):
    assert updates(make_engine(), records(TWELVE, REWORDED, TWENTY, TWENTY)) == [
        None,
        None,
        "0",
        None,
    ]


def test_a_report_that_comes_late_updates_nothing(make_engine):
    late = [Record("new", TWELVE, START + 600), Record("old", TWENTY, START)]
    assert updates(make_engine(), late) == [None, None]


def test_a_toll_that_is_revised_down_stands_beside_other_reports_of_the_old_toll():
    engine = open_engine(Settings())
    revised = "Death toll in Valdorne express train derailment revised down to 17"
    other = "Valdorne express train derailment kills 20, police say driver was speeding"
    engine.process(records(other, TWENTY, revised))
    (story,) = engine.stories()
    standing = {fact["text"] for fact in story["facts"] if not fact["superseded"]}
    assert revised in standing
    assert TWENTY not in standing


def test_a_fact_stands_again_when_its_update_is_deleted(make_engine):
    engine = make_engine()
    engine.process([*records(TWELVE, CRASH[2], TWENTY), Deletion("2")])
    assert [fact["superseded"] for fact in engine.stories()[0]["facts"]] == [False, False]
    assert updates(engine, [Deletion("0"), Record("3", TWENTY, START + 600)]) == [None]


def test_another_engine_and_a_replay_name_the_same_record(redis_url, namespace):
    settings = Settings(redis_url=redis_url, namespace=namespace)
    one, other = (open_engine(settings, True) for _ in range(2))
    *first, last = records(TWELVE, REWORDED, TWENTY)
    one.process(first, [Origin(0, 0, START), Origin(0, 1, START)])
    for engine in (other, one, open_engine(settings, True)):
        assert engine.process([last], [Origin(1, 0, START)]).verdicts[0]["updates"] == "0"
