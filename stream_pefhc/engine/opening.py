"""An engine on the store that the settings name."""

import contextlib
import dataclasses
import itertools
from typing import Any

from stream_pefhc.engine.engine import Engine, StoryUse
from stream_pefhc.errors import StateError
from stream_pefhc.settings import Settings
from stream_pefhc.store.base import DivergedError
from stream_pefhc.store.memory import MemoryStore
from stream_pefhc.text.aliases import Aliases, read_aliases
from stream_pefhc.text.fingerprint import language_fingerprint

_SHAPING = ("window", "window_size", "method", "senses", "cluster_threshold")
_ASSIGNED_AT_ONCE = 10_000


def shape_of(settings: Settings) -> dict[str, Any]:
    """What all engines on one state must agree on. The recogniser is not part of it."""
    shape = {name: getattr(settings, name) for name in _SHAPING}
    aliases = list(map(list, read_aliases(settings.aliases).names)) or None
    return shape | {"language_data": language_fingerprint(), "aliases": aliases}


def open_engine(
    settings: Settings,
    redis: bool = False,
    *,
    pairs: bool = True,
    groups: bool = True,
    reasons: bool = True,
    stories: StoryUse = "reported",
    originals: bool = True,
    revisions: bool = True,
    guest: bool = False,
    follow: bool = False,
) -> Engine:
    """A `guest` leaves regrouping and group events to the stream's workers, where there are any.

    To `follow` is to be a guest that takes the stored state's settings in place of its own.
    """
    reports: dict[str, Any] = {"pairs": pairs, "groups": groups, "reasons": reasons}
    reports |= {"originals": originals, "revisions": revisions}
    if not redis:
        return Engine(settings, MemoryStore(), stories=stories, **reports)
    from stream_pefhc.store.shared import RedisStore

    shape = shape_of(settings)
    store = RedisStore(settings.redis_url, settings.namespace, shape, guest=guest or follow)
    stored = store.stored_shape(required=follow)
    if follow:
        store.shape = stored
        reports["aliases"] = Aliases(tuple(map(tuple, stored.get("aliases") or ())))
        settings = dataclasses.replace(settings, **{name: stored[name] for name in _SHAPING})
    elif store.outdated and all(stored[name] == shape[name] for name in _SHAPING):
        with contextlib.suppress(DivergedError, StateError):  # another process was quicker
            adopt(settings, upgrade=True)
    return Engine(settings, store, stories=stories, **reports)


def adopt(settings: Settings, upgrade: bool = False) -> int:
    """Make the stored state these settings' own, and give the number of sentences kept.

    An `upgrade` does so only if an earlier release stored the state.
    """
    from stream_pefhc.store.shared import RedisStore

    store = RedisStore(settings.redis_url, settings.namespace, {}, guest=True)
    store.shape = store.stored_shape(required=True)
    store.open()
    if upgrade and not store.outdated:
        return 0
    store.reshape(shape_of(settings))
    clusters = Engine(settings, store).verb_clusters()
    rows = iter(clusters.items())
    while some := dict(itertools.islice(rows, _ASSIGNED_AT_ONCE)):
        store.assign(some)
    return len(clusters)
