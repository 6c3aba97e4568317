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
        ("三百二十人获救", 320, kinds.COUNT),
        ("三万五千人撤离", 35_000, kinds.COUNT),
        ("投资1.5亿美元", 1.5e8, kinds.MONEY),
        ("住民1万5000人が避難", 15_000, kinds.COUNT),
        ("تراجع المؤشر ٢٫٥٪", 2.5, kinds.PERCENT),
        ("बाढ़ से ३ लाख लोग बेघर", 300_000, kinds.COUNT),
        ("Die Stadt baut 7.500 Wohnungen", 7_500, kinds.COUNT),
        ("Die Stadt baut 7'500 Wohnungen", 7_500, kinds.COUNT),
        ("Diesel kostet jetzt 1,659 Euro", 1.659, kinds.MONEY),
        ("Die Stadt baut einundzwanzig Schulen", 21, kinds.COUNT),
        ("Die Schule öffnet am 15. März", 15, kinds.DAY),
        ("La ville construit 1 207 500 logements", 1_207_500, kinds.COUNT),
        ("La ville construit quatre-vingt-douze écoles", 92, kinds.COUNT),
        ("La ville verse 2,5 millions d'euros", 2.5e6, kinds.MONEY),
        ("Le train part à 20h30", 20 * 60 + 30, kinds.CLOCK),
        ("La ciudad construye 7,500 viviendas", 7_500, kinds.COUNT),
        ("La ciudad construye veinte mil viviendas", 20_000, kinds.COUNT),
        ("Город построит двести сорок домов", 240, kinds.COUNT),
        ("Enflasyon yüzde 3,5 oldu", 3.5, kinds.PERCENT),
        ("City builds 40 000 homes", 40_000, kinds.COUNT),
        ("Index ends at 7.500", 7.5, kinds.COUNT),
    ],
)
def test_numbers_are_read_by_value(text, value, kind):
    assert numbers(text) == [(value, kind)]


def number_in(text):
    tokens = Analyser().analyse([text]).tokens
    (token,) = tokens[(tokens["kind"] >= kinds.COUNT) & (tokens["kind"] <= kinds.CLOCK)]
    return token


def test_english_numbers_side_by_side_stay_apart():
    assert [value for value, _ in numbers("Airline buys a 737 800")] == [737, 800]


@pytest.mark.parametrize(
    ("a", "b", "same"),
    [
        ("Kelbro 4.2 is out", "Kelbro 4.20 is out", False),
        ("Kelbro 4.0 is out", "Kelbro 4 is out", True),
        ("Rate is 4.2%", "Rate is 4.20%", True),
        ("Fare is $4.2", "Fare is $4.20", True),
    ],
)
def test_a_last_zero_counts_only_in_a_version(a, b, same):
    assert (number_in(a)["stem"] == number_in(b)["stem"]) == same


@pytest.mark.parametrize(
    ("text", "rounded"),
    [
        ("Toll reaches 3,400", False),
        ("Toll reaches about 3,400", True),
        ("Flood hits 3.4 million", True),
        ("Die Flut trifft rund 3.400 Häuser", True),
        ("Die Flut trifft 3.400 Häuser", False),
    ],
)
def test_a_count_is_exact_unless_the_text_says_otherwise(text, rounded):
    assert bool(number_in(text)["marks"] & kinds.ROUNDED) == rounded


@pytest.mark.parametrize("date", ["2031-05-09", "09.05.2031", "9. Mai 2031"])
def test_a_date_has_the_same_parts_however_it_is_written(date):
    def stems(written):
        return set(Analyser().analyse([f"Die Schule öffnet am {written}"]).tokens["stem"])

    assert stems(date) == stems("9 Mai 2031")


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
