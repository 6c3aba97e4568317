"""The study that chose the thresholds 0.15 and 0.2 (sections 4.3.2 and 4.4)."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from stream_pefhc.evaluation.measures import share
from stream_pefhc.paper import published
from stream_pefhc.paper.corpora import read_rated_words
from stream_pefhc.paper.report import SIDE_BY_SIDE, Table, cell
from stream_pefhc.text.lexicon import load_lexicon
from stream_pefhc.text.lexicon_kernels import AS_NOUN, AS_VERB

# The part of speech, and how many pairs count as related: the paper's 52 verb pairs, and the 14
# noun pairs above the gap in Miller and Charles's ratings.
_SETS = {"verbs": (AS_VERB, 52), "nouns": (AS_NOUN, 14)}


def _score(a: str, b: str, pos: int, senses: int | None) -> float:
    lexicon = load_lexicon()
    left, right = (lexicon.senses(word, pos)[:senses] for word in (a, b))
    return max((lexicon.jiang_conrath(x, y) for x in left for y in right), default=0)


def threshold_table(paths: Mapping[str, Path]) -> Table:
    rows = []
    for name, (pos, related) in _SETS.items():
        pairs = sorted(read_rated_words(paths[name]), key=lambda pair: -pair[2])
        scores = [np.array([_score(a, b, pos, n) for a, b, _ in pairs]) for n in (None, 1)]
        for threshold in (0.1, 0.15, 0.2):
            ours = [
                cell(*(100 * share(p.sum(), len(p)) for p in np.split(s > threshold, [related])))
                for s in scores
            ]
            printed = published.RELATED_WORDS[name].get(threshold, "")
            rows.append([f"{name}, {threshold}", str(printed), *ours])
    return Table(
        "Thresholds: % of related / of other word pairs above a Jiang-Conrath score",
        ("Pairs, threshold", *SIDE_BY_SIDE),
        rows,
        "Verbs are Yang and Powers's, nouns Miller and Charles's. The paper's method takes the "
        "closest two senses, and the default takes each word's first sense.",
    )
