"""The topics that a stream reads and writes, and their creation."""

import logging
import re
import zlib
from collections import Counter
from collections.abc import Mapping

from aiokafka import TopicPartition
from aiokafka.admin import AIOKafkaAdminClient, NewTopic
from aiokafka.errors import TopicAlreadyExistsError, for_code

from stream_pefhc.errors import SettingsError
from stream_pefhc.records.limits import MAX_MESSAGE
from stream_pefhc.settings import Settings
from stream_pefhc.streaming.connection import connect
from stream_pefhc.streaming.outputs import OUTPUTS

Kind = str
KINDS = ("sentences", *OUTPUTS)

_DAY = 86_400
_BROKERS_DEFAULT = -1
_PARTITION_BITS = 20

logger = logging.getLogger(__name__)


def _checked(name: str, flag: str) -> str:
    if not re.fullmatch(r"[\w.-]{1,249}", name := name.strip(), re.ASCII):
        raise SettingsError(
            f"{flag}: {name!r} cannot name a topic; use letters, digits, dots, dashes and "
            "underscores, with commas between topics"
        )
    return name


def _own(settings: Settings, kind: Kind) -> str:
    return f"{settings.namespace}.{kind}"


def input_topics(settings: Settings) -> list[str]:
    names = (settings.input_topic or _own(settings, "sentences")).split(",")
    return list(dict.fromkeys(_checked(name, "--input-topic") for name in names))


def output_topics(settings: Settings) -> dict[Kind, str]:
    """The topic of each output that is on."""
    topics = {}
    for choice in settings.output_topics.split(",") if settings.output_topics else OUTPUTS:
        kind, named, name = (part.strip() for part in choice.partition("="))
        if kind not in OUTPUTS or kind in topics:
            raise SettingsError(
                f"--output-topics cannot hold {choice!r}: list each wanted output once, as "
                f"OUTPUT or OUTPUT=TOPIC, from {', '.join(OUTPUTS)}"
            )
        topics[kind] = _checked(name, "--output-topics") if named else _own(settings, kind)
    ((name, uses),) = Counter([*input_topics(settings), *topics.values()]).most_common(1)
    if uses > 1:
        raise SettingsError(
            f"the topic {name} has two uses in --input-topic and --output-topics: "
            "give each output a topic of its own"
        )
    return topics


def topic_name(settings: Settings, kind: Kind) -> str:
    """Of several input topics, `sentences` is the first."""
    if kind == "sentences":
        return input_topics(settings)[0]
    return output_topics(settings).get(kind) or _own(settings, kind)


def source_number(settings: Settings, partition: TopicPartition) -> int:
    """The engine's name for a partition, the same on every worker and whatever else is read."""
    own = partition.topic == _own(settings, "sentences")
    topic = 0 if own else zlib.crc32(partition.topic.encode())
    return topic << _PARTITION_BITS | int(partition.partition)


def _describe(settings: Settings, kind: Kind, name: str) -> NewTopic:
    config, output = {"max.message.bytes": str(MAX_MESSAGE)}, OUTPUTS.get(kind)
    if output and output.compacted:
        # Compaction alone would keep the last event of every key for ever.
        config["cleanup.policy"] = "compact,delete"
        config["retention.ms"] = str(int(settings.window + 7 * _DAY) * 1000)
    if kind == "stats":
        config["retention.ms"] = config["segment.ms"] = str(_DAY * 1000)
    partitions = 1 if output and output.one_partition else settings.partitions
    topic = NewTopic(name, partitions, 1, topic_configs=config)
    topic.replication_factor = _BROKERS_DEFAULT  # which aiokafka's constructor refuses
    return topic


async def _create(settings: Settings, outputs: Mapping[Kind, str]) -> dict[str, str]:
    """Creates what is missing, and gives the cause for each topic that Kafka refused."""
    async with connect(AIOKafkaAdminClient, settings) as admin:
        existing = await admin.list_topics()
        wanted, own = dict(outputs), _own(settings, "sentences")
        for name in input_topics(settings):
            if name == own:
                wanted["sentences"] = own
            elif name not in existing:
                raise SettingsError(
                    f"--input-topic: Kafka has no topic {name}, or this user may not see it: "
                    "check the name, and that the user has the right to read it"
                )
        missing = [
            _describe(settings, k, name) for k, name in wanted.items() if name not in existing
        ]
        answers = (await admin.create_topics(missing)).topic_errors if missing else ()
    return {
        name: message or for_code(code).__name__
        for name, code, message in answers
        if code not in (0, TopicAlreadyExistsError.errno)
    }


async def create_topics(settings: Settings, *, outputs: bool = True) -> dict[Kind, str]:
    """Gives the outputs to write. Topics that exist are left as they are, which needs no right."""
    topics = output_topics(settings) if outputs else {}
    refused = await _create(settings, topics)
    for kind, name in list(topics.items()):
        if name in refused and OUTPUTS[kind].optional and not settings.output_topics:
            logger.warning("%s is left off: it cannot be created (%s)", name, refused.pop(name))
            del topics[kind]
    if refused:
        raise SettingsError(
            f"Kafka refused to create {', '.join(refused)} ({next(iter(refused.values()))}): "
            "create them yourself, or name topics that exist with --input-topic and --output-topics"
        )
    return topics
