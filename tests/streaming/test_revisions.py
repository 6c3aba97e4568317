"""Deletes, corrections and scopes, from the input topic to the output topics."""

import orjson

from tests.feeds import OTHER, REWORDED, STORY
from tests.published import assert_valid
from tests.support.rig import wait_for


def message(id, text, desk="north"):
    return orjson.dumps({"id": id, "text": text, "desk": desk}), id.encode()


def test_a_released_or_corrected_record_reaches_unique_as_it_came(open_stream):
    stream = open_stream(partitions=1)
    worker = stream.start().wait_until_ready()
    texts = {"a": STORY, "b": REWORDED, "c": OTHER, "d": OTHER}
    sent = {id: message(id, text) for id, text in texts.items()}
    stream.send(list(sent.values()))
    wait_for(lambda: STORY in str(stream.events("stats")[-1:]))
    stream.send([(None, b"a")])
    wait_for(lambda: len(stream.messages("unique")) == 3)
    stats = wait_for(lambda: [s for s in stream.events("stats") if s["total"]["revised"]])[-1]
    assert STORY not in str(stats) and stats["total"]["records"] == 4
    stream.send([message("e", "Ferry fares rise"), message("e", "Bus strike ends")])
    wait_for(lambda: worker.metrics()["pefhc_edited_total"] == 1)
    assert worker.stop() == 0

    assert stream.run("correct", "d", "--new").returncode == 0
    assert "Deleted 1." in stream.run("forget", "c").stderr
    stream.start()
    wait_for(lambda: len(stream.messages("unique")) == 6 and len(stream.events("deleted")) == 2)
    assert [(m.value, m.key) for m in stream.messages("unique") if m.key != b"e"] == [
        sent[id] for id in "acbd"
    ]
    verdicts = stream.events("verdicts")
    assert [(v["id"], v["revised"]) for v in verdicts if "revised" in v] == [
        ("b", "released"),
        ("d", "corrected"),
    ]
    assert stream.events("deleted") == [{"id": "a"}, {"id": "c"}]
    assert_valid("verdict", verdicts)


def test_scopes_have_their_own_ids_keys_and_deletes(open_stream, tmp_path):
    stream = open_stream(partitions=1, scope_field="desk")
    rows = [message(id, STORY, desk)[0] for desk in ("north", "south") for id in "ab"]
    rows.append(orjson.dumps({"scope": "south", "id": "a", "deleted": True, "pefhc_record": None}))
    (tmp_path / "in.jsonl").write_text("\n".join(row.decode() for row in rows))
    assert stream.run("produce", tmp_path / "in.jsonl").returncode == 0
    stream.start().wait_until_ready()
    wait_for(lambda: len(stream.messages("unique")) == 3 and len(stream.versions("groups")) == 2)
    keys = [orjson.loads(each.key) for each in stream.messages("unique")]
    assert keys == [["north", "a"], ["south", "a"], ["south", "b"]]
    assert stream.events("deleted") == [{"id": "a", "scope": "south"}]
    embedded = stream.run("dedup", tmp_path / "in.jsonl").stdout.splitlines()
    assert list(map(orjson.loads, embedded)) == stream.events("verdicts")
    stream.send([(None, b'["north","a"]')])
    assert wait_for(lambda: stream.messages("unique")[3:])[0].key == b'["north","b"]'


def test_lines_that_are_produced_on_two_days_have_ids_of_their_own(open_stream, tmp_path):
    stream, path = open_stream(partitions=1), tmp_path / "news.txt"
    for text in (STORY, OTHER, STORY):
        path.write_text(text)
        assert stream.run("produce", path).returncode == 0
    first, second, again = (each.key for each in stream.messages("sentences"))
    assert first == again != second
