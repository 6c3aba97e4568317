"""A group as a summarizer needs it."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from stream_pefhc.engine.columns import FOREVER
from stream_pefhc.engine.events import Group, Wording
from stream_pefhc.engine.replica import Replica
from stream_pefhc.records.times import format_time
from stream_pefhc.store.base import NO_SOURCE
from stream_pefhc.text.analysis import Analyser
from stream_pefhc.text.sentences import NAME, NOUN, VERB

_WORDINGS = 5
_CONSIDERED = 48
_VERBS, _NOUNS = 3, 8


def describe_group(
    replica: Replica, analyser: Analyser, representative: int, members: Sequence[int], gone: bool
) -> Group:
    """Edited and deleted texts are left out. A group that was merged into another is `gone`."""
    window = replica.window
    first = representative - window.base
    slots = np.array([] if gone else [representative, *sorted(members)], np.int64) - window.base
    slots = slots[window.facts["life"][slots] == FOREVER]
    facts = window.facts[slots]
    times = facts["time"][facts["timed"] | (facts["source"] != NO_SOURCE)]
    distinct = slots[np.sort(np.unique(window.sentences.keys[slots], return_index=True)[1])]
    chosen = _most_different(replica, distinct[:: 1 + len(distinct) // _CONSIDERED].tolist())
    wordings = [Wording(id=window.ids[slot], text=window.texts[slot] or "") for slot in chosen]
    verbs, nouns = _main_words(replica, analyser, chosen)
    return Group(
        group=window.ids[first],
        representative=wordings[0] if wordings else None,
        size=len(slots),
        first_time=format_time(times.min()) if len(times) else None,
        last_time=format_time(times.max()) if len(times) else None,
        verbs=verbs,
        nouns=nouns,
        wordings=wordings,
        closed=representative < replica.floor or chosen[:1] != [first],
    )


def _most_different(replica: Replica, slots: list[int]) -> list[int]:
    """The first, then each time the one that is least like any already chosen."""
    if len(slots) <= 2:
        return slots
    stems = {slot: set(replica.window.tokens(slot)["stem"].tolist()) | {0} for slot in slots}
    chosen, likeness = slots[:1], dict.fromkeys(slots[1:], 0.0)
    while likeness and len(chosen) < _WORDINGS:
        last = stems[chosen[-1]]
        for slot, most in likeness.items():
            likeness[slot] = max(most, len(stems[slot] & last) / len(stems[slot] | last))
        chosen.append(min(likeness, key=likeness.__getitem__))
        del likeness[chosen[-1]]
    return chosen


def _main_words(
    replica: Replica, analyser: Analyser, slots: list[int]
) -> tuple[list[str], list[str]]:
    """The verbs and nouns that most wordings share, each as it was first written."""
    verbs, nouns = Counter[int](), Counter[int]()
    spelling: dict[int, str] = {}
    for slot in slots:
        tokens, words = (
            replica.window.tokens(slot),
            analyser.words(replica.window.texts[slot] or ""),
        )
        for stem, tag, word in zip(
            tokens["stem"].tolist(), tokens["tag"].tolist(), words, strict=True
        ):
            if stem and tag in (VERB, NOUN, NAME):
                (verbs if tag == VERB else nouns)[stem] += 1
                spelling.setdefault(stem, word)
    return (
        [spelling[stem] for stem, _ in verbs.most_common(_VERBS)],
        [spelling[stem] for stem, _ in nouns.most_common(_NOUNS)],
    )
