import bz2
import csv
import gzip
import io
import json
import lzma
import os
import sys
import zipfile

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from stream_pefhc.errors import InputError
from stream_pefhc.records import streams
from stream_pefhc.records.files import read_files
from stream_pefhc.records.items import Record, Rejection
from stream_pefhc.records.tables import Row, read_table
from stream_pefhc.settings.inputs import InputSettings

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

FIRST, SECOND = 1706745600.0, 1707782400.0
EXPECTED = [("1", "Café opens, at last", FIRST), ("2", 'Mayor: "we won"', SECOND)]
OBJECTS = [{"id": id, "text": text, "time": time} for id, text, time in EXPECTED]
JSONL = "".join(json.dumps(fields) + "\n" for fields in OBJECTS)
CSV = 'id,title,date\n1,"Café opens, at last",2024-02-01\n2,"Mayor: ""we won""",2024-02-13\n'
SEMICOLONS = 'ID;Title;Date\r\n1;Café opens, at last;01.02.2024\r\n2;"Mayor: ""we won""";13.02.2024'
TSV = 'id\ttext\tdate\n1\tCafé opens, at last\t01/02/2024\n2\tMayor: "we won"\t13/02/2024\n'


@pytest.fixture(autouse=True)
def _in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, content):
    with open(name, "wb") as file:  # noqa: PTH123
        file.write(content if isinstance(content, bytes) else content.encode())
    return name


def items(content, name="input", **options):
    batches = read_files([write(name, content)], InputSettings(**options))
    return [item for batch in batches for item in batch]


def records(*arguments, **options):
    found = items(*arguments, **options)
    assert not [item for item in found if isinstance(item, Rejection)]
    return [(item.id, item.text, item.time) for item in found if isinstance(item, Record)]


def outline(*arguments, **options):
    """A record's text, or a rejection's place."""
    return [getattr(item, "text", item.place) for item in items(*arguments, **options)]


SAVED = {
    "json lines": JSONL,
    "json lines from Windows": "\ufeff" + JSONL.replace("\n", "\r\n\r\n"),
    "array": json.dumps(OBJECTS),
    "pretty array": json.dumps(OBJECTS, indent=2),
    "pretty page": json.dumps({"results": OBJECTS}, indent=0),
    "pretty objects": "".join(json.dumps(fields, indent=2) + "\n" for fields in OBJECTS),
    "objects on one line": JSONL.replace("\n", ""),
    "objects with commas": JSONL.replace("\n", ",\n"),
    "csv": CSV,
    "csv from a Mac": CSV.replace("\n", "\r"),
    "csv with a title": "Headlines,,\nExported,2024-02-14,\n,,\n" + CSV + ",,\n\n",
    "csv joined": CSV.replace("\n2,", "\n\ufeffid,title,date\n2,"),
    "csv padded": CSV.replace("id,title,", "id, title, ").replace(',"', ', "'),
    "semicolons": "\ufeffsep=;\r\n" + SEMICOLONS,
    "tsv": TSV,
    "tsv with an index": "\t" + TSV.replace("\n", "\n0\t", 2),
    "gzip": gzip.compress(CSV.encode()),
    "bzip2": bz2.compress(JSONL.encode()),
    "xz": lzma.compress(TSV.encode()),
    "zstandard": zstd.compress(JSONL.encode()),
}


@pytest.mark.parametrize("form", SAVED)
def test_the_ways_that_a_file_is_saved(form):
    assert records(SAVED[form]) == EXPECTED


@pytest.mark.parametrize("form", [form for form in SAVED if "json" in form or "pretty" in form])
def test_json_does_not_depend_on_where_reads_end(form, monkeypatch):
    monkeypatch.setattr(streams, "_CHUNK", 3)
    assert records(SAVED[form]) == EXPECTED


def test_each_file_of_an_archive_is_read():
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("a.csv", CSV)
        archive.writestr("__MACOSX/._a.csv", b"\0" * 20)
        archive.writestr("b.txt", "Oil falls")
    assert records(buffer.getvalue(), "x.zip") == [*EXPECTED, ("x.zip/b.txt:1", "Oil falls", None)]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_named_by_the_user(encoding):
    assert records(TSV.encode(encoding), encoding=encoding) == EXPECTED


def test_a_feed_names_its_own_encoding():
    feed = '<?xml version="1.0" encoding="koi8-r"?><rss><channel><item><title>Нефть</title>'
    data = (feed + "</item></channel></rss>").encode("koi8-r")
    assert outline(data) == outline(data, encoding="koi8-r") == ["Нефть"]


def test_plain_lines_are_named_by_their_place():
    lines = "\n[Video] Oil, gas and title deeds\n\n#oil falls, again"
    assert records(lines, "a.txt") == [
        ("a.txt:2", "[Video] Oil, gas and title deeds", None),
        ("a.txt:4", "#oil falls, again", None),
    ]
    assert outline("Time, money and oil\nOil, gas\n") == ["Time, money and oil", "Oil, gas"]
    assert outline("id,text\n", "a.csv", input_format="lines") == ["id,text"]


def test_mastodon_over_http():
    status = json.dumps({"uri": "u", "content": "<p>Oil</p>"})
    stream = f":)\n:thump\nevent: update\ndata: {status}\n\nevent: delete\ndata: 9\n\n"
    assert records(stream) == [("u", "Oil", None)]


@pytest.mark.parametrize("content", ["", "\n \n", "\ufeff", "[]", "id,text\n"])
def test_empty_input(content):
    assert records(content) == []


def test_date_and_clock_in_two_columns():
    table = "Date,Time,Headline\n2/1/2024,1:00 AM,Oil\n2/13/2024,,Gas\n"
    assert [time for _, _, time in records(table)] == [FIRST + 3600, SECOND]


def test_a_row_keeps_every_column():
    (record,) = items(",text,tag,tag\n0,Oil,a,b\n", "a.csv")
    assert record.original == {"column_1": "0", "text": "Oil", "tag": "a", "tag_4": "b"}


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('{"text": "a\n{"text": "b"}\nnot json\n', ["f:1", "b", "f:3"]),
        (b'{"text": "\xe9"}\n{"text": "b"}', ["f:1", "b"]),
        ('// export\n[\n{"text": "a"}\n]', ["f:1", "a"]),
        ('[\n{"text": "a},\n{"text": "b"},\n{"text" 1},\n{"text": "d"}]', ["f:2", "b", "f:4", "d"]),
        ('[{"text": "a"}, 5, {"text": "c"}]', ["a", "f:1.2", "c"]),
        ("id,text\n1,a,b\n2,c\n3\n", ["f:2", "c", "f:4"]),
        ('id,text\n1,"a\nb"\n2,"c, d\n3,e\n', ["a\nb", "f:4", "e"]),
        (b"id,text\n1,\xe9\n2,b\n", ["f:2", "b"]),
        (b"a\n\xe9\nc\0\nd", ["a", "f:2", "f:3", "d"]),
    ],
)
def test_a_bad_row_is_refused_alone_with_its_line(content, expected):
    assert outline(content, "f") == expected


def test_stray_quotes_in_unquoted_tsv_are_text():
    texts = ['"Whole"', '"We won" says coach', '"Cut short', "plain", 'A 12"', '"Oil, gas"']
    assert outline("id\ttext\n" + "".join(f"1\t{text}\n" for text in texts)) == texts


cells = st.text('ab ,;"\t\né', min_size=1, max_size=8).filter(lambda cell: "a" in cell)


@given(st.lists(cells, min_size=1, max_size=5), st.sampled_from(",;\t"), st.integers(1, 40))
def test_what_csv_writes_is_read_back(monkeypatch, texts, delimiter, chunk):
    # In TSV, such a cell can look just like two unquoted rows with stray quotes.
    assume(delimiter != "\t" or not any("\t" in text and "\n" in text for text in texts))
    monkeypatch.setattr(streams, "_CHUNK", chunk)
    writer = csv.writer(table := io.StringIO(), delimiter=delimiter)
    writer.writerows([("id", "text", "tag"), *((n, text, "x") for n, text in enumerate(texts))])
    assert outline(table.getvalue(), "a.csv") == texts


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.csv", "n,kind,words\n1,tweet,Oil\n", r"--text-field.*'n', 'kind', 'words'"),
        ("a.csv", "who,kind,words\nann,tweet,Oil\n", "--text-field"),
        ("a", "id,words\n1,Oil\n", "--text-field"),
        ("a.tsv", TSV.encode("utf-16"), "--encoding utf-16"),
        ("a.xls", b"\xd0\xcf\x11\xe0....", "save it as CSV"),
        ("a.gz", gzip.compress(JSONL.encode())[:-12], "cut short"),
        ("a.json", json.dumps(OBJECTS)[:-1], "before its array is closed"),
        ("a.xml", "<?xml version='1.0'?><rows/>", "not RSS or Atom"),
    ],
    ids=range(8),
)
def test_an_unreadable_file_gives_cause_and_remedy(name, content, words):
    with pytest.raises(InputError, match=f"^{name}: .*{words}"):
        items(content, name)


def test_a_misspelt_column_is_an_error():
    with pytest.raises(InputError, match="no column 'tiem' for --time-field"):
        items(CSV, time_field="tiem")


def test_unreadable_files_lose_no_others():
    found = []
    with pytest.raises(InputError, match=r"gone: No such file.*\n  and \.: it is a folder"):
        for batch in read_files([write("a", CSV), "gone", ".", write("b", TSV)], InputSettings()):
            found += batch
    assert [record.place for record in found] == ["a:2", "b:2", "a:3", "b:3"]


def test_a_file_comes_in_batches():
    batches = read_files([write("a", "Oil falls\n" * 4500)], InputSettings())
    assert [len(batch) for batch in batches] == [2000, 2000, 500]


@pytest.mark.parametrize(
    ("first", "rest"),
    [
        ("a\nb", "c\n"),
        ('{"text": "a"}\n{"te', 'xt": "bc"}\n'),
        ('[\n{"text": "a"},\n{"te', 'xt": "bc"}]'),
        ('id,text\n1,a\n2,"b\n', 'c"\n'),
    ],
)
def test_a_pipe_gives_what_has_arrived(first, rest, monkeypatch):
    out, into = os.pipe()
    os.set_blocking(out, False)  # so that waiting for more fails the test and does not hang it
    with open(out) as stdin:  # noqa: PTH123
        monkeypatch.setattr(sys, "stdin", stdin)
        batches = read_files(["-"], InputSettings())
        os.write(into, first.encode())
        assert [record.text for record in next(batches)] == ["a"]
        os.write(into, rest.encode())
        os.close(into)
        assert [r.text.replace("\n", "") for batch in batches for r in batch] == ["bc"]


@pytest.mark.parametrize(
    "content",
    [
        '\ufeffQuality\t#1 ID\t#1 String\t#2 String\n1\t7\t"Oil" falls\tGas\n0\t8\tCoal\t\n',
        'Label;Text A;Text B\n1;"""Oil"" falls";Gas\n0;Coal\n',
        '\n{"label": 1, "text_a": "\\"Oil\\" falls", "text_b": "Gas"}\n{"text_a": "Coal"}',
    ],
)
def test_a_table_of_pairs(content):
    assert list(read_table(write("p", content), ["text_a", "text_b"], ["label", "kind"])) == [
        Row("p:2", {"text_a": '"Oil" falls', "text_b": "Gas", "label": "1"}),
        Rejection("p:3", "text_b is empty"),
    ]


def test_a_table_without_its_columns():
    with pytest.raises(InputError, match=r"p: .*text_a, text_b \(it has: 'a', 'b'\)"):
        list(read_table(write("p", "a\tb\n"), ["text_a", "text_b"]))
