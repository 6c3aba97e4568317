"""Picks the subcommand, and imports that one alone so that the others cost nothing.

A subcommand's module has `SECTIONS`, the classes of settings that it takes as flags,
`configure(parser)` for its own arguments, and `run(arguments, settings)`, which gives the exit
status.
"""

import argparse
import dataclasses
import importlib
import os
import signal
import sys
from collections.abc import Sequence
from types import ModuleType

from stream_pefhc.collector import long_lived
from stream_pefhc.cores import Twin
from stream_pefhc.errors import PefhcError
from stream_pefhc.output.files import check_standard_output
from stream_pefhc.settings import load_settings, specs

COMMANDS = {
    "dedup": "find paraphrases in files or a pipe, with no server",
    "stories": "print the top stories, fact by fact, from files or Redis",
    "compare": "judge one pair of texts, or a table of pairs",
    "worker": "read sentences from Kafka and write pairs, verdicts, groups and stories",
    "produce": "send files to the input topic",
    "tail": "print a topic",
    "forget": "remove records from Redis and from every worker",
    "correct": "change a record's verdict, and send the change downstream",
    "adopt": "keep the window in Redis after a change of settings or language data",
    "clusters": "show the fuzzy hierarchy of verbs and nouns",
    "dashboard": "watch the stream in a browser",
    "train": "fit a recogniser on labelled pairs",
    "evaluate": "score a recogniser on labelled pairs or grouped texts",
    "compile": "compile the inner loops now, so that no large job waits for that",
    "reproduce": "print the papers' tables beside ours",
}
_USE_BLAS = ("train", "reproduce")
_SERVERS = ("worker", "dashboard")
"""They have threads of their own at work, so they do not fork."""


def _add_settings(parser: argparse.ArgumentParser, section: type) -> None:
    group = parser.add_argument_group(section.__doc__)
    for field in dataclasses.fields(section):
        spec = specs()[field.name]
        help = field.metadata["help"].replace("%", "%%")
        if spec.kind is bool:
            group.add_argument(spec.flag, action="store_const", const="true", help=help)
            continue
        if spec.default:
            help += f" (default: {spec.default})"
        metavar = "|".join(spec.choices) or field.name.rpartition("_")[2].upper()
        group.add_argument(spec.flag, metavar=metavar, help=help)


def _import(command: str) -> ModuleType:
    """A command that multiplies no large matrices gets one BLAS thread, since idle ones spin."""
    if command not in _USE_BLAS:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    with long_lived():
        return importlib.import_module(f"stream_pefhc.cli.{command}")


def _dispatch(words: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="pefhc",
        description="Find the tweets and headlines that say the same thing in other words.",
        epilog="Settings are flags or variables: --window-size is PEFHC_WINDOW_SIZE.",
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, help in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=help, description=help, allow_abbrev=False)
        if words and words[0] == name:
            module = _import(name)
            module.configure(subparser)
            for section in module.SECTIONS:
                _add_settings(subparser, section)
    arguments = parser.parse_args(words)
    if arguments.version:
        print("pefhc", importlib.import_module("importlib.metadata").version("stream-pefhc"))
        return 0
    if arguments.command is None:
        parser.print_help(sys.stderr)
        return 2
    Twin.allowed = arguments.command not in _SERVERS
    check_standard_output(getattr(arguments, "files", None) or ())
    flags = {k: v for k, v in vars(arguments).items() if k in specs() and v is not None}
    status: int = module.run(arguments, load_settings(flags, os.environ))
    sys.stdout.flush()
    return status


def main(words: Sequence[str] | None = None) -> int:
    try:
        return _dispatch(sys.argv[1:] if words is None else words)
    except BrokenPipeError:
        # The reader has all that it wants, as with `| head`. Python flushes once more at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (PefhcError, OSError) as error:
        print(f"pefhc: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
