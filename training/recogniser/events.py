"""Pairs from the events that a language model invented. events/ has a file for each language.

An event is a block of lines, each a role and a headline. `S` lines say the same thing. Beside them
an `L` line says less, an `M` line says more, a `U` line is an update, and a `D` line is on a
different event.
"""

import itertools
import random
from collections.abc import Iterator
from pathlib import Path

FOLDER = Path(__file__).parent / "events"

_RELATIONS = {"L": "covered", "M": "covering", "U": "update", "D": "different"}


def read_events(path: Path) -> list[list[tuple[str, str]]]:
    blocks = path.read_text("utf-8").strip().split("\n\n")
    return [[(line[0], line[2:]) for line in block.split("\n")] for block in blocks]


def pairs_of(event: list[tuple[str, str]]) -> Iterator[tuple[str, str, str]]:
    """All the rewordings, and each other line beside the first of them and beside one more."""
    same = [text for role, text in event if role == "S"]
    rng = random.Random(same[0])
    for a, b in itertools.combinations(same, 2):
        yield a, b, "same"
    for role, text in event:
        if role != "S":
            for a in (same[0], rng.choice(same[1:])):
                yield a, text, _RELATIONS[role]
