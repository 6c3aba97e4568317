"""Gather the pairs that the shipped models are fitted on. No text of a test pair is among them."""

import functools
import json
import lzma
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from training.recogniser import events
from training.recogniser.streams import read_stream, rows

HERE = Path(__file__).parent

TARGETS = {
    "same": (1, 1),
    "covered": (1, 0),
    "covering": (0, 1),
    "update": (0, 0),
    "different": (0, 0),
    "debatable": (0.4, 0.4),
}
"""For each relation: whether the first text covers the second, and whether the reverse holds."""

_PUBLIC = {
    "news": "en",
    "tweets": "en",
    "sts-headlines": "en",
    "paws": "en",
    "tamil": "ta",
    "russian": "ru",
    "translated-headlines": "other",
}
_LANGUAGES = {"de": "de", "fr": "fr", "ta": "ta", "zh": "zh", "ar": "ar", "russian": "ru"}
_WRITTEN = {"general": "en", "wire": "en", "tamil": "ta", "languages": "other"}


class Pair(NamedTuple):
    text_a: str
    text_b: str
    relation: str
    """One of TARGETS, or "not same" where it is known only that the two are no paraphrases."""
    source: str
    language: str
    group: str
    """Pairs of one group share texts or a story, and so stay in one fold."""
    ids: tuple[str, str] | None = None
    """Where the source is a stream: the two records."""

    @property
    def fold(self) -> int:
        return zlib.crc32(self.group.encode()) % 5


def bare(text: str) -> str:
    """What two copies of one text share, whatever their links, handles and punctuation."""
    return re.sub(r"\W+", "", re.sub(r"https?://\S+|(RT )?@\w+", "", text).casefold())


@functools.cache
def test_texts(data: Path) -> frozenset[str]:
    tables = [rows(path) for path in data.glob("*/*.test.tsv")]
    return frozenset(bare(row[side]) for t in tables for row in t for side in ("text_a", "text_b"))


@functools.cache
def _stories(data: Path) -> dict[str, str]:
    stories = {}
    for name in ("news", "outlets"):
        with lzma.open(data / f"stories/{name}.jsonl.xz") as lines:
            stories |= {row["text"]: name + row["label"] for row in map(json.loads, lines)}
    return stories


@functools.cache
def _texts(data: Path, stream: str) -> dict[str, str]:
    if stream != "russian":
        return {record.id: record.text for record in read_stream(data, stream)}
    table = enumerate(rows(data / "pairs/russian.train.tsv"))
    return {f"{at}{side}": row[f"text_{side}"] for at, row in table for side in "ab"}


def stream_pair(data: Path, stream: str, id_a: str, id_b: str, relation: str) -> Pair:
    """Where no story is known, a stretch of the stream stands for one."""
    a, b = _texts(data, stream)[id_a], _texts(data, stream)[id_b]
    story = _stories(data).get(b) if stream in ("news", "outlets") else None
    stretch = int(re.sub(r"\D", "", id_b)) // (10**14 if stream == "tweets" else 150)
    language = _LANGUAGES.get(stream, "en")
    return Pair(a, b, relation, stream, language, story or f"{stream}{stretch}", (id_a, id_b))


def _all_pairs(data: Path) -> Iterator[Pair]:
    for row in rows(HERE / "labels.tsv.xz"):
        yield stream_pair(data, row["stream"], row["id_a"], row["id_b"], row["relation"])
    for name, language in _PUBLIC.items():
        for row in rows(data / f"pairs/{name}.train.tsv"):
            a, b, relation = row["text_a"], row["text_b"], ("not same", "same")[int(row["label"])]
            yield Pair(a, b, relation, f"{name}.train", language, _stories(data).get(b, a))
    for name, language in _WRITTEN.items():
        for row in rows(HERE / f"written-{name}.tsv"):
            a, b, relation = row["text_a"], row["text_b"], ("update", "same")[int(row["label"])]
            yield Pair(a, b, relation, f"written-{name}", language, a)
    for path in sorted(events.FOLDER.glob("*.txt")):
        for event in events.read_events(path):
            for a, b, relation in events.pairs_of(event):
                yield Pair(a, b, relation, f"events-{path.stem}", path.stem, event[0][1])


def labelled_pairs(data: Path) -> list[Pair]:
    tested = test_texts(data)
    return [p for p in _all_pairs(data) if tested.isdisjoint((bare(p.text_a), bare(p.text_b)))]
