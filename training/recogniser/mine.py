"""Draw the next round of pairs to label: what the product merged, and what it was unsure of.

python -m training.recogniser.mine DATA_DIR STREAM=COUNT ... > pairs.tsv

docs/model-card.md defines the relations. Labels go to labels.tsv.xz, by id and without the texts.
"""

import argparse
import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.feeds import verdicts_of
from stream_pefhc.recognition.recogniser import Recogniser
from training.recogniser.corpus import HERE, bare, test_texts
from training.recogniser.streams import candidates, read_stream, rows

_UNSURE = (0.15, 0.9)


def likely_pairs(
    data: Path, stream: str, low: float, high: float, most: int = 3
) -> Iterator[tuple[str, str]]:
    """The ids of each record's best candidates, where the first model's score is in this range."""
    records = read_stream(data, stream)
    pairs = candidates(records)
    scores = Recogniser.load(fast=True).score(pairs, screen=True)
    best = np.maximum(scores.covered, scores.covering)
    taken = dict.fromkeys(pairs.second.tolist(), 0)
    for at in np.argsort(-best, kind="stable")[: np.count_nonzero(best >= low)].tolist():
        if best[at] < high and taken[pairs.second[at]] < most:
            taken[pairs.second[at]] += 1
            yield records[pairs.first[at]].id, records[pairs.second[at]].id


def usable(data: Path, stream: str, ids: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Without test texts, and without pairs of texts that are labelled or listed already."""
    texts = {record.id: bare(record.text) for record in read_stream(data, stream)}
    labelled = [row for row in rows(HERE / "labels.tsv.xz") if row["stream"] == stream]
    seen = {frozenset((texts[row["id_a"]], texts[row["id_b"]])) for row in labelled}
    kept = []
    for a, b in ids:
        both = frozenset((texts[a], texts[b]))
        if len(both) == 2 and both not in seen and both.isdisjoint(test_texts(data)):
            seen.add(both)
            kept.append((a, b))
    return kept


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_DIR")
    parser.add_argument("wanted", nargs="+", metavar="STREAM=COUNT")
    arguments = parser.parse_args()
    rng = random.Random(0)
    for stream, count in (each.split("=") for each in arguments.wanted):
        verdicts = verdicts_of(read_stream(arguments.data, stream), {})
        merged = [(v["group"], v["id"]) for v in verdicts.values() if v["status"] == "duplicate"]
        unsure = list(likely_pairs(arguments.data, stream, *_UNSURE))
        merged, unsure = (usable(arguments.data, stream, ids) for ids in (merged, unsure))
        rng.shuffle(merged)
        rng.shuffle(unsure)
        for ids in list(dict.fromkeys(merged[: int(count) // 3] + unsure))[: int(count)]:
            print(stream, *ids, *(" ".join(verdicts[id]["text"].split()) for id in ids), sep="\t")


if __name__ == "__main__":
    main()
