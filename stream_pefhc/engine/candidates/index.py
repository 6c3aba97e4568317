"""The window's inverted index, and the candidates that it offers."""

import numpy as np

from stream_pefhc.clustering.hierarchy import Hierarchy
from stream_pefhc.engine.candidates.counts import count_keys
from stream_pefhc.engine.candidates.keys import Keying, insert
from stream_pefhc.engine.candidates.postings import KEYS_USED, no_postings, repacked
from stream_pefhc.engine.candidates.routes import Clusters, Corpus, offer_candidates
from stream_pefhc.engine.candidates.search import Effort, Scratch
from stream_pefhc.engine.method import Method
from stream_pefhc.engine.window.arrays import Window, reserve
from stream_pefhc.settings import Settings
from stream_pefhc.text.lexicon import Lexicon
from stream_pefhc.text.lexicon_kernels import Ragged
from stream_pefhc.text.sentences import Array

_BY_WORDS = Effort(postings=2000, kept=32, share=0.34)
_BY_CLUSTER = Effort(postings=150, kept=4, share=0.5)


def _trees(lexicon: Lexicon) -> Array:
    """By synset, its least informative ancestor, which is a root."""
    starts, ancestors, information, _ = lexicon.taxonomy
    ranks = (information * 1024).astype(np.int64) << 32 | np.arange(len(information))
    roots: Array = np.minimum.reduceat(ranks.take(ancestors), starts[:-1]).astype(np.int32)
    return roots


class Index:
    def __init__(
        self, window: Window, lexicon: Lexicon, settings: Settings, method: Method
    ) -> None:
        self._window, self._lexicon = window, lexicon
        self._keying = Keying(
            _trees(lexicon),
            lexicon.concept,
            method.by_words,
            method.by_cluster,
            float(settings.window),
            settings.window_size,
        )
        self._postings = no_postings()
        self._scratch = Scratch.make(_BY_WORDS)
        tops = self._tops(Hierarchy.empty())
        self._clusters = Clusters(tops, tops, lexicon.taxonomy, float(settings.cluster_threshold))

    def use(self, hierarchy: Hierarchy) -> None:
        self._clusters = self._clusters._replace(tops=self._tops(hierarchy))

    def add(self, start: int) -> None:
        """Index the window's entries from slot `start` on."""
        window, keys = self._window, self._scratch.keys
        reserve(self._scratch.overlap, len(window))
        while (
            start := insert(
                self._postings,
                window.sentences,
                window.facts,
                self._keying,
                start,
                len(window),
                keys,
            )
        ) < len(window):
            table, pool, used = self._postings
            if 4 * (used[KEYS_USED] + len(keys)) > 3 * len(table):
                self.drop(0)
            else:
                reserve(pool, len(pool) + 1)

    def drop(self, count: int) -> None:
        self._postings = repacked(self._postings, count)

    def remove(self, gone: Array) -> None:
        """Take out the slots that are true here, so that they count for nothing. It is slow."""
        self._postings = repacked(self._postings, 0, gone)

    def candidates(self, slots: Array, hierarchy: Hierarchy | None = None) -> Array:
        """Rows of later slot, earlier slot and route.

        Given the next hierarchy, the rows are those that it alone brings together.
        """
        clusters = self._clusters
        if hierarchy is not None:
            clusters = clusters._replace(tops=self._tops(hierarchy), former=clusters.tops)
        out = np.empty((len(slots) * (_BY_WORDS.kept + _BY_CLUSTER.kept) + 1, 3), np.int64)
        count = offer_candidates(
            self._corpus(),
            clusters,
            (_BY_WORDS, _BY_CLUSTER),
            self._scratch,
            slots,
            hierarchy is not None,
            out,
        )
        return out[:count]

    def count(self, keys: Array, slots: Array) -> Array:
        """For each key, how many texts in the window had it when the one at its slot arrived."""
        counts = np.empty(len(keys), np.float32)
        count_keys(self._corpus(), keys, slots, counts)
        return counts

    def _corpus(self) -> Corpus:
        return Corpus(self._postings, self._window.sentences, self._window.facts, self._keying)

    def _tops(self, hierarchy: Hierarchy) -> Ragged:
        return Ragged(*hierarchy.table(self._lexicon.synset_count))
