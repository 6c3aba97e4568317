"""What each part of the method adds and costs: python -m benchmarks.ablation DATA_DIR

The labelled test pairs of four feeds are shuffled in among wire headlines, all in one window.
"""

import argparse
import random
import time
from pathlib import Path

import numpy as np

from benchmarks.stream_accuracy import SETS
from stream_pefhc.evaluation.clusterings import extract
from stream_pefhc.evaluation.pairs import read_pairs
from stream_pefhc.paper.report import Table
from stream_pefhc.settings import Settings
from training.recogniser.streams import read_stream

BOTH = {"routes": "both", "senses": "first", "regroup_every": 20_000}
RUNS = {
    "words alone": BOTH | {"routes": "words", "regroup_every": 0},
    "both routes, no regrouping": BOTH | {"regroup_every": 0},
    "both routes": BOTH,
    "both routes, Lesk": BOTH | {"senses": "lesk"},
    "clusters alone, no regrouping": BOTH | {"routes": "cluster", "regroup_every": 0},
    "clusters alone": BOTH | {"routes": "cluster"},
    "clusters alone, Lesk": BOTH | {"routes": "cluster", "senses": "lesk"},
    "`--method paper`": BOTH | {"method": "paper"},
}


def measure(texts, known, labels, settings):
    """The timed run is the second, and builds no pair events, as `pefhc dedup` builds none."""
    pairs, groups = extract(texts, settings, pairs=True)
    found = np.array([(a, b) in pairs or groups[a] == groups[b] for b, a in known.tolist()])
    began = time.process_time()
    extract(texts, settings)
    cost = 1e6 * (time.process_time() - began) / len(texts)
    counts = (found & labels).sum(), (found & ~labels).sum(), len(pairs), np.bincount(groups).max()
    return [*(f"{count:,}" for count in counts), f"{cost:.0f}"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_DIR")
    parser.add_argument("--others", type=int, default=100_000, help="how many wire headlines")
    arguments = parser.parse_args()
    pairs = read_pairs([arguments.data / f"pairs/{name}.test.tsv" for name in SETS])
    others = read_stream(arguments.data, "wire", (300_000, 300_000 + arguments.others))
    texts = sorted({*pairs.texts_a, *pairs.texts_b, *(record.text for record in others)})
    random.Random(0).shuffle(texts)
    place = {text: at for at, text in enumerate(texts)}
    sides = zip(pairs.texts_a, pairs.texts_b, strict=True)
    known, labels = np.sort([(place[a], place[b]) for a, b in sides]), np.array(pairs.labels)
    rows = [[name, *measure(texts, known, labels, Settings(**run))] for name, run in RUNS.items()]
    header = ("Run", "True pairs", "False pairs", "All pairs", "Largest group", "CPU µs a text")
    note = (
        f"Of {labels.sum():,} true and {(~labels).sum():,} false pairs among {len(texts):,} "
        "distinct texts. A labelled pair is found if it is emitted or ends in one group."
    )
    print(Table("Ablation", header, rows, note))


if __name__ == "__main__":
    main()
