"""The Tamil paper's Tables 2 to 4: an SVM against maximum entropy."""

from typing import Literal

import numpy as np

from stream_pefhc.evaluation.pairs import Scores, score_pairs
from stream_pefhc.paper import published
from stream_pefhc.paper.report import Table, cell
from stream_pefhc.paper.study import Study
from stream_pefhc.recognition.features.catalogue import TAMIL_PAPER
from stream_pefhc.recognition.recogniser import Recogniser
from stream_pefhc.recognition.training import Recipe
from stream_pefhc.text.analysis import Analyser

Classifier = Literal["svm", "maxent"]

_COLUMNS = ("Paper", "Ours, its five measures", "Ours, all features")
_CLASSIFIERS: dict[Classifier, str] = {"svm": "SVM", "maxent": "Maximum entropy"}
_CLASSES = {True: "paraphrase", False: "not paraphrase"}


class TamilStudy:
    def __init__(self, study: Study) -> None:
        self._study, self._test = study, study.pairs("tamil-test")
        self._judged: dict[Classifier, list[list[bool]]] = {}

    def classes_table(self) -> Table:
        rows = [
            [
                f"{name}, {kind}",
                cell(*published.TAMIL_CLASSES[classifier, label], form=".2f"),
                *(
                    cell(s["precision"] or 0, s["recall"] or 0, s["f1"] or 0, form=".2f")
                    for s in self._scores(classifier, label)
                ),
            ]
            for classifier, name in _CLASSIFIERS.items()
            for label, kind in _CLASSES.items()
        ]
        return Table("Tamil Table 2: precision / recall / F-measure", ("Class", *_COLUMNS), rows)

    def confusion_table(self) -> Table:
        counts = [scores["confusion"] for scores in self._scores("svm")]
        ours = {
            True: [(c["true_positives"], c["false_negatives"]) for c in counts],
            False: [(c["false_positives"], c["true_negatives"]) for c in counts],
        }
        rows = [
            [
                kind,
                *(cell(*row, form=",") for row in [published.TAMIL_CONFUSION[label], *ours[label]]),
            ]
            for label, kind in _CLASSES.items()
        ]
        return Table(
            "Tamil Table 3: pairs that the SVM judged paraphrase / not",
            ("Labelled", *_COLUMNS),
            rows,
            f"The paper shows 531 paraphrases in 900 pairs; these labels have "
            f"{sum(self._test.labels):,} in {len(self._test.labels):,}.",
        )

    def rates_table(self) -> Table:
        def ours(classifier: Classifier, measure: str) -> list[str]:
            found = (dict(scores)[measure] for scores in self._scores(classifier))
            return [cell(100 * value) if isinstance(value, float) else "" for value in found]

        rows = [
            [f"SVM, {name}", cell(100 * printed), *ours("svm", measure)]
            for name, (measure, printed) in published.TAMIL_RATES.items()
        ]
        rows.append([f"{_CLASSIFIERS['maxent']}, accuracy", "", *ours("maxent", "accuracy")])
        return Table("Tamil Table 4: rates in %", ("Measure", *_COLUMNS), rows)

    def _scores(self, classifier: Classifier, label: bool = True) -> list[Scores]:
        """With that label as the positive class: on the five measures, and on all features."""
        test = self._test
        if classifier not in self._judged:
            recipes = (
                Recipe(classifier=classifier, features=TAMIL_PAPER),
                Recipe(classifier=classifier, genetic=True),
            )
            judges = [
                Recogniser(self._study.fit("tamil-train", recipe).model) for recipe in recipes
            ]
            self._judged[classifier] = [
                (
                    each.judge(Analyser(), test.texts_a, test.texts_b).paraphrase >= each.threshold
                ).tolist()
                for each in judges
            ]
        return [
            score_pairs(np.equal(test.labels, label), np.equal(judged, label), 0.5)
            for judged in self._judged[classifier]
        ]
