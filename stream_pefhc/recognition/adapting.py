"""Adjusting a fitted model to a few of a user's own pairs, without fitting it afresh."""

import dataclasses
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit
from sklearn.metrics import log_loss
from sklearn.model_selection import KFold

from stream_pefhc.errors import InputError
from stream_pefhc.recognition.features.catalogue import FEATURES, FROM_STREAM
from stream_pefhc.recognition.findings import REPEAT, TOO_SHORT, bits_of
from stream_pefhc.recognition.measuring import measure
from stream_pefhc.recognition.model import Model
from stream_pefhc.recognition.recogniser import Recogniser
from stream_pefhc.recognition.scoring import Pairs
from stream_pefhc.text.aliases import NO_ALIASES, Aliases
from stream_pefhc.text.analysis import Analyser
from stream_pefhc.text.sentences import Array

LEAST_PAIRS = 20

_FOLDS = 5
_STIFFNESS = (30.0, 100.0, 1000.0)
"""How strongly each feature's weight is held at its old value. Cross-validation picks one."""
_BIAS_STIFFNESS = 4.0


class Adapted(NamedTuple):
    model: Model
    before: Array
    """Each pair's score from the model as it was."""
    held_out: Array
    """Each pair's score from a model that was adjusted on the other folds."""


def adapt(
    model: Model,
    texts_a: Sequence[str],
    texts_b: Sequence[str],
    labels: Sequence[bool],
    seed: int,
    aliases: Aliases = NO_ALIASES,
) -> Adapted:
    """A label is true where the second text may be hidden from a reader of the first.

    The model keeps all that it has and gains a linear term, which a penalty keeps small.
    """
    if len(labels) < LEAST_PAIRS:
        raise InputError(f"--adapt needs at least {LEAST_PAIRS} pairs; there are {len(labels)}")
    pairs, y = Pairs.of(Analyser(aliases=aliases), texts_a, texts_b), np.array(labels, np.bool_)
    findings, features = measure(pairs)
    z = (features[:, [FEATURES.index(name) for name in model.features]] - model.mean) / model.scale
    # These pairs come without their stream, so they say nothing of the features that count in it.
    z *= [name not in FROM_STREAM for name in model.features]
    before = _covered(model, pairs)
    movable = findings & (bits_of(model.blocks) | REPEAT | TOO_SHORT) == 0

    def adjusted(rows: Array, stiffness: float) -> Model:
        rows = rows[movable[rows]]
        return _adjusted(model, z[rows], before[rows], y[rows], stiffness)

    trials = {stiffness: np.empty(len(y)) for stiffness in _STIFFNESS}
    for fitting, held in KFold(_FOLDS, shuffle=True, random_state=seed).split(y):
        for stiffness, scores in trials.items():
            scores[held] = _covered(adjusted(fitting, stiffness), pairs.some(held))
    best = min(trials, key=lambda each: log_loss(y, trials[each], labels=[False, True]))
    return Adapted(adjusted(np.arange(len(y)), best), before, trials[best])


def _covered(model: Model, pairs: Pairs) -> Array:
    recogniser = Recogniser(model)
    return recogniser.review(pairs, recogniser.score(pairs)).covered


def _adjusted(model: Model, z: Array, scores: Array, y: Array, stiffness: float) -> Model:
    # A feature that all these pairs share says nothing of their labels, so its weight stays.
    centre = z.sum(axis=0) / max(len(y), 1)
    design = np.column_stack([z - centre, np.ones(len(y))])
    penalty = np.append(np.full(z.shape[1], stiffness), _BIAS_STIFFNESS)
    start = logit(np.clip(scores, 1e-4, 1 - 1e-4))

    def cost(change: Array) -> tuple[float, Array]:
        margins = start + design @ change
        loss = np.logaddexp(0, np.where(y, -margins, margins)).sum() + penalty @ change**2 / 2
        return float(loss), design.T @ (expit(margins) - y) + penalty * change

    change = minimize(cost, np.zeros(len(penalty)), jac=True, method="L-BFGS-B").x
    bias = model.bias + float(change[-1] - change[:-1] @ centre)
    return dataclasses.replace(model, linear=model.linear + change[:-1], bias=bias)
