"""The dashboard's server, which changes nothing."""

import asyncio
import ipaddress
import time
from collections.abc import Awaitable, Callable, Collection
from concurrent.futures import Executor, ThreadPoolExecutor
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from stream_pefhc.dashboard import lists
from stream_pefhc.dashboard.live import Live
from stream_pefhc.dashboard.page import content_policy, render, to_json
from stream_pefhc.dashboard.reasons import Reasons
from stream_pefhc.dashboard.verbs import LiveVerbs
from stream_pefhc.errors import PefhcError, SettingsError
from stream_pefhc.settings import Settings

_MOST_ROWS = 100
_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def _only_as(names: Collection[str]) -> Middleware:
    """A site can point its own name at this machine, but a browser then sends that name as Host."""
    allowed = {"localhost", *(name.lower() for name in names)}

    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            if (name := request.url.host) not in allowed:
                ipaddress.ip_address(name or "")
        except ValueError:
            text = "open the dashboard as localhost, by its IP address, or by an --allow-name"
            raise web.HTTPForbidden(text=text) from None
        return await handler(request)

    return check


def _as_json(answer: Callable[[web.Request], Awaitable[Any]]) -> Handler:
    async def handle(request: web.Request) -> web.Response:
        try:
            return web.json_response(await answer(request), dumps=to_json)
        except PefhcError as error:
            status = 400 if isinstance(error, SettingsError) else 503
            return web.json_response({"error": str(error)}, status=status)

    return handle


def _range(request: web.Request) -> tuple[int, int]:
    start, count = request.query.get("start", "0"), request.query.get("count", "30")
    if not all(each.isdecimal() and len(each) < 10 for each in (start, count)):
        raise SettingsError("start and count must be whole numbers")
    return int(start), min(int(count), _MOST_ROWS)


def application(
    settings: Settings, live: Live, thread: Executor, names: Collection[str] = ()
) -> web.Application:
    """`live` is used only in `thread`. Reasons and verbs can be slow, so each has its own."""
    page, reasons, verbs = render(), Reasons(settings), LiveVerbs(settings)
    reasons_thread, verbs_thread = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
    reasons_thread.submit(reasons.of, [("", "Prices rise", "Prices climb")])  # loads the kernels
    policy = f"{content_policy(live=True)}; frame-ancestors 'none'"
    run = asyncio.get_running_loop().run_in_executor

    async def add_headers(_: web.Request, response: web.StreamResponse) -> None:
        response.headers.update(_HEADERS | {"Content-Security-Policy": policy})

    async def get_page(_: web.Request) -> web.Response:
        return web.Response(text=page, content_type="text/html")

    async def get_overview(_: web.Request) -> Any:
        return await run(thread, lambda: live.overview(time.time()))

    async def get_list(request: web.Request) -> Any:
        name = request.match_info["name"]
        return await run(thread, live.lists.page, name, request.query, *_range(request))

    async def get_reasons(request: web.Request) -> Any:
        """Each of `pairs` is two records' keys with a dash between."""
        pairs = request.query.get("pairs", "").split()[:_MOST_ROWS]
        texts = await run(thread, live.lists.texts_of, pairs)
        known = await run(reasons_thread, reasons.of, texts)
        return [known.get(pair, []) for pair in pairs]

    async def get_verbs(request: web.Request) -> Any:
        verb = request.query.get("verb", "").strip() or None
        return await run(verbs_thread, verbs, verb, *_range(request))

    app = web.Application(middlewares=[_only_as(names)])
    app.on_response_prepare.append(add_headers)
    app.add_routes(
        [
            web.get("/", get_page),
            web.get("/overview", _as_json(get_overview)),
            web.get(f"/list/{{name:{'|'.join(lists.NAMES)}}}", _as_json(get_list)),
            web.get("/reasons", _as_json(get_reasons)),
            web.get("/verbs", _as_json(get_verbs)),
        ]
    )
    return app
