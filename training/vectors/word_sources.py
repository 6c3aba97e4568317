"""The words and texts that the vectors and the tagger are both built from."""

import csv
import functools
import json
import lzma
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import nltk
import numpy as np
import onnxruntime
import regex
from huggingface_hub import hf_hub_download
from nltk.corpus import wordnet
from tokenizers import CompiledTokenizer, Tokenizer
from tqdm import tqdm

ENCODER = "Xenova/all-MiniLM-L6-v2"
WORD = regex.compile(r"[a-z]+")
_SEMCOR_WORD = regex.compile(r"<wf [^>]*?pos=\"?(\w+)[^>]*>([^<]+)</wf>")


def encoder_tokenizer() -> CompiledTokenizer:
    return Tokenizer.from_file(hf_hub_download(ENCODER, "tokenizer.json")).compile()


def encoder_model() -> bytes:
    return Path(hf_hub_download(ENCODER, "onnx/model.onnx")).read_bytes()


def encode(model: bytes, pieces: list[list[int]]) -> Iterator[tuple[int, np.ndarray]]:
    """(row, a vector for each piece) for each row, batched by length so that nothing is padded."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model, options)
    by_length = defaultdict(list)
    for row, ids in enumerate(pieces):
        by_length[len(ids)].append(row)
    batches = [rows[i : i + 64] for rows in by_length.values() for i in range(0, len(rows), 64)]
    for rows in tqdm(batches, desc="encoding", disable=None):
        ids = np.array([pieces[row] for row in rows])
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        yield from zip(rows, session.run(None, inputs)[0], strict=True)


def encoder_words() -> list[str]:
    """The encoder's whole words, which its makers listed commonest first."""
    numbers = encoder_tokenizer().get_vocab()
    return [
        word for word in sorted(numbers, key=numbers.get) if len(word) > 1 and WORD.fullmatch(word)
    ]


@functools.cache
def semcor_counts() -> dict[str, Counter[str]]:
    """How often each lower-case form bears each Penn tag in SemCor's two fully tagged parts."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for path in sorted(Path(nltk.data.find("corpora/semcor")).glob("brown[12]/tagfiles/*")):
        for tag, phrase in _SEMCOR_WORD.findall(path.read_text(encoding="utf-8")):
            words = phrase.lower().split("_")
            if tag.startswith("NNP") or len(words) == 1:
                for word in words:
                    counts[word][tag] += 1
            elif tag.startswith("V"):
                counts[words[0]][tag] += 1
    return dict(counts)


def _with_s(lemma: str) -> str:
    if regex.search(r"(s|x|z|ch|sh)$", lemma):
        return lemma + "es"
    return regex.sub(r"(?<=[^aeiou])y$", "ie", lemma) + "s"


class Reading(NamedTuple):
    lemma: str
    pos: str
    """WordNet's n, v, a or r; p for a proper name."""
    ending: str
    """One of "", "s", "ed" and "ing", whatever the spelling."""
    senses: int
    count: int
    """Uses of the lemma in SemCor."""


def _irregular_forms(pos: str) -> dict[str, dict[str, str]]:
    forms = defaultdict(dict)
    with wordnet.open({"n": "noun.exc", "v": "verb.exc"}[pos]) as lines:
        for form, *lemmas in map(str.split, lines):
            ending = "s" if pos == "n" or form[-1] == "s" else "ing" if form[-3:] == "ing" else "ed"
            for lemma in lemmas:
                forms[lemma][form] = ending
    return forms


def _regular_forms(lemma: str, pos: str) -> dict[str, str]:
    if pos == "v":
        past = regex.sub(r"(?<=[^aeiou])y$", "i", lemma).removesuffix("e") + "ed"
        gerund = regex.sub(r"(?<=[^eoy])e$", "", lemma) + "ing"
        return {_with_s(lemma): "s", past: "ed", gerund: "ing"}
    countable = pos == "n" and not regex.search(r"([^su]s|ness|ing)$", lemma)
    return {_with_s(lemma): "s"} if countable else {}


@functools.cache
def wordnet_forms() -> dict[str, list[Reading]]:
    """Each form of WordNet's single words, with the ways in which it can be read."""
    with wordnet.open("cntlist.rev") as lines:
        uses = {key: int(count) for key, _, count in map(str.split, lines)}
    senses, counts = Counter(), Counter()
    for synset in wordnet.all_synsets():
        for lemma in synset.lemmas():
            word, pos = lemma.name().lower(), synset.pos().replace("s", "a")
            if WORD.fullmatch(word):
                key = word, "p" if pos == "n" and word != lemma.name() else pos
                senses[key] += 1
                counts[key] += uses.get(lemma.key(), 0)
    irregular = {pos: _irregular_forms(pos) for pos in "nv"}
    forms = defaultdict(list)
    for key in sorted(senses):
        lemma, pos = key
        known = irregular.get(pos, {}).get(lemma, {})
        regular = {f: end for f, end in _regular_forms(*key).items() if end not in known.values()}
        for form, ending in {**regular, **known, lemma: ""}.items():
            if WORD.fullmatch(form):
                forms[form].append(Reading(lemma, pos, ending, senses[key], counts[key]))
    return dict(forms)


def texts_by_topic(data: Path) -> Iterator[tuple[str, str, str]]:
    """(source, topic, text) of the unlabelled texts that weights may be fitted on.

    A few stories and events fill the streams, so a word is best counted once for each topic.
    """
    with (data / "streams/news.csv").open(encoding="utf-8", newline="") as table:
        for row in csv.DictReader(table):
            yield "news", row["STORY"], row["TITLE"]
    with lzma.open(data / "streams/tweets.jsonl.xz") as lines:
        for tweet in map(json.loads, lines):
            yield "tweets", str(tweet["time"] // 86400), tweet["text"]
    for source in ("sts-headlines", "paws"):
        rows = (data / f"pairs/{source}.train.tsv").read_text(encoding="utf-8").split("\n")[1:-1]
        for number, row in enumerate(rows):
            for text in row.split("\t")[1:]:
                yield source, str(number), text
