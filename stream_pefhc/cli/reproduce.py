"""`pefhc reproduce`."""

import argparse
import tempfile
from pathlib import Path

from stream_pefhc.errors import InputError, SettingsError
from stream_pefhc.extras import needs
from stream_pefhc.output.files import OutputFile
from stream_pefhc.settings import Settings

SECTIONS = ()

TABLES = ("thresholds", "4.1", "4.2", "4.3", "4.4", "4.5", "4.6", "tamil-2", "tamil-3", "tamil-4")


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="DATA_DIR", help="holds the corpora, at any depth")
    add(
        "--table",
        action="append",
        choices=TABLES,
        help="only this table; can be repeated (default: all whose corpora are there)",
    )
    add(
        "--chart",
        type=Path,
        default=Path("figure-4.11.png"),
        metavar="FILE",
        help="where to write the chart, as .png, .svg or .pdf (default: %(default)s)",
    )
    add("--seed", type=int, default=0, metavar="N", help="for fitting and shuffling (default: 0)")
    parser.epilog = (
        "Writes Markdown. Exits with 1 if a table was left out for lack of its corpus. "
        "docs/method.md says where the corpora come from."
    )


def run(arguments: argparse.Namespace, _: Settings) -> int:
    if not arguments.folder.is_dir():
        raise InputError(f"{arguments.folder} is no folder; name the one that holds the corpora")
    if not 0 <= arguments.seed < 2**32:
        raise SettingsError(f"--seed cannot be {arguments.seed}: give 0 to {2**32 - 1}")
    with needs("paper", "pefhc reproduce"):
        import deap  # noqa: F401 (asked for now, not after minutes of fitting)

        from stream_pefhc.paper import chart
        from stream_pefhc.paper.reproduction import Reproduction
        from stream_pefhc.paper.study import Study

    chart.check_path(arguments.chart)
    picture = OutputFile(arguments.chart, "--chart", "chart")
    wanted = dict.fromkeys(arguments.table or TABLES)
    with tempfile.TemporaryDirectory(prefix="pefhc-") as scratch:
        study = Study(arguments.folder, Path(scratch), arguments.seed)
        reproduction = Reproduction(study)
        possible = []
        for name in wanted:
            try:
                study.paths(reproduction.experiments[name].corpora)
                possible.append(name)
            except InputError as error:
                study.announce(f"table {name} is left out: {error}")
        if not possible:
            raise InputError("no table has its corpora; docs/method.md says where they come from")
        for number, name in enumerate(possible, 1):
            study.announce(f"table {name} ({number} of {len(possible)})")
            print(reproduction.experiments[name].table(), flush=True)
        if panels := reproduction.panels(possible):
            with picture.replacing() as draft:
                chart.draw(panels, draft)
            study.announce(f"wrote {arguments.chart}")
    return 0 if len(possible) == len(wanted) else 1
