import os

# Before numba is imported. Subprocesses inherit it, and so share one compilation.
os.environ["NUMBA_BOUNDSCHECK"] = "1"

import subprocess
import sys

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = ["tests.support.plugin"]

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


@pytest.fixture
def pefhc():
    """Runs the command as a user would."""

    def run(*words, input="", **variables):
        return subprocess.run(
            [sys.executable, "-m", "stream_pefhc", *map(str, words)],
            input=input,
            env=os.environ | variables,
            capture_output=True,
            encoding="utf-8",
            timeout=600,
        )

    return run
