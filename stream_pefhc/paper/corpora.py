"""Finding and reading the papers' corpora anywhere under one folder."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from stream_pefhc.errors import InputError
from stream_pefhc.records.items import Rejection
from stream_pefhc.records.tables import read_table
from stream_pefhc.text.sentences import Array

FILE_NAMES = {
    "msrp-train": ("msrp.train.tsv", "msr_paraphrase_train.txt"),
    "msrp-test": ("msrp.test.tsv", "msr_paraphrase_test.txt"),
    "tamil-train": ("tamil.train.tsv",),
    "tamil-test": ("tamil.test.tsv",),
    "videos": ("video-descriptions.tsv",),
    "verbs": ("yang-powers-verbs.txt",),
    "nouns": ("miller-charles-nouns.txt",),
}


class GroupedTexts(NamedTuple):
    texts: list[str]
    labels: Array

    def at(self, rows: Array) -> "GroupedTexts":
        return GroupedTexts([self.texts[row] for row in rows], self.labels[rows])


def find(folder: Path, corpus: str) -> Path:
    for name in FILE_NAMES[corpus]:
        if found := sorted(folder.rglob(name)):
            return found[0]
    raise InputError(f"there is no {' or '.join(FILE_NAMES[corpus])} under {folder}")


def refusal(row: Rejection) -> InputError:
    """A figure from part of a corpus would pass for the real one, so a bad row is fatal."""
    return InputError(f"{row.place}: {row.cause}; mend or remove that row")


def read_grouped(path: Path) -> GroupedTexts:
    texts, groups = [], []
    for row in read_table(path, ["group", "text"]):
        if isinstance(row, Rejection):
            raise refusal(row)
        texts.append(row.cells["text"])
        groups.append(row.cells["group"])
    if not texts:
        raise InputError(f"{path}: it has no rows; give a table with the columns group and text")
    return GroupedTexts(texts, np.unique(groups, return_inverse=True)[1])


def read_rated_words(path: Path) -> list[tuple[str, str, float]]:
    """Lines of two words and their mean rating."""
    rated = []
    for number, line in enumerate(path.read_text("utf-8-sig", "replace").splitlines(), 1):
        try:
            if line.strip():
                a, b, rating = line.lower().split()
                rated.append((a, b, float(rating)))
        except ValueError:
            raise InputError(f"{path}:{number}: expected two words and a rating") from None
    if not rated:
        raise InputError(f"{path}: it is empty; give two words and a rating on each line")
    return rated
