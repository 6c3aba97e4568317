"""Reading the output topics as they come to exist, with no group and no commits."""

import asyncio
import contextlib
import math
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import NoReturn

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition
from aiokafka.admin import AIOKafkaAdminClient

from stream_pefhc.errors import UnavailableError
from stream_pefhc.settings import Settings
from stream_pefhc.streaming.connection import connect
from stream_pefhc.streaming.order import interleave
from stream_pefhc.streaming.reading import existing_partitions

_FETCH_BYTES = 256 << 10
_PAUSE_SECONDS = 0.3
"""Once it has caught up, the follower lets this much gather, since small batches cost more."""
_LOOK_SECONDS, _LOOK_AGAIN_SECONDS = 2, 60
"""How often it looks for topics that are missing, and for partitions that have been added."""


class Follower:
    def __init__(self, settings: Settings, backlogs: Mapping[str, int]) -> None:
        """`backlogs` says how many of each topic's earlier messages are wanted."""
        self._settings, self._backlogs = settings, backlogs
        self._positions: dict[TopicPartition, int] = {}
        self.unread: Counter[str] | None = None
        """How many messages each topic is behind by. None until Kafka has answered."""

    async def run(
        self, take: Callable[[str, Sequence[ConsumerRecord]], Awaitable[None]]
    ) -> NoReturn:
        """After an outage, which services.py reports, it reads on from where it was."""
        options = {"auto_offset_reset": "earliest", "max_partition_fetch_bytes": _FETCH_BYTES}
        while True:
            with contextlib.suppress(UnavailableError):
                async with connect(AIOKafkaConsumer, self._settings, **options) as consumer:
                    while True:
                        until = time.monotonic() + await self._assign(consumer)
                        while time.monotonic() < until:
                            await self._read(consumer, take)
            await asyncio.sleep(_LOOK_SECONDS)

    async def _assign(self, consumer: AIOKafkaConsumer) -> float:
        """Gives the time after which to look again."""
        async with connect(AIOKafkaAdminClient, self._settings) as admin:
            partitions = await existing_partitions(admin, list(self._backlogs))
        counts = Counter(partition.topic for partition in partitions)
        if partitions and set(partitions) != consumer.assignment():
            consumer.assign(partitions)
            starts = await consumer.beginning_offsets(partitions)
            ends = await consumer.end_offsets(partitions)
            for partition, end in ends.items():
                share = math.ceil(self._backlogs[partition.topic] / counts[partition.topic])
                first = max(starts[partition], end - share)
                consumer.seek(partition, self._positions.setdefault(partition, first))
            self._measure(ends)
        elif self.unread is None:
            self.unread = Counter()
        return _LOOK_SECONDS if len(counts) < len(self._backlogs) else _LOOK_AGAIN_SECONDS

    async def _read(
        self,
        consumer: AIOKafkaConsumer,
        take: Callable[[str, Sequence[ConsumerRecord]], Awaitable[None]],
    ) -> None:
        fetched = await consumer.getmany(timeout_ms=200) if consumer.assignment() else {}
        for topic in self._backlogs:
            if batches := [each for partition, each in fetched.items() if partition.topic == topic]:
                await take(topic, interleave(batches))
        if fetched:
            self._positions |= {
                partition: each[-1].offset + 1 for partition, each in fetched.items()
            }
            self._measure({p: consumer.highwater(p) or 0 for p in consumer.assignment()})
        if not self.unread:
            await asyncio.sleep(_PAUSE_SECONDS)

    def _measure(self, ends: Mapping[TopicPartition, int]) -> None:
        unread = Counter[str]()
        for partition, end in ends.items():
            unread[partition.topic] += max(0, end - self._positions[partition])
        self.unread = +unread
