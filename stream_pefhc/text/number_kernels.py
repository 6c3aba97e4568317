"""Joining a number's tokens into one value: "twenty five", "4 600", "1.5 bln", "3 pct", "5 pm"."""

from typing import NamedTuple

import numpy as np

from stream_pefhc.compiled import inner
from stream_pefhc.text import cues as c
from stream_pefhc.text import kinds as k
from stream_pefhc.text.phrase_kernels import Grammar, is_joint, move
from stream_pefhc.text.sentences import NUMBER, Array
from stream_pefhc.text.token_kernels import Token, cues_of, is_a, is_number, value_of

_BEFORE_DIGITS = k.set_of(k.CURRENCY, k.PERCENT_SIGN)


class Quantity(NamedTuple):
    after: int
    """The place of the first raw token that is not part of it."""
    value: float
    kind: int
    power: int
    """The power of ten of its last digit."""
    scaled: bool
    """Whether it has a word such as "million"."""


@inner
def _kind_of(token: Token) -> int:
    return int(np.int64(token.kind))


@inner
def _power_of(token: Token) -> int:
    return int(np.int64(token.tail)) - k.EXPONENT_BIAS


@inner
def _zeros_of(scale: float) -> int:
    return int(np.log10(scale) + 1e-9)


@inner
def _is_spelt(token: Token) -> bool:
    return bool(token.length == k.SPELT and (token.kind == k.COUNT or token.kind == k.ORDINAL))


@inner
def _read_groups(raw: Array, at: int, end: int, foreign: bool) -> Quantity:
    """Digits in groups with spaces between, as in "4 600".

    English seldom writes so, and has "Boeing 737 800", so there a group must be "000".
    """
    token = raw[at]
    value, power, after = value_of(token), _power_of(token), at + 1
    if token.kind == k.COUNT and token.length in (k.FEW_DIGITS, k.THREE_DIGITS) and value != 0:
        while after < min(end, at + 5) and power == 0:
            group = raw[after]
            if group.kind != k.COUNT or group.length != k.THREE_DIGITS or group.marks & k.JOINED:
                break
            last = after + (after + 1 < end and raw[after + 1].length == k.THREE_DIGITS)
            zeros = value_of(group) == 0 or (is_number(raw[last]) and value_of(raw[last]) == 0)
            if value_of(group) < 0 or not (foreign or zeros):
                break
            value, power = value * 1000 + np.sign(value) * value_of(group), _power_of(group)
            after += 1
    if token.kind == k.SCALE:
        return Quantity(after, value, k.COUNT, _zeros_of(value), value >= 1000)
    return Quantity(after, value, _kind_of(token), power, False)


@inner
def _read_words(raw: Array, first: int, end: int, grammar: Grammar) -> Quantity:
    """A number with the scale words and the further number words that follow it."""
    at, value, kind, power, scaled = _read_groups(raw, first, end, grammar.foreign)
    total, largest = 0.0, value if raw[first].kind == k.SCALE else 0.0
    spelt = raw[first].kind == k.SCALE or _is_spelt(raw[first])
    while kind == k.COUNT and at < end:
        linked = raw[at].kind == k.HYPHEN or (
            spelt and value >= 100 and cues_of(grammar.cues, raw[at]) & c.AND
        )
        after = at + 1 if at + 1 < end and linked else at
        token = raw[after]
        # Japanese and Korean go on in digits after a scale word: 1万5000.
        in_digits = largest and after == at and token.kind == k.COUNT and token.marks & k.JOINED
        if token.kind == k.SCALE and abs(value) < 1e15:
            scale = value_of(token)
            if total and scale > largest:
                value, total = total + value, 0.0
            value, largest = value * scale, max(largest, scale)
            power, scaled = power + _zeros_of(scale), scaled or scale >= 1000 or not spelt
        elif in_digits or (spelt and _is_spelt(token) and value >= 20 and value % 10 == 0):
            part = value_of(token)
            if not (part < value and (part < 10 or value % 100 == 0)):
                break
            if value >= 1000 or (value >= 100 and token.marks & k.JOINED):
                total, value = total + value, 0.0
            value, kind, power, scaled = value + part, _kind_of(token), 0, False
        else:
            break
        at = after + 1
    value += total
    if power > 0:
        value = np.rint(value * 1000) / 1000 if abs(value) < 1e9 else np.rint(value)
    return Quantity(at, value, kind, power, scaled)


@inner
def _read_quantity(raw: Array, first: int, end: int, grammar: Grammar) -> Quantity:
    """A number with its sign of a percentage or of a time of day."""
    at, value, kind, power, scaled = _read_words(raw, first, end, grammar)
    if at < end and (kind in (k.COUNT, k.CLOCK)):
        after = at + 1 if at + 1 < end and raw[at].kind == k.HYPHEN else at
        if kind == k.COUNT and raw[after].kind == k.PERCENT_SIGN:
            return Quantity(after + 1, value, k.PERCENT, power, scaled)
        minutes, late = value if kind == k.CLOCK else 60 * value, raw[at].kind == k.MERIDIEM
        if minutes < 780 and (late or cues_of(grammar.cues, raw[at]) & c.MORNING):
            return Quantity(at + 1, minutes % 720 + 720 * late, k.CLOCK, 0, False)
    return Quantity(at, value, kind, power, scaled)


@inner
def _kind_in_context(
    raw: Array, start: int, at: int, end: int, number: Quantity, loose: bool
) -> int:
    """What its neighbours make of the number at `at`: money, a year or a day."""
    token, before, following = raw[at], raw[max(at - 1, start)], raw[min(number.after, end - 1)]
    # One small word or a dot may come between: "15 de marzo", "15. März", "3 millions d'euros".
    if following.kind == k.FOREIGN or is_joint(following):
        second = raw[min(number.after + 1, end - 1)]
        if second.kind == k.MONTH or (second.kind == k.CURRENCY and number.scaled):
            following = second
    is_count, value = number.kind == k.COUNT, number.value
    like_year = is_count and token.length == k.FOUR_DIGITS
    if is_count and before.kind == k.PERCENT_SIGN and not like_year:
        return k.PERCENT  # Turkish writes the sign first
    if is_count and (before.kind == k.CURRENCY or following.kind == k.CURRENCY):
        return (
            k.YEAR if like_year and before.kind != k.CURRENCY and 1990 < value < 2050 else k.MONEY
        )
    if like_year and 1500 <= value <= 2100 and not loose:
        return k.YEAR
    if (is_count or number.kind == k.ORDINAL) and 1 <= value <= 31 and number.power == 0:
        dotted = before.marks & k.JOINED and raw[max(at - 2, start)].kind == k.MONTH
        if before.kind == k.MONTH or following.kind == k.MONTH or dotted:
            return k.DAY
    return number.kind


@inner
def _set_quantity(raw: Array, start: int, at: int, end: int, number: Quantity, cues: Array) -> None:
    """Makes `raw[at]` stand for the number.

    A figure is taken to be exact unless the text shows otherwise, by a word such as "about" or
    "million". Sums of money and percentages are always rounded to their last digit.
    """
    token, value, power = raw[at], number.value, number.power
    hedge = raw[max(at - 1 - is_a(raw[max(at - 1, start)], _BEFORE_DIGITS), start)]
    cue = cues_of(cues, hedge)
    loose = hedge.kind == k.APPROXIMATE or bool(cue & (c.ABOUT | c.ABOVE))
    kind = _kind_in_context(raw, start, at, end, number, loose)
    is_amount = kind in (k.COUNT, k.MONEY, k.PERCENT)
    if is_amount and (loose or (number.scaled and abs(value) >= 100 * 10.0**power)):
        zeros = 0
        while zeros < 12 and value != 0 and value % 10.0 ** (power + zeros + 1) == 0:
            zeros += 1
        power += zeros if loose else min(zeros, 1)
    measured = number.after < end and raw[number.after].kind == k.UNIT and power < 0
    rounded = is_amount and (loose or number.scaled or measured or kind != k.COUNT)
    token.marks |= k.ROUNDED * rounded | k.LOOSE * (loose or kind == k.VAGUE)
    token.marks |= k.ABOVE * bool(cue & c.ABOVE)
    token.head = np.float64(value).view(np.uint64)
    mixed = (token.head ^ token.head >> np.uint64(29)) * np.uint64(0x9E3779B97F4A7C15)
    # Version 3.10 is not version 3.1, and nine o'clock is not the number 540.
    version = not rounded and power <= -2 and np.rint(value * 10.0**-power) % 10 == 0
    apart = 2 * (kind == k.CLOCK) - 4 * power * version
    token.stem = (mixed >> np.uint64(32)) + np.uint64(apart) | np.uint64(1)
    token.tail = power + k.EXPONENT_BIAS
    token.kind, token.tag, token.length = kind, NUMBER, 0


@inner
def join_numbers(tokens: Array, spans: Array, start: int, end: int, grammar: Grammar) -> int:
    """Makes one token of each number, and says where the sentence now ends."""
    to = at = start
    while at < end:
        if is_number(tokens[at]) or tokens[at].kind == k.SCALE:
            number = _read_quantity(tokens, at, end, grammar)
            move(tokens, spans, to, at, number.after - 1)
            _set_quantity(tokens, start, to, end, number, grammar.cues)
            at = number.after
        else:
            move(tokens, spans, to, at, at)
            at += 1
        to += 1
    return to
