"""Fitting a recogniser on labelled pairs."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from scipy.special import expit
from sklearn.cluster import KMeans
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, StratifiedKFold
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from tqdm import tqdm

from stream_pefhc.errors import InputError, SettingsError
from stream_pefhc.recognition.features.catalogue import FEATURES
from stream_pefhc.recognition.findings import BLOCKS, REPEAT, TOO_SHORT, bits_of
from stream_pefhc.recognition.measuring import Measures, measure
from stream_pefhc.recognition.model import Model
from stream_pefhc.recognition.recogniser import apply_findings
from stream_pefhc.recognition.scoring import Pairs
from stream_pefhc.text.analysis import Analyser
from stream_pefhc.text.sentences import Array

FOLDS = 5
_MOST_BLOCKED = 0.1  # a finding blocks if at most this share of its pairs are paraphrases
_LINEAR_SHARE = 0.1
_USUAL_COVER = 0.65


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """How to fit."""

    classifier: Literal["svm", "maxent"] = "svm"
    features: Sequence[str] = FEATURES
    genetic: bool = False
    generations: int = 15
    blocks: Sequence[str] | None = None
    """By default, those that the labels bear out; none, with a subset of the features."""
    precision: float | None = None
    """Set the threshold for this precision, in place of the best accuracy."""
    threshold: float | None = None
    """Take this threshold, in place of choosing one."""
    overlap: float = 0
    """Calibrated log-odds gain this much for each unit of `cover_min` above the usual."""
    landmarks: int = 256
    seed: int = 0
    progress: bool = False


@dataclass(frozen=True)
class Fitted:
    model: Model
    held_out: Array
    """Each training pair's score from the folds that did not see it."""


def train(
    texts_a: Sequence[str], texts_b: Sequence[str], labels: Sequence[int], recipe: Recipe
) -> Fitted:
    analyser = Analyser()
    parts = [
        measure(Pairs.of(analyser, texts_a[at : at + 4096], texts_b[at : at + 4096]))
        for at in _steps(range(0, max(len(labels), 1), 4096), "features", recipe)
    ]
    measures = Measures(*map(np.concatenate, zip(*parts, strict=True)))
    return fit(measures, np.array(labels, np.bool_), recipe)


def fit(
    measures: Measures,
    labels: Array,
    recipe: Recipe,
    weights: Array | None = None,
    groups: Array | None = None,
) -> Fitted:
    """Calibration and the threshold come from held-out folds, which keep `groups` whole."""
    if unknown := [name for name in recipe.features if name not in FEATURES]:
        raise SettingsError(f"{unknown[0]!r} is no feature; docs/accuracy.md lists them")
    rows = np.flatnonzero(measures.findings & (REPEAT | TOO_SHORT) == 0)
    y = labels[rows]
    if min(y.sum(), (~y).sum()) < FOLDS:
        raise InputError(
            f"training needs at least {FOLDS} paraphrases and {FOLDS} other pairs, repeats and "
            f"very short texts aside; there are {y.sum()} and {(~y).sum()}"
        )
    weights = np.ones(len(labels)) if weights is None else weights
    w = weights[rows]
    names = list(dict.fromkeys(recipe.features))
    x = measures.features[rows][:, [FEATURES.index(name) for name in names]].astype(np.float64)
    splitter = StratifiedKFold if groups is None else GroupKFold
    splitting = splitter(FOLDS, shuffle=True, random_state=recipe.seed)
    folds = list(splitting.split(x, y, None if groups is None else groups[rows]))
    if recipe.genetic:
        from stream_pefhc.recognition.selection import select_features

        kept = select_features(x, y, recipe.generations, recipe.seed, recipe.progress)
        names, x = [names[at] for at in kept], x[:, kept]
    model, margins = _fit_classifier(x, y, w, folds, names, recipe)
    platt = LogisticRegression(C=100).fit(margins[:, None], y, sample_weight=w)
    slope, offset = float(platt.coef_[0, 0]), float(platt.intercept_[0])
    scores = np.zeros(len(labels), np.float32)
    leaning = recipe.overlap * (np.array(names) == "cover_min")
    scores[rows] = expit(slope * margins + offset + (x - _USUAL_COVER) @ leaning)
    blocks = _blocks(measures.findings[rows], y, recipe)
    threshold = recipe.threshold
    if threshold is None:
        unblocked = apply_findings(scores, measures.findings, blocks, 0)
        threshold = choose_threshold(unblocked, labels, weights, recipe.precision)
    model = dataclasses.replace(
        model,
        blocks=blocks,
        threshold=threshold,
        linear=slope * model.linear + leaning * model.scale,
        weights=slope * model.weights,
        bias=slope * model.bias + offset + float((model.mean - _USUAL_COVER) @ leaning),
    )
    return Fitted(model, apply_findings(scores, measures.findings, blocks, model.blocked_share))


def _steps(items: Sequence[Any], name: str, recipe: Recipe) -> Any:
    return tqdm(items, name, disable=not recipe.progress, leave=False)


def _fit_classifier(
    x: Array, y: Array, w: Array, folds: list[Any], names: list[str], recipe: Recipe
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
    for fitting, held in _steps(folds, "cross-validation", recipe):
        classifier.fit(design[fitting], y[fitting], sample_weight=w[fitting])
        margins[held] = classifier.decision_function(design[held])
    coefficients = classifier.fit(design, y, sample_weight=w).coef_[0]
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
        bias=float(classifier.intercept_[0]),
    )
    return model, margins


def _blocks(findings: Array, labels: Array, recipe: Recipe) -> tuple[str, ...]:
    """A model follows its labels: where these call "5 dead" and "6 dead" the same, so does it."""
    if recipe.blocks is not None:
        return tuple(recipe.blocks)
    if set(recipe.features) != set(FEATURES):
        return ()
    found = {name: labels[findings & bits_of([name]) != 0] for name in BLOCKS}
    return tuple(name for name in BLOCKS if found[name].sum() <= _MOST_BLOCKED * len(found[name]))


def choose_threshold(
    scores: Array, labels: Array, weights: Array, precision: float | None
) -> float:
    """The one with the best accuracy, or the lowest that gives that precision."""
    order = np.argsort(-scores, kind="stable")
    ranked = np.append(scores[order], 0)
    right = np.cumsum((weights * labels)[order])
    wrong = np.cumsum((weights * ~labels)[order])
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
