"""The lists in one language's folder. docs/languages.md describes them."""

import functools

from stream_pefhc.text import kinds, wordlists
from stream_pefhc.text.spelling import Spelling


class Language:
    """Where a list written by hand and the generated one differ, the former holds."""

    def __init__(self, code: str) -> None:
        self.code = code
        generated = wordlists.words("generated", code)
        self.rules = generated | wordlists.words("rules", code)
        self.spelling = Spelling(code, self.rules)
        self.kinds: dict[str, int] = {}
        self.values: dict[str, float] = {}
        self.translations: dict[str, str] = {}
        """Months, units and currencies are read as the English word."""
        self.aliases: dict[str, str] = {}
        self.phrases: dict[str, str] = {}
        """Several words, and the one that they are read as."""
        self._add_kinds({field: words for field, words in generated.items() if field.isupper()})
        self._add_kinds(wordlists.words("kinds", code))
        self._add_aliases()

    def _add_kinds(self, listed: dict[str, list[str]]) -> None:
        for name, words in listed.items():
            kind = getattr(kinds, name)
            for word, value in wordlists.pairs(words).items():
                self.kinds[word] = kind
                self.values.pop(word, None)
                self.translations.pop(word, None)
                if value[:1].isdigit():
                    self.values[word] = float(value)
                elif value:
                    self.translations[word] = value

    def _add_aliases(self) -> None:
        for section, line in wordlists.lines("aliases", self.code):
            word, _, others = line.partition(" =")
            if section == "names":
                self.kinds[word] = kinds.PROPER
            for alias in (word.replace("_", " "), *map(str.strip, others.split(","))):
                if " " in alias:
                    self.phrases[alias] = word
                elif alias and alias != word:
                    self.aliases[alias] = word

    def is_a(self, word: str, wanted: int) -> bool:
        """Whether the word is listed under one of a set of kinds."""
        kind = self.kinds.get(self.aliases.get(word, word))
        return kind is not None and bool(wanted >> kind & 1)


@functools.cache
def load_language(code: str) -> Language:
    return Language(code)
