"""Reading an English word, with the lexicon and the vectors."""

import functools

from stream_pefhc.text import kinds, packing, wordlists
from stream_pefhc.text.kinds import CODE, INFLECTED, PARTICIPLE, PROPER, RAREST, UNKNOWN, WORD
from stream_pefhc.text.language import load_language
from stream_pefhc.text.lexicon import load_lexicon
from stream_pefhc.text.lexicon_kernels import AS_NOUN, AS_VERB
from stream_pefhc.text.spelling import without_accents
from stream_pefhc.text.vectors import load_vectors

_WORDED = kinds.CONTENT & ~kinds.NUMBERS


class EnglishReader:
    """It also reads what belongs to no language, such as "G20", "%" and "€"."""

    def __init__(self) -> None:
        self.language = language = load_language(wordlists.ENGLISH)
        self._kinds, self._values, self._aliases = language.kinds, language.values, language.aliases
        self._lexicon = lexicon = load_lexicon()
        self._entry = lexicon.entry
        self._lemma, self._counts = lexicon.lemma.data, lexicon.counts.data
        self._base, self._proper = lexicon.base.data, lexicon.proper.data
        vectors = load_vectors()
        self._row = vectors.row
        self._rarity = (vectors.rarity * RAREST).astype("u1").data
        self._american = wordlists.pairs(language.rules["american"])

    def word(self, word: str, code: int, marks: int) -> bytes:
        word = self._aliases.get(word, word)
        kind = self._kinds.get(word, -1)
        if word in self._values:
            return packing.spelt_number(self._values[word], kind, code, marks)
        if kind >= 0 and not kinds.CONTENT >> kind & 1:
            return packing.function_word(word, kind, code, marks)
        if not word.isascii():
            word = without_accents(word)
        letters, lemma = word, word
        if "_" in word:
            letters, entry = word.replace("_", ""), self._entry(word.replace("_", " "))
        else:
            entry = self._entry(word)
        if entry >= 0 and (kind < 0 or kinds.ORDINARY_WORDS >> kind & 1):
            root, forms = self._root(word, entry)
            marks |= forms
            if root != entry:
                lemma = self._lexicon.word(root)
                lemma = self._aliases.get(lemma, lemma)
            if not self._proper[entry]:
                lemma = self._american.get(lemma, lemma)
            if kind < 0 and lemma in self._kinds and _WORDED >> self._kinds[lemma] & 1:
                kind = self._kinds[lemma]
        if kind < 0:
            if len(word) == 1 or not letters.isalpha():
                kind = CODE
            else:
                kind = UNKNOWN if entry < 0 else PROPER if self._proper[entry] else WORD
        vector = self._row(word)
        rarity = self._rarity[vector] if vector >= 0 else RAREST
        return packing.content_word(
            letters.encode(), lemma, kind, rarity, code, marks, entry, vector
        )

    def rarity_as_name(self, word: str) -> int | None:
        """How rare the word is in English, if English knows it as a name and as nothing else."""
        if (vector := self._row(word)) < 0:
            return None
        entry = self._entry(word)
        return self._rarity[vector] if entry < 0 or self._proper[entry] else None

    def _root(self, word: str, entry: int) -> tuple[int, int]:
        """The lemma that gives the stem, and the marks of a verb's form."""
        verb, base = self._lemma[entry, AS_VERB], self._base[entry]
        if verb < 0 or verb == entry:
            return base, 0
        marks = INFLECTED if word.endswith(("s", "ing")) else INFLECTED | PARTICIPLE
        often_a_verb = 4 * self._counts[entry, AS_VERB] >= self._counts[entry, AS_NOUN]
        return verb if often_a_verb or (word[-1] == "s" and word != "lives") else base, marks


@functools.cache
def load_english() -> EnglishReader:
    return EnglishReader()
