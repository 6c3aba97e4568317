"""What `pefhc train --adapt` gains: python -m benchmarks.adapting DATA_DIR [MODELS_DIR]

A model is adjusted on a few pairs from a source that it was not fitted on. It is then tried on
other pairs from that source, and on the wire's test pairs, to see what it forgot. Each figure is
the mean of three draws. MODELS_DIR has the files of `training.recogniser.build --without`.
"""

import argparse
import random
from pathlib import Path

import numpy as np

from stream_pefhc.evaluation.pairs import read_pairs
from stream_pefhc.recognition.adapting import adapt
from stream_pefhc.recognition.model import SHIPPED, Model
from stream_pefhc.recognition.recogniser import Recogniser
from stream_pefhc.text.analysis import Analyser
from training.recogniser.corpus import labelled_pairs

SETS, SIZES, DRAWS, MOST_TRIED = ("twitter-url", "multipit"), (50, 200), 3, 1000
HIDE = {"same": True, "covered": True, "covering": False, "update": False, "different": False}


def rows_of(path):
    pairs = read_pairs([path])
    return list(zip(pairs.texts_a, pairs.texts_b, pairs.labels, strict=True))


def drawn(rows, count, seed):
    return list(zip(*random.Random(seed).sample(rows, min(count, len(rows))), strict=True))


def errors(model, rows):
    """The percentages of pairs that are wrongly hidden, and that are repeats left."""
    texts_a, texts_b, labels = drawn(rows, MOST_TRIED, 0)
    hidden = Recogniser(model).judge(Analyser(), texts_a, texts_b).covered >= model.threshold
    return 100 * np.mean(hidden > labels), 100 * np.mean(hidden < labels)


def sources(data, models):
    """Each with its model, the pairs to draw from, and the pairs to try."""
    for name in SETS:
        known, tried = (rows_of(data / f"pairs/{name}.{part}.tsv") for part in ("train", "test"))
        yield name, Model.load(SHIPPED), known, tried
    for path in sorted(models.glob("without-*.json")) if models else ():
        name, folds = path.stem.removeprefix("without-"), ([], [])
        for pair in labelled_pairs(data):
            if pair.source == name and pair.relation in HIDE:
                folds[pair.fold < 2].append((pair.text_a, pair.text_b, HIDE[pair.relation]))
        if len(folds[0]) >= max(SIZES):
            yield name, Model.load(path), *folds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_DIR")
    parser.add_argument("models", type=Path, nargs="?", metavar="MODELS_DIR")
    arguments = parser.parse_args()
    wire = rows_of(arguments.data / "pairs/wire.test.tsv")
    print("| source | pairs given | wrongly hidden | repeats left | the same two on the wire |")
    print("|---" * 5 + "|")
    for name, model, known, tried in sources(arguments.data, arguments.models):
        for size in (0, *SIZES):
            seeds = range(DRAWS if size else 0)
            models = [adapt(model, *drawn(known, size, n), n).model for n in seeds] or [model]
            found = np.mean([[*errors(m, tried), *errors(m, wire)] for m in models], axis=0)
            print("| {} | {} | {:.1f} | {:.1f} | {:.1f}, {:.1f} |".format(name, size, *found))


if __name__ == "__main__":
    main()
