from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stream_pefhc import compare
from stream_pefhc.records.items import Deletion, Notice, Origin, Record, Rejection
from tests.feeds import DAY, HOUR, OTHER, REWORDED, START, STORY, feed, filler


def statuses(events):
    return [verdict["status"] for verdict in events.verdicts]


def test_a_rewording_joins_the_group_of_the_first(make_engine):
    events = make_engine().process([Record("a", STORY), Record("b", OTHER), Record("c", REWORDED)])
    assert [(v["status"], v["group"], v["duplicate_of"]) for v in events.verdicts] == [
        ("new", "a", None),
        ("new", "b", None),
        ("duplicate", "a", "a"),
    ]
    assert [record.id for record in events.unique] == ["a", "b"]
    (pair,) = events.pairs
    assert (pair["id"], pair["match_id"], pair["match_text"]) == ("c", "a", STORY)
    assert pair["route"] == "words" and pair["reasons"]


def test_what_is_no_record_is_counted_or_rejected(make_engine):
    events = make_engine().process([Notice("x:1"), Rejection("x:2", "broken"), Record("a", STORY)])
    assert (events.skipped, statuses(events)) == (1, ["new"])
    assert events.rejected == [{"place": "x:2", "cause": "broken", "id": None}]


def test_repeats_make_one_pair_each_and_name_the_first(make_engine):
    events = make_engine().process([Record(str(n), f"RT @u{n}: {STORY}") for n in range(500)])
    assert statuses(events) == ["new"] + ["duplicate"] * 499
    assert [(pair["match_id"], pair["route"]) for pair in events.pairs] == [("0", "exact")] * 499


def test_a_flood_of_repeats_does_not_hide_the_story_from_a_rewording(make_engine):
    engine = make_engine()
    engine.process([Record(str(n), STORY) for n in range(3000)])
    assert engine.process([Record("z", REWORDED)]).verdicts[0]["duplicate_of"] == "0"


def test_the_cluster_route_finds_a_pair_with_no_word_in_common(make_engine):
    records = [Record("a", "Physician purchases automobile"), Record("b", "Doctor buys car")]
    assert make_engine(routes="words").process(records).pairs == []
    assert [pair["route"] for pair in make_engine().process(records).pairs] == ["cluster"]


def test_regrouping_finds_a_pair_once_its_verbs_have_merged_and_gives_it_once(make_engine):
    engine = make_engine(routes="cluster")
    events = engine.process(
        [
            Record("a", "Council demolishes bridge near school"),
            Record("b", "Council destroys bridge near school"),
        ]
    )
    assert events.pairs == []
    (pair,) = engine.upkeep(final=True).pairs
    assert (pair["id"], pair["match_id"], pair["route"]) == ("b", "a", "regroup")
    engine.confirm()
    engine.process([Record("c", OTHER)])
    assert engine.upkeep(final=True).pairs == []
    assert engine.figures()["last_regrouping"]["number"] == 2


DRIFT = [
    "Storm floods harbour streets and closes schools",
    "Storm floods harbour streets and closes schools and libraries",
    "Storm floods harbour streets and closes schools and libraries and museums and theatres",
]


@pytest.fixture
def drifting():
    """Settings under which each text of DRIFT matches the next, and the first not the last."""
    model = str(Path(__file__).parents[1] / "recognition/model-version-1.json")
    *steps, ends = (
        compare(DRIFT[a], DRIFT[b], model=model).score for a, b in ((0, 1), (1, 2), (0, 2))
    )
    assert ends < min(steps)
    return {"model": model, "threshold": (ends + min(steps)) / 2}


@pytest.mark.parametrize(("method", "last"), [("default", "2"), ("paper", "0")])
def test_only_the_paper_method_chains_past_the_representative(make_engine, drifting, method, last):
    engine = make_engine(method=method, **drifting)
    events = engine.process([Record(str(n), text) for n, text in enumerate(DRIFT)])
    assert [verdict["group"] for verdict in events.verdicts] == ["0", "0", last]


def test_chaining_merges_two_groups_that_a_later_sentence_links(make_engine, drifting):
    engine = make_engine(method="paper", **drifting)
    engine.process([Record(str(n), DRIFT[n]) for n in (0, 2, 1)])
    assert engine.group_of_each() == {"0": "0", "1": "0", "2": "0"}
    assert [(group["group"], group["size"]) for group in engine.groups()] == [("0", 3)]


def test_a_merge_holds_for_the_rest_of_its_batch(make_engine, drifting):
    engine = make_engine(method="paper", **drifting)
    events = engine.process([Record(str(at), DRIFT[n]) for at, n in enumerate((0, 2, 1, 2))])
    assert [verdict["group"] for verdict in events.verdicts] == ["0", "1", "0", "0"]


@pytest.mark.parametrize("closing", [Deletion("a"), Record("a", OTHER)])
def test_chaining_does_not_draw_a_story_into_a_closed_group(make_engine, closing):
    engine = make_engine(method="paper")
    engine.process([Record("a", STORY), Record("b", STORY), closing])
    assert [engine.process([Record(id, STORY)]).verdicts[0]["group"] for id in "cde"] == ["b"] * 3


def test_asking_remembers_nothing(make_engine):
    engine = make_engine()
    engine.process([Record("a", STORY)])
    assert statuses(engine.ask([Record("q", REWORDED), Record("r", OTHER)])) == ["duplicate", "new"]
    assert statuses(engine.process([Record("b", OTHER)])) == ["new"]
    assert engine.figures()["window_size"] == 2


def test_a_replay_gives_the_same_events_even_after_its_window(make_engine):
    engine = make_engine(window=HOUR)
    records = [Record("a", STORY, START), Record("b", REWORDED, START + 1)]
    origins = [Origin(0, offset, START) for offset in range(102)]
    first = engine.process(records, origins[:2])
    engine.process(filler(100, step=HOUR), origins[2:])
    engine.upkeep()
    engine.confirm()
    assert engine.figures()["window_size"] < 20
    assert engine.process(records, origins[:2]) == first


def test_without_origins_a_record_is_unique_once_it_has_been_confirmed(make_engine):
    engine = make_engine()
    record = Record("a", STORY)
    events = engine.process([record, record])
    assert (statuses(events), events.unique) == (["new", "new"], [record])
    engine.confirm()
    events = engine.process([record])
    assert (statuses(events), events.unique) == (["new"], [])


def test_an_edit_is_judged_afresh_and_retires_the_old_text(make_engine):
    engine = make_engine()
    texts = [("a", STORY), ("a", REWORDED), ("a", OTHER), ("b", STORY), ("c", OTHER)]
    events = engine.process([Record(*each) for each in texts])
    assert statuses(events) == ["new", "new", "new", "new", "duplicate"]


def test_an_old_version_is_a_replay_unless_it_has_a_later_time(make_engine):
    engine = make_engine()
    engine.process([Record("a", STORY, START), Record("a", OTHER, START + 1)])
    engine.process([Record("a", STORY, START)])
    assert statuses(engine.ask([Record("q", STORY), Record("q", OTHER)])) == ["new", "duplicate"]
    engine.process([Record("a", STORY, START + 2)])
    assert statuses(engine.ask([Record("q", STORY), Record("q", OTHER)])) == ["duplicate", "new"]


def test_a_place_that_names_another_text_is_no_edit(make_engine):
    engine = make_engine()
    engine.process([Record("in:1", text, own_id=False) for text in (STORY, OTHER)])
    assert statuses(engine.process([Record("b", REWORDED)])) == ["duplicate"]


def test_a_delete_takes_effect_at_its_place_in_the_batch(make_engine):
    items = [Record("a", STORY), Record("b", REWORDED), Deletion("a"), Record("c", STORY)]
    events = make_engine().process(items)
    assert [verdict["duplicate_of"] for verdict in events.verdicts] == [None, "a", "b"]
    assert [(pair["id"], pair["match_id"]) for pair in events.pairs] == [("b", "a"), ("c", "b")]


def test_a_delete_can_come_before_its_record(make_engine):
    engine = make_engine()
    engine.process([Deletion("a"), *filler(20)])
    events = engine.process([Record("a", STORY, START), Record("b", STORY, START)])
    assert [rejected["id"] for rejected in events.rejected] == ["a"]
    assert [(verdict["id"], verdict["status"]) for verdict in events.verdicts] == [("b", "new")]


def test_deleting_a_document_deletes_its_sentences(make_engine):
    engine = make_engine()
    engine.process([Record("d#1", STORY, document="d"), Deletion("d")])
    events = engine.process([Record("d#2", OTHER, document="d"), Record("b", STORY)])
    assert ([each["id"] for each in events.rejected], statuses(events)) == (["d#2"], ["new"])


def _run(engine, items, cuts):
    verdicts, pairs, unique = [], [], []
    edges = [0, *sorted(cuts), len(items)]
    for start, stop in zip(edges, edges[1:], strict=False):  # noqa: RUF007
        events = engine.process(items[start:stop])
        verdicts += events.verdicts
        unique += events.unique
        pairs += events.pairs + engine.upkeep().pairs
        engine.confirm()
    return verdicts, unique, sorted(pairs, key=lambda pair: (pair["id"], pair["match_id"]))


@settings(max_examples=8)
@given(seed=st.integers(0, 99), cuts=st.lists(st.integers(0, 400), max_size=30))
def test_results_do_not_depend_on_where_batches_are_cut(make_engine, seed, cuts):
    items = feed(400, seed, step=HOUR / 2)
    for at in range(20 + seed % 7, 400, 23):
        earlier = items[at - 5]
        items[at] = Deletion(earlier.id) if at % 2 else Record(earlier.id, OTHER, earlier.time)
    options = {"window": DAY, "window_size": 40 + seed, "regroup_every": 50}
    whole = _run(make_engine(**options), items, [])
    assert "duplicate" in [verdict["status"] for verdict in whole[0]]
    assert _run(make_engine(**options), items, cuts) == whole


def test_dropping_expired_entries_changes_no_result(make_engine):
    items = feed(7000, step=HOUR / 4)
    assert _run(make_engine(), items, range(0, 7000, 300)) == _run(make_engine(), items, [])


@pytest.mark.parametrize(("repeats", "least", "most"), [(1, 32, 36), (15, 2, 3)])
def test_long_texts_get_fewer_candidates_and_still_the_best(make_engine, repeats, least, most):
    engine, body = make_engine(), " ".join([STORY] * repeats)
    texts = [f"Report {n}: {body}" for n in range(100, 160)]
    engine.process([Record(str(n), text) for n, text in enumerate([*texts, f"{texts[7]} today"])])
    candidates = engine._replica.index.candidates(np.array([len(texts)]))
    assert least <= len(candidates) <= most and candidates[0, 1] == 7
