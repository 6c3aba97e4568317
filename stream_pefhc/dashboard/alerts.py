"""What is wrong with a stream, each thing named by its cause and not by its effects."""

from typing import NamedTuple

from stream_pefhc.dashboard.overview import Alert, counted
from stream_pefhc.dashboard.services import Services
from stream_pefhc.dashboard.workers import Workers, per_second

_SMALL_LAG, _LARGE_LAG = 1000, 10_000
_LAG_SECONDS = 5
"""Offsets are committed each second, so a busy stream always shows some lag. Between the two
sizes above, lag is worth a warning if the workers would need this long for it."""
_REDIS_NOTICED_SECONDS = 10


class Trouble(NamedTuple):
    name: str
    """A few words for the page's header."""
    alert: Alert


def _warning(name: str, sentence: str) -> Trouble:
    return Trouble(name, Alert("warning", f"{sentence[0].upper()}{sentence[1:]}."))


def lag_of(services: Services, workers: Workers) -> int | None:
    """As Kafka gives it. Without the right to ask, the workers' own, if all of them report."""
    if services.lag is None and not services.kafka and workers.current and not workers.missing:
        return sum(sample.lag for sample in workers.current)
    return services.lag


def is_behind(lag: int | None, workers: Workers) -> bool:
    allowed = min(_LARGE_LAG, max(_SMALL_LAG, _LAG_SECONDS * workers.rate("records")))
    return lag is not None and lag >= (allowed if workers.current else 1)


def troubles(services: Services, workers: Workers | None, now: float) -> list[Trouble]:
    """The gravest first. While a service is down, the workers are not blamed for their silence.

    `workers` is None where their reports have not been read.
    """
    found, notices = [], []
    if services.kafka:
        found.append(_warning("Kafka is unavailable", services.kafka))
    if services.redis:
        noticed = services.redis_failed_at + _REDIS_NOTICED_SECONDS
        if workers and any(each.status == "ok" and each.end > noticed for each in workers.current):
            sentence = (
                f"The workers reach Redis, but this page cannot show verbs. {services.redis}."
            )
            notices.append(Trouble("", Alert("notice", sentence)))
        else:
            found.append(_warning("Redis is unavailable", services.redis))
    if workers and not found:
        found = _of_workers(services, workers, now)
    return found + notices


def _of_workers(services: Services, workers: Workers, now: float) -> list[Trouble]:
    found, lag = [], lag_of(services, workers)
    if not workers.current and (lag or workers.missing):
        waiting = (
            f", and {counted(lag, 'message')} {'waits' if lag == 1 else 'wait'}" if lag else ""
        )
        sentence = f"no worker is running{waiting}: start one with `pefhc worker`"
        found.append(_warning("no worker is running", sentence))
    for sample in workers.missing:
        sentence = (
            f"worker {sample.worker} has been silent for {now - sample.end:,.0f} s, with no clean "
            f"stop, so it was killed or hangs. Its partitions were {sample.partitions}"
        )
        found.append(_warning(f"{counted(len(workers.missing), 'worker')} lost", sentence))
    for sample in workers.current:
        if sample.status not in ("ok", "starting") or sample.cause:
            cause = sample.cause or "it has made no progress, and gives no cause"
            sentence = f"worker {sample.worker} is {sample.status}: {cause}"
            found.append(_warning(f"a worker is {sample.status}", sentence))
    if lag and workers.current and is_behind(lag, workers):
        cause = _cause_of_lag(lag, services.trend(), workers)
        found.append(_warning(f"{lag:,} behind", f"{counted(lag, 'message')} wait: {cause}"))
    if missed := workers.total("missed"):
        sentence = (
            f"Kafka's retention removed {counted(missed, 'message')} before any worker had read "
            "them. Rejected lists the places"
        )
        found.append(_warning(f"{missed:,} missed", sentence))
    return found


def _cause_of_lag(lag: int, trend: float | None, workers: Workers) -> str:
    rate = workers.rate("records")
    if trend is not None and trend < 0:
        return f"the workers are catching up, and need about {lag / -trend:,.0f} s more"
    if all(sample.status == "starting" for sample in workers.current):
        return "the workers are still starting"
    if not rate:
        return "the workers judged none of them in their last reports"
    judged = f"the {per_second(rate)} a second that the workers judge"
    return f"input has come faster than {judged}. If that lasts, start more workers"
