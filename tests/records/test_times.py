from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stream_pefhc.errors import InputError
from stream_pefhc.records.times import date_order, format_time, optional_time, parse_time
from stream_pefhc.records.written_dates import Allowance

MOMENT = datetime(2024, 2, 13, 15, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    "value",
    [
        "2024-02-13T15:30:00Z",
        "2024-02-13T15:30:00.000000000Z",
        "2024-02-13 21:00:00+05:30",
        "2024-02-13 15:30",
        " 2024-02-13 15:30:00 UTC ",
        "2024-02-13 16:30:00 +0100 CET",
        "2024-02-13T16:30:00+01:00[Europe/Paris]",
        "2024/02/13 15:30",
        "20240213T153000Z",
        "20240213153000",
        20240213153000,
        "Tue Feb 13 15:30:00 +0000 2024",
        "Tue, 13 Feb 2024 10:30:00 EST",
        "Tue Feb 13 2024 16:30:00 GMT+0100 (Central European Standard Time)",
        "February 13, 2024 at 3:30 PM",
        "Feb 13, 2024 10:30 AM ET",
        "13th February 2024, 15:30",
        "13-Feb-24 15:30",
        "13/02/2024 15:30",
        "2/13/24 3:30 PM",
        "13.02.2024, 15:30",
        "13 Feb 2024 21:00 IST",
        "2024-02-13 16:30 Europe/Paris",
        "Tue Feb 13 07:30:00 PST 2024",
        "Di, 13 Feb 2024 16:30:00 MEZ",
        "mar, 13 feb 2024 12:30:00 -0300",
        "13 de febrero de 2024, 3:30 p. m.",
        "13 février 2024 à 15h30",
        "13. Februar 2024, 15:30 Uhr",
        "13 февраля 2024 г., 18:30 МСК",
        "13 lutego 2024 15:30",
        "13 Şubat 2024 15:30",
        "١٣ فبراير ٢٠٢٤ ١٥:٣٠",
        "13 फ़रवरी 2024 21:00 IST",
        "13 กุมภาพันธ์ 2567 15:30",
        "2024年2月13日 15:30",
        "2024년 2월 13일 오후 3:30",
        1707838200,
        "1707838200.0",
        1707838200_000,
        "1707838200000000",
        1707838200_000_000_000,
        "1.7078382e+12",
        MOMENT,
        MOMENT.replace(tzinfo=None),
    ],
)
def test_usual_spellings(value):
    assert parse_time(value) == MOMENT.timestamp()


@pytest.mark.parametrize(
    ("value", "time_format", "expected"),
    [
        ("01/02/2024", "day-first", "2024-02-01T00:00:00Z"),
        ("01/02/2024", "month-first", "2024-01-02T00:00:00Z"),
        ("01.02.2024", "auto", "2024-02-01T00:00:00Z"),
        ("02/02/2024", "auto", "2024-02-02T00:00:00Z"),
        ("20240201", "auto", "2024-02-01T00:00:00Z"),
        ("45323,5", "spreadsheet", "2024-02-01T12:00:00Z"),
        ("45323", "seconds", "1970-01-01T12:35:23Z"),
        (60_000, "milliseconds", "1970-01-01T00:01:00Z"),
        (60, "auto", "1970-01-01T00:01:00Z"),
    ],
)
def test_the_option_settles_doubt(value, time_format, expected):
    assert format_time(parse_time(value, time_format)) == expected


@pytest.mark.parametrize("value", ["01/02/2024", "1-2-24 10:00", "10:00 01/02/2024", "45323.5"])
def test_doubt_is_not_guessed_away(value):
    with pytest.raises(InputError, match="--time-format"):
        parse_time(value)


@pytest.mark.parametrize(
    "value",
    [
        *("hace 2 horas", "13 de febrero", "13 Feb 2024 25:00"),
        *("soon", "15:30", "Feb 13", "2024-02-30", "13 Feb 2024 10:00 XYZ", "1.70784E+12"),
        *("9" * 5000, 10**400, float("nan"), float("inf"), True, [1], None),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_what_is_no_time(value):
    with pytest.raises(InputError):
        parse_time(value)


def test_absent_times():
    assert {optional_time(value) for value in (None, "", " ", "NA", "null", "NaT")} == {None}


def test_a_column_shows_its_order_only_if_it_agrees_with_itself():
    assert date_order(["01/02/2024", "", "25/03/2024"]) == "day-first"
    assert date_order(["3/25/2024 10:00"]) == "month-first"
    assert date_order(["01/02/2024"]) is None
    assert date_order(["3/25/2024", "25/3/2024"]) is None


@given(st.text("0123456789-/.:, TZ+EeFebGMTp²٣") | st.text() | st.floats() | st.integers())
def test_any_value_is_refused_or_can_be_written_back(value):
    try:
        seconds = parse_time(value)
    except InputError:
        return
    assert parse_time(format_time(seconds)) == pytest.approx(seconds, abs=1e-3)


@given(st.datetimes(datetime(2024, 2, 1), datetime(2024, 2, 3)))
def test_every_clock_is_read_though_few_dates_are_parsed(moment):
    moment = moment.replace(microsecond=0, tzinfo=UTC)
    for spelling in ("%b %d, %Y %I:%M:%S %p", "%d de febrero de %Y %H:%M:%S"):
        assert parse_time(moment.strftime(spelling)) == moment.timestamp()


def test_one_message_cannot_keep_the_slow_parser_busy():
    allowance = Allowance()
    allowance.left = 1
    assert optional_time("5 juillet 1987", allowance=allowance)
    with pytest.raises(InputError):
        optional_time("6 juillet 1987", allowance=allowance)
