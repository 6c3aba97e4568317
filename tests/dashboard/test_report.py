import pickle

from hypothesis import given
from hypothesis import strategies as st

from stream_pefhc.dashboard.report import Report
from stream_pefhc.engine.events import Events, Figures

FIGURES = Figures(window_size=0, verb_clusters=0, merged_clusters=0, last_regrouping=None)


def verdicts(duplicates):
    return [{"status": "duplicate" if duplicate else "new"} for duplicate in duplicates]


def group(id, size, closed=False):
    wordings = [{"id": id, "text": f"text {id}"}] * bool(size)
    return dict(group=id, size=size, closed=closed, wordings=wordings, verbs=[], nouns=[])  # noqa: C408


def view_of(*batches):
    report = Report()
    for events in batches:
        report.add(events)
    return report.view(FIGURES)


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 300)), max_size=6))
def test_the_chart_counts_every_record_however_batches_are_cut(runs):
    batches = [[duplicate] * length for duplicate, length in runs]
    whole = [duplicate for batch in batches for duplicate in batch]
    chart = view_of(*(Events(verdicts(batch)) for batch in batches))["chart"]
    assert chart == view_of(Events(verdicts(whole)))["chart"]
    assert len(chart["bars"]) <= 120
    assert sum(bar.duplicates for bar in chart["bars"]) == sum(whole)
    assert sum(bar.new + bar.duplicates for bar in chart["bars"]) == len(whole)


def test_groups_are_shown_in_their_last_state_the_largest_first():
    view = view_of(
        Events(groups=[group("a", 2), group("merged", 9), group("reused", 5, closed=True)]),
        Events(groups=[group("a", 7), group("merged", 0, closed=True), group("reused", 3)]),
    )
    shown = [(row["id"], row["count"]) for row in view["groups"]]
    assert shown == [("a", 7), ("reused", 5), ("reused", 3)]


def test_memory_does_not_grow_with_the_run():
    report, sizes = Report(), []
    for batch in range(40):
        names = [f"{batch:02}-{n:03}" for n in range(200)]
        report.add(
            Events(
                verdicts([True, False] * 100),
                pairs=[{"route": "words", "id": name} for name in names],
                groups=[group(name, 2, closed=name[-1] < "5") for name in names],
                rejected=[{"place": name, "cause": "no text"} for name in names],
            )
        )
        sizes.append(len(pickle.dumps(report)))
    assert sizes[-1] < 1.05 * sizes[4]
