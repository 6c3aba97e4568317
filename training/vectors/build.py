"""Distil all-MiniLM-L6-v2 into a table of word vectors.

python -m training.vectors.build DATA_DIR
"""

import argparse
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import regex

from stream_pefhc.text.vectors import PATH
from training.vectors.word_sources import (
    WORD,
    encode,
    encoder_model,
    encoder_tokenizer,
    encoder_words,
    semcor_counts,
    texts_by_topic,
    wordnet_forms,
)

ROWS = 57_000
DIMENSIONS = 128
COMMONEST, RAREST = 5e-2, 2e-7
"""The shares of running text that are rarity 0 and 1."""


def topic_counts(data: Path) -> dict[str, Counter[str]]:
    """For each source, in how many of its topics each word is found."""
    seen = defaultdict(set)
    for source, topic, text in texts_by_topic(data):
        text = regex.sub(r"https?:\S*|[@#]\w+", " ", text.lower())
        seen[source, topic].update(filter(WORD.fullmatch, regex.findall(r"\w+", text)))
    counts = defaultdict(Counter)
    for (source, _), words in seen.items():
        counts[source].update(words)
    return counts


def word_shares(data: Path) -> Counter[str]:
    """An estimate of each word's share of running text, mixed from every source."""
    shares = Counter(
        {w: 0.05 / rank / (1 + rank / 8000) for rank, w in enumerate(encoder_words(), 1)}
    )
    counts = topic_counts(data)
    counts["semcor"] = Counter(
        {w: n.total() for w, n in semcor_counts().items() if WORD.fullmatch(w)}
    )
    weights = {"semcor": 0.2, "news": 0.06, "sts-headlines": 0.06, "tweets": 0.08, "paws": 0.05}
    for source, weight in weights.items():
        total = counts[source].total()
        for word, count in counts[source].items():
            shares[word] += weight * (count - 0.9) / total
    return shares


def choose_words(shares: Counter[str]) -> list[str]:
    """Words met in text, then the unmet forms of common lemmas and of those with many senses."""
    forms = wordnet_forms()
    worth = Counter({w: share if w in forms else share / 3 for w, share in shares.items()})
    for form, readings in forms.items():
        for lemma, pos, ending, senses, count in readings:
            part = senses / sum(reading.senses for reading in forms[lemma])
            lemma_worth = min(shares[lemma], 2e-5) * part + 1.5e-8 * (senses + count)
            worth[form] += lemma_worth * (0.15 if ending else 1) * (3 if pos == "v" else 1)
    worth.update(dict.fromkeys(encoder_words(), 1.0))
    chosen = sorted(worth, key=lambda word: (-worth[word], word))[:ROWS]
    return sorted(chosen, key=lambda word: (-shares[word], word))


def embed(words: list[str]) -> np.ndarray:
    """Each word as a sentence of its own."""
    tokenizer = encoder_tokenizer()
    pieces = [tokenizer.encode(word, padding=None).ids for word in words]
    means = {row: states.mean(axis=0) for row, states in encode(encoder_model(), pieces)}
    return np.array([means[row] for row in range(len(words))])


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def lean_on_lemmas(words: list[str], vectors: np.ndarray) -> np.ndarray:
    """The encoder reads a rare inflection in pieces, and often by their look ("slum", "ped")."""
    rows = {word: row for row, word in enumerate(words)}
    blended = vectors.copy()
    for word in rows.keys() - set(encoder_words()):
        readings = wordnet_forms().get(word, [])
        likeliest = max(readings, key=lambda reading: (reading.count, reading.senses), default=None)
        if likeliest and likeliest.lemma in rows:
            blended[rows[word]] += 3 * vectors[rows[likeliest.lemma]]
    return blended


def reduce(vectors: np.ndarray) -> np.ndarray:
    """Principal components, half whitened so that the broadest few do not rule every cosine."""
    centred = unit(vectors) - unit(vectors).mean(axis=0)
    variances, axes = np.linalg.eigh(np.cov(centred.T))
    return unit(centred @ (axes / variances.clip(1e-12) ** 0.25)[:, ::-1][:, :DIMENSIONS])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_DIR", help="holds streams/ and pairs/")
    shares = word_shares(parser.parse_args().data)
    words = choose_words(shares)
    share = np.clip([shares[word] for word in words], RAREST, COMMONEST)
    np.savez(
        PATH,
        words=np.frombuffer("\n".join(words).encode(), np.uint8),
        table=np.round(reduce(lean_on_lemmas(words, unit(embed(words)))) * 127).astype(np.int8),
        rarity=(np.log(COMMONEST / share) / np.log(COMMONEST / RAREST)).astype(np.float16),
    )


if __name__ == "__main__":
    main()
