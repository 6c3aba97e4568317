"""Events as the messages of their topics."""

import asyncio
import contextlib
import logging
import time
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from stream_pefhc.engine.events import Events, Rejected
from stream_pefhc.records.items import Headers, Record
from stream_pefhc.records.times import format_time
from stream_pefhc.streaming.outputs import OUTPUTS
from stream_pefhc.streaming.sending import Message, Sender, too_large
from stream_pefhc.streaming.stats import Stats

logger = logging.getLogger(__name__)


def _provenance(record: Record) -> Headers:
    """A verdict's headers. Kafka's own timestamps are too coarse to order those of one batch."""
    headers = [("judged", format_time(time.time()).encode())]
    if record.time is not None:
        headers.append(("time", format_time(record.time).encode()))
    if record.source:
        headers.append(("source", record.source.encode()))
    return headers


class Outlet:
    def __init__(self, topics: Mapping[str, str], sender: Sender) -> None:
        """`topics` names the topic of each output that is on."""
        self._topics, self._sender = topics, sender
        self._in_order = asyncio.Lock()

    def _messages(self, kind: str, events: Iterable[Any]) -> list[Message]:
        """An event that is sent again has the same key and value."""
        if topic := self._topics.get(kind):
            key, value, headers, *_ = OUTPUTS[kind]
            return [Message(topic, key(event), value(event), headers(event)) for event in events]
        if kind == "rejected":
            for event in events:
                logger.warning("%s: %s", event["place"], event["cause"])
        return []

    def _verdicts(self, events: Events) -> list[Message]:
        if not (messages := self._messages("verdicts", events.verdicts)):
            return []
        return [
            Message(topic, key, value, _provenance(record))
            for (topic, key, value, _), record in zip(messages, events.records, strict=True)
        ]

    def _rejection(self, message: Message) -> Rejected:
        key, cause = message.key.decode(), too_large(message)
        logger.error("%s", cause)
        keyless = message.topic in (self._topics.get("pairs"), self._topics.get("rejected"))
        return Rejected(place=f"{message.topic}:{key}", cause=cause, id=None if keyless else key)

    def _bare(self, events: Events, refused: Iterable[Message]) -> list[Message]:
        """New records that did not fit, without their other fields, so that no news is missed.

        One in a schema's format is left out, since its readers could not read JSON in its place.
        """
        unique = self._topics.get("unique")
        keys = {
            m.key
            for m in refused
            if m.topic == unique and (m.value or b"").lstrip().startswith(b"{")
        }
        records = (each for each in events.unique if OUTPUTS["unique"].key(each) in keys)
        bare = [replace(record, original=None, headers=()) for record in records]
        return self._messages("unique", bare)

    async def send(self, events: Events) -> None:
        """An event too large for its topic is reported as rejected, and holds nothing up."""
        # A revised verdict must not overtake the one that it replaces.
        async with self._in_order if events.verdicts else contextlib.nullcontext():
            await self._send(events)

    async def _send(self, events: Events) -> None:
        messages: list[Message] = []
        for kind, output in OUTPUTS.items():
            if kind == "verdicts":
                messages += self._verdicts(events)
            elif kind != "stats":
                messages += self._messages(kind, getattr(events, output.events or kind))
        if refused := await self._sender.send(messages):
            rejected = list(map(self._rejection, refused))
            await self._sender.send(
                self._messages("rejected", rejected) + self._bare(events, refused)
            )
            events.rejected += rejected

    async def send_stats(self, stats: Stats) -> None:
        await self._sender.send(self._messages("stats", [stats]))
