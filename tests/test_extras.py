import os
import subprocess
import sys

import pytest

WITHOUT_EXTRAS = """
import sys
sys.modules.update(dict.fromkeys(["deap", "matplotlib", "skfuzzy"]))
from stream_pefhc.cli.main import main
sys.exit(main())
"""


@pytest.mark.parametrize(
    "words", [["reproduce", "."], ["train", "pairs.tsv", "--output", "model.json", "--genetic"]]
)
def test_a_command_says_how_to_install_its_extra(words, tmp_path):
    command = [sys.executable, "-c", WITHOUT_EXTRAS, *words]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 2
    assert "pip install 'stream-pefhc[paper]'" in done.stderr


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl"])
def test_plain_files_load_no_library_that_other_formats_need(name, tmp_path):
    heavy = {"pyarrow", "dateparser", "narwhals", "feedparser", "loky", "python_calamine", "faust"}
    (tmp_path / "a.csv").write_text(
        "title,at,tag\nFähre fällt aus,2 March 2026 9:00,Budget 2026\n", "utf-8"
    )
    (tmp_path / "a.jsonl").write_text('{"text": "Fähre fällt aus", "time": 1772438400}\n', "utf-8")
    code = (
        "import sys; from stream_pefhc.cli.main import main;"
        f"main(['dedup', '{name}', '--output-format', 'csv']); print({heavy} & set(sys.modules))"
    )
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=ascii_only)
    assert "Fähre fällt aus" in printed.decode() and printed.endswith(b"set()\n")
