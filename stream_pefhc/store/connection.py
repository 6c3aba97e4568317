"""A Redis client that follows a failover, and whose failures name the server and the remedy."""

import contextlib
import logging
import time
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote, urlsplit

import redis
from redis import exceptions
from redis.backoff import NoBackoff
from redis.connection import parse_url
from redis.retry import Retry
from redis.sentinel import MasterNotFoundError, Sentinel

from stream_pefhc.errors import SettingsError, StateError, UnavailableError
from stream_pefhc.store.base import DivergedError

_TIMEOUT = 10.0
_SENTINEL_TIMEOUT = 2.0
_SENTINEL_PORT = 26379
_REPLICA_SECONDS = 3
"""How long a write waits for the replicas. One that has been silent this long is not waited for."""
_PASSING = ("MISCONF", "BUSY", "MASTERDOWN", "NOREPLICAS")

logger = logging.getLogger(__name__)


def _options(url: str) -> dict[str, Any]:
    options: dict[str, Any] = {
        "protocol": 2,
        "socket_timeout": _TIMEOUT,
        "socket_connect_timeout": _TIMEOUT,
        "retry": Retry(NoBackoff(), 1),
    }
    options |= parse_url(url)  # type: ignore[no-untyped-call]
    if url.startswith("rediss:"):
        # Before version 6, redis-py takes a certificate for any host unless it is told not to.
        options.setdefault("ssl_check_hostname", options.get("ssl_cert_reqs") != "none")
    return options


def _through_sentinels(url: str) -> redis.Redis:
    """The URL is like redis+sentinel://user:password@host:port,host:port/master/db?option=value."""
    parts = urlsplit(url)
    account, _, hosts = parts.netloc.rpartition("@")
    master, _, database = parts.path.strip("/").partition("/")
    addresses = [urlsplit(f"//{host}") for host in hosts.split(",")]
    if not (master and all(address.hostname for address in addresses)):
        raise ValueError
    scheme = parts.scheme.removesuffix("+sentinel")
    options = _options(f"{scheme}://{account}@/{int(database or 0)}?{parts.query}")
    options["ssl"] = bool(options.pop("connection_class", None))
    sentinels = Sentinel(
        [(str(address.hostname), address.port or _SENTINEL_PORT) for address in addresses],
        sentinel_kwargs={
            **{name: value for name, value in options.items() if name.startswith("ssl")},
            "username": options.pop("sentinel_username", None),
            "password": options.pop("sentinel_password", None),
            "protocol": 2,
            "socket_timeout": _SENTINEL_TIMEOUT,
            "socket_connect_timeout": _SENTINEL_TIMEOUT,
            "retry": Retry(NoBackoff(), 0),
        },
    )
    client: redis.Redis = sentinels.master_for(unquote(master), **options)
    return client


class Connection:
    """No message of it holds a password."""

    def __init__(self, url: str) -> None:
        try:
            parts = urlsplit(url)
            if "@" in parts.path + parts.query + parts.fragment:
                raise ValueError
            place = parts.netloc.rpartition("@")[2]
            if parts.scheme.endswith("+sentinel"):
                self.client = _through_sentinels(url)
                self.name = f"Redis behind the Sentinels {place}{parts.path}"
            else:
                self.client = redis.Redis.from_pool(redis.ConnectionPool(**_options(url)))
                self.name = f"Redis at {place or parts.path}"
            # Unknown options in the query come to light only when a connection is made.
            pool = self.client.connection_pool
            pool.connection_class(**pool.connection_kwargs)
        except (ValueError, TypeError, exceptions.RedisError):
            raise SettingsError(
                "--redis-url (PEFHC_REDIS_URL) is not like redis://:password@host:6379/0 or "
                "redis+sentinel://:password@host:26379,host:26379/master/0, with rediss for TLS; "
                "percent-encode any / ? # or @ in the password"
            ) from None
        self._replicas, self._counted_at = 0, -float("inf")
        self._may_wait = True

    @contextlib.contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except (exceptions.AuthenticationError, exceptions.NoPermissionError):
            raise StateError(
                f"{self.name} refused the user or password: check PEFHC_REDIS_URL, and that the "
                "user may run INFO and scripts on the namespace's keys"
            ) from None
        except exceptions.OutOfMemoryError:
            raise UnavailableError(
                f"{self.name} is full: raise its maxmemory, or shrink --window or --window-size"
            ) from None
        except MasterNotFoundError:
            # Its own message can show the connection's options, passwords among them.
            raise UnavailableError(
                f"{self.name} has no master: if no failover is under way, check the Sentinels' "
                "addresses, the master's name and sentinel_password in PEFHC_REDIS_URL"
            ) from None
        except (exceptions.ConnectionError, exceptions.TimeoutError) as error:
            raise UnavailableError(
                f"{self.name} cannot be reached ({error}): start it, or set PEFHC_REDIS_URL"
            ) from None
        except exceptions.RedisError as error:
            code, _, cause = str(error).partition(" ")
            if code == "DIVERGED":
                raise DivergedError(cause) from None
            if code in _PASSING or isinstance(error, exceptions.ReadOnlyError):
                # After a failover, only a new connection finds the server that has taken over.
                self.client.connection_pool.disconnect()
                raise UnavailableError(f"{self.name} takes no writes for now: {error}") from None
            raise StateError(
                f"{self.name} refused a command ({error}). It must be Redis 7 or later, not in "
                "cluster mode, with no other program's keys under this --namespace"
            ) from None

    def await_replicas(self) -> None:
        """Returns once the replicas hold what has been written, so that a failover keeps it."""
        if self._may_wait and time.monotonic() - self._counted_at > _REPLICA_SECONDS:
            # A replica that has gone stays in the count until a write has missed it.
            self._replicas = max(self._replicas, self._count_replicas())
            self._counted_at = time.monotonic()
        if not (self._may_wait and self._replicas):
            return
        try:
            holding: Any = self.client.wait(self._replicas, _REPLICA_SECONDS * 1000)
        except exceptions.ResponseError as error:
            if isinstance(error, exceptions.NoPermissionError) or "unknown command" in str(error):
                logger.warning("%s refuses WAIT, so a failover can lose its last writes", self.name)
                self._may_wait = False
                return
            holding = 0
        if holding < self._replicas:
            self._require_same_master()

    def _require_same_master(self) -> None:
        """A replica that stops answering has either failed or been promoted."""
        before: Any = self.client.info("server")
        self.client.connection_pool.disconnect()
        after: Any = self.client.info()
        self._replicas = self._count_replicas()
        if after["role"] != "master" or after.get("run_id") != before.get("run_id"):
            raise UnavailableError(f"{self.name} has failed over to another server: try again")

    def _count_replicas(self) -> int:
        replication: Any = self.client.info("replication")
        replicas = (each for each in replication.values() if isinstance(each, dict))
        return sum(
            each.get("state") == "online" and each.get("lag", 0) < _REPLICA_SECONDS
            for each in replicas
        )

    def refuse_eviction(self) -> None:
        """Nothing that has an expiry time is needed, so the volatile policies do no harm."""
        policy = self.client.info("memory").get("maxmemory_policy", "")
        if policy.startswith("allkeys"):
            raise StateError(
                f"{self.name} has maxmemory-policy {policy}, which would drop parts of the "
                "window unnoticed: set it to noeviction"
            )
