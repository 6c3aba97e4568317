"""The table of frequencies, from the `wordfreq` package."""

import functools
import itertools
import math
import unicodedata
from collections import Counter

import numpy as np
import regex
import wordfreq

from stream_pefhc.text import frequency_kernels as keys
from stream_pefhc.text import kinds, wordlists
from stream_pefhc.text.language import Language
from stream_pefhc.text.sentences import Array
from stream_pefhc.text.spelling import LATIN, hash_of, script_of

COMMONEST, RAREST = 5e-2, 2e-7
"""The shares of running text that weigh least and most, as for the English vectors."""
STEMS = 25_000
PAIRS = 40_000
GUESS_WORDS = {wordlists.ENGLISH: 30_000}
OTHERS_GUESS_WORDS = 14_000
ENDING_SCALE, LETTER_SCALE = 4e-3, 2e-3
"""A part has the say of a word whose share is this times the part's share among its like."""
LISTED_SHARE = 2e-3
"""What a listed function word is taken to have, in a language without frequencies."""

# The score with which a language starts in the guess, by how much news is written in it. The
# highest of a script is also the language of its words in a text of another script.
PRIORS = dict.fromkeys(("de", "fr", "es", "it", "pt", "ru", "ar", "hi", "zh"), 40)
PRIORS[wordlists.ENGLISH] = 130
# A letter's say in the guess. Latin words stand in texts of every language, so theirs is least.
POINTS = {LATIN: 10, "CJK": 150, "HIRAGANA": 150, "KATAKANA": 100, "HANGUL": 120}
OTHERS_POINTS = 45

FUNCTION_WORDS = kinds.KEPT & ~kinds.CONTENT

_is_word = regex.compile(r"[\p{L}\p{M}]+").fullmatch
_is_glyphs = regex.compile(r"[\p{Han}\p{Hiragana}]+").fullmatch


@functools.cache
def shares(code: str) -> dict[str, float]:
    """Each word's share of running text, the commonest first."""
    if code not in wordfreq.available_languages("small"):
        return {}
    counted = wordfreq.get_frequency_dict(code, "small")
    return {unicodedata.normalize("NFKC", w): share for w, share in counted.items() if _is_word(w)}


def rarity(share: float) -> int:
    scaled = math.log(COMMONEST / share) / math.log(COMMONEST / RAREST)
    return min(max(round(scaled * kinds.RAREST), 1), kinds.RAREST)


def scripts_of(language: Language) -> list[str]:
    """Those that its rules name, or else those that begin a twentieth of its words."""
    if "script" in language.rules:
        return language.rules["script"]
    found: Counter[str] = Counter()
    for word, share in (shares(language.code) or dict.fromkeys(language.kinds, 1.0)).items():
        found[script_of(word[0])] += share
    return [script for script, share in found.items() if share > found.total() / 20]


def key_of(word: str, start: int) -> int:
    return keys.word_key(np.frombuffer(word.encode("utf-32-le"), np.uint32), 0, len(word), start)


def guess_shares(language: Language) -> dict[int, float]:
    """By the keys that the guessing kernel gives whole words, endings and letters."""
    words = shares(language.code) or dict.fromkeys(filter(_is_word, language.kinds), LISTED_SHARE)
    scripts = set(scripts_of(language)) - {"CJK", "HIRAGANA"}
    own = [word for word in words if script_of(word[0]) in scripts]
    most = GUESS_WORDS.get(language.code, OTHERS_GUESS_WORDS)
    found = {key_of(word, keys.WHOLE_WORD): words[word] for word in own[:most]}
    endings = Counter(word[-keys.ENDING_LETTERS :] for word in own if len(word) >= keys.LONG_WORD)
    letters = Counter("".join(own))
    for parts, scale in ((endings, ENDING_SCALE), (letters, LETTER_SCALE)):
        total = parts.total()
        for part, count in parts.items():
            if count > 2 and (parts is endings or not part.isascii()):
                found[key_of(part, keys.WORD_PART)] = scale * count / total
    return found


def stem_shares(language: Language) -> dict[int, float]:
    """By a token's stem. A stem has the share of all its forms, and a pair of all its words."""
    stems: Counter[int] = Counter()
    pairs: Counter[int] = Counter()
    spelling = language.spelling
    for word, share in shares(language.code).items():
        if language.is_a(word, FUNCTION_WORDS):
            continue  # or Spanish "paro" would be as common as "para"
        word = spelling.respelt(word)
        stems[hash_of(spelling.stem(word))] += share
        if _is_glyphs(word):
            for first, second in itertools.pairwise(map(hash_of, word)):
                pairs[keys.pair_key(first, second)] += share
    return dict(stems.most_common(STEMS) + pairs.most_common(PAIRS))


def alphabet_arrays(languages: list[Language]) -> dict[str, Array]:
    written = [scripts_of(language) for language in languages]
    scripts = ["", *sorted({script for each in written for script in each}), "OTHER"]
    points = np.zeros((len(scripts), len(languages)), np.int32)
    for number, (language, its_scripts) in enumerate(zip(languages, written, strict=True)):
        for script in ["OTHER"] if language.code == "und" else its_scripts:
            points[scripts.index(script), number] = POINTS.get(script, OTHERS_POINTS)
    letters = np.zeros(1 << 16, np.uint8)
    for point in range(len(letters)):
        if _is_word(chr(point)):
            script = unicodedata.name(chr(point), "").replace("-", " ").partition(" ")[0]
            script = LATIN if script in ("COMBINING", "MODIFIER") else script
            letters[point] = scripts.index(script if script in scripts[1:] else "OTHER")
    priors = np.array([PRIORS.get(language.code, 0) for language in languages], np.int32)
    return {"scripts": np.array(scripts), "letters": letters, "points": points, "priors": priors}


def frequency_arrays(codes: list[str]) -> dict[str, Array]:
    languages = [Language(code) for code in codes]
    rows = []
    for number, language in enumerate(languages):
        found = guess_shares(language)
        if language.code != wordlists.ENGLISH:
            found |= stem_shares(language)
        rows += [key << 16 | number << 8 | rarity(share) for key, share in found.items()]
    table = np.sort(np.array(rows, np.int64))
    return {
        "codes": np.array(codes),
        "counted": np.array([code for code in codes if shares(code)]),
        "starts": np.searchsorted(table >> 32, np.arange((1 << 16) + 1)).astype(np.int32),
        "entries": table.astype(np.uint32),
        **alphabet_arrays(languages),
    }
