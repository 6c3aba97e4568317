"""The second reader as a network in torch: building it, fitting it, and writing it as ONNX."""

import copy
import random
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from tqdm import tqdm
from transformers import AutoModel, BertModel

from stream_pefhc.recognition.reader import RELATIONS

PRETRAINED = "sentence-transformers/all-MiniLM-L6-v2"
TURNED = [RELATIONS.index(name) for name in ("same", "covering", "covered", "update", "different")]
"""Where each relation goes when the two texts change places."""

Input = tuple[list[int], list[int]]
"""The ids and types of one pair's word pieces."""


class Transformer(torch.nn.Module):
    """Gives the logarithm of each relation's probability."""

    def __init__(self) -> None:
        super().__init__()
        self.bert: BertModel = AutoModel.from_pretrained(
            PRETRAINED,
            add_pooling_layer=False,
            attn_implementation="eager",
            attention_probs_dropout_prob=0,
            hidden_dropout_prob=0,
        )
        embeddings = self.bert.embeddings
        types = embeddings.token_type_embeddings.weight.detach().repeat(2, 1)
        embeddings.token_type_embeddings = torch.nn.Embedding.from_pretrained(types, freeze=False)
        # Fitted word vectors would learn the stories of the training streams.
        embeddings.word_embeddings.requires_grad_(False)
        self.head = torch.nn.Linear(self.bert.config.hidden_size, len(RELATIONS))

    def forward(self, ids: torch.Tensor, types: torch.Tensor) -> torch.Tensor:
        """All pairs of a batch have one length, so nothing is padded or masked."""
        states = self.bert.embeddings(ids, types)
        for layer in self.bert.encoder.layer:
            states = layer(states)
        return self.head(states.mean(dim=1)).float().log_softmax(dim=1)

    def smaller(self, layers: Sequence[int], units: int) -> "Transformer":
        """A copy with only these layers, and only the strongest feed-forward units of each."""
        small = copy.deepcopy(self)
        encoder = small.bert.encoder
        encoder.layer = torch.nn.ModuleList(encoder.layer[at] for at in layers)
        for layer in encoder.layer:
            up, down = layer.intermediate.dense, layer.output.dense
            kept = (up.weight.norm(dim=1) * down.weight.norm(dim=0)).topk(units).indices
            up.weight, up.bias, down.weight = (
                torch.nn.Parameter(weights.detach().clone())
                for weights in (up.weight[kept], up.bias[kept], down.weight[:, kept])
            )
        return small


def _batches(inputs: Sequence[Input], size: int) -> list[list[int]]:
    """Random batches, each of one length."""
    by_length: dict[int, list[int]] = {}
    for at in random.sample(range(len(inputs)), len(inputs)):
        by_length.setdefault(len(inputs[at][0]), []).append(at)
    batches = [
        rows[at : at + size] for rows in by_length.values() for at in range(0, len(rows), size)
    ]
    return random.sample(batches, len(batches))


def _run(
    model: Transformer, inputs: Sequence[Input], size: int
) -> Iterator[tuple[list[int], torch.Tensor]]:
    for rows in tqdm(_batches(inputs, size), mininterval=30):
        with torch.autocast("cpu", torch.bfloat16):
            answers = model(*torch.tensor([inputs[at] for at in rows]).unbind(dim=1))
        yield rows, answers


@torch.no_grad()
def answers_of(model: Transformer, inputs: Sequence[Input]) -> torch.Tensor:
    out = torch.empty(len(inputs), len(RELATIONS))
    for rows, answers in _run(model, inputs, 64):
        out[rows] = answers
    return out


def fit(model: Transformer, inputs: Sequence[Input], targets: torch.Tensor, rate: float) -> None:
    """One pass. A row of `targets` has the relations' probabilities, times the pair's weight."""
    size, seen = 48, 0
    optimiser = torch.optim.AdamW(model.parameters(), rate, betas=(0.9, 0.98), fused=True)
    for rows, answers in _run(model, inputs, size):
        seen += len(rows)
        done = seen / len(inputs)
        optimiser.param_groups[0]["lr"] = rate * min(done / 0.05, (1 - done) / 0.95)
        (-(answers * targets[rows]).sum() / size).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 2.0, foreach=True)
        optimiser.step()
        optimiser.zero_grad()


def export(model: Transformer, path: Path) -> None:
    """The weights keep seven bits, since eight can overflow on processors without VNNI."""
    example = torch.zeros((1, 9), dtype=torch.int64)
    with tempfile.NamedTemporaryFile(suffix=".onnx") as exact:
        torch.onnx.export(
            model.eval(),
            (example, example.clone()),
            exact.name,
            input_names=["ids", "types"],
            dynamic_axes={"ids": {1: "pieces"}, "types": {1: "pieces"}},
            opset_version=17,
            dynamo=False,
        )
        quantize_dynamic(
            exact.name, path, per_channel=True, reduce_range=True, weight_type=QuantType.QInt8
        )
