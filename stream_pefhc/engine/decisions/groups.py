"""A group as a summarizer needs it."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice, pairwise

import numpy as np

from stream_pefhc.engine.events import Group, Wording
from stream_pefhc.engine.replica import Replica
from stream_pefhc.engine.window.columns import FOREVER
from stream_pefhc.records.times import format_time
from stream_pefhc.store.base import NO_SOURCE
from stream_pefhc.text.analysis import Analyser, Words
from stream_pefhc.text.sentences import NAME, NOUN, VERB

_WORDINGS = 5
_CONSIDERED = 48
_VERBS, _NOUNS = 3, 8


def describe_groups(
    replica: Replica, analyser: Analyser, groups: Mapping[int, Sequence[int]]
) -> list[Group]:
    """From each representative's members, itself included. Edited and deleted ones are left out."""
    described = [_describe(replica, *group) for group in groups.items()]
    texts = [wording["text"] for group in described for wording in group["wordings"]]
    (tokens, starts, _), words = analyser.analyse_with_words(texts)
    tagged = list(zip(tokens["stem"].tolist(), tokens["tag"].tolist(), strict=True))
    sentences = zip((tagged[a:b] for a, b in pairwise(starts.tolist())), words, strict=True)
    for group in described:
        group["verbs"], group["nouns"] = _main_words(islice(sentences, len(group["wordings"])))
    return described


def _describe(replica: Replica, representative: int, members: Sequence[int]) -> Group:
    window = replica.window
    facts, first = window.facts, representative - window.base
    slots = np.sort(np.array(members, np.int64)) - window.base
    # Copies that were moved here from an orphaned group are older than its first record.
    slots = np.concatenate([slots[slots >= first], slots[(slots >= 0) & (slots < first)]])
    slots = slots[facts["life"][slots] == FOREVER]
    times = facts["time"][slots[facts["timed"][slots] | (facts["source"][slots] != NO_SOURCE)]]
    firsts = dict(
        zip(window.sentences.keys[slots[::-1]].tolist(), slots[::-1].tolist(), strict=True)
    )
    different = sorted(firsts.values(), key=lambda slot: (slot < first, slot))
    chosen = _most_different(replica, different[:: 1 + len(firsts) // _CONSIDERED])
    wordings = [Wording(id=window.ids[slot], text=window.texts[slot] or "") for slot in chosen]
    for slot, wording in zip(chosen, wordings, strict=True):
        if (fields := window.fields(slot)) is not None:
            wording["fields"] = fields
    group = Group(
        group=window.ids[first],
        representative=wordings[0] if wordings else None,
        size=len(slots),
        first_time=format_time(times.min()) if len(times) else None,
        last_time=format_time(times.max()) if len(times) else None,
        verbs=[],
        nouns=[],
        wordings=wordings,
        closed=representative < replica.floor or chosen[:1] != [first],
    )
    if (scope := window.scope(first)) is not None:
        group["scope"] = scope
    return group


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
    sentences: Iterable[tuple[list[tuple[int, int]], Words]],
) -> tuple[list[str], list[str]]:
    """The verbs and nouns that most wordings share, each as it was first written."""
    verbs: dict[int, list[tuple[Words, int]]] = {}
    nouns: dict[int, list[tuple[Words, int]]] = {}
    for tagged, words in sentences:
        for at, (stem, tag) in enumerate(tagged):
            if stem and tag in (VERB, NOUN, NAME):
                (verbs if tag == VERB else nouns).setdefault(stem, []).append((words, at))
    return _commonest(verbs, _VERBS), _commonest(nouns, _NOUNS)


def _commonest(uses: dict[int, list[tuple[Words, int]]], count: int) -> list[str]:
    ranked = sorted(uses.values(), key=len, reverse=True)[:count]
    return [words.phrase(at, at) for (words, at), *_ in ranked]
