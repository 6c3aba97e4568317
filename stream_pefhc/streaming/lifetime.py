"""A worker from its start to its stop."""

import asyncio
import functools
import logging
import signal
from collections.abc import Awaitable, Container
from concurrent.futures import Executor, ThreadPoolExecutor

from stream_pefhc.collector import long_lived
from stream_pefhc.compiled.ahead import get_ready
from stream_pefhc.engine.engine import Engine
from stream_pefhc.engine.opening import open_engine
from stream_pefhc.errors import UnavailableError
from stream_pefhc.recognition.model import SHIPPED, Model
from stream_pefhc.recognition.reader import load_reader
from stream_pefhc.records.items import Record
from stream_pefhc.settings import Settings
from stream_pefhc.streaming.connection import kafka_errors
from stream_pefhc.streaming.health import Health
from stream_pefhc.streaming.intake import Intake
from stream_pefhc.streaming.patience import Patience
from stream_pefhc.streaming.stats import Tally
from stream_pefhc.streaming.topics import create_topics
from stream_pefhc.streaming.web import serving
from stream_pefhc.streaming.worker import Opened, Worker

_STOP_SECONDS = 20
_TRIAL = ("Mill buys rival bakery for $3 million", "Mill acquires rival bakery for $3 million")

logger = logging.getLogger(__name__)


def _open_engine(settings: Settings, outputs: Container[str]) -> Engine:
    """All code is compiled and loaded here, before the worker holds partitions or the lease."""
    engine = open_engine(
        settings,
        redis=True,
        pairs="pairs" in outputs,
        groups="groups" in outputs,
        stories="reported" if "stories" in outputs else "kept",
    )
    get_ready()
    if not settings.fast and Model.load(settings.model or SHIPPED).reviewed:
        load_reader()
    trial = open_engine(settings)
    trial.process([Record(text, text) for text in _TRIAL])
    trial.upkeep(final=True)
    return engine


async def _open(settings: Settings, thread: Executor, patience: Patience) -> Opened:
    """Waits for each server that is down, and says which."""
    in_thread = functools.partial(asyncio.get_running_loop().run_in_executor, thread)
    outputs = await patience.insist(lambda: create_topics(settings))
    intake = await patience.insist(lambda: in_thread(Intake, settings))
    engine = await patience.insist(lambda: in_thread(_open_engine, settings, outputs))
    # A first run has waited for the compiler, and Kafka may have gone meanwhile.
    await patience.insist(lambda: create_topics(settings, outputs=False))
    return Opened(intake, engine, outputs)


async def _first(*jobs: Awaitable[object]) -> None:
    """Until one ends, raising what it raised. The others are cancelled."""
    done, pending = await asyncio.wait(
        map(asyncio.ensure_future, jobs), return_when=asyncio.FIRST_COMPLETED
    )
    for task in pending:
        task.cancel()
    for task in done:
        task.result()


async def run_worker(settings: Settings) -> None:
    """Returns after SIGTERM or SIGINT. A failure leaves threads behind, so exit after one."""
    loop = asyncio.get_running_loop()
    patience, tally = Patience(settings.retry_for), Tally()
    health = Health(patience)
    thread = ThreadPoolExecutor(1, "engine")
    signalled = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        loop.add_signal_handler(number, signalled.set)
    async with serving(settings, tally, health):
        opening = asyncio.ensure_future(_open(settings, thread, patience))
        await _first(opening, signalled.wait())
        if signalled.is_set():
            return
        health.progressed()
        health.kept_up()
        with long_lived():
            worker = Worker(settings, opening.result(), thread, patience, health, tally)
        with kafka_errors(settings):
            await _first(worker.app.start(), worker.watch(), signalled.wait())
            if signalled.is_set() and not health.partitions:
                return
            await _first(worker.watch(), signalled.wait())
        logger.info("stopping")
        try:
            async with asyncio.timeout(_STOP_SECONDS):
                await _first(worker.watch(), worker.stop())
        except TimeoutError:
            raise UnavailableError(
                f"could not stop cleanly in {_STOP_SECONDS} s ({patience.cause or 'still busy'}): "
                "what was not committed will be read again"
            ) from None
