import json
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stream_pefhc.records import files, ordering
from stream_pefhc.records.items import Deletion

START = 1_700_000_000


def lines(times, name="r"):
    posts = ({"id": f"{name}{n}", "text": "Oil", "time": START + t} for n, t in enumerate(times))
    return "".join(json.dumps(post) + "\n" for post in posts)


@pytest.fixture(params=["in memory", "on disk"])
def _buffer(request, monkeypatch):
    monkeypatch.setattr(files, "BATCH", 2)
    if request.param == "on disk":
        monkeypatch.setattr(ordering, "_BUFFER_BYTES", 1)


times = st.lists(st.integers(0, 9), max_size=8)


@pytest.mark.usefixtures("_buffer")
@given(times, times)
def test_files_give_what_one_sorted_file_would(read, first, second):
    Path("b").write_text(lines(second, "b"))
    as_given = read(lines(first, "a"), "a", "b", order="given")
    found = read(None, "a", "b")
    assert found == sorted(as_given, key=lambda record: record.time)
    assert found.notes.reordered == (found != as_given)


@pytest.mark.usefixtures("_buffer")
def test_what_has_no_time_keeps_its_neighbour_and_a_delete_follows_its_post(read):
    untimed = '{"id": "u", "text": "Gas", "time": "soon"}\n'
    found = read(lines([9, 1]) + untimed + '{"delete": {"status": {"id_str": "r0"}}}\n', "a")
    assert found.each("id") == ["r1", "u", "r0", "r0"]
    assert isinstance(found[-1], Deletion)
    assert (len(found.said), found.notes.faults.total()) == (1, 1)


@pytest.mark.usefixtures("_buffer")
def test_a_file_on_standard_input_is_sorted_too(read, monkeypatch):
    Path("a").write_text(lines([5, 3, 4, 1]))
    with Path("a").open() as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        assert read(None, "-").each("id") == ["r3", "r1", "r2", "r0"]


def test_a_large_sorted_file_never_goes_to_disk(read, monkeypatch):
    monkeypatch.setattr(ordering, "_BUFFER_BYTES", 1)
    monkeypatch.delattr(ordering, "_sorted_on_disk")
    assert read(lines([1, 1, 2]), "a").each("id") == ["r0", "r1", "r2"]
