"""TLS and passwords, against servers that demand them."""

import pytest

from tests.support.rig import PEFHC, wait_for

PASSWORD = "k4fka-Secret-7"
WRONG = "n0t-the-Secret"
REDIS_PASSWORD = "r3dis-Secret-9"


@pytest.fixture(scope="module")
def kafka(own_kafka):
    return own_kafka(users={"ada": PASSWORD})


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
