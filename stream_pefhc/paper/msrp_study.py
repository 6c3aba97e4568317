"""Tables 4.1 to 4.3: extracting MSRP's known pairs from the heap of its sentences."""

import random
from functools import cached_property

import numpy as np

from stream_pefhc.evaluation.clusterings import extract
from stream_pefhc.evaluation.measures import relative_recall, share
from stream_pefhc.paper import published
from stream_pefhc.paper.baselines import Baselines
from stream_pefhc.paper.chart import Panel
from stream_pefhc.paper.published import System
from stream_pefhc.paper.report import SIDE_BY_SIDE, Table, cell
from stream_pefhc.paper.study import DEFAULT, LEXICAL_ONLY, STRICTER, Study
from stream_pefhc.recognition.recogniser import Recogniser
from stream_pefhc.text.analysis import Analyser
from stream_pefhc.text.sentences import Array


class MsrpStudy:
    """The sentences are shuffled, since in the files each stands beside its partner."""

    def __init__(self, study: Study) -> None:
        self._study = study
        self._pairs = pairs = study.pairs("msrp-train", "msrp-test")
        self._labels = np.array(pairs.labels)
        self._test = np.arange(len(pairs.labels)) >= len(study.pairs("msrp-train").labels)
        self._texts = sorted({*pairs.texts_a, *pairs.texts_b})
        random.Random(study.seed).shuffle(self._texts)
        place = {text: at for at, text in enumerate(self._texts)}
        sides = [[place[text] for text in side] for side in (pairs.texts_a, pairs.texts_b)]
        self._earlier, self._later = np.sort(sides, axis=0)
        self._found: dict[System, Array] = {}

    def counts_table(self) -> Table:
        def counts(system: System) -> str:
            true = (self._declared(system) & self._labels).sum()
            return cell(true, self._declared(system).sum() - true, form=",")

        rows = [
            [str(system), cell(true, false, form=","), counts(system), counts(DEFAULT)]
            for system, (true, false, _) in published.MSRP.items()
        ]
        rows.append([STRICTER, "", "", counts(STRICTER)])
        return Table(
            "Table 4.1: MSRP's known pairs retrieved, true / false",
            ("System", *SIDE_BY_SIDE),
            rows,
            f"Of {self._labels.sum():,} true and {(~self._labels).sum():,} false pairs, among "
            f"{len(self._texts):,} sentences.",
        )

    def precision_table(self) -> Table:
        def both(system: System) -> str:
            return cell(self._precision(system), self._precision(system, test_only=True))

        rows = [
            [str(system), cell(printed), both(system), both(DEFAULT)]
            for system, (_, _, printed) in published.MSRP.items()
        ]
        rows += [[LEXICAL_ONLY, "", both(LEXICAL_ONLY), ""], [STRICTER, "", "", both(STRICTER)]]
        return Table(
            "Table 4.2: precision on MSRP, % of all known pairs / of the test pairs",
            ("System", *SIDE_BY_SIDE),
            rows,
            "The paper counts all known pairs, those that the recogniser was fitted on included. "
            f"On the test pairs our recogniser's accuracy is {self._accuracy(published.RIGOROUS)}, "
            f"and {self._accuracy(LEXICAL_ONLY)} with lexical features alone (paper: 77%).",
        )

    def recall_table(self) -> Table:
        def recalls(*systems: System) -> dict[System, float]:
            found = {s: set(np.flatnonzero(self._declared(s) & self._labels)) for s in systems}
            return relative_recall(found)

        theirs = recalls(*published.RELATIVE_RECALL)
        default = recalls(*published.RELATIVE_RECALL, DEFAULT)[DEFAULT]
        rows = [
            [
                str(system),
                *(cell(value, form=".2f") for value in (printed, theirs[system], default)),
            ]
            for system, printed in published.RELATIVE_RECALL.items()
        ]
        return Table(
            "Table 4.3: relative recall on MSRP",
            ("System", *SIDE_BY_SIDE),
            rows,
            "The pool is these four systems' true pairs; for the default method, its own too.",
        )

    def panel(self) -> Panel:
        return {
            name: (
                published.MSRP[system][2],
                self._precision(system),
                self._precision(DEFAULT) if system == published.RIGOROUS else None,
            )
            for name, system in published.CHARTED.items()
        }

    def _accuracy(self, system: System) -> str:
        judge, pairs = Recogniser.load(self._study.settings(system).model), self._pairs
        judged = judge.judge(Analyser(), pairs.texts_a, pairs.texts_b).paraphrase >= judge.threshold
        return f"{(judged == self._labels)[self._test].mean():.1%}"

    def _precision(self, system: System, test_only: bool = False) -> float:
        declared = self._declared(system) & (self._test | (not test_only))
        return 100 * share(self._labels[declared].sum(), declared.sum())

    @cached_property
    def _baselines(self) -> Baselines:
        return Baselines(self._texts, self._study.seed)

    def _declared(self, system: System) -> Array:
        """For each known pair, whether the system calls it a paraphrase."""
        if system not in self._found:
            self._study.announce(f"MSRP: {system}")
            self._found[system] = self._run(system)
        return self._found[system]

    def _run(self, system: System) -> Array:
        later, earlier = self._later, self._earlier
        declared: Array
        if system in published.COSINES:
            declared = self._baselines.cosines(later, earlier) > published.COSINES[system]
        elif system in published.BASELINES:
            clusters = self._baselines.clusters(system)
            declared = clusters[later] == clusters[earlier]
        else:
            found = extract(self._texts, self._study.settings(system), pairs=True).pairs
            declared = np.array([pair in found for pair in zip(later, earlier, strict=True)])
        return declared
