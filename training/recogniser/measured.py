"""The features of the training pairs, in each of the situations that a model will meet."""

import dataclasses
import itertools
import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from stream_pefhc.recognition.measuring import Measures, measure
from stream_pefhc.recognition.scoring import Pairs
from stream_pefhc.records.items import Record
from stream_pefhc.text.analysis import Analyser
from training.recogniser.corpus import Pair
from training.recogniser.formulas import Slots
from training.recogniser.streams import STREAMS, in_window, read_stream

SITUATIONS = {"full window": 0.45, "young window": 0.15, "endings": 0.1, "alone": 0.3}
"""How often a pair is shown to the model in each."""


def _host(pair: Pair) -> str:
    """The stream that a pair is from. One that is from none is put at the end of a likely one."""
    if pair.source in STREAMS:
        return pair.source
    if pair.language in ("de", "fr", "ta", "zh", "ar"):
        return pair.language
    if pair.language == "en":
        return "wire" if pair.source in ("written-wire", "boilerplate") else "outlets"
    return "none"


def _with_endings(records: Sequence[Record]) -> list[Record]:
    """Most texts end in the name of one of a dozen invented publishers."""
    rng = random.Random(0)
    slots = Slots(rng)
    names = [" ".join(slots.coined() for _ in range(rng.randint(1, 2))) for _ in range(12)]
    endings = [f"{rng.choice([' - ', ' | '])}{name}" for name in names] + [""] * 4
    return [dataclasses.replace(r, text=r.text + rng.choice(endings)) for r in records]


def _in_stream(data: Path, host: str, pairs: Sequence[Pair]) -> list[Measures]:
    records, ids = list(read_stream(data, host)) if host in STREAMS else [], []
    for at, pair in enumerate(pairs):
        if pair.ids and pair.source == host:
            ids.append(pair.ids)
        else:
            ids.append((f"{at} first", f"{at} second"))
            records += [Record(ids[-1][0], pair.text_a), Record(ids[-1][1], pair.text_b)]
    full = measure(in_window(records, ids, 20_000))
    young = measure(in_window(records, ids, 150))
    # On the wire and in tweets an ending is seldom a publisher's name.
    if host in ("wire", "tweets"):
        return [full, young, full]
    return [full, young, measure(in_window(_with_endings(records), ids, 20_000))]


def measure_all(data: Path, pairs: Sequence[Pair]) -> Measures:
    """Arrays by situation, and then by pair."""
    texts = [pair.text_a for pair in pairs], [pair.text_b for pair in pairs]
    alone = measure(Pairs.of(Analyser(), *texts))
    out = Measures(*(np.stack([array] * len(SITUATIONS)) for array in alone))
    order = list(range(len(pairs)))
    random.Random(0).shuffle(order)
    order.sort(key=lambda at: _host(pairs[at]))
    for host, group in itertools.groupby(order, lambda at: _host(pairs[at])):
        places = list(group)
        for situation, found in enumerate(_in_stream(data, host, [pairs[at] for at in places])):
            out.findings[situation, places], out.features[situation, places] = found
    return out
