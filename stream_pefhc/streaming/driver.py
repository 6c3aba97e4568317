"""Faust's aiokafka driver, changed to deliver and acknowledge whole batches.

Faust's own path spends more on each message than the engine does, and it counts an offset as
committed when the commit failed. Here an agent gets each fetch as one event, and an offset is
committed only after the agent has acknowledged the batch that holds it.
"""

import asyncio
import contextlib
import logging
import time
from collections.abc import AsyncIterator, Callable, Coroutine
from dataclasses import dataclass, field
from typing import Any, TypeVar

import aiokafka
from aiokafka import TopicPartition
from aiokafka.coordinator.assignors.roundrobin import RoundRobinPartitionAssignor
from aiokafka.errors import CommitFailedError, IllegalStateError
from faust.transport.drivers import aiokafka as stock
from faust.types import TP, AppT, ServiceT

from stream_pefhc.errors import UnavailableError
from stream_pefhc.settings import Settings
from stream_pefhc.streaming.connection import (
    REQUEST_SECONDS,
    connection_options,
    group_name,
    kafka_errors,
)
from stream_pefhc.streaming.fetching import Fetched, fetch, positions, unread_partitions
from stream_pefhc.streaming.sending import PRODUCER_OPTIONS
from stream_pefhc.streaming.topics import input_topics

T = TypeVar("T")

_BATCH_RECORDS = 2000
_BATCH_SECONDS = 0.012
"""The least time between batches. It adds to latency, and spreads each batch's fixed cost."""
_PARTITION_BYTES = 64 << 10
"""Small fetches keep the partitions of a backlog abreast of each other."""

logger = logging.getLogger(__name__)
FAUST_LOGGER = logging.getLogger("faust")
"""Subclasses of its services would otherwise log their chatter under our name."""


class StaleBatchError(Exception):
    """The batch's partitions are, or may be, another worker's by now. It will come again."""


@dataclass(slots=True)
class Claim:
    """This worker's hold on its partitions, from one rebalance to the next."""

    assigned: bool = False
    revoked: bool = False
    proven_at: float = -float("inf")
    """When the last commit that the broker accepted was sent."""
    delivered: dict[TopicPartition, int] = field(default_factory=dict)
    acknowledged: dict[TopicPartition, int] = field(default_factory=dict)
    committed: dict[TopicPartition, int] = field(default_factory=dict)
    surveyed_at: float = -float("inf")
    """When the engine was last told which partitions have a backlog."""


@dataclass(slots=True)
class Batch:
    fetched: Fetched
    claim: Claim
    finished: asyncio.Event = field(default_factory=asyncio.Event)


class _Thread(stock.AIOKafkaConsumerThread):
    logger = FAUST_LOGGER

    def _create_worker_consumer(self, transport: Any) -> aiokafka.AIOKafkaConsumer:
        settings: Settings = transport.settings
        return aiokafka.AIOKafkaConsumer(
            **connection_options(settings),
            group_id=group_name(settings),
            partition_assignment_strategy=[RoundRobinPartitionAssignor],
            enable_auto_commit=False,
            auto_offset_reset="none",
            isolation_level="read_committed",
            max_poll_records=_BATCH_RECORDS,
            max_partition_fetch_bytes=_PARTITION_BYTES,
            session_timeout_ms=int(settings.session_timeout * 1000),
            heartbeat_interval_ms=int(min(settings.session_timeout / 4, 1) * 1000),
            rebalance_timeout_ms=60_000,
            max_poll_interval_ms=int((settings.retry_for + 300) * 1000),
            metadata_max_age_ms=30_000,
        )

    async def on_thread_stop(self) -> None:
        """aiokafka raises this if it is stopped just after a failed fetch. It has left by then."""
        with contextlib.suppress(asyncio.CancelledError):
            await super().on_thread_stop()


class BatchConsumer(stock.Consumer):
    """At most one batch is out at a time, so acknowledgements cannot overtake each other."""

    logger = FAUST_LOGGER
    deliver: Callable[[Batch], None]
    """Set by the agent, which Faust starts before it subscribes."""

    def __init__(self, transport: "Transport", *arguments: Any, **options: Any) -> None:
        super().__init__(transport, *arguments, **options)
        self._settings = transport.settings
        self._working, self._committing = asyncio.Lock(), asyncio.Lock()
        self._claim = Claim()
        self.in_hand = 0
        """Messages fetched and not yet acknowledged."""
        self.committed: dict[TopicPartition, int] = {}
        """The last offset of each partition that the broker accepted from this worker."""

    def _new_consumer_thread(self) -> _Thread:
        return _Thread(self, loop=self.loop, beacon=self.beacon)

    @property
    def _client(self) -> aiokafka.AIOKafkaConsumer:
        return self._thread._ensure_consumer()

    def _in_thread(self, call: Coroutine[Any, Any, T]) -> "asyncio.Future[T]":
        return asyncio.wrap_future(asyncio.run_coroutine_threadsafe(call, self._thread.thread_loop))

    async def _ask(self, call: Coroutine[Any, Any, T]) -> T:
        with kafka_errors(self._settings):
            async with asyncio.timeout(REQUEST_SECONDS):
                return await self._in_thread(call)

    async def _fetch(self) -> Batch | None:
        """The claim is read in the step that yields the messages, so that it is theirs."""
        fetched, claim = await fetch(self._client), self._claim
        stops = {partition: span.stop for partition, span in fetched.spans.items()}
        if stops.items() <= claim.delivered.items():
            return None
        claim.delivered |= stops
        return Batch(fetched, claim)

    async def _drain_messages(self, fetcher: ServiceT) -> None:
        while not (self.should_stop or fetcher.should_stop):
            with kafka_errors(self._settings):
                batch = await self._in_thread(self._fetch())
            if batch:
                due = time.monotonic() + _BATCH_SECONDS
                self.in_hand = len(batch.fetched.messages)
                for partition, span in batch.fetched.spans.items():
                    batch.claim.acknowledged.setdefault(partition, span.start)
                self.deliver(batch)
                await batch.finished.wait()
                self.in_hand = 0
                await asyncio.sleep(due - time.monotonic())

    @contextlib.asynccontextmanager
    async def handling(self, batch: Batch) -> AsyncIterator[None]:
        """Holds off a rebalance, and acknowledges the batch if the block succeeds.

        After any other failure than a stale batch nothing more is delivered.
        """
        async with self._working:
            with contextlib.suppress(StaleBatchError):
                yield
                batch.claim.acknowledged.update((p, s.stop) for p, s in batch.fetched.spans.items())
        batch.finished.set()

    def check(self, batch: Batch) -> None:
        """Raises unless the batch is certainly this worker's. Any thread may call it."""
        if batch.claim.revoked:
            raise StaleBatchError
        if time.monotonic() - batch.claim.proven_at > self._settings.session_timeout * 0.9:
            raise UnavailableError("this worker was held up for about as long as its session")

    async def prove(self, batch: Batch) -> None:
        """A worker that was paused does not know that its session has ended until it asks.

        The broker accepts a commit only from a current member, and renews its session with it.
        """
        age = time.monotonic() - batch.claim.proven_at
        if age > self._settings.session_timeout / 2 and not batch.claim.revoked:
            await self._commit_claim(batch.claim, always=True)
        self.check(batch)

    async def _commit_claim(self, claim: Claim, always: bool = False) -> None:
        with kafka_errors(self._settings):
            async with asyncio.timeout(REQUEST_SECONDS), self._committing:
                offsets, sent_at = dict(claim.acknowledged), time.monotonic()
                if offsets == claim.committed and not always:
                    return
                if await self._in_thread(self._send_commit(claim, offsets)):
                    claim.committed, claim.proven_at = offsets, sent_at
                    self.committed.update(offsets)
                else:
                    claim.revoked = True

    async def _send_commit(self, claim: Claim, offsets: dict[TopicPartition, int]) -> bool:
        if claim is not self._claim:
            return False
        try:
            await self._client.commit(offsets)
        except (CommitFailedError, IllegalStateError):
            self._client._coordinator.request_rejoin()
            return False
        return True

    async def commit(self, topics: Any = None, start_new_transaction: bool = True) -> bool:
        """Faust calls this on a timer. A commit that fails costs only a replay."""
        try:
            await self._commit_claim(self._claim)
        except UnavailableError as error:
            logger.warning("offsets were not committed: %s", error)
            return False
        return True

    async def wait_empty(self) -> None:
        """Ends the claim: the batch in hand is finished or given up, and then committed."""
        self._claim.revoked = True
        async with self._working:
            await self.commit()

    async def on_partitions_revoked(self, revoked: set[TP]) -> None:
        await super().on_partitions_revoked(revoked)
        await self.wait_empty()
        self._claim = Claim()

    async def on_partitions_assigned(self, assigned: set[TP], generation_id: int = 0) -> None:
        await super().on_partitions_assigned(assigned, generation_id)
        self._claim.assigned = True

    async def perform_seek(self) -> None:
        """aiokafka starts each assignment at the committed offsets by itself."""

    def verify_event_path(self, now: float, tp: TP) -> None:
        """Faust's stall warnings count single messages; the worker's health replaces them."""

    async def check_joining(self) -> None:
        """Raises why the group refuses this worker. Faust would wait for partitions for ever."""
        if not self._claim.assigned and self._thread._consumer is not None:
            await self._ask(self._check_joining())

    async def _check_joining(self) -> None:
        if coordinator := self._client._coordinator:
            coordinator.check_errors()

    async def backlog(self) -> dict[TopicPartition, int] | None:
        """Messages not yet fetched in each assigned partition, or None during a rebalance."""
        return await self._ask(self._backlog())

    async def _backlog(self) -> dict[TopicPartition, int] | None:
        if self._claim.revoked or not self._claim.assigned:
            return None
        ends = await self._client.end_offsets(list(self._client.assignment()))
        placed = positions(self._client)
        if placed.keys() != ends.keys():
            return None
        return {partition: max(0, end - placed[partition]) for partition, end in ends.items()}

    async def unread_partitions(self) -> list[TopicPartition]:
        return await self._ask(unread_partitions(self._client, input_topics(self._settings)))


class Producer(stock.Producer):
    """Faust starts, flushes and stops it. Events go straight to its `client`."""

    logger = FAUST_LOGGER

    def __init__(self, transport: "Transport", **options: Any) -> None:
        super().__init__(transport, **options)
        connection = connection_options(transport.settings)
        self.client = aiokafka.AIOKafkaProducer(**connection, **PRODUCER_OPTIONS)

    def _new_producer(self, transactional_id: str | None = None) -> aiokafka.AIOKafkaProducer:
        return self.client


class Transport(stock.Transport):
    Consumer = BatchConsumer
    Producer = Producer

    def __init__(self, app: AppT, settings: Settings) -> None:
        super().__init__(app.conf.broker, app)
        self.settings = settings
