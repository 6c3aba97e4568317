"""Scripts, spelling variants and stems: what makes two written words one word."""

import functools
import re
import unicodedata
from collections.abc import Callable, Mapping
from zlib import crc32

import Stemmer

LATIN = "LATIN"

_ACCENTS = re.compile("[\u0300-\u036f]")
_SHORTEST_STEM = 3
_FIRST_SYLLABLE = "\uac00"  # of Korean, where one character is several letters


def hash_of(word: str) -> int:
    return crc32(word.encode()) or 1


@functools.lru_cache(maxsize=1 << 14)
def script_of(character: str) -> str:
    """The first word of a letter's name in Unicode, such as "TAMIL". All else counts as Latin."""
    if character.isascii() or not character.isalpha():
        return LATIN
    return unicodedata.name(character, LATIN).replace("-", " ").partition(" ")[0]


def without_accents(word: str) -> str:
    if word.isascii():
        return word
    return _ACCENTS.sub("", unicodedata.normalize("NFD", word)) or word


def _snowball(name: str) -> Callable[[str], str]:
    """A stemmer by its name or its language's code. Where there is none, words stay whole."""
    try:
        stem: Callable[[str], str] = Stemmer.Stemmer(name, 0).stemWord
    except KeyError:
        return str
    return stem


class Spelling:
    """One language's spelling, from its rules.txt. English has a lexicon in place of this."""

    def __init__(self, code: str, rules: Mapping[str, list[str]]) -> None:
        self._variants = {ord(pair[0]): pair[2:] for pair in rules.get("spelling", [])}
        self._snowball = _snowball(rules.get("stemmer", [code])[0])
        self._keeps_accents = rules.get("accents") == ["keep"]
        self._affixes = [
            re.compile(form.format("|".join(rules[name])))
            for name, form in (("prefix", "^(?:{})"), ("ending", "(?:{})$"))
            if name in rules
        ]

    def respelt(self, word: str) -> str:
        """With one spelling for each letter that has several."""
        return (word.translate(self._variants) or word) if self._variants else word

    def plain(self, word: str) -> str:
        """A respelt word without the accents that writers often leave out."""
        return word if self._keeps_accents or word[0] > "\u052f" else without_accents(word)

    def stem(self, word: str) -> str:
        """What the inflections of a respelt word share."""
        stem = self._snowball(word)
        for affix in self._affixes:
            stem = affix.sub("", stem, 1)
        long_enough = len(stem) >= _SHORTEST_STEM or stem >= _FIRST_SYLLABLE
        return self.plain(stem if long_enough else word)
