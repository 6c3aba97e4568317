"""Fit the model that finds updates: python -m training.stories.updates DATA_DIR

update-labels.tsv.xz has model-labelled pairs by their ids. The first were drawn by their cues, and
the rest from those that an earlier fit took for updates, or nearly did.
"""

import argparse
import re
from collections.abc import Iterator
from itertools import combinations, compress
from pathlib import Path
from typing import NamedTuple

from sklearn.ensemble import HistGradientBoostingClassifier

from stream_pefhc.recognition.recogniser import Recogniser
from stream_pefhc.recognition.scoring import Pairs
from stream_pefhc.stories.changes import EVIDENCE, evidence
from stream_pefhc.stories.update_model import Node, save_trees
from stream_pefhc.text.analysis import Analyser
from stream_pefhc.text.sentences import Array
from training.recogniser import corpus
from training.recogniser.streams import STREAMS, read_stream, rows

HERE = Path(__file__).parent
_LABELS = HERE / "update-labels.tsv.xz"
_WHOLE_WIRE = (0, 10**7)

_FOR = """figure_changed toll_changed toll_rose figure_rose figure_added toll_added corrects advance
revises cue figure_measures earlier_tentative earlier_future later_turns later_denies
opposite_conflict stage_conflict cover_first cover_min rare_cover_first rare_cover_second
rare_cover_min names_shared rarest_shared weight_shared vector_cosine sharper_second
vague_lost_first"""
_AGAINST = """other_quantity least_rest toll_fell figure_names rest earlier_rest later_rest
figure_close figure_blurred later_tentative later_future later_asks earlier_asks earlier_denies
earlier_turns name_conflict roles_conflict names_lost_min name_weight_lost_min
name_weight_lost_first name_weight_lost_second gap_names gap_nouns rivals subject_lost_min
opening_lost_min nouns_lost_min nouns_lost_first unexplained_first unexplained_second
earlier_figures later_figures sharper_first vague_lost_second broken_off_first modifiers_lost_min"""
_UNUSED = re.compile(r"^(stream|unseen|formula|recent|distant)|_(min|max)$")
"""Features that need a window, or that do not tell the earlier text from the later."""
MONOTONE = {name: 0 for name in EVIDENCE if not _UNUSED.search(name)} | {
    name: sign for names, sign in ((_FOR, 1), (_AGAINST, -1)) for name in names.split()
}
"""The way in which each feature may count, or 0 for either."""
COLUMNS = [EVIDENCE.index(name) for name in MONOTONE]


class Example(NamedTuple):
    earlier: str
    later: str
    updates: bool
    weight: float


def written() -> Iterator[Example]:
    for line in (HERE / "written-updates.txt").read_text().splitlines():
        parts = [] if line.startswith("#") else re.split(r" ([>~/]) ", line)
        for earlier, later in combinations(parts[::2], 2):
            yield Example(earlier, later, parts[1] != "/", 4.0)
            if parts[1] != "~":
                yield Example(later, earlier, False, 2.0)


def _labelled(data: Path, table: Path, relations: set[str], weight: float) -> Iterator[Example]:
    """Pairs with these relations. Only the wire has any beyond a stream's first half."""
    tested, labels = corpus.test_texts(data), rows(table)
    for name in STREAMS:
        records = read_stream(data, name, _WHOLE_WIRE)
        records = records if name == "wire" else records[: len(records) // 2]
        texts = {record.id: record.text for record in records}
        for row in labels:
            if row["stream"] == name and row["relation"] in relations:
                pair = [texts[id] for id in (row["id_a"], row["id_b"]) if id in texts]
                if len(pair) == 2 and tested.isdisjoint(map(corpus.bare, pair)):
                    yield Example(pair[0], pair[1], row["relation"] == "updates", weight)


def _pairs(examples: list[Example]) -> Pairs:
    return Pairs.of(Analyser(), [e.earlier for e in examples], [e.later for e in examples])


def _unless_plain(examples: list[Example]) -> list[Example]:
    """Those that differ in more than a figure or a stage."""
    signs = dict(zip(EVIDENCE, evidence(_pairs(examples)).T, strict=True))
    plain = (signs["cue"] >= 0.5) & (signs["rest"] == 0) & (signs["figure_names"] == 0)
    return list(compress(examples, ~plain))


def gather(data: Path) -> list[Example]:
    """Debatable pairs count lightly as no updates. So do the recogniser's, if it shows the later.

    Neither label says that a pair is no update, so plain ones are left out.
    """
    own = _labelled(data, _LABELS, {"updates", "other"}, 1.0)
    debatable = _labelled(data, _LABELS, {"debatable"}, 0.5)
    more = list(
        _labelled(data, corpus.HERE / "labels.tsv.xz", {"same", "covered", "different"}, 0.25)
    )
    recogniser = Recogniser.load(fast=True)
    shown = recogniser.score(_pairs(more)).covered < recogniser.threshold
    return [*own, *written(), *_unless_plain([*debatable, *compress(more, shown)])]


def _nodes(tree: Array, at: int = 0, after: int = 0) -> list[Node]:
    """A subtree's nodes, when `after` more of its tree's nodes will follow them."""
    node = tree[at]
    if node["is_leaf"]:
        return [(None, round(float(node["value"]), 4), after + 1)]
    higher = _nodes(tree, node["right"], after)
    lower = _nodes(tree, node["left"], after + len(higher))
    feature = list(MONOTONE)[node["feature_idx"]]
    return [(feature, round(float(node["num_threshold"]), 5), len(lower) + 1), *lower, *higher]


def learner() -> HistGradientBoostingClassifier:
    return HistGradientBoostingClassifier(
        max_iter=200,
        learning_rate=0.07,
        max_depth=4,
        min_samples_leaf=6,
        l2_regularization=2.0,
        max_features=0.2,
        max_bins=32,
        monotonic_cst=list(MONOTONE.values()),
        early_stopping=False,
        random_state=0,
    )


def fit(examples: list[Example]) -> list[Node]:
    _, _, labels, weights = zip(*examples, strict=True)
    model = learner().fit(evidence(_pairs(examples))[:, COLUMNS], labels, sample_weight=weights)
    bias: Node = (None, round(model._baseline_prediction.item(), 4), 1)
    return [bias, *(node for (tree,) in model._predictors for node in _nodes(tree.nodes))]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_DIR")
    save_trees(fit(gather(parser.parse_args().data)))
