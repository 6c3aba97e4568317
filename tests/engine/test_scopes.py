"""Nothing crosses from one value of `--scope-field` to another."""

import random
from dataclasses import replace

import pytest

from stream_pefhc import Deduplicator
from stream_pefhc.engine.delivery import Delivery
from stream_pefhc.engine.events import Events
from stream_pefhc.errors import InputError
from stream_pefhc.records.items import Deletion, Record
from tests.feeds import CRASH, HOUR, OTHER, REWORDED, START, STORY, feed, news
from tests.published import assert_valid

KINDS = {"verdicts": "verdict", "pairs": "pair", "groups": "group", "stories": "story"}


def run(engine, items):
    written = Events()

    def write(events):
        for kind in KINDS:
            getattr(written, kind).extend(getattr(events, kind))

    delivery = Delivery(engine, write)
    delivery.send(items)
    delivery.finish()
    return written


def tenant(scope, seed):
    """Every tenant uses the same ids, and many of the same texts."""
    records = feed(120, seed) + news(80, seed, step=60.0)
    items = [replace(record, scope=scope, fields={"of": scope}) for record in records]
    items.insert(60, Deletion(f"r{seed}", scope=scope))
    items.insert(90, replace(items[20 + seed], text=OTHER))
    return items


@pytest.mark.parametrize("method", ["default", "paper"])
def test_a_tenant_gets_the_events_that_it_would_get_alone(make_engine, method):
    tenants = {scope: tenant(scope, seed) for scope, seed in (("x", 1), ("y", 1), ("z", 2))}
    # They take even turns, since a story's evidence goes by its place in the shared window.
    turns = [item for turn in zip(*tenants.values(), strict=True) for item in turn]
    together = run(make_engine(True, method=method), turns)
    alone = run(make_engine(True, method=method), tenants["x"])
    for kind, schema in KINDS.items():
        events = getattr(together, kind)
        assert_valid(schema, events)
        own = [event for event in events if event["scope"] == "x"]
        assert own == getattr(alone, kind) != []
        assert "'of': 'x'" in str(own) and "'of': 'y'" not in str(own)


def test_uneven_turns_change_no_tenants_pairs_or_groups(make_engine):
    tenants = {scope: tenant(scope, seed) for scope, seed in (("x", 1), ("y", 1), ("z", 2))}
    turns = [scope for scope, items in tenants.items() for _ in items]
    random.Random(0).shuffle(turns)
    queues = {scope: iter(items) for scope, items in tenants.items()}
    together = run(make_engine(True), [next(queues[scope]) for scope in turns])
    alone = run(make_engine(True), tenants["x"])
    assert [pair for pair in together.pairs if pair["scope"] == "x"] == alone.pairs
    assert [group for group in together.groups if group["scope"] == "x"] == alone.groups


def test_another_tenants_flood_changes_no_score_and_crowds_nothing_out(make_engine):
    pair = [Record(id, text, scope="x") for id, text in (("a", STORY), ("b", REWORDED))]
    flood = [Record(str(n), f"{STORY} at berth {n}", scope="y") for n in range(300)]
    crowded = make_engine().process([pair[0], *flood, pair[1]]).verdicts[-1]
    assert crowded == make_engine().process(pair).verdicts[-1]
    assert crowded["duplicate_of"] == "a"


def test_a_delete_is_for_its_own_scope_or_else_for_all(make_engine):
    engine, scopes = make_engine(), ["x", "y", None]

    def holding():
        verdicts = engine.ask([Record("q", STORY, scope=scope) for scope in scopes]).verdicts
        return [verdict["status"] == "duplicate" for verdict in verdicts]

    engine.process([Record("d#1", STORY, document="d", scope=scope) for scope in scopes])
    assert engine.process([Deletion("d", scope="x")]).deletions[0] == {"id": "d", "scope": "x"}
    assert holding() == [False, True, True]
    engine.process([Deletion("d"), Deletion("later")])
    assert holding() == [False, False, False]
    assert engine.process([Record("later", STORY, scope="w")]).rejected


def test_a_delete_spares_another_tenants_story_past_the_window(make_engine):
    engine = make_engine(window=3 * HOUR)
    for n, text in enumerate(CRASH):
        run(engine, [Record(f"c{n}", text, START + n * HOUR, scope=scope) for scope in "xy"])
    run(engine, [Deletion("c0", scope="x")])
    firsts = {story["scope"]: story["facts"][0]["id"] for story in engine.stories()}
    assert firsts["y"] == "c0" != firsts["x"]


def test_python_forgets_and_corrects_within_a_scope():
    window = Deduplicator()
    for scope in (7, 8):
        window.add(STORY, id="a", scope=scope)
        assert [pair["scope"] for pair in window.add(STORY, id="b", scope=scope).pairs] == [
            str(scope)
        ]
    window.add(OTHER, id="c", scope=8)
    with pytest.raises(InputError, match="2 scopes"):
        window.correct("b", duplicate_of=None)
    with pytest.raises(InputError, match="another scope"):
        window.correct("b", duplicate_of="c", scope=7)
    assert window.correct("b", duplicate_of="c", scope=8).group == "c"
    window.forget("a", scope=7)
    window.forget("c", scope=7)
    changed = [(each.id, each.scope, each.revised) for each in window.revised()]
    assert (changed, window.revised()) == ([("b", "8", "corrected"), ("b", "7", "released")], [])
