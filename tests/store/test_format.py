"""State stored by a release must open in every later one. Never regenerate the fixture."""

import dataclasses
import json
from pathlib import Path

import pytest
import redis

from stream_pefhc.engine.opening import open_engine
from stream_pefhc.errors import StateError
from stream_pefhc.records.items import Deletion, Origin, Record
from stream_pefhc.settings import Settings
from tests.feeds import OTHER, REWORDED, START

STATE = json.loads((Path(__file__).parents[1] / "fixtures/state-v1.json").read_text())


@pytest.fixture
def restored(redis_url, namespace):
    client = redis.Redis.from_url(redis_url, encoding="latin-1")
    for name, stored in STATE.items():
        key = f"{namespace}:{name}"
        match stored:
            case {"hash": fields}:
                client.hset(key, mapping=fields)
            case {"zset": members}:
                client.zadd(key, members)
            case {"string": value}:
                client.set(key, value)
    return Settings(redis_url=redis_url, namespace=namespace)


def test_a_version_1_state_is_read_as_it_is(restored):
    engine = open_engine(restored, True, follow=True)
    assert engine.figures()["last_regrouping"]["number"] == 1
    assert [(group["group"], group["size"]) for group in engine.groups()] == [("a", 2)]
    assert [(story["story"], story["size"]) for story in engine.stories()] == [("a", 2)]


def test_a_version_1_state_goes_on_whole_with_no_step_by_hand(restored):
    engine = open_engine(restored, True)
    (replayed,) = engine.process(
        [Record("b", REWORDED, START + 60)], [Origin(0, 1, START)]
    ).verdicts
    assert replayed["score"] == json.loads(STATE["decisions"]["hash"]["2"])[-1]
    assert replayed["story"] == "a"
    events = engine.process(
        [Record("c", OTHER, START), Record("deleted", "Back again", START), Deletion("story")]
    )
    assert [verdict["duplicate_of"] for verdict in events.verdicts] == ["edited"]
    assert [rejected["id"] for rejected in events.rejected] == ["deleted"]
    assert engine.figures()["window_size"] == 5


def test_a_version_1_state_is_not_upgraded_to_other_settings(restored):
    with pytest.raises(StateError, match="pefhc adopt"):
        open_engine(dataclasses.replace(restored, window=60.0), True)
    assert open_engine(restored, True).figures()["window_size"] == 5
