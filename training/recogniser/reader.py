"""Fit the second reader: python -m training.recogniser.reader DATA_DIR WORK_DIR STEP ...

teach   one more pass of the teacher, a whole MiniLM, over the English labels
distil  fit the shipped reader, a third of its size, on the labels and on the teacher's answers
        for more pairs from the streams

Neither sees the first fold, on which `training.recogniser.mixing` weighs the two models.
"""

import argparse
import random
import shutil
from collections.abc import Sequence
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download

from stream_pefhc.recognition.reader import FOLDER, MOST_PIECES, RELATIONS
from stream_pefhc.recognition.word_pieces import WordPieces
from training.recogniser.corpus import Pair, labelled_pairs, stream_pair
from training.recogniser.generate import generated_pairs
from training.recogniser.mine import likely_pairs, usable
from training.recogniser.transformer import (
    PRETRAINED,
    TURNED,
    Input,
    Transformer,
    answers_of,
    export,
    fit,
)

TARGETS = dict(zip(RELATIONS, torch.eye(len(RELATIONS)), strict=True))
TARGETS["debatable"] = 0.5 * torch.tensor([0.35, 0.08, 0.08, 0.44, 0.05])
NO_LABEL = torch.zeros(len(RELATIONS))
GENERATED_SHARE = 0.35
UNLABELLED = {"news": 22_000, "outlets": 15_000, "tweets": 5_000, "wire": 5_000, "en": 2_000}
LAYERS, UNITS, PASSES = (0, 2, 5), 768, 3
TEACHER_SHARE = 0.6
"""Of the target of a real pair that has a label too. An invented pair keeps its own label."""


def english_pairs(data: Path) -> list[Pair]:
    labelled = labelled_pairs(data)
    made = [
        pair
        for pair in generated_pairs(labelled)
        if pair.source == "lengthened" or random.random() < GENERATED_SHARE
    ]
    return [
        pair
        for pair in labelled + made
        if pair.language == "en"
        and pair.relation in TARGETS
        and pair.fold != 0
        and pair.source not in ("paws.train", "repeated")
    ]


def unlabelled_pairs(data: Path) -> list[Pair]:
    pairs = []
    for stream, count in UNLABELLED.items():
        found = usable(data, stream, list(likely_pairs(data, stream, 0.05, 0.99, most=16)))
        made = [stream_pair(data, stream, *ids, "unknown") for ids in found]
        made = [pair for pair in made if pair.fold != 0]
        pairs += random.sample(made, min(count, len(made)))
    return pairs


def inputs_of(pairs: Sequence[Pair], turned: Sequence[bool]) -> list[Input]:
    pieces = WordPieces(FOLDER / "vocab.txt")
    texts = [
        (pair.text_a, pair.text_b)[:: 1 - 2 * t] for pair, t in zip(pairs, turned, strict=True)
    ]
    return [pieces.of_pair(*(pieces.of_text(t)[: MOST_PIECES // 2] for t in two)) for two in texts]


def one_pass(model: Transformer, pairs: Sequence[Pair], targets: torch.Tensor, rate: float) -> None:
    """Each pair is read in an order of its own."""
    turned = torch.rand(len(pairs)) < 0.5
    targets = torch.where(turned[:, None], targets[:, TURNED], targets)
    fit(model, inputs_of(pairs, turned.tolist()), targets, rate)


def teach(teacher: Transformer, data: Path, rate: float) -> None:
    pairs = english_pairs(data)
    one_pass(teacher, pairs, torch.stack([TARGETS[pair.relation] for pair in pairs]), rate)


def distil(teacher: Transformer, data: Path) -> Transformer:
    pairs = english_pairs(data) + unlabelled_pairs(data)
    targets = torch.stack([TARGETS.get(pair.relation, NO_LABEL) for pair in pairs])
    real = [at for at, pair in enumerate(pairs) if pair.ids]
    answers = answers_of(teacher, inputs_of([pairs[at] for at in real], [False] * len(real))).exp()
    shares = torch.where(targets[real].any(dim=1, keepdim=True), TEACHER_SHARE, 1.0)
    targets[real] = torch.lerp(targets[real], answers, shares)
    reader = teacher.smaller(LAYERS, UNITS)
    for number in range(PASSES):
        one_pass(reader, pairs, targets, 3e-4 / (number + 1))
    return reader


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_DIR")
    parser.add_argument("work", type=Path, metavar="WORK_DIR")
    parser.add_argument("steps", nargs="+", choices=["teach", "distil"])
    parser.add_argument("--rate", type=float, default=1.5e-4, help="the teacher's learning rate")
    arguments = parser.parse_args()
    FOLDER.mkdir(exist_ok=True)
    shutil.copyfile(hf_hub_download(PRETRAINED, "vocab.txt"), FOLDER / "vocab.txt")
    teacher, saved = Transformer(), arguments.work / "teacher.pt"
    if saved.exists():
        teacher.load_state_dict(torch.load(saved))
    for step in arguments.steps:
        if step == "teach":
            teach(teacher, arguments.data, arguments.rate)
            torch.save(teacher.state_dict(), saved)
        else:
            reader = distil(teacher, arguments.data)
            torch.save(reader.state_dict(), arguments.work / "reader.pt")
            export(reader, FOLDER / "model.onnx")


if __name__ == "__main__":
    main()
