"""The shipped model on small changes of every kind, in each letter case."""

import re
from pathlib import Path

import pytest

from stream_pefhc.recognition.findings import CONFLICTS
from stream_pefhc.recognition.recogniser import Recogniser
from stream_pefhc.text.analysis import Analyser

ALSO_NAMED = {"name": "name|word", "exchange": "word|name|opposite", "roles": "roles|opposite"}


def read_pairs():
    section = ""
    for line in Path(__file__).with_name("minimal_pairs.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            section = line.strip("[]")
        elif line and not line.startswith("#"):
            a, sign, b = re.split(" ([=!~]) ", line)
            yield pytest.param(section, a, sign, b, id=line)


@pytest.fixture(scope="module")
def recogniser():
    return Recogniser.load()


@pytest.mark.parametrize(("section", "a", "sign", "b"), list(read_pairs()))
def test_minimal_pair(recogniser, section, a, sign, b):
    cases = [str] if "https" in a else [str, str.lower, str.upper, str.title]
    scores = recogniser.judge(Analyser(), [case(a) for case in cases], [b] * len(cases)).paraphrase
    reasons = recogniser.explain(Analyser(), [a], [b])[0].reasons()
    if sign == "~":
        assert not any("conflict" in reason for reason in reasons), reasons
        return
    assert (scores >= recogniser.threshold).tolist() == [sign == "="] * len(cases), (
        scores,
        reasons,
    )
    if sign == "!" and section in CONFLICTS:
        kinds = ALSO_NAMED.get(section, section)
        assert any(re.match(f"({kinds}) conflict", reason) for reason in reasons), reasons
