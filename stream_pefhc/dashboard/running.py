"""The dashboard's life: it follows the output topics, watches the services and serves the page."""

import asyncio
import signal
import sys
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor

from aiohttp import web
from aiokafka import ConsumerRecord

from stream_pefhc.dashboard.live import Live
from stream_pefhc.dashboard.server import application
from stream_pefhc.dashboard.services import watch_kafka, watch_redis
from stream_pefhc.errors import SettingsError
from stream_pefhc.settings import Settings

_SLICE = 1000
"""The most messages that are stored at once, since a reader's question waits for them."""


async def serve(
    settings: Settings, host: str, port: int, names: Collection[str], capacity: int
) -> None:
    """Returns after SIGTERM or SIGINT."""
    live, thread = Live(settings, capacity), ThreadPoolExecutor(1, "archive")
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        loop.add_signal_handler(number, stop.set)

    async def take(topic: str, messages: Sequence[ConsumerRecord]) -> None:
        for start in range(0, len(messages), _SLICE):
            await loop.run_in_executor(thread, live.add, topic, messages[start : start + _SLICE])

    app = application(settings, live, thread, [host, *names])
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        await web.TCPSite(runner, host, port).start()
    except OSError as error:
        raise SettingsError(
            f"cannot listen on {host} port {port} ({error.strerror}): "
            "choose another --port or --host"
        ) from None
    shown = f"[{host}]" if ":" in host else host
    print(f"pefhc: dashboard at http://{shown}:{runner.addresses[0][1]}/", file=sys.stderr)
    watches = [watch(settings, live.services) for watch in (watch_kafka, watch_redis)]
    tasks = [asyncio.ensure_future(job) for job in (stop.wait(), live.follower.run(take), *watches)]
    try:
        await next(asyncio.as_completed(tasks))
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await runner.cleanup()
