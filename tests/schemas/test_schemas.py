import json
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator, ValidationError

from stream_pefhc.engine import events
from stream_pefhc.engine.opening import open_engine
from stream_pefhc.records import limits
from stream_pefhc.records.decoder import Decoder
from stream_pefhc.settings import Settings
from stream_pefhc.stories.events import Story
from stream_pefhc.streaming.stats import Stats, Tally
from tests.published import assert_valid, schema

SAMPLE = (Path(__file__).parents[2] / "examples/sample.jsonl").read_text(encoding="utf-8")
TYPES = {
    "verdict": events.Verdict,
    "pair": events.Pair,
    "group": events.Group,
    "story": Story,
    "rejected": events.Rejected,
    "deleted": events.Deleted,
    "stats": Stats,
}
DELETES = "".join(f'{{"delete": {{"status": {{"id_str": "{id}"}}}}}}\n' for id in (4, 6, 19))


@pytest.mark.parametrize("name", TYPES)
def test_a_schema_has_the_fields_of_its_event(name):
    Draft202012Validator.check_schema(schema(name))
    assert set(schema(name)["required"]) == TYPES[name].__required_keys__
    assert set(schema(name)["properties"]) == set(TYPES[name].__annotations__)


def test_the_input_schema_fits_the_sample_and_the_limits():
    assert_valid("sentence", [json.loads(line) for line in SAMPLE.splitlines()])
    fields = schema("sentence")["properties"]
    assert fields["text"]["maxLength"] == limits.MAX_TEXT
    assert fields["id"]["maxLength"] == limits.MAX_ID


@pytest.mark.parametrize("name", ["verdict", "pair", "group"])
def test_what_dedup_writes(name, pefhc):
    untimed = '{"text": "Storm closes the port of Varde"}\n' * 2
    done = pefhc("dedup", "-", "--emit", f"{name}s", input=SAMPLE + untimed + DELETES)
    assert_valid(name, [json.loads(line) for line in done.stdout.splitlines()])


def test_rejections_and_stats():
    settings = Settings(regroup_every=10)
    engine, decoder, tally = open_engine(settings, False), Decoder(settings), Tally()
    health = {"status": "ok", "cause": None, "partitions": [0], "lag": 3}
    idle = tally.report(engine.figures(), health)
    messages = [*SAMPLE.encode().splitlines(), b"{", b'{"id": 1, "text": 2}']
    outcome = engine.process([item for value in messages for item in decoder.decode(value, "p")])
    engine.upkeep(final=True)
    engine.confirm()
    tally.add(outcome)
    tally.add_latencies([0.02])
    busy = tally.report(engine.figures(), health, engine.texts(tally.fastest_growing()))
    assert busy["growing"] and busy["latency_ms"] and busy["last_regrouping"]
    assert_valid("rejected", outcome.rejected)
    assert_valid("stats", [idle, busy])


@pytest.mark.parametrize("change", [{"status": "duplicate"}, {"id": 1}, {"extra": 1}])
def test_a_wrong_event_is_caught(change):
    new = {"id": "1", "text": "Oil", "status": "new", "group": "1"}
    new |= {"duplicate_of": None, "story": "1", "updates": None, "score": None, "relation": None}
    assert_valid("verdict", [new])
    with pytest.raises(ValidationError):
        assert_valid("verdict", [new | change])
