import logging
import subprocess
import sys
from datetime import datetime, timedelta

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from stream_pefhc import Deduplicator, PefhcError
from tests.feeds import OTHER, STORY

TEXTS = [STORY, None, OTHER, " ", STORY]
STATUSES = ["new", "skipped", "new", "skipped", "duplicate"]
NOON = datetime(2024, 5, 1, 12)
FRAMES = {
    "pandas": pd.DataFrame,
    "pandas with Arrow": lambda data: pd.DataFrame(data).convert_dtypes(dtype_backend="pyarrow"),
    "pandas with NA": lambda data: pd.DataFrame(data).convert_dtypes(),
    "polars": pl.DataFrame,
    "lazy polars": pl.LazyFrame,
    "arrow": pa.table,
}


def rows(frame):
    table = pa.Table.from_pandas(frame) if isinstance(frame, pd.DataFrame) else pa.table(frame)
    return table.to_pydict()


@pytest.mark.parametrize("kind", FRAMES)
def test_a_frame_comes_back_with_its_verdicts(kind):
    columns = {"id": [1, 2, 3, 4, 5], "Headline": TEXTS, "score": [0.5, None, 2, 3, 4]}
    joined = rows(Deduplicator().add_many(FRAMES[kind](columns)).to_frame())
    assert list(joined)[:5] == [*columns, "status", "group"]
    assert {name: joined[name] for name in columns} == columns
    assert joined["status"] == STATUSES
    assert joined["duplicate_of"] == [None, None, None, None, "1"]
    assert joined["pefhc_score"] == [None, None, None, None, 1]


@pytest.mark.parametrize(
    "make",
    [
        pd.Series,
        pd.Index,
        pd.Categorical,
        pl.Series,
        pa.array,
        lambda texts: pd.Series(texts, dtype="string"),
        lambda texts: pd.Series(texts, dtype=object).fillna(np.nan).to_numpy(),
        lambda texts: np.array([text or "" for text in texts]),
        lambda texts: np.array([[7, text] for text in texts], dtype=object),
        lambda texts: np.array([(text or "",) for text in texts], dtype=[("title", "U99")]),
        lambda texts: pd.DataFrame(texts),
    ],
)
def test_each_value_of_a_series_or_array_has_a_result(make):
    results = Deduplicator().add_many(make(TEXTS))
    assert [result.status for result in results] == STATUSES
    assert results[4].duplicate_of == results[0].id


@pytest.mark.parametrize("kind", [pd.Series, pd.DataFrame])
def test_an_index_stays_even_if_it_repeats(kind):
    data = pd.Series(TEXTS, index=[9, 9, 2, 1, 0])
    joined = (
        Deduplicator().add_many(data if kind is pd.Series else data.to_frame("text")).to_frame()
    )
    assert list(zip(joined.index, joined.status, strict=True)) == list(
        zip(data.index, STATUSES, strict=True)
    )
    assert (joined.text.iloc[4], joined.duplicate_of.iloc[4]) == (STORY, joined.id.iloc[0])


def test_rows_are_judged_in_order_of_time_and_given_back_in_their_own():
    times = [NOON + timedelta(hours=1), NOON + timedelta(days=9), NOON, None]
    frame = pd.DataFrame({"id": [1, None, 3, 4], "text": [STORY] * 3 + [OTHER], "date": times})
    for data in (frame, frame.set_index("date"), frame.set_index(["id", "date"])):
        results = Deduplicator().add_many(data)
        assert [result.duplicate_of for result in results] == ["3", None, None, None]
    assert Deduplicator(order="given").add_many(frame)[0].status == "new"


def test_rows_without_ids_are_never_edits_of_an_earlier_frames():
    window = Deduplicator()
    first = window.add_many(pl.DataFrame({"text": [STORY]}))
    later = window.add_many(pl.DataFrame({"text": [OTHER, STORY]}))
    assert [result.duplicate_of for result in later] == [None, first[0].id]


def test_a_bad_time_costs_no_row_and_a_bad_text_costs_the_call(caplog):
    window = Deduplicator()
    with pytest.raises(PefhcError, match=r"record 1: .*NUL.*nothing was added"):
        window.add_many(pd.DataFrame({"text": [STORY, "a\0"]}))
    with caplog.at_level(logging.WARNING):
        results = window.add_many(pd.DataFrame({"text": [STORY], "time": ["soon"]}))
    assert (results[0].status, len(window), "'soon'" in caplog.text) == ("new", 1, True)


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, list])
def test_the_fields_may_be_named(make):
    data = make([{"q": OTHER, "a": STORY, "key": n, "id": 0} for n in (1, 2)])
    results = Deduplicator(text_field="a", id_field="key").add_many(data)
    assert [(r.id, r.text, r.duplicate_of) for r in results] == [
        ("1", STORY, None),
        ("2", STORY, "1"),
    ]
    with pytest.raises(PefhcError, match=r"no \w+ 'b'"):
        Deduplicator(text_field="b").add_many(data)


def test_mappings_made_from_a_frame_may_lack_ids_and_times():
    frame = pd.DataFrame({"id": [1, None], "text": [STORY, STORY], "time": [NOON, None]})
    assert Deduplicator().add_many(frame.to_dict("records"))[1].duplicate_of == "1"


@pytest.mark.parametrize("kind", FRAMES)
def test_an_empty_frame(kind):
    assert rows(Deduplicator().add_many(FRAMES[kind]({"text": []})).to_frame())["status"] == []


def test_lists_need_no_frame_library():
    code = (
        "import sys; sys.modules.update(pandas=None, polars=None); import stream_pefhc;"
        "print(stream_pefhc.Deduplicator().add_many(iter(['Oil rises'] * 2))[1].status)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "duplicate\n"
