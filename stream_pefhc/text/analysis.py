"""From texts to sentences of self-contained tokens (section 4.2 of the paper)."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from stream_pefhc.compiled import expect
from stream_pefhc.text.aliases import NO_ALIASES, Aliases
from stream_pefhc.text.cleaning import clean, leading_mentions, repeat_key, short_key
from stream_pefhc.text.frequencies import load_frequencies
from stream_pefhc.text.grammar import load_grammar
from stream_pefhc.text.lexicon import load_lexicon
from stream_pefhc.text.packing import identities
from stream_pefhc.text.senses import lesk_senses
from stream_pefhc.text.sentence_kernels import finish, give_senses
from stream_pefhc.text.sentences import TOKEN, VERB, Array, Sentences
from stream_pefhc.text.tagger import load_tagger
from stream_pefhc.text.vocabulary import load_vocabulary
from stream_pefhc.text.wordlists import ENGLISH
from stream_pefhc.text.words import Words

__all__ = ["Analyser", "Words", "identities", "load_vocabulary"]

Extras = Sequence[str | None] | None
"""One more thing that is known of each text, if anything is."""


class _Reading(NamedTuple):
    """The tokens of some texts, and what else was found in reading them."""

    tokens: Array
    spans: Array
    """By token: the first and last raw token behind it, counted from its text's start."""
    sizes: Array
    mentions: Array
    """By text: how many mentions were dropped from its start."""
    short: Array


class Analyser:
    """A headline in capitals has the same tokens as one in lower case."""

    def __init__(
        self, senses: Literal["first", "lesk"] = "first", aliases: Aliases = NO_ALIASES
    ) -> None:
        self._senses = senses
        self.aliases = aliases
        self._lexicon = load_lexicon()
        self._tagger = load_tagger()
        self._frequencies = load_frequencies()

    def analyse(
        self, texts: Sequence[str], sources: Extras = None, links: Extras = None
    ) -> Sentences:
        """A source is the name of a text's publisher, and a link is where its record points."""
        cleaned = _cleaned(texts, sources)
        return self._analyse(texts, cleaned, links, self._frequencies.guess(cleaned))[0]

    def analyse_with_words(
        self, texts: Sequence[str], sources: Extras = None, links: Extras = None
    ) -> tuple[Sentences, list[Words]]:
        cleaned = _cleaned(texts, sources)
        languages = self._frequencies.guess(cleaned)
        sentences, spans = self._analyse(texts, cleaned, links, languages)
        starts, codes = sentences.starts.tolist(), self._frequencies.codes
        return sentences, [
            Words(texts[at], cleaned[at], codes[language], spans[starts[at] : starts[at + 1]])
            for at, language in enumerate(languages.tolist())
        ]

    def words(self, text: str) -> list[str]:
        """How each token of the text was written."""
        return self.analyse_with_words([text])[1][0][:]

    def _analyse(
        self, texts: Sequence[str], cleaned: list[str], links: Extras, languages: Array
    ) -> tuple[Sentences, Array]:
        tokens, spans, sizes, mentions, short = self._read_all(texts, cleaned, languages)
        starts = _starts(sizes)
        give_senses(tokens, self._lexicon.first_sense)
        if self._senses == "lesk":
            verbs = tokens["tag"] == VERB
            chosen = lesk_senses(self._lexicon, tokens["entry"], starts, verbs)
            tokens["sense"][verbs] = chosen[verbs]
        keys = np.array(list(map(repeat_key, cleaned)), np.uint64)
        for at in np.flatnonzero(mentions).tolist():
            keys[at] = repeat_key(cleaned[at].split(" ", mentions[at])[-1])
        for at in np.flatnonzero(short).tolist():
            keys[at] = short_key(texts[at], links[at] if links else None)
        return Sentences(tokens, starts, keys), spans

    def _read_all(self, texts: Sequence[str], cleaned: list[str], languages: Array) -> _Reading:
        """Reads the texts of each language together, and puts them back in their order."""
        codes, found = self._frequencies.codes, set(languages.tolist())
        if len(found) <= 1:
            return self._read(texts, cleaned, codes[found.pop()] if found else ENGLISH)
        groups = {codes[each]: np.flatnonzero(languages == each).tolist() for each in found}
        parts = [
            self._read([texts[at] for at in group], [cleaned[at] for at in group], code)
            for code, group in groups.items()
        ]
        # Numpy copies raw bytes far faster than it does records with fields.
        raw = np.concatenate([part.tokens.view(f"V{TOKEN.itemsize}") for part in parts])
        spans, sizes, mentions, short = map(np.concatenate, [*zip(*parts, strict=True)][1:])
        order = np.argsort(np.concatenate([*groups.values()]))
        moves = _starts(sizes)[order] - _starts(sizes[order])[:-1]
        rows = np.arange(len(raw)) + moves.repeat(sizes[order])
        tokens = raw.take(rows).view(TOKEN)
        return _Reading(tokens, spans.take(rows, 0), sizes[order], mentions[order], short[order])

    def _read(self, texts: Sequence[str], cleaned: list[str], code: str) -> _Reading:
        look_up, join = load_vocabulary(code).__getitem__, b"".join
        packed = [join(map(look_up, text.split())) for text in cleaned]
        tokens = np.frombuffer(bytearray().join(packed), TOKEN)
        starts = _starts(np.fromiter(map(len, packed), np.int64) // TOKEN.itemsize)
        if code == ENGLISH:
            tokens["tag"] = self._tagger.tag(tokens["sense"].copy(), starts)
        mentions = np.zeros(len(texts), np.int64)
        for at in [at for at, text in enumerate(cleaned) if "@" in text]:
            mentions[at] = leading_mentions(texts[at], cleaned[at])
        spans, short = np.empty((len(tokens), 2), np.int32), np.empty(len(texts), np.bool_)
        grammar = load_grammar(code, self.aliases)
        finish(tokens, spans, starts, grammar, self._frequencies.table, mentions, short)
        end = starts[-1]
        return _Reading(tokens[:end], spans[:end], starts[1:] - starts[:-1], mentions, short)


def _cleaned(texts: Sequence[str], sources: Extras) -> list[str]:
    expect(len(texts))
    return list(map(clean, texts, sources) if sources else map(clean, texts))


def _starts(sizes: Array) -> Array:
    starts = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=starts[1:])
    return starts
