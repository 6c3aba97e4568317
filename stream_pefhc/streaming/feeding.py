"""Sending records to the input topic, as fast as possible or at a steady rate."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Sequence

from aiokafka import AIOKafkaProducer

from stream_pefhc.records.encoding import to_message
from stream_pefhc.records.items import Deletion, Record, Rejection
from stream_pefhc.settings import Settings
from stream_pefhc.streaming.connection import connect
from stream_pefhc.streaming.patience import Patience
from stream_pefhc.streaming.sending import PRODUCER_OPTIONS, Message, Sender, too_large
from stream_pefhc.streaming.topics import create_topics, topic_name

_STEP_SECONDS = 0.005
_CATCH_UP_SECONDS = 0.1
"""After a longer pause, the rate starts afresh instead of bursting."""


class Feeder:
    def __init__(self, sender: Sender, topic: str, rate: float | None) -> None:
        self._sender, self._topic, self._rate = sender, topic, rate
        self._due = 0.0
        self.sent = 0

    async def _allowance(self, wanted: int) -> int:
        """Waits until at least one more record is due, and gives how many are."""
        if not self._rate:
            return wanted
        if not self.sent:
            self._due = time.monotonic()
        await asyncio.sleep(self._due - time.monotonic())
        now = time.monotonic()
        self._due = max(self._due, now - _CATCH_UP_SECONDS)
        count = min(wanted, max(1, int((now + _STEP_SECONDS - self._due) * self._rate)))
        self._due += count / self._rate
        return count

    async def send(self, items: Sequence[Record | Deletion]) -> list[Rejection]:
        """Returns once Kafka holds them all, but for those that are too large."""
        rejections = []
        while items:
            count = await self._allowance(len(items))
            messages = [Message(self._topic, *to_message(item)) for item in items[:count]]
            refused = await self._sender.send(messages)
            for message in refused:
                item = items[messages.index(message)]
                rejections.append(Rejection(item.place, too_large(message), item.id))
            self.sent += count - len(refused)
            items = items[count:]
        return rejections


@contextlib.asynccontextmanager
async def feeding(settings: Settings, rate: float | None = None) -> AsyncIterator[Feeder]:
    await create_topics(settings, outputs=False)
    async with connect(AIOKafkaProducer, settings, **PRODUCER_OPTIONS) as producer:
        sender = Sender(settings, producer, Patience(settings.retry_for))
        yield Feeder(sender, topic_name(settings, "sentences"), rate)
