"""Fitting a recogniser on labelled pairs."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from sklearn.base import clone
from sklearn.cluster import KMeans
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from tqdm import tqdm

from stream_pefhc.cores import spread
from stream_pefhc.errors import InputError, SettingsError
from stream_pefhc.recognition.features.catalogue import FEATURES, SYMMETRIC, TURNED, directed
from stream_pefhc.recognition.findings import BLOCKS, REPEAT, TOO_SHORT, bits_of
from stream_pefhc.recognition.measuring import Measures, measure
from stream_pefhc.recognition.model import Model
from stream_pefhc.recognition.recogniser import scores_from
from stream_pefhc.recognition.scoring import Pairs
from stream_pefhc.text.aliases import NO_ALIASES, Aliases
from stream_pefhc.text.analysis import Analyser
from stream_pefhc.text.sentences import Array

FOLDS = 5
_MOST_BLOCKED = 0.1  # a finding blocks if at most this share of its pairs are paraphrases
_LINEAR_SHARE = 0.1


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """How to fit."""

    classifier: Literal["svm", "maxent"] = "svm"
    features: Sequence[str] = SYMMETRIC
    genetic: bool = False
    generations: int = 15
    blocks: Sequence[str] | None = None
    """By default, those that the labels bear out; none, with a subset of the features."""
    precision: float | None = None
    """Set the threshold for this precision, in place of the best accuracy."""
    landmarks: int = 256
    seed: int = 0
    progress: bool = False


@dataclass(frozen=True)
class Fitted:
    model: Model
    held_out: Array
    """Each training pair's score from the folds that did not see it."""


def train(
    texts_a: Sequence[str],
    texts_b: Sequence[str],
    labels: Sequence[int],
    recipe: Recipe,
    reverse: Sequence[bool | None] = (),
    aliases: Aliases = NO_ALIASES,
) -> Fitted:
    """Without `reverse`, a label says whether two texts are paraphrases.

    With it, a label says whether the first text covers the second, and `reverse` says, where that
    is known, whether the second covers the first. The model then learns the direction.
    """
    analyser = Analyser(aliases=aliases)
    parts = [
        measure(Pairs.of(analyser, texts_a[at : at + 4096], texts_b[at : at + 4096]))
        for at in _steps(range(0, max(len(labels), 1), 4096), "features", recipe)
    ]
    findings, features = map(np.concatenate, zip(*parts, strict=True))
    turned = [at for at, label in enumerate(reverse) if label is not None]
    origins = np.array([*range(len(labels)), *turned], np.int64)
    measures = Measures(findings[origins], np.vstack([features, features[turned][:, TURNED]]))
    y = np.array([*labels, *(reverse[at] for at in turned)], np.bool_)
    names = list(dict.fromkeys(directed(recipe.features) if reverse else recipe.features))
    fitted = _fit(measures, y, names, recipe, origins if reverse else None)
    return Fitted(fitted.model, fitted.held_out[: len(labels)])


def _fit(
    measures: Measures, labels: Array, names: list[str], recipe: Recipe, groups: Array | None
) -> Fitted:
    """Calibration and the threshold come from held-out folds, which keep `groups` whole."""
    if unknown := [name for name in names if name not in FEATURES]:
        raise SettingsError(f"{unknown[0]!r} is no feature; docs/features.md lists them")
    findings = measures.findings
    rows = np.flatnonzero(findings & (REPEAT | TOO_SHORT) == 0)
    y = labels[rows]
    if min(y.sum(), (~y).sum()) < FOLDS:
        raise InputError(
            f"training needs at least {FOLDS} paraphrases and {FOLDS} other pairs, repeats and "
            f"very short texts aside; there are {y.sum()} and {(~y).sum()}"
        )
    x = measures.features[rows][:, [FEATURES.index(name) for name in names]].astype(np.float64)
    splitter = StratifiedKFold if groups is None else StratifiedGroupKFold
    splitting = splitter(FOLDS, shuffle=True, random_state=recipe.seed)
    folds = list(splitting.split(x, y, None if groups is None else groups[rows]))
    if recipe.genetic:
        from stream_pefhc.recognition.selection import select_features

        kept = select_features(x, y, recipe.generations, recipe.seed, recipe.progress)
        names, x = [names[at] for at in kept], x[:, kept]
    model, raw = _fit_classifier(x, y, folds, names, recipe)
    platt = LogisticRegression(C=100).fit(raw[:, None], y)
    slope, offset = float(platt.coef_[0, 0]), float(platt.intercept_[0])
    margins = np.zeros(len(labels), np.float32)
    margins[rows] = slope * raw + offset
    blocks = _blocks(findings[rows], y, recipe)
    unblocked = scores_from(margins, findings, bits_of(blocks), 0)
    model = dataclasses.replace(
        model,
        blocks=blocks,
        threshold=choose_threshold(unblocked, labels, recipe.precision),
        linear=slope * model.linear,
        weights=slope * model.weights,
        bias=slope * model.bias + offset,
    )
    return Fitted(model, scores_from(margins, findings, bits_of(blocks), model.blocked_share))


def _steps(items: Sequence[Any], name: str, recipe: Recipe) -> Any:
    return tqdm(items, name, disable=not recipe.progress, leave=False)


def _fit_classifier(
    x: Array, y: Array, folds: list[Any], names: list[str], recipe: Recipe
) -> tuple[Model, Array]:
    """The uncalibrated model and its held-out margins.

    The SVM's kernel is Gaussian plus linear. Its Gaussian part is spanned by k-means centres
    (Nystroem's method), which fixes the cost of scoring however many pairs there are.
    """
    scaler = StandardScaler().fit(x)
    scale = np.maximum(np.sqrt(scaler.var_), 0.1)
    z = (x - scaler.mean_) / scale
    gamma = 0.7 / len(names)
    landmarks, mixing = np.empty((0, len(names))), np.empty((0, 0))
    design = _LINEAR_SHARE * z
    if recipe.classifier == "svm":
        centres = np.unique(z, axis=0)
        if len(centres) > recipe.landmarks:
            means = KMeans(
                recipe.landmarks, init="random", n_init=1, max_iter=10, random_state=recipe.seed
            )
            centres = means.fit(centres).cluster_centers_
        basis = Nystroem(gamma=gamma, n_components=len(centres), random_state=recipe.seed)
        design = np.hstack([design, basis.fit(centres).transform(z)])
        landmarks, mixing = basis.components_, basis.normalization_
        classifier = LinearSVC(C=1, dual=False, tol=1e-3)
    else:
        classifier = LogisticRegression(C=10, max_iter=1000)
    margins = np.empty(len(y))
    with tqdm(
        desc="fitting", total=len(folds) + 1, disable=not recipe.progress, leave=False
    ) as bar:

        def fit(rows: Array | slice) -> Any:
            fitted = clone(classifier).fit(design[rows], y[rows])
            bar.update()
            return fitted

        whole, *others = spread(fit, [slice(None), *(fitting for fitting, _ in folds)])
    for fitted, (_, held) in zip(others, folds, strict=True):
        margins[held] = fitted.decision_function(design[held])
    coefficients = whole.coef_[0]
    model = Model(
        classifier=recipe.classifier,
        features=tuple(names),
        blocks=(),
        threshold=0.5,
        mean=scaler.mean_,
        scale=scale,
        linear=_LINEAR_SHARE * coefficients[: len(names)],
        landmarks=landmarks,
        weights=mixing.T @ coefficients[len(names) :],
        gamma=gamma,
        bias=float(whole.intercept_[0]),
    )
    return model, margins


def _blocks(findings: Array, labels: Array, recipe: Recipe) -> tuple[str, ...]:
    """A model follows its labels: where these call "5 dead" and "6 dead" the same, so does it."""
    if recipe.blocks is not None:
        return tuple(recipe.blocks)
    if set(recipe.features) != set(SYMMETRIC):
        return ()
    found = {name: labels[findings & bits_of([name]) != 0] for name in BLOCKS}
    return tuple(name for name in BLOCKS if found[name].sum() <= _MOST_BLOCKED * len(found[name]))


def choose_threshold(scores: Array, labels: Array, precision: float | None) -> float:
    """The one with the best accuracy, or the lowest that gives that precision."""
    order = np.argsort(-scores, kind="stable")
    ranked = np.append(scores[order], 0)
    right = np.cumsum(labels[order])
    wrong = np.cumsum(~labels[order])
    cuts = np.flatnonzero(ranked[:-1] > ranked[1:])
    if precision is None:
        best = cuts[np.argmax((right - wrong)[cuts])]
    else:
        reached = cuts[(right >= precision * (right + wrong))[cuts]]
        if not len(reached):
            raise InputError(
                f"no threshold gives a precision of {precision} on these pairs; ask for less"
            )
        best = reached[-1]
    return float(ranked[best] + ranked[best + 1]) / 2
