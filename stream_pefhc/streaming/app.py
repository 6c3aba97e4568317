"""The Faust app: the input topics, one agent, and nothing on disk or on a port."""

from collections.abc import Awaitable, Callable
from typing import Any, cast

import faust
from faust.types import ChannelT, StreamT
from mode.utils.queues import ThrowableQueue

from stream_pefhc.settings import Settings
from stream_pefhc.streaming.driver import FAUST_LOGGER, Batch, BatchConsumer, Transport
from stream_pefhc.streaming.topics import input_topics


class _App(faust.App):
    logger = FAUST_LOGGER

    async def on_first_start(self) -> None:
        """There are no tables, so no data folder is made."""

    def FlowControlQueue(self, maxsize: int | None = None, **_: Any) -> ThrowableQueue[Any]:
        """A rebalance does not empty it: the consumer waits for word of every batch."""
        return super().FlowControlQueue(maxsize, clear_on_resume=False)


def build_app(settings: Settings, handle: Callable[[Batch], Awaitable[None]]) -> faust.App:
    """`handle` must not raise, since Faust would restart the agent and read on."""
    app = _App(
        settings.namespace,
        env={},
        web_enabled=False,
        topic_allow_declare=False,
        topic_disable_leader=True,
        broker_commit_interval=1.0,
    )
    app.transport = Transport(app, settings)
    sentences = app.topic(*input_topics(settings), acks=False)

    @app.agent(sentences, name="judge")
    async def judge(batches: StreamT[Batch]) -> None:
        queue = cast("ChannelT[Batch]", batches.channel).queue
        cast(BatchConsumer, app.consumer).deliver = queue.put_nowait
        async for batch in batches:
            await handle(batch)

    return app
