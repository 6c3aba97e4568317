"""Fit the shipped recogniser, and print its cross-validated figures by source.

python scripts/build_model.py DATA_DIR
"""

import argparse
import sys
from pathlib import Path

import numpy as np
from sklearn.metrics import average_precision_score

sys.path.insert(0, str(Path(__file__).parent.parent))

from stream_pefhc.recognition.features import BLOCKS
from stream_pefhc.recognition.model import SHIPPED
from stream_pefhc.recognition.recogniser import measure_texts
from stream_pefhc.recognition.training import Recipe, fit
from stream_pefhc.text.analysis import Analyser
from training.corpus import Pair, labelled_pairs
from training.generate import generated_pairs

THRESHOLD = 0.75
WEIGHTS = {
    "paws": 0.4,
    "contrasts": 0.4,
    "boilerplate": 0.5,
    "written-general": 0.6,
    "written-languages": 0.6,
    "written-wire": 0.7,
    "dressed": 0.5,
    "respelt": 0.5,
}
RECIPE = Recipe(blocks=BLOCKS, threshold=THRESHOLD, progress=sys.stderr.isatty())


def training_pairs(data: Path) -> list[Pair]:
    labelled = list(labelled_pairs(data))
    return [*labelled, *generated_pairs(labelled)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_DIR")
    parser.add_argument("--output", type=Path, default=SHIPPED)
    arguments = parser.parse_args()
    pairs = training_pairs(arguments.data)
    labels, texts_a, texts_b, sources, groups = zip(*pairs, strict=True)
    y, source = np.array(labels, bool), np.array(sources)
    weights = np.array([WEIGHTS.get(name, 1.0) for name in sources])
    fitted = fit(measure_texts(Analyser(), texts_a, texts_b), y, RECIPE, weights, np.array(groups))
    fitted.model.save(arguments.output)
    print("| source | pairs | paraphrases | precision | recall | average precision |")
    print("|---|---|---|---|---|---|")
    for name in dict.fromkeys(sources):
        truth, scores = y[source == name], fitted.held_out[source == name]
        merged = truth[scores >= THRESHOLD]
        shares = merged.mean(), merged.sum() / truth.sum(), average_precision_score(truth, scores)
        figures = " | ".join(f"{100 * share:.1f}" for share in shares)
        print(f"| {name} | {len(truth):,} | {truth.sum():,} | {figures} |")


if __name__ == "__main__":
    main()
