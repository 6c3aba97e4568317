"""Seeded runs of three engines on one Redis that interrupt each other, fail and restart.

MODEL_SEEDS=200 makes a longer run.
"""

import contextlib
import dataclasses
import functools
import os
import random
import types
from collections import Counter

import orjson
import pytest
import redis

from stream_pefhc.engine import replica
from stream_pefhc.engine.engine import Engine
from stream_pefhc.engine.opening import open_engine, shape_of
from stream_pefhc.errors import InputError, UnavailableError
from stream_pefhc.records.items import Deletion, Origin, Record
from stream_pefhc.settings import Settings
from stream_pefhc.store.base import DELETION, REVISED, SENTENCE
from stream_pefhc.store.shared import RedisStore
from tests.feeds import HOUR, OTHER, START, STORY, feed

SEEDS = range(int(os.environ.get("MODEL_SEEDS", 8)))
PARTITIONS = 3
DEEDS = ["demolishes", "destroys", "buys", "purchases", "acquires"]
LOSSES = ["schools", "libraries", "museums", "theatres", "clinics"]


@pytest.fixture(autouse=True)
def compact_often(monkeypatch):
    monkeypatch.setattr(replica, "_LEAST_DROP", 4)


def stream(chance, count):
    """Stories among edits, second deliveries, deletes, documents and texts that drift apart."""
    items = []
    for record in feed(count, chance.random(), step=HOUR / 4):
        other = chance.choice(items[-60:] or [record])
        roll = chance.random()
        if roll < 0.06:
            record = Deletion(other.id.partition("#")[0])
        elif roll < 0.08:
            record = Deletion(f"r{len(items) + 3}")
        elif roll < 0.14:
            record = other
        elif roll < 0.20 and "#" not in other.id:
            record.id = other.id
        elif roll < 0.28:
            record.document = f"d{len(items) // 20}"
            record.id = f"{record.document}#{chance.randint(1, 3)}"
        elif roll < 0.36:
            record.text = f"Council {chance.choice(DEEDS)} bridge near school"
        elif roll < 0.5:
            lost = " and ".join(LOSSES[: chance.randint(1, 5)])
            record.text = f"Storm floods harbour streets and closes {lost}"
        elif roll < 0.53:
            record.time = chance.choice([None, 0.0, record.time - 30 * HOUR])
        items.append(record)
    return items


def options(chance, seed):
    return {
        "method": ("default", "paper")[seed % 2],
        "window": (10 * HOUR, 1e9)[seed // 2 % 2],
        "window_size": chance.randint(30, 90),
        "regroup_every": chance.randint(10, 60),
        "min_group_size": chance.randint(1, 2),
        "routes": chance.choice(["both", "both", "cluster"]),
    }


class Run:
    """Stands in for Kafka and the workers. Any call to Redis may let another engine in, or fail."""

    def __init__(self, settings, chance):
        self.settings, self.chance, self.shape = settings, chance, shape_of(settings)
        self.client = redis.Redis.from_url(settings.redis_url)
        self.partitions = [[] for _ in range(PARTITIONS)]
        for item in stream(chance, 300):
            partition = chance.choice(self.partitions)
            partition.append(dataclasses.replace(item, place=str(len(partition))))
        told = Counter(item.id for items in self.partitions for item in items)
        self.plain = {id for id, count in told.items() if count == 1 and "#" not in id}
        self.position, self.committed = [0] * PARTITIONS, [0] * PARTITIONS
        self.outcomes, self.pairs, self.groups, self.stories = {}, {}, {}, {}
        self.shown = set()
        self.now = START + 100 * HOUR
        self.calm, self.busy = True, set()
        self.engines = [self.start() for _ in range(3)]

    def start(self):
        store = RedisStore(self.settings.redis_url, self.settings.namespace, self.shape)
        store._call = functools.partial(self.call, store._call)
        return Engine(self.settings, store)

    def call(self, real, *arguments):
        self.disturb()
        result = real(*arguments)
        self.disturb()
        return result

    def disturb(self):
        roll = 1 if self.calm else self.chance.random()
        if roll < 0.015:
            raise UnavailableError("the connection broke")
        if roll < 0.1:
            self.step()

    def step(self):
        """The last engine is mostly idle, so the window moves on past what it holds."""
        chance = self.chance
        (who,) = chance.choices(range(3), [10, 10, 1])
        if who in self.busy:
            return
        self.busy.add(who)
        self.now += chance.expovariate(1 / 20)
        engine, source, roll = self.engines[who], chance.randrange(PARTITIONS), chance.random()
        with contextlib.suppress(UnavailableError):
            if roll < 0.5:
                self.deliver(engine, source, chance.randint(1, 10))
            elif roll < 0.54:
                self.position[source] = self.committed[source]
            elif roll < 0.72:
                self.committed[source] = self.position[source]
                engine.release(dict(enumerate(self.committed)))
            elif roll < 0.76:
                self.visit(engine)
            elif roll < 0.9:
                self.publish(engine)
            elif roll < 0.93:
                self.client.delete(f"{self.settings.namespace}:lease")
            elif roll < 0.945:
                self.correct(engine)
            elif roll < 0.97:
                engine.ask([Record("q", "Council destroys bridge near school")])
                engine.groups(), engine.stories(), engine.group_of_each(), engine.figures()
            else:
                self.engines[who] = self.start()
        self.busy.remove(who)

    def deliver(self, engine, source, count):
        start = self.position[source]
        items = self.partitions[source][start : start + count]
        offsets = range(start, start + len(items))
        events = engine.process(items, [Origin(source, offset, START) for offset in offsets])
        self.shown |= {(record.id, record.text) for record in events.unique}
        if start < self.committed[source]:
            return
        refused = {rejected["place"] for rejected in events.rejected}
        verdicts = iter(events.verdicts)
        for item in items:
            if isinstance(item, Record):
                verdict = None if item.place in refused else next(verdicts)
                first = self.outcomes.setdefault((source, item.place), verdict)
                assert first == verdict or self.may_differ(item, first, verdict)
                assert (item in events.unique) == bool(verdict and verdict["status"] == "new")
                assert not verdict or verdict["duplicate_of"] != item.id
                if item.id in self.plain and "revised" not in (verdict or ()):
                    pairs = [p for p in events.pairs if p["id"] == item.id]
                    pairs = [p for p in pairs if p["match_id"] in self.plain]
                    assert self.pairs.setdefault(item.id, pairs) == pairs
        self.position[source] = start + len(items)

    def may_differ(self, record, *verdicts):
        """A replay gets the revised verdict, or once its record is deleted, any that it has had."""
        revised = any("revised" in (verdict or ()) for verdict in verdicts)
        return revised or (
            record.id not in self.plain and all(verdicts) and self.was_revised(record)
        )

    def was_revised(self, record):
        return any(entry[1] == record.id and entry[2] & REVISED for entry in self.log())

    def visit(self, engine):
        """A record with no origin, as from the API, is tried until it goes through."""
        record = Record(f"guest {self.now}", self.chance.choice([STORY, OTHER]))
        while True:
            with contextlib.suppress(UnavailableError):
                events = engine.process([record])
                break
        assert (events.unique == [record]) == (events.verdicts[0]["status"] == "new")

    def correct(self, engine):
        a, b = self.chance.choices(engine._replica.window.ids[-20:] or ["none"], k=2)
        with contextlib.suppress(InputError):
            engine.correct(a, self.chance.choice([b, None]))

    def publish(self, engine, final=False):
        events = engine.upkeep(final=final)
        self.shown |= {(record.id, record.text) for record in events.unique}
        self.groups |= {group["group"]: group for group in events.groups}
        self.stories |= {story["story"]: story for story in events.stories}
        engine.confirm()

    def finish(self):
        while sum(self.position) < sum(map(len, self.partitions)):
            self.calm = False
            self.step()
        self.calm = True
        for engine in self.engines:
            engine.confirm()
        self.client.delete(f"{self.settings.namespace}:lease")
        self.engines[0].release(dict(enumerate(self.position)))
        self.publish(self.engines[0], final=True)

    def log(self):
        stored = self.client.hgetall(f"{self.settings.namespace}:log")
        return [orjson.loads(stored[number][8:]) for number in sorted(stored, key=int)]


@pytest.mark.parametrize("seed", SEEDS)
def test_the_promises_hold_through_races_failures_and_restarts(
    redis_url, namespace, seed, monkeypatch
):
    chance = random.Random(seed)
    settings = Settings(redis_url=redis_url, namespace=namespace, **options(chance, seed))
    run = Run(settings, chance)
    for module in ("engine", "intake", "decisions.revisions"):
        clock = types.SimpleNamespace(time=lambda: run.now)
        monkeypatch.setattr(f"stream_pefhc.engine.{module}.time", clock)
    run.finish()
    records = [item for items in run.partitions for item in items if isinstance(item, Record)]
    assert len(run.outcomes) == len(records)
    log = run.log()
    assert len(log) <= settings.window_size + 1
    for at, (kind, id, *_) in enumerate(log):
        if kind == DELETION:
            assert not [e for e in log[:at] if e[0] == SENTENCE and id in (e[1], e[1][:-2])]
    window = run.engines[0]._replica.window
    for group, members in run.engines[0]._store.groups().items():
        if group >= run.engines[0]._replica.floor and settings.method == "default":
            assert window.stands(group) or not any(map(window.stands, members))
    for slot in run.engines[0]._replica.live().tolist():
        if window.facts["group"][slot] == 0 and window.facts["source"][slot] >= 0:
            assert (window.ids[slot], window.texts[slot]) in run.shown
    published = {id: group for id, group in run.groups.items() if not group["closed"]}
    assert published == {group["group"]: group for group in run.engines[0].groups()}
    published = {id: story for id, story in run.stories.items() if not story["closed"]}
    assert published == {story["story"]: story for story in run.engines[0].stories()}


def events_in_batches(engine, items, chance, longest):
    """A late pair whose text is deleted before upkeep comes round is rightly never given."""
    deleted = {item.id for item in items if isinstance(item, Deletion)}
    verdicts, unique, pairs, at = [], [], set(), 0
    while at < len(items):
        batch = items[at : at + chance.randint(1, longest)]
        events, at = engine.process(batch), at + len(batch)
        verdicts += events.verdicts
        unique += events.unique
        late = [
            pair
            for pair in engine.upkeep().pairs
            if deleted.isdisjoint(pair[side].partition("#")[0] for side in ("id", "match_id"))
        ]
        pairs |= {(p["id"], p["match_id"], p["route"], p["group"]) for p in events.pairs + late}
        engine.confirm()
    return verdicts, unique, pairs, engine.groups()


@pytest.mark.parametrize("seed", SEEDS)
def test_neither_cuts_nor_the_store_change_a_result(redis_url, namespace, seed):
    chance = random.Random(seed)
    settings = Settings(redis_url=redis_url, namespace=namespace, **options(chance, seed))
    items = stream(chance, 300)
    whole = events_in_batches(open_engine(settings), items, chance, 10**6)
    cut = events_in_batches(open_engine(settings, seed % 3 == 0), items, chance, 6)
    assert cut == whole
