import json
import re

import pytest

from stream_pefhc.cli.main import main

LINES = [
    "Brewer buys a bottling plant",
    "Brewer acquires a bottling plant",
    "Pilots strike \x1b[2J over pensions",
    "Weekly weather outlook",
]


@pytest.fixture
def feed(tmp_path):
    path = tmp_path / "feed.txt"
    path.write_text("\n".join(LINES))
    return str(path)


def test_the_tree_is_readable_and_cannot_steer_the_terminal(feed, capsys):
    assert main(["clusters", feed]) == 0
    out = capsys.readouterr().out
    assert out.startswith("4 sentences in 4 verb clusters, merged into 3\n├─ get.v.01: 2 sentences")
    assert f"1.00  {LINES[1]!r}" in out
    assert "NO_VERB" in out
    assert "\x1b" not in out


def test_json_can_be_narrowed_and_bounded(feed, capsys):
    assert main(["clusters", feed, "--json", "--verb", "acquire", "--max-members", "1"]) == 0
    (cluster,) = json.loads(capsys.readouterr().out)["clusters"]
    (group,) = cluster["groups"]
    assert (cluster["label"], group["size"], len(group["members"])) == ("get.v.01", 2, 1)


def test_redis_shows_what_the_file_shows(feed, redis_url, namespace, capsys, pefhc):
    stored = ["--redis", "--redis-url", redis_url, "--namespace", namespace]
    assert pefhc("dedup", feed, "--senses", "lesk", *stored).returncode == 0
    assert main(["clusters", feed, "--senses", "lesk"]) == 0
    expected = capsys.readouterr().out
    assert main(["clusters", *stored]) == 0
    without_checksums = re.sub(r"@[0-9a-f]{8}", "", capsys.readouterr().out)
    assert without_checksums == expected


def test_an_empty_file_has_an_empty_tree(tmp_path, capsys):
    (tmp_path / "empty.txt").touch()
    assert main(["clusters", str(tmp_path / "empty.txt"), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["clusters"] == []


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "either files or --redis"),
        (["feed.txt", "--redis"], "either files or --redis"),
        (["absent.txt"], "absent.txt"),
        (["feed.txt", "--verb", "zzxqy"], "not a verb"),
        (["feed.txt", "--max-groups", "-1"], "negative"),
    ],
)
def test_a_mistake_is_named(words, cause, capsys):
    assert main(["clusters", *words]) == 2
    out, err = capsys.readouterr()
    assert cause in err
    assert not out
