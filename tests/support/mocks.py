"""Stand-ins on loopback for an OAuth server and a schema registry."""

import base64
import json
import threading
import time
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, Self
from urllib.parse import parse_qs, unquote, urlsplit

from joserfc import jwt
from joserfc.jwk import KeySet, RSAKey

from tests.support.servers import HOST


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        url = urlsplit(self.path)
        form = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        asked = {name: values[0] for name, values in parse_qs(f"{url.query}&{form}").items()}
        account = base64.b64decode(self.headers.get("Authorization", "").removeprefix("Basic "))
        status, answer = self.server.answer(unquote(url.path), asked, account.decode())
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    do_POST = do_GET

    def log_message(self, *_: object) -> None:
        pass


class _Server(ThreadingHTTPServer):
    def __init__(self, user: str, password: str) -> None:
        super().__init__((HOST, 0), _Handler)
        self.user, self.account = user, f"{user}:{password}"

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()


class TokenServer(_Server):
    """Gives signed tokens for the client-credentials grant of RFC 6749."""

    def __init__(self, folder: Path, user: str, password: str) -> None:
        super().__init__(user, password)
        self.url = f"http://{HOST}:{self.server_port}/token"
        self._key = RSAKey.generate_key(2048, {"kid": "test", "use": "sig"})
        self.jwks = folder / "jwks.json"
        self.jwks.write_text(json.dumps(KeySet([self._key]).as_dict(private=False)))
        self.life, self.given, self.scopes = 600, [], set()

    def sign(self, audience: str = "kafka") -> str:
        now = int(time.time())
        claims = {"sub": self.user, "iss": "test", "aud": audience}
        claims |= {"iat": now, "exp": now + self.life}
        return jwt.encode({"alg": "RS256", "kid": "test"}, claims, self._key)

    def answer(self, _: str, asked: dict[str, str], account: str) -> tuple[int, Any]:
        if account != self.account or asked["grant_type"] != "client_credentials":
            return 401, {"error": "invalid_client"}
        self.given.append(self.sign())
        self.scopes.add(asked.get("scope"))
        return 200, {
            "access_token": self.given[-1],
            "token_type": "Bearer",
            "expires_in": self.life,
        }


class SchemaRegistry(_Server):
    """The calls of Confluent's REST interface that a reader makes."""

    def __init__(self, user: str, password: str) -> None:
        super().__init__(user, password)
        self.url = f"http://{self.account}@{HOST}:{self.server_port}"
        self.down = False
        self._answers: dict[str, Any] = {"/schemas/types": ["AVRO", "JSON", "PROTOBUF"]}
        self._count = 0

    def add(self, kind: str, schema: str, subject: str = "", uses: Any = ()) -> tuple[bytes, bytes]:
        """Gives the two prefixes that name it. `uses` pairs an import's name with its subject."""
        self._count += 1
        guid = uuid.uuid4()
        stored = {"schema": schema} | ({} if kind == "AVRO" else {"schemaType": kind})
        stored["references"] = [{"name": n, "subject": s, "version": 1} for n, s in uses]
        self._answers[f"/schemas/ids/{self._count}"] = stored
        self._answers[f"/schemas/guids/{guid}"] = stored
        version = {"id": self._count, "subject": subject, "version": 1}
        self._answers[f"/subjects/{subject}/versions/1"] = stored | version
        return b"\0" + self._count.to_bytes(4), b"\1" + guid.bytes

    def answer(self, path: str, asked: dict[str, str], account: str) -> tuple[int, Any]:
        if self.down:
            return 503, {"error_code": 50003, "message": "Error while forwarding the request"}
        if account != self.account:
            return 401, {"error_code": 401, "message": "Unauthorized"}
        if (found := self._answers.get(path)) is None:
            return 404, {"error_code": 40403, "message": "Schema not found"}
        protobuf = isinstance(found, dict) and found.get("schemaType") == "PROTOBUF"
        if protobuf and asked.get("format") != "serialized":
            return 200, found | {"schema": 'syntax = "proto3"; // the source, not the descriptor'}
        return 200, found
