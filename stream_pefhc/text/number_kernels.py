"""Joining a number's tokens into one value: "twenty five", "1.5 bln", "3 pct", "5 p.m."."""

import numpy as np

from stream_pefhc.compiled import inner
from stream_pefhc.text.cues import ABOUT, AND, MORNING
from stream_pefhc.text.cues import ABOVE as LOWER_BOUND
from stream_pefhc.text.kinds import (
    ABOVE,
    APPROXIMATE,
    CLOCK,
    COUNT,
    CURRENCY,
    DAY,
    EXPONENT_BIAS,
    HYPHEN,
    JOINED,
    LOOSE,
    MERIDIEM,
    MONEY,
    MONTH,
    ORDINAL,
    PERCENT,
    PERCENT_SIGN,
    ROUNDED,
    SCALE,
    VAGUE,
    YEAR,
)
from stream_pefhc.text.sentences import NUMBER, Array
from stream_pefhc.text.token_kernels import Token, cues_of, value_of


@inner
def _is_spelt(token: Token) -> bool:
    return bool(token.length == 1 and (token.kind == COUNT or token.kind == ORDINAL))


@inner
def read_quantity(raw: Array, at: int, end: int, cues: Array) -> tuple[int, float, int, int]:
    """Where the number at `at` ends, its value, its kind and the power of its last digit."""
    kind = int(raw[at].kind)
    value, power = value_of(raw[at]), int(np.int64(raw[at].tail)) - EXPONENT_BIAS
    if kind == SCALE:
        kind, power = COUNT, int(np.log10(value) + 1e-9)
    total, largest, spelt = 0.0, 0.0, raw[at].kind == SCALE or _is_spelt(raw[at])
    at += 1
    while kind == COUNT and at < end:
        after = at + 1 if at + 1 < end and raw[at].kind == HYPHEN else at
        if spelt and at + 1 < end and cues_of(cues, raw[at]) & AND and value >= 100:
            after = at + 1
        token = raw[after]
        if token.kind == SCALE and abs(value) < 1e15:
            scale = value_of(token)
            if total and scale > largest:
                value, total = total + value, 0.0
            value *= scale
            largest = max(largest, scale)
            power += int(np.log10(scale) + 1e-9)
        elif spelt and _is_spelt(token) and value >= 20 and value % 10 == 0:
            part = value_of(token)
            if not (part < 10 or value % 100 == 0):
                break
            if value >= 1000:
                total, value = total + value, 0.0
            value, kind, power = value + part, int(token.kind), 0
        else:
            break
        at = after + 1
    value += total
    if power > 0:
        value = np.rint(value * 1000) / 1000 if abs(value) < 1e9 else np.rint(value)
    if at < end and (kind in (COUNT, CLOCK)):
        after = at + 1 if at + 1 < end and raw[at].kind == HYPHEN else at
        if kind == COUNT and raw[after].kind == PERCENT_SIGN:
            return after + 1, value, PERCENT, power
        minutes = value if kind == CLOCK else 60 * value
        if minutes < 780 and (raw[at].kind == MERIDIEM or cues_of(cues, raw[at]) & MORNING):
            return at + 1, minutes % 720 + 720 * (raw[at].kind == MERIDIEM), CLOCK, 0
    return at, value, kind, power


@inner
def set_quantity(
    raw: Array,
    start: int,
    at: int,
    after: int,
    end: int,
    value: float,
    kind: int,
    power: int,
    cues: Array,
) -> None:
    """Make `raw[at]` stand for the number that ends at `after`, in a sentence from `start`."""
    token = raw[at]
    before = raw[max(at - 1, start)]
    following = raw[min(after, end - 1)]
    hedge = raw[max(at - 1 - (before.kind == CURRENCY), start)]
    loose = hedge.kind == APPROXIMATE or bool(cues_of(cues, hedge) & (ABOUT | LOWER_BOUND))
    if cues_of(cues, hedge) & LOWER_BOUND:
        token.marks |= ABOVE
    if kind == COUNT and (before.kind == CURRENCY or following.kind == CURRENCY):
        kind = (
            YEAR if token.length == 4 and before.kind != CURRENCY and 1990 < value < 2050 else MONEY
        )
    elif kind == COUNT and token.length == 4 and 1500 <= value <= 2100 and not loose:
        kind = YEAR
    elif (kind in (COUNT, ORDINAL)) and 1 <= value <= 31 and power == 0:
        dotted = before.marks & JOINED and raw[max(at - 2, start)].kind == MONTH
        if before.kind == MONTH or following.kind == MONTH or dotted:
            kind = DAY
    if kind in (COUNT, MONEY, PERCENT):
        unit = 10.0**power
        if loose or (abs(value) >= 100 * unit and (power > 0 or abs(value) >= 1000)):
            zeros = 0
            while zeros < 12 and value != 0 and value % (unit * 10.0 ** (zeros + 1)) == 0:
                zeros += 1
            power += zeros if loose or power == 0 else min(zeros, 1)
        if loose or power != 0 or kind != COUNT:
            token.marks |= ROUNDED
    if loose or kind == VAGUE:
        token.marks |= LOOSE
    token.head = np.float64(value).view(np.uint64)
    mixed = (token.head ^ token.head >> np.uint64(29)) * np.uint64(0x9E3779B97F4A7C15)
    token.stem = (mixed >> np.uint64(32)) + np.uint64(kind == CLOCK) * np.uint64(2) | np.uint64(1)
    token.tail = power + EXPONENT_BIAS
    token.kind, token.tag, token.length = kind, NUMBER, 0
