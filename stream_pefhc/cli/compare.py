"""`pefhc compare`: judge pairs of texts."""

import argparse
import itertools
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

import orjson

from stream_pefhc.errors import InputError, SettingsError
from stream_pefhc.records import limits
from stream_pefhc.records.items import Rejection
from stream_pefhc.records.tables import Row, read_table
from stream_pefhc.settings import Settings
from stream_pefhc.settings.engine import NameSettings, RecogniserSettings
from stream_pefhc.settings.inputs import EncodingSettings

if TYPE_CHECKING:
    from stream_pefhc.recognition.comparison import Comparison
    from stream_pefhc.recognition.explanation import Explanation

SECTIONS = (RecogniserSettings, NameSettings, EncodingSettings)

_BATCH = 1024


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("texts", nargs="*", metavar="TEXT", help="the two texts, the earlier first")
    parser.add_argument(
        "--pairs",
        metavar="FILE",
        help="a table with the columns text_a and text_b; - is standard input",
    )
    parser.add_argument("--json", action="store_true", help="write JSON at a terminal too")


def _batches(arguments: argparse.Namespace, encoding: str) -> Iterator[list[Row | Rejection]]:
    if arguments.pairs is None:
        for name, text in zip(("first", "second"), arguments.texts, strict=True):
            if cause := limits.check("text", text):
                raise InputError(f"the {name} text: {cause.partition(';')[0]}")
        yield [Row("", dict(zip(("text_a", "text_b"), arguments.texts, strict=True)))]
        return
    rows = read_table(arguments.pairs, ["text_a", "text_b"], encoding=encoding)
    # A program at the other end of a pipe may wait for each answer before it asks again.
    size = 1 if arguments.pairs == "-" and not sys.stdin.seekable() else _BATCH
    while batch := list(itertools.islice(rows, size)):
        yield batch


def _readable(row: Row, result: "Comparison", threshold: float, explanation: "Explanation") -> str:
    verdict = "paraphrase" if result.paraphrase else "not a paraphrase"
    lines = [f"A: {row.cells['text_a']}", f"B: {row.cells['text_b']}"]
    lines.append(f"{verdict} (score {result.score:.2f}, threshold {threshold:.2f})")
    news = "nothing new" if result.covered else "something new"
    lines.append(f"B tells a reader of A {news} (covered score {result.covered_score:.2f})")
    lines += [f"  ! {line}" for line in explanation.conflicts]
    if explanation.summary:
        lines.append(f"  {explanation.summary}")
    table = [(a, "=", b, how * (how != "same")) for a, b, how in explanation.aligned]
    table += [(word, " ", "", "only in A") for word in explanation.only_a]
    table += [("", " ", word, "only in B") for word in explanation.only_b]
    left, right = (max((len(cells[at]) for cells in table), default=0) for at in (0, 2))
    lines += [f"    {a:>{left}} {sign} {b:<{right}}  {note}".rstrip() for a, sign, b, note in table]
    return "".join(f"{_harmless(line)}\n" for line in lines) + "\n"


def _harmless(line: str) -> str:
    """A text's control characters must not steer the terminal."""
    return line.translate(dict.fromkeys((*range(32), *range(127, 160)), " "))


def run(arguments: argparse.Namespace, settings: Settings) -> int:
    if len(arguments.texts) != (2 if arguments.pairs is None else 0):
        raise SettingsError("give two texts, each in quotes, or else --pairs FILE")
    from stream_pefhc.recognition.comparison import Comparison
    from stream_pefhc.recognition.recogniser import Recogniser
    from stream_pefhc.text.aliases import read_aliases
    from stream_pefhc.text.analysis import Analyser

    recogniser = Recogniser.load(settings.model, settings.threshold, settings.fast)
    analyser = Analyser(settings.senses, read_aliases(settings.aliases))
    readable = sys.stdout.isatty() and not arguments.json
    status = 0
    for batch in _batches(arguments, settings.encoding):
        rows = [row for row in batch if isinstance(row, Row)]
        texts = [[row.cells[name] for row in rows] for name in ("text_a", "text_b")]
        judged = recogniser.judge(analyser, *texts)
        scores = zip(judged.paraphrase.tolist(), judged.covered.tolist(), strict=True)
        explanations = iter(recogniser.explain(analyser, *texts))
        for row in batch:
            if isinstance(row, Rejection):
                print(f"pefhc: {row.place}: {row.cause}", file=sys.stderr)
                status, result = 1, Comparison(0.0, False, [f"not judged: {row.cause}"], False, 0.0)
            else:
                explanation = next(explanations)
                result = Comparison.of(*next(scores), recogniser.threshold, explanation)
                if readable:
                    sys.stdout.write(_readable(row, result, recogniser.threshold, explanation))
            if not readable:
                sys.stdout.buffer.write(orjson.dumps(result, option=orjson.OPT_APPEND_NEWLINE))
        sys.stdout.flush()
    return status
