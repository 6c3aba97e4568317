"""`pefhc compile`."""

import argparse
import sys

from stream_pefhc.compiled.ahead import get_ready
from stream_pefhc.compiled.filing import cache_folder, writable_folder
from stream_pefhc.settings import Settings

SECTIONS = ()


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "The code is kept in NUMBA_CACHE_DIR, or else in the user's cache folder."


def run(arguments: argparse.Namespace, settings: Settings) -> int:
    if writable_folder() != cache_folder():
        return 2
    get_ready()
    print(f"The compiled code is in {cache_folder()}.", file=sys.stderr)
    return 0
