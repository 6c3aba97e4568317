"""The tokens of SASL's OAUTHBEARER: from a file, from an OAuth server, or signed for Amazon MSK."""

import asyncio
import functools
import logging
import os
import re
import threading
import time
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlsplit

from aiokafka import conn
from aiokafka.abc import AbstractTokenProvider
from aiokafka.errors import KafkaConnectionError, SaslAuthenticationFailed

from stream_pefhc.errors import PefhcError, SettingsError, UnavailableError
from stream_pefhc.extras import needs
from stream_pefhc.settings import Settings

MECHANISMS = ("OAUTHBEARER", "AWS_MSK_IAM")

_TIMEOUT = 10
_USUAL_LIFE = 300
_MSK_HOST = re.compile(r"\.kafka(?:-serverless)?\.([\w-]+)\.amazonaws\.com")

Token = tuple[str, float]
"""A token, and the seconds for which it is good."""

logger = logging.getLogger(__name__)


def _from_file(settings: Settings) -> Token:
    """It is read for each connection, since whatever wrote it will replace it."""
    try:
        return Path(settings.kafka_token_file or "").read_text("ascii").strip(), 0
    except (OSError, ValueError) as error:
        raise SettingsError(f"cannot read the token in --kafka-token-file: {error}") from None


def _from_server(settings: Settings) -> Token:
    with needs("oauth", "--kafka-token-url"):
        from authlib.integrations.requests_client import OAuth2Session, OAuthError
        from requests import RequestException

    url = urlsplit(settings.kafka_token_url or "")
    name = f"the OAuth server at {url.netloc.rpartition('@')[2]}"
    account = settings.kafka_username, settings.kafka_password
    try:
        with OAuth2Session(*account, scope=settings.kafka_token_scope) as session:
            answer = session.fetch_token(
                url.geturl(), grant_type="client_credentials", timeout=_TIMEOUT
            )
        return answer["access_token"], float(answer.get("expires_in") or _USUAL_LIFE)
    except RequestException as error:
        raise UnavailableError(
            f"no token from {name} ({type(error).__name__}): check that it is running, and "
            "PEFHC_KAFKA_TOKEN_URL"
        ) from None
    except (OAuthError, KeyError) as error:
        raise SettingsError(
            f"{name} gave no token ({error}): check the client's id and secret in "
            "PEFHC_KAFKA_USERNAME and PEFHC_KAFKA_PASSWORD, and PEFHC_KAFKA_TOKEN_SCOPE"
        ) from None


def _from_amazon(settings: Settings) -> Token:
    with needs("msk", "--kafka-mechanism AWS_MSK_IAM"):
        from aws_msk_iam_sasl_signer.MSKAuthTokenProvider import generate_auth_token
        from botocore.exceptions import BotoCoreError, ClientError

    host, variable = _MSK_HOST.search(settings.broker), os.environ.get
    region = host[1] if host else variable("AWS_REGION") or variable("AWS_DEFAULT_REGION")
    if not region:
        raise SettingsError("AWS_MSK_IAM needs the cluster's region: set AWS_REGION")
    try:
        token, expiry_ms = generate_auth_token(region)
    except (AttributeError, ValueError):  # which the signer raises for none and for empty ones
        raise SettingsError(
            "AWS_MSK_IAM found no credentials: give this process a role, or set AWS_PROFILE, or "
            "AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"
        ) from None
    except (BotoCoreError, ClientError) as error:
        raise UnavailableError(f"cannot get AWS credentials for AWS_MSK_IAM: {error}") from None
    return token, expiry_ms / 1000 - time.time()


def _source(settings: Settings) -> Callable[[Settings], Token]:
    if settings.kafka_mechanism == "AWS_MSK_IAM":
        return _from_amazon
    if settings.kafka_token_file:
        return _from_file
    if not (settings.kafka_token_url and settings.kafka_username):
        raise SettingsError(
            "OAUTHBEARER needs PEFHC_KAFKA_TOKEN_FILE, or PEFHC_KAFKA_TOKEN_URL with the client's "
            "id and secret in PEFHC_KAFKA_USERNAME and PEFHC_KAFKA_PASSWORD"
        )
    private = r"https://[\w.-]+.*|http://(localhost|127\.0\.0\.1)(:\d+)?(/.*)?"
    if settings.kafka_tls != "off" and not re.fullmatch(private, settings.kafka_token_url):
        raise SettingsError(
            "--kafka-token-url must begin with https://, since the client's secret is sent to it; "
            "--kafka-tls off allows http://"
        )
    return _from_server


class _Authenticator(conn.OAuthAuthenticator):  # type: ignore[misc]
    """A broker refuses a token by sending a challenge (RFC 7628), which aiokafka's own ignores."""

    async def step(self, payload: bytes | None) -> object:
        if payload:
            raise SaslAuthenticationFailed(f"the token was refused: {payload.decode()}")
        return await super().step(payload)


conn.OAuthAuthenticator = _Authenticator


class Tokens(AbstractTokenProvider):  # type: ignore[misc]
    """One token serves all of a process's connections, for half of its life."""

    def __init__(self, settings: Settings) -> None:
        self._fetch = functools.partial(_source(settings), settings)
        self._token, self._renew_at, self._lock = "", -float("inf"), threading.Lock()
        self._failure = ""
        pairs = [pair.partition("=") for pair in (settings.kafka_token_extensions or "").split(",")]
        self._extensions = {name.strip(): value.strip() for name, _, value in pairs if name}
        if not all(self._extensions.values()):
            raise SettingsError("--kafka-token-extensions takes NAME=VALUE, with commas between")

    def current(self) -> str:
        with self._lock:
            if time.monotonic() >= self._renew_at:
                self._token, life = self._fetch()
                self._renew_at, self._failure = time.monotonic() + life / 2, ""
            return self._token

    async def token(self) -> str:
        """aiokafka tries again after an error of its own, and keeps the cause to itself."""
        try:
            return await asyncio.to_thread(self.current)
        except PefhcError as error:
            if self._failure != str(error):
                self._failure = str(error)
                logger.warning("%s", error)
            raise KafkaConnectionError(str(error)) from None

    def extensions(self) -> dict[str, str]:
        return self._extensions


@functools.cache
def tokens_for(settings: Settings) -> Tokens | None:
    return Tokens(settings) if settings.kafka_mechanism in MECHANISMS else None
