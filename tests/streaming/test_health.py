import asyncio
import socket
from types import SimpleNamespace

import pytest

from stream_pefhc.errors import SettingsError, StateError, UnavailableError
from stream_pefhc.settings import Settings
from stream_pefhc.streaming import health as health_module
from stream_pefhc.streaming import web
from stream_pefhc.streaming.health import STALL_SECONDS, Health
from stream_pefhc.streaming.patience import Patience
from stream_pefhc.streaming.stats import Tally


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(health_module, "time", clock)
    return clock


@pytest.mark.parametrize(
    ("lag", "batches", "upkeep", "status"),
    [
        (0, False, True, "ok"),
        (9, True, True, "ok"),
        (9, False, True, "stalled"),
        (0, True, False, "stalled"),
    ],
)
def test_health_is_progress_or_nothing_to_do(clock, lag, batches, upkeep, status):
    health = Health(Patience(1))
    assert health.report()["status"] == "starting"
    health.measured([0], lag)
    clock.now += STALL_SECONDS + 1
    health.measured([0], lag)
    if batches:
        health.progressed()
    if upkeep:
        health.kept_up()
    assert health.report()["status"] == status


def test_a_worker_that_no_longer_hears_from_kafka_is_stalled(clock):
    health = Health(Patience(1))
    health.measured([0], 0)
    clock.now += STALL_SECONDS + 1
    health.kept_up()
    assert health.report()["status"] == "stalled"


def test_only_an_outage_is_tried_again():
    patience, causes = Patience(60), []
    failures = [StateError("final"), UnavailableError("down"), UnavailableError("down")]

    async def attempt():
        causes.append(patience.cause)
        raise failures.pop()

    with pytest.raises(StateError):
        asyncio.run(patience.insist(attempt))
    assert causes == [None, "down", "down"]
    assert patience.cause is None


def test_a_taken_port_is_passed_over_unless_it_was_asked_for(monkeypatch, caplog):
    async def serve(settings):
        async with web.serving(settings, Tally(), Health(Patience(1))):
            pass

    caplog.set_level("INFO")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        monkeypatch.setattr(web, "_DEFAULT_PORTS", [port, 0])
        asyncio.run(serve(Settings()))
        assert "serving http://127.0.0.1:" in caplog.text and f":{port}/" not in caplog.text
        with pytest.raises(SettingsError, match="--http-port"):
            asyncio.run(serve(Settings(http_port=port)))
