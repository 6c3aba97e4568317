"""Stories keep the promises of groups, in memory and in Redis."""

import dataclasses
import random

import pytest
import redis

from stream_pefhc.engine import replica
from stream_pefhc.engine.delivery import Delivery
from stream_pefhc.engine.opening import open_engine
from stream_pefhc.records.items import Deletion, Origin, Record
from stream_pefhc.settings import Settings
from stream_pefhc.stories.threads import NO_STORY
from tests.feeds import CRASH, HOUR, OTHER, START, filler, news
from tests.published import assert_valid


def crash(step=60.0):
    return [
        Record(f"c{n}", text, START + n * step, source=("Le Fil", "Wire")[n % 3 == 1])
        for n, text in enumerate(CRASH)
    ]


class Reader:
    """Follows an engine's events, as a consumer of its topics would."""

    def __init__(self, engine):
        self.engine, self.verdicts, self.events = engine, [], []
        self.delivery = Delivery(engine, self.read)

    def read(self, events):
        if events.stories:
            assert_valid("story", events.stories)
        self.verdicts += events.verdicts
        self.events += events.stories

    def send(self, items, size=10**6, updates=True):
        for at in range(0, len(items), size):
            self.delivery.send(items[at : at + size], updates=updates)
        return self

    @property
    def latest(self):
        return {event["story"]: event for event in self.events}

    def final(self, story):
        while into := self.latest.get(story, {}).get("merged_into"):
            story = into
        return story


@pytest.fixture(autouse=True)
def compact_often(monkeypatch):
    monkeypatch.setattr(replica, "_LEAST_DROP", 4)


def test_one_event_is_one_story_told_fact_by_fact(make_engine):
    reader = Reader(make_engine()).send([*crash(), Record("o", OTHER, START)])
    assert [verdict["story"] for verdict in reader.verdicts] == ["c0"] * len(CRASH) + ["o"]
    (story,) = reader.events
    assert reader.engine.stories() == [story]
    assert (story["size"], story["growth"], story["closed"]) == (len(CRASH), len(CRASH), False)
    assert story["sources"] == ["Le Fil", "Wire"]
    assert story["title"] in CRASH and "Valdorne" in story["keywords"]
    new = [verdict["id"] for verdict in reader.verdicts[:-1] if verdict["status"] == "new"]
    assert [fact["group"] for fact in story["facts"]] == new
    assert story["facts"][0]["repeats"] == 1
    assert sum(fact["repeats"] + 1 for fact in story["facts"]) == story["size"]


def test_asking_gives_the_story_and_changes_nothing(make_engine):
    *first, last = crash()
    reader = Reader(make_engine()).send(first)
    before = reader.engine.stories()
    asked = reader.engine.ask([last, Record("o", OTHER)]).verdicts
    assert [verdict["story"] for verdict in asked] == ["c0", "o"]
    assert reader.engine.stories() == before
    assert reader.send([last]).verdicts[-1] == asked[0]


def test_a_story_outlasts_the_window_and_closes_whole(make_engine):
    records = [
        record
        for n, each in enumerate(crash(HOUR))
        for record in (each, *filler(5, each.time, name=f"f{n}-"))
    ]
    wide = Reader(make_engine(window=100 * HOUR)).send(records).latest["c0"]
    reader = Reader(make_engine(window=3 * HOUR)).send(records, 4)
    assert reader.latest["c0"] == wide
    reader.send(filler(20, START + 50 * HOUR), 4)
    assert reader.latest["c0"] == wide | {"closed": True}
    assert "c0" not in [story["story"] for story in reader.engine.stories()]


@pytest.mark.parametrize("size", [4, 100])
def test_a_deleted_text_leaves_its_story_even_after_it_has_expired(make_engine, size):
    reader = Reader(make_engine(window_size=size)).send(crash(HOUR), 1)
    assert CRASH[0] in str(reader.latest["c0"])
    reader.send([Deletion("c0")])
    assert CRASH[0] not in str([reader.latest, reader.engine.stories()])
    assert reader.latest["c0"]["size"] == len(CRASH) - 1


def test_nothing_of_a_story_stays_in_redis(redis_url, namespace):
    settings = Settings(redis_url=redis_url, namespace=namespace, window_size=4)
    reader = Reader(open_engine(settings, True)).send(crash(HOUR), 1)
    client = redis.Redis.from_url(redis_url)
    assert CRASH[0].encode() in client.hget(f"{namespace}:story:pasts", 0)
    reader.send([Deletion("c0")])
    assert CRASH[0].encode() not in client.hget(f"{namespace}:story:pasts", 0)
    reader.send([Deletion(f"unknown{n}") for n in range(6)], 1)
    assert client.keys(f"{namespace}:story:*") == [f"{namespace}:story:steps".encode()]


def test_an_edit_to_another_subject_begins_a_story_under_a_free_id(make_engine):
    reader = Reader(make_engine(min_group_size=1)).send([*crash(), Record("c0", OTHER, START)])
    assert reader.verdicts[len(CRASH)]["story"] == "c0~1"
    sizes = {id: story["size"] for id, story in reader.latest.items()}
    assert sizes == {"c0": len(CRASH) - 1, "c0~1": 1}


def test_an_event_is_bounded_and_says_what_it_leaves_out(make_engine):
    records = [
        Record(str(n), f"Valdorne flood: {n} homes under water " + "and mud " * 80, source=f"s{n}")
        for n in range(100, 200)
    ]
    reader = Reader(make_engine()).send(records)
    story = max(reader.events, key=lambda story: story["size"])
    assert story["size"] == 100
    assert story["left_out"] == {"facts": 100 - len(story["facts"]), "sources": 90}
    assert story["facts"][-1]["id"] == "199"


@pytest.mark.parametrize("seed", range(4))
def test_events_add_up_to_the_verdicts_wherever_batches_are_cut(make_engine, seed):
    records, window = news(400, seed), (6 * HOUR, 1000 * HOUR)[seed % 2]
    whole = Reader(make_engine(window=window)).send(records, updates=False)
    whole.delivery.finish()
    cut = Reader(make_engine(window=window)).send(records, 1 + 2 * seed)
    assert (cut.verdicts, cut.latest) == (whole.verdicts, whole.latest)
    assert len(whole.events) == len(whole.latest)
    assert any(story["merged_into"] for story in whole.events)
    finals = [whole.final(verdict["story"]) for verdict in whole.verdicts]
    sizes = {story: finals.count(story) for story in finals if finals.count(story) > 1}
    assert sizes == {id: story["size"] for id, story in whole.latest.items() if story["size"]}
    groups = {verdict["id"]: story for verdict, story in zip(whole.verdicts, finals, strict=True)}
    assert all(groups[verdict["id"]] == groups[verdict["group"]] for verdict in whole.verdicts)
    assert cut.engine.stories() == sorted(
        (story for story in cut.latest.values() if not story["closed"]),
        key=lambda story: int(story["story"][1:]),
    )


@pytest.mark.parametrize("seed", range(2))
def test_engines_that_take_turns_and_restart_tell_the_same_stories(redis_url, namespace, seed):
    chance, records = random.Random(seed), news(400, seed)
    settings = Settings(redis_url=redis_url, namespace=namespace, window_size=60)
    alone = Reader(open_engine(settings)).send(records)
    engines = [open_engine(settings, True) for _ in range(2)]
    reader = Reader(engines[0])
    for at in range(0, len(records), 7):
        if chance.random() < 0.1:
            engines[0] = open_engine(settings, True)
        Delivery(chance.choice(engines), reader.read).send(records[at : at + 7], updates=True)
    assert (reader.verdicts, reader.latest) == (alone.verdicts, alone.latest)


def test_the_first_stored_steps_stand_where_engines_differ(redis_url, namespace):
    settings = Settings(redis_url=redis_url, namespace=namespace)
    slow, quick = (open_engine(settings, True) for _ in range(2))
    tracker = quick._replica.tracker
    never = tracker._model.output * 0 - 1
    tracker._model = tracker._model._replace(output=never)
    add_steps = slow._store.add_steps
    slow._store.add_steps = lambda *steps: quick.sync() or add_steps(*steps)
    records = [dataclasses.replace(record) for record in crash()[1:]]
    origins = [Origin(0, offset, START) for offset in range(len(records))]
    verdicts = slow.process(records, origins).verdicts
    assert all(verdict["story"] == verdict["group"] for verdict in verdicts)
    assert quick.process(records, origins).verdicts == verdicts
    assert (slow._replica.tracker.threads.steps["merged"][: len(records)] == NO_STORY).all()


def test_a_daily_notice_is_no_endless_story(make_engine):
    notices = [Record(str(n), OTHER, START + n * 24 * HOUR) for n in range(12)]
    reader = Reader(make_engine(window=60 * HOUR)).send(notices, 1)
    assert [verdict["story"] for verdict in reader.verdicts] == [str(n // 3 * 3) for n in range(12)]
