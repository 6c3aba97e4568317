"""The network of stream_pefhc/text/tagger_kernels.py in a form that can be fitted."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from tqdm import trange

from stream_pefhc.text.tagger_kernels import TAGS
from training.tagger.corpus import LONGEST

HIDDEN = 128
ROWS = 24
"""Rows of LONGEST tokens in a batch, each packed with whole sentences."""


class Tokens(NamedTuple):
    """The sentences of a corpus, end to end."""

    starts: np.ndarray
    codes: np.ndarray
    disguises: np.ndarray
    """The code that a rare word would have if it were unknown."""
    allowed: np.ndarray
    """bool [tokens, TAGS]."""
    context: np.ndarray
    """The encoder's view of each token, for the teacher; of no width for the pupil."""
    taught: np.ndarray
    """The teacher's probabilities; zeros where it gave none."""


def new_weights(entries: dict, width: int, passes: int, context: int, seed: int) -> dict:
    chance = np.random.default_rng(seed)

    def layer(inputs: int, outputs: int) -> np.ndarray:
        weights = chance.normal(0, max(inputs, 1) ** -0.5, (inputs, outputs))
        return np.vstack([weights, np.zeros(outputs)]).astype(np.float32)

    return {
        "facts": layer(entries["facts"].shape[1], HIDDEN),
        "endings": np.zeros((3, entries["endings"].max() + 1, HIDDEN), np.float32),
        "embedding": layer(HIDDEN, width),
        "identity": np.zeros((entries["identity"].max() + 1, width), np.float32),
        "context": layer(context, width),
        "passes": np.stack([layer(2 * width, 2 * width) for _ in range(passes)]),
        "output": layer(width, TAGS),
    }


def _affine(layer: jax.Array, x: jax.Array) -> jax.Array:
    return x @ layer[:-1] + layer[-1]


def _drop(key: jax.Array | None, salt: int, x: jax.Array, share: float) -> jax.Array:
    if key is None:
        return x
    return x * jax.random.bernoulli(jax.random.fold_in(key, salt), 1 - share, x.shape) / (1 - share)


def embed(
    weights: dict, entries: dict, codes: jax.Array, key: jax.Array | None = None
) -> jax.Array:
    hidden = _affine(weights["facts"], entries["facts"][codes])
    hidden += weights["endings"][jnp.arange(3), entries["endings"][codes]].sum(axis=-2)
    identity = entries["identity"][codes]
    own = weights["identity"][identity] * _drop(key, 0, 1.0 * (identity > 0), 0.4)[..., None]
    return jnp.tanh(_affine(weights["embedding"], _drop(key, 1, jax.nn.relu(hidden), 0.2)) + own)


def _recur(layer: jax.Array, words: jax.Array, goes_on: jax.Array, backward: bool) -> jax.Array:
    width = words.shape[-1]

    def step(state: jax.Array, word: tuple) -> tuple:
        sums, keep = word
        state *= keep[:, None]
        gate, proposal = jnp.split(jax.nn.soft_sign(sums + state @ layer[width:-1]), 2, axis=-1)
        state += (0.5 + 0.5 * gate) * (proposal - state)
        return state, state

    sums = words @ layer[:width] + layer[-1]
    return jax.lax.scan(step, jnp.zeros_like(words[0]), (sums, goes_on), reverse=backward)[1]


@jax.jit
def _scores(weights: dict, entries: dict, batch: dict, key: jax.Array | None = None) -> jax.Array:
    words = embed(weights, entries, batch["codes"], key)
    if batch["context"].shape[-1]:
        words += _affine(weights["context"], _drop(key, 2, batch["context"], 0.2))
    for number, layer in enumerate(weights["passes"]):
        backward = number % 2 == 0
        neighbours = jnp.roll(batch["sentence"], -1 if backward else 1, axis=0)
        words += _recur(layer, words, neighbours == batch["sentence"], backward)
    return _affine(weights["output"], words)


def _loss(weights: dict, entries: dict, batch: dict, key: jax.Array) -> jax.Array:
    """Among a word's allowed tags, the target follows the teacher, or else the network itself."""
    logs = jax.nn.log_softmax(_scores(weights, entries, batch, key))
    taught = batch["taught"].any(axis=-1, keepdims=True)
    belief = jnp.where(taught, batch["taught"], jax.lax.stop_gradient(jnp.exp(logs)))
    target = (belief + 1e-6) * batch["allowed"]
    losses = -(target / target.sum(axis=-1, keepdims=True) * logs).sum(axis=-1)
    return (losses * (batch["sentence"] >= 0)).mean()


def _batches(tokens: Tokens, order: np.ndarray):
    """Yields each place's token number (-1 for padding) and the batch, both [LONGEST, ROWS]."""
    rows = [[]]
    for first, end in zip(tokens.starts[order], tokens.starts[order + 1], strict=True):
        if len(rows[-1]) + end - first > LONGEST:
            rows.append([])
        rows[-1] += range(first, end)
    rows += [[]] * (-len(rows) % ROWS)
    places = np.array([row + [-1] * (LONGEST - len(row)) for row in rows])
    for block in places.reshape(-1, ROWS, LONGEST):
        at = block.T
        batch = {name: getattr(tokens, name)[at] for name in Tokens._fields[1:]}
        batch["context"] = batch["context"].astype(np.float32)
        batch["sentence"] = np.where(at < 0, -1, np.searchsorted(tokens.starts, at, "right"))
        yield at, batch


def fit(weights: dict, entries: dict, tokens: Tokens, shares: np.ndarray, steps: int) -> dict:
    """`shares` says how often each sentence is drawn."""
    schedule = optax.warmup_cosine_decay_schedule(0, 6e-3, steps // 20, steps)
    optimiser = optax.chain(optax.clip_by_global_norm(1), optax.adamw(schedule, weight_decay=0.05))

    @jax.jit
    def improve(weights: dict, state: tuple, entries: dict, batch: dict, step: int) -> tuple:
        disguise, key = jax.random.split(jax.random.key(step))
        hidden = jax.random.bernoulli(disguise, 0.12, batch["codes"].shape)
        batch["codes"] = jnp.where(hidden, batch["disguises"], batch["codes"])
        slope = jax.grad(_loss)(weights, entries, batch, key)
        change, state = optimiser.update(slope, state, weights)
        return optax.apply_updates(weights, change), state

    chance = np.random.default_rng(0)
    draws = (chance.choice(len(shares), 5000, p=shares / shares.sum()) for _ in range(steps))
    batches = (batch for order in draws for _, batch in _batches(tokens, order))
    state = optimiser.init(weights)
    for step in trange(steps, desc="fitting", disable=None):
        weights, state = improve(weights, state, entries, next(batches), step)
    return weights


def predict(weights: dict, entries: dict, tokens: Tokens) -> np.ndarray:
    found = np.zeros((len(tokens.codes) + 1, TAGS), np.float32)
    for at, batch in _batches(tokens, np.arange(len(tokens.starts) - 1)):
        found[at] = jax.nn.softmax(_scores(weights, entries, batch))
    return found[:-1]
