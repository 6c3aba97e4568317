"""Sending records to the input topic, as fast as possible or at a steady rate."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Sequence

from aiokafka import AIOKafkaProducer
from aiokafka.errors import MessageSizeTooLargeError

from stream_pefhc.errors import InputError
from stream_pefhc.records.encoding import to_message
from stream_pefhc.records.items import Deletion, Record, Rejection
from stream_pefhc.records.limits import MAX_MESSAGE, TOO_LARGE
from stream_pefhc.settings import Settings
from stream_pefhc.streaming.connection import connect
from stream_pefhc.streaming.receipts import Receipts
from stream_pefhc.streaming.topics import create_topics, topic_name

_OUTAGE_SECONDS = 60
_CATCH_UP_SECONDS = 0.1
"""After a longer pause in the input, the rate starts afresh instead of bursting."""


class Feeder:
    def __init__(self, producer: AIOKafkaProducer, topic: str, rate: float | None) -> None:
        self._producer, self._topic = producer, topic
        self._gap = 1 / rate if rate else 0.0
        self._due = time.monotonic()
        self.sent = 0

    async def _pace(self) -> None:
        now = time.monotonic()
        if self._due > now:
            await asyncio.sleep(self._due - now)
        self._due = max(self._due, now - _CATCH_UP_SECONDS) + self._gap

    async def send(self, items: Sequence[Record | Deletion]) -> list[Rejection]:
        """Returns once Kafka holds them all, but for those that are too large."""
        refused = []
        with Receipts() as receipts:
            for item in items:
                if self._gap:
                    await self._pace()
                key, value = to_message(item)
                try:
                    receipts.add(await self._producer.send(self._topic, value, key))
                except MessageSizeTooLargeError:
                    refused.append(Rejection(item.place, TOO_LARGE, item.id))
            try:
                await asyncio.wait_for(receipts.wait(), _OUTAGE_SECONDS)
            except MessageSizeTooLargeError:
                raise InputError(
                    f"a record from {items[0].place} to {items[-1].place} is too large for the "
                    f"topic {self._topic}: raise its max.message.bytes"
                ) from None
        self.sent += len(items) - len(refused)
        return refused


@contextlib.asynccontextmanager
async def feeding(settings: Settings, rate: float | None = None) -> AsyncIterator[Feeder]:
    await create_topics(settings, ["sentences"])
    options = {"enable_idempotence": True, "max_request_size": MAX_MESSAGE}
    async with connect(AIOKafkaProducer, settings, **options) as producer:
        yield Feeder(producer, topic_name(settings, "sentences"), rate)
