"""Stored state and compiled kernels must notice a change in anything that they were made from."""

import pytest

from stream_pefhc.compiled import filing
from stream_pefhc.engine.window import handover
from stream_pefhc.text.aliases import Aliases
from stream_pefhc.text.analysis import Analyser
from stream_pefhc.text.fingerprint import language_fingerprint


@pytest.mark.parametrize(
    ("name", "counts"),
    [("vectors.npz", True), ("words/new.txt", True), ("recogniser.json", False), ("x.md", False)],
)
def test_the_fingerprint_covers_all_language_data(tmp_path, name, counts):
    (tmp_path / "words").mkdir()
    fingerprints = set()
    for content in "ab":
        (tmp_path / name).write_text(content)
        fingerprints.add(language_fingerprint.__wrapped__(tmp_path))
    assert len(fingerprints) == 1 + counts


def test_an_analysis_made_with_other_data_is_not_taken_over(monkeypatch):
    packed = handover.pack(Analyser().analyse(["Mill buys bakery"]), Analyser())
    assert handover.unpack(packed, Analyser())
    assert handover.unpack(packed, Analyser(aliases=Aliases((("mill", "ml"),)))) is None
    monkeypatch.setattr(handover, "language_fingerprint", lambda: "other")
    monkeypatch.setattr(handover, "_release", handover._release.__wrapped__)
    assert handover.unpack(packed, Analyser()) is None


@pytest.mark.parametrize(
    "line",
    [
        "from stream_pefhc.text.kinds import NAME",
        "from stream_pefhc.text import kinds as k",
        "from stream_pefhc.text import (\n    other,\n    kinds,\n)",
        "import stream_pefhc.text.kinds",
    ],
)
def test_a_kernel_is_filed_anew_when_a_module_that_it_imports_changes(tmp_path, monkeypatch, line):
    monkeypatch.setattr(filing, "_ROOT", tmp_path)
    monkeypatch.setattr(filing, "digest", filing.digest.__wrapped__)
    (tmp_path / "text").mkdir()
    (tmp_path / "kernel.py").write_text(line)
    digests = set()
    for value in "12":
        (tmp_path / "text/kinds.py").write_text(f"NAME = {value}")
        digests.add(filing.digest(tmp_path / "kernel.py"))
    assert len(digests) == 2
