"""Taking messages from the group's consumer, with an account of every offset that it passes."""

import asyncio
import contextlib
import logging
from typing import NamedTuple

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition
from aiokafka.errors import KafkaError, NoOffsetForPartitionError, OffsetOutOfRangeError

from stream_pefhc.streaming.connection import REQUEST_SECONDS
from stream_pefhc.streaming.order import interleave

logger = logging.getLogger(__name__)


class Fetched(NamedTuple):
    messages: list[ConsumerRecord]
    spans: dict[TopicPartition, range]
    """The offsets passed in each partition, with those of aborted transactions and markers."""
    gaps: dict[TopicPartition, range]
    """The offsets that Kafka removed before they were read."""


def positions(client: AIOKafkaConsumer) -> dict[TopicPartition, int]:
    """The next offset of each partition that has one. aiokafka's own `position` would wait."""
    subscriptions = client._subscription
    if subscriptions.reassignment_in_progress:
        return {}
    states = {
        tp: subscriptions.subscription.assignment.state_value(tp) for tp in client.assignment()
    }
    return {tp: state.position for tp, state in states.items() if state.has_valid_position}


async def fetch(client: AIOKafkaConsumer) -> Fetched:
    """`client` must not reset offsets by itself, or it would pass over a gap in silence."""
    fetched: dict[TopicPartition, list[ConsumerRecord]] = {}
    gaps: dict[TopicPartition, range] = {}
    try:
        fetched = await client.getmany(timeout_ms=1000)
    except (NoOffsetForPartitionError, OffsetOutOfRangeError) as error:
        # If Kafka does not answer now, the next fetch raises the same error.
        with contextlib.suppress(KafkaError, TimeoutError):
            async with asyncio.timeout(REQUEST_SECONDS):
                lost = error.args[0] if isinstance(error, OffsetOutOfRangeError) else {}
                gaps = await _start_at_the_beginning(client, lost)
    firsts = {tp: messages[0].offset for tp, messages in fetched.items()}
    firsts |= {tp: gap.start for tp, gap in gaps.items()}
    spans = {tp: range(firsts.get(tp, stop), stop) for tp, stop in positions(client).items()}
    return Fetched(interleave(fetched.values()), spans, gaps)


async def _start_at_the_beginning(
    client: AIOKafkaConsumer, lost: dict[TopicPartition, int]
) -> dict[TopicPartition, range]:
    """For partitions that the group has never read, and those whose offset Kafka has `lost`."""
    assignment = client._subscription.subscription.assignment
    unplaced = list(client.assignment().difference(positions(client)))
    starts, *committed = await asyncio.gather(
        client.beginning_offsets([*unplaced, *lost]), *map(client.committed, unplaced)
    )
    if not assignment.active or client._subscription.reassignment_in_progress:
        return {}
    placed, gaps = positions(client), {}
    for tp, offset in zip(unplaced, committed, strict=True):
        if offset is None and tp not in placed:
            client.seek(tp, starts[tp])
    for tp, offset in lost.items():
        if placed.get(tp) == offset:
            client.seek(tp, starts[tp])
            if offset < starts[tp]:
                gaps[tp] = range(offset, starts[tp])
            else:
                logger.warning("%s:%s now ends before offset %s, and is read again", *tp, offset)
    return gaps


async def unread_partitions(client: AIOKafkaConsumer, topics: list[str]) -> list[TopicPartition]:
    """Those in which the group has messages waiting, whichever worker they belong to."""
    partitions = [
        TopicPartition(topic, number)
        for topic in topics
        for number in client.partitions_for_topic(topic) or ()
    ]
    starts, ends, *committed = await asyncio.gather(
        client.beginning_offsets(partitions),
        client.end_offsets(partitions),
        *map(client.committed, partitions),
    )
    return [
        tp
        for tp, offset in zip(partitions, committed, strict=True)
        if ends[tp] > max(starts[tp], offset or 0)
    ]
