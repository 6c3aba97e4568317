"""What a new install waits for: python -m benchmarks.first_run [small] [compile]

Every figure is for whole processes, children included.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PEFHC = (sys.executable, "-m", "stream_pefhc")
SAMPLE = Path(__file__).parent.parent / "examples" / "sample.jsonl"
PAIR = ("Mill buys rival bakery for $3 million", "Mill acquires rival bakery for $3 million")
ADD = f"import stream_pefhc as s; d = s.Deduplicator(); [d.add(text) for text in {PAIR}]"
JOBS = {
    "compare": (*PEFHC, "compare", *PAIR),
    "dedup, 25 lines": (*PEFHC, "dedup", SAMPLE),
    "add, twice": (sys.executable, "-c", ADD),
}


def cost(command, cache=None):
    """CPU and elapsed seconds. Without `cache`, the user's own is used."""
    variables = os.environ | ({"NUMBA_CACHE_DIR": str(cache)} if cache else {})
    used, began = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.monotonic()
    subprocess.run(command, env=variables, capture_output=True, check=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used, time.monotonic() - began


def small(folder):
    cost((*PEFHC, "compile"))
    (folder / "file").touch()
    print("CPU seconds, least of three: empty cache, unwritable cache, full cache, worst ratio")
    for number, (name, command) in enumerate(JOBS.items()):
        empty = min(cost(command, folder / f"{number}-{run}")[0] for run in range(3))
        unwritable = min(cost(command, folder / "file" / "cache")[0] for _ in range(3))
        full = min(cost(command)[0] for _ in range(3))
        print(
            f"{name}: {empty:.2f} {unwritable:.2f} {full:.2f} {max(empty, unwritable) / full:.1f}x"
        )


def whole_compile(folder):
    cpu, wall = cost((*PEFHC, "compile"), folder / "all")
    print(f"pefhc compile: {cpu:.1f} CPU seconds, {wall:.1f} s elapsed")


PARTS = {"small": small, "compile": whole_compile}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="|".join(PARTS))
    with tempfile.TemporaryDirectory() as folder:
        for part in parser.parse_args().parts or PARTS:
            PARTS[part](Path(folder))
