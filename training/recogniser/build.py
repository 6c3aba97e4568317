"""Fit the shipped first model, and print its figures on a fifth of the pairs that it has not seen.

python -m training.recogniser.build DATA_DIR
"""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.metrics import average_precision_score

from stream_pefhc.recognition.features.catalogue import FEATURES
from stream_pefhc.recognition.findings import FOREIGN, REPEAT, TOO_SHORT, bits_of
from stream_pefhc.recognition.measuring import Measures
from stream_pefhc.recognition.model import SHIPPED, Classifier, Model
from stream_pefhc.recognition.recogniser import scores_from
from stream_pefhc.text.sentences import Array
from training.recogniser.corpus import TARGETS, Pair, labelled_pairs
from training.recogniser.generate import generated_pairs
from training.recogniser.measured import measure_all
from training.recogniser.mixing import fit_shares
from training.recogniser.network import THRESHOLD, fit_network
from training.recogniser.probe import PROBED, probe

WEIGHTS = {"paws.train": 0.15, "translated-headlines.train": 0.15, "tamil.train": 0.4}
WEIGHTS |= {"russian.train": 0.3, "repeated": 1.5}
WEIGHTS |= {"spoken": 0}  # only the second reader sees pronouns
INVENTED_WEIGHT = 0.5


def training_pairs(data: Path) -> list[Pair]:
    labelled = labelled_pairs(data)
    return [*labelled, *generated_pairs(labelled)]


def weigh(pairs: Sequence[Pair], findings: Array) -> Array:
    """Real pairs count most. Those that no model gets to judge, in any situation, count nothing."""
    real = [pair.ids is not None or pair.source.endswith(".train") for pair in pairs]
    weights = [
        WEIGHTS.get(pair.source, 1 if is_real else INVENTED_WEIGHT)
        for pair, is_real in zip(pairs, real, strict=True)
    ]
    return np.array(weights) * (findings & (REPEAT | TOO_SHORT) == 0).any(axis=0)


def first_scores(model: Model, measures: Measures) -> Array:
    """By direction and pair."""
    margins = Classifier(model).margins(measures.features)
    return scores_from(margins, measures.findings, bits_of(model.blocks), model.blocked_share)


def report(title: str, pairs: Sequence[Pair], covered: Array) -> None:
    """How well these scores say whether the second text may be hidden."""
    known = np.array([pair.relation not in ("debatable", "not same") for pair in pairs])
    hide = np.array([TARGETS.get(pair.relation, (0, 0))[0] == 1 for pair in pairs])
    sources = np.array([pair.source for pair in pairs])
    print(f"\n| {title} | pairs | precision | recall | average precision |\n|---|---|---|---|---|")
    for name in dict.fromkeys(sources):
        rows = known & (sources == name)
        truth, merged = hide[rows], covered[rows] >= THRESHOLD
        if merged.any() and truth.any() and not truth.all():
            ranking = average_precision_score(truth, covered[rows])
            shares = truth[merged].mean(), merged[truth].mean(), ranking
            print(f"| {name} | {rows.sum():,} | {' | '.join(f'{100 * s:.1f}' for s in shares)} |")


def try_on_first_fold(pairs: Sequence[Pair], measures: Measures, weights: Array) -> None:
    """Weigh the second reader, and report on both models, in a full window."""
    held = np.array([pair.fold == 0 for pair in pairs])
    model = fit_network(measures.features, pairs, weights * ~held)
    unseen = [pair for pair in pairs if pair.fold == 0]
    measured = Measures(measures.findings[0, held], measures.features[0, held])
    scores = first_scores(model, measured)
    report("first model", unseen, scores[0])
    reviewable = measured.findings & (bits_of(model.blocks) | FOREIGN) == 0
    recent = measured.features[:, FEATURES.index("recent")]
    report("both models", unseen, fit_shares(unseen, scores, recent, reviewable))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_DIR")
    parser.add_argument(
        "--without",
        nargs="+",
        default=[],
        metavar="LANGUAGE",
        help="also write without-LANGUAGE.json, fitted without that language",
    )
    arguments = parser.parse_args()
    pairs = training_pairs(arguments.data)
    measures = measure_all(arguments.data, pairs)
    weights = weigh(pairs, measures.findings)
    try_on_first_fold(pairs, measures, weights)
    fit_network(measures.features, pairs, weights).save(SHIPPED)
    PROBED.write_text(json.dumps(probe(), indent=0) + "\n")
    for language in arguments.without:
        # The sets in mixed languages may hold this one too.
        others = np.array([pair.language not in (language, "other") for pair in pairs])
        fit_network(measures.features, pairs, weights * others).save(f"without-{language}.json")


if __name__ == "__main__":
    main()
