"""From texts to sentences of self-contained tokens (section 4.2 of the paper)."""

import functools
from collections.abc import Sequence
from typing import Literal

import numpy as np

from stream_pefhc.text import cues, kinds, wordlists
from stream_pefhc.text.cleaning import MAX_CHARACTERS, clean, normalise, repeat_key, short_key
from stream_pefhc.text.lexicon import load_lexicon
from stream_pefhc.text.senses import lesk_senses
from stream_pefhc.text.sentence_kernels import (
    PHRASE_BITS,
    PHRASE_FACTOR,
    UNFINISHED,
    finish,
    give_senses,
)
from stream_pefhc.text.sentences import TOKEN, VERB, Array, Sentences
from stream_pefhc.text.tagger import load_tagger
from stream_pefhc.text.token_kernels import heads
from stream_pefhc.text.vocabulary import Vocabulary
from stream_pefhc.text.wordlists import hash_table


def identities(packed: bytes) -> list[int]:
    """`token_kernels.identity` of each packed token."""
    fields = memoryview(packed).cast("I")
    return [stem or tail for tail, stem in zip(fields[2::8], fields[3::8], strict=True)]


@functools.cache
def load_vocabulary() -> Vocabulary:
    return Vocabulary()


@functools.cache
def _phrases() -> tuple[Array, Array]:
    """The table of phrases, and the tokens that it and the second readings point to."""
    vocabulary = load_vocabulary()
    readings = [("may", kinds.MONTH), ("might", kinds.MAYBE), ("a_", kinds.CODE)]
    readings += [
        ("w_h_o", kinds.PROPER),
        ("prime_minister", kinds.WORD),
        ("one", kinds.COUNT),
        ("der", kinds.FOREIGN),
    ]
    words = [word for word, _ in readings]
    table: dict[int, int] = {}
    for phrase, word in vocabulary.phrases.items():
        key = 0
        for identity in identities(b"".join(vocabulary[chunk] for chunk in phrase.split())):
            key = (key * PHRASE_FACTOR + identity) & PHRASE_BITS
            table.setdefault(key, UNFINISHED)
        words.append(word)
        table[key] = len(words)
    special = np.frombuffer(bytearray().join(map(vocabulary.word, words)), TOKEN)
    special["kind"][: len(readings)] = [kind for _, kind in readings]
    return hash_table(table), special


@functools.cache
def _cues() -> Array:
    table: dict[int, int] = {}
    for cue, listed in wordlists.fields("cues").items():
        for head in heads(" ".join(listed).replace("_", "")):
            table[head] = table.get(head, 0) | getattr(cues, cue)
    return hash_table(table)


class Analyser:
    """Wholly blind to letter case, so a headline in capitals reads like one in lower case."""

    def __init__(self, senses: Literal["first", "lesk"] = "first") -> None:
        self._senses = senses
        self._lexicon = load_lexicon()
        self._tagger = load_tagger()
        self._vocabulary = load_vocabulary()
        self._phrases = _phrases()

    def analyse(self, texts: Sequence[str]) -> Sentences:
        return self._analyse(texts, [clean(text) for text in texts])[0]

    def words(self, text: str) -> list[str]:
        """How each token of the text was written."""
        return self.analyse_with_words([text])[1][0][:]

    def analyse_with_words(self, texts: Sequence[str]) -> tuple[Sentences, list["Words"]]:
        cleaned = [clean(text) for text in texts]
        sentences, spans, raw_starts = self._analyse(texts, cleaned)
        starts = sentences.starts.tolist()
        return sentences, [
            Words(text, cleaned[at], spans[starts[at] : starts[at + 1]] - raw_starts[at])
            for at, text in enumerate(texts)
        ]

    def _analyse(self, texts: Sequence[str], cleaned: list[str]) -> tuple[Sentences, Array, Array]:
        look_up, join = self._vocabulary.__getitem__, b"".join
        packed = [join(map(look_up, text.split())) for text in cleaned]
        tokens = np.frombuffer(bytearray().join(packed), TOKEN)
        raw_starts = np.zeros(len(texts) + 1, np.int64)
        np.cumsum([len(each) // TOKEN.itemsize for each in packed], out=raw_starts[1:])
        tokens["tag"] = self._tagger.tag(tokens["sense"].copy(), raw_starts)
        starts = raw_starts.copy()
        spans = np.arange(len(tokens), dtype=np.int32).repeat(2).reshape(-1, 2)
        short = np.empty(len(texts), np.bool_)
        finish(tokens, spans, starts, *self._phrases, _cues(), short)
        tokens = tokens[: starts[-1]]
        give_senses(tokens, self._lexicon.first_sense)
        if self._senses == "lesk":
            verbs = tokens["tag"] == VERB
            chosen = lesk_senses(self._lexicon, tokens["entry"], starts, verbs)
            tokens["sense"][verbs] = chosen[verbs]
        keys = [
            short_key(text) if is_short else repeat_key(bare)
            for text, bare, is_short in zip(texts, cleaned, short.tolist(), strict=True)
        ]
        return Sentences(tokens, starts, np.array(keys, np.uint64)), spans, raw_starts


class Words:
    """The written form of a sentence's tokens, found only when asked for."""

    def __init__(self, text: str, cleaned: str, spans: Array) -> None:
        self._text, self._cleaned, self._spans = text, cleaned, spans

    def __getitem__(self, places: slice) -> list[str]:
        return [self._written(first, last) for first, last in self._spans[places].tolist()]

    def phrase(self, first: int, last: int) -> str:
        """The text from one token to another, inclusive."""
        return self._written(self._spans[first, 0], self._spans[last, 1])

    def _written(self, first: int, last: int) -> str:
        text, bounds = self._located
        return text[bounds[first][0] : bounds[last][1]]

    @functools.cached_property
    def _located(self) -> tuple[str, list[tuple[int, int]]]:
        """The text, and where each raw token lies in it."""
        text = normalise(self._text[:MAX_CHARACTERS])
        folded = text.casefold()
        if len(folded) != len(text):
            text = folded
        vocabulary = load_vocabulary()
        bounds = []
        at = max(folded.find(self._cleaned[:20]), 0)
        for chunk in self._cleaned.split():
            plain = chunk.isascii() and chunk.isalpha()
            for written in (chunk,) if plain else [p[2] for p in vocabulary.pieces(chunk)]:
                if (found := folded.find(written, at)) >= 0:
                    at = found + len(written)
                    bounds.append((found, at))
                else:
                    bounds.append((at - len(written) * folded.endswith(written, 0, at), at))
        return text, bounds
