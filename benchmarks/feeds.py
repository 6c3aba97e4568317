"""Real feeds with their labelled pairs: python -m benchmarks.feeds DATA_DIR [FEED ...]

A repeat is caught if the later record is a duplicate of anything. News is hidden if the later
record is a duplicate in the earlier one's group, or of that record.

With --audit it prints 100 duplicates of each feed that are not exact repeats, each after the record
that was shown in its place and without its score, to be labelled.
"""

import argparse
import random
from collections import Counter
from pathlib import Path

from stream_pefhc.engine.opening import open_engine
from stream_pefhc.settings import settings_from
from training.recogniser.streams import FEEDS, read_stream, rows

BATCH = 2000
POOLED = ("ta", "zh", "ar")
AUDITED_WIRE = (800_000, 860_000)


def verdicts_of(records, settings):
    engine = open_engine(settings_from(settings), pairs=False, groups=False)
    batches = (engine.process(records[at : at + BATCH]) for at in range(0, len(records), BATCH))
    return {verdict["id"]: verdict for events in batches for verdict in events.verdicts}


def tally(pairs, verdicts):
    counts = Counter()
    for pair in pairs:
        a, b = verdicts[pair["id_a"]], verdicts[pair["id_b"]]
        is_duplicate = b["status"] == "duplicate"
        if pair["label"] == "1":
            counts["repeats"] += 1
            counts["caught"] += is_duplicate
        else:
            behind_it = b["group"] == a["group"] or b["duplicate_of"] == a["id"]
            counts["hidden"] += is_duplicate and behind_it
    counts["records"] = len(verdicts)
    counts["shown"] = sum(verdict["status"] == "new" for verdict in verdicts.values())
    return counts


def show(name, counts):
    precision = 100 * counts["caught"] / max(counts["caught"] + counts["hidden"], 1)
    recall = 100 * counts["caught"] / counts["repeats"]
    print(
        f"| {name} | {counts['records']:,} | {counts['shown']:,} | {counts['caught']} of "
        f"{counts['repeats']} | {counts['hidden']} | {precision:.0f} | {recall:.0f} |",
        flush=True,
    )


def score(data, names, settings):
    print("| feed | records | shown | repeats caught | news hidden | precision | recall |")
    print("|---" * 7 + "|")
    pooled = Counter()
    for name in names:
        verdicts = verdicts_of(read_stream(data, name), settings)
        counts = tally(rows(data / f"feeds/{name}.test.tsv"), verdicts)
        show(name, counts)
        pooled += counts if name in POOLED else Counter()
    if set(POOLED) <= set(names):
        show(", ".join(POOLED), pooled)


def audit(data, names, settings):
    for name in names:
        verdicts = verdicts_of(read_stream(data, name, AUDITED_WIRE), settings)
        reworded = [v for v in verdicts.values() if v["status"] == "duplicate" and v["score"] < 1]
        for verdict in random.Random(0).sample(reworded, min(100, len(reworded))):
            shown = verdicts[verdict["group"]]
            texts = (" ".join(each["text"].split()) for each in (shown, verdict))
            print(name, shown["id"], verdict["id"], *texts, sep="\t")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_DIR")
    parser.add_argument("feeds", nargs="*", default=FEEDS, metavar="FEED")
    parser.add_argument("--audit", action="store_true", help="also takes news, tweets and wire")
    parser.add_argument("--fast", action="store_true")
    parser.add_argument("--model")
    arguments = parser.parse_args()
    chosen = {"fast": arguments.fast, "model": arguments.model}
    (audit if arguments.audit else score)(arguments.data, arguments.feeds, chosen)
