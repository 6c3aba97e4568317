"""Events as the messages of their topics."""

import logging

import orjson

from stream_pefhc.engine.events import Events, Rejected
from stream_pefhc.records.encoding import as_message
from stream_pefhc.settings import Settings
from stream_pefhc.streaming.sending import Message, Sender, too_large
from stream_pefhc.streaming.stats import Stats
from stream_pefhc.streaming.topics import KINDS, topic_name

logger = logging.getLogger(__name__)


class Outlet:
    def __init__(self, settings: Settings, sender: Sender) -> None:
        self._sender = sender
        self._topics = {kind: topic_name(settings, kind) for kind in KINDS}

    def _messages(self, events: Events) -> list[Message]:
        """An event that is sent again has the same key and value."""
        dumps, to = orjson.dumps, self._topics
        return [
            *(
                Message(to["pairs"], dumps((p["match_id"], p["id"])), dumps(p))
                for p in events.pairs
            ),
            *(Message(to["verdicts"], v["id"].encode(), dumps(v)) for v in events.verdicts),
            *(Message(to["unique"], r.id.encode(), as_message(r)) for r in events.unique),
            *(Message(to["groups"], g["group"].encode(), dumps(g)) for g in events.groups),
            *(Message(to["rejected"], r["place"].encode(), dumps(r)) for r in events.rejected),
        ]

    def _rejection(self, message: Message) -> Rejected:
        key, cause = message.key.decode(), too_large(message)
        logger.error("%s", cause)
        id = None if message.topic in (self._topics["pairs"], self._topics["rejected"]) else key
        return Rejected(place=f"{message.topic}:{key}", cause=cause, id=id)

    async def send(self, events: Events) -> None:
        """An event too large for its topic is reported as rejected, and holds nothing up."""
        if refused := await self._sender.send(self._messages(events)):
            rejected = list(map(self._rejection, refused))
            await self._sender.send(self._messages(Events(rejected=rejected)))
            events.rejected += rejected

    async def send_stats(self, stats: Stats) -> None:
        message = Message(self._topics["stats"], stats["worker"].encode(), orjson.dumps(stats))
        await self._sender.send([message])
