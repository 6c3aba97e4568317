"""Real worker processes and the means to trouble and audit them, for tests and benchmarks."""

import asyncio
import contextlib
import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
import urllib.error
import urllib.request
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Self

import orjson
from aiokafka import AIOKafkaProducer
from aiokafka.admin import AIOKafkaAdminClient, NewTopic
from prometheus_client.parser import text_string_to_metric_families

from stream_pefhc.records.limits import MAX_MESSAGE
from stream_pefhc.settings import load_settings
from stream_pefhc.streaming.connection import connect, group_name
from stream_pefhc.streaming.reading import read_topics
from stream_pefhc.streaming.topics import Kind, create_topics, topic_name
from tests.support.servers import HOST, free_port

PEFHC = (sys.executable, "-m", "stream_pefhc")


def wait_for(condition: Callable[[], Any], seconds: float = 60, pause: float = 0.1) -> Any:
    """The first true value that `condition` gives."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"still false after {seconds} s: {condition}")
        time.sleep(pause)
    return value


class WorkerProcess:
    def __init__(self, environment: Mapping[str, str], command: Sequence[str]) -> None:
        self.port = free_port()
        self._log = tempfile.TemporaryFile("a+b")  # noqa: SIM115 (read after the process ends)
        self.process = subprocess.Popen(
            command,
            env={"PEFHC_HTTP_PORT": str(self.port), **environment},
            stdin=subprocess.DEVNULL,
            stdout=self._log,
            stderr=self._log,
        )

    @property
    def log(self) -> str:
        self._log.seek(0)
        return self._log.read().decode(errors="replace")

    @property
    def alive(self) -> bool:
        return self.process.poll() is None

    def get(self, path: str) -> tuple[int, str]:
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with opener.open(f"http://{HOST}:{self.port}{path}", timeout=10) as response:
                return response.status, response.read().decode()
        except urllib.error.HTTPError as response:
            return response.code, response.read().decode()

    def metrics(self) -> dict[str, float]:
        families = text_string_to_metric_families(self.get("/metrics")[1])
        return {sample.name: sample.value for family in families for sample in family.samples}

    def health(self) -> dict[str, Any]:
        if not self.alive:
            raise ChildProcessError(f"the worker ended with {self.process.returncode}:\n{self.log}")
        try:
            return orjson.loads(self.get("/health")[1])
        except OSError:
            return {"status": "starting", "partitions": []}

    def wait_until_ready(self) -> Self:
        """Long enough for a first run to compile."""
        wait_for(lambda: self.health()["status"] == "ok", seconds=300)
        return self

    def stop(self, how: signal.Signals = signal.SIGTERM) -> int:
        self.process.send_signal(how)
        return self.process.wait(60)


class Stream:
    """One namespace. `variables` are settings by their field names."""

    def __init__(self, **variables: object) -> None:
        self.variables = variables
        self.settings = load_settings({}, self.environment())
        self.workers: list[WorkerProcess] = []

    def environment(self, **changes: object) -> dict[str, str]:
        ours = {f"PEFHC_{k.upper()}": str(v) for k, v in (self.variables | changes).items()}
        return {k: v for k, v in os.environ.items() if not k.startswith("PEFHC_")} | ours

    def run(self, *words: object, input: str = "", **changes: object) -> Any:
        """A finished `pefhc` command."""
        command, environment = [*PEFHC, *map(str, words)], self.environment(**changes)
        return subprocess.run(
            command, env=environment, input=input, capture_output=True, text=True, timeout=900
        )

    def start(
        self, command: Sequence[str] = (*PEFHC, "worker"), **changes: object
    ) -> WorkerProcess:
        self.workers.append(WorkerProcess(self.environment(**changes), command))
        return self.workers[-1]

    def wait_until_shared(self, *workers: WorkerProcess) -> None:
        """Until these workers hold all partitions, and each holds some."""

        def shared() -> bool:
            held = [worker.health()["partitions"] for worker in workers]
            everything = sorted(partition for some in held for partition in some)
            return all(held) and everything == list(range(self.settings.partitions))

        wait_for(shared, seconds=300)

    def send(self, messages: Iterable[tuple[Any, ...]], topic: str = "", **options: Any) -> None:
        """Each message is a value, then optionally its key, partition, time and headers."""

        async def send_all() -> None:
            if not topic:
                await create_topics(self.settings)
            to = topic or topic_name(self.settings, "sentences")
            options.update(max_request_size=MAX_MESSAGE, enable_idempotence=True)
            async with connect(AIOKafkaProducer, self.settings, **options) as producer:
                await asyncio.gather(*[await producer.send(to, *m) for m in messages])

        asyncio.run(send_all())

    def messages(self, kind: Kind) -> list[Any]:
        async def read_all() -> list[Any]:
            batches = read_topics(self.settings, [topic_name(self.settings, kind)])
            return [message async for batch in batches for message in batch]

        return asyncio.run(read_all())

    def events(self, kind: Kind) -> list[Any]:
        return [orjson.loads(message.value) for message in self.messages(kind)]

    def versions(self, kind: Kind) -> dict[str, set[bytes]]:
        """The different values under each key: one, unless an event changed when sent again."""
        found = defaultdict(set)
        for message in self.messages(kind):
            found[message.key.decode()].add(message.value)
        return dict(found)

    def committed(self) -> int:
        """The number of input messages that will not be read again."""
        group = group_name(self.settings)
        offsets = self.administer(lambda admin: admin.list_consumer_group_offsets(group))
        return sum(max(0, committed.offset) for committed in offsets.values())

    def administer(self, call: Callable[[AIOKafkaAdminClient], Awaitable[Any]]) -> Any:
        async def connected() -> Any:
            async with connect(AIOKafkaAdminClient, self.settings) as admin:
                return await call(admin)

        return asyncio.run(connected())

    def create(self, *topics: str, partitions: int = 1) -> None:
        wanted = [NewTopic(topic, partitions, 1) for topic in topics]
        self.administer(lambda admin: admin.create_topics(wanted))

    def audit(self, ids: Iterable[str]) -> dict[str, int]:
        """Counts of each broken promise, for records whose texts were not edited or deleted."""
        versions = self.versions("verdicts")
        verdicts = {
            id: [orjson.loads(value) for value in values] for id, values in versions.items()
        }
        every = [verdict for some in verdicts.values() for verdict in some]
        new = {verdict["id"] for verdict in every if verdict["status"] == "new"}
        pairs = self.versions("pairs")
        paired = {tuple(orjson.loads(key)) for key in pairs}
        duplicates = [verdict for verdict in every if verdict["status"] == "duplicate"]
        return {
            "lost": len(set(ids).difference(verdicts)),
            "two verdicts": sum(len(values) > 1 for values in versions.values()),
            "duplicates of themselves": sum(
                v["id"] in (v["duplicate_of"], v["group"]) for v in duplicates
            ),
            "new but not in unique": len(new.difference(self.versions("unique"))),
            "duplicates without their pair": sum(
                # A record that is only covered by another is not its paraphrase.
                v["relation"] == "same" and (v["duplicate_of"], v["id"]) not in paired
                for v in duplicates
            ),
            "pairs that changed": sum(len(values) > 1 for values in pairs.values()),
            "pairs in both orders": sum((b, a) in paired for a, b in paired),
        }

    def close(self) -> None:
        for worker in self.workers:
            worker.stop(signal.SIGKILL)


class Relay:
    """A port that forwards to another, and whose connections can be dropped."""

    def __init__(self, port: int) -> None:
        self.target = port
        """Where new connections go, as with a host name that is pointed at another server."""
        self._listener = socket.create_server((HOST, 0))
        self.port = self._listener.getsockname()[1]
        self._sockets: set[socket.socket] = set()
        self._deaf = False
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self) -> None:
        with contextlib.suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                try:
                    server = socket.create_connection((HOST, self.target))
                except OSError:
                    client.close()
                    continue
                for ends in ((client, server, False), (server, client, True)):
                    threading.Thread(target=self._copy, args=ends, daemon=True).start()

    def _copy(self, source: socket.socket, sink: socket.socket, replies: bool) -> None:
        self._sockets.add(source)
        with contextlib.suppress(OSError):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while (data := source.recv(1 << 16)) and not (replies and self._deaf):
                sink.sendall(data)
        with contextlib.suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)
        self._sockets.discard(source)
        source.close()

    @contextlib.contextmanager
    def dropping_replies(self) -> Iterator[None]:
        """The server does what it is asked, and the connection drops before the client hears."""
        self._deaf = True
        try:
            yield
        finally:
            self._deaf = False

    def close(self) -> None:
        for open_socket in (self._listener, *self._sockets):
            with contextlib.suppress(OSError):
                open_socket.shutdown(socket.SHUT_RDWR)
        self._listener.close()
