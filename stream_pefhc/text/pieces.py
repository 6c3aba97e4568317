"""Cutting a run of characters without spaces into words, numbers and punctuation."""

import re

import regex

from stream_pefhc.text import kinds, wordlists
from stream_pefhc.text.language import Language, load_language

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
_KANA = r"\p{Katakana}ー"
_LETTER = rf"[[\p{{L}}\p{{M}}]--[{_UNSPACED}{_KANA}]]"
_ALNUM = rf"[{_LETTER}\d]"

# `\w` will not do for letters: it leaves out combining marks, and so splits Tamil words.
_PIECE = regex.compile(
    rf"""
      (?P<glyphs>[[\p{{Han}}\p{{Hiragana}}]&&\p{{L}}]+)
    | (?P<rest>\x03\w+)
    | (?P<tagged>[\#@$](?={_LETTER}|\d+{_LETTER}|_)[{_ALNUM}_]+)
    | (?P<date>(?:\d{{4}}(?P<s>[-/.])[01]?\d(?P=s)[0-3]?\d | [0-3]?\d\.[01]?\d\.\d{{4}})(?!\d))
    | (?P<clock>\d\d?:\d\d(?::\d\d)?(?!\d) | [012]?\dh[0-5]\d(?!{_ALNUM})(?<!^[12]h..))
    | (?P<period>(?:q[1-4]|[1-4]q|h[12]|[12]h|fy)'?(?:20)?\d\d(?!{_ALNUM}))
    | (?P<domain>[a-z][a-z\d]*+\.(?:com|org|net|gov|edu|info|io|co(?=\.))(?:\.[a-z][a-z])?\b)
    | (?P<word>
        (?:us|hk|nz|[castr])\$ | y/y | w/o
      | (?:q[1-4]|[1-4]q|h[12]|[12]h)(?!{_ALNUM})
      | \p{{Latin}}(?:\.\p{{Latin}}(?!{_ALNUM}))+\.?
      | (?<!{_ALNUM})[a-d]{{1,3}}[-+](?=['"),;]|$)
      | \p{{Latin}}-\d+(?!{_ALNUM}|[.,]\d) )
    | (?P<number>(?:(?<![^(\p{{Sc}}:=~])[-+](?=[\p{{Sc}}]?\d))?(?:(?<![\w.])\.)?
        \d+(?:[.,]\d+|'\d\d\d(?!\d))*)
      (?P<suffix>(?:\p{{Latin}}[\p{{Latin}}\d]*)?)
    | (?P<glyph>[[{_UNSPACED}]&&\p{{L}}]\p{{M}}*)
    | (?P<word>[{_KANA}]+ | n't(?!{_LETTER}) | '(?:s|re|m|ve|ll|d)(?!{_LETTER})
      | {_LETTER}+(?=n't(?!{_LETTER}))
      | \p{{Latin}}{{2,}}(?=\d+(?!{_ALNUM}))
      | {_LETTER}{_ALNUM}*(?:(?:&|'(?!(?:s|re|m|ve|ll|d)(?!{_LETTER}))){_LETTER}+)? )
    | (?P<mark>\.{{2,}} | -{{2,}} | \?+ | .)
    """,
    regex.VERBOSE | regex.VERSION1,
)
is_one_word = regex.compile(f"{_LETTER}+", regex.VERSION1).fullmatch

_COMMA_GROUPS = re.compile(r"(?!0)\d{1,3}(?:,\d\d\d?)*,\d{3}(?:\.\d+)?")
_DOT_GROUPS = re.compile(r"(?!0)\d{1,3}(?:\.\d{3})+(?:,\d+)?")
_SIGNED_MONEY = regex.compile(r"^([-+])(\p{Sc})(?=\d)")
_MOST_DIGITS = 15  # as many as a float holds
_QUANTITIES = kinds.set_of(
    kinds.UNIT, kinds.CURRENCY, kinds.SCALE, kinds.PERCENT_SIGN, kinds.MERIDIEM
)

Piece = tuple[str, str, str]
"""Its sort (a group of the pattern, "ordinal" or "month"), its reading, and how it was written."""


class Splitter:
    """Cuts by one language's rules.txt."""

    def __init__(self, language: Language) -> None:
        rules = language.rules
        self._language, self._english = language, load_language(wordlists.ENGLISH)
        self._ordinal = {*rules.get("ordinal ending", [])}
        self._after_digits = wordlists.pairs(rules.get("after digits", []))
        self._contracted = wordlists.pairs(rules.get("contracted", []))
        self._elided = {*rules.get("elided", [])}
        self._ignored = re.compile("|".join(rules["ignored"])) if "ignored" in rules else None
        self._negator = rules.get("negator", [""])[0]
        negating = "|".join(rules.get("negating ending", []))
        self._negating = re.compile(f"(?:{negating})$") if negating else None

    def split(self, chunk: str) -> list[Piece]:
        """Each piece is one raw token, but for "glyphs", which is one for each character."""
        pieces: list[Piece] = []
        if chunk[0] in "-+":
            chunk = _SIGNED_MONEY.sub(r"\2\1", chunk)
        if self._ignored:
            chunk = self._ignored.sub("", chunk)
        at = 0
        while found := _PIECE.match(chunk, at):
            sort, text, at = found.lastgroup or "", found[0], found.end()
            if sort == "word":
                elided, apostrophe, _ = text.partition("'")
                if apostrophe and elided in self._elided:
                    text, at = elided, found.start() + len(elided) + 1
                if text in self._contracted and chunk.startswith("n't", at):
                    pieces.append((sort, self._contracted[text], text + "n't"))
                else:
                    pieces += self.word(text)
            elif sort == "suffix":
                pieces += self._number(found["number"], found["suffix"])
            elif sort == "date":
                pieces += _date(text)
            elif sort == "period":
                pieces += [("word", text[:2], text[:2]), ("number", "20" + text[-2:], text[2:])]
            elif sort == "domain":
                pieces.append(("word", text.removesuffix(".com"), text))
            else:
                pieces.append((sort, text, text))
        return pieces

    def word(self, text: str) -> list[Piece]:
        """A word with an ending that negates it is read as the word and a negator."""
        ending = self._negating and text not in self._language.kinds and self._negating.search(text)
        if ending:
            return [("word", text[: ending.start()], text), ("word", self._negator, text)]
        return [("word", text.replace("-" if text[-1].isdigit() else ".", ""), text)]

    def _number(self, digits: str, suffix: str) -> list[Piece]:
        """Letters after digits are a piece of their own only if they are a unit or the like."""
        if read_number(digits) is not None:
            if not suffix:
                return [("number", digits, digits)]
            if suffix in self._ordinal:
                return [("ordinal", digits, digits + suffix)]
            if suffix in self._after_digits or any(
                language.is_a(suffix, _QUANTITIES) for language in (self._language, self._english)
            ):
                unit = self._after_digits.get(suffix) or suffix
                return [("number", digits, digits), ("word", unit, suffix)]
        return [("word", digits + suffix, digits + suffix)]


def _date(text: str) -> list[Piece]:
    first, month, last = re.split(r"\D", text)
    sort = "month" if 1 <= int(month) <= 12 else "number"
    return [("number", first, first), (sort, month, month), ("number", last, last)]


def read_number(digits: str, thousands: str = ",") -> tuple[float, int] | None:
    """The value and its decimal places, or None for what is no quantity, such as "7.1.2".

    "5.000" and "5,000" can be read either way. They are five thousand if `thousands` has the mark.
    """
    if len(digits) > 2 * _MOST_DIGITS:
        return None
    body = digits.lstrip("+-").replace("'", "")
    if not body.isdecimal():
        several = body.count(",") + body.count(".") > 1
        for mark, groups in ((",", _COMMA_GROUPS), (".", _DOT_GROUPS)):
            if (several or mark in thousands) and groups.fullmatch(body):
                body = body.replace(mark, "")
                break
    whole, _, fraction = body.replace(",", ".").partition(".")
    if not (whole + fraction).isdecimal() or len(whole + fraction) > _MOST_DIGITS:
        return None
    value = float(f"{whole}.{fraction}")
    return -value if digits[0] == "-" and value else value, len(fraction)
