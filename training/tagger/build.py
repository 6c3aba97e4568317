"""Fit the tagger.

    python -m training.tagger.build DATA_DIR

A teacher, which sees each sentence through the encoder, learns from the treebank and the invented
sentences and then labels real headlines and tweets. The shipped network learns from all of them.
"""

import argparse
import random
from collections import Counter
from pathlib import Path

import jax
import numpy as np

from stream_pefhc.text.tagger import PATH, Vocabulary
from stream_pefhc.text.tagger_kernels import TAGS, WIDTH
from stream_pefhc.text.vectors import load_vectors
from training.tagger.corpus import Example, as_headline, as_written, marked, treebank, unlabelled
from training.tagger.features import choose_vocabulary, describe_entries, read_in_context
from training.tagger.grammar import Grammar, training_lines
from training.tagger.network import Tokens, embed, fit, new_weights, predict

Corpus = dict[str, list[Example]]

TEACHER_MIX = {"treebank": 36, "rewritten": 14, "written": 14, "generated": 36}
PUPIL_MIX = {
    **{"treebank": 14, "rewritten": 4, "written": 5, "generated": 10, "more generated": 20},
    **{"news": 17, "sts-headlines": 9, "tweets": 15, "paws": 4, "foreign": 2},
}
"""Of a hundred sentences drawn in fitting, how many come from each part of the corpus."""


def gather(data: Path) -> Corpus:
    chance = random.Random(0)
    grammar = Grammar(chance)
    trees = [s for part in ("dev", "test") for s in treebank(data / f"tagged/ewt-{part}.conllu.xz")]
    corpus = {
        "treebank": [as_written(tree) for tree in trees],
        "rewritten": [as_headline(tree, grammar) for tree in trees if 4 < len(tree) < 25],
        "written": [marked(line) for line in training_lines("sentences.txt")],
        "generated": [marked(grammar.expand()) for _ in range(5000)],
        "more generated": [marked(grammar.expand()) for _ in range(50_000)],
        **unlabelled(data, chance),
    }
    corpus["paws"] = corpus["paws"][:2500]
    return {part: [e for e in examples if e.words] for part, examples in corpus.items()}


def as_tokens(examples: list[Example], vocabulary: Vocabulary) -> Tokens:
    vectors = load_vectors()
    words = [word for example in examples for word in example.words]
    allowed = np.array([bits for example in examples for bits in example.allowed])
    rare = {w for w in words if w.isalpha() and (vectors.row(w) < 0 or vectors.row(w) > 4000)}
    rare |= set("-:|*")
    return Tokens(
        starts=np.cumsum([0, *(len(example.words) for example in examples)]),
        codes=np.array([vocabulary.code(word) for word in words]),
        disguises=np.array(
            [(vocabulary.unknown if w in rare else vocabulary.code)(w) for w in words]
        ),
        allowed=allowed[:, None] >> np.arange(TAGS) & 1 == 1,
        context=np.zeros((len(words), 0), np.float16),
        taught=np.zeros((len(words), TAGS), np.float32),
    )


def shares(corpus: Corpus, mix: dict[str, int]) -> np.ndarray:
    return np.concatenate(
        [np.full(len(e), mix.get(part, 0) / len(e)) for part, e in corpus.items()]
    )


def teach(corpus: Corpus, vocabulary: Vocabulary, entries: dict) -> np.ndarray:
    """The teacher's probabilities for each token of the corpus."""
    examples = [example for part in corpus.values() for example in part]
    tokens = as_tokens(examples, vocabulary)._replace(context=read_in_context(examples))
    weights = new_weights(entries, 64, 4, tokens.context.shape[1], seed=0)
    weights = fit(weights, entries, tokens, shares(corpus, TEACHER_MIX), steps=1800)
    return predict(weights, entries, tokens)


def learn(corpus: Corpus, taught: np.ndarray, vocabulary: Vocabulary, entries: dict) -> dict:
    """`taught` covers the corpus's first tokens."""
    tokens = as_tokens([example for part in corpus.values() for example in part], vocabulary)
    tokens.taught[: len(taught)] = taught
    weights = new_weights(entries, WIDTH, 2, 0, seed=0)
    return fit(weights, entries, tokens, shares(corpus, PUPIL_MIX), steps=16_000)


def save(path: Path, weights: dict, vocabulary: Vocabulary, entries: dict) -> None:
    embeddings = embed(weights, entries, np.arange(len(vocabulary.entries)))
    np.savez(
        path,
        entries=np.frombuffer("\n".join(vocabulary.entries).encode(), np.uint8),
        embeddings=np.round(np.asarray(embeddings) * 127).astype(np.int8),
        passes=np.reshape(weights["passes"], (len(weights["passes"]), -1)),
        output=np.ravel(weights["output"]),
    )


def describe(corpus: Corpus) -> tuple[Vocabulary, dict]:
    counts = Counter(word for part in corpus.values() for e in part for word in e.words)
    vocabulary = choose_vocabulary(counts)
    return vocabulary, jax.device_put(describe_entries(vocabulary, counts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "data", type=Path, metavar="DATA_DIR", help="holds tagged/, streams/, pairs/"
    )
    corpus = gather(parser.parse_args().data)
    untaught = {part: corpus.pop(part) for part in ("more generated", "foreign")}
    vocabulary, entries = describe(corpus)
    taught = teach(corpus, vocabulary, entries)
    save(PATH, learn(corpus | untaught, taught, vocabulary, entries), vocabulary, entries)


if __name__ == "__main__":
    main()
