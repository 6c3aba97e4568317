import csv
import io
import json
import os
import signal
import subprocess
import sys
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stream_pefhc.cli.main import main
from stream_pefhc.engine.events import Group, Pair, Verdict
from stream_pefhc.output.spreadsheet import as_cell
from stream_pefhc.records import files

A, B = "Ferry fares rise in May", "Quarry blast hurts two workers"
VERDICT = [name for name in Verdict.__annotations__ if name not in ("scope", "fields")]


@pytest.fixture
def dedup(tmp_path, monkeypatch, capsysbinary):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(files, "BATCH", 1)

    def run(format, *words):
        assert main(["dedup", "--output-format", format, *words]) == 0
        out = capsysbinary.readouterr().out
        if format == "parquet":
            return pq.read_table(io.BytesIO(out))
        assert out.startswith(b"\xef\xbb\xbf")
        return list(csv.DictReader(io.StringIO(out.decode("utf-8-sig"), newline="")))

    return run


def test_csv_has_the_inputs_columns_and_then_the_verdicts(dedup):
    Path("a.csv").write_text(f'id;Title;Status;note\n1;{A};draft;"two\nlines, é"\n2;{A};;=1+1\n')
    first, second = dedup("csv", "a.csv")
    added = ["pefhc_status" if name == "status" else name for name in VERDICT if name != "id"]
    assert list(first) == ["id", "Title", "Status", "note", *added]
    assert (first["Status"], first["note"], first["duplicate_of"]) == ("draft", "two\nlines, é", "")
    assert (second["pefhc_status"], second["duplicate_of"]) == ("duplicate", "1")
    assert second["note"] == "'=1+1"
    assert dedup("csv", "a.csv", "--emit", "unique") == [first]


@pytest.mark.parametrize("format", ["csv", "parquet"])
def test_a_field_that_comes_late_or_from_another_file_has_its_column(dedup, format):
    Path("a.jsonl").write_text(
        json.dumps({"text": A}) + "\n" + json.dumps({"text": B, "n": {"x": 1}})
    )
    Path("b.txt").write_text("Mayor quits over land deal")
    table = dedup(format, "a.jsonl", "b.txt")
    rows = table if format == "csv" else table.to_pylist()
    assert [row["n"] or None for row in rows] == [None, '{"x":1}', None]
    assert (rows[2]["id"], rows[2]["pefhc_text"]) == ("b.txt:1", "Mayor quits over land deal")


def test_a_pipe_loses_no_field_that_comes_after_the_header(dedup, monkeypatch):
    out, into = os.pipe()
    os.write(into, f'{{"text": "{A}"}}\n{{"text": "{B}", "by": "Ann"}}\n'.encode())
    os.close(into)
    with open(out) as stdin:  # noqa: PTH123
        monkeypatch.setattr(sys, "stdin", stdin)
        assert [row["other_fields"] for row in dedup("csv", "-")] == ["", '{"by":"Ann"}']


def test_parquet_gives_back_each_column_with_its_type(dedup):
    given = pa.table(
        {
            "id": pa.array([1, 2], pa.int16()),
            "text": [A, A],
            "time": [datetime(2024, 2, 1, hour, tzinfo=UTC) for hour in (1, 2)],
            "user": [None, {"name": "Ann", "tags": ["a"]}],
            "price": [Decimal("1.50"), None],
            "picture": [b"\xff", None],
            "empty": pa.array([None, None], pa.float32()),
        }
    )
    pq.write_table(given, "a.parquet")
    table = dedup("parquet", "a.parquet")
    assert table.select(given.column_names).equals(pq.read_table("a.parquet"))
    assert table.column_names[7:] == [name for name in VERDICT if name not in ("id", "text")]
    assert table["duplicate_of"].to_pylist() == [None, "1"]
    assert table.schema.field("score").type == pa.float64()


def test_parquet_finds_one_type_for_values_that_differ(dedup):
    values = [(1, 1, None, 2**64 - 1, ["a"]), (2.5, "x", True, 1, [])]
    posts = [dict(zip("abcde", row, strict=True)) | {"text": A} for row in values]
    Path("a.json").write_text(json.dumps(posts))
    assert dedup("parquet", "a.json").select(list("abcde")).to_pydict() == {
        "a": [1.0, 2.5],
        "b": ["1", "x"],
        "c": [None, True],
        "d": [str(2**64 - 1), "1"],
        "e": [["a"], []],
    }


@pytest.mark.parametrize(("emit", "event"), [("pairs", Pair), ("groups", Group)])
def test_other_events_make_tables_too_even_empty_ones(dedup, emit, event):
    Path("a.txt").write_text(f"{A}\n{A}\n")
    Path("none.txt").write_text("")
    (row,) = dedup("csv", "a.txt", "--emit", emit)
    assert (row.keys(), row["group"]) == (event.__required_keys__, "a.txt:1")
    assert dedup("parquet", "a.txt", "--emit", emit)["group"].to_pylist() == ["a.txt:1"]
    assert dedup("parquet", "none.txt", "--emit", emit).column_names == list(row)


@pytest.mark.parametrize(
    "text",
    ["=A1", "+1 dead", "-2+3", "@ann hi", " =A1", "\t1", "＝A1", "007", "3-1", "12E5", "7" * 18],
)
def test_text_that_a_spreadsheet_would_run_or_change_stays_text(text):
    assert as_cell(text) == f"'{text}"


@given(st.integers(-(10**15) + 1, 10**15 - 1) | st.floats(allow_nan=False, allow_infinity=False))
def test_a_number_stays_a_number(number):
    assert float(as_cell(number)) == number
    assert float(as_cell(f"{number:.4g}")) == float(f"{number:.4g}")


def test_a_row_that_comes_again_with_another_verdict_is_marked(dedup):
    messages = [{"id": 1, "text": A}, {"id": 2, "text": A}, {"delete": {"status": {"id": 1}}}]
    Path("a.jsonl").write_text("\n".join(map(json.dumps, messages)))
    rows = [(row["id"], row["status"], row["revised"]) for row in dedup("csv", "a.jsonl")]
    assert rows == [("1", "new", ""), ("2", "duplicate", ""), ("2", "new", "released")]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_a_live_pipes_parquet_is_whole_after_a_signal(how):
    command = [sys.executable, "-m", "stream_pefhc", "dedup", "-", "--output-format", "parquet"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, **pipes) as process:
        # A batch's rejections are printed once its verdicts are with the writer.
        os.write(process.stdin.fileno(), b'{"text": "%b"}\n{"text": ""}\n' % A.encode())
        assert any(b"the text is empty" in line for line in process.stderr)
        process.send_signal(how)
        assert pq.read_table(io.BytesIO(process.stdout.read()))["text"].to_pylist() == [A]
