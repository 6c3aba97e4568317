"""The hierarchy of verbs and nouns, for the live page and for a report."""

from typing import Any

import numpy as np

from stream_pefhc.engine.engine import Engine
from stream_pefhc.engine.opening import open_engine
from stream_pefhc.errors import StateError
from stream_pefhc.settings import Settings
from stream_pefhc.text.lexicon import load_lexicon

_EVERY = 1 << 30
_LIMITS = {"max_verbs": _EVERY, "max_groups": 8}


class LiveVerbs:
    """The hierarchy needs a copy of the whole window, so that is loaded only when asked for."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._engine: Engine | None = None

    def __call__(self, verb: str | None, start: int, count: int) -> Any:
        """None while no worker has begun the stream."""
        from stream_pefhc.store.shared import RedisStore  # a report has no need of Redis

        settings = self._settings
        try:
            if self._engine is None:
                if not RedisStore(settings.redis_url, settings.namespace, {}).stored_shape():
                    return None
                self._engine = open_engine(settings, redis=True, follow=True)
            self._engine.sync()
            tree = self._engine.tree(verb=verb, max_clusters=start + count, **_LIMITS)
        except StateError:
            # After `pefhc adopt`, only a new engine takes up the state's new settings.
            if self._engine is None:
                raise
            self._engine.close()
            self._engine = None
            return self(verb, start, count)
        return tree | {"clusters": tree["clusters"][start:]}


def all_verbs(engine: Engine) -> dict[str, Any]:
    """The whole `tree`, and the `senses` in it of each form of a verb, such as "bought"."""
    tree, lexicon = engine.tree(max_clusters=_EVERY, **_LIMITS), load_lexicon()
    labels = {each["label"] for node in tree["clusters"] for each in (node, *node["verbs"])}
    wanted = [synset for synset in range(lexicon.synset_count) if lexicon.label(synset) in labels]
    starts, synsets = lexicon.synsets
    places = np.flatnonzero(np.isin(synsets, wanted))
    senses: dict[str, list[str]] = {}
    for row, synset in zip(
        np.searchsorted(starts, places, "right") - 1, synsets[places], strict=True
    ):
        senses.setdefault(lexicon.word(row), []).append(lexicon.label(synset))
    return {"tree": tree, "senses": senses}
