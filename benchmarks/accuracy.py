"""The shipped recogniser beside its peers on the test sets: python -m benchmarks.accuracy DATA_DIR

MiniLM needs the `data` extra and a few minutes; --quick leaves it out.
"""

import argparse
import sys
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import average_precision_score
from sklearn.preprocessing import normalize

from stream_pefhc.evaluation.pairs import read_pairs, score_pairs
from stream_pefhc.recognition.recogniser import Recogniser
from stream_pefhc.recognition.training import Recipe, choose_threshold, train
from stream_pefhc.text.analysis import Analyser
from stream_pefhc.text.cleaning import clean
from stream_pefhc.text.vectors import load_vectors

POOLED = ("wire", "news", "tweets", "sts-headlines")
SETS = (*POOLED, "contrast", "tamil", "russian", "paws", "msrp", "twitter-url", "multipit", "pit")
ENGLISH_ONLY = ("static", "MiniLM")
WORD = r"[\w\u0b80-\u0bff]+"


def jaccard(texts_a, texts_b):
    words = CountVectorizer(binary=True, token_pattern=WORD).fit(texts_a + texts_b)
    a, b = words.transform(texts_a), words.transform(texts_b)
    shared = a.multiply(b).sum(1).A1
    return shared / np.maximum(a.sum(1).A1 + b.sum(1).A1 - shared, 1)


def cosine(embed):
    def similarity(texts_a, texts_b):
        texts, rows = np.unique(texts_a + texts_b, return_inverse=True)
        a, b = np.split(normalize(embed(texts.tolist()))[rows], 2)
        return (a * b).sum(1)

    return similarity


def static(texts):
    """The product's own word vectors, summed by rarity."""
    vectors = load_vectors()
    counts = CountVectorizer(vocabulary=vectors.words, token_pattern="[a-z]+").transform(texts)
    return counts @ (vectors.table * vectors.rarity[:, None])


def minilm(texts):
    from training.vectors.word_sources import encode, encoder_model, encoder_tokenizer

    tokenizer = encoder_tokenizer()
    pieces = [tokenizer.encode(text, padding=None).ids for text in texts]
    means = {row: vectors.mean(0) for row, vectors in encode(encoder_model(), pieces)}
    return np.array([means[row] for row in range(len(texts))])


def least_error(labels, scores):
    threshold = choose_threshold(scores, labels, None)
    return np.mean((scores >= threshold) != labels)


def table(header, rows):
    print("| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|")
    for row in rows:
        cells = (f"{100 * cell:.1f}" if isinstance(cell, float) else cell for cell in row)
        print("| " + " | ".join(cells) + " |", flush=True)
    print()


def shipped(data, peers, pooled):
    recogniser = Recogniser.load()
    for name in SETS:
        print(name, file=sys.stderr)
        pairs = read_pairs([data / f"pairs/{name}.test.tsv"])
        scores = {"ours": recogniser.judge(Analyser(), pairs.texts_a, pairs.texts_b).paraphrase}
        # The peers get the texts without their dressing too, which helps them much on feeds.
        bare = [[clean(text) for text in texts] for texts in (pairs.texts_a, pairs.texts_b)]
        for peer, similarity in peers.items():
            if name not in ("tamil", "russian") or peer not in ENGLISH_ONLY:
                scores[peer] = similarity(*bare)
        if name in POOLED:
            for key, values in (scores | {"labels": pairs.labels}).items():
                pooled.setdefault(key, []).extend(values)
        ours = score_pairs(pairs.labels, scores["ours"], recogniser.threshold)
        ranking = [
            float(average_precision_score(pairs.labels, scores[key])) if key in scores else ""
            for key in ("ours", *peers)
        ]
        yield [name, f"{len(pairs.labels):,}", ours["precision"], ours["recall"], *ranking]


def refitted(data):
    for name in ("msrp", "tamil"):
        known, test = (
            read_pairs([data / f"pairs/{name}.{part}.tsv"]) for part in ("train", "test")
        )
        model = train(known.texts_a, known.texts_b, known.labels, Recipe()).model
        scores = Recogniser(model).judge(Analyser(), test.texts_a, test.texts_b).paraphrase
        figures = score_pairs(test.labels, scores, model.threshold)
        yield [name, figures["accuracy"], figures["f1"], figures["average_precision"]]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_DIR")
    parser.add_argument("--quick", action="store_true")
    arguments = parser.parse_args()
    peers = {"Jaccard": jaccard, "static": cosine(static)}
    peers |= {} if arguments.quick else {"MiniLM": cosine(minilm)}
    pooled = {}
    header = ["set", "pairs", "precision", "recall", "AP", *(f"{peer} AP" for peer in peers)]
    table(header, list(shipped(arguments.data, peers, pooled)))
    labels = np.array(pooled.pop("labels"))
    errors = [float(least_error(labels, np.array(scores))) for scores in pooled.values()]
    table(["pooled", *pooled], [["misjudged at the best threshold", *errors]])
    table(["fitted on its own training set", "accuracy", "F1", "AP"], refitted(arguments.data))


if __name__ == "__main__":
    main()
