"""Deletes that name a post by another id than its record's."""

import json
import time

import pytest

from stream_pefhc.engine.opening import open_engine
from stream_pefhc.records.decoder import Decoder
from stream_pefhc.records.encoding import to_message
from stream_pefhc.records.items import Deletion, Origin, Record
from stream_pefhc.settings import Settings
from tests.feeds import OTHER, STORY


def status(number="9", uri="u", **more):
    return {"id": number, "uri": uri, "url": f"/{uri}", "content": STORY, "account": {}, **more}


def toot(*arguments, **more):
    return {"event": "update", "payload": json.dumps(status(*arguments, **more)), "to": "ann"}


def tweet(id, versions, text=STORY):
    post = {"id": id, "text": text, "url": f"/{id}", "edit_history_tweet_ids": list(versions)}
    return {"data": post, "to": "ann"}


def x_delete(id):
    return {"delete": {"tweet": {"id": id}}}


def x_edit(versions):
    return {"tweet_edit": {"edit_tweet_ids": list(versions)}}


UNTOOT = {"event": "delete", "payload": "9"}
RETWEET = {"id": "7", "text": STORY, "referenced_tweets": [{"type": "retweeted", "id": "2"}]}
SKY = {"did": "d", "time_us": 1, "collection": "app.bsky.feed.post", "rkey": "k"}

DELETED = {
    "a status": ([toot(), UNTOOT], {}),
    "a status that comes after its delete": ([UNTOOT, toot()], {}),
    "a status that comes again": ([toot(), UNTOOT, toot("8")], {}),
    "a status from two servers": ([toot("8"), toot("9"), UNTOOT], {}),
    "a boost alone": ([toot("10", "b", content="", reblog=status()), UNTOOT], {}),
    "a status in a scope": ([toot(), UNTOOT], {"scope_field": "to"}),
    "a status in sentences": ([toot(), UNTOOT], {"split_sentences": True}),
    "a status under another id": ([toot(), UNTOOT], {"id_field": "url"}),
    "the first version": ([tweet("1", "1", OTHER), tweet("2", "12"), x_delete("1")], {}),
    "a middle version": ([tweet("3", "123"), x_delete("2")], {}),
    "a later version": ([tweet("1", "12"), x_delete("2")], {}),
    "a version that comes late": ([x_delete("1"), x_edit("12"), tweet("2", "12")], {}),
    "an edit told apart": ([tweet("2", ""), x_edit("12"), x_delete("1")], {}),
    "a version's retweet": ([tweet("2", "12"), {"data": RETWEET}, x_delete("1")], {}),
    "a tweet under another id": ([tweet("1", ""), x_delete("1")], {"id_field": "url"}),
    "Bluesky under another id": ([SKY | {"record": {"text": STORY}}, SKY], {"id_field": "rkey"}),
}
SPARED = {
    "an id that is a status's number": [{"id": "9", "text": STORY}, UNTOOT],
    "an edit that is announced late": [tweet("2", "12"), x_edit("12")],
    "an edit that is announced early": [x_edit("12"), tweet("2", "12")],
    "an edit that comes twice": [tweet("2", "12"), tweet("2", "12")],
    "versions out of order": [tweet("3", "123"), tweet("2", "12", OTHER), tweet("1", "1", OTHER)],
}


def read(message, produced=False, **options):
    """By a reader that has seen nothing else. What is `produced` passes through `pefhc produce`."""
    items = Decoder(Settings(**options)).decode(json.dumps(message).encode(), "p")
    assert all(isinstance(item, Record | Deletion) for item in items)
    if not produced:
        return items
    sent = map(to_message, items)
    return [item for key, value in sent for item in Decoder(Settings()).decode(value, "p", key)]


def texts(engine):
    engine.sync()
    window = engine._replica.window
    return {window.texts[slot] for slot in range(len(window))} - {None}


@pytest.mark.parametrize("produced", [False, True])
@pytest.mark.parametrize("case", DELETED)
def test_a_delete_is_carried_out_by_a_worker_that_never_read_the_post(
    case, produced, namespace, redis_url
):
    messages, options = DELETED[case]
    settings = Settings(namespace=namespace, redis_url=redis_url, fast=True)
    for offset, message in enumerate(messages):
        items, worker = read(message, produced, **options), open_engine(settings, True)
        worker.process(items, [Origin(0, offset, time.time())] * len(items))
        worker.close()
    restarted = open_engine(settings, True)
    assert texts(restarted) == set()
    restarted.close()


@pytest.mark.parametrize("case", DELETED)
def test_a_delete_is_carried_out_within_one_batch(make_engine, case):
    (messages, options), engine = DELETED[case], make_engine(fast=True)
    engine.process([item for message in messages for item in read(message, **options)])
    assert texts(engine) == set()


@pytest.mark.parametrize("produced", [False, True])
@pytest.mark.parametrize("case", SPARED)
def test_a_post_that_was_not_deleted_stays(make_engine, case, produced):
    engine = make_engine(fast=True)
    engine.process([item for message in SPARED[case] for item in read(message, produced)])
    assert texts(engine) == {STORY}


def test_a_delete_by_number_names_the_status_and_releases_what_it_hid(make_engine):
    engine = make_engine(guest=True, fast=True)
    events = engine.process([*read(toot()), Record("b", STORY), *read(UNTOOT)])
    assert (events.deleted, events.deletions[-1]) == (1, {"id": "u"})
    assert [record.id for record in engine.upkeep().unique] == ["b"]
