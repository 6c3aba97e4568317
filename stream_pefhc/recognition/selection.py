"""Choosing features with a genetic algorithm (section 4.5 of the paper)."""

import functools
import random

import numpy as np
from deap import algorithms, base, tools
from sklearn.linear_model import RidgeClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.preprocessing import scale
from tqdm import tqdm

from stream_pefhc.text.sentences import Array

_POPULATION = 24
_MOST_PAIRS = 6000
_PRICE = 2e-5  # of a feature, in fitness, so that the smaller of two equal sets wins


class _Fitness(base.Fitness):  # type: ignore[misc]
    weights = (1.0,)


class _Genes(list[bool]):
    """Whether each feature is used."""

    def __init__(self, genes: list[bool]) -> None:
        super().__init__(genes)
        self.fitness = _Fitness()


def select_features(x: Array, y: Array, generations: int, seed: int, progress: bool) -> Array:
    """The columns to keep.

    Fitness is the cross-validated area under the ROC curve of a least-squares SVM, which fits in
    milliseconds and so affords hundreds of trials.
    """
    rng = np.random.default_rng(seed)
    classes = (rng.permutation(np.flatnonzero(y == label)) for label in (False, True))
    rows = np.concatenate([members[: _MOST_PAIRS // 2] for members in classes])
    x, y = scale(x[rows]), y[rows]
    folds = StratifiedKFold(3, shuffle=True, random_state=seed)

    @functools.cache
    def fitness(genes: tuple[bool, ...]) -> float:
        if not any(genes):
            return 0.0
        margins = cross_val_predict(
            RidgeClassifier(10), x[:, list(genes)], y, cv=folds, method="decision_function"
        )
        return float(roc_auc_score(y, margins)) - _PRICE * sum(genes)

    toolbox = base.Toolbox()
    toolbox.register("evaluate", lambda genes: (fitness(tuple(map(bool, genes))),))
    toolbox.register("mate", tools.cxUniform, indpb=0.5)
    toolbox.register("mutate", tools.mutFlipBit, indpb=min(0.5, 2 / x.shape[1]))
    toolbox.register("select", tools.selTournament, tournsize=3)
    population = [_Genes(list(rng.random(int(x.shape[1])) < 0.6)) for _ in range(_POPULATION)]
    population[0] = _Genes([True] * x.shape[1])
    best = tools.HallOfFame(1)
    state = random.getstate()  # DEAP draws from the global generator
    random.seed(seed)
    try:
        for _ in tqdm(range(generations), "genetic selection", disable=not progress, leave=False):
            population, _ = algorithms.eaSimple(
                population, toolbox, cxpb=0.7, mutpb=0.4, ngen=1, halloffame=best, verbose=False
            )
    finally:
        random.setstate(state)
    return np.flatnonzero(best[0])
