import subprocess
import sys
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from stream_pefhc import Deduplicator, PefhcError, compare
from stream_pefhc.engine.candidates.index import Index
from tests.feeds import OTHER, REWORDED, STORY


@pytest.fixture(params=["memory", "redis"])
def window(request, namespace):
    url = request.getfixturevalue("redis_url") if request.param == "redis" else None
    with Deduplicator(redis_url=url, namespace=namespace, window="6h") as deduplicator:
        yield deduplicator


def test_add_ask_and_forget(window):
    assert not window.add(STORY, id=1).is_duplicate
    asked = window.ask(REWORDED)
    assert (asked.duplicate_of, asked.pairs[0]["match_text"], len(window)) == ("1", STORY, 1)
    window.forget(1)
    assert not window.add(REWORDED).is_duplicate
    assert window.add(STORY, id=1).status == "deleted"


def test_a_batch_takes_texts_and_mappings(window):
    results = window.add_many([{"id": "a", "text": STORY}, OTHER, {"id": "c", "text": REWORDED}])
    assert [result.duplicate_of for result in results] == [None, None, "a"]
    assert [len(result.pairs) for result in results] == [0, 0, 1]
    assert [(group["group"], group["size"]) for group in window.groups()] == [("a", 2)]
    assert window.add_many([]) == window.late_pairs() == []


def test_times_come_in_any_usual_form(window):
    noon = datetime(2024, 5, 1, 12, tzinfo=UTC)
    window.add(STORY, time=noon)
    assert window.ask(STORY, time="2024-05-01T17:00:00Z").is_duplicate
    assert not window.ask(STORY, time=(noon + timedelta(hours=7)).timestamp()).is_duplicate


@pytest.mark.parametrize(
    "bad", [None, 7, "", "a\ud800", {"title": "x"}, {"text": "x", "time": "soon"}]
)
def test_a_bad_record_is_named_and_nothing_is_added(window, bad):
    with pytest.raises(PefhcError, match="record 1"):
        window.add_many([STORY, bad])
    assert len(window) == 0


def test_a_misspelt_setting_gets_a_suggestion():
    with pytest.raises(PefhcError, match="did you mean window_size"):
        Deduplicator(windowsize=5)


def test_compare_gives_its_reasons():
    assert compare(STORY, REWORDED).paraphrase
    opposed = compare("Lender's shares rise after merger", "Lender's shares fall after merger")
    assert not opposed.paraphrase and "rise" in " ".join(opposed.reasons)


def test_using_it_in_memory_loads_no_server_or_training_library():
    code = (
        "import sys, stream_pefhc; stream_pefhc.Deduplicator().add('Ferry service resumes');"
        "print({'faust', 'aiokafka', 'redis', 'sklearn', 'nltk', 'pyarrow', 'narwhals',"
        "'dateparser'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_results_stay_with_their_records_when_a_delete_expires_within_a_batch():
    window = Deduplicator(window_size=2)
    window.forget("a")
    results = window.add_many([{"id": id, "text": f"Note {id}"} for id in "abcad"])
    assert [result.id for result in results] == list("abcad")
    assert [result.status for result in results] == ["deleted", "new", "new", "new", "new"]


def test_asking_sees_no_further_back_than_adding():
    window = Deduplicator(window_size=1)
    window.add_many([STORY, OTHER])
    assert window.ask(STORY).status == window.add(STORY).status == "new"


def test_an_id_may_be_an_integer_from_an_array():
    assert Deduplicator().add(STORY, id=np.int64(7)).id == "7"


def test_an_interrupted_call_never_leads_to_a_wrong_result(window, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    window.add(STORY, id="a")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Index, "add", interrupt)
        window.add_many(["Ferry fares rise", "Bus fares fall"])
    if window._engine._store.shared:
        assert [each.duplicate_of for each in window.add_many([OTHER, REWORDED])] == [None, "a"]
    else:
        with pytest.raises(PefhcError, match="interrupted"):
            window.add(OTHER)
