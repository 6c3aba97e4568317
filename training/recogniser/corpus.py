"""Gather the pairs that the shipped recogniser is fitted on. Test sets are never among them."""

import csv
import json
import lzma
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent
PUBLIC = ("news", "tweets", "sts-headlines", "paws")


class Pair(NamedTuple):
    label: int
    text_a: str
    text_b: str
    source: str
    group: str
    """Pairs of one group share texts or a story, and so stay in one fold."""


def rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def _streams(data: Path) -> tuple[dict[str, dict[str, str]], dict[str, str]]:
    """Texts by stream and id, and the story of each headline."""
    with (data / "streams/news.csv").open(encoding="utf-8", newline="") as file:
        news = list(csv.DictReader(file))
    with lzma.open(data / "streams/tweets.jsonl.xz") as lines:
        tweets = {tweet["id"]: tweet["text"] for tweet in map(json.loads, lines)}
    texts = {"news": {row["ID"]: row["TITLE"] for row in news}, "tweets": tweets}
    return texts, {row["TITLE"]: row["STORY"] for row in news}


def labelled_pairs(data: Path) -> Iterator[Pair]:
    texts, stories = _streams(data)

    def pair(label: str, a: str, b: str, source: str) -> Pair:
        return Pair(int(label), a, b, source, stories.get(a, a))

    for name in PUBLIC:
        for row in rows(data / f"pairs/{name}.train.tsv"):
            yield pair(row["label"], row["text_a"], row["text_b"], name)
    for name, by_id in texts.items():
        for row in rows(HERE / f"mined-{name}.tsv"):
            yield pair(row["label"], by_id[row["id_a"]], by_id[row["id_b"]], f"mined-{name}")
    for path in sorted(HERE.glob("written-*.tsv")):
        for row in rows(path):
            yield pair(row["label"], row["text_a"], row["text_b"], path.stem)
