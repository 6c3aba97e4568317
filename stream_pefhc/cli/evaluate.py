"""`pefhc evaluate`: score a recogniser on labelled pairs, or the engine on grouped texts."""

import argparse
import sys
from collections.abc import Sequence

import orjson

from stream_pefhc.errors import InputError, SettingsError
from stream_pefhc.records.items import Rejection
from stream_pefhc.records.tables import Row, read_table
from stream_pefhc.settings import Settings
from stream_pefhc.settings.engine import (
    ClusterSettings,
    EngineSettings,
    NameSettings,
    RecogniserSettings,
)
from stream_pefhc.settings.inputs import EncodingSettings

SECTIONS = (RecogniserSettings, NameSettings, EncodingSettings, EngineSettings, ClusterSettings)


def count(text: str) -> int:
    if int(text) < 0:
        raise ValueError(text)
    return int(text)


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "files", nargs="+", metavar="FILE", help="tables with text_a, text_b, and label or relation"
    )
    add("--groups", action="store_true", help="the tables have the columns group and text instead")
    add(
        "--errors",
        type=count,
        default=0,
        metavar="N",
        help="list the N worst false merges and the N worst misses",
    )
    add("--json", action="store_true", help="write JSON at a terminal too")


def _report(rejected: Sequence[Rejection]) -> int:
    for rejection in rejected:
        print(f"pefhc: {rejection.place}: {rejection.cause}", file=sys.stderr)
    return int(bool(rejected))


def _write(value: object) -> None:
    sys.stdout.buffer.write(orjson.dumps(value, option=orjson.OPT_APPEND_NEWLINE))


def _pairs(arguments: argparse.Namespace, settings: Settings, readable: bool) -> int:
    from stream_pefhc.evaluation.pairs import describe, read_pairs, score_pairs, worst_errors
    from stream_pefhc.recognition.recogniser import Recogniser
    from stream_pefhc.text.aliases import read_aliases
    from stream_pefhc.text.analysis import Analyser

    recogniser = Recogniser.load(settings.model, settings.threshold, settings.fast)
    pairs = read_pairs(arguments.files, settings.encoding)
    status = _report(pairs.rejected)
    analyser = Analyser(settings.senses, read_aliases(settings.aliases))
    judged = recogniser.judge(analyser, pairs.texts_a, pairs.texts_b)
    scores = judged.covered if pairs.reverse else judged.paraphrase
    figures = score_pairs(pairs.labels, scores, recogniser.threshold)
    worst = worst_errors(pairs.labels, scores, recogniser.threshold, arguments.errors)
    texts_a, texts_b = ([texts[at] for at in worst] for texts in (pairs.texts_a, pairs.texts_b))
    errors = [
        {
            "error": "miss" if pairs.labels[at] else "false merge",
            "place": pairs.places[at],
            "score": round(float(scores[at]), 4),
            "text_a": a,
            "text_b": b,
            "reasons": why.reasons(),
        }
        for at, a, b, why in zip(
            worst, texts_a, texts_b, recogniser.explain(analyser, texts_a, texts_b), strict=True
        )
    ]
    if not readable:
        _write({**figures, "errors": errors} if arguments.errors else figures)
        return status
    print(describe(figures))
    for error in errors:
        print("\n{error} at {place}, score {score}".format_map(error))
        print("  {text_a!r}\n  {text_b!r}\n  {reasons}".format_map(error))
    return status


def _groups(arguments: argparse.Namespace, settings: Settings, readable: bool) -> int:
    from stream_pefhc.evaluation.clusterings import score_groups

    if arguments.errors:
        raise SettingsError("--errors lists pairs, so it cannot go with --groups")
    rows = [
        row
        for path in arguments.files
        for row in read_table(path, ["group", "text"], encoding=settings.encoding)
    ]
    status = _report([row for row in rows if isinstance(row, Rejection)])
    if not (cells := [row.cells for row in rows if isinstance(row, Row)]):
        raise InputError(f"{', '.join(arguments.files)}: there is no grouped text")
    figures = score_groups([c["text"] for c in cells], [c["group"] for c in cells], settings)
    if readable:
        for name, value in figures.items():
            print(f"{name.replace('_', ' '):<26}{round(value, 4):>10,}")
    else:
        _write(figures)
    return status


def run(arguments: argparse.Namespace, settings: Settings) -> int:
    readable = sys.stdout.isatty() and not arguments.json
    return (_groups if arguments.groups else _pairs)(arguments, settings, readable)
