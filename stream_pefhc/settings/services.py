"""Settings of Kafka and the worker."""

from dataclasses import dataclass

from stream_pefhc.settings.option import option


@dataclass(frozen=True, kw_only=True)
class KafkaSettings:
    """Kafka"""

    broker: str = option("127.0.0.1:9092", "Kafka's host:port, or several with commas between")


@dataclass(frozen=True, kw_only=True)
class WorkerSettings:
    """Worker"""

    partitions: int = option(6, "partitions of each topic that is created", within=(1, 10_000))
