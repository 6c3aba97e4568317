"""How every Kafka client connects, and what it says when it cannot."""

import asyncio
import contextlib
import logging
import re
import ssl
from collections.abc import AsyncIterator, Iterator
from typing import Any

from aiokafka import errors
from aiokafka.errors import KafkaError
from aiokafka.helpers import create_ssl_context

from stream_pefhc.errors import PefhcError, SettingsError, UnavailableError
from stream_pefhc.settings import Settings
from stream_pefhc.streaming.tokens import tokens_for

REQUEST_SECONDS = 15
CONNECT_SECONDS = 5

_REFUSALS = (
    errors.SaslAuthenticationFailed,
    errors.UnsupportedSaslMechanismError,
    errors.IllegalSaslStateError,
    ssl.SSLCertVerificationError,
)
_ADDRESS = re.compile(r"(?:kafka://)?((?:[\w.-]+|\[[\da-fA-F:.]+\])(?::(\d{1,5}))?)")


def _addresses(broker: str) -> list[str]:
    matches = [_ADDRESS.fullmatch(part.strip()) for part in broker.split(",")]
    addresses = [match[1] for match in matches if match and int(match[2] or 0) < 1 << 16]
    if len(addresses) < len(matches):
        # The value is not shown, since a URL of another form may hold a password.
        raise SettingsError(
            "--broker (PEFHC_BROKER) takes host:port, or several with commas between; "
            "credentials go in PEFHC_KAFKA_USERNAME and PEFHC_KAFKA_PASSWORD"
        )
    return addresses


def _signs_in(settings: Settings) -> bool:
    return bool(settings.kafka_username or tokens_for(settings))


def _tls_context(settings: Settings) -> ssl.SSLContext | None:
    files = [settings.kafka_ca_file, settings.kafka_cert_file, settings.kafka_key_file]
    implied = settings.kafka_tls == "auto" and (_signs_in(settings) or any(files))
    if not (implied or settings.kafka_tls == "on"):
        return None
    try:
        # With an empty password an encrypted key is an error; with none OpenSSL would prompt.
        context: ssl.SSLContext = create_ssl_context(
            cafile=files[0], certfile=files[1], keyfile=files[2], password=""
        )
    except OSError as error:
        raise SettingsError(
            f"cannot load {', '.join(filter(None, files))} for TLS to Kafka ({error}): "
            "give readable, unencrypted PEM files"
        ) from None
    return context


def connection_options(settings: Settings) -> dict[str, Any]:
    """The keyword arguments that aiokafka's consumer, producer and admin client share."""
    if bool(settings.kafka_username) != bool(settings.kafka_password):
        raise SettingsError("SASL needs both PEFHC_KAFKA_USERNAME and PEFHC_KAFKA_PASSWORD")
    context, tokens = _tls_context(settings), tokens_for(settings)
    protocol = "SSL" if context else "PLAINTEXT"
    return {
        "bootstrap_servers": _addresses(settings.broker),
        "client_id": "pefhc",
        "request_timeout_ms": REQUEST_SECONDS * 1000,
        "security_protocol": f"SASL_{protocol}" if _signs_in(settings) else protocol,
        "ssl_context": context,
        "sasl_mechanism": "OAUTHBEARER" if tokens else settings.kafka_mechanism,
        "sasl_oauth_token_provider": tokens,
        "sasl_plain_username": settings.kafka_username,
        "sasl_plain_password": settings.kafka_password,
    }


def group_name(settings: Settings) -> str:
    return settings.consumer_group or settings.namespace


def kafka_failure(settings: Settings, cause: object) -> PefhcError:
    """An UnavailableError if waiting may help."""
    if isinstance(cause, errors.GroupAuthorizationFailedError):
        return SettingsError(
            f"Kafka does not let this user join the consumer group {group_name(settings)}: "
            "grant it Read on that group, or name one that it may use with --consumer-group"
        )
    if isinstance(cause, errors.TopicAuthorizationFailedError):
        topics = ", ".join(a if isinstance(a, str) else ", ".join(a) for a in cause.args)
        return SettingsError(
            f"Kafka does not let this user use the topic {topics}: "
            "grant it Read on each input topic and Write on each output"
        )
    start = f"cannot use Kafka at {settings.broker} ({str(cause) or 'no answer in time'})"
    if isinstance(cause, _REFUSALS):
        return SettingsError(f"{start}: check the PEFHC_KAFKA_* settings")
    return UnavailableError(
        f"{start}: check that it is running, and PEFHC_BROKER and the PEFHC_KAFKA_* settings"
    )


@contextlib.contextmanager
def kafka_errors(settings: Settings) -> Iterator[None]:
    """Turns aiokafka's errors and timeouts into ours."""
    try:
        yield
    except (KafkaError, TimeoutError) as error:
        raise kafka_failure(settings, error) from error


def silence_client() -> None:
    """aiokafka logs ten failed connections a second in an outage, and each retry of its own.

    Its level is left alone, since the cause of a failure to connect is read from its log.
    """
    logger = logging.getLogger("aiokafka")
    logger.addHandler(logging.NullHandler())
    logger.propagate = False


async def _start(client: Any, settings: Settings) -> None:
    """aiokafka only logs why it could not connect, be it a password or a certificate."""
    causes: list[object] = []

    def withhold(record: logging.LogRecord) -> bool:
        if record.levelno >= logging.WARNING:
            refusals = [each for each in record.args or () if isinstance(each, _REFUSALS)]
            causes.append(refusals[0] if refusals else record.getMessage())
        return False

    if tokens := tokens_for(settings):
        await asyncio.to_thread(tokens.current)
    logging.getLogger("aiokafka").addFilter(withhold)
    try:
        # Addresses are tried in turn, and one that is silent takes a whole request's time.
        async with asyncio.timeout(CONNECT_SECONDS + REQUEST_SECONDS * settings.broker.count(",")):
            await client.start()
    except (KafkaError, OSError, ValueError) as error:
        raise kafka_failure(settings, causes[-1] if causes else error) from error
    finally:
        logging.getLogger("aiokafka").removeFilter(withhold)


@contextlib.asynccontextmanager
async def connect(kind: Any, settings: Settings, **options: Any) -> AsyncIterator[Any]:
    """A started aiokafka client of this class, whose failures become our own errors."""
    client = kind(**connection_options(settings) | options)
    try:
        await _start(client, settings)
        with kafka_errors(settings):
            yield client
    finally:
        with contextlib.suppress(TimeoutError):
            close = getattr(client, "stop", None) or client.close
            await asyncio.wait_for(close(), CONNECT_SECONDS)
