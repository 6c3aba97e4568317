"""The lists that libraries can give for a language: numbers, dates, units and function words."""

import re
from collections import defaultdict
from collections.abc import Iterator
from importlib.resources import files

import regex
from babel import Locale, UnknownLocaleError
from babel.numbers import get_decimal_symbol
from unicode_rbnf import FormatPurpose, RbnfEngine

from stream_pefhc.text import wordlists
from stream_pefhc.text.cleaning import normalise
from stream_pefhc.text.frequencies import UNKNOWN_LANGUAGE
from stream_pefhc.text.lexicon import load_lexicon
from stream_pefhc.text.vectors import load_vectors
from training.languages.counts import shares

Reading = tuple[str, str, str]
"""A kind, a word, and its value or the English word that it is read as."""

CLDR_NAMES = {"sh": "hr"}
SPELLOUT_NAMES = CLDR_NAMES | {"nb": "no"}
FUNCTION_SHARE = 2.5e-3
FUNCTION_WORDS = 50

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
UNITS = {
    "km": "length-kilometer",
    "meter": "length-meter",
    "kg": "mass-kilogram",
    "tonne": "mass-tonne",
    "liter": "volume-liter",
    **{name: f"duration-{name}" for name in ("minute", "hour", "day", "week", "month", "year")},
}
# A currency's plain name is the word that the names of two countries' currencies share.
CURRENCIES = {
    "dollar": ("USD", "CAD"),
    "euro": ("EUR", "EUR"),
    "pound": ("GBP", "EGP"),
    "rupee": ("INR", "PKR"),
    "rouble": ("RUB", "BYN"),
    "franc": ("CHF", "DJF"),
    "peso": ("MXN", "ARS"),
}
BRITISH = {
    r"(?<=..)our(?=$|ed|ing|ite|abl|al|ful|less|hood|er|y)": "or",
    r"(?<=...[iy])s(?=e$|ed$|er$|ing$|ation)": "z",
    r"(?<=..[tb])re$": "er",
    r"(?<=...)ence$": "ense",
    r"(?<=...)ogue$": "og",
    r"(?<=...)mme$": "m",
    r"(?<=...[aeio])ll(?=ed$|er$|ing$|or$|ous$)": "l",
    r"[ao]e(?=[a-z]{3})": "e",
    r"^grey": "gray",
    r"^tyre": "tire",
    r"^cheque$": "check",
    r"^plough": "plow",
    r"^mould": "mold",
    r"^sceptic": "skeptic",
    r"^jewellery": "jewelry",
    r"^aluminium": "aluminum",
    r"^ageing": "aging",
    r"^judgement": "judgment",
    r"(?<=^enro|^fulfi|^insta)l(?=$|ment)": "ll",
}

_is_wording = regex.compile(r"\d{0,2}[\p{L}\p{M}]+(?:[-_'][\p{L}\p{M}]+){0,3}").fullmatch
_is_unspaced = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]").match


def as_listed(text: str) -> str:
    """As a cleaned text has it, without the number that a pattern leaves room for."""
    text = re.sub(r"\{0\}|^0+|(?<!\d)0+$|'\.'", "", normalise(text).casefold())
    return "_".join(text.strip(" .").split())


def dates(locale: Locale) -> Iterator[Reading]:
    months = wordlists.words("rules")["months"]
    for context in ("format", "stand-alone"):
        for number, name in locale.months[context]["wide"].items():
            yield "MONTH", name, months[number - 1]
        for number, name in locale.months[context]["abbreviated"].items():
            if name[0].isdigit() and _is_unspaced(name[-1]):  # as 3月 is
                yield "MONTH", name, months[number - 1]
        for number, name in locale.days[context]["wide"].items():
            yield "WEEKDAY", name, WEEKDAYS[number]
    # Babel has no public way to the names of days or to the patterns of units.
    names = {
        int(days): name for days, name in locale._data["date_fields"]["day"]["relative"].items()
    }
    yield "FILLER", names[0], "today"
    if names[-1] != names[1]:
        yield "WEEKDAY", names[-1], "yesterday"
        yield "WEEKDAY", names[1], "tomorrow"


def units(locale: Locale) -> Iterator[Reading]:
    for english, unit in (UNITS | {"percent": "concentr-percent"}).items():
        for length in ("long", "short") if english in ("km", "kg") else ("long",):
            for count, pattern in locale._data["unit_patterns"][unit].get(length, {}).items():
                # A single character is part of too many words to be taken for a unit.
                if count != "per" and "{0}" in pattern and len(as_listed(pattern)) > 1:
                    yield "PERCENT_SIGN" if english == "percent" else "UNIT", pattern, english


def currencies(locale: Locale) -> Iterator[Reading]:
    def names(code: str) -> set[str]:
        plurals = locale._data["currency_names_plural"].get(code, {})
        return {locale.currencies.get(code, code), *plurals.values()}

    for english, codes in CURRENCIES.items():
        first, second = ({*re.split(r"[-\s]", " ".join(names(code)).casefold())} for code in codes)
        for word in sorted((first & second) | set(filter(_is_unspaced, names(codes[0])))):
            if len(word) > 3 or _is_unspaced(word):
                yield "CURRENCY", word, english
    for code, english in (("usd", "dollar"), ("eur", "euro"), ("gbp", "pound")):
        yield "CURRENCY", code, english


def scales(locale: Locale) -> Iterator[Reading]:
    """CLDR writes a million as "0 Millionen" and ten million as "00 Millionen"."""
    for length in ("long", "short"):
        for patterns in locale.compact_decimal_formats[length].values():
            for size, pattern in patterns.items():
                word = as_listed(pattern.pattern)
                if pattern.pattern.count("0") == 1 and (length == "long" or len(word) > 2):
                    yield "SCALE", word, f"{int(size):.0e}".replace("+", "")


def numbers(code: str) -> Iterator[Reading]:
    code = SPELLOUT_NAMES.get(code, code)
    if code not in RbnfEngine.get_supported_languages():
        return
    engine = RbnfEngine.for_language(code)
    for kind, purpose, values in (
        ("ORDINAL", FormatPurpose.ORDINAL, range(1, 21)),
        ("COUNT", FormatPurpose.CARDINAL, [*range(1, 100), *range(100, 1001, 100)]),
    ):
        for value in values:
            try:
                spelt = engine.format_number(value, purpose).text_by_ruleset
            except ValueError:  # the language has no rules for ordinals
                break
            for rules, word in sorted(spelt.items()):
                # The sentence's kernel adds up "twenty one", and some languages decline it fully.
                in_parts = " " in word and value > 20 and not rules.endswith("numbering")
                if not (in_parts or "financial" in rules or "days" in rules):
                    yield kind, word, str(value)


def function_words(code: str, locale: Locale) -> list[str]:
    """The commonest words, but for the name of a country."""
    most = int(wordlists.words("rules", code).get("commonest words", [FUNCTION_WORDS])[0])
    countries = set(map(as_listed, locale.territories.values()))
    common = [word for word, share in shares(code).items() if share >= FUNCTION_SHARE]
    return [word for word in common if word not in countries][:most]


def simplified_characters() -> list[str]:
    table = (files("opencc") / "dictionary" / "TSCharacters.txt").read_text(encoding="utf-8")
    pairs = (line.split()[:2] for line in table.splitlines())
    return [f"{old}={new}" for old, new in pairs if old != new and max(old, new) <= "\uffff"]


def american_spellings() -> list[str]:
    """British words, each with an American spelling that shares a WordNet sense with it."""
    lexicon = load_lexicon()

    def senses(word: str) -> set[int]:
        row = lexicon.entry(word)
        return set(lexicon.synsets.at(row).tolist()) if row >= 0 else set()

    found = []
    for word in sorted(load_vectors().words):
        american = word
        for pattern, replacement in BRITISH.items():
            american = regex.sub(pattern, replacement, american)
        if american != word and senses(word) & senses(american):
            found.append(f"{word}={american}")
    return found


def generated_lists(code: str) -> dict[str, list[str]]:
    if code == wordlists.ENGLISH:
        return {"american": american_spellings()}
    try:
        locale = Locale(CLDR_NAMES.get(code, code))
    except UnknownLocaleError:
        return {}
    if code == UNKNOWN_LANGUAGE:
        return {}
    common = function_words(code, locale)
    readings = dict.fromkeys(common, ("FOREIGN", ""))
    for kind, text, value in (
        *numbers(code),
        *units(locale),
        *currencies(locale),
        *dates(locale),
        *scales(locale),
    ):
        word = as_listed(text)
        # The word for "one" is often an article too, and 一 begins a great many words.
        article = value == "1" and kind == "COUNT" and (word in common or len(word) == 1)
        if _is_wording(word) and not article and (len(word) > 1 or not word.isascii()):
            readings[word] = kind, value
    lists = defaultdict(list, thousands=["." if get_decimal_symbol(locale) == "," else ","])
    for word, (kind, value) in readings.items():
        lists[kind].append(f"{word}={value}" if value else word)
    if code == "zh":
        lists["spelling"] = simplified_characters()
    return lists
