"""The hierarchy as a bounded, JSON-able tree, the largest branches first."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np

from stream_pefhc.clustering.hierarchy import Hierarchy, Memberships
from stream_pefhc.clustering.nouns import divide, merged_memberships, noun_tokens
from stream_pefhc.clustering.verbs import NO_VERB, verb_memberships
from stream_pefhc.errors import SettingsError
from stream_pefhc.settings.engine import ClusterSettings
from stream_pefhc.text.analysis import Analyser
from stream_pefhc.text.lexicon import Lexicon
from stream_pefhc.text.lexicon_kernels import AS_VERB
from stream_pefhc.text.sentences import Array, Sentences

Node = dict[str, Any]

_NAMING_NOUNS = 3
_NAMED_FROM = 20


def cluster_tree(
    lexicon: Lexicon,
    sentences: Sentences,
    rows: Array,
    hierarchy: Hierarchy,
    settings: ClusterSettings,
    describe: Callable[[int], tuple[str, str]],
    *,
    verb: str | None = None,
    max_clusters: int = 10,
    max_verbs: int = 8,
    max_groups: int = 5,
    max_members: int = 4,
    max_divided: int = 5000,
) -> Node:
    """Merged clusters, each with its verb clusters and its noun groups of sentences.

    `verb` is a word, a sense such as "buy.v.01", or "NO_VERB", and keeps only the merged clusters
    that hold it. Only the latest `max_divided` members of a cluster are divided by nouns.
    """
    verbs = Memberships(*verb_memberships(sentences, rows))
    members = merged_memberships(sentences, rows, hierarchy)
    sense_sizes = Counter(dict(zip(*_tally(verbs.cluster), strict=True)))
    sizes = Counter(dict(zip(*_tally(members.cluster), strict=True)))
    children: dict[int, dict[int, float]] = {}
    for sense, _ in sense_sizes.most_common():
        for top, degree in hierarchy.tops(sense).items():
            children.setdefault(top, {})[sense] = degree
    wanted = senses_named(lexicon, verb) if verb is not None else set()
    chosen = [
        top
        for top, _ in sizes.most_common()
        if verb is None or top in wanted or wanted & children[top].keys()
    ]

    def label(sense: int) -> str:
        return "NO_VERB" if sense == NO_VERB else lexicon.label(sense)

    def member(row: int, degree: float) -> Node:
        name, text = describe(row)
        return {"id": name, "text": text, "membership": round(degree, 4)}

    def cluster(top: int) -> Node:
        inside = members.cluster == top
        if verb is not None and top not in wanted:
            inside &= np.isin(members.member, verbs.member[np.isin(verbs.cluster, list(wanted))])
        latest = np.flatnonzero(inside)[::-1][:max_divided][::-1]
        divided = Memberships(*(column[latest] for column in members))
        groups = divide(lexicon, sentences, divided, settings.cluster_threshold)
        starts = groups.starts()
        shown = []
        for index in np.argsort(-np.diff(starts), kind="stable")[:max_groups]:
            span = slice(starts[index], starts[index + 1])
            found, degrees = groups.row[span], groups.degree[span]
            strongest = np.argsort(-degrees, kind="stable")[:max_members]
            shown.append(
                {
                    "nouns": _commonest_nouns([describe(row)[1] for row in found[:_NAMED_FROM]]),
                    "size": len(found),
                    "members": [member(int(found[i]), float(degrees[i])) for i in strongest],
                }
            )
        senses = sorted(children[top], key=lambda sense: sense not in wanted)[:max_verbs]
        return {
            "label": label(top),
            "size": sizes[top],
            "verb_count": len(children[top]),
            "verbs": [
                {
                    "label": label(s),
                    "size": sense_sizes[s],
                    "membership": round(children[top][s], 4),
                }
                for s in senses
            ],
            "divided": len(latest),
            "group_count": len(starts) - 1,
            "groups": shown,
        }

    return {
        "sentences": len(rows),
        "verb_count": len(sense_sizes),
        "cluster_count": len(sizes),
        "matching": len(chosen),
        "clusters": [cluster(top) for top in chosen[:max_clusters]],
    }


def _tally(values: Array) -> tuple[list[int], list[int]]:
    distinct, counts = np.unique(values, return_counts=True)
    return distinct.tolist(), counts.tolist()


def senses_named(lexicon: Lexicon, verb: str) -> set[int]:
    name = verb.strip().lower()
    if name == "no_verb":
        return {NO_VERB}
    senses = lexicon.senses(name.partition(".v.")[0].replace("_", " "), AS_VERB)
    if ".v." in name:
        senses = [sense for sense in senses if lexicon.label(sense) == name]
    if not senses:
        raise SettingsError(
            f"{verb!r} is not a verb in WordNet: give a word such as buy, "
            "a label such as buy.v.01, or NO_VERB"
        )
    return set(senses)


def _commonest_nouns(texts: list[str]) -> list[str]:
    """As they were first written: the first sense of "GM" is the gram."""
    sentences, words = Analyser().analyse_with_words(texts)
    places, owners = noun_tokens(sentences, np.arange(len(texts)))
    stems = sentences.tokens["stem"][places].tolist()
    firsts = (
        stems.index(stem) for stem, _ in Counter(filter(None, stems)).most_common(_NAMING_NOUNS)
    )
    return [words[owners[at]][:][places[at] - sentences.starts[owners[at]]] for at in firsts]
