"""The dashboard's server. It answers only to this machine, and changes nothing."""

import asyncio
import contextlib
import re
import signal
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler

from stream_pefhc.dashboard.live import Live
from stream_pefhc.dashboard.page import content_policy, render, to_json
from stream_pefhc.dashboard.view import TREE_LIMITS
from stream_pefhc.engine.engine import Engine
from stream_pefhc.engine.opening import open_engine
from stream_pefhc.errors import PefhcError, SettingsError, StateError
from stream_pefhc.settings import Settings
from stream_pefhc.streaming.reading import read_topics
from stream_pefhc.streaming.topics import Kind, topic_name

_LOOPBACK = re.compile(r"(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?", re.IGNORECASE)
_BACKLOG: dict[Kind, int] = {"stats": 4000, "pairs": 200, "rejected": 10}
"""How far back each partition is read at the start."""
_CLUSTERS = 20


class Trees:
    """The hierarchy needs a copy of the whole window, so that is loaded only when asked for."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._engine: Engine | None = None

    def __call__(self, verb: str | None) -> Any:
        try:
            if self._engine is None:
                self._engine = open_engine(self._settings, redis=True, follow=True)
            self._engine.sync()
            return self._engine.tree(verb=verb, max_clusters=_CLUSTERS, **TREE_LIMITS)
        except StateError:
            # After `pefhc adopt`, only a new engine takes up the state's new settings.
            if self._engine is None:
                raise
            self._engine.close()
            self._engine = None
            return self(verb)


@web.middleware
async def _only_this_machine(request: web.Request, handler: Handler) -> web.StreamResponse:
    """A site can point its own name at 127.0.0.1, but the browser then sends that name as Host."""
    if not _LOOPBACK.fullmatch(request.headers.get("Host", "")):
        raise web.HTTPForbidden(text="open the dashboard as localhost or 127.0.0.1")
    return await handler(request)


def application(live: Live, trees: Callable[[str | None], Any]) -> web.Application:
    page, thread = render(), ThreadPoolExecutor(1, "engine")
    headers = {
        "Content-Security-Policy": f"{content_policy(live=True)}; frame-ancestors 'none'",
        "Cache-Control": "no-store",
        "Cross-Origin-Resource-Policy": "same-origin",
        "X-Content-Type-Options": "nosniff",
    }

    async def add_headers(_: web.Request, response: web.StreamResponse) -> None:
        response.headers.update(headers)

    async def get_page(_: web.Request) -> web.Response:
        return web.Response(text=page, content_type="text/html")

    async def get_view(_: web.Request) -> web.Response:
        return web.json_response(live.view(time.time()), dumps=to_json)

    async def get_tree(request: web.Request) -> web.Response:
        verb = request.query.get("verb", "").strip() or None
        try:
            return web.json_response(await asyncio.wrap_future(thread.submit(trees, verb)))
        except PefhcError as error:
            status = 400 if isinstance(error, SettingsError) else 503
            return web.json_response({"error": str(error)}, status=status)

    app = web.Application(middlewares=[_only_this_machine])
    app.on_response_prepare.append(add_headers)
    app.add_routes([web.get("/", get_page), web.get("/view", get_view), web.get("/tree", get_tree)])
    return app


async def _follow(settings: Settings, kind: Kind, live: Live) -> None:
    batches = read_topics(settings, [topic_name(settings, kind)], follow=True, last=_BACKLOG[kind])
    async with contextlib.aclosing(batches):
        async for messages in batches:
            for message in messages:
                live.add(kind, message.value)


async def serve(settings: Settings, port: int) -> None:
    """Returns after SIGTERM or SIGINT."""
    live, stop = Live(settings.namespace), asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    runner = web.AppRunner(application(live, Trees(settings)), access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", port).start()
    except OSError as error:
        raise SettingsError(
            f"cannot listen on 127.0.0.1 port {port} ({error.strerror}): choose another --port"
        ) from None
    print(f"pefhc: dashboard at http://127.0.0.1:{runner.addresses[0][1]}/", file=sys.stderr)
    jobs = [stop.wait(), *(_follow(settings, kind, live) for kind in _BACKLOG)]
    tasks = [asyncio.ensure_future(job) for job in jobs]
    try:
        await next(asyncio.as_completed(tasks))
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await runner.cleanup()
