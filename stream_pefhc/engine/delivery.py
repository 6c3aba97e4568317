"""The order of judging, writing and confirming, which decides what a failure can lose."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import partial
from time import monotonic
from typing import Any, Self

from stream_pefhc.engine.engine import Engine
from stream_pefhc.engine.events import Events
from stream_pefhc.records.items import Item

_UPKEEP_SECONDS = 1.0
_STORIES_AT_ONCE = 16
"""Describing them is most of a worker's upkeep, so it lets waiting batches in between."""


class Delivery:
    """Takes an engine's events to their reader. The store hears of it only once they are written.

    `write` must return only when the events are out, and raise if they are not.

    A `with` block is a run. If it fails or its process dies, what it has judged since the last
    `tell` is taken back, so that those records hide nothing and are new when they come again.
    """

    def __init__(self, engine: Engine, write: Callable[[Events], None] = lambda _: None) -> None:
        self._engine, self._write = engine, write
        self._kept_up = monotonic()
        self._released: Mapping[int, int] = {}

    def __enter__(self) -> Self:
        self._engine.begin_run()
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        try:
            if failure is None:
                self.tell()
        finally:
            self._engine.end_run()

    def tell(self) -> None:
        """The reader has all that has been written, whatever becomes of the run."""
        self._engine.tell()

    def send(self, items: Sequence[Item], *, updates: bool = False, lazy: bool = False) -> Events:
        """Judge a batch, then write its events and those of upkeep. Give the batch's own.

        With `updates`, groups that changed are written too, and not only those that closed. A
        `lazy` caller sends many tiny batches, so its upkeep runs only once a second.
        """
        events = self._engine.process(items)
        self._write(events)
        if not lazy or monotonic() - self._kept_up > _UPKEEP_SECONDS:
            self._keep_up(updates=updates)
        self._engine.confirm(told=False)
        return events

    def finish(self) -> None:
        """Regroup, and write the late pairs and every group that has changed."""
        self._keep_up(final=True)
        self._engine.confirm(told=False)

    async def publish(
        self,
        committed: Mapping[int, int],
        ask: Callable[[Callable[[], Any]], Awaitable[Any]],
        write: Callable[[Events], Awaitable[None]],
        **when: bool,
    ) -> Events:
        """A worker's upkeep. Its batches are confirmed by the offsets that Kafka has `committed`.

        `ask` makes a call in the engine's thread, and `when` is passed to `Engine.upkeep`.
        """
        if committed != self._released:
            await ask(lambda: self._engine.release(committed))
            self._released = committed
        events: Events = await ask(lambda: self._engine.upkeep(outlined=True, **when))
        for at in range(0, len(events.outlines), _STORIES_AT_ONCE):
            some = events.outlines[at : at + _STORIES_AT_ONCE]
            events.stories += await ask(partial(self._engine.describe, some))
        await write(events)
        await ask(self._engine.confirm)
        return events

    def _keep_up(self, **when: bool) -> None:
        self._write(self._engine.upkeep(**when))
        self._kept_up = monotonic()
