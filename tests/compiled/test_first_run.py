"""What a new install does before, and without, a cache of machine code."""

import shutil
import subprocess
from pathlib import Path

import pytest

from stream_pefhc.compiled.ahead import get_ready
from stream_pefhc.compiled.filing import cache_folder, shelf
from stream_pefhc.text import senses

SAMPLE = Path(__file__).parent.parent.parent / "examples" / "sample.jsonl"


@pytest.mark.parametrize("cache", ["empty", "file/unwritable"])
def test_a_small_job_needs_neither_cache_nor_compiler(pefhc, tmp_path, cache):
    (tmp_path / "file").touch()
    (tmp_path / "numba.py").write_text("raise SystemExit('numba was imported')")
    paths = f"{tmp_path}:{SAMPLE.parent.parent}"
    first = pefhc("dedup", SAMPLE, NUMBA_CACHE_DIR=str(tmp_path / cache), PYTHONPATH=paths)
    assert first.returncode == 0, first.stderr
    assert "compil" not in first.stderr
    get_ready()
    assert first.stdout == pefhc("dedup", SAMPLE).stdout


def test_a_large_job_compiles_what_is_missing_and_shows_its_progress(pefhc, tmp_path):
    get_ready()
    missing = shelf(senses.__file__)
    subprocess.run(["cp", "-rs", cache_folder() / missing.parent, tmp_path], check=True)
    shutil.rmtree(tmp_path / missing)
    lines = "".join(f"Mill buys {count} bakeries\n" for count in range(400))
    words = "dedup", "-", "--senses", "lesk", "--fast"
    first, later = (pefhc(*words, input=lines, NUMBA_CACHE_DIR=str(tmp_path)) for _ in range(2))
    assert "pefhc: compiled 100%" in first.stderr
    assert "compil" not in later.stderr
    assert first.stdout == later.stdout != ""


def test_compile_refuses_a_cache_that_it_cannot_write(pefhc, tmp_path):
    (tmp_path / "file").touch()
    done = pefhc("compile", NUMBA_CACHE_DIR=str(tmp_path / "file" / "cache"))
    assert (done.returncode, "cannot write" in done.stderr) == (2, True)
