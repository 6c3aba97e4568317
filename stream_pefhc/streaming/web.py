"""A worker's /health and /metrics. Faust's own server is left off: it exposes much more."""

import contextlib
import errno
import logging
from collections.abc import AsyncIterator

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from stream_pefhc.errors import SettingsError
from stream_pefhc.settings import Settings
from stream_pefhc.streaming.health import Health
from stream_pefhc.streaming.metrics import build_registry
from stream_pefhc.streaming.stats import Tally

_DEFAULT_PORTS = range(6066, 6166)

logger = logging.getLogger(__name__)


async def _listen(runner: web.AppRunner, settings: Settings) -> None:
    for port in _DEFAULT_PORTS if settings.http_port is None else [settings.http_port]:
        site = web.TCPSite(runner, settings.http_host, port)
        try:
            await site.start()
        except OSError as error:
            failure = error
            if error.errno != errno.EADDRINUSE:
                break
        else:
            logger.info("serving %s/health and /metrics", site.name)
            return
    raise SettingsError(
        f"cannot listen on {settings.http_host} port {port} ({failure.strerror}): "
        "choose another --http-host or --http-port"
    )


@contextlib.asynccontextmanager
async def serving(settings: Settings, tally: Tally, health: Health) -> AsyncIterator[None]:
    registry = build_registry(tally, health)

    async def get_health(_: web.Request) -> web.Response:
        report = health.report()
        status = 200 if report["status"] == "ok" else 503
        return web.json_response({**report, "records": tally.total["records"]}, status=status)

    async def get_metrics(_: web.Request) -> web.Response:
        headers = {"Content-Type": CONTENT_TYPE_LATEST}
        return web.Response(body=generate_latest(registry), headers=headers)

    application = web.Application()
    application.add_routes([web.get("/health", get_health), web.get("/metrics", get_metrics)])
    runner = web.AppRunner(application, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        await _listen(runner, settings)
        yield
    finally:
        await runner.cleanup()
