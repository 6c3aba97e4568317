"""The manual's examples are run, and its links followed."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
SESSION = re.compile(r"^\$ (.*)\n((?:(?!\$ |```).*\n)*)", re.MULTILINE)


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_python_examples_give_what_they_show(page):
    failed, attempted = doctest.testfile(str(ROOT / page), module_relative=False)
    assert attempted and not failed


@pytest.mark.parametrize(("command", "shown"), SESSION.findall((ROOT / "README.md").read_text()))
def test_the_readmes_commands_print_what_it_shows(command, shown):
    if command == "make demo":
        recipe = re.search(r"^demo:.*\n((?:\t.*\n)+)", (ROOT / "Makefile").read_text(), re.M)[1]
        command = recipe.replace("@$(BIN)/", "")
    printed = subprocess.check_output(
        command,
        shell=True,
        cwd=ROOT,
        env=os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"},
        encoding="utf-8",
    )
    assert shown and doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
