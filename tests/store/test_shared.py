"""Several engines on one real Redis."""

import dataclasses
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import redis

from stream_pefhc.engine.engine import Engine
from stream_pefhc.engine.opening import adopt, open_engine, shape_of
from stream_pefhc.errors import SettingsError, StateError, UnavailableError
from stream_pefhc.records.items import Deletion, Origin, Record
from stream_pefhc.settings import Settings
from stream_pefhc.store.shared import RedisStore
from tests.feeds import HOUR, OTHER, REWORDED, START, STORY, feed, filler


@pytest.fixture
def settings(redis_url, namespace):
    return Settings(redis_url=redis_url, namespace=namespace)


@pytest.fixture
def client(redis_url):
    return redis.Redis.from_url(redis_url)


def contents(client, namespace):
    readers = {
        b"hash": client.hgetall,
        b"zset": lambda key: client.zrange(key, 0, -1),
        b"list": lambda key: client.lrange(key, 0, -1),
        b"string": client.get,
    }
    return {key: readers[client.type(key)](key) for key in client.scan_iter(f"{namespace}:*")}


def verdicts(engine, *items):
    return engine.process(items).verdicts


def failing_once(settings, operation, after):
    """An engine whose connection breaks at one step, before or after Redis has carried it out."""
    store = RedisStore(settings.redis_url, settings.namespace, shape_of(settings))
    real = getattr(store, operation)

    def fail(*arguments):
        setattr(store, operation, real)
        if after:
            real(*arguments)
        raise UnavailableError("the connection broke")

    setattr(store, operation, fail)
    return Engine(settings, store)


def test_a_restart_picks_up_the_window(settings):
    verdicts(open_engine(settings, True), Record("a", STORY))
    assert verdicts(open_engine(settings, True), Record("b", REWORDED))[0]["duplicate_of"] == "a"


def test_namespaces_do_not_meet(settings):
    verdicts(open_engine(settings, True), Record("a", STORY))
    apart = dataclasses.replace(settings, namespace=settings.namespace + "2")
    assert verdicts(open_engine(apart, True), Record("b", STORY))[0]["status"] == "new"


def test_verb_clusters_hold_fuzzy_memberships(settings, client):
    texts = ["Mayor resigns and leaves the city", "Weather in Oslo"]
    verdicts(open_engine(settings, True), *(Record(text, text) for text in texts))
    clusters = {
        label.decode(): client.zrange(f"{settings.namespace}:verb:{label.decode()}", 0, -1)
        for label in client.zrange(f"{settings.namespace}:verbs", 0, -1)
    }
    assert clusters.pop("NO_VERB") == [b"1:1"]
    assert list(clusters.values()) == [[b"0:0.5"], [b"0:0.5"]]


def test_engines_that_race_make_one_new_verdict_a_story(settings):
    stories = list({record.text: record for record in feed(600) if "buys" in record.text})
    engines = [open_engine(settings, True) for _ in range(3)]

    def work(number):
        records = [Record(f"{number}/{n}", text) for n, text in enumerate(stories)]
        return [
            v
            for at in range(0, len(records), 4)
            for v in verdicts(engines[number], *records[at : at + 4])
        ]

    with ThreadPoolExecutor(3) as pool:
        for told in zip(*pool.map(work, range(3)), strict=True):
            (first,) = [verdict["id"] for verdict in told if verdict["status"] == "new"]
            assert {verdict["group"] for verdict in told} == {first}


def test_nobody_waits_for_an_engine_that_died_before_deciding(settings):
    copies = [Record(f"a{n}", STORY) for n in range(300)]
    with pytest.raises(UnavailableError):
        failing_once(settings, "commit", after=False).process(copies)
    survivor = open_engine(settings, True)
    assert verdicts(survivor, Record("b", REWORDED))[0]["group"] == "a0"
    assert survivor.process(copies).unique == copies[:1]


@pytest.mark.parametrize("after", [False, True])
@pytest.mark.parametrize("operation", ["append", "commit", "erase", "publish"])
@pytest.mark.parametrize("same_engine", [False, True])
def test_a_call_that_failed_at_any_step_can_be_repeated(settings, operation, after, same_engine):
    settings = dataclasses.replace(settings, regroup_every=30)
    items = [Deletion("gone"), Record("gone", OTHER), *feed(60)]
    origins = [Origin(0, offset, START) for offset in range(len(items))]
    engine = failing_once(settings, operation, after)
    with pytest.raises(UnavailableError):
        engine.process(items, origins)
    engine = engine if same_engine else open_engine(settings, True)
    assert engine.process(items, origins) == open_engine(settings).process(items, origins)


def test_the_first_stored_decision_stands_when_models_differ(settings):
    strict = failing_once(dataclasses.replace(settings, threshold=1.0), "commit", after=False)
    records = [Record("a", STORY), Record("b", REWORDED)]
    with pytest.raises(UnavailableError):
        strict.process(records)
    first = open_engine(settings, True).process(records).verdicts
    assert first[1]["status"] == "duplicate"
    assert strict.process(records).verdicts == first


def test_a_delete_removes_every_version_from_redis_and_from_other_engines(settings, client):
    one, other = open_engine(settings, True), open_engine(settings, True)
    verdicts(one, Record("a", OTHER), Record("a", STORY), Record("a", STORY))
    other.sync()
    verdicts(one, Deletion("a"), Deletion("b"), Record("b", REWORDED))
    stored = str(contents(client, settings.namespace)).lower()
    assert not any(word in stored for word in ("ferry", "wheat", "approve"))
    assert other.ask([Record("q", STORY)]).pairs == []


@pytest.mark.parametrize("id", ["meta", "x:log", "*", "0", "a\r\nFLUSHALL", '"]', "\\u0000", "😀"])
def test_an_id_is_only_ever_a_value(settings, client, id):
    verdicts(open_engine(settings, True), Record(id, STORY), Record("b", STORY))
    engine = open_engine(settings, True)
    assert verdicts(engine, Record("b", STORY), Deletion("b"))[0]["group"] == id
    assert engine.figures()["window_size"] == 1


def test_redis_levels_off_and_keeps_what_may_be_replayed(settings, client):
    engine = open_engine(settings, True)

    def size():
        engine.upkeep()
        engine.confirm()
        return len(str(contents(client, settings.namespace)))

    records = feed(3000, step=HOUR)
    for at in range(0, 3000, 100):
        engine.process(records[at : at + 100], [Origin(0, at + n, START) for n in range(100)])
    held = size()
    assert client.hlen(f"{settings.namespace}:log") == 3000
    engine.release({0: 3000})
    assert size() < held / 20
    assert client.hlen(f"{settings.namespace}:log") == engine.figures()["window_size"] < 60


def test_a_holder_paused_past_its_lease_publishes_nothing(settings):
    stores = [
        RedisStore(settings.redis_url, settings.namespace, shape_of(settings), lease=0.05)
        for _ in range(2)
    ]
    paused, successor = (Engine(settings, store) for store in stores)
    verdicts(paused, Record("a", STORY), Record("b", STORY))
    stale = paused.upkeep().groups
    time.sleep(0.1)
    verdicts(successor, Record("c", STORY))
    assert successor.upkeep(idle=True).groups[0]["size"] == 3
    successor.confirm()
    assert not stores[0].publish(stores[0].regrouped()._replace(number=9), [])
    paused.confirm()
    assert (stale[0]["size"], successor.upkeep().groups[0]["size"]) == (2, 3)


def test_a_guest_leaves_group_events_to_the_workers(settings):
    worker, guest = open_engine(settings, True), open_engine(settings, True, guest=True)
    worker.upkeep()
    worker.confirm()
    verdicts(guest, Record("a", STORY), Record("b", STORY))
    assert guest.upkeep(final=True).groups == []
    assert len(worker.upkeep().groups) == 1


def test_an_empty_redis_is_noticed_and_not_judged_around(own_redis, caplog):
    settings = Settings(redis_url=own_redis().url)
    engine = open_engine(settings, True)
    verdicts(engine, Record("a", STORY))
    redis.Redis.from_url(settings.redis_url).flushall()
    assert verdicts(engine, Record("b", REWORDED))[0]["status"] == "new"
    assert "empty" in caplog.text


@pytest.mark.parametrize("written_since", [0, 50])
def test_a_redis_that_is_behind_is_noticed(settings, client, caplog, written_since):
    engine = open_engine(settings, True)
    verdicts(engine, Record("a", STORY))
    backup = {key: client.dump(key) for key in client.scan_iter(f"{settings.namespace}:*")}
    verdicts(engine, Record("lost", OTHER))
    client.delete(*client.scan_iter(f"{settings.namespace}:*"))
    for key, value in backup.items():
        client.restore(key, 0, value)
    newcomer = open_engine(settings, True)
    for record in filler(written_since, time.time()):
        verdicts(newcomer, record)
    found = verdicts(engine, Record("b", REWORDED), Record("c", OTHER))
    assert [verdict["status"] for verdict in found] == ["duplicate", "new"]
    assert "without its latest writes" in caplog.text


def test_a_full_redis_stores_nothing_by_halves(own_redis):
    settings = Settings(redis_url=own_redis().url)
    engine, client = open_engine(settings, True), redis.Redis.from_url(settings.redis_url)
    client.config_set("maxmemory", 1)
    with pytest.raises(UnavailableError, match="is full"):
        verdicts(engine, Record("a", STORY))
    client.config_set("maxmemory", 0)
    assert engine.process([Record("a", STORY), Record("b", STORY)]).unique == [Record("a", STORY)]


def test_an_evicting_redis_is_refused(own_redis):
    url = own_redis().url
    redis.Redis.from_url(url).config_set("maxmemory-policy", "allkeys-lru")
    with pytest.raises(StateError, match="noeviction"):
        open_engine(Settings(redis_url=url), True)


def test_other_settings_are_refused_until_adopted(settings, client):
    running = open_engine(settings, True)
    verdicts(running, Record("a", STORY))
    changed = dataclasses.replace(settings, senses="lesk", window=HOUR)
    with pytest.raises(StateError, match=r"senses first \(here: lesk\).*pefhc adopt"):
        open_engine(changed, True)
    assert adopt(changed) == 1 == client.zcard(f"{settings.namespace}:verbs")
    assert verdicts(open_engine(changed, True), Record("b", REWORDED))[0]["group"] == "a"
    assert open_engine(settings, True, follow=True).settings.window == HOUR
    with pytest.raises(StateError):
        running.sync()


def test_a_later_format_is_refused(settings, client):
    open_engine(settings, True)
    client.hset(f"{settings.namespace}:meta", "format", 3)
    with pytest.raises(StateError, match=r"format 3.*upgrade"):
        open_engine(settings, True)


@pytest.mark.parametrize(
    "url",
    ["redis://:hunter2/x@127.0.0.1", "redis://:hunter2#@127.0.0.1", "hunter2", "redis://:hunter2"],
)
def test_a_malformed_url_is_not_echoed(url):
    with pytest.raises(SettingsError) as caught:
        RedisStore(url, "pefhc", {})
    assert "hunter2" not in str(caught.value)


def test_a_restart_does_not_put_a_closed_group_over_the_edit_that_took_its_id(settings):
    texts = [("a", OTHER), ("b", OTHER), ("a", STORY), ("c", STORY)]
    verdicts(open_engine(settings, True), *(Record(*each) for each in texts))
    for _ in range(2):
        engine = open_engine(settings, True)
        assert engine.upkeep().groups[-1]["representative"]["text"] == STORY
        engine.confirm()


def test_events_that_a_failed_upkeep_never_gave_are_not_confirmed(settings):
    engine = failing_once(settings, "roots", after=False)
    verdicts(engine, Record("a", STORY), Record("b", STORY))
    with pytest.raises(UnavailableError):
        engine.upkeep()
    engine.confirm()
    assert [group["size"] for group in engine.upkeep().groups] == [2]


def test_closing_frees_the_lease_and_confirms_nothing(settings):
    engine = open_engine(settings, True)
    verdicts(engine, Record("a", STORY), Record("b", STORY))
    groups = engine.upkeep().groups
    engine.close()
    assert open_engine(settings, True).upkeep().groups == groups != []


def test_a_full_redis_can_be_given_a_smaller_window_to_make_room(own_redis):
    settings = Settings(redis_url=own_redis().url)
    client = redis.Redis.from_url(settings.redis_url)
    verdicts(open_engine(settings, True), *filler(100))
    client.config_set("maxmemory", 1)
    smaller = dataclasses.replace(settings, window_size=9)
    adopt(smaller)
    engine = open_engine(smaller, True)
    engine.upkeep(idle=True)
    engine.confirm()
    assert client.hlen("pefhc:log") == 10


def test_an_engine_counts_only_its_own_late_records(settings):
    verdicts(open_engine(settings, True), *filler(200, step=HOUR), Record("a", STORY, START))
    assert open_engine(settings, True).late == 0


def engines_that_differ_on_the_edge(settings):
    """As a newcomer and a veteran may, since their clocks have heard different times."""
    shape = shape_of(settings)
    return [
        Engine(
            dataclasses.replace(settings, window_size=size),
            RedisStore(settings.redis_url, settings.namespace, shape),
        )
        for size in (3, 9)
    ]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("earlier", [Record("a", STORY), Deletion("a")])
def test_a_replay_keeps_its_outcome_when_engines_differ_on_the_edge(
    settings, earlier, order, monkeypatch
):
    owner, heir = engines_that_differ_on_the_edge(settings)[::order]
    verdicts(owner, Record("z", STORY), earlier, *filler(5))
    delivery = [Record("a", STORY)], [Origin(0, 0, time.time())]
    with monkeypatch.context() as patch:
        patch.setattr(owner._store, "erase", lambda *_: None)  # the heir reads the entry before it
        first = owner.process(*delivery)
    for again in (heir.process(*delivery), open_engine(settings, True).process(*delivery)):
        assert (again.verdicts, again.rejected) == (first.verdicts, first.rejected)


def test_a_closed_group_is_not_opened_again_by_an_engine_that_sees_further_back(settings):
    short, long = engines_that_differ_on_the_edge(settings)
    records = [Record("a", STORY), Record("b", STORY), *filler(5)]
    short.process(records, [Origin(0, n, time.time()) for n in range(7)])
    assert [group["closed"] for group in short.upkeep().groups] == [True]
    short.confirm()
    verdicts(long, Deletion("b"))
    assert [group["closed"] for group in long.upkeep().groups] == [True]
    assert long.groups() == []


def test_an_analysis_that_is_handed_over_changes_no_result_and_goes_with_a_delete(settings, client):
    records = feed(400)
    engines = [open_engine(settings, True) for _ in range(2)]
    turns = (verdicts(engines[at // 50 % 2], *records[at : at + 50]) for at in range(0, 400, 50))
    assert sum(turns, []) == verdicts(open_engine(settings), *records)  # noqa: RUF017
    verdicts(engines[0], Record("a", STORY, START), *filler(20))
    assert "ferry" in str(
        [client.hgetall(k) for k in client.keys(f"{settings.namespace}:analysis:*")]
    )
    verdicts(engines[1], Deletion("a"))
    assert "ferry" not in str(contents(client, settings.namespace))


def test_a_group_closes_even_if_its_first_record_is_deleted_as_it_expires(settings, monkeypatch):
    small = dataclasses.replace(settings, window_size=3)
    publisher, other = open_engine(small, True), open_engine(small, True)
    verdicts(publisher, Record("a", STORY), Record("b", STORY))
    assert not publisher.upkeep().groups[0]["closed"]
    publisher.confirm()
    verdicts(publisher, *filler(5))
    outbox = publisher._store.outbox

    def overtaken(*arguments):
        taken = outbox(*arguments)
        other.forget([Deletion("a")])
        publisher._store.refresh()
        return taken

    monkeypatch.setattr(publisher._store, "outbox", overtaken)
    assert [group["closed"] for group in publisher.upkeep().groups] == [True]


def test_a_record_that_is_decided_after_its_group_was_orphaned_is_released(settings):
    slow, quick = failing_once(settings, "commit", after=False), open_engine(settings, True)
    quick.process([Record("a", STORY)], [Origin(0, 0, time.time())])
    late = [Record("b", REWORDED, original=b"as it came")], [Origin(1, 0, time.time())]
    with pytest.raises(UnavailableError):
        slow.process(*late)
    quick.process([Deletion("a")], [Origin(0, 1, time.time())])
    slow.process(*late)
    assert [record.original for record in quick.upkeep().unique] == [b"as it came"]


def test_a_hidden_records_original_goes_with_its_delete(settings, client):
    engine = open_engine(settings, True)
    verdicts(engine, *(Record(id, STORY, original=b"private") for id in "abc"), Deletion("a"))
    assert "private" in str(contents(client, settings.namespace))
    verdicts(engine, Deletion("b"), Deletion("c"))
    assert "private" not in str(contents(client, settings.namespace))


def test_a_correction_outlasts_a_restart_and_a_replay(settings):
    batch = [Record("a", STORY), Record("b", REWORDED)], [Origin(0, n, START) for n in range(2)]
    open_engine(settings, True).process(*batch)
    open_engine(settings, True, follow=True).correct("b", None)
    engine = open_engine(settings, True)
    assert [record.id for record in engine.upkeep(final=True).unique] == ["b"]
    assert engine.process(*batch).verdicts[1]["revised"] == "corrected"


def test_aliases_shape_the_state_and_a_follower_takes_them_from_there(settings, tmp_path):
    (tmp_path / "names.txt").write_text("Oslo = Zorvia")
    named = dataclasses.replace(settings, aliases=str(tmp_path / "names.txt"))
    verdicts(open_engine(named, True), Record("a", STORY))
    with pytest.raises(StateError, match=r"other --aliases.*pefhc adopt"):
        open_engine(settings, True)
    asked = [Record("q", STORY.replace("Oslo", "Zorvia"))]
    assert open_engine(settings, True, follow=True).ask(asked).verdicts[0]["group"] == "a"
    adopt(settings)
    assert open_engine(settings, True).ask(asked).verdicts[0]["group"] == "q"
