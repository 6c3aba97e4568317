"""`pefhc train`: fit a recogniser on a user's labelled pairs."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from stream_pefhc.errors import SettingsError
from stream_pefhc.extras import needs
from stream_pefhc.output.files import OutputFile
from stream_pefhc.settings import Settings
from stream_pefhc.settings.engine import NameSettings
from stream_pefhc.settings.inputs import EncodingSettings
from stream_pefhc.text.aliases import Aliases, read_aliases

if TYPE_CHECKING:
    from stream_pefhc.evaluation.pairs import LabelledPairs
    from stream_pefhc.recognition.model import Model

SECTIONS = (NameSettings, EncodingSettings)

_FRESH_FIT_FLAGS = ("classifier", "features", "genetic", "conflicts", "precision")


def share(text: str) -> float:
    if not 0 < float(text) <= 1:
        raise ValueError(text)
    return float(text)


def seed(text: str) -> int:
    if not 0 <= int(text) < 2**32:
        raise ValueError(text)
    return int(text)


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "files", nargs="+", metavar="FILE", help="tables with text_a, text_b, and label or relation"
    )
    add("-o", "--output", required=True, type=Path, metavar="FILE", help="the model file to write")
    add(
        "--adapt",
        action="store_true",
        help="adjust the shipped model, from 20 pairs or more, in place of fitting a new one; "
        "a label of 1 then says that text_b may be hidden after text_a",
    )
    add("--classifier", choices=("svm", "maxent"), help="(default: svm)")
    add(
        "--features",
        metavar="NAMES",
        help="features or families (lexical, syntactic, semantic, conflict, detail, tamil-paper), "
        "parted by commas (default: all)",
    )
    add("--genetic", action="store_true", help="select features with a genetic algorithm")
    add(
        "--conflicts",
        choices=("learn", "block", "ignore"),
        help="whether a conflict blocks a pair; by default, each kind does if the labels agree",
    )
    add(
        "--precision",
        type=share,
        metavar="SHARE",
        help="set the threshold for this precision, such as 0.95 (default: for the best accuracy)",
    )
    add("--seed", type=seed, default=0, help="(default: 0)")


def _fit(
    arguments: argparse.Namespace, pairs: "LabelledPairs", aliases: Aliases
) -> tuple["Model", str]:
    """A new model, and what to tell the user of it."""
    from stream_pefhc.evaluation.pairs import describe, score_pairs
    from stream_pefhc.recognition.findings import BLOCKS
    from stream_pefhc.recognition.training import Recipe, train

    recipe = Recipe(
        classifier=arguments.classifier or "svm",
        features=arguments.features,
        genetic=arguments.genetic,
        blocks={"learn": None, "block": BLOCKS, "ignore": ()}[arguments.conflicts or "learn"],
        precision=arguments.precision,
        seed=arguments.seed,
        progress=sys.stderr.isatty(),
    )
    fitted = train(pairs.texts_a, pairs.texts_b, pairs.labels, recipe, pairs.reverse, aliases)
    model = fitted.model
    lines = [
        f"{model.classifier} on {len(model.features)} features; "
        f"blocked by {', '.join(model.blocks) or 'nothing'}",
        "cross-validated" + " (with the features already chosen)" * recipe.genetic + ":",
        describe(score_pairs(pairs.labels, fitted.held_out, model.threshold)),
    ]
    return model, "\n".join(lines)


def _adapt(
    arguments: argparse.Namespace, pairs: "LabelledPairs", aliases: Aliases
) -> tuple["Model", str]:
    """The shipped model, adjusted, and what to tell the user of it."""
    from stream_pefhc.recognition.adapting import adapt
    from stream_pefhc.recognition.model import SHIPPED, Model

    shipped = Model.load(SHIPPED)
    model, *both = adapt(
        shipped, pairs.texts_a, pairs.texts_b, pairs.labels, arguments.seed, aliases
    )
    lines, errors = ["the shipped model, adjusted"], []
    for name, scores in zip(("before", "after, cross-validated"), both, strict=True):
        judged = list(zip((scores >= model.threshold).tolist(), pairs.labels, strict=True))
        hidden, left = judged.count((True, False)), judged.count((False, True))
        lines.append(f"  {name}: {hidden} wrongly hidden, {left} repeats left")
        errors.append(hidden + left)
    if errors[1] >= errors[0]:
        lines.append(
            "warning: cross-validation shows no gain on these pairs; label more, above all ones "
            "that are judged wrongly, or keep to the shipped model"
        )
    return model, "\n".join(lines)


def run(arguments: argparse.Namespace, settings: Settings) -> int:
    for flag in _FRESH_FIT_FLAGS if arguments.adapt else ():
        if getattr(arguments, flag):
            raise SettingsError(f"--{flag} is for fitting a new model; leave it or --adapt out")
    if arguments.genetic:
        with needs("paper", "--genetic"):
            import deap  # noqa: F401 (asked for now, not after the pairs have been measured)
    from stream_pefhc.evaluation.pairs import read_pairs
    from stream_pefhc.recognition.features.catalogue import SYMMETRIC, chosen_features

    arguments.features = chosen_features(arguments.features) if arguments.features else SYMMETRIC
    output = OutputFile(arguments.output, "--output", "model", arguments.files)
    aliases = read_aliases(settings.aliases)
    pairs = read_pairs(arguments.files, settings.encoding)
    for rejection in pairs.rejected:
        print(f"pefhc: {rejection.place}: {rejection.cause}", file=sys.stderr)
    print(f"fitting on {len(pairs.labels):,} pairs", file=sys.stderr)
    model, summary = (_adapt if arguments.adapt else _fit)(arguments, pairs, aliases)
    with output.replacing() as draft:
        model.save(draft)
    print(f"wrote {output.path}: {summary}", file=sys.stderr)
    return int(bool(pairs.rejected))
