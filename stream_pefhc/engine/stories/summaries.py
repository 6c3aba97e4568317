"""Summaries of the stories' facts that the window holds."""

from collections import Counter
from itertools import groupby

import numpy as np

from stream_pefhc.engine.replica import Replica
from stream_pefhc.engine.window.columns import FOREVER
from stream_pefhc.stories.summary import Summary, Told, weight, worth_keeping
from stream_pefhc.stories.wording import bounded, flaws
from stream_pefhc.text.sentences import Array

_WORDINGS_TRIED = 12


def summarise(replica: Replica, slots: Array, stories: Array) -> dict[int, Summary]:
    """Sum up whole groups, given the slots of their records and the story of each."""
    facts = replica.window.facts
    firsts = slots - facts["group"][slots]
    order = np.lexsort((slots, firsts, stories))
    slots, firsts, stories = slots[order], firsts[order], stories[order]
    ever = Counter(stories.tolist())
    a_slot = dict(zip(stories.tolist(), slots.tolist(), strict=True))
    standing = _standing(facts, slots)
    slots, firsts, stories = slots[standing], firsts[standing], stories[standing]
    summaries = {
        story: Summary(ever=count, scope=replica.window.scope(a_slot[story]))
        for story, count in ever.items()
    }
    rows, publisher = facts[slots], replica.window.publisher
    known = (rows["timed"] | (rows["source"] >= 0)).tolist()
    times, minutes = rows["time"].tolist(), (rows["time"] // 60).astype(np.int64).tolist()
    members, groups = slots.tolist(), firsts.tolist()
    timed = {slot: time for slot, time, has in zip(members, times, known, strict=True) if has}
    teller = _Teller(replica, firsts, timed)
    ids, starts, sizes = np.unique(stories, return_index=True, return_counts=True)
    for story, start, size in zip(ids.tolist(), starts.tolist(), sizes.tolist(), strict=True):
        summary, places = summaries[story], range(start, start + size)
        by_group = [
            (first, [members[at] for at in some])
            for first, some in groupby(places, groups.__getitem__)
        ]
        summary.size, summary.fact_count = size, len(by_group)
        summary.times = [times[at] for at in places if known[at]]
        summary.minutes.update(minutes[start : start + size])
        summary.sources.update(filter(None, map(publisher, members[start : start + size])))
        summary.facts = [teller.tell(*group) for group in worth_keeping(by_group, teller.weigh)]
        summary.trim()
    return summaries


def _standing(facts: Array, slots: Array) -> Array:
    standing: Array = facts["life"][slots] == FOREVER
    return standing


class _Teller:
    def __init__(self, replica: Replica, firsts: Array, times: dict[int, float]) -> None:
        self._window, self._rows = replica.window, replica.tracker.threads.rows
        self._times = times
        self._updates = replica.updated_ids
        start = int(firsts.min()) if len(firsts) else len(self._window)
        updating = start + np.flatnonzero(self._rows["updates"][start : len(self._window)])
        updating = updating[_standing(self._window.facts, updating)]
        self._superseded = set((updating - self._rows["updates"][updating]).tolist())

    def weigh(self, group: tuple[int, list[int]]) -> int:
        first, members = group
        updates = self._window.base + first in self._updates
        return weight(len(members), updates, first in self._superseded)

    def tell(self, first: int, members: list[int]) -> Told:
        window, best = self._window, self._best_wording(members)
        return Told(
            number=window.base + first,
            group=window.ids[first],
            id=window.ids[best],
            text=bounded(window.texts[best] or ""),
            size=len(members),
            time=self._times.get(members[0]),
            updates=self._updates.get(window.base + first),
            superseded=first in self._superseded,
            fields=window.fields(best),
        )

    def _best_wording(self, members: list[int]) -> int:
        """The first of those that read best. One with fewer words may tell less, so it is out."""
        if len(members) == 1:
            return members[0]
        texts, terms = self._window.texts, self._rows["terms"]
        least = int(terms[members[0]]) - 1
        full = (slot for slot in members[:_WORDINGS_TRIED] if terms[slot] >= least)
        return min(full, key=lambda slot: flaws(texts[slot] or ""), default=members[0])
