"""What is known of each word before it is seen in a sentence, and of each token within one."""

from collections import Counter

import numpy as np
import onnx

from stream_pefhc.text.tagger import SHAPES, Vocabulary, shape_of, stand_ins
from stream_pefhc.text.vectors import load_vectors
from training.tagger.corpus import Example
from training.vectors.word_sources import (
    encode,
    encoder_model,
    encoder_tokenizer,
    semcor_counts,
    wordnet_forms,
)

_READINGS = ["n", "ns", "p", "ps", "v", "vs", "ved", "ving", "a", "r"]
_PENN = ["NNP", "NN", "VB", "JJ", "RB", "IN", "MD", "CD", ""]
_OPEN_SHAPES = ("link", "mention", "hashtag", "ticker", "year", "number", "foreign")
_LAYER = "/encoder/layer.3/output/LayerNorm/Add_1_output_0"


def choose_vocabulary(counts: Counter[str]) -> Vocabulary:
    """Words with vectors or met in training, every verb, and stand-ins for the common endings."""
    words = set(load_vectors().words)
    words.update(w for w, n in counts.items() if n >= 4 and shape_of(w) not in _OPEN_SHAPES)
    words.update(
        w for w, readings in wordnet_forms().items() if any(r.pos == "v" for r in readings)
    )
    endings = Counter(entry for word in words for entry in stand_ins(word))
    endings.update(e.replace("word", "compound") for e in [*endings.elements()] if len(e) < 8)
    common = {entry for entry, count in endings.items() if count >= 25}
    return Vocabulary(sorted(words | common | {f"{shape} " for shape in SHAPES}))


def _profile(counts: np.ndarray) -> list[float]:
    return [*np.log1p(counts) / 3, *counts / max(counts.sum(), 1e-9)]


def _describe(entry: str) -> np.ndarray:
    vectors = load_vectors()
    row = vectors.row(entry)
    senses, uses, seen = np.zeros(len(_READINGS)), np.zeros(len(_READINGS)), np.zeros(len(_PENN))
    for reading in wordnet_forms().get(entry, []):
        column = _READINGS.index(reading.pos + reading.ending)
        senses[column] += reading.senses
        uses[column] += reading.count
    for tag, count in semcor_counts().get(entry, {}).items():
        seen[next(i for i, start in enumerate(_PENN) if tag.startswith(start))] += count
    shape = entry.split(" ")[0] if " " in entry else shape_of(entry)
    return np.concatenate(
        [
            vectors.table[row] / 40 * (row >= 0),
            [row >= 0, vectors.rarity[row] if row >= 0 else 1, " " in entry],
            [shape == name for name in SHAPES],
            *map(_profile, (senses, uses, seen)),
        ],
        dtype=np.float32,
    )


def _numbered(keys: list[str], least: int) -> list[int]:
    """From 1 for the keys that occur often enough, and 0 for the rest."""
    common = [key for key, count in Counter(keys).items() if key and count >= least]
    numbers = {key: number for number, key in enumerate(common, 1)}
    return [numbers.get(key, 0) for key in keys]


def describe_entries(vocabulary: Vocabulary, counts: Counter[str]) -> dict[str, np.ndarray]:
    entries = vocabulary.entries
    spelt = [entry.rpartition(" ")[2] for entry in entries]
    endings = [_numbered([w[-n:] if len(w) >= n else "" for w in spelt], 25) for n in (1, 2, 3)]
    return {
        "facts": np.array([_describe(entry) for entry in entries]),
        "endings": np.array(endings).T,
        "identity": np.array(_numbered([e if counts[e] >= 4 else "" for e in entries], 1)),
    }


def read_in_context(examples: list[Example]) -> np.ndarray:
    """For each token, the encoder's fourth layer at its first piece. Later layers lose syntax."""
    model = onnx.load_from_string(encoder_model())
    model.graph.output[0].name = _LAYER
    inputs = [value.name for value in model.graph.input]
    model = onnx.utils.Extractor(model).extract_model(inputs, [_LAYER])
    tokenizer = encoder_tokenizer()
    first, unknown, last = map(tokenizer.token_to_id, ("[CLS]", "[UNK]", "[SEP]"))
    pieces, places = [], []
    for example in examples:
        ids, starts = [first], []
        for word in example.words:
            starts.append(len(ids))
            spelt = tokenizer.encode(word, padding=None).ids[1:-1] or [unknown]
            ids += spelt[: 1 if shape_of(word) in _OPEN_SHAPES else 4]
        pieces.append([*ids, last])
        places.append(starts)
    states = {
        row: vectors[places[row]].astype(np.float16)
        for row, vectors in encode(model.SerializeToString(), pieces)
    }
    return np.concatenate([states[row] for row in range(len(examples))])
