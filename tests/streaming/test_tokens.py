"""Amazon MSK's sign-in, as far as it goes without Amazon: the token is signed on this machine."""

import asyncio
import base64
import os
import socket
from urllib.parse import parse_qs, urlsplit

import pytest

from stream_pefhc.errors import SettingsError
from stream_pefhc.settings import Settings
from stream_pefhc.streaming.connection import connection_options
from stream_pefhc.streaming.tokens import Tokens

BROKER = "b-1.news.abc123.c2.kafka.eu-west-3.amazonaws.com:9098"


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    """No credentials but those that a test makes up, and no look-up or connection."""
    for name in [name for name in os.environ if name.startswith(("AWS_", "BOTO_"))]:
        monkeypatch.delenv(name)
    for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "BOTO_CONFIG"):
        monkeypatch.setenv(name, os.devnull)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("a connection"))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("a look-up"))


@pytest.mark.parametrize(("broker", "region"), [(BROKER, "eu-west-3"), ("proxy:9098", "us-east-2")])
def test_the_token_is_a_signed_request_for_the_clusters_region(monkeypatch, broker, region):
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "MADEUPKEY")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "made-up-secret")
    monkeypatch.setenv("AWS_REGION", "us-east-2")
    options = connection_options(Settings(broker=broker, kafka_mechanism="AWS_MSK_IAM"))
    assert (options["security_protocol"], options["sasl_mechanism"]) == ("SASL_SSL", "OAUTHBEARER")
    token = asyncio.run(options["sasl_oauth_token_provider"].token())
    request = urlsplit(base64.urlsafe_b64decode(token + "==").decode())
    query = parse_qs(request.query)
    assert request.hostname == f"kafka.{region}.amazonaws.com"
    assert query["Action"] == ["kafka-cluster:Connect"] and query["X-Amz-Signature"]
    assert query["X-Amz-Credential"][0].startswith("MADEUPKEY/")


@pytest.mark.parametrize(("broker", "cause"), [(BROKER, "no credentials"), ("proxy", "AWS_REGION")])
def test_what_is_missing_is_named(broker, cause):
    with pytest.raises(SettingsError, match=cause):
        Tokens(Settings(broker=broker, kafka_mechanism="AWS_MSK_IAM")).current()
