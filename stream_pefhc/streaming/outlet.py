"""Events to messages, and messages safely into Kafka."""

import asyncio
import functools
import logging
from typing import NamedTuple

import orjson
from aiokafka.errors import KafkaError, MessageSizeTooLargeError, RecordListTooLargeError
from faust.exceptions import ProducerSendError
from faust.types import ProducerT

from stream_pefhc.engine.events import Events, Rejected
from stream_pefhc.records.encoding import as_message
from stream_pefhc.settings import Settings
from stream_pefhc.streaming.connection import REQUEST_SECONDS, kafka_failure
from stream_pefhc.streaming.patience import Patience
from stream_pefhc.streaming.receipts import Receipts
from stream_pefhc.streaming.topics import KINDS, Kind, topic_name

_TOO_LARGE = (MessageSizeTooLargeError, RecordListTooLargeError)
_SLICE = 10_000
"""The most messages that must be out within one request's time."""

logger = logging.getLogger(__name__)


class Message(NamedTuple):
    kind: Kind
    key: bytes
    value: bytes


def _rejection(rejected: Rejected) -> Message:
    return Message("rejected", rejected["place"].encode(), orjson.dumps(rejected))


def to_messages(events: Events) -> list[Message]:
    """An event that is sent again has the same key and value."""
    dumps = orjson.dumps
    return [
        *(Message("pairs", dumps((p["match_id"], p["id"])), dumps(p)) for p in events.pairs),
        *(Message("verdicts", v["id"].encode(), dumps(v)) for v in events.verdicts),
        *(Message("unique", r.id.encode(), as_message(r)) for r in events.unique),
        *(Message("groups", g["group"].encode(), dumps(g)) for g in events.groups),
        *map(_rejection, events.rejected),
    ]


class Outlet:
    def __init__(self, settings: Settings, producer: ProducerT, patience: Patience) -> None:
        self._settings, self._producer, self._patience = settings, producer, patience
        self._topics = {kind: topic_name(settings, kind) for kind in KINDS}

    async def send(self, messages: list[Message]) -> None:
        """Returns once the brokers have acknowledged each message, or a rejection in its place."""
        for start in range(0, len(messages), _SLICE):
            await self._send_fitting(messages[start : start + _SLICE])

    async def _send_fitting(self, messages: list[Message]) -> None:
        """A broker refuses a whole batch for its size, so halving finds the message at fault."""
        try:
            await self._patience.insist(functools.partial(self._attempt, messages))
        except _TOO_LARGE:
            if half := len(messages) // 2:
                await self._send_fitting(messages[:half])
                await self._send_fitting(messages[half:])
            else:
                await self._refuse(*messages)

    async def _refuse(self, message: Message) -> None:
        topic, key = self._topics[message.kind], message.key.decode()
        cause = (
            f"an event of {len(message.value):,} bytes is too large for the topic {topic}: "
            "raise its max.message.bytes"
        )
        logger.error("%s", cause)
        if message.kind != "rejected":
            id = key if message.kind in ("verdicts", "unique", "groups") else None
            rejected = Rejected(place=f"{topic}:{key}", cause=cause, id=id)
            await self._send_fitting([_rejection(rejected)])

    async def _attempt(self, messages: list[Message]) -> None:
        send, topics = self._producer.send, self._topics
        try:
            with Receipts() as receipts:
                async with asyncio.timeout(REQUEST_SECONDS):
                    for kind, key, value in messages:
                        receipts.add(await send(topics[kind], key, value, None, None, None))
                    await receipts.wait()
        except (KafkaError, ProducerSendError, TimeoutError) as error:
            cause = error.__cause__ if isinstance(error, ProducerSendError) else error
            if isinstance(cause, _TOO_LARGE):
                raise cause from None
            raise kafka_failure(self._settings, cause) from error
