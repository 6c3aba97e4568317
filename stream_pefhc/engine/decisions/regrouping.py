"""The periodic pass: a new hierarchy, and the pairs that only it brings together."""

import time

import numpy as np

from stream_pefhc.clustering.candidates import cluster_pairs
from stream_pefhc.clustering.hierarchy import Hierarchy, build_hierarchy
from stream_pefhc.engine.candidates.routes import REGROUP
from stream_pefhc.engine.decisions.judge import Judge
from stream_pefhc.engine.events import Regrouping
from stream_pefhc.engine.replica import Replica
from stream_pefhc.engine.window.columns import matchable
from stream_pefhc.records.times import format_time
from stream_pefhc.settings import Settings
from stream_pefhc.store.base import Link, Regrouped, Store
from stream_pefhc.text.sentences import VERB, Array

_DIVIDED = 50_000
"""The paper method divides the new sentences together with this many before them."""


class Regrouper:
    """Each sentence is the later one of a pair in one pass only, so no pair is found twice."""

    def __init__(self, settings: Settings, store: Store, replica: Replica, judge: Judge) -> None:
        self._settings, self._store, self._replica, self._judge = settings, store, replica, judge
        self._last_used = np.full(replica.lexicon.synset_count, -1, np.int64)
        self._scanned = 0
        self.published = Regrouped()
        self.hierarchy = Hierarchy.empty()

    def follow(self) -> None:
        """Take up the hierarchy that any engine published last."""
        if self._store.regroupings != self.published.number:
            self.published = self._store.regrouped()
            packed = self.published.hierarchy
            self.hierarchy = Hierarchy.from_bytes(packed) if packed else Hierarchy.empty()
            self._replica.index.use(self.hierarchy)

    def until_due(self) -> int | None:
        """How many more entries make the next pass due; None where there are no passes."""
        if not self._settings.regroup_every:
            return None
        return self.published.stop + self._settings.regroup_every - self._replica.window.stop

    def oldest_needed(self) -> int:
        """The oldest entry that the next pass will search, which may have left the window."""
        window = self._replica.window
        first = max(self.published.stop, self._replica.floor)
        if not self._settings.regroup_every or first >= window.stop:
            return window.stop
        return first - int(window.facts["reach"][first - window.base])

    def verbs(self) -> Array:
        """The senses that have a verb cluster in the window."""
        window = self._replica.window
        tokens, starts, _ = window.sentences
        first = max(0, self._scanned - window.base)
        run = tokens[starts[first] : starts[len(window)]]
        at = np.flatnonzero(run["tag"] == VERB)
        at = at[run["sense"][at] >= 0]
        owners = np.searchsorted(starts[first : len(window)], at + starts[first], "right") - 1
        np.maximum.at(self._last_used, run["sense"][at], owners + first + window.base)
        self._scanned = window.stop
        return np.flatnonzero(self._last_used >= self._replica.floor).astype(np.int32)

    def build(self) -> Hierarchy:
        settings, lexicon = self._settings, self._replica.lexicon
        lesk = settings.senses == "lesk"
        return build_hierarchy(lexicon, self.verbs(), settings.cluster_threshold, lesk)

    def run(self) -> None:
        """Build and publish the next hierarchy. The caller must hold the lease."""
        self.follow()
        window, began = self._replica.window, time.perf_counter()
        if window.stop <= self.published.stop:
            return
        hierarchy = self.build()
        links = self._links(self._candidates(hierarchy, max(0, self.published.stop - window.base)))
        number = self.published.number + 1
        summary = Regrouping(
            number=number,
            time=format_time(round(time.time())),
            seconds=round(time.perf_counter() - began, 3),
            pairs=len(links),
        )
        self._store.publish(
            Regrouped(number, window.stop, hierarchy.to_bytes(), {**summary}), links
        )
        self.follow()

    def _candidates(self, hierarchy: Hierarchy, fresh: int) -> Array:
        replica, window = self._replica, self._replica.window
        if not replica.method.divides_nouns:
            found = replica.index.candidates(replica.live(fresh), hierarchy)
        else:
            rows = replica.live(fresh - _DIVIDED)
            rows = rows[np.argsort(window.facts["scope"][rows], kind="stable")]
            starts = np.unique(window.facts["scope"][rows], return_index=True)[1]
            scopes = (each for each in np.split(rows, starts[1:]) if len(each) > 1)
            parts = [self._divided(each, fresh, hierarchy) for each in scopes if each[-1] >= fresh]
            found = np.concatenate([np.empty((0, 3), np.int64), *parts])
        # A revision's pairs were reported when its record first came.
        revised: Array = np.isin(found[:, 0] + window.base, list(replica.identities.revisions))
        return found[~revised]

    def _divided(self, rows: Array, fresh: int, hierarchy: Hierarchy) -> Array:
        """The candidates among these slots of one scope, by the paper's noun division."""
        replica, sentences = self._replica, self._replica.window.sentences
        pairs = cluster_pairs(replica.lexicon, sentences, rows, fresh, hierarchy, self._settings)
        return np.column_stack([*pairs, np.full(len(pairs[0]), REGROUP)])

    def _links(self, candidates: Array) -> list[Link]:
        window, span = self._replica.window, self._replica.span
        base, keys = window.base, window.sentences.keys
        matches = self._judge.accept(candidates[candidates[:, 1] >= self._replica.clock.floor])
        paired = {*matches, *(match[0] for found in matches.values() for match in found)}
        decisions = self._judge.decide((), sorted(paired))
        chains = self._replica.method.chains
        links: list[Link] = []
        for number, found in matches.items():
            reported = decisions[number].matches
            texts = {keys[match[0] - base] for match in reported if match[0] >= base}
            unreported = [
                (number, earlier, score)
                for earlier, score, _ in found
                if keys[earlier - base] not in texts
                and matchable(window.facts, number - base, earlier - base, span)
            ]
            room = None if chains else max(0, self._settings.max_matches - len(reported))
            links += unreported[:room]
        if chains:
            self._judge.chain([link[:2] for link in links], late=True)
        return links
