"""Failovers and TLS, on real servers."""

import contextlib
import signal

import pytest
import redis

from stream_pefhc.engine.opening import open_engine
from stream_pefhc.errors import SettingsError, UnavailableError
from stream_pefhc.records.items import Record
from stream_pefhc.settings import Settings
from stream_pefhc.store import connection
from stream_pefhc.store.connection import Connection
from tests.feeds import OTHER, STORY
from tests.support.failover import ReplicatedRedis, replicate
from tests.support.rig import Relay
from tests.support.servers import HOST


def status(engine, id, text):
    return engine.process([Record(id, text)]).verdicts[0]["status"]


def test_a_demoted_server_is_left_for_the_one_that_its_name_now_leads_to(own_redis):
    old, new = own_redis(), own_redis()
    replicate(new, old)
    with contextlib.closing(Relay(old.port)) as name:
        engine = open_engine(Settings(redis_url=f"redis://{HOST}:{name.port}"), True)
        assert status(engine, "a", STORY) == "new"
        redis.Redis.from_url(new.url).replicaof("no", "one")
        replicate(old, new)
        name.target = new.port
        with pytest.raises(UnavailableError, match="takes no writes"):
            status(engine, "b", STORY)
        assert status(engine, "b", STORY) == "duplicate"


@pytest.mark.usefixtures("redis_url")
def test_no_verdict_rests_on_a_write_to_a_master_that_has_been_replaced():
    with contextlib.ExitStack() as stack:
        servers = ReplicatedRedis(stack, password="s3cret")
        engine = open_engine(Settings(redis_url=servers.url), True)
        assert status(engine, "a", STORY) == "new"
        servers.hand_over()
        with pytest.raises(UnavailableError, match=r"failed over|no writes") as refusal:
            status(engine, "b", OTHER)
        assert "s3cret" not in str(refusal.value) and "terc3s" not in str(refusal.value)
        assert status(engine, "b", OTHER) == "new"
        assert status(engine, "c", STORY) == status(engine, "d", OTHER) == "duplicate"
        with pytest.raises(UnavailableError, match="has no master") as refusal:
            open_engine(Settings(redis_url=servers.url + "-wrong"), True)
        assert "terc3s" not in str(refusal.value)


@pytest.mark.parametrize("trouble", ["the replica dies", "WAIT is not allowed"])
def test_a_master_is_used_without_its_replica(own_redis, monkeypatch, trouble):
    monkeypatch.setattr(connection, "_REPLICA_SECONDS", 2)
    master, replica = own_redis(), own_redis()
    replicate(replica, master)
    engine = open_engine(Settings(redis_url=master.url), True)
    assert status(engine, "a", STORY) == "new"
    if trouble == "the replica dies":
        replica.stop(signal.SIGKILL)
    else:
        redis.Redis.from_url(master.url).execute_command("ACL SETUSER default -wait")
    assert status(engine, "b", STORY) == status(engine, "c", STORY) == "duplicate"


def test_a_certificate_for_another_host_is_refused(own_redis):
    url = own_redis(tls=True).url
    assert Connection(url).client.ping()
    other = Connection(url.replace(HOST, "localhost"))
    assert other.client.connection_pool.connection_kwargs["ssl_check_hostname"]
    with pytest.raises(UnavailableError, match="Hostname mismatch"), other.explained():
        other.client.ping()


@pytest.mark.parametrize("rest", ["h:26379", "h:x/main", "/main", "h/main/x", "h/main?what=1"])
def test_a_malformed_sentinel_url_is_refused_without_its_password(rest):
    with pytest.raises(SettingsError, match="sentinel://") as refusal:
        Connection(f"redis+sentinel://:s3cret@{rest}")
    assert "s3cret" not in str(refusal.value)
