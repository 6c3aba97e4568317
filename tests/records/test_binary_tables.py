import io
import os
import sys
import zipfile
from datetime import UTC, date, datetime, time
from decimal import Decimal
from pathlib import Path

import openpyxl
import orjson
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from stream_pefhc.errors import InputError
from stream_pefhc.records.encoding import as_it_came
from stream_pefhc.records.tables import read_table

A, B = "Ferry fares rise in May", "Quarry blast hurts two workers"
NOON = datetime(2024, 2, 1, 12, tzinfo=UTC)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def parquet(**columns):
    pq.write_table(pa.table(columns), saved := io.BytesIO())
    return saved.getvalue()


def test_a_workbook_as_people_keep_one(read):
    rows = [
        [],
        [None, "Press review, week 5"],
        [None, "ID", "Date", "Time", "Headline", "Reach"],
        [None, 7, date(2024, 2, 1), time(12), A, 1.5],
        [],
        [None, 8, date(2024, 2, 2), None, B, None],
    ]
    found = read(workbook(Notes=[["Made by the press office"]], Week=rows), "a.xlsx")
    assert [(r.id, r.text, r.time, r.place) for r in found] == [
        ("7", A, NOON.timestamp(), "a.xlsx/Week:4"),
        ("8", B, NOON.timestamp() + 43_200, "a.xlsx/Week:6"),
    ]
    assert orjson.loads(as_it_came(found[0]))["Reach"] == 1.5
    assert "a.xlsx/Notes" in found.said[0]


def test_a_workbook_without_a_header(read):
    found = read(workbook(Only=[[NOON.replace(tzinfo=None), A], [None, B]]), "a.xlsx")
    assert [(r.id, r.text, r.time) for r in found] == [
        ("a.xlsx:1", A, NOON.timestamp()),
        ("a.xlsx:2", B, None),
    ]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")
def test_a_tiny_workbook_with_a_far_cell_costs_no_other_file(read):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "text", A
    book.save("far.xlsx")
    Path("b.xlsx").write_bytes(workbook(Only=[["text"], [B]]))
    with pytest.raises(InputError, match=r"^far.xlsx: [^\n]*CSV in UTF-8$"):
        read(None, "far.xlsx", "b.xlsx")


def test_parquet_keeps_its_types_and_its_missing_values(read):
    content = parquet(
        id=[2**62 + 1, None, 3],
        title=pa.array([A, B, None]).dictionary_encode(),
        time=pa.array([int(NOON.timestamp()) * 10**9 + 1, None, None], pa.timestamp("ns", "UTC")),
        user=[{"name": "Ann"}, None, None],
        price=[Decimal("1.50"), None, None],
    )
    first, second, third = read(content, "a.parquet", keep="user.name,price")
    assert (first.id, first.text, first.time) == (str(2**62 + 1), A, NOON.timestamp())
    assert (first.source, first.fields) == ("Ann", {"user.name": "Ann", "price": "1.50"})
    assert (second.id, second.time) == ("a.parquet:2", None)
    assert (third.place, third.cause) == ("a.parquet:3", "the text is empty")


@pytest.mark.parametrize("content", [parquet(text=[A]), workbook(Only=[["text"], [A]])], ids="PW")
def test_from_a_pipe_and_from_an_archive(read, content, monkeypatch):
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.writestr("inner", content)
    out, into = os.pipe()
    os.write(into, content)
    os.close(into)
    with open(out) as stdin:  # noqa: PTH123
        monkeypatch.setattr(sys, "stdin", stdin)
        assert read(None, "-", "a.zip").each("text") == [A, A]


def test_damaged_parquet_is_named(read):
    with pytest.raises(InputError, match=r"a\.parquet: it cannot be read as Parquet"):
        read(parquet(text=[A])[:-20], "a.parquet")


@pytest.mark.parametrize(
    "content",
    [
        parquet(label=[1], text_a=[A], text_b=[B]),
        workbook(Pairs=[["label", "text_a", "text_b"], [1, A, B]]),
    ],
    ids="PW",
)
def test_labelled_pairs_can_come_in_these_formats(content, tmp_path):
    (tmp_path / "pairs").write_bytes(content)
    (row,) = read_table(tmp_path / "pairs", ["label", "text_a", "text_b"])
    assert row.cells == {"label": "1", "text_a": A, "text_b": B}
