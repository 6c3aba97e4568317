"""Running the product's own engine on a fixed set of texts, and scoring its groups."""

import dataclasses
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from stream_pefhc.clustering.hierarchy import build_hierarchy
from stream_pefhc.clustering.nouns import divide, merged_memberships
from stream_pefhc.clustering.verbs import verb_memberships
from stream_pefhc.engine.opening import open_engine
from stream_pefhc.evaluation.measures import clustering_measures, partition_coefficient
from stream_pefhc.records.items import Record
from stream_pefhc.settings import Settings
from stream_pefhc.text.aliases import read_aliases
from stream_pefhc.text.analysis import Analyser
from stream_pefhc.text.lexicon import load_lexicon
from stream_pefhc.text.sentences import Array

_BATCH = 2000


class Extraction(NamedTuple):
    """Texts are named by their positions."""

    pairs: set[tuple[int, int]]
    """(later, earlier)"""
    groups: Array


def extract(texts: Sequence[str], settings: Settings, *, pairs: bool = False) -> Extraction:
    """What the engine finds with all the texts in its window."""
    settings = dataclasses.replace(settings, window_size=max(1, len(texts)))
    engine = open_engine(settings, pairs=pairs, groups=False, stories="unused")
    found = []
    with tqdm(total=len(texts), unit=" texts", delay=1, leave=False, disable=None) as progress:
        for start in range(0, len(texts), _BATCH):
            batch = enumerate(texts[start : start + _BATCH], start)
            events = engine.process([Record(str(at), text, time=0.0) for at, text in batch])
            found += events.pairs
            progress.update(len(events.verdicts))
        found += engine.upkeep(final=True).pairs
    groups = engine.group_of_each()
    return Extraction(
        {(int(pair["id"]), int(pair["match_id"])) for pair in found},
        np.array([int(groups[str(at)]) for at in range(len(texts))]),
    )


def hierarchy_crispness(texts: Sequence[str], settings: Settings) -> float:
    """The partition coefficient of the noun groups, which are the last fuzzy stage."""
    lexicon, threshold = load_lexicon(), settings.cluster_threshold
    analyser = Analyser(settings.senses, read_aliases(settings.aliases))
    sentences, rows = analyser.analyse(texts), np.arange(len(texts))
    senses = verb_memberships(sentences, rows)[1]
    hierarchy = build_hierarchy(lexicon, senses, threshold, settings.senses == "lesk")
    groups = divide(lexicon, sentences, merged_memberships(sentences, rows, hierarchy), threshold)
    return partition_coefficient(groups.degree, len(texts))


def score_groups(
    texts: Sequence[str], labels: Sequence[str], settings: Settings
) -> dict[str, float]:
    """The engine's groups against the given ones. Shares run from 0 to 1."""
    groups = extract(texts, settings).groups
    return {
        "texts": len(texts),
        "given_groups": len(set(labels)),
        "found_groups": len(np.unique(groups)),
        **clustering_measures(np.unique(labels, return_inverse=True)[1], groups),
        "partition_coefficient": hierarchy_crispness(texts, settings),
    }
