from stream_pefhc.records.items import Deletion, Record
from tests.feeds import HOUR, OTHER, REWORDED, START, STORY, filler


def published(engine, **options):
    groups = engine.upkeep(**options).groups
    engine.confirm()
    return groups


def told_thrice(engine):
    texts = [STORY, f"RT @desk: {STORY}", REWORDED]
    engine.process([Record("abc"[n], text, START + 60 * n) for n, text in enumerate(texts)])


def test_many_joins_make_one_update(make_engine):
    engine = make_engine()
    told_thrice(engine)
    (group,) = published(engine)
    assert group["representative"] == {"id": "a", "text": STORY}
    assert (group["group"], group["size"], group["closed"]) == ("a", 3, False)
    assert (group["first_time"], group["last_time"]) == (
        "2020-09-13T12:26:40Z",
        "2020-09-13T12:28:40Z",
    )
    assert [wording["id"] for wording in group["wordings"]] == ["a", "c"]
    assert [verb.lower() for verb in group["verbs"]] == ["approves"]
    assert {"ferry", "oslo"} <= {noun.lower() for noun in group["nouns"]}
    assert published(engine) == []


def test_an_update_that_was_not_confirmed_is_given_again(make_engine):
    engine = make_engine()
    told_thrice(engine)
    assert engine.upkeep().groups == published(engine) != []


def test_a_group_closes_once_when_it_leaves_the_window(make_engine):
    engine = make_engine()
    told_thrice(engine)
    assert published(engine, updates=False) == []
    engine.process(filler(100, step=HOUR))
    assert [(group["size"], group["closed"]) for group in published(engine, updates=False)] == [
        (3, True)
    ]
    assert published(engine, final=True) == engine.groups() == []


def test_deleted_texts_leave_the_group(make_engine):
    engine = make_engine()
    told_thrice(engine)
    published(engine)
    engine.process([Deletion("c")])
    (group,) = published(engine)
    assert (group["size"], group["closed"]) == (2, False) and REWORDED not in str(group)
    engine.process([Deletion("a"), Deletion("b")])
    (group,) = published(engine)
    assert (group["size"], group["closed"], group["representative"]) == (0, True, None)
    assert group["wordings"] == group["nouns"] == []


def test_lone_records_are_groups_when_asked(make_engine):
    engine = make_engine(min_group_size=1)
    engine.process([Record("a", STORY), Record("b", OTHER), Record("c", REWORDED)])
    assert [(group["group"], group["size"]) for group in published(engine)] == [("a", 2), ("b", 1)]
