"""Tables 4.4 to 4.6: grouping the descriptions of video clips."""

from collections import Counter, defaultdict
from functools import cached_property

import numpy as np

from stream_pefhc.clustering.verbs import NO_VERB, verb_memberships
from stream_pefhc.errors import InputError
from stream_pefhc.evaluation.clusterings import extract, hierarchy_crispness
from stream_pefhc.evaluation.measures import clustering_measures, partition_coefficient
from stream_pefhc.paper import published
from stream_pefhc.paper.baselines import Baselines
from stream_pefhc.paper.chart import Panel
from stream_pefhc.paper.corpora import GroupedTexts
from stream_pefhc.paper.published import Clusterings, System, Variant
from stream_pefhc.paper.report import SIDE_BY_SIDE, Table, cell
from stream_pefhc.paper.study import DEFAULT, SHIPPED, STRICTER, Study
from stream_pefhc.text.analysis import Analyser

CLIPS = 143
_ALONE = "Every sentence alone"


def distinct_verb_clips(corpus: GroupedTexts, count: int, seed: int) -> GroupedTexts:
    """Stands in for the unpublished Dataset 1: clips whose commonest main verbs all differ."""
    sentences = Analyser().analyse(corpus.texts)
    rows, senses, _ = verb_memberships(sentences, np.arange(len(corpus.texts)))
    verbs: dict[int, Counter[int]] = defaultdict(Counter)
    for clip, sense in zip(corpus.labels[rows].tolist(), senses.tolist(), strict=True):
        if sense != NO_VERB:
            verbs[clip][sense] += 1
    if not verbs:
        raise InputError("no video description has an English verb; give the corpus's English rows")
    chosen: dict[int, int] = {}
    for clip in np.random.default_rng(seed).permutation(sorted(verbs)).tolist():
        chosen.setdefault(verbs[clip].most_common(1)[0][0], clip)
    return corpus.at(np.flatnonzero(np.isin(corpus.labels, list(chosen.values())[:count])))


class VideoStudy:
    """The sentences are shuffled, since in the file those of a clip stand together."""

    def __init__(self, study: Study, name: str, corpus: GroupedTexts) -> None:
        self._study, self._name = study, name
        order = np.random.default_rng(study.seed).permutation(len(corpus.texts))
        self._texts, self._clips = corpus.at(order)
        self._measured: dict[System, dict[str, float]] = {}

    def table(self, number: str, printed: Clusterings, partitions: dict[System, float]) -> Table:
        def three(system: System) -> str:
            return self._cell(system, "entropy", "purity", "v_measure")

        def pairs(system: System) -> str:
            groups = self._measures(system)["groups"]
            return f"{self._cell(system, 'pair_precision', 'pair_recall')} ({groups:,})"

        rows = [
            [str(system), cell(*figures), three(system), three(DEFAULT), pairs(system)]
            for system, figures in printed.items()
        ]
        rows += [[s, "", "", three(s), pairs(s)] for s in (DEFAULT, STRICTER, SHIPPED)]
        rows += [[_ALONE, "", three(_ALONE), "", pairs(_ALONE)]]
        note = f"{len(self._texts):,} sentences of {len(set(self._clips)):,} clips."
        if partitions:
            ours = (f"{s} {self._crispness(s):.2f} ({value})" for s, value in partitions.items())
            note += f" Partition coefficient, ours (the paper's): {'; '.join(ours)}."
        return Table(
            f"Table {number}: {self._name}, entropy / purity / V-measure in %",
            ("System", *SIDE_BY_SIDE, "Pair precision / recall (groups)"),
            rows,
            note,
        )

    def panel(self, printed: Clusterings) -> Panel:
        return {
            name: (
                printed[system][2],
                self._measures(system)["v_measure"],
                self._measures(DEFAULT)["v_measure"] if system == published.RIGOROUS else None,
            )
            for name, system in published.CHARTED.items()
        }

    @cached_property
    def _baselines(self) -> Baselines:
        return Baselines(self._texts, self._study.seed)

    def _cell(self, system: System, *names: str) -> str:
        return cell(*(self._measures(system)[name] for name in names))

    def _crispness(self, system: System) -> float:
        if isinstance(system, Variant):
            return hierarchy_crispness(self._texts, self._study.settings(system))
        return partition_coefficient(self._baselines.fuzzy_c_means, len(self._texts))

    def _measures(self, system: System) -> dict[str, float]:
        if system not in self._measured:
            self._study.announce(f"{self._name}: {system}")
            if system == _ALONE:
                clusters = np.arange(len(self._texts))
            elif system in published.BASELINES:
                clusters = self._baselines.clusters(system)
            else:
                clusters = extract(self._texts, self._study.settings(system)).groups
            measures = clustering_measures(self._clips, clusters)
            self._measured[system] = {name: 100 * value for name, value in measures.items()}
            self._measured[system]["groups"] = len(np.unique(clusters))
        return self._measured[system]
