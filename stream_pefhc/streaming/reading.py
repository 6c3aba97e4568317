"""Reading topics without joining a group or committing anything."""

import asyncio
import logging
import time
from collections.abc import AsyncGenerator, Sequence

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition
from aiokafka.admin import AIOKafkaAdminClient

from stream_pefhc.errors import InputError
from stream_pefhc.settings import Settings
from stream_pefhc.streaming.connection import REQUEST_SECONDS, connect
from stream_pefhc.streaming.order import interleave

_POLL_MS = 200

logger = logging.getLogger(__name__)


async def existing_partitions(
    admin: AIOKafkaAdminClient, topics: Sequence[str]
) -> list[TopicPartition]:
    """The partitions of those of the topics that exist."""
    # All topics are listed, because asking for one by name makes some brokers create it.
    existing = sorted(set(topics).intersection(await admin.list_topics()))
    return [
        TopicPartition(topic["topic"], partition["partition"])
        for topic in (await admin.describe_topics(existing) if existing else ())
        for partition in topic["partitions"]
    ]


async def _partitions(
    settings: Settings, topics: Sequence[str], wait: bool
) -> list[TopicPartition]:
    async with connect(AIOKafkaAdminClient, settings) as admin:
        announced = False
        while True:
            partitions = await existing_partitions(admin, topics)
            missing = ", ".join(sorted(set(topics).difference(p.topic for p in partitions)))
            if not missing:
                return partitions
            if not wait:
                raise InputError(
                    f"Kafka has no topic {missing}: check the name, or start `pefhc worker`, "
                    "which creates its topics"
                )
            if not announced:
                announced = True
                logger.warning("waiting for %s to be created", missing)
            await asyncio.sleep(0.5)


async def read_topics(
    settings: Settings, topics: Sequence[str], *, follow: bool = False, last: int | None = None
) -> AsyncGenerator[list[ConsumerRecord], None]:
    """Batches of messages from the beginning, or from the `last` of each partition.

    It ends where the topics ended when it began. With `follow` it never ends, waits for topics
    that do not exist yet, outlasts an outage, and gives an empty batch five times an idle second.
    """
    partitions = await _partitions(settings, topics, wait=follow)
    async with connect(
        AIOKafkaConsumer,
        settings,
        auto_offset_reset="earliest",
        isolation_level="read_committed",
    ) as consumer:
        consumer.assign(partitions)
        starts = await consumer.beginning_offsets(partitions)
        ends = await consumer.end_offsets(partitions)
        for partition, start in starts.items():
            consumer.seek(partition, start if last is None else max(start, ends[partition] - last))
        while follow:
            yield interleave((await consumer.getmany(timeout_ms=_POLL_MS)).values())
        heard = time.monotonic()
        while unread := [p for p in partitions if await consumer.position(p) < ends[p]]:
            consumer.pause(*set(partitions).difference(unread))
            if fetched := await consumer.getmany(timeout_ms=_POLL_MS):
                yield interleave(
                    [m for m in messages if m.offset < ends[partition]]
                    for partition, messages in fetched.items()
                )
                heard = time.monotonic()
            elif time.monotonic() - heard > REQUEST_SECONDS:
                raise TimeoutError
