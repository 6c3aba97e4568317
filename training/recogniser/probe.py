"""What the features come to on fixed pairs, noted when the shipped model is fitted.

A test compares the note with what the code computes now, so a model cannot go stale unnoticed.
"""

from stream_pefhc.recognition.features.catalogue import DIRECTED, FEATURES
from stream_pefhc.recognition.measuring import measure
from stream_pefhc.records.items import Record
from training.recogniser import events
from training.recogniser.corpus import HERE
from training.recogniser.streams import in_window

PROBED = HERE / "probed.json"


def probe() -> dict[str, float]:
    """Each feature's sum over the first invented events of all languages, read as one stream."""
    first = [
        e for path in sorted(events.FOLDER.glob("*.txt")) for e in events.read_events(path)[:8]
    ]
    texts = [text for event in first for a, b, _ in events.pairs_of(event) for text in (a, b)]
    records = [Record(str(at), text) for at, text in enumerate(texts)]
    pairs = [(str(at), str(at + 1)) for at in range(0, len(texts), 2)]
    sums = measure(in_window(records, pairs, len(records))).features.sum(axis=0, dtype=float)
    return {name: round(float(sums[FEATURES.index(name)]), 2) for name in DIRECTED}
