from dataclasses import replace

import orjson
import pytest

from stream_pefhc.records.decoder import Decoder
from stream_pefhc.records.encoding import as_it_came, as_message, to_message
from stream_pefhc.records.files import read_files
from stream_pefhc.records.items import Deletion
from stream_pefhc.settings.inputs import InputSettings

PRETTY = b'{\n  "id": 7,\n  "text": "Oil  falls",\n  "price": 1.50\n}\n'


def decode(value, **options):
    return Decoder(InputSettings(**options)).decode(value, "t:0:1")


def essence(record):
    return replace(record, place="", original=orjson.loads(as_it_came(record)))


@pytest.mark.parametrize(
    ("message", "line"),
    [
        (PRETTY, b'{"id": 7,"text": "Oil  falls","price": 1.50}'),
        (b"Oil\nfalls", b'{"id":"t:0:1","text":"Oil\\nfalls"}'),
        (b"{Video} Oil {live}", b'{"id":"t:0:1","text":"{Video} Oil {live}"}'),
    ],
)
def test_a_lone_record_is_one_line_in_a_file_and_unchanged_on_the_topic(message, line):
    (record,) = decode(message)
    assert as_it_came(record) == line
    assert as_message(record) == message


def test_one_of_many_comes_back_alone():
    _, second = decode(b'{"articles": [{"title": "Oil"}, {"title": "Gas", "by": ["Ann"]}]}')
    assert as_it_came(second) == as_message(second) == b'{"title":"Gas","by":["Ann"]}'


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ('{"id": "a", "text": "Oil", "time": 1706745600.25, "n": [1]}', {}),
        ('{"id": "a", "text": "Oil", "body": "Gas"}', {"text_field": "body"}),
        ('{"id": "a", "text": "Oil", "time": 5}', {"time_field": "none"}),
        ('{"data": [{"id": "5", "text": "A &amp; B"}]}', {}),
        ('{"id": "d", "text": "Oil fell. Gas rose."}', {"split_sentences": True}),
        ("[Video] Oil\n<rss> is back\nnull\n", {}),
        ("ID;Title;Date;By\n1;Oil;01/02/2024;Ann\n", {"time_format": "day-first"}),
        ("id,text,by\n1,Oil,Ann\n", {"source_field": "by"}),
        ("id,text,by,url\n1,Oil,Ann,u\n", {"keep": "by", "scope_field": "by"}),
        ('{"id_str": "5", "text": "A", "retweeted_status": {"id_str": "3"}}', {"keep": "text"}),
        ("text,time\nOil,9999-01-01\n", {}),
        ("<rss><channel><item><title>Oil</title><guid>g</guid></item></channel></rss>", {}),
    ],
)
def test_the_worker_reads_what_produce_read(content, options, tmp_path):
    (tmp_path / "input").write_text(content)
    (records,) = read_files([tmp_path / "input"], InputSettings(**options))
    for record in records:
        key, value = to_message(record)
        assert key == record.id.encode()
        for worker_options in ({}, options):
            (received,) = decode(value, **worker_options)
            assert essence(received) == essence(record)


def test_a_worker_splits_a_document_that_was_sent_whole():
    (document,) = decode(b"Oil fell. Gas rose.")
    sentences = decode(to_message(document)[1], split_sentences=True)
    assert [sentence.id for sentence in sentences] == ["t:0:1#1", "t:0:1#2"]


def test_a_deletion_is_a_tombstone():
    assert to_message(Deletion("a")) == (b"a", None)
