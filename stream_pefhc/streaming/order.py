"""One order for the messages of several partitions."""

import heapq
from collections.abc import Iterable

from aiokafka import ConsumerRecord


def interleave(partitions: Iterable[list[ConsumerRecord]]) -> list[ConsumerRecord]:
    """By the time they were sent, as far as each partition's own order allows."""
    return list(heapq.merge(*partitions, key=lambda message: message.timestamp or 0))
