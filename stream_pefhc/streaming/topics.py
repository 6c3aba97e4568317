"""The topics of a namespace, and their creation."""

from collections.abc import Iterable
from typing import Literal, get_args

from aiokafka.admin import AIOKafkaAdminClient, NewTopic
from aiokafka.errors import TopicAlreadyExistsError, for_code

from stream_pefhc.errors import SettingsError
from stream_pefhc.records.limits import MAX_MESSAGE
from stream_pefhc.settings import Settings
from stream_pefhc.streaming.connection import connect

Kind = Literal["sentences", "pairs", "verdicts", "unique", "groups", "stats", "rejected"]
KINDS: tuple[Kind, ...] = get_args(Kind)

_DAY = 86_400
_BROKERS_DEFAULT = -1


def topic_name(settings: Settings, kind: Kind) -> str:
    return f"{settings.namespace}.{kind}"


def _describe(settings: Settings, kind: Kind) -> NewTopic:
    config = {"max.message.bytes": str(MAX_MESSAGE)}
    if kind == "groups":
        # Compaction alone would keep every closed group for ever.
        config["cleanup.policy"] = "compact,delete"
        config["retention.ms"] = str(int(settings.window + 7 * _DAY) * 1000)
    if kind == "stats":
        config["retention.ms"] = config["segment.ms"] = str(_DAY * 1000)
    partitions = 1 if kind in ("stats", "rejected") else settings.partitions
    topic = NewTopic(topic_name(settings, kind), partitions, 1, topic_configs=config)
    topic.replication_factor = _BROKERS_DEFAULT  # which aiokafka's constructor refuses
    return topic


async def create_topics(settings: Settings, kinds: Iterable[Kind] = KINDS) -> None:
    """Topics that exist are left as they are, so no right to create them is needed then."""
    async with connect(AIOKafkaAdminClient, settings) as admin:
        existing = await admin.list_topics()
        missing = [_describe(settings, k) for k in kinds if topic_name(settings, k) not in existing]
        if not missing:
            return
        for name, code, message in (await admin.create_topics(missing)).topic_errors:
            if code not in (0, TopicAlreadyExistsError.errno):
                raise SettingsError(
                    f"Kafka refused to create the topic {name} "
                    f"({message or for_code(code).__name__}): create it yourself, "
                    "or choose another --namespace"
                )
