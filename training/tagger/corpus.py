"""The tagger's training sentences. Each word carries the set of tags that it may have."""

import lzma
import random
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import conllu
import regex

from stream_pefhc.text import sentences as tags
from stream_pefhc.text.tagger import shape_of
from stream_pefhc.text.tagger_kernels import TAGS
from training.tagger.grammar import Grammar
from training.vectors.word_sources import WORD, semcor_counts, texts_by_topic, wordnet_forms

LONGEST = 48
ANY = (1 << TAGS) - 1
OTHER, NOUN, NAME, VERB, AUX, ADJECTIVE, ADVERB, ADPOSITION, NUMBER, FUNCTION, MARK = (
    1 << tag for tag in range(tags.MARK + 1)
)
_UNIVERSAL = {
    **{"NOUN": NOUN, "PROPN": NAME, "VERB": VERB, "AUX": AUX, "ADJ": ADJECTIVE, "ADV": ADVERB},
    **{"ADP": ADPOSITION, "NUM": NUMBER, "PUNCT": MARK, "SYM": MARK, "X": OTHER, "INTJ": OTHER},
    **dict.fromkeys(["DET", "PRON", "PART", "CCONJ", "SCONJ"], FUNCTION),
}
_BY_SHAPE = {
    **{"link": OTHER, "mention": NAME, "hashtag": NOUN, "ticker": NAME, "foreign": OTHER},
    **{"number": NUMBER, "year": NUMBER, "symbol": MARK},
}
_TOKEN = regex.compile(
    r"https?:\S*|[@#]\w+|\d+(?:[.,:]\d+)+|(?:\p{L}\.){2,}|\w+(?=n't\b)|n't\b|(?<=\w)'(?:s|re|ve|ll|d|m)\b|\w+|\.+|\S",
    regex.IGNORECASE,
)


class Example(NamedTuple):
    words: list[str]
    allowed: list[int]
    """A bit for each tag."""


def _as_analysed(pairs: Iterable[tuple[str, int]]) -> Iterator[tuple[str, int]]:
    """The analyser reads "U.S." as "us", and "Inc." as two tokens."""
    for word, allowed in pairs:
        if regex.fullmatch(r"\p{L}(\.\p{L})+\.?", word):
            yield word.lower().replace(".", ""), allowed
        elif regex.fullmatch(r"\p{L}+\.", word):
            yield from ((word.lower()[:-1], allowed), (".", MARK))
        else:
            yield word.lower(), allowed


def _example(pairs: Iterable[tuple[str, int]]) -> Example:
    lowered = [*_as_analysed(pairs)][:LONGEST]
    return Example(
        [word for word, _ in lowered],
        [_BY_SHAPE.get(shape_of(word), allowed) for word, allowed in lowered],
    )


def treebank(path: Path) -> list[conllu.TokenList]:
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        return [s.filter(id=lambda id: isinstance(id, int)) for s in conllu.parse_incr(lines)]


def _allowed(token: conllu.Token) -> int:
    """Departs from the treebank for "be", which names no event, and "the United States"."""
    if token["lemma"] == "be":
        return AUX
    if token["xpos"] in ("NNP", "NNPS") and token["upos"] in ("ADJ", "VERB"):
        return NAME
    return _UNIVERSAL[token["upos"]]


def as_written(sentence: conllu.TokenList) -> Example:
    return _example((token["form"], _allowed(token)) for token in sentence)


def as_headline(sentence: conllu.TokenList, grammar: Grammar) -> Example:
    """Without articles, "be" and the full stop, and in the present tense."""
    singular = {
        token["head"]
        for token in sentence
        if token["deprel"] == "nsubj" and token["xpos"] in ("NN", "NNP")
    }
    pairs = []
    for token in sentence:
        form, lemma = token["form"], token["lemma"].lower()
        if token["xpos"] == "VBD" and token["upos"] == "VERB":
            form = grammar.inflect(lemma, "s" if token["id"] in singular else "")
        if lemma not in ("a", "the", "be", "."):
            pairs.append((form, _allowed(token)))
    return _example(pairs)


def marked(line: str) -> Example:
    """Reads the notation of training/tagger/sentences.txt."""
    return _example(
        (word[1:], VERB)
        if word[0] == "+" and len(word) > 1
        else (word, NAME if word[0].isupper() else ANY & ~VERB & ~NAME)
        for word in line.split()
    )


def _by_capitals(words: list[str], careful: bool) -> Iterator[int]:
    """What capitals tell of names, if the text is in sentence case. Careless writers omit them."""
    plain = [w for w in words[1:] if len(w) > 3 and w.lower() in wordnet_forms()]
    telling = sum(word.islower() for word in plain) >= max(2, 0.6 * len(plain))
    for before, word in zip([".", *words], words, strict=False):
        if telling and word.islower() and careful:
            yield ANY & ~NAME
        elif telling and word.istitle() and len(word) > 2 and careful and before[-1].isalnum():
            adjective = any(r.pos == "a" for r in wordnet_forms().get(word.lower(), []))
            yield NAME | FUNCTION | (ADJECTIVE if adjective and word[-1] in "nhei" else 0)
        else:
            yield ANY


def unlabelled(data: Path, chance: random.Random) -> dict[str, list[Example]]:
    """The distinct texts of each source, with the tweets that are not in English set apart."""
    found = {source: {} for source in ("news", "sts-headlines", "tweets", "paws", "foreign")}
    for source, _, text in texts_by_topic(data):
        words = _TOKEN.findall(text.replace("’", "'"))
        plain = [word.lower() for word in words if word.isalpha() and len(word) > 1]
        english = sum(word in semcor_counts() for word in plain) / max(len(plain), 1)
        if source == "tweets" and english < 0.6:
            if english > 0.25 or len(plain) < 6:
                continue
            source, allowed = "foreign", [OTHER if w.islower() else OTHER | NAME for w in words]
        else:
            allowed = _by_capitals(words, careful=source != "tweets")
        key = tuple(filter(WORD.fullmatch, plain))[:8]
        found[source].setdefault(key, _example(zip(words, allowed, strict=True)))
    return {source: chance.sample([*texts.values()], len(texts)) for source, texts in found.items()}
