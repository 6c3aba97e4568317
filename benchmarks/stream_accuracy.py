"""Labelled pairs among 100,000 other headlines: python -m benchmarks.stream_accuracy DATA_DIR"""

import argparse
import random
from pathlib import Path

import numpy as np

from benchmarks.feeds import BATCH
from stream_pefhc.engine.opening import open_engine
from stream_pefhc.records.items import Record
from stream_pefhc.settings import Settings
from training.recogniser.streams import read_stream, rows

SETS = ("wire", "news", "sts-headlines", "tweets")
OTHERS = (300_000, 400_000)


def measure(name, table, others):
    tested = (row[side] for row in table for side in ("text_a", "text_b"))
    texts = list(dict.fromkeys([*others, *tested]))
    random.Random(0).shuffle(texts)
    slots = {text: slot for slot, text in enumerate(texts)}
    pairs = np.array([(slots[row["text_a"]], slots[row["text_b"]]) for row in table])
    true = np.array([row["label"] == "1" for row in table])
    engine = open_engine(Settings(), pairs=False, groups=False)
    records = [Record(str(slot), text) for slot, text in enumerate(texts)]
    batches = (engine.process(records[at : at + BATCH]) for at in range(0, len(records), BATCH))
    groups = np.array([int(verdict["group"]) for each in batches for verdict in each.verdicts])
    merged = groups[pairs[:, 0]] == groups[pairs[:, 1]]
    hidden = groups[pairs.max(axis=1)] != pairs.max(axis=1)
    # A text is offered as any of its true repeats, so the candidates are compared by their keys.
    replica = engine._replica
    keys = replica.window.sentences.keys
    found = replica.index.candidates(np.arange(len(texts)))
    offered = {frozenset(pair) for pair in keys[found[:, :2]].tolist()}
    hit = np.array([a == b or frozenset((a, b)) in offered for a, b in keys[pairs].tolist()])
    shares = hit[true], true[merged], merged[true], hidden[true]
    print(f"| {name} | {' | '.join(f'{100 * each.mean():.1f}' for each in shares)} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_DIR")
    parser.add_argument("sets", nargs="*", default=SETS, metavar="SET")
    arguments = parser.parse_args()
    others = [record.text for record in read_stream(arguments.data, "wire", OTHERS)]
    print("| set | offered | precision | recall | later text hidden |\n" + "|---" * 5 + "|")
    for name in arguments.sets:
        measure(name, rows(arguments.data / f"pairs/{name}.test.tsv"), others)
