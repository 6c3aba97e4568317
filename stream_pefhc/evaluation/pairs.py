"""Reading labelled pairs, and scoring a recogniser on them (the Tamil paper, Eq. 12 to 17)."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypedDict

import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics import average_precision_score, confusion_matrix

from stream_pefhc.errors import InputError
from stream_pefhc.records.items import Rejection
from stream_pefhc.records.limits import shown
from stream_pefhc.records.tables import Row, read_table
from stream_pefhc.settings.inputs import EncodingSettings

_LABELS = dict.fromkeys(("1", "1.0", "true", "yes", "p", "paraphrase", "duplicate"), True)
_LABELS |= dict.fromkeys(("0", "0.0", "false", "no", "np", "not paraphrase", "different"), False)
_RELATIONS = {
    "same": (True, True),
    "covered": (True, False),
    "update": (False, None),
    "different": (False, False),
}
"""Whether the earlier text covers the later, and whether the reverse holds, where that follows."""


@dataclass
class LabelledPairs:
    labels: list[bool] = field(default_factory=list)
    reverse: list[bool | None] = field(default_factory=list)
    """Empty unless there are relations. Then a label says whether the second text may be hidden."""
    texts_a: list[str] = field(default_factory=list)
    texts_b: list[str] = field(default_factory=list)
    places: list[str] = field(default_factory=list)
    rejected: list[Rejection] = field(default_factory=list)


class Confusion(TypedDict):
    true_positives: int
    false_positives: int
    false_negatives: int
    true_negatives: int


class Scores(TypedDict):
    """A share is None where nothing falls in its denominator."""

    pairs: int
    threshold: float
    accuracy: float | None
    precision: float | None
    recall: float | None
    f1: float | None
    specificity: float | None
    positive_predictive_value: float | None
    negative_predictive_value: float | None
    average_precision: float | None
    confusion: Confusion


def read_pairs(
    paths: Sequence[str | os.PathLike[str]], encoding: str = EncodingSettings.encoding
) -> LabelledPairs:
    pairs, directed = LabelledPairs(), False
    for path in paths:
        for row in read_table(path, ["text_a", "text_b"], ["label", "relation"], encoding):
            if isinstance(row, Rejection):
                pairs.rejected.append(row)
            elif isinstance(labels := _labels(row), Rejection):
                pairs.rejected.append(labels)
            else:
                directed |= bool(row.cells.get("relation", "").strip())
                pairs.labels.append(labels[0])
                pairs.reverse.append(labels[1])
                pairs.texts_a.append(row.cells["text_a"])
                pairs.texts_b.append(row.cells["text_b"])
                pairs.places.append(row.place)
    if not directed:
        pairs.reverse.clear()
    if not pairs.labels:
        first = "".join(f" ({each.place}: {each.cause})" for each in pairs.rejected[:1])
        raise InputError(f"{', '.join(map(str, paths))}: there is no labelled pair{first}")
    return pairs


def _labels(row: Row) -> tuple[bool, bool | None] | Rejection:
    """A row's relation counts where it has one, and else its label."""
    if relation := row.cells.get("relation", "").strip():
        cause = f"the relation is {shown(relation)}; use one of {', '.join(_RELATIONS)}"
        return _RELATIONS.get(relation.lower()) or Rejection(row.place, cause)
    written = row.cells.get("label", "").strip()
    if (label := _LABELS.get(written.lower())) is None:
        fault = f"the label is {shown(written)}" if written else "there is no label or relation"
        return Rejection(row.place, f"{fault}; use 1 for a paraphrase, else 0")
    return label, label or None


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def score_pairs(labels: ArrayLike, scores: ArrayLike, threshold: float) -> Scores:
    truth, values = np.asarray(labels, np.bool_), np.asarray(scores)
    matrix = confusion_matrix(truth, values >= threshold, labels=[False, True])
    tn, fp, fn, tp = matrix.ravel().tolist()
    return Scores(
        pairs=len(truth),
        threshold=threshold,
        accuracy=_share(tp + tn, len(truth)),
        precision=_share(tp, tp + fp),
        recall=_share(tp, tp + fn),
        f1=_share(2 * tp, 2 * tp + fp + fn),
        specificity=_share(tn, tn + fp),
        positive_predictive_value=_share(tp, tp + fp),
        negative_predictive_value=_share(tn, tn + fn),
        average_precision=float(average_precision_score(truth, values)) if truth.any() else None,
        confusion=Confusion(
            true_positives=tp, false_positives=fp, false_negatives=fn, true_negatives=tn
        ),
    )


def describe(scores: Scores) -> str:
    """The figures as lines for a person."""
    lines = [f"{scores['pairs']:,} pairs at threshold {scores['threshold']:.3f}"]
    for name, value in scores.items():
        if name not in ("pairs", "threshold", "confusion"):
            figure = f"{value:.1%}" if isinstance(value, float) else "none"
            lines.append(f"  {name.replace('_', ' '):<26}{figure:>7}")
    tp, fp, fn, tn = scores["confusion"].values()
    lines.append(f"  {'':<20}{'judged same':>13}{'judged different':>18}")
    lines.append(f"  {'labelled paraphrase':<20}{tp:>13,}{fn:>18,}")
    lines.append(f"  {'labelled different':<20}{fp:>13,}{tn:>18,}")
    return "\n".join(lines)


def worst_errors(labels: ArrayLike, scores: ArrayLike, threshold: float, count: int) -> list[int]:
    """The places of that many false merges, the surest first, and then of that many misses."""
    truth, values = np.asarray(labels, np.bool_), np.asarray(scores)
    order = np.argsort(-values, kind="stable")
    wrong = order[(values[order] >= threshold) != truth[order]]
    return [*wrong[~truth[wrong]][:count].tolist(), *wrong[truth[wrong]][::-1][:count].tolist()]
