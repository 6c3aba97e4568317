"""Fit the shipped recogniser, and print its cross-validated figures by source.

python -m training.recogniser.build DATA_DIR
"""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.metrics import average_precision_score

from stream_pefhc.recognition.findings import BLOCKS, bits_of
from stream_pefhc.recognition.measuring import measure
from stream_pefhc.recognition.model import SHIPPED
from stream_pefhc.recognition.scoring import Pairs
from stream_pefhc.recognition.training import Recipe, fit
from stream_pefhc.text.analysis import Analyser
from stream_pefhc.text.sentences import Array
from training.recogniser.corpus import Pair, labelled_pairs
from training.recogniser.generate import generated_pairs

THRESHOLD = 0.8
REAL = {"news": 4, "tweets": 4, "sts-headlines": 4, "mined-news": 2, "mined-tweets": 2, "paws": 0.4}
INVENTED = {"written-tamil": 1, "written-wire": 0.7, "reordered": 1}
INVENTED_WEIGHT = 0.6
# A blocked pair stays below the threshold anyway, so how it ranks is left to the real pairs.
INVENTED_AND_BLOCKED = 0.2
# Invented negatives and PAWS's are minimal edits, so the fit underrates what is shared.
OVERLAP = 1.5
RECIPE = Recipe(blocks=BLOCKS, threshold=THRESHOLD, overlap=OVERLAP, progress=sys.stderr.isatty())


def training_pairs(data: Path) -> list[Pair]:
    labelled = list(labelled_pairs(data))
    return [*labelled, *generated_pairs(labelled)]


def weigh(sources: Sequence[str], findings: Array) -> Array:
    blocked = (findings & bits_of(BLOCKS) != 0).tolist()
    return np.array(
        [
            REAL.get(source)
            or INVENTED.get(source, INVENTED_WEIGHT) * INVENTED_AND_BLOCKED**is_blocked
            for source, is_blocked in zip(sources, blocked, strict=True)
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_DIR")
    parser.add_argument("--output", type=Path, default=SHIPPED)
    arguments = parser.parse_args()
    pairs = training_pairs(arguments.data)
    labels, texts_a, texts_b, sources, groups = zip(*pairs, strict=True)
    y, source = np.array(labels, bool), np.array(sources)
    measures = measure(Pairs.of(Analyser(), texts_a, texts_b))
    fitted = fit(measures, y, RECIPE, weigh(sources, measures.findings), np.array(groups))
    fitted.model.save(arguments.output)
    print("| source | pairs | paraphrases | precision | recall | average precision |")
    print("|---|---|---|---|---|---|")
    for name in dict.fromkeys(sources):
        truth, scores = y[source == name], fitted.held_out[source == name]
        if not truth.any():
            print(f"| {name} | {len(truth):,} | 0 | | | |")
            continue
        merged = truth[scores >= THRESHOLD]
        shares = merged.mean(), merged.sum() / truth.sum(), average_precision_score(truth, scores)
        figures = " | ".join(f"{100 * share:.1f}" for share in shares)
        print(f"| {name} | {len(truth):,} | {truth.sum():,} | {figures} |")


if __name__ == "__main__":
    main()
