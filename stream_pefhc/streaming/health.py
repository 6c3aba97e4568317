"""Whether a worker is getting on with its work, which a live process does not prove."""

import time
from typing import Literal, TypedDict

from stream_pefhc.streaming.patience import Patience

STALL_SECONDS = 30.0

Status = Literal["starting", "ok", "retrying", "stalled", "stopped"]


class Report(TypedDict):
    status: Status
    cause: str | None
    partitions: list[int]
    lag: int
    seconds_without_progress: float


class Health:
    """Progress is finishing a batch, or hearing from Kafka that nothing waits."""

    def __init__(self, patience: Patience) -> None:
        self._patience = patience
        self._progress_at = self._upkeep_at = time.monotonic()
        self._started = self.stopped = False
        self.partitions: list[int] = []
        self.lag = 0

    def progressed(self) -> None:
        self._progress_at = time.monotonic()

    def kept_up(self) -> None:
        self._upkeep_at = time.monotonic()

    def measured(self, partitions: list[int], lag: int) -> None:
        self.partitions, self.lag = partitions, lag
        if not lag or not self._started:
            self.progressed()
        self._started = True

    def report(self) -> Report:
        waited = time.monotonic() - min(self._progress_at, self._upkeep_at)
        cause = self._patience.cause
        status: Status = "ok"
        if self.stopped:
            status = "stopped"
        elif not self._started:
            status = "starting"
        elif waited > STALL_SECONDS:
            status = "stalled"
        elif cause:
            status = "retrying"
        return Report(
            status=status,
            cause=cause,
            partitions=self.partitions,
            lag=self.lag,
            seconds_without_progress=round(waited, 1),
        )
