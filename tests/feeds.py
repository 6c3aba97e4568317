"""Invented headlines for the engine's tests."""

import itertools
import random

from stream_pefhc.records.items import Record

HOUR = 3600.0
DAY = 24 * HOUR
START = 1_600_000_000.0

STORY = "Harbour authority approves new ferry terminal in Oslo"
REWORDED = "New ferry terminal in Oslo approved by harbour authority"
OTHER = "Wheat prices climb after drought damages Kansas crop"

_FIRMS = [
    "".join(p).title() for p in itertools.product("bdgkmnpz", "aeiou", "lrx", ("vex", "tron"))
]
_DEEDS = [
    ("{} buys {} factory", "{} purchases {} factory"),
    ("{} recalls faulty heaters in {}", "UPDATE 1-{} recalls its faulty heaters in {}"),
    ("{} opens research laboratory in {}", "{} opens new research laboratory in {}"),
    ("{} hires 400 engineers in {}", "RT @desk: {} hires 400 engineers in {} http://t.co/x"),
]
_PLACES = ["Peru", "Kenya", "Norway", "Japan", "Chile", "Egypt", "Canada"]


def filler(count, start=START, step=1.0, name="f"):
    """Records that match nothing, not even each other."""
    return [
        Record(f"{name}{n}", f"Bulletin {name} number {n} is posted", start + n * step)
        for n in range(count)
    ]


def feed(count, seed=0, step=60.0):
    """Stories that are told again, in the same or other words, soon after they break."""
    chance = random.Random(seed)
    stories, records = [], []
    for n in range(count):
        if not stories or chance.random() < 0.6:
            stories.append((chance.choice(_DEEDS), chance.choice(_FIRMS), chance.choice(_PLACES)))
            wordings, firm, place = stories[-1]
        else:
            wordings, firm, place = chance.choice(stories[-30:])
        records.append(
            Record(f"r{n}", chance.choice(wordings).format(firm, place), START + n * step)
        )
    return records
