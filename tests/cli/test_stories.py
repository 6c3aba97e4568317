import json
from pathlib import Path

from tests.published import assert_valid

DEVELOPING = Path(__file__).parents[2] / "examples" / "developing.jsonl"


def events(result):
    assert result.returncode == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_files_redis_and_dedup_tell_the_same_stories(pefhc, redis_url, namespace):
    stories = events(pefhc("stories", DEVELOPING, "--format", "json"))
    assert_valid("story", stories)
    assert [(story["story"], story["size"]) for story in stories] == [("2", 6), ("1", 3)]
    place = ("--redis-url", redis_url, "--namespace", namespace)
    assert events(pefhc("dedup", DEVELOPING, "--emit", "stories", *place)) == stories[::-1]
    found = pefhc("stories", "--format", "json", "--words", "halden SOL", *place)
    assert events(found) == stories[1:]


def test_it_needs_one_source(pefhc):
    result = pefhc("stories")
    assert result.returncode == 2 and "either files or --redis" in result.stderr
