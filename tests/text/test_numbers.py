import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stream_pefhc.text import kinds
from stream_pefhc.text.analysis import Analyser
from stream_pefhc.text.pieces import read_number


def numbers(text):
    tokens = Analyser().analyse([text]).tokens
    tokens = tokens[(tokens["kind"] >= kinds.COUNT) & (tokens["kind"] <= kinds.CLOCK)]
    values = tokens["head"].copy().view(np.float64).tolist()
    return list(zip(values, tokens["kind"].tolist(), strict=True))


@pytest.mark.parametrize(
    ("text", "value", "kind"),
    [
        ("twelve", 12, kinds.COUNT),
        ("twenty-five", 25, kinds.COUNT),
        ("two hundred and fifty thousand", 250_000, kinds.COUNT),
        ("three thousand four hundred", 3_400, kinds.COUNT),
        ("two million five hundred thousand", 2_500_000, kinds.COUNT),
        ("half a million", 500_000, kinds.COUNT),
        ("a dozen", 12, kinds.COUNT),
        ("40K", 40_000, kinds.COUNT),
        ("1.1 mln", 1_100_000, kinds.COUNT),
        ("1,00,000", 100_000, kinds.COUNT),
        ("2 lakh crore", 2e12, kinds.COUNT),
        ("$1.5 bln", 1.5e9, kinds.MONEY),
        ("US$7m", 7e6, kinds.MONEY),
        ("-$5", -5, kinds.MONEY),
        ("1.234,56 €", 1234.56, kinds.MONEY),
        ("3 pct", 3, kinds.PERCENT),
        ("3 per cent", 3, kinds.PERCENT),
        ("-0.5%", -0.5, kinds.PERCENT),
        ("21st", 21, kinds.ORDINAL),
        ("twenty-first", 21, kinds.ORDINAL),
        ("No. 3", 3, kinds.ORDINAL),
        ("in 2024", 2024, kinds.YEAR),
        ("March 5th", 5, kinds.DAY),
        ("9:30 p.m.", 21 * 60 + 30, kinds.CLOCK),
        ("12am", 0, kinds.CLOCK),
        ("ஐந்து", 5, kinds.COUNT),
        ("٣٥", 35, kinds.COUNT),
        ("二十五", 25, kinds.COUNT),
    ],
)
def test_numbers_are_read_by_value(text, value, kind):
    assert numbers(text) == [(value, kind)]


def test_a_hyphen_between_numbers_is_no_sign():
    assert [value for value, _ in numbers("won 2-1")] == [2, 1]


@pytest.mark.parametrize("text", ["7.1.2", "9" * 400, "1,2,3"])
def test_what_is_no_quantity_is_a_word(text):
    assert read_number(text) is None
    assert numbers(text) == []


@given(st.integers(-(10**14), 10**14))
def test_any_integer_reads_back_with_or_without_commas(value):
    assert read_number(str(value)) == read_number(f"{value:,}") == (value, 0)


PARTS = [
    "1",
    "007",
    ".",
    ",",
    "-",
    "$",
    "%",
    " ",
    "e",
    "k",
    ":",
    " trillion",
    " hundred",
    " two",
    "٣",
]


@given(st.lists(st.sampled_from(PARTS), max_size=60))
def test_any_run_of_number_parts_gives_finite_values(parts):
    assert all(np.isfinite(value) for value, _ in numbers("".join(parts)))
