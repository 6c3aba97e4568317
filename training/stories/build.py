"""Fit the model that puts records into stories: python -m training.stories.build DATA_DIR

What the model is asked depends on the stories that it has made so far. So each round runs the
streams under the last model, labels the comparisons that came up, and fits on all rounds so far.
"""

import argparse
import itertools
import warnings
from collections.abc import Hashable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from stream_pefhc.records.items import Record
from stream_pefhc.stories.likeness import EVIDENCE
from stream_pefhc.stories.model import Weights, save_weights
from stream_pefhc.text.sentences import Array
from stream_pefhc.text.wordlists import hash_table
from training.recogniser import corpus
from training.recogniser.streams import read_stream, rows
from training.stories import teachers
from training.stories.streams import DAY, Stream, evidence, labelled_stories, track, trials, woven

_ROUNDS, _UNITS, _SAMPLED = 5, 48, 250_000
_WIRE_STARTS, _WIRE_LINES = (70_000, 195_000, 560_000, 760_000), 12_000
"""Stretches in and out of the results season. Speed and stories are measured on others."""


_PAIRED = {"wire": (1.5, 2), "outlets": (1.5, 3), "tweets": (2, 2)}
"""Weight and leniency, where they differ from the other feeds'."""


class Lesson(NamedTuple):
    stream: Stream
    teacher: teachers.Teacher
    weight: float
    leniency: float
    """How much more a true case weighs than a false one."""


def _untested(data: Path, records: Sequence[Record]) -> list[Record]:
    tested = corpus.test_texts(data)
    return [record for record in records if corpus.bare(record.text) not in tested]


def _labelled(data: Path, pairs: Sequence[tuple[Record, Hashable]]) -> tuple[Stream, list[int]]:
    tested, numbers = corpus.test_texts(data), dict[Hashable, int]()
    kept = [pair for pair in pairs if corpus.bare(pair[0].text) not in tested]
    labels = [numbers.setdefault(label, len(numbers)) for _, label in kept]
    return Stream.of([record for record, _ in kept]), labels


def _aggregated(data: Path) -> Iterator[Lesson]:
    """The first halves of the sets that an aggregator has sorted into stories."""
    for name in ("news", "outlets", "googlenews"):
        pairs = labelled_stories(data, name)
        stream, labels = _labelled(data, pairs[: len(pairs) // 2])
        for form, weight in ((stream, 1.0), (stream.foreign(), 0.2), (stream.untimed(), 0.15)):
            yield Lesson(form, teachers.by_labels(labels), weight, 1.5)


def _woven(data: Path) -> Iterator[Lesson]:
    for name in ("de", "fr"):
        records = read_stream(data, name)
        size = len(records) // 4
        parts = [records[at * size :][: 2 * size // 3] for at in range(4)]
        stream, periods = _labelled(data, woven(parts))
        bursts = teachers.period_bursts(stream, periods)
        yield Lesson(stream, teachers.by_bursts(bursts, periods), 0.5, 2.0)
    tweets = read_stream(data, "tweets")
    gaps = np.flatnonzero(np.diff([record.time for record in tweets]) > 2 * DAY).tolist()
    crises = [tweets[a + 1 : b][:900] for a, b in itertools.pairwise(gaps) if b - a > 500]
    for lag in (0, DAY):
        stream, periods = _labelled(data, woven(crises, lag))
        yield Lesson(stream, teachers.by_labels(periods), 0.12, 1.0)


def _wire(wire: Sequence[Record], year: teachers.WireYear) -> Iterator[Lesson]:
    for start in _WIRE_STARTS:
        stream = Stream.of(wire[start : start + _WIRE_LINES])
        teacher = teachers.by_bursts(year.bursts(stream), [0] * _WIRE_LINES)
        yield Lesson(stream, teacher, 0.8, 1.0)
    yield Lesson(stream.foreign(), teacher, 0.2, 1.0)


def _paired(data: Path) -> Iterator[Lesson]:
    """The recogniser's pairs. Of outlets, whose stories are measured, only the first half's."""
    table = [row for row in rows(corpus.HERE / "labels.tsv.xz") if row["relation"] != "debatable"]
    blurred = [record for record, _ in labelled_stories(data, "outlets")]
    for name in ("outlets", "wire", "tweets", "en", "de", "fr", "ta", "zh", "ar"):
        records = read_stream(data, name)
        texts = {record.id: record.text for record in records}
        records = _untested(data, blurred[: len(blurred) // 2] if name == "outlets" else records)
        slots = {record.text: slot for slot, record in reversed(list(enumerate(records)))}
        pairs = [
            (slots[a], slots[b], row["relation"] != "different")
            for row in table
            if row["stream"] == name
            and (a := texts[row["id_a"]]) in slots
            and (b := texts[row["id_b"]]) in slots
        ]
        stream = Stream.of(records[: max(pair[1] for pair in pairs) + 1])
        yield Lesson(stream, teachers.by_pairs(pairs), *_PAIRED.get(name, (3, 5)))


def gather(data: Path) -> tuple[list[Lesson], dict[int, int]]:
    wire = _untested(data, read_stream(data, "wire", (0, 10**7)))
    year = teachers.WireYear(wire)
    lessons = [*_aggregated(data), *_woven(data), *_wire(wire, year), *_paired(data)]
    return lessons, year.routine()


def _examples(lesson: Lesson, weights: Weights) -> Array:
    """Rows of evidence, then the weight as a true case and as a false one. A merge weighs more."""
    tracker = track(lesson.stream, weights)
    taught = [(lesson.teacher(each), min(*map(len, each), 9)) for each in trials(tracker)]
    truth, sizes = np.array(taught).T
    weight = lesson.weight * np.sqrt(sizes)
    table = np.column_stack(
        [evidence(tracker), weight * truth * lesson.leniency, weight * (1 - truth)]
    )
    known: Array = table[~np.isnan(truth)].astype(np.float32)
    return known


def _fit_network(examples: Array, seed: int) -> tuple[Array, Array]:
    features, weight = np.vstack([examples[:, :-2]] * 2), examples[:, -2:].T.ravel().astype(float)
    drawn = np.random.default_rng(seed).choice(len(weight), _SAMPLED, p=weight / weight.sum())
    features = features[drawn]
    mean, scale = features.mean(axis=0), features.std(axis=0) + 1e-6
    network = MLPClassifier(
        (_UNITS,), alpha=0.03, batch_size=512, max_iter=1, random_state=seed, warm_start=True
    )
    with warnings.catch_warnings(category=ConvergenceWarning, action="ignore"):
        for rate, epochs in ((0.005, 8), (0.0005, 4)):
            network.set_params(learning_rate_init=rate, max_iter=epochs)
            network.fit((features - mean) / scale, drawn < len(examples))
    hidden = network.coefs_[0] / scale[:, None]
    hidden = np.vstack([hidden, network.intercepts_[0] - mean @ hidden])
    output = np.append(network.coefs_[1], network.intercepts_[1])
    return hidden.astype(np.float32), output.astype(np.float32)


def fit(lessons: Sequence[Lesson], routine: dict[int, int], seed: int = 1) -> Weights:
    """The first round joins by the cosine alone."""
    hidden = np.zeros((len(EVIDENCE.names or ()) + 1, 1), np.float32)
    hidden[0] = 1
    weights = Weights(hidden, np.array([1, -0.3], np.float32), hash_table(routine))
    examples: list[Array] = []
    for _ in range(_ROUNDS):
        for older in examples:
            older[:, -2:] *= 0.7
        examples += [_examples(lesson, weights) for lesson in lessons]
        weights = Weights(*_fit_network(np.vstack(examples), seed), weights.routine)
    return weights


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_DIR")
    lessons, routine = gather(parser.parse_args().data)
    save_weights(*fit(lessons, routine)[:2], routine)
