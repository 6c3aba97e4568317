from stream_pefhc.records.items import Record


def verdicts(engine, *records):
    items = [
        Record(str(at), text, None, "p", None, **more) for at, (text, more) in enumerate(records)
    ]
    return engine.process(items).verdicts


def test_an_ending_that_names_the_source_does_not_keep_repeats_apart(make_engine):
    _, second = verdicts(
        make_engine(),
        ("Mill buys the town's last bakery - Valley Post", {"source": "Valley Post"}),
        ("Mill buys the town's last bakery | River Watch", {"source": "riverwatch.org"}),
    )
    assert (second["duplicate_of"], second["score"]) == ("0", 1)


def test_a_placeholder_repeats_only_a_record_with_its_link(make_engine):
    links = [{"link": f"https://blog.example/{number}"} for number in (1, 2, 1)]
    found = verdicts(make_engine(), *(("Photo", link) for link in links))
    assert [each["duplicate_of"] for each in found] == [None, None, "0"]
