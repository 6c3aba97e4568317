"""Settings of the engine and its store."""

from dataclasses import dataclass
from typing import Literal

from stream_pefhc.settings.option import duration, option


@dataclass(frozen=True, kw_only=True)
class NameSettings:
    """Names"""

    aliases: str | None = option(
        None, "a file of your own names, with lines such as `Kelbro Motors = KLB, Kelbro`"
    )


@dataclass(frozen=True, kw_only=True)
class RecogniserSettings:
    """Recogniser"""

    model: str | None = option(None, "a model file from `pefhc train`, in place of the shipped one")
    threshold: float | None = option(
        None, "the lowest score that counts as a yes; by default the model's own", within=(0, 1)
    )
    fast: bool = option(False, "leave out the second reader, which finds more repeats in English")


@dataclass(frozen=True, kw_only=True)
class ClusterSettings:
    """Clustering"""

    senses: Literal["first", "lesk"] = option(
        "first", "a verb's sense: its most frequent one, or chosen by simplified Lesk"
    )
    cluster_threshold: float = option(
        0.2, "the Jiang-Conrath score at which verbs merge and nouns are related", within=(0.05, 1)
    )
    members: Literal["all", "top-half"] = option(
        "all", "paper method: the members of a noun group to compare, ranked by membership"
    )
    min_membership: float = option(
        0.0, "paper method: members with a lower membership are not compared", within=(0, 1)
    )


@dataclass(frozen=True, kw_only=True)
class EngineSettings:
    """Window and matching"""

    method: Literal["default", "paper"] = option(
        "default", "`paper` takes candidates only from the clusters and chains pairs into groups"
    )
    routes: Literal["both", "words", "cluster", "regroup"] = option(
        "both", "where candidates come from; `regroup` takes them from noun division alone"
    )
    window: float = option(
        48 * 3600.0,
        "how far apart in time two records may be and still match, as 90s, 30m, 48h or 7d",
        parse=duration,
        within=(0.001, 1e10),
    )
    window_size: int = option(1_000_000, "the most records in the window", within=(1, 50_000_000))
    max_matches: int = option(3, "the most pairs that a record reports", within=(1, 32))
    regroup_every: int = option(
        20_000, "regroup after this many records; 0 turns regrouping off", within=(0, 1e12)
    )
    min_group_size: int = option(
        2, "the size at which a group is first published; 1 includes lone records", within=(1, 2)
    )


@dataclass(frozen=True, kw_only=True)
class StoreSettings:
    """Redis"""

    redis_url: str = option(
        "redis://127.0.0.1:6379/0",
        "the Redis server; rediss:// for TLS, redis+sentinel:// for Sentinel",
        secret=True,
    )
    namespace: str = option(
        "pefhc", "the prefix of Redis keys and Kafka topics, and the consumer group's name"
    )
