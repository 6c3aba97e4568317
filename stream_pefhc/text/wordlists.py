"""Reading the lists in data/languages, which has a folder for each language."""

import functools
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np

from stream_pefhc.text.sentences import Array

FOLDER = Path(__file__).parent.parent / "data" / "languages"
ENGLISH = "en"


@functools.cache
def languages() -> list[str]:
    return sorted(path.name for path in FOLDER.iterdir())


def lines(name: str, language: str = ENGLISH) -> Iterator[tuple[str, str]]:
    """Each line of a list, after the name of its [section]. A language may lack any list."""
    try:
        text = (FOLDER / f"{language}/{name}.txt").read_bytes().decode()
    except FileNotFoundError:
        return
    section = ""
    for line in text.splitlines():
        if line.startswith("["):
            section = line.strip("[]")
        elif line and not line.startswith("#"):
            yield section, line


def fields(name: str, language: str = ENGLISH) -> dict[str, list[str]]:
    """The values of a list whose lines are `field: value`. A field may have several lines."""
    found: dict[str, list[str]] = {}
    for _, line in lines(name, language):
        field, _, value = line.partition(": ")
        found.setdefault(field, []).append(value)
    return found


def words(name: str, language: str = ENGLISH) -> dict[str, list[str]]:
    """As `fields`, for values that are words with spaces between them."""
    return {field: " ".join(values).split() for field, values in fields(name, language).items()}


def pairs(listed: list[str]) -> dict[str, str]:
    """Reads words written as `word=value`. A word by itself has the value ""."""
    return {word: value for word, _, value in (each.partition("=") for each in listed)}


def hash_table(entries: Mapping[int, int]) -> Array:
    """int64 [slots, (key, value)] for `look_up` in a kernel. No key may be 0."""
    mask = (1 << (3 * len(entries)).bit_length()) - 1
    placed: dict[int, int] = {}
    for key in entries:
        slot = key & mask
        while slot in placed:
            slot = (slot + 1) & mask
        placed[slot] = key
    table = np.zeros((mask + 1, 2), np.int64)
    table[list(placed), 0] = list(entries)
    table[list(placed), 1] = list(entries.values())
    return table
