"""Waiting out an outage, and remembering its cause for the health report."""

import contextlib
import logging
from collections.abc import Awaitable, Callable
from typing import TypeVar

import tenacity

from stream_pefhc.errors import UnavailableError

T = TypeVar("T")

logger = logging.getLogger(__name__)


class Patience:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._failing: dict[object, str] = {}
        self._retrying = tenacity.AsyncRetrying(
            retry=tenacity.retry_if_exception_type(UnavailableError),
            wait=tenacity.wait_random_exponential(multiplier=0.1, max=3),
            stop=tenacity.stop_after_delay(seconds),
            reraise=True,
        )

    @property
    def cause(self) -> str | None:
        """Why the call that has been failing longest is being retried."""
        return next(iter(self._failing.values()), None)

    async def insist(self, attempt: Callable[[], Awaitable[T]]) -> T:
        """Tries again after growing pauses, until a server has been unavailable for too long."""
        call = object()

        async def noted() -> T:
            try:
                return await attempt()
            except UnavailableError as error:
                if str(error) not in self._failing.values():
                    logger.warning("retrying: %s", error)
                self._failing[call] = str(error)
                raise

        try:
            # The time allowed counts from the first failure, however long that attempt took.
            with contextlib.suppress(UnavailableError):
                return await noted()
            result: T = await self._retrying.copy()(noted)
        except UnavailableError as error:
            limit = f"{self._seconds:g} s (--retry-for)"
            raise UnavailableError(f"gave up after {limit}: {error}") from error
        finally:
            self._failing.pop(call, None)
        if not self._failing:
            logger.info("recovered")
        return result
