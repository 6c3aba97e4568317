"""Settings of Kafka and the worker."""

from dataclasses import dataclass
from typing import Literal

from stream_pefhc.settings.option import duration, option


@dataclass(frozen=True, kw_only=True)
class KafkaSettings:
    """Kafka"""

    broker: str = option("127.0.0.1:9092", "Kafka's host:port, or several with commas between")
    input_topic: str | None = option(
        None, "existing topics to read in place of NAMESPACE.sentences, with commas between"
    )
    output_topics: str | None = option(
        None,
        "the outputs to write, each with its topic if that is not NAMESPACE.OUTPUT, such as "
        "`unique=news.clean,rejected,stats`; by default all",
    )
    consumer_group: str | None = option(None, "the consumer group; by default the namespace")
    partitions: int = option(6, "partitions of each topic that is created", within=(1, 10_000))
    retry_for: float = option(
        120.0,
        "how long `worker` and `produce` wait for a server to come back before they exit",
        parse=duration,
        within=(1, 1e7),
    )
    kafka_username: str | None = option(None, "the SASL user, or the OAuth client's id")
    kafka_password: str | None = option(
        None,
        "the SASL password, or the OAuth client's secret; as a variable it stays out of the "
        "process list",
        secret=True,
    )
    kafka_mechanism: Literal[
        "PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512", "OAUTHBEARER", "AWS_MSK_IAM"
    ] = option("PLAIN", "the SASL mechanism")
    kafka_token_url: str | None = option(None, "for OAUTHBEARER, the OAuth server's token endpoint")
    kafka_token_scope: str | None = option(None, "the scope to ask that server for")
    kafka_token_file: str | None = option(
        None, "for OAUTHBEARER, a file that holds the token, in place of a server"
    )
    kafka_token_extensions: str | None = option(
        None, "SASL extensions that go with the token, as NAME=VALUE with commas between"
    )
    kafka_tls: Literal["auto", "on", "off"] = option(
        "auto", "TLS to Kafka; `auto` turns it on with any sign-in or certificate"
    )
    kafka_ca_file: str | None = option(
        None, "the PEM file of the authority that signed the brokers, in place of the system's"
    )
    kafka_cert_file: str | None = option(None, "the PEM file of this client's certificate")
    kafka_key_file: str | None = option(
        None, "the PEM file of this client's key, if it is not in the certificate's file"
    )


@dataclass(frozen=True, kw_only=True)
class WorkerSettings:
    """Worker"""

    schema_registry: str | None = option(
        None,
        "the URL of a Confluent-compatible schema registry, with user:password@ if it needs them, "
        "to read Avro, Protobuf and JSON Schema messages",
        secret=True,
    )
    session_timeout: float = option(
        10.0,
        "how long a silent worker keeps its partitions; brokers allow no less than 6s by default",
        parse=duration,
        within=(1, 1800),
    )
    stats_every: float = option(
        5.0, "the time between a worker's stats events", parse=duration, within=(0.1, 3600)
    )
    http_host: str = option("127.0.0.1", "the address that serves /health and /metrics")
    http_port: int | None = option(
        None,
        "the port of /health and /metrics; by default the first free one from 6066",
        within=(0, 65535),
    )
