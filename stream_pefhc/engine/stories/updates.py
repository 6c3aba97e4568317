"""Which earlier facts of its story a record changes or sharpens."""

from collections.abc import Iterable, Sequence

import numpy as np

from stream_pefhc.engine.replica import Replica
from stream_pefhc.engine.stories.earlier_facts import earlier_facts
from stream_pefhc.engine.window.columns import matchable
from stream_pefhc.recognition.scoring import Pairs
from stream_pefhc.stories.update_model import updating


def find_updates(replica: Replica, numbers: Sequence[int]) -> dict[int, list[int]]:
    """For each record that updates any, the earlier records.

    A figure that the story has had before is an old report that came late, so it updates nothing.
    """
    if not numbers:
        return {}
    window, steps = replica.window, replica.tracker.threads.steps
    slots = np.array(numbers, np.int64) - window.base
    later, offers = earlier_facts(window.sentences, steps, window.facts, replica.span, slots)
    if not len(later):
        return {}
    fresh = ~offers["told"]
    pairs = Pairs(window.texts, window.sentences, offers["earlier"][fresh], later[fresh])
    sure, found = updating(pairs), dict[int, list[int]]()
    for earlier, slot in zip(sure.first.tolist(), sure.second.tolist(), strict=True):
        found.setdefault(window.base + slot, []).append(window.base + earlier)
    return found


def latest_updated(
    replica: Replica, number: int, found: Sequence[int], groups: Iterable[int]
) -> int | None:
    """Of the shown records of those `found`, the latest that this record updates too."""
    window, slot = replica.window, number - replica.window.base
    for group in sorted(set(groups), reverse=True):
        first = group - window.base
        if first >= 0 and matchable(window.facts, slot, first, replica.span):
            pair = Pairs(window.texts, window.sentences, np.array([first]), np.array([slot]))
            if group in found or len(updating(pair).first):
                return group
    return None
