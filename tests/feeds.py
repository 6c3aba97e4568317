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
CRASH = [
    "Express train derails near Valdorne, 12 dead",
    "12 dead as express train derails near Valdorne",
    "Rescuers search wreckage of derailed Valdorne train for survivors",
    "Express train derails near Valdorne, 20 dead",
    "Driver of derailed Valdorne express train questioned by police",
    "Minister visits site of Valdorne train derailment",
    "Broken rail blamed for Valdorne express train derailment",
    "Valdorne line to stay shut for a week after train derailment",
]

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
_SUBJECTS = [
    "ferry harbour storm passengers rescue captain",
    "factory strike wages union workers talks",
    "vaccine trial patients doctors hospital approval",
    "election ballot candidate recount voters court",
]
_ASIDES = [
    "warns",
    "slams",
    "delays",
    "seeks",
    "fears",
    "faces",
    "backs",
    "urges",
    "probe",
    "plan",
    "crisis",
    "report",
    "deal",
]


def news(count, seed=0, step=600.0):
    """Events that last a while. Each is told under either of two names, and then under both."""
    chance = random.Random(seed)
    events, records = [], []
    for n in range(count):
        if not events or chance.random() < 0.08:
            events.append((chance.sample(_FIRMS, 2), chance.choice(_SUBJECTS).split(), n))
        names, subject, began = chance.choice(events[-3:])
        words = chance.sample(names, 1 + (n - began > 12)) + chance.sample(subject, 3)
        text = " ".join(words + chance.sample(_ASIDES, 2))
        if records and chance.random() < 0.15:
            text = chance.choice(records[-9:]).text
        records.append(Record(f"n{n}", text, START + n * step, source=chance.choice(_PLACES)))
    return records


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
