"""The lexical features, which need no knowledge of the language."""

import numpy as np

from stream_pefhc.compiled import inner
from stream_pefhc.recognition.alignment_kernels import Side
from stream_pefhc.recognition.features.tally import Row
from stream_pefhc.text.kinds import CUT, GLYPH, LETTERS, MAX_TOKENS
from stream_pefhc.text.sentences import Array
from stream_pefhc.text.token_kernels import Token, is_content, is_number, letter

OF_PAIR = {
    "jaccard": "shared words over all words (Tamil paper, Eq. 1)",
    "dice": "twice the shared words over the two sentences' words (Eq. 2)",
    "word_distance": "Euclidean distance of the word counts (Eq. 5)",
    "cosine": "cosine of the word counts (Eq. 8)",
    "word_order": "Jaccard of the ordered pairs of words (Eq. 11)",
    "bigrams": "Dice of word bigrams",
    "trigrams": "Dice of word trigrams",
    "edit_distance": "word edits over the greater length",
    "subsequence": "the longest common subsequence over the lesser length",
    "longest_run": "the longest common run of words over the lesser length",
    "foreign": "the texts are not in English",
    "cut": "a text breaks off with an ellipsis",
}
OF_SIDE = {
    "letter_trigrams": "share of a sentence's letter trigrams that the other has",
    "length": "logarithm of the number of words",
}

GRAM_WORDS = 32
TABLE_SHAPE = (7, 2 * MAX_TOKENS)


@inner
def _tally(side: Side, words: Array, known: int, counts: Array, first: Array, last: Array) -> int:
    """Count a sentence's words into a list of distinct ones, with where each is first and last."""
    for at in range(len(side.tokens)):
        word = 0
        while word < known and words[word] != side.links[at].identity:
            word += 1
        if word == known:
            words[word] = side.links[at].identity
            known += 1
        if not counts[word]:
            first[word] = at
        counts[word] += 1
        last[word] = at
    return known


@inner
def _word_sets(a: Side, b: Side, table: Array, out: Row) -> None:
    """The Tamil paper's five measures."""
    for at in range(len(a.tokens) + len(b.tokens)):
        table[1, at] = table[4, at] = 0
    in_a = _tally(a, table[0], 0, table[1], table[2], table[3])
    either = _tally(b, table[0], in_a, table[4], table[5], table[6])
    both = dot = square_a = square_b = ordered_both = ordered_either = 0
    for u in range(either):
        x, y = table[1, u], table[4, u]
        both += x > 0 and y > 0
        dot, square_a, square_b = dot + x * y, square_a + x * x, square_b + y * y
        for v in range(either):
            here = (x > 0) & (table[1, v] > 0) & (table[2, u] < table[3, v])
            there = (y > 0) & (table[4, v] > 0) & (table[5, u] < table[6, v])
            ordered_both += here & there
            ordered_either += here | there
    out.jaccard = both / either
    out.dice = 2 * both / (either + both)
    out.word_distance = np.sqrt(square_a + square_b - 2 * dot)
    out.cosine = dot / np.sqrt(square_a * square_b)
    out.word_order = ordered_both / max(ordered_either, 1)


@inner
def _sequences(a: Side, b: Side, table: Array, out: Row) -> None:
    n, m = len(a.tokens), len(b.tokens)
    edits, common, runs = table[0], table[1], table[2]
    for j in range(m + 1):
        edits[j], common[j], runs[j] = j, 0, 0
    bigrams = trigrams = longest = 0
    for i in range(n):
        edit, subsequence, run, best = edits[0], 0, 0, 0
        edits[0] = i + 1
        for j in range(1, m + 1):
            same = a.links[i].identity == b.links[j - 1].identity
            edit, edits[j] = edits[j], min(edit + (not same), edits[j] + 1, edits[j - 1] + 1)
            subsequence, common[j] = common[j], max(subsequence + same, common[j], common[j - 1])
            run, runs[j] = runs[j], (run + 1) * same
            best = max(best, runs[j])
        bigrams, trigrams, longest = bigrams + (best > 1), trigrams + (best > 2), max(longest, best)
    out.bigrams = min(1.0, 2 * bigrams / max(n + m - 2, 1))
    out.trigrams = min(1.0, 2 * trigrams / max(n + m - 4, 1))
    out.edit_distance = edits[m] / max(n, m)
    out.subsequence = common[m] / min(n, m)
    out.longest_run = longest / min(n, m)


@inner
def _gram_count(token: Token) -> int:
    """A number or a character of a script without spaces is one trigram."""
    return 1 if is_number(token) or token.kind == GLYPH else int(min(token.length, LETTERS) - 1)


@inner
def _gram_bit(token: Token, place: int) -> int:
    """The bit for the trigram that ends with the letter after `place`."""
    if is_number(token) or token.kind == GLYPH:
        gram = int(np.int64(token.stem)) << 8 | letter(token, 1)
    else:
        gram = letter(token, place) << 8 | letter(token, place + 1)
        gram |= letter(token, place - 1) << 16 if place else 0
    return (gram & 0xFFFFFF) * 0x9E3779B1 >> 21 & 2047


@inner
def _letter_grams(tokens: Array, bits: Array) -> None:
    """A set of letter trigrams, as 2,048 bits."""
    for at in range(GRAM_WORDS):
        bits[at] = 0
    for at in range(len(tokens)):
        for place in range(_gram_count(tokens[at]) if is_content(tokens[at]) else 0):
            bit = _gram_bit(tokens[at], place)
            bits[bit >> 6] |= 1 << (bit & 63)


@inner
def letters_found(token: Token, bits: Array) -> float:
    """The share of a word's trigrams that are in a set, as when it is part of a compound."""
    found = 0
    for place in range(_gram_count(token)):
        bit = _gram_bit(token, place)
        found += bits[bit >> 6] >> (bit & 63) & 1
    return found / max(_gram_count(token), 1)


@inner
def _ones(bits: int) -> int:
    left, count = np.uint64(bits), 0
    while left:
        left, count = left & (left - np.uint64(1)), count + 1
    return count


@inner
def of_both(a: Side, b: Side, table: Array, out: Row, out_a: Row, out_b: Row) -> None:
    """Leaves each sentence's set of letter trigrams in the first two rows of `table`."""
    _word_sets(a, b, table, out)
    _sequences(a, b, table, out)
    _letter_grams(a.tokens, table[0])
    _letter_grams(b.tokens, table[1])
    in_a = in_b = both = 0
    for at in range(GRAM_WORDS):
        x, y = table[0, at], table[1, at]
        in_a, in_b, both = in_a + _ones(x), in_b + _ones(y), both + _ones(x & y)
    out_a.letter_trigrams, out_b.letter_trigrams = both / max(in_a, 1), both / max(in_b, 1)
    out_a.length, out_b.length = np.log(len(a.tokens)), np.log(len(b.tokens))
    marks = 0
    for tokens in (a.tokens, b.tokens):
        for place in range(len(tokens)):
            marks |= tokens[place].marks
    out.cut = marks & CUT != 0
