"""TLS, passwords, tokens and rights, against servers that demand them."""

import pytest
from aiokafka.protocol.admin import CreateAclsRequest

from tests.support.mocks import TokenServer
from tests.support.rig import PEFHC, wait_for

PASSWORD = "k4fka-Secret-7"
WRONG = "n0t-the-Secret"
REDIS_PASSWORD = "r3dis-Secret-9"


@pytest.fixture(scope="module")
def issuer(tmp_path_factory):
    with TokenServer(tmp_path_factory.mktemp("oauth"), "ada", PASSWORD) as server:
        yield server


@pytest.fixture(scope="module")
def kafka(own_kafka, issuer):
    return own_kafka(users={"ada": PASSWORD, "bob": PASSWORD}, jwks=issuer.jwks)


@pytest.fixture
def sasl(kafka):
    return {
        "broker": kafka.sasl_url,
        "kafka_username": "ada",
        "kafka_password": PASSWORD,
        "kafka_ca_file": kafka.certificate,
    }


def test_a_worker_with_every_protection_shows_no_secret(open_stream, own_redis, sasl, stories):
    server = own_redis(password=REDIS_PASSWORD, tls=True)
    stream = open_stream(**sasl, kafka_mechanism="SCRAM-SHA-512", redis_url=server.url, retry_for=2)
    stream.send(stories.tell(5))
    worker = stream.start([*PEFHC, "worker", "--verbose"]).wait_until_ready()
    stories.check(stream)
    server.stop()
    wait_for(lambda: worker.health()["cause"])
    shown = [worker.get("/health")[1], worker.get("/metrics")[1], str(stream.events("stats"))]
    assert worker.process.wait(60) == 2
    for text in (*shown, worker.log):
        assert PASSWORD not in text and REDIS_PASSWORD not in text


@pytest.mark.parametrize("way", ["SASL over TLS", "SASL alone", "client certificate"])
def test_produce_and_tail(open_stream, kafka, sasl, way):
    variables = {
        "SASL over TLS": sasl,
        "SASL alone": sasl | {"broker": kafka.plain_sasl_url, "kafka_tls": "off"},
        "client certificate": {
            "broker": kafka.tls_url,
            "kafka_ca_file": kafka.certificate,
            "kafka_cert_file": kafka.certificate,
            "kafka_key_file": kafka.key,
        },
    }
    stream = open_stream(**variables[way])
    assert stream.run("produce", "-", input="The tide is out\n").returncode == 0
    assert "The tide is out" in stream.run("tail", "sentences").stdout


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"kafka_password": WRONG}, "Authentication failed"),
        ({"kafka_password": WRONG, "kafka_mechanism": "SCRAM-SHA-512"}, "Authentication failed"),
        ({"kafka_ca_file": ""}, "certificate verify failed"),
        ({"kafka_ca_file": "missing.pem"}, "cannot load missing.pem"),
        ({"kafka_password": ""}, "needs both"),
        ({"broker": f"ada:{PASSWORD}@127.0.0.1"}, "takes host:port"),
    ],
)
def test_a_refusal_names_its_cause_and_no_secret(open_stream, sasl, changes, cause):
    done = open_stream(**sasl).run("tail", "pairs", **changes)
    assert done.returncode == 2
    (line,) = done.stderr.splitlines()
    assert cause in line and PASSWORD not in line and WRONG not in line


@pytest.mark.parametrize("words", [["worker", "--http-port=0"], ["produce", "-"]])
def test_each_command_names_a_wrong_password(open_stream, sasl, words):
    done = open_stream(**sasl).run(*words, kafka_password=WRONG)
    assert done.returncode == 2
    assert "Authentication failed" in done.stderr and WRONG not in done.stderr


def test_a_password_is_not_sent_in_the_clear_unless_asked(open_stream, kafka, sasl):
    done = open_stream(**sasl).run("tail", "pairs", broker=kafka.plain_sasl_url, kafka_ca_file="")
    assert done.returncode == 2 and "cannot use Kafka" in done.stderr


def test_a_wrong_redis_password_ends_the_worker_at_once(open_stream, own_redis):
    server = own_redis(password=REDIS_PASSWORD)
    done = open_stream(redis_url=server.url.replace(REDIS_PASSWORD, WRONG)).run(
        "worker", http_port=0
    )
    assert done.returncode == 2
    assert "refused the user or password" in done.stderr and WRONG not in done.stderr


@pytest.fixture
def oauth(sasl, issuer):
    return sasl | {"kafka_mechanism": "OAUTHBEARER", "kafka_token_url": issuer.url}


def test_a_worker_outlives_its_tokens(open_stream, oauth, issuer, stories, monkeypatch):
    stream = open_stream(**oauth, kafka_token_scope="news", kafka_token_extensions="cluster=one")
    stream.send(stories.tell(5))
    monkeypatch.setattr(issuer, "life", 4)
    worker = stream.start([*PEFHC, "worker", "--verbose"]).wait_until_ready()
    given = len(issuer.given)
    wait_for(lambda: stream.send(stories.tell(5)) or len(issuer.given) > given + 1, pause=0.5)
    stories.check(stream)
    assert worker.stop() == 0
    assert issuer.scopes == {"news"}
    assert not [secret for secret in (PASSWORD, *issuer.given) if secret in worker.log]


def test_a_token_from_a_file(open_stream, oauth, issuer, tmp_path):
    path = tmp_path / "token"
    stream = open_stream(
        **oauth | {"kafka_username": "", "kafka_password": ""}, kafka_token_file=path
    )
    path.write_text(issuer.sign() + "\n")
    assert stream.run("produce", "-", input="The tide is out\n").returncode == 0
    path.write_text(issuer.sign(audience="another service"))
    done = stream.run("worker", http_port=0, retry_for=5)
    assert done.returncode == 2 and "invalid_token" in done.stderr
    assert "retrying" not in done.stderr and path.read_text() not in done.stderr


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"kafka_password": WRONG}, "invalid_client"),
        ({"kafka_token_url": ""}, "OAUTHBEARER needs"),
        ({"kafka_token_url": "ftp://127.0.0.1/token"}, "must begin with https://"),
        ({"kafka_token_file": "missing.jwt"}, "missing.jwt"),
        ({"kafka_token_extensions": "cluster"}, "NAME=VALUE"),
    ],
)
def test_a_token_that_cannot_be_had_is_explained(open_stream, oauth, changes, cause):
    done = open_stream(**oauth).run("tail", "pairs", **changes)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 2 and cause in line and WRONG not in line


TOPIC, GROUP, READ, WRITE, DESCRIBE, LITERAL, ALLOW = 2, 3, 3, 4, 8, 3, 3


def grant(stream, kind, name, operation):
    request = CreateAclsRequest(kind, name, LITERAL, "User:bob", "*", operation, ALLOW)
    stream.administer(lambda admin: admin._send_request(request))


def test_each_missing_right_is_named_and_three_are_enough(open_stream, sasl, namespace):
    theirs, ours, group = f"{namespace}-in", f"{namespace}-out", f"{namespace}-group"
    topics = {"input_topic": theirs, "output_topics": f"unique={ours}", "consumer_group": group}
    stream = open_stream(**sasl, **topics)
    stream.create(theirs, ours)
    stream.send([(b"The tide is out",), (b"The tide is out",), (b"\xff",)])

    def refusal(**changes):
        done = stream.run("worker", http_port=0, kafka_username="bob", retry_for=5, **changes)
        assert done.returncode == 2 and "Traceback" not in done.stderr
        return done.stderr.splitlines()[-1]

    assert f"no topic {theirs}, or this user may not see it" in refusal()
    grant(stream, TOPIC, theirs, DESCRIBE)
    assert f"refused to create {ours}" in refusal()
    grant(stream, TOPIC, ours, DESCRIBE)
    assert f"join the consumer group {group}" in refusal()
    grant(stream, GROUP, group, READ)
    assert f"use the topic {theirs}" in refusal()
    grant(stream, TOPIC, theirs, READ)
    assert f"use the topic {ours}" in refusal(session_timeout=2)
    assert stream.committed() == 0
    grant(stream, TOPIC, ours, WRITE)
    worker = stream.start(kafka_username="bob")
    wait_for(lambda: stream.committed() == 3)
    assert [message.value for message in stream.messages("unique")] == [b"The tide is out"]
    assert f"{theirs}:0:2: " in worker.log, "with its topic off, a rejection is logged"
