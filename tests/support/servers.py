"""Throwaway Apache Kafka and Redis servers on loopback, for tests, benchmarks and trials."""

import base64
import fcntl
import hashlib
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Mapping
from pathlib import Path
from typing import Self

HOST = "127.0.0.1"

_POM = Path(__file__).with_name("kafka.pom.xml")
_START_SECONDS = 180


class ServerError(Exception):
    """A server did not start."""


class MissingProgramError(ServerError):
    """A server needs a program that is not installed."""


def _program(name: str, package: str) -> str:
    if path := shutil.which(name):
        return path
    raise MissingProgramError(f"{name} is not on PATH: install {package}")


def _run(*command: str | Path) -> None:
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode:
        raise ServerError(f"{command[0]} failed:\n{done.stdout[-3000:]}")


def free_port() -> int:
    with socket.create_server((HOST, 0)) as listener:
        return listener.getsockname()[1]


def make_certificate(folder: Path) -> tuple[Path, Path]:
    """A self-signed certificate for loopback, which is its own authority, and its key."""
    certificate, key = folder / "certificate.pem", folder / "key.pem"
    _run(
        _program("openssl", "openssl"),
        *("req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "2", "-subj", "/CN=test"),
        *("-addext", f"subjectAltName=IP:{HOST}", "-out", certificate, "-keyout", key),
    )
    return certificate, key


class Server:
    """A process with a port and a folder of its own, both of which outlive a restart."""

    ready_line: bytes

    def __init__(self) -> None:
        self.port = free_port()
        self._temporary = tempfile.TemporaryDirectory(prefix=f"{type(self).__name__.lower()}-")
        self.folder = Path(self._temporary.name)
        self.log = self.folder / "server.log"
        self.process: subprocess.Popen[bytes] | None = None

    def command(self) -> list[str]:
        raise NotImplementedError

    def start(self, wait: bool = True) -> None:
        command = self.command()
        with self.log.open("wb") as log:
            # In a process group of its own, so that Ctrl-C stops its clients first.
            self.process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, process_group=0
            )
        if wait:
            self.wait()

    def wait(self) -> None:
        """Until it serves clients."""
        deadline = time.monotonic() + _START_SECONDS
        while self.ready_line not in self.log.read_bytes():
            if not self.process or self.process.poll() is not None or time.monotonic() > deadline:
                self.kill()
                ending = self.log.read_text(errors="replace")[-3000:]
                raise ServerError(f"{type(self).__name__} did not start:\n{ending}")
            time.sleep(0.02)

    def stop(self, how: signal.Signals = signal.SIGTERM) -> None:
        if self.process:
            self.process.send_signal(how)
            self.process.wait()
            self.process = None

    def kill(self) -> None:
        self.stop(signal.SIGKILL)

    def restart(self, how: signal.Signals = signal.SIGTERM) -> None:
        self.stop(how)
        self.start()

    def close(self) -> None:
        self.kill()
        self._temporary.cleanup()

    def __enter__(self) -> Self:
        try:
            self.start()
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Redis(Server):
    """Redis with an append-only file. `config` holds further lines of redis.conf."""

    ready_line = b"Ready to accept connections"

    def __init__(
        self,
        config: Mapping[str, object] | None = None,
        password: str | None = None,
        tls: bool = False,
    ) -> None:
        self._program = _program("redis-server", "Redis 7 or later (Debian: redis-server)")
        super().__init__()
        self.config = {"bind": HOST, "port": self.port, "dir": self.folder, "appendonly": "yes"}
        self.config |= {"save": "", "repl-diskless-sync-delay": 0}
        address = f"{HOST}:{self.port}/0"
        if password:
            self.config["requirepass"] = self.config["masterauth"] = password
            address = f":{password}@{address}"
        self.url = f"redis://{address}"
        if tls:
            self.certificate, key = make_certificate(self.folder)
            self.config |= {"port": 0, "tls-port": self.port, "tls-auth-clients": "no"}
            self.config |= {"tls-cert-file": self.certificate, "tls-key-file": key}
            self.url = f"rediss://{address}?ssl_ca_certs={self.certificate}"
        self.config |= config or {}

    def command(self) -> list[str]:
        pairs = ((f"--{name}", str(value)) for name, value in self.config.items())
        return [self._program, *(word for pair in pairs for word in pair)]


class Sentinel(Server):
    """One Sentinel that watches `master` under the name `main`, and needs no second opinion."""

    ready_line = b"+monitor master"

    def __init__(self, master: Redis, password: str | None = None) -> None:
        self._program = _program("redis-server", "Redis 7 or later (Debian: redis-server)")
        super().__init__()
        self._file = self.folder / "sentinel.conf"
        lines = [f"bind {HOST}", f"port {self.port}", f"dir {self.folder}"]
        lines += [f"sentinel monitor main {HOST} {master.port} 1"]
        lines += ["sentinel down-after-milliseconds main 2000"]
        lines += ["sentinel failover-timeout main 10000"]
        account = query = ""
        if secret := master.config.get("requirepass"):
            lines.append(f"sentinel auth-pass main {secret}")
            account = f":{secret}@"
        if password:
            lines.append(f"requirepass {password}")
            query = f"?sentinel_password={password}"
        self._file.write_text("\n".join(lines))
        self.url = f"redis+sentinel://{account}{HOST}:{self.port}/main/0{query}"

    def command(self) -> list[str]:
        return [self._program, str(self._file), "--sentinel"]


def kafka_jars() -> Path:
    """The folder of Apache's own jars, which Maven fetches the first time."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "stream-pefhc"
    jars = cache / f"kafka-{hashlib.sha256(_POM.read_bytes()).hexdigest()[:12]}"
    cache.mkdir(parents=True, exist_ok=True)
    with (cache / "kafka.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # tests run in several processes, and one fetch is enough
        if not jars.is_dir():
            maven = _program("mvn", "Maven (Debian: maven)")
            print(f"fetching Apache Kafka into {jars}", file=sys.stderr)
            with tempfile.TemporaryDirectory(dir=cache) as staging:
                shutil.copy(_POM, Path(staging, "pom.xml"))
                _run(maven, "-B", "-q", "-f", staging, "dependency:copy-dependencies")
                Path(staging, "target", "dependency").rename(jars)
    return jars


class Kafka(Server):
    """One KRaft node. `config` holds further lines of server.properties.

    With `users` (name to password) it also listens at `sasl_url` (SASL over TLS),
    `plain_sasl_url` (SASL without TLS) and `tls_url` (TLS with a client certificate). SASL takes
    tokens too, if a key in the file `jwks` signed them. The first user may do everything, and the
    others only what they are granted.
    """

    ready_line = b"Kafka Server started"

    def __init__(
        self,
        config: Mapping[str, object] | None = None,
        users: Mapping[str, str] | None = None,
        jwks: Path | None = None,
    ) -> None:
        java = _program("java", "Java 17 or later (Debian: default-jre-headless)")
        self._java = [java, "-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"]
        self._java += ["-XX:-UsePerfData", "-cp", str(kafka_jars() / "*")]
        super().__init__()
        self.url = f"{HOST}:{self.port}"
        self._users = users or {}
        self._listeners = {"PLAINTEXT": self.url}
        controller = f"{HOST}:{free_port()}"
        self.config: dict[str, object] = {
            "process.roles": "broker,controller",
            "node.id": 1,
            "controller.quorum.voters": f"1@{controller}",
            "controller.listener.names": "CONTROLLER",
            "log.dirs": self.folder / "data",
            "auto.create.topics.enable": "false",
            "offsets.topic.replication.factor": 1,
            "offsets.topic.num.partitions": 1,
            "transaction.state.log.replication.factor": 1,
            "transaction.state.log.min.isr": 1,
            "transaction.state.log.num.partitions": 1,
            "group.initial.rebalance.delay.ms": 0,
            "group.min.session.timeout.ms": 1000,
            # A killed node may come back only once its session has run out.
            "broker.session.timeout.ms": 3000,
            "broker.heartbeat.interval.ms": 500,
            "log.cleaner.dedupe.buffer.size": 8 << 20,
            "num.io.threads": 2,
            "num.network.threads": 1,
        }
        if users:
            self._secure()
        if jwks:
            self._take_tokens(jwks)
        advertised = ",".join(f"{name}://{url}" for name, url in self._listeners.items())
        self.config["advertised.listeners"] = advertised
        self.config["listeners"] = f"{advertised},CONTROLLER://{controller}"
        self.config["listener.security.protocol.map"] = ",".join(
            ["CONTROLLER:PLAINTEXT", *(f"{name}:{name}" for name in self._listeners)]
        )
        self.config |= config or {}

    def _secure(self) -> None:
        self.certificate, self.key = make_certificate(self.folder)
        keystore = self.folder / "keystore.pem"
        keystore.write_bytes(self.key.read_bytes() + self.certificate.read_bytes())
        self.sasl_url = self._listeners["SASL_SSL"] = f"{HOST}:{free_port()}"
        self.plain_sasl_url = self._listeners["SASL_PLAINTEXT"] = f"{HOST}:{free_port()}"
        self.tls_url = self._listeners["SSL"] = f"{HOST}:{free_port()}"
        self.config |= {
            "ssl.keystore.type": "PEM",
            "ssl.keystore.location": keystore,
            "ssl.truststore.type": "PEM",
            "ssl.truststore.location": self.certificate,
            "listener.name.ssl.ssl.client.auth": "required",
            "sasl.enabled.mechanisms": "PLAIN,SCRAM-SHA-512",
            "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
            "super.users": f"User:ANONYMOUS;User:CN=test;User:{next(iter(self._users))}",
        }
        security = "org.apache.kafka.common.security"
        users = " ".join(f'user_{name}="{password}"' for name, password in self._users.items())
        for listener in ("listener.name.sasl_ssl", "listener.name.sasl_plaintext"):
            self.config[f"{listener}.plain.sasl.jaas.config"] = (
                f"{security}.plain.PlainLoginModule required {users};"
            )
            self.config[f"{listener}.scram-sha-512.sasl.jaas.config"] = (
                f"{security}.scram.ScramLoginModule required;"
            )

    def _take_tokens(self, jwks: Path) -> None:
        oauth = "org.apache.kafka.common.security.oauthbearer"
        listener = "listener.name.sasl_ssl.oauthbearer"
        self._java.append(f"-Dorg.apache.kafka.sasl.oauthbearer.allowed.urls={jwks.as_uri()}")
        self.config |= {
            "listener.name.sasl_ssl.sasl.enabled.mechanisms": "PLAIN,SCRAM-SHA-512,OAUTHBEARER",
            f"{listener}.sasl.jaas.config": f"{oauth}.OAuthBearerLoginModule required;",
            f"{listener}.sasl.server.callback.handler.class": (
                f"{oauth}.OAuthBearerValidatorCallbackHandler"
            ),
            # A connection is closed when its token expires, as on Amazon MSK.
            f"{listener}.connections.max.reauth.ms": 3_600_000,
            "sasl.oauthbearer.jwks.endpoint.url": jwks.as_uri(),
            "sasl.oauthbearer.expected.audience": "kafka",
            "sasl.oauthbearer.expected.issuer": "test",
        }

    def command(self) -> list[str]:
        properties = self.folder / "server.properties"
        properties.write_text("".join(f"{name}={value}\n" for name, value in self.config.items()))
        if not (self.folder / "data").exists():
            cluster = base64.urlsafe_b64encode(uuid.uuid4().bytes).decode().rstrip("=")
            scram = (
                f"--add-scram=SCRAM-SHA-512=[name={name},password={password}]"
                for name, password in self._users.items()
            )
            storage = ("kafka.tools.StorageTool", "format", f"--cluster-id={cluster}")
            _run(*self._java, *storage, "-c", properties, *scram)
        return [*self._java, "kafka.Kafka", str(properties)]
