"""Getting messages safely into Kafka, at least once each.

aiokafka's idempotent producer cannot be used: after a broker's restart it can fail for good with
OutOfOrderSequenceNumber.
"""

import asyncio
import functools
from collections.abc import Sequence
from typing import NamedTuple

from aiokafka import AIOKafkaProducer
from aiokafka.errors import MessageSizeTooLargeError, RecordListTooLargeError

from stream_pefhc.records.items import Headers
from stream_pefhc.records.limits import MAX_MESSAGE
from stream_pefhc.settings import Settings
from stream_pefhc.streaming.connection import REQUEST_SECONDS, kafka_errors
from stream_pefhc.streaming.patience import Patience

PRODUCER_OPTIONS = {"acks": "all", "max_batch_size": 256 << 10, "max_request_size": MAX_MESSAGE}

_SLICE = 5000
"""The most messages that must be out within one request's time."""


class Message(NamedTuple):
    topic: str
    key: bytes
    value: bytes | None
    headers: Headers = ()


class Sender:
    def __init__(self, settings: Settings, producer: AIOKafkaProducer, patience: Patience) -> None:
        self._settings, self._producer, self._patience = settings, producer, patience

    async def send(self, messages: Sequence[Message]) -> list[Message]:
        """Returns once the brokers hold them all, with those too large for their topic."""
        refused: list[Message] = []
        for start in range(0, len(messages), _SLICE):
            refused += await self._send_fitting(messages[start : start + _SLICE])
        return refused

    async def _send_fitting(self, messages: Sequence[Message]) -> Sequence[Message]:
        """A broker refuses a whole batch for its size, so halving finds the message at fault."""
        if await self._patience.insist(functools.partial(self._attempt, messages)):
            return []
        if not (half := len(messages) // 2):
            return messages
        return await self.send(messages[:half]) + await self.send(messages[half:])

    async def _attempt(self, messages: Sequence[Message]) -> bool:
        """The producer's `send` only queues a message; its receipt tells whether Kafka took it."""
        send = self._producer.send
        receipts: list[asyncio.Future[object]] = []
        with kafka_errors(self._settings):
            try:
                async with asyncio.timeout(REQUEST_SECONDS):
                    for topic, key, value, headers in messages:
                        receipts.append(await send(topic, value, key, headers=list(headers)))
                    while receipts:
                        await receipts.pop()
            except (MessageSizeTooLargeError, RecordListTooLargeError):
                return False
            finally:
                # Those left share the failure that was raised, which asyncio would log for each.
                for receipt in receipts:
                    if not receipt.cancel() and not receipt.cancelled():
                        receipt.exception()
        return True


def too_large(message: Message) -> str:
    return (
        f"{len(message.value or b''):,} bytes are too many for the topic {message.topic}: "
        "raise its max.message.bytes"
    )
