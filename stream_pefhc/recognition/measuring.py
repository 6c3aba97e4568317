"""Aligning pairs, and measuring what any model may want to know of them."""

from typing import NamedTuple

import numpy as np

from stream_pefhc.recognition.alignment_kernels import LINK
from stream_pefhc.recognition.features.catalogue import PAIR, SIDE, feature_table
from stream_pefhc.recognition.findings import CONFLICTS
from stream_pefhc.recognition.language import load_language
from stream_pefhc.recognition.pair_kernels import Examined, examine, new_workspace
from stream_pefhc.recognition.scoring import Pairs
from stream_pefhc.text.sentences import Array


class Measures(NamedTuple):
    """What is known of pairs before any classifier sees them."""

    findings: Array
    features: Array
    """float32 [pair, feature], in the order of FEATURES."""


def examined(pairs: Pairs, stop_at: int = 0) -> Examined:
    """A pair with a finding in `stop_at`, or with an empty sentence, gets zeros for features."""
    language, count, bounds = load_language(), len(pairs.first), pairs.sentences.starts
    first, second = (np.require(rows, np.int64, ["C", "W"]) for rows in (pairs.first, pairs.second))
    starts = np.zeros(count + 1, np.int64)
    np.cumsum(
        bounds[first + 1] - bounds[first] + bounds[second + 1] - bounds[second], out=starts[1:]
    )
    out = Examined(
        findings=np.empty(count, np.int64),
        found=np.empty((count, len(CONFLICTS), 2), np.int16),
        links=np.empty(starts[-1], LINK),
        starts=starts,
        pairs=np.zeros(count, PAIR),
        sides=np.zeros((count, 2), SIDE),
    )
    examine(language, pairs.sentences, first, second, stop_at, new_workspace(language), out)
    return out


def measure(pairs: Pairs) -> Measures:
    out = examined(pairs)
    return Measures(out.findings, feature_table(out.pairs, out.sides))
