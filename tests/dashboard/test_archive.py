import pytest
from hypothesis import given
from hypothesis import strategies as st

from stream_pefhc.dashboard.archive import Archive
from stream_pefhc.dashboard.lists import Lists
from stream_pefhc.dashboard.rows import DeletionRow, story_row
from stream_pefhc.stories.digest import top
from tests.dashboard.events import record, story


def archive_of(*records, stories=(), capacity=100):
    archive = Archive(capacity)
    for each in records:
        archive.add_records([each])
    archive.add_stories(map(story_row, stories))
    return archive


def rows(archive, name, **parameters):
    return Lists(archive).page(name, parameters, 0, 100)["rows"]


def ids(archive, name, **parameters):
    return [row["id"] for row in rows(archive, name, **parameters)]


RECORDS = [
    record("a", time=1),
    record("a2", hidden_by="a", time=2, score=0.8),
    record("b", time=3, updates="a"),
    record("b2", hidden_by="b", time=4, score=0.6),
    record("c", time=5),
]
STORIES = [story("a", 5), story("b", 0, merged_into="a"), story("c", 0, merged_into="b")]


@given(st.permutations(RECORDS * 2), st.permutations(STORIES * 2))
def test_events_may_come_twice_and_in_any_order(records, stories):
    archive = archive_of(*records, stories=stories)
    assert ids(archive, "stories") == ids(archive, "story", id="c") == ["a"]
    facts = rows(archive, "facts", id="a")
    told = [
        (f["id"], f["wordings"], f["updated"], f["earlier"] and f["earlier"]["id"]) for f in facts
    ]
    assert told == [("a", 1, True, None), ("b", 1, False, "a"), ("c", 0, False, None)]
    assert ids(archive, "wordings", key=facts[1]["key"]) == ["b2"]
    assert ids(archive, "merges") == ["b2", "a2"]
    assert Lists(archive).totals() == (5, 2, 1)


@pytest.mark.parametrize(
    ("query", "text", "found"),
    [
        ("bridge HARBOUR", "Harbour bridge closes", True),
        ("harb clos", "Harbour bridge closes", True),
        ("harbour opens", "Harbour bridge closes", False),
        ("ridge", "Harbour bridge closes", False),
        ("us", "User numbers fall", False),
        ("$2.4", "Deal worth $2.4 billion", True),
        ("zurich", "Föhn in Zürich", True),
        ('"NOT* (a OR', "Not a word or two", True),
        ("சென்னை", "சென்னையில் கனமழை", True),
        ("சென்னை", "சின்ன மழை", False),
        ("جسر", "إغلاق الجِسْر بعد العاصفة", True),
        ("地震", "東京で地震が発生", True),
        ("震地", "東京で地震が発生", False),
        ("!", "Storm!", False),
    ],
)
def test_search_by_words(query, text, found):
    assert ids(archive_of(record("1", text)), "search", q=query) == ["1"] * found


@given(st.integers(1, 7))
def test_the_pages_of_a_search_give_the_id_first_and_each_record_once(count):
    others = [record(f"n{n}", "Route 66 reopens") for n in range(4)]
    lists = Lists(archive_of(record("66", "Route 66 shut"), record("66", "Edited"), *others))
    pages = [lists.page("search", {"q": "66"}, start, count) for start in range(0, 8, count)]
    assert [row["id"] for page in pages for row in page["rows"]] == [
        "66",
        "66",
        "n3",
        "n2",
        "n1",
        "n0",
    ]
    assert {page["total"] for page in pages} == {6}


def test_a_duplicate_keeps_the_text_that_hid_it_when_that_is_edited():
    archive = archive_of(
        record("a", "First text"), record("b", hidden_by="a"), record("a", "Second")
    )
    archive.add_records([record("b", hidden_by="a"), record("c", hidden_by="a")])
    assert [row["earlier"]["text"] for row in rows(archive, "merges")] == ["Second", "First text"]
    assert [row["replaced"] for row in rows(archive, "record", id="a")] == [False, True]


def test_a_corrected_verdict_takes_the_place_of_the_first():
    archive = archive_of(record("a"), record("b", hidden_by="a"), record("b", revised="corrected"))
    assert not rows(archive, "merges")
    assert [(row["hidden"], row["revised"]) for row in rows(archive, "record", id="b")] == [
        (False, "corrected")
    ]
    assert rows(archive, "record", id="a")[0]["wordings"] == 0


@pytest.mark.parametrize("deleted_first", [False, True])
def test_a_deleted_text_is_shown_nowhere(deleted_first):
    archive = Archive(100)
    steps = [
        lambda: archive.add_records([record("a", judged=1), record("b", "Other", "a", judged=2)]),
        lambda: archive.delete([DeletionRow("", "a", 3)]),
    ]
    for step in reversed(steps) if deleted_first else steps:
        step()
    archive.add_stories([story_row(story("a"))])
    assert "text of a" not in str(Lists(archive).everything())
    assert not rows(archive, "search", q="text")
    archive.add_records([record("a", "A window later", judged=4)])
    assert ids(archive, "search", q="window") == ["a"]


@pytest.mark.parametrize(("scope", "left"), [("", []), ("x", ["a#1"])])
def test_a_deletion_takes_a_documents_sentences_and_keeps_to_its_scope(scope, left):
    sentences = [record("a#1", scope="x", judged=1), record("a#1", scope="y", judged=1)]
    archive = archive_of(*sentences, record("a#b", judged=1))
    archive.delete([DeletionRow(scope, "a", 2)])
    archive.add_records(sentences)
    assert ids(archive, "search", q="text") == ["a#b", *left]
    assert ids(archive, "deleted", id="a#1") == ["a"]


def test_a_duplicate_that_is_read_after_an_edit_names_the_text_that_hid_it():
    edits = record("a", "First text", judged=1), record("a", "Second", judged=3)
    archive = archive_of(*edits, record("b", hidden_by="a", judged=2))
    assert rows(archive, "merges")[0]["earlier"]["text"] == "First text"


def test_an_edit_that_is_undone_leaves_the_first_text_standing():
    archive = archive_of(record("a", "First"), record("a", "Second"), record("a", "First"))
    texts = [(row["text"], row["replaced"]) for row in rows(archive, "record", id="a")]
    assert texts == [("First", False), ("Second", True)]


def test_a_story_that_was_read_before_its_records_stays_as_long_as_they_do():
    archive = archive_of(stories=[story("c")], capacity=2)
    for id, stories in zip("abcde", [1, 1, 1, 1, 0], strict=True):
        archive.add_records([record(id)])
        assert len(rows(archive, "stories")) == stories


def test_facts_come_in_the_order_asked_for():
    archive = archive_of(*RECORDS, record("b3", hidden_by="b"), stories=STORIES)
    assert ids(archive, "latest_facts", id="a") == ["c", "b", "a"]
    assert ids(archive, "repeated_facts", id="a") == ["b", "a", "c"]


@given(st.lists(st.tuples(st.text("abc ", max_size=6), st.sampled_from("abcd")), max_size=8))
def test_a_report_and_the_live_page_name_the_same_closest_fact(facts):
    records = [record(str(n), text, story=story) for n, (text, story) in enumerate(facts)]
    archive = archive_of(*records, stories=STORIES)
    asked = {r.key: row["key"] for r in records for row in rows(archive, "closest", key=r.key)}
    assert asked == Lists(archive).closest_facts()


def test_one_id_in_two_scopes_is_two_records():
    archive = archive_of(
        *(record("a", f"of {s}", scope=s) for s in "xy"), record("b", None, "a", scope="x")
    )
    assert rows(archive, "merges")[0]["earlier"]["text"] == "of x"
    assert not any(row["replaced"] for row in rows(archive, "search", q="a"))


def test_the_earliest_records_make_room():
    archive = archive_of(record("0"), stories=[story("0")], capacity=3)
    archive.add_records([record(str(n)) for n in range(1, 10)])
    assert ids(archive, "search", q="text") == ["9", "8", "7"]
    assert (archive.dropped, rows(archive, "stories")) == (7, [])
    archive.keep_characters(len("text of 9"))
    assert ids(archive, "search", q="text") == ["9"]


def test_stories_are_ranked_as_the_command_ranks_them():
    figures = [(90, 40, "08:00"), (20, 9, "11:30"), (30, 5, "12:00"), (50, 30, "10:00")]
    stories = [
        story(str(n), size, growth=growth, last_time=f"2031-05-01T{time}:00Z")
        for n, (size, growth, time) in enumerate(figures)
    ]
    archive = archive_of(stories=stories)
    for name, by in ("stories", "size"), ("growing", "growth"):
        assert ids(archive, name) == [each["story"] for each in top(stories, 4, by)]
