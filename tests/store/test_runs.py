"""A record hides others only once its reader has been told of it."""

import contextlib
import time

import pytest

from stream_pefhc import Deduplicator
from stream_pefhc.engine.delivery import Delivery
from stream_pefhc.engine.opening import open_engine
from stream_pefhc.errors import UnavailableError
from stream_pefhc.records.items import Record
from stream_pefhc.settings import Settings
from stream_pefhc.store import runs
from tests.feeds import OTHER, REWORDED, STORY


@pytest.fixture
def start(redis_url, namespace):
    settings = Settings(redis_url=redis_url, namespace=namespace)
    return lambda: Delivery(open_engine(settings, True, guest=True))


def shown(delivery, *records):
    with delivery:
        return [record.id for record in delivery.send(records).unique]


def test_a_run_that_was_killed_a_moment_ago_hides_nothing(start, monkeypatch):
    monkeypatch.setattr(runs, "LIFE_MILLISECONDS", 300)
    killed = start().__enter__()
    killed.send([Record("a", STORY)])
    killed._engine._store._runs._client = None  # its heartbeat stops
    assert shown(start(), Record("b", REWORDED)) == ["b"]


def test_a_slow_run_hides_its_duplicates_until_it_fails(start):
    written = []
    with contextlib.suppress(OSError), start() as slow:
        slow.send([Record("a", STORY)])
        assert shown(start(), Record("b", REWORDED)) == []
        raise OSError
    later = Delivery(start()._engine, written.append)
    with later:
        later.finish()
    assert [record.id for events in written for record in events.unique] == ["b"]


def test_what_was_told_before_a_failure_stays_told(start):
    with contextlib.suppress(OSError), start() as run:
        run.send([Record("a", STORY)])
        run.tell()
        run.send([Record("b", OTHER)])
        raise OSError
    assert shown(start(), Record("a", STORY), Record("b", OTHER)) == ["b"]


def test_a_call_that_failed_is_not_hidden_by_itself_when_repeated(
    redis_url, namespace, monkeypatch
):
    def fail(*_):
        raise UnavailableError("the connection broke")

    with Deduplicator(redis_url=redis_url, namespace=namespace) as window:
        with monkeypatch.context() as patch, pytest.raises(UnavailableError):
            patch.setattr(window._engine._store, "commit", fail)
            window.add(STORY, time=time.time())
        assert [window.add(STORY).status for _ in range(2)] == ["new", "duplicate"]
