"""Cutting a run of characters without spaces into words, numbers and punctuation."""

import regex

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
_KANA = r"\p{Katakana}ー"
_LETTER = rf"[[\p{{L}}\p{{M}}]--[{_UNSPACED}{_KANA}]]"
_ALNUM = rf"[{_LETTER}\d]"

# `\w` will not do for letters: it leaves out combining marks, and so splits Tamil words.
_PIECE = regex.compile(
    rf"""
      (?P<rest>\x03\w+)
    | (?P<tagged>[\#@$](?={_LETTER}|\d+{_LETTER}|_)[{_ALNUM}_]+)
    | (?P<date>\d{{4}}-[01]\d-[0-3]\d(?!\d))
    | (?P<clock>\d\d?:\d\d(?::\d\d)?(?!\d))
    | (?P<period>(?:q[1-4]|[1-4]q|h[12]|[12]h|fy)'?(?:20)?\d\d(?!{_ALNUM}))
    | (?P<word>
        (?:us|hk|nz|[castr])\$ | y/y | w/o
      | (?:q[1-4]|[1-4]q|h[12]|[12]h)(?!{_ALNUM})
      | \p{{Latin}}(?:\.\p{{Latin}}(?!{_ALNUM}))+\.?
      | (?<!{_ALNUM})[a-d]{{1,3}}[-+](?=['"),;]|$)
      | \p{{Latin}}-\d+(?!{_ALNUM}|[.,]\d) )
    | (?P<number>(?:(?<![^(\p{{Sc}}:=~])[-+](?=[\p{{Sc}}]?\d))?(?:(?<![\w.])\.)?\d+(?:[.,]\d+)*)
      (?P<suffix>(?:\p{{Latin}}[\p{{Latin}}\d]*)?)
    | (?P<glyph>ません|なかった|ない|ไม่|[[{_UNSPACED}]&&\p{{L}}]\p{{M}}*)
    | (?P<word>[{_KANA}]+ | n't(?!{_LETTER}) | '(?:s|re|m|ve|ll|d)(?!{_LETTER})
      | {_LETTER}+(?=n't(?!{_LETTER}))
      | \p{{Latin}}{{2,}}(?=\d+(?!{_ALNUM}))
      | {_LETTER}{_ALNUM}*(?:(?:&|'(?!(?:s|re|m|ve|ll|d)(?!{_LETTER}))){_LETTER}+)? )
    | (?P<mark>\.{{2,}} | -{{2,}} | \?+ | .)
    """,
    regex.VERBOSE | regex.VERSION1,
)
_GROUPED = regex.compile(r"\d{1,3}(?:(?:,\d\d\d?)*,\d{3}(?:\.\d+)?)")
_DOTTED = regex.compile(r"\d{1,3}(?:\.\d{3}){2,}|\d{1,3}(?:\.\d{3})+,\d+")
_SIGNED_MONEY = regex.compile(r"^([-+])(\p{Sc})(?=\d)")
_MOST_DIGITS = 15  # as many as a float holds

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_SCALES = {"k": "thousand", "m": "million", "mm": "million", "mil": "million", "b": "billion"}
_CONTRACTED = {"ca": "can", "wo": "will", "sha": "shall", "ai": "is"}
_ORDINAL = frozenset(("st", "nd", "rd", "th"))

Piece = tuple[str, str, str]
"""Its sort (a group of the pattern, or "ordinal"), its reading, and how it was written."""


def split(chunk: str, units: frozenset[str]) -> list[Piece]:
    """Letters after a number are a piece of their own if in `units`; else the two are one word."""
    pieces: list[Piece] = []
    if chunk[0] in "-+":
        chunk = _SIGNED_MONEY.sub(r"\2\1", chunk)
    for found in _PIECE.finditer(chunk):
        sort, text = found.lastgroup or "", found[0]
        if sort == "suffix":
            pieces += _number(found["number"], found["suffix"], units)
        elif sort == "date":
            year, month, day = text.split("-")
            name = _MONTHS[int(month) - 1] if 1 <= int(month) <= 12 else month
            pieces += [("number", year, year), ("word", name, month), ("number", day, day)]
        elif sort == "period":
            pieces += [("word", text[:2], text[:2]), ("number", "20" + text[-2:], text[2:])]
        elif sort == "word" and text in _CONTRACTED and chunk.startswith("n't", found.end()):
            pieces.append((sort, _CONTRACTED[text], text + "n't"))
        elif sort == "word" and text[-1].isdigit():
            pieces.append((sort, text.replace("-", ""), text))
        else:
            pieces.append((sort, text.replace(".", "") if sort == "word" else text, text))
    return pieces


def _number(digits: str, suffix: str, units: frozenset[str]) -> list[Piece]:
    if read_number(digits) is None:
        return [("word", digits + suffix, digits + suffix)]
    if not suffix:
        return [("number", digits, digits)]
    if suffix in _ORDINAL:
        return [("ordinal", digits, digits + suffix)]
    if suffix in _SCALES or suffix in units:
        return [("number", digits, digits), ("word", _SCALES.get(suffix, suffix), suffix)]
    return [("word", digits + suffix, digits + suffix)]


def read_number(digits: str) -> tuple[float, int] | None:
    """The value and its decimal places, or None for what is no quantity, such as "7.1.2"."""
    if len(digits) > 2 * _MOST_DIGITS:
        return None
    body = digits.lstrip("+-")
    if not body.isdecimal():
        if _GROUPED.fullmatch(body):
            body = body.replace(",", "")
        elif _DOTTED.fullmatch(body):
            body = body.replace(".", "")
    whole, _, fraction = body.replace(",", ".").partition(".")
    if not (whole + fraction).isdecimal() or len(whole + fraction) > _MOST_DIGITS:
        return None
    value = float(f"{whole}.{fraction}")
    return -value if digits[0] == "-" and value else value, len(fraction)
