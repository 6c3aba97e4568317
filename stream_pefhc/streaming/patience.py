"""Waiting out an outage: back-off, a limit, and a record of what is failing."""

import asyncio
import logging
import random
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from stream_pefhc.errors import UnavailableError

T = TypeVar("T")

_FIRST_PAUSE, _LONGEST_PAUSE = 0.1, 3.0

logger = logging.getLogger(__name__)


class Patience:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._failing: dict[object, str] = {}

    @property
    def cause(self) -> str | None:
        """Why the call that has been failing longest is being retried."""
        return next(iter(self._failing.values()), None)

    async def insist(self, attempt: Callable[[], Awaitable[T]]) -> T:
        call, pause, deadline = object(), _FIRST_PAUSE, None
        try:
            while True:
                try:
                    result = await attempt()
                    break
                except UnavailableError as error:
                    deadline = deadline or time.monotonic() + self._seconds
                    if time.monotonic() >= deadline:
                        raise UnavailableError(
                            f"gave up after {self._seconds:g} s (--retry-for): {error}"
                        ) from error
                    if str(error) not in self._failing.values():
                        logger.warning("retrying: %s", error)
                    self._failing[call] = str(error)
                # Jitter keeps workers from all returning at the same instant.
                await asyncio.sleep(
                    min(pause * random.uniform(0.5, 1), deadline - time.monotonic())
                )
                pause = min(2 * pause, _LONGEST_PAUSE)
        finally:
            self._failing.pop(call, None)
        if deadline and not self._failing:
            logger.info("recovered")
        return result
