"""A producer's `send` only queues a message. Its receipt tells whether Kafka took it."""

import asyncio
from collections.abc import Awaitable
from typing import Self


class Receipts:
    def __init__(self) -> None:
        self._futures: list[asyncio.Future[object]] = []

    def add(self, receipt: Awaitable[object]) -> None:
        self._futures.append(asyncio.ensure_future(receipt))

    async def wait(self) -> None:
        """The last is awaited first, by when most others are done and cost no suspension."""
        while self._futures:
            await self._futures.pop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """Those left share the failure that was raised, which asyncio would log for each."""
        for future in self._futures:
            if not future.cancel() and not future.cancelled():
                future.exception()
