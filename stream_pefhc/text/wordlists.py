"""Reading the lists in data/languages, which has a folder for each language."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np

from stream_pefhc.text.sentences import Array

FOLDER = Path(__file__).parent.parent / "data" / "languages"


def lines(name: str, language: str = "*") -> Iterator[tuple[str, str]]:
    """Each line of a list, after the name of its [section]."""
    for path in sorted(FOLDER.glob(f"{language}/{name}.txt")):
        section = ""
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith("["):
                section = line.strip("[]")
            elif line and not line.startswith("#"):
                yield section, line


def fields(name: str, language: str = "*") -> dict[str, list[str]]:
    """The values of a list whose lines are `field: value`. A field may have several lines."""
    found: dict[str, list[str]] = {}
    for _, line in lines(name, language):
        field, _, value = line.partition(": ")
        found.setdefault(field, []).append(value)
    return found


def hash_table(entries: Mapping[int, int]) -> Array:
    """int64 [slots, (key, value)] for `look_up` in a kernel. No key may be 0."""
    mask = (1 << (3 * len(entries)).bit_length()) - 1
    slots = [(0, 0)] * (mask + 1)
    for key, value in entries.items():
        slot = key & mask
        while slots[slot][0]:
            slot = (slot + 1) & mask
        slots[slot] = key, value
    return np.array(slots, np.int64)
