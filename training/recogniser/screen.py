"""Fit the screen to the shipped first model's own scores of real streams' candidates.

python -m training.recogniser.screen DATA_DIR

It needs no labels. Run it after each change of that model.
"""

import argparse
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from stream_pefhc.recognition.model import SHIPPED, Model
from stream_pefhc.recognition.reader import DOUBT
from stream_pefhc.recognition.recogniser import Recogniser
from stream_pefhc.recognition.score_kernels import Weights, log_odds
from stream_pefhc.recognition.screen import CUTS, PATH, evidence, screenable
from stream_pefhc.recognition.screen_kernels import WIDTH
from stream_pefhc.records.items import Record
from stream_pefhc.text.sentences import Array
from training.recogniser.corpus import bare, test_texts
from training.recogniser.streams import STREAMS, candidates, read_stream

_UNITS, _EPOCHS = 64, 12


def examples(data: Path, model: Model) -> Iterator[tuple[str, Array, Array]]:
    """Each stream's evidence and scores. Half of the pairs come from a copy without times."""
    recogniser, tested = Recogniser(model, fast=True), test_texts(data)
    for name in STREAMS:
        records = [each for each in read_stream(data, name) if bare(each.text) not in tested]
        both = candidates(records), candidates([Record(each.id, each.text) for each in records])
        parts = [pairs.some(pairs.second % 2 == half) for half, pairs in enumerate(both)]
        parts = [part.some(screenable(part)) for part in parts]
        scores = [recogniser.score(part, screen=True).covered for part in parts]
        yield name, np.vstack([*map(evidence, parts)]), np.concatenate(scores)


def fit(table: Array, wanted: Array) -> Weights:
    mean, scale = table.mean(axis=0), np.maximum(table.std(axis=0), 0.2)
    network = MLPClassifier(
        (_UNITS,), batch_size=512, learning_rate_init=3e-3, max_iter=_EPOCHS, random_state=0
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        network.fit((table - mean) / scale, wanted)
    (hidden, outputs), (offsets, bias) = network.coefs_, network.intercepts_
    no_landmarks = np.zeros((WIDTH, 0)), np.zeros(0)
    arrays = mean, scale, np.zeros(WIDTH), *no_landmarks, hidden, offsets, outputs[:, 0]
    return Weights._make(
        [*(np.array(a, np.float32, order="C") for a in arrays), 0.0, float(bias[0])]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_DIR")
    model = Model.load(SHIPPED)
    names, tables, scores = zip(*examples(parser.parse_args().data, model), strict=True)
    weights = fit(np.vstack(tables), np.concatenate(scores) >= DOUBT[0])
    odds = [log_odds(weights, table, np.arange(WIDTH)) for table in tables]
    for least, cut in CUTS.items():
        print(f"\n| scores from {least} | candidates | kept | wanted | lost |\n{'|---' * 5}|")
        for name, own, score in zip(names, odds, scores, strict=True):
            kept, wanted = own >= cut, score >= least
            counts = len(own), kept.sum(), wanted.sum(), (wanted & ~kept).sum()
            print(f"| {name} | {' | '.join(f'{count:,}' for count in counts)} |")
    np.savez(PATH, **weights._asdict())


if __name__ == "__main__":
    main()
