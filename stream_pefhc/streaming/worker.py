"""The worker's three duties: judging batches, upkeep of the window, and reporting."""

import asyncio
import functools
import logging
import time
from collections.abc import Awaitable, Callable, Mapping
from concurrent.futures import Executor
from typing import NamedTuple, TypeVar, cast

from aiokafka import TopicPartition

from stream_pefhc.engine.delivery import Delivery
from stream_pefhc.engine.engine import Engine
from stream_pefhc.engine.events import Events, Rejected
from stream_pefhc.errors import UnavailableError
from stream_pefhc.settings import Settings
from stream_pefhc.streaming.app import build_app
from stream_pefhc.streaming.driver import Batch, BatchConsumer, Claim, Producer
from stream_pefhc.streaming.health import STALL_SECONDS, Health
from stream_pefhc.streaming.intake import Intake, Portion
from stream_pefhc.streaming.outlet import Outlet
from stream_pefhc.streaming.patience import Patience
from stream_pefhc.streaming.sending import Sender
from stream_pefhc.streaming.stats import Tally
from stream_pefhc.streaming.topics import source_number

T = TypeVar("T")

_TICK_SECONDS = 1.0
_SURVEY_SECONDS = 30
_QUIET_SECONDS, _LONGEST_SECONDS = 5, 60
"""Regrouping is asked for once the input has paused, and each minute if it never does."""
_BACKLOG, _BACKLOG_SECONDS = 5000, 10
"""Behind by this many messages, a worker publishes changed groups only this often."""

logger = logging.getLogger(__name__)


class Opened(NamedTuple):
    """What a worker needs its servers for before it can start."""

    intake: Intake
    engine: Engine
    outputs: Mapping[str, str]


class Worker:
    """The engine is called only in `thread`, which leaves the loop free for Kafka."""

    def __init__(
        self,
        settings: Settings,
        opened: Opened,
        thread: Executor,
        patience: Patience,
        health: Health,
        tally: Tally,
    ) -> None:
        self._settings, self._thread = settings, thread
        self._intake, self._engine = opened.intake, opened.engine
        self._patience, self._health, self._tally = patience, health, tally
        self._source = functools.partial(source_number, settings)
        self._held: list[TopicPartition] = []
        self._batch_at = time.monotonic()
        self.failure: asyncio.Future[None] = asyncio.Future()
        self.app = build_app(settings, functools.partial(self._guarded, self._handle))
        self._consumer = cast(BatchConsumer, self.app.consumer)
        producer = cast(Producer, self.app.producer).client
        self._outlet = Outlet(opened.outputs, Sender(settings, producer, patience))
        self._publishing = asyncio.Lock()
        self._every(_TICK_SECONDS, self._keep_up)
        self._every(_TICK_SECONDS, self._measure_lag)
        self._every(settings.stats_every, self._report)
        self._regrouped_at = self._updated_at = time.monotonic()
        self._delivery = Delivery(self._engine)

    async def _guarded(self, duty: Callable[..., Awaitable[None]], *arguments: object) -> None:
        """Any failure ends the process: Faust would restart the duty and skip what it held."""
        try:
            await duty(*arguments)
        except Exception as error:
            if not self.failure.done():
                self.failure.set_exception(error)

    def _every(self, seconds: float, duty: Callable[[], Awaitable[None]]) -> None:
        async def repeat() -> None:
            while not (self.app.should_stop or self.failure.done()):
                await self._guarded(duty)
                await self.app.sleep(seconds)

        self.app.task(repeat)

    def _in_thread(self, call: Callable[..., T], *arguments: object) -> Awaitable[T]:
        return asyncio.get_running_loop().run_in_executor(self._thread, call, *arguments)

    async def _ask_engine(self, call: Callable[[], T]) -> T:
        return await self._patience.insist(lambda: self._in_thread(call))

    async def _survey(self, claim: Claim) -> None:
        """Keeps a fast partition from expiring the window before a lagging one is heard."""
        if time.monotonic() - claim.surveyed_at > _SURVEY_SECONDS and not claim.revoked:
            unread = await self._consumer.unread_partitions()
            await self._in_thread(self._engine.expect, list(map(self._source, unread)))
            claim.surveyed_at = time.monotonic()

    async def _judge(self, batch: Batch, portion: Portion) -> Events:
        def process() -> Events:
            self._consumer.check(batch)
            return self._engine.process(portion.items, portion.origins)

        await self._survey(batch.claim)
        await self._consumer.prove(batch)
        return await self._in_thread(process)

    async def _handle(self, batch: Batch) -> None:
        """Commits, upkeep and a rebalance all get their turn between two portions."""
        messages, spans, gaps = batch.fetched
        partitions = {self._source(partition): partition for partition in spans}
        async with self._consumer.handling(batch):
            for portion in await self._ask_engine(lambda: self._intake.read(messages)):
                events = await self._patience.insist(functools.partial(self._judge, batch, portion))
                await self._outlet.send(events)
                self._tally.add(events)
                self._health.progressed()
                self._batch_at = time.monotonic()
                # The portion's last message of each partition may go on in the next portion.
                last = {origin.source: origin.offset for origin in portion.origins}
                batch.claim.acknowledged |= {partitions[s]: offset for s, offset in last.items()}
            if not messages:
                await self._patience.insist(lambda: self._consumer.prove(batch))
            for partition, gap in gaps.items():
                await self._report_gap(partition, gap)
            now, sent = time.time(), (message.timestamp for message in messages)
            self._tally.add_latencies(now - ms / 1000 for ms in sent if (ms or 0) > 0)

    async def _report_gap(self, partition: TopicPartition, gap: range) -> None:
        place = f"{partition.topic}:{partition.partition}:{gap.start}"
        cause = (
            f"Kafka removed {len(gap):,} messages from here on before they were read: "
            "lengthen the topic's retention, or keep more workers running"
        )
        logger.error("%s: %s", place, cause)
        await self._outlet.send(Events(rejected=[Rejected(place=place, cause=cause, id=None)]))
        self._tally.add_missed(len(gap))

    async def _publish(self, idle: bool, updates: bool) -> None:
        committed = {self._source(p): offset for p, offset in self._consumer.committed.items()}
        events = await self._delivery.publish(
            committed, self._ask_engine, self._outlet.send, idle=idle, updates=updates
        )
        self._tally.add(events)
        self._health.kept_up()

    async def _keep_up(self) -> None:
        now = time.monotonic()
        quiet = now - self._batch_at > _QUIET_SECONDS and not self._health.lag
        if idle := now - self._regrouped_at > (_QUIET_SECONDS if quiet else _LONGEST_SECONDS):
            self._regrouped_at = now
        if updates := self._health.lag < _BACKLOG or now - self._updated_at > _BACKLOG_SECONDS:
            self._updated_at = now
        async with self._publishing:
            await self._publish(idle, updates)

    async def _measure_lag(self) -> None:
        backlog = await self._patience.insist(self._consumer.backlog)
        if backlog is not None:
            if sorted(backlog) != self._held:
                self._held = sorted(backlog)
                names = ", ".join(f"{topic}:{number}" for topic, number in self._held)
                logger.info("reading %s", names or "no partition")
            numbers = [partition.partition for partition in self._held]
            self._health.measured(numbers, sum(backlog.values()) + self._consumer.in_hand)

    async def _report(self) -> None:
        figures = await self._ask_engine(self._engine.figures)
        growing = list(self._tally.fastest_growing())
        texts = await self._ask_engine(lambda: self._engine.texts(growing))
        await self._outlet.send_stats(self._tally.report(figures, self._health.report(), texts))

    async def watch(self) -> None:
        """Raises when the worker has failed, which includes standing still with no error."""
        while True:
            await asyncio.wait([self.failure], timeout=_TICK_SECONDS)
            if self.failure.done():
                self.failure.result()
            if self.app.crash_reason:
                raise self.app.crash_reason
            await self._consumer.check_joining()
            report = self._health.report()
            if report["seconds_without_progress"] > self._settings.retry_for + 2 * STALL_SECONDS:
                raise UnavailableError(
                    f"no progress for {report['seconds_without_progress']:.0f} s "
                    f"({report['cause'] or 'Kafka has sent nothing'}): check Kafka and Redis, "
                    "then start the worker again"
                )

    async def stop(self) -> None:
        """Finishes and commits the batch in hand, frees the lease, and leaves the group."""
        await self._consumer.wait_empty()
        async with self._publishing:
            await self._publish(idle=False, updates=True)
            self._health.stopped = True
            await self._report()
            await self.app.stop()
