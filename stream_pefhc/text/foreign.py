"""Reading a word of a language that has no lexicon, with its stemmer and its frequencies."""

import functools
import re

from stream_pefhc.text import kinds, packing, wordlists
from stream_pefhc.text.english import load_english
from stream_pefhc.text.frequencies import load_frequencies
from stream_pefhc.text.kinds import PROPER, RAREST, SCRIPT
from stream_pefhc.text.language import load_language
from stream_pefhc.text.spelling import LATIN, script_of

# A listed word of these kinds stands for its inflections too, if its stem is long enough not to
# be that of another word as well. In French, "franc" has the stem of "France".
_INFLECTING = kinds.ORDINARY_WORDS | kinds.set_of(
    kinds.MONTH, kinds.WEEKDAY, kinds.UNIT, kinds.SCALE, kinds.PERCENT_SIGN
)
_TELLING_STEM, _TELLING_LATIN_STEM = 4, 5
_LONGEST_NAME = 8
_NAME_MARGIN = 35  # a name may be this much rarer in English, which is a factor of six
_LISTED_RARITY = 150
_GLYPH_RARITY = 100


class ForeignReader:
    def __init__(self, code: str) -> None:
        self.language = language = load_language(code)
        self._spelling = spelling = language.spelling
        self._english = load_english()
        self._rarity = load_frequencies().rarities(code)
        self._is_counted = code in load_frequencies().counted
        doubtful = "|".join(language.rules.get("doubtful prefix", []))
        self._doubtful_prefix = re.compile(f"(?:{doubtful})(?=...)") if doubtful else None
        self.thesaurus = {
            word
            for _, line in wordlists.lines("thesaurus", code)
            for word in line.removeprefix("<>").replace("|", " ").split()
        }
        self._variants: dict[str, str] = {}
        self._inflected: dict[str, str] = {}
        for word in language.kinds:
            respelt = spelling.respelt(word)
            if not language.is_a(word, kinds.set_of(kinds.FOREIGN)):
                self._variants[spelling.plain(respelt) if len(word) > 3 else respelt] = word
            kind, is_latin = language.kinds[word], script_of(word[0]) == LATIN
            if language.is_a(word, _INFLECTING) or (kind == kinds.CURRENCY and not is_latin):
                stem = spelling.stem(respelt)
                shortest = _TELLING_LATIN_STEM if is_latin and kind != kinds.UNIT else _TELLING_STEM
                if len(stem) >= shortest:
                    self._inflected[stem] = word

    def word(self, word: str, code: int, marks: int) -> bytes:
        language, spelling = self.language, self._spelling
        word = language.aliases.get(word, word)
        respelt = spelling.respelt(word)
        plain = spelling.plain(respelt)
        stem, rarity = self._stem(respelt)
        if word not in language.kinds:
            word = self._variants.get(plain) or self._inflected.get(stem, word)
        kind = language.kinds.get(word, SCRIPT)
        if word in language.values:
            return packing.spelt_number(language.values[word], kind, code, marks)
        if word in language.translations:
            return self._english.word(language.translations[word], code, marks)
        if not kinds.CONTENT >> kind & 1:
            return packing.function_word(word, kind, code, marks)
        is_listed = word in language.kinds or word in self.thesaurus
        if script_of(word[0]) == LATIN and not is_listed:
            if len(plain) == 1 or not plain.replace("'", "").isalpha():
                return self._english.word(plain, code, marks)
            # A stemmer would make one name of Mario and Maria, so what may be a name stays whole.
            in_english = self._english.rarity_as_name(plain)
            if in_english is not None and in_english <= (rarity or RAREST) + _NAME_MARGIN:
                stem, kind, rarity = plain, PROPER, max(rarity, in_english - _NAME_MARGIN)
            elif not rarity and len(plain) <= _LONGEST_NAME:
                stem = plain
        if len(plain) - len(stem) > 1:
            marks |= kinds.INFLECTED
        rarity = rarity or (_LISTED_RARITY if is_listed else self._rarity_of_unknown(word))
        letters = stem.replace("_", "").encode("utf-16-le")[::2]
        return packing.content_word(letters, stem, kind, rarity, code, marks)

    def glyph(self, glyph: str, code: int, marks: int) -> bytes:
        """A character of a script without spaces. A kernel later pairs it with the next."""
        glyph = self._spelling.respelt(glyph)
        if glyph in self.language.kinds or glyph in self.thesaurus:
            return self.word(glyph, code, marks)
        rarity = self._rarity(glyph) or (RAREST if self._is_counted else _GLYPH_RARITY)
        return packing.glyph(glyph, rarity, code, marks)

    def _stem(self, word: str) -> tuple[str, int]:
        """The stem and its rarity, which is 0 if it is not known.

        Letters that may be a prefix are taken for one if the word is commoner without them.
        """
        stem = self._spelling.stem(word)
        rarity = self._rarity(stem)
        if self._doubtful_prefix and (prefix := self._doubtful_prefix.match(word)):
            shorter = self._spelling.stem(word[prefix.end() :])
            if 0 < (its_rarity := self._rarity(shorter)) < (rarity or RAREST):
                return shorter, its_rarity
        return stem, rarity

    def _rarity_of_unknown(self, word: str) -> int:
        """In a language without frequencies, length stands in for rarity."""
        return RAREST if self._is_counted else min(60 + 25 * len(word), 190)


@functools.cache
def load_foreign(code: str) -> ForeignReader:
    return ForeignReader(code)
