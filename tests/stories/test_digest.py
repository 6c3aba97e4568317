from itertools import pairwise

import pytest

from stream_pefhc import Deduplicator
from stream_pefhc.stories.digest import mentions, top, write_digest
from stream_pefhc.stories.wording import flaws, unwrapped
from tests.feeds import CRASH, HOUR, OTHER, START


def stories_of(texts, step=60.0):
    seen = Deduplicator(min_group_size=1)
    seen.add_many({"id": n, "text": t, "time": START + n * step} for n, t in enumerate(texts))
    return seen.stories()


def test_growth_puts_first_what_is_gaining_now():
    stories = stories_of([*CRASH[:4], OTHER, OTHER], step=HOUR)
    assert [story["story"] for story in top(stories, 2, "size")] == ["0", "4"]
    assert [story["story"] for story in top(stories, 1, "growth")] == ["4"]


def test_words_match_from_their_start_in_any_case():
    (story,) = stories_of(CRASH)
    assert mentions(story, ["VALDORNE", "derail"]) and not mentions(story, ["valdorne", "ailed"])


def test_the_digest_shows_the_latest_toll_and_counts_what_it_leaves_out():
    (story,) = stories_of(CRASH)
    lines = list(write_digest([story], 1, markdown=False))
    assert lines[2:] == [
        f"   - {CRASH[3]} (update)",
        f"   - and {len(story['facts']) - 1} more facts",
    ]


def test_a_new_toll_supersedes_each_wording_of_the_old_one():
    other = "Broken rail derails express train near Valdorne, 12 dead, police say driver unhurt"
    (story,) = stories_of([other, CRASH[0].replace("12", "14"), CRASH[3]])
    assert [fact["superseded"] for fact in story["facts"]] == [True, True, False]


@pytest.mark.parametrize("markdown", [False, True])
def test_a_text_stays_text(markdown):
    (story,) = stories_of(["Bank fails"])
    story["title"] = "Bank\nfails \x1b[2J<img src=x> [a](b)"
    title = next(write_digest([story], 5, markdown))
    plain = "Bank fails [2J<img src=x> [a](b)"
    assert title == (r"## Bank fails \[2J\<img src=x\> \[a\](b)" if markdown else f"1. {plain}")


def test_a_plain_statement_reads_best():
    wordings = ["Pub hit", "RT @a: Pub hit http://t.co/x", "Wow! RT @a Pub hit", "Pub hit by a..."]
    assert all(flaws(better) < flaws(worse) for better, worse in pairwise(wordings))
    assert flaws("Was a pub hit?") > flaws(wordings[1])
    assert unwrapped(wordings[1]) == wordings[0]


def test_a_late_report_of_a_lower_toll_does_not_hold():
    tolls = [CRASH[0].replace("12", toll) for toll in ("12", "40", "25")]
    (story,) = stories_of(tolls)
    assert [fact["superseded"] for fact in story["facts"]] == [True, False, True]
