"""Stories and updates on real streams: python -m benchmarks.stories DATA_DIR [PART ...]

sets    B-cubed F1 of the final stories, against an aggregator's
pairs   the feeds' labelled pairs that end in one story
month   the largest stories in a month of wire, to be read
cost    the share of a record's cost that goes to stories, as the window grows
audit   100 `updates` links, to be labelled
"""

import argparse
import random
import time
from collections import Counter
from pathlib import Path

from stream_pefhc.engine.decisions import judge
from stream_pefhc.engine.delivery import Delivery
from stream_pefhc.engine.opening import open_engine
from stream_pefhc.settings import Settings
from stream_pefhc.stories.digest import top, write_digest
from stream_pefhc.stories.tracker import Tracker
from training.recogniser.streams import FEEDS, STREAMS, read_stream, rows
from training.stories.streams import labelled_stories

BATCH = 2000
MONTH, TIMED, AUDITED = (400_000, 475_000), (300_000, 400_000), (600_000, 660_000)
"""Lines of the wire. No model was fitted on their stories or their pairs."""


class Run:
    """A stream's verdicts, and the last event of each story."""

    def __init__(self, records):
        self.verdicts, self.stories = {}, {}
        delivery = Delivery(open_engine(Settings(), pairs=False, groups=False), self.read)
        for at in range(0, len(records), BATCH):
            delivery.send(records[at : at + BATCH])
        delivery.finish()

    def read(self, events):
        self.verdicts |= {verdict["id"]: verdict for verdict in events.verdicts}
        self.stories |= {story["story"]: story for story in events.stories}

    def story_of(self, id):
        story = self.verdicts[id]["story"]
        while into := self.stories.get(story, {}).get("merged_into"):
            story = into
        return story


def b_cubed(found, labels):
    """Precision, recall and F1, in percent."""
    both = Counter(zip(found, labels, strict=True))
    precision, recall = (
        100 * sum(n * n / sizes[pair[side]] for pair, n in both.items()) / len(found)
        for side, sizes in enumerate((Counter(found), Counter(labels)))
    )
    return precision, recall, 2 * precision * recall / (precision + recall)


def sets(data):
    print("| set | precision | recall | F1 | F1 of the second half |\n" + "|---" * 5 + "|")
    for name in ("news", "outlets", "googlenews"):
        records, labels = zip(*labelled_stories(data, name), strict=True)
        run, half = Run(records), len(records) // 2
        found = [run.story_of(record.id) for record in records]
        figures = (*b_cubed(found, labels), b_cubed(found[half:], labels[half:])[2])
        print(f"| {name} |", *(f"{figure:.1f} |" for figure in figures), flush=True)


def pairs(data):
    print("| feed | `update` in one story | `different` in one story |\n" + "|---" * 3 + "|")
    counts = {name: Counter() for name in (*FEEDS, "all")}
    for name, count in counts.items():
        run = Run(read_stream(data, name)) if name in FEEDS else None
        for pair in rows(data / f"feeds/{name}.test.tsv") if run else ():
            together = run.story_of(pair["id_a"]) == run.story_of(pair["id_b"])
            for each in (count, counts["all"]):
                each.update([pair["relation"], (pair["relation"], together)])
        cells = (f"{count[kind, True]} of {count[kind]} |" for kind in ("update", "different"))
        print(f"| {name} |", *cells, flush=True)


def month(data):
    stories = Run(read_stream(data, "wire", MONTH)).stories.values()
    print(*write_digest(top(stories, 10, "size"), 12, markdown=False), sep="\n")


def cost(data):
    """Timed within one run, since two runs differ by more than stories cost."""
    spent = Counter()

    def time_calls(owner, name):
        method = getattr(owner, name)

        def timed(*arguments):
            began = time.process_time()
            result = method(*arguments)
            spent[name == "find_updates"] += time.process_time() - began
            return result

        setattr(owner, name, timed)

    for name in ("extend", "decide", "drop"):
        time_calls(Tracker, name)
    time_calls(judge.Judge, "_with_stories")
    time_calls(judge, "find_updates")
    records = read_stream(data, "wire", TIMED)
    settings = Settings(window=400 * 86_400)
    open_engine(settings).process(records[:BATCH])
    delivery = Delivery(open_engine(settings, pairs=False, groups=False, stories="unused"))
    for start in range(0, len(records), 10 * BATCH):
        spent.clear()
        began = time.process_time()
        for at in range(start, start + 10 * BATCH, BATCH):
            delivery.send(records[at : at + BATCH])
        total, each = time.process_time() - began, 1e6 / (10 * BATCH)
        stories, updates = spent[False] * each, spent[True] * each
        rest = total * each - stories - updates
        print(
            f"window of {at + BATCH:,}: {rest:.1f} µs a record, and {stories:.1f} for stories and "
            f"{updates:.1f} for updates, which add {(stories + updates) / rest:.0%}"
        )


def audit(data):
    """From the second halves of the streams, since the model was fitted on pairs of the first."""
    links = []
    for name in STREAMS:
        records = read_stream(data, name, AUDITED)
        verdicts = Run(records if name == "wire" else records[len(records) // 2 :]).verdicts
        linked = [(name, verdicts[v["updates"]], v) for v in verdicts.values() if v["updates"]]
        print(f"# {name}: {len(linked):,} links among {len(verdicts):,} records", flush=True)
        links += linked
    for name, *both in random.Random(4).sample(links, 100):
        texts = (" ".join(each["text"].split()) for each in both)
        print(name, *(each["id"] for each in both), *texts, sep="\t")


PARTS = {part.__name__: part for part in (sets, pairs, month, cost, audit)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_DIR")
    parser.add_argument("parts", nargs="*", default=PARTS, metavar="PART")
    arguments = parser.parse_args()
    for name in arguments.parts:
        PARTS[name](arguments.data)
