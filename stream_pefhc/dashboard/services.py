"""What the dashboard learns by asking Kafka and Redis itself, since a dead worker tells nothing."""

import asyncio
import time
from collections import deque
from dataclasses import dataclass, field
from typing import NoReturn

from aiokafka import AIOKafkaConsumer, errors
from aiokafka.admin import AIOKafkaAdminClient

from stream_pefhc.errors import PefhcError, UnavailableError
from stream_pefhc.settings import Settings
from stream_pefhc.store.connection import Connection
from stream_pefhc.streaming.connection import CONNECT_SECONDS, connect, group_name
from stream_pefhc.streaming.reading import existing_partitions
from stream_pefhc.streaming.topics import input_topics

_EVERY_SECONDS = 2
_TREND = 8
"""How many measures of the lag make its trend."""
_GROUP_UNKNOWN = (
    errors.GroupAuthorizationFailedError,
    errors.GroupCoordinatorNotAvailableError,
    errors.GroupLoadInProgressError,
    errors.NotCoordinatorForGroupError,
)
"""Kafka is up, but will not tell of the workers' group, or cannot yet, as when it is new."""


@dataclass
class Services:
    kafka: str | None = None
    """Why Kafka cannot be used, if so."""
    redis: str | None = None
    redis_failed_at: float = 0
    lag: int | None = None
    """The messages past the workers' committed offsets, or None where that is unknown."""
    lags: deque[tuple[float, int]] = field(default_factory=lambda: deque(maxlen=_TREND))

    def measured(self, lag: int | None, now: float) -> None:
        self.lag = lag
        if lag is None:
            self.lags.clear()
        else:
            self.lags.append((now, lag))

    def trend(self) -> float | None:
        """By how many messages a second the lag is growing."""
        if len(self.lags) < 2:
            return None
        (began, first), (ended, last) = self.lags[0], self.lags[-1]
        return (last - first) / (ended - began)


async def _lag(
    settings: Settings, admin: AIOKafkaAdminClient, consumer: AIOKafkaConsumer
) -> int | None:
    if not (partitions := await existing_partitions(admin, input_topics(settings))):
        return None
    try:
        committed = await admin.list_consumer_group_offsets(group_name(settings), None, partitions)
    except _GROUP_UNKNOWN:
        return None
    starts = await consumer.beginning_offsets(partitions)
    ends = await consumer.end_offsets(partitions)
    for partition, stored in committed.items():
        starts[partition] = max(starts[partition], stored.offset)
    return sum(max(0, ends[partition] - starts[partition]) for partition in partitions)


async def watch_kafka(settings: Settings, services: Services) -> NoReturn:
    while True:
        try:
            async with (
                connect(AIOKafkaAdminClient, settings) as admin,
                connect(AIOKafkaConsumer, settings, isolation_level="read_committed") as consumer,
            ):
                while True:
                    lag = await asyncio.wait_for(_lag(settings, admin, consumer), CONNECT_SECONDS)
                    services.kafka = None
                    services.measured(lag, time.time())
                    await asyncio.sleep(_EVERY_SECONDS)
        except UnavailableError as error:
            services.kafka = str(error)
            services.measured(None, time.time())
        await asyncio.sleep(_EVERY_SECONDS)


async def watch_redis(settings: Settings, services: Services) -> NoReturn:
    connection = Connection(settings.redis_url)

    def ask() -> None:
        with connection.explained():
            connection.client.exists(f"{settings.namespace}:meta")

    while True:
        try:
            await asyncio.to_thread(ask)
            services.redis = None
        except PefhcError as error:
            if services.redis is None:
                services.redis_failed_at = time.time()
            services.redis = str(error)
        await asyncio.sleep(_EVERY_SECONDS)
