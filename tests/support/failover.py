"""A Redis master and its replica behind a Sentinel, for tests and the fault run."""

import contextlib

import redis

from tests.support.rig import wait_for
from tests.support.servers import HOST, Redis, Sentinel


def replicate(replica: Redis, master: Redis) -> None:
    """Returns once `replica` has caught up with `master`."""
    with redis.Redis.from_url(replica.url) as client, redis.Redis.from_url(master.url) as source:
        client.replicaof(HOST, master.port)
        wait_for(lambda: source.info("replication").get("slave0", {}).get("state") == "online")
        wait_for(lambda: client.info("replication")["master_link_status"] == "up")


class ReplicatedRedis:
    def __init__(self, stack: contextlib.ExitStack, password: str | None = None) -> None:
        self.master = stack.enter_context(Redis(password=password))
        self.replica = stack.enter_context(Redis(password=password))
        replicate(self.replica, self.master)
        own_password = password and password[::-1]
        sentinel = stack.enter_context(Sentinel(self.master, own_password))
        self.url, self._client = sentinel.url, redis.Redis(HOST, sentinel.port, 0, own_password)
        self._wait_for_replica()

    def _wait_for_replica(self) -> None:
        wait_for(
            lambda: any(
                each["flags"] == "slave" and each.get("master-link-status") == "ok"
                for each in self._client.sentinel_slaves("main")
            )
        )

    def _wait_for_promotion(self) -> None:
        wait_for(lambda: self._client.sentinel_master("main")["port"] == self.replica.port)
        self.master, self.replica = self.replica, self.master

    def hand_over(self) -> None:
        """A planned failover. The old master takes writes until the Sentinel has demoted it."""
        self._wait_for_replica()
        self._client.sentinel_failover("main")
        self._wait_for_promotion()

    def lose_the_master(self) -> None:
        """It is killed, and comes back as the replica once the Sentinel has replaced it."""
        self._wait_for_replica()
        self.master.kill()
        self._wait_for_promotion()
        self.replica.start()
        replicate(self.replica, self.master)
