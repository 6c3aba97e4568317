"""Fitting the first model: a network with one hidden layer, which reads a pair in both orders."""

from collections.abc import Sequence

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits as loss_of

from stream_pefhc.recognition.features.catalogue import DIRECTED, FEATURES, TURNED
from stream_pefhc.recognition.model import Model
from stream_pefhc.text.sentences import Array
from training.recogniser.corpus import TARGETS, Pair
from training.recogniser.measured import SITUATIONS

BLOCKS = ("number", "date", "negation", "opposite", "roles", "rest", "unlike")
THRESHOLD = 0.8
_UNITS, _EPOCHS, _BATCH = 128, 16, 256
_TIMES = ("recent", "distant")
"""These only shift the log-odds, so that they mean the same in a language that had no times."""
_UNTIMED = 0.25
"""How often a pair is shown without its times."""


def fit_network(features: Array, pairs: Sequence[Pair], weights: Array, seed: int = 0) -> Model:
    """`features` is by situation and pair. A pair whose weight is 0 is left out."""
    torch.manual_seed(seed)
    columns = np.array([FEATURES.index(name) for name in DIRECTED])
    table = features[:, :, columns]
    turned = np.array([DIRECTED.index(FEATURES[at]) for at in TURNED[columns]])
    times = torch.tensor([name in _TIMES for name in DIRECTED])
    sample = table[:, weights > 0][:, ::7].reshape(-1, len(columns))
    sample = np.vstack([sample, sample[:, turned]]).astype(np.float64)
    mean, scale = sample.mean(axis=0), np.maximum(sample.std(axis=0), 0.2)
    mean[times], scale[times] = 0, 1
    z = torch.tensor((table - mean.astype(np.float32)) / scale.astype(np.float32))
    targets = torch.tensor([TARGETS.get(pair.relation, (0, 0)) for pair in pairs])
    directed = torch.tensor([pair.relation in TARGETS for pair in pairs])
    weight, used = torch.tensor(weights, dtype=torch.float32), torch.tensor(weights.nonzero()[0])
    hidden, output = torch.nn.Linear(len(columns), _UNITS), torch.nn.Linear(_UNITS, 1)
    network = torch.nn.Sequential(hidden, torch.nn.ReLU(), output)
    of_times = torch.nn.Linear(len(_TIMES), 1, bias=False)
    groups = [{"params": network.parameters()}, {"params": of_times.weight, "weight_decay": 0}]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.1, fused=True)
    steps = _EPOCHS * (len(used) // _BATCH + 1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=steps)
    shares = torch.tensor(list(SITUATIONS.values()))
    for _ in range(_EPOCHS):
        for batch in used[torch.randperm(len(used))].split(_BATCH):
            x = z[torch.multinomial(shares, len(batch), replacement=True), batch]
            when = x[:, times] * (torch.rand(len(batch), 1) > _UNTIMED)
            x = torch.nn.functional.dropout(x * ~times, 0.1)
            margins = network(torch.stack([x, x[:, turned]], dim=1))[..., 0] + of_times(when)
            # Of two texts that are only known to be no paraphrases, one must fail to cover.
            lesser = margins.min(dim=1, keepdim=True).values
            margins = torch.where(directed[batch, None], margins, lesser)
            loss_of(margins, targets[batch], weight[batch, None]).backward()
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
    linear = np.zeros(len(columns))
    linear[times] = of_times.weight.detach().numpy()[0]
    return Model(
        classifier="network",
        features=DIRECTED,
        blocks=BLOCKS,
        threshold=THRESHOLD,
        mean=mean,
        scale=scale,
        linear=linear,
        bias=output.bias.item(),
        hidden=(hidden.weight * ~times).detach().numpy(),
        offsets=hidden.bias.detach().numpy(),
        outputs=output.weight.detach().numpy()[0],
        reviewed=True,
    )
