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
