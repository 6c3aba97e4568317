"""Aligning pairs, and measuring what any model may want to know of them."""

from typing import NamedTuple

import numpy as np

from stream_pefhc.recognition.alignment_kernels import LINK
from stream_pefhc.recognition.features.catalogue import PAIR, SIDE, feature_table
from stream_pefhc.recognition.features.rarity import RECENT_DAYS
from stream_pefhc.recognition.findings import CONFLICTS
from stream_pefhc.recognition.language import load_language
from stream_pefhc.recognition.pair_kernels import Examined, examine, new_workspace
from stream_pefhc.recognition.scoring import Pairs
from stream_pefhc.recognition.stream_kernels import list_endings, list_words, weigh
from stream_pefhc.text.sentences import Array

_RECURRING = 3
"""An ending is taken for a publisher's once this many earlier texts in the window have it."""


class Measures(NamedTuple):
    """What is known of pairs before any classifier sees them."""

    findings: Array
    features: Array
    """float32 [pair, feature], in the order of FEATURES."""


def examined(pairs: Pairs, stop_at: int = 0) -> Examined:
    """A pair with a finding in `stop_at`, or with an empty sentence, gets no features."""
    language, count, sentences = load_language(), len(pairs.first), pairs.sentences
    rows = np.column_stack([pairs.first, pairs.second]).astype(np.int64)
    first, second = rows[:, 0].copy(), rows[:, 1].copy()
    sizes = (sentences.starts[rows + 1] - sentences.starts[rows]).sum(axis=1)
    starts = np.append(0, sizes.cumsum())
    out = Examined(
        findings=np.empty(count, np.int64),
        found=np.empty((count, len(CONFLICTS), 2), np.int16),
        links=np.zeros(starts[-1], LINK),
        starts=starts,
        sizes=np.zeros((count, 2), np.int64),
        pairs=np.zeros(count, PAIR),
        sides=np.zeros((count, 2), SIDE),
    )
    keys = np.empty(2 * count, np.uint64)
    list_endings(sentences, rows.ravel(), keys)
    recurs = _counts(pairs, keys, second.repeat(2)).reshape(count, 2) >= _RECURRING
    examine(language, sentences, first, second, recurs, stop_at, new_workspace(language), out)
    kept = np.flatnonzero(out.findings & stop_at == 0)
    keys = np.empty(sizes[kept].sum() + len(kept), np.uint64)
    as_of = np.empty(len(keys), np.int64)
    list_words(sentences, first, second, kept, keys, as_of)
    weigh(sentences, first, second, kept, _counts(pairs, keys, as_of), out)
    days = pairs.days_apart()
    out.pairs["recent"], out.pairs["distant"] = days <= RECENT_DAYS, days > RECENT_DAYS
    return out


def measure(pairs: Pairs) -> Measures:
    out = examined(pairs)
    return Measures(out.findings, feature_table(out.pairs, out.sides))


def _counts(pairs: Pairs, keys: Array, as_of: Array) -> Array:
    if pairs.counter and keys.any():
        return pairs.counter(keys, as_of)
    return np.zeros(len(keys), np.float32)
