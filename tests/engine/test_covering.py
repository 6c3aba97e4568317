"""A record is hidden only if one that the reader was shown has told all that it tells."""

from hypothesis import given, settings
from hypothesis import strategies as st

from stream_pefhc.records.items import Record
from tests.feeds import filler

BARE = "Death toll in Peru landslide rises"


def judged(engine, *texts):
    return engine.process([Record(str(at), text) for at, text in enumerate(texts)])


def test_a_vague_first_headline_hides_no_later_toll(make_engine):
    events = judged(make_engine(), BARE, f"{BARE} to 12", f"{BARE} to 85")
    assert [(v["status"], v["relation"]) for v in events.verdicts] == [("new", None)] * 3


def test_a_barer_text_is_covered_and_makes_no_pair(make_engine):
    events = judged(make_engine(), f"{BARE} to 85", BARE, "Peru landslide death toll climbs to 85")
    found = [(v["duplicate_of"], v["relation"]) for v in events.verdicts]
    assert found == [(None, None), ("0", "covered"), ("0", "same")]
    assert [(pair["id"], pair["match_id"]) for pair in events.pairs] == [("2", "0")]


def test_an_ending_that_recurs_is_taken_for_a_publisher(make_engine):
    story = "Mill buys the town's last bakery"
    before = [f"{record.text} - Harbour Fire Strike" for record in filler(4)]
    pair = story, f"{story} - Harbour Fire Strike"
    assert judged(make_engine(), *pair).verdicts[-1]["status"] == "new"
    assert judged(make_engine(), *before, *pair).verdicts[-1]["duplicate_of"] == "4"


WORDINGS = [
    f"{school} {what}"
    for school in ("Kelbro College", "Varnox College", "Orla University")
    for what in ("issues admissions brochure", "publishes its admissions brochure for 2031")
]


@settings(max_examples=10)
@given(st.lists(st.sampled_from(WORDINGS), min_size=2, max_size=12), st.integers(1, 5))
def test_counts_from_the_stream_do_not_depend_on_the_batches(make_engine, texts, size):
    records = [Record(str(at), text) for at, text in enumerate(texts)]
    engine, batches = make_engine(), range(0, len(records), size)
    apart = [v for at in batches for v in engine.process(records[at : at + size]).verdicts]
    assert apart == make_engine().process(records).verdicts
