"""A Redis client whose failures name the server and the remedy, and never a password."""

import contextlib
from collections.abc import Iterator
from urllib.parse import urlsplit

import redis
from redis import exceptions
from redis.backoff import NoBackoff
from redis.retry import Retry

from stream_pefhc.errors import SettingsError, StateError, UnavailableError
from stream_pefhc.store.base import DivergedError

_TIMEOUT = 10.0
_PASSING = ("MISCONF", "BUSY", "MASTERDOWN", "NOREPLICAS")


class Connection:
    def __init__(self, url: str) -> None:
        try:
            parts = urlsplit(url)
            if "@" in parts.path + parts.query + parts.fragment:
                raise ValueError
            self.client = redis.Redis.from_url(
                url,
                protocol=2,
                socket_timeout=_TIMEOUT,
                socket_connect_timeout=_TIMEOUT,
                retry=Retry(NoBackoff(), 1),
            )
            # Unknown options in the query come to light only when a connection is made.
            pool = self.client.connection_pool
            pool.connection_class(**pool.connection_kwargs)
        except (ValueError, TypeError, exceptions.RedisError):
            raise SettingsError(
                "--redis-url (PEFHC_REDIS_URL) is not like redis://:password@host:6379/0, or "
                "rediss:// for TLS; percent-encode any / ? # or @ in the password"
            ) from None
        self.name = f"Redis at {parts.netloc.rpartition('@')[2] or parts.path}"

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
        except (exceptions.ConnectionError, exceptions.TimeoutError) as error:
            raise UnavailableError(
                f"{self.name} cannot be reached ({error}): start it, or set PEFHC_REDIS_URL"
            ) from None
        except exceptions.RedisError as error:
            code, _, cause = str(error).partition(" ")
            if code == "DIVERGED":
                raise DivergedError(cause) from None
            if code in _PASSING or isinstance(error, exceptions.ReadOnlyError):
                raise UnavailableError(f"{self.name} takes no writes for now: {error}") from None
            raise StateError(
                f"{self.name} refused a command ({error}). It must be Redis 7 or later, not in "
                "cluster mode, with no other program's keys under this --namespace"
            ) from None

    def refuse_eviction(self) -> None:
        """Nothing that has an expiry time is needed, so the volatile policies do no harm."""
        policy = self.client.info("memory").get("maxmemory_policy", "")
        if policy.startswith("allkeys"):
            raise StateError(
                f"{self.name} has maxmemory-policy {policy}, which would drop parts of the "
                "window unnoticed: set it to noeviction"
            )
