"""`pefhc adopt`."""

import argparse
import sys

from stream_pefhc.engine.opening import adopt
from stream_pefhc.settings import Settings
from stream_pefhc.settings.engine import (
    ClusterSettings,
    EngineSettings,
    NameSettings,
    StoreSettings,
)

SECTIONS = (EngineSettings, ClusterSettings, NameSettings, StoreSettings)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Stop the workers, run this with the new settings, then start them with those."


def run(arguments: argparse.Namespace, settings: Settings) -> int:
    print(f"Kept {adopt(settings):,} sentences under the new settings.", file=sys.stderr)
    return 0
