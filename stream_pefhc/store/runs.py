"""The runs on a state in Redis, and the signs of life that tell a slow run from a dead one."""

import contextlib
import secrets
import threading
import time
import weakref
from collections.abc import Callable, Sequence
from typing import Any

import redis

from stream_pefhc.store.connection import Connection

BEAT_SECONDS = 0.25
LIFE_MILLISECONDS = 4000
"""A run that has been silent this long has failed. If it was only paused, some news comes twice."""
_LOST_CONNECTION = redis.RedisError, OSError, ValueError


class Runs:
    def __init__(self, url: str, namespace: str, call: Callable[[str, object], Any]) -> None:
        """`call` carries out an operation of the store's script."""
        self._url, self._alive, self._call = url, f"{namespace}:run:alive:", call
        self._client: redis.Redis | None = None
        self._run: str | None = None
        self._untold = False
        self._given_up: set[str] = set()

    def begin(self) -> None:
        self._run = secrets.token_hex(8)
        if self._client is None:
            # A client of its own, since waiting for replicas goes by a connection's last write.
            self._client = Connection(self._url).client
            threading.Thread(target=_beat, args=[weakref.ref(self)], daemon=True).start()

    def owner(self) -> dict[str, Any]:
        """The arguments that make an append this run's."""
        self._untold = self._run is not None
        return {"run": self._run, "life": LIFE_MILLISECONDS} if self._run else {}

    def tell(self, notices: Sequence[int]) -> None:
        if notices or self._untold:
            self._call("tell", {"notices": notices} | ({"run": self._run} if self._untold else {}))
            self._untold = False

    def end(self) -> None:
        run, self._run = self._run, None
        if self._untold and run and self._client:
            self._untold = False
            self._given_up.add(run)
            with contextlib.suppress(*_LOST_CONNECTION):
                self._client.delete(self._alive + run)

    def failed(self, wait: bool) -> dict[str, list[range]]:
        """To `wait` is to watch each other run until it gives a sign of life, or has none left."""
        runs = self._read()
        silent = {run: expiry for run, (expiry, _) in runs.items() if wait and expiry > 0}
        while silent:
            time.sleep(BEAT_SECONDS / 4)
            runs = self._read()
            silent = {run: at for run, at in silent.items() if run in runs and runs[run][0] == at}
        self._given_up &= runs.keys()
        return {run: _spans(untold) for run, (expiry, untold) in runs.items() if expiry < 0}

    def drop(self, run: str) -> None:
        self._call("tell", {"notices": [], "run": run})

    def beat(self) -> bool:
        """Give whether the store is still open. An outage is reported by the run's own calls."""
        client, run = self._client, self._run
        if client and run and self._untold:
            with contextlib.suppress(*_LOST_CONNECTION):
                client.pexpire(self._alive + run, LIFE_MILLISECONDS)
        return client is not None

    def close(self) -> None:
        self.end()
        if client := self._client:
            self._client = None
            client.close()

    def _read(self) -> dict[str, tuple[int, bytes]]:
        rows = self._call("runs", dict.fromkeys(self._given_up, True))
        others = (row for row in rows if row[0].decode() != self._run)
        return {run.decode(): (expiry, untold) for run, expiry, untold in others}


def _beat(runs: "weakref.ref[Runs]") -> None:
    while (alive := runs()) and alive.beat():
        del alive  # so that a store which nobody closed can be collected
        time.sleep(BEAT_SECONDS)


def _spans(untold: bytes) -> list[range]:
    """From starts and stops in turn. Spans that meet are joined."""
    edges = list(map(int, untold.split()))
    edges = sorted(set(edges[::2]) ^ set(edges[1::2]))
    return list(map(range, edges[::2], edges[1::2]))
