"""A language's phrases and cues, and a user's own names, as tables for the kernels."""

import functools
from collections.abc import Iterator

import numpy as np

from stream_pefhc.text import cues, kinds, packing, wordlists
from stream_pefhc.text.aliases import Aliases
from stream_pefhc.text.english import load_english
from stream_pefhc.text.foreign import load_foreign
from stream_pefhc.text.frequencies import load_frequencies
from stream_pefhc.text.phrase_kernels import AS_TAG, PHRASE_BITS, PHRASE_FACTOR, UNFINISHED, Grammar
from stream_pefhc.text.sentences import TOKEN, Array
from stream_pefhc.text.spelling import hash_of
from stream_pefhc.text.vocabulary import Vocabulary, load_vocabulary
from stream_pefhc.text.wordlists import ENGLISH, hash_table

_JOINTS = {hash_of("-"), hash_of(".")}
_NAME_RARITY = 210


class _Phrases:
    def __init__(self, vocabulary: Vocabulary, readings: list[bytes]) -> None:
        self._vocabulary = vocabulary
        self.readings = readings
        self.table: dict[int, int] = {}

    def add(self, phrase: str, token: bytes) -> None:
        """The phrase's words match in any inflection, and with or without hyphens."""
        packed = b"".join([self._vocabulary[chunk] for chunk in phrase.split()])
        key = AS_TAG * (phrase[0] in "#@$")
        words = [word for word in packing.identities(packed) if word not in _JOINTS]
        for at, word in enumerate(words):
            key = (key * (PHRASE_FACTOR if at else 1) + word) & PHRASE_BITS
            self.table.setdefault(key, UNFINISHED)
        if words:
            self.readings.append(token)
            self.table[key] = len(self.readings)


def _listed_phrases(vocabulary: Vocabulary) -> Iterator[tuple[str, str]]:
    """Each phrase, and the word that it is read as.

    Any listed word of several tokens is one too: "dix-sept", "por_ciento" and 上涨.
    """
    language = vocabulary.language
    if language.code != ENGLISH:
        for word in (*language.kinds, *sorted(load_foreign(language.code).thesaurus)):
            if "_" in word or len(vocabulary.written(word)) > 1:
                yield word.replace("_", " "), word
    yield from language.phrases.items()


def _second_readings() -> list[bytes]:
    english = load_english()
    readings = wordlists.pairs(english.language.rules["second readings"])
    tokens = np.frombuffer(bytearray().join(english.word(word, 0, 0) for word in readings), TOKEN)
    tokens["kind"] = [getattr(kinds, kind) for kind in readings.values()]
    return [token.tobytes() for token in tokens]


def _cues(vocabulary: Vocabulary) -> Array:
    table: dict[int, int] = {}
    for cue, words in wordlists.words("cues", vocabulary.language.code).items():
        for identity in packing.identities(b"".join(map(vocabulary.word, words))):
            table[identity] = table.get(identity, 0) | getattr(cues, cue)
    return hash_table(table)


@functools.lru_cache(maxsize=128)
def load_grammar(code: str, aliases: Aliases) -> Grammar:
    vocabulary, frequencies = load_vocabulary(code), load_frequencies()
    phrases = _Phrases(vocabulary, _second_readings())
    for phrase, word in _listed_phrases(vocabulary):
        phrases.add(phrase, vocabulary.word(word))
    for names in aliases.names:
        letters = "".join(filter(str.isalnum, names[0])).encode("utf-16-le")[::2]
        token = packing.content_word(letters, names[0], kinds.PROPER, _NAME_RARITY, 0, 0)
        for name in names:
            phrases.add(name, token)
    return Grammar(
        hash_table(phrases.table),
        np.frombuffer(bytearray().join(phrases.readings), TOKEN),
        _cues(vocabulary),
        code != ENGLISH,
        frequencies.codes.index(frequencies.language_for("CJK", code)),
    )
