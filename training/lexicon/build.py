"""Build stream_pefhc/data/lexicon.npz from WordNet 3.0.

Needs NLTK's `wordnet`, `wordnet_ic` and `stopwords`. Run: python -m training.lexicon.build
"""

import re
import sys
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from nltk.corpus import stopwords, wordnet, wordnet_ic
from nltk.corpus.reader.wordnet import Lemma, Synset, information_content
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from stream_pefhc.text.lexicon import PATH
from stream_pefhc.text.sentences import Array

PARTS = "nvar"
SLOTS = 1 << 19
CONCEPT_SCORE = 0.2
UNSEEN = 1e6  # stands for the infinite content that NLTK gives 59 verbs missing from the counts

Key = tuple[str, str]
"""A lemma's spelling and part of speech."""


def part(synset: Synset) -> str:
    return str(synset.pos()).replace("s", "a")


def spelling(lemma: Lemma) -> str:
    return str(lemma.name()).lower().replace("_", " ")


def ragged(name: str, lists: Sequence[Iterable[int]]) -> dict[str, Array]:
    """Lengths are stored in place of offsets because they compress far better."""
    lists = [list(values) for values in lists]
    return {
        f"{name}_lengths": np.array([len(values) for values in lists], np.uint8),
        name: np.array([value for values in lists for value in values], np.int32),
    }


def lines(texts: Iterable[str]) -> Array:
    return np.frombuffer("".join(f"{text}\n" for text in texts).encode("ascii"), np.uint8)


def regular_forms(word: str, pos: str) -> Iterator[str]:
    """Doubled consonants and irregular forms come from WordNet's own exception lists."""
    soft = re.sub(r"(?<=[^aeiou])y$", "i", word)
    if pos in "nv":
        yield soft + "es" if soft != word or re.search("([sxz]|[cs]h)$", word) else word + "s"
        if word.endswith("o"):
            yield word + "es"
    if pos == "n" and word.endswith("man"):
        yield word[:-2] + "en"
    if pos == "v":
        yield soft.removesuffix("e") + "ed"
        yield re.sub(r"(?<=[^eoy])e$", "", word) + "ing"
    if pos == "a":
        yield soft.removesuffix("e") + "er"
        yield soft.removesuffix("e") + "est"


def undoubled(word: str, form: str) -> bool:
    """A short word doubles its consonant, so "fined" comes from "fine" rather than from "fin"."""
    short = re.fullmatch("(?:[^aeiou]|qu)*[aeiouy][^aeiouwxy]", word)
    return bool(short) and form.removeprefix(word) in ("ed", "ing", "er", "est")


def read_lemmas(synsets: Sequence[Synset]) -> dict[Key, list[Lemma]]:
    """Senses in WordNet's order. A phrase is kept if it is a verb or has a one-word synonym."""
    keys = {
        (spelling(lemma), part(synset))
        for synset in synsets
        if part(synset) == "v" or any("_" not in name for name in synset.lemma_names())
        for lemma in synset.lemmas()
    }
    lemmas = {}
    for word, pos in sorted(keys):
        by_synset: dict[Synset, Lemma] = {}  # "Earth" and "earth" are one sense
        for lemma in wordnet.lemmas(word.replace(" ", "_"), pos):
            by_synset.setdefault(lemma.synset(), lemma)
        lemmas[word, pos] = list(by_synset.values())
    return lemmas


def read_forms(lemmas: dict[Key, list[Lemma]], counts: dict[Key, int]) -> dict[Key, str]:
    """Each form's lemma: the most frequent of those that NLTK's morphy accepts for it."""
    options: dict[Key, list[str]] = defaultdict(list, {key: [key[0]] for key in lemmas})
    for (word, pos), senses in lemmas.items():
        unique = all(sense.synset().instance_hypernyms() for sense in senses)
        ungraded = pos == "a" and (len(word) > 7 or counts[word, pos] < 3)
        if " " in word or len(word) < 2 or unique or ungraded:
            continue
        for form in regular_forms(word, pos):
            if word in wordnet._morphy(form, pos):
                options[form, pos].append(word)
    for pos in PARTS:
        for form, words in wordnet._exception_map[pos].items():
            for word in words:
                if (word, pos) in lemmas:
                    options[form.replace("_", " "), pos].append(word)
    return {
        (form, pos): max(words, key=lambda word: (not undoubled(word, form), counts[word, pos]))
        for (form, pos), words in options.items()
    }


def hash_table(words: Sequence[str]) -> Array:
    slots = np.full(SLOTS, -1, np.int32)
    for row, word in enumerate(words):
        slot = zlib.crc32(word.encode()) % SLOTS
        while slots[slot] >= 0:
            slot = (slot + 1) % SLOTS
        slots[slot] = row
    return slots


def families(lemmas: dict[Key, list[Lemma]], rows: dict[str, int]) -> Array:
    """Only links between words that start alike count, or a family would hold half the language.

    A name and its adjective (France, French) are linked whatever their spelling.
    """
    links = [
        (rows[word], rows[spelling(other)])
        for (word, _), senses in lemmas.items()
        for sense in senses
        for other in sense.derivationally_related_forms() + sense.pertainyms()
        if spelling(other) in rows
        and (
            spelling(other)[:3] == word[:3]
            or (sense is senses[0] and other.synset().instance_hypernyms() and sense.pertainyms())
        )
    ]
    graph = coo_array((np.ones(len(links)), tuple(np.array(links).T)), shape=(len(rows),) * 2)
    labels = connected_components(graph, directed=False)[1]
    return np.unique(labels, return_index=True)[1][labels].astype(np.int32)


def word_arrays(synsets: Sequence[Synset], ids: dict[Synset, int]) -> dict[str, Array]:
    lemmas = read_lemmas(synsets)
    with wordnet.open("cntlist.rev") as file:
        tagged = Counter({key: int(count) for key, _, count in map(str.split, file)})
    # cntlist.rev marks the position of a satellite's head, as in "(p)"; sense keys do not.
    tagged = Counter({re.sub(r"\(\w+\)", "", key): count for key, count in tagged.items()})
    counts = {key: sum(tagged[sense.key()] for sense in found) for key, found in lemmas.items()}
    forms = read_forms(lemmas, counts)
    words = sorted({form for form, _ in forms})
    rows = {word: row for row, word in enumerate(words)}

    lemma = np.full((len(words), 4), -1, np.int32)
    count = np.zeros((len(words), 4), np.uint16)
    for (form, pos), word in forms.items():
        lemma[rows[form], PARTS.index(pos)] = rows[word]
        count[rows[form], PARTS.index(pos)] = counts[word, pos]
    commonest = np.where(lemma >= 0, count.astype(int), -1).argmax(axis=1)
    base = lemma[np.arange(len(words)), commonest]
    senses = [
        [sense for pos in PARTS if (word, pos) in forms for sense in lemmas[forms[word, pos], pos]]
        for word in words
    ]
    antonyms = [
        {rows.get(spelling(other), -1) for sense in found for other in sense.antonyms()} - {-1}
        for found in senses
    ]

    ignored = set(stopwords.words("english"))

    def gloss(synset: Synset) -> list[int]:
        text = " ".join([synset.definition(), *synset.examples()]) if part(synset) == "v" else ""
        found = set(re.findall("[a-z]+", text.lower())) - ignored
        bases = {base[rows[word]] for word in found if word in rows}
        return sorted(row for row in bases if words[row] not in ignored)

    own = np.arange(len(words), dtype=np.int32)
    return {
        "words": lines(words),
        "slots": hash_table(words),
        # Rows that name nearby rows are stored as distances, which compress far better.
        "lemma": np.where(lemma >= 0, lemma - own[:, None], -len(words)).astype(np.int32),
        "base": base - own,
        "family": families(lemmas, rows)[base] - own,
        "counts": count,
        "proper": np.array([all(sense.name()[0].isupper() for sense in found) for found in senses]),
        **ragged("synsets", [[ids[sense.synset()] for sense in found] for found in senses]),
        **ragged("antonyms", [sorted(found) for found in antonyms]),
        **ragged("glosses", [gloss(synset) for synset in synsets]),
    }


def synset_arrays(synsets: Sequence[Synset], ids: dict[Synset, int]) -> dict[str, Array]:
    frequencies = wordnet_ic.ic("ic-semcor-add1.dat")
    information = np.minimum(
        [information_content(s, frequencies) if part(s) in "nv" else 0 for s in synsets], UNSEEN
    ).astype(np.float32)
    ancestors = [sorted(ids[a] for a in synset.common_hypernyms(synset)) for synset in synsets]
    heads = [s.similar_tos()[0] if s.pos() == "s" else s for s in synsets]
    opposites = [
        sorted({ids[other.synset()] for lemma in head.lemmas() for other in lemma.antonyms()})
        for head in heads
    ]

    # One cut through the whole taxonomy, so that a sense and its ancestors agree on the concept.
    nouns = [synset for synset in synsets if part(synset) == "n"]
    floor = information[: len(nouns)].max() - 1 / CONCEPT_SCORE
    concept = np.arange(len(synsets), dtype=np.int32)
    for index, synset in enumerate(nouns):
        near = [a for a in ancestors[index] if information[a] >= floor]
        if near and not synset.instance_hypernyms():
            concept[index] = min(near, key=lambda a: (information[a], len(ancestors[a])))

    parents = [[ids[a] for a in s.hypernyms() + s.instance_hypernyms()] for s in synsets]
    return {
        "labels": lines(synset.name() for synset in synsets),
        "part": np.array([PARTS.index(part(synset)) for synset in synsets], np.uint8),
        "information": information,
        "concept": concept,
        "head": np.array([ids[head] for head in heads], np.int32),
        **ragged("ancestors", ancestors),
        **ragged("hypernyms", [sorted(found) for found in parents]),
        **ragged("opposites", opposites),
    }


def main() -> None:
    if wordnet.get_version() != "3.0":
        sys.exit("The information content is for WordNet 3.0: install NLTK's `wordnet`.")
    synsets = [synset for pos in PARTS for synset in wordnet.all_synsets(pos)]
    ids = {synset: index for index, synset in enumerate(synsets)}
    np.savez_compressed(PATH, **word_arrays(synsets, ids), **synset_arrays(synsets, ids))
    print(f"{PATH}: {PATH.stat().st_size:,} bytes", file=sys.stderr)


if __name__ == "__main__":
    main()
