"""Words as a search compares them. web/words.js does the same inside a report."""

import unicodedata

import regex

_ACCENTS = regex.compile(r"[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u0640\u064b-\u065f\u0670\p{Cf}]")
# These scripts have no spaces, or join articles to the front of a word. Each of their letters is
# indexed as a word, so that a search finds a run of letters wherever it begins.
_JOINED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Arabic}\p{Hebrew}"
_LETTER = r"[\p{L}\p{M}\p{N}]"
_WORD = regex.compile(rf"[{_LETTER}&&[{_JOINED}]]|[{_LETTER}--[{_JOINED}]]+", regex.VERSION1)
_SHORTEST_PREFIX = 3
_MOST_TERMS = 40


def _words(text: str) -> list[str]:
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).lower())
    return _WORD.findall(plain.replace("ς", "σ"))


def indexed(text: str) -> str:
    """The text for SQLite's `ascii` tokenizer, which can cut and fold ASCII by itself."""
    return text if text.isascii() else " ".join(_words(text))


def word_set(text: str) -> set[str]:
    return set(_words(text))


def full_text_query(query: str) -> str:
    """Asks for each term as a word, or as the start of one unless the term is very short."""
    terms = [words for term in query.split() if (words := _words(term))]
    return " ".join(
        f'"{" ".join(words)}"' + "*" * (len(words[-1]) >= _SHORTEST_PREFIX)
        for words in terms[:_MOST_TERMS]
    )
