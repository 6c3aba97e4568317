"""`pefhc train`: fit a recogniser on a user's labelled pairs."""

import argparse
import sys
from pathlib import Path

from stream_pefhc.extras import needs
from stream_pefhc.output.files import OutputFile
from stream_pefhc.settings import Settings
from stream_pefhc.settings.inputs import EncodingSettings

SECTIONS = (EncodingSettings,)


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
    add("files", nargs="+", metavar="FILE", help="tables with the columns label, text_a, text_b")
    add("-o", "--output", required=True, type=Path, metavar="FILE", help="the model file to write")
    add("--classifier", choices=("svm", "maxent"), default="svm", help="(default: svm)")
    add(
        "--features",
        metavar="NAMES",
        help="features or families (lexical, syntactic, semantic, conflict, tamil-paper), "
        "parted by commas (default: all)",
    )
    add("--genetic", action="store_true", help="select features with a genetic algorithm")
    add(
        "--conflicts",
        choices=("learn", "block", "ignore"),
        default="learn",
        help="whether a conflict blocks a pair; by default, each kind does if the labels agree",
    )
    add(
        "--precision",
        type=share,
        metavar="SHARE",
        help="set the threshold for this precision, such as 0.95 (default: for the best accuracy)",
    )
    add("--seed", type=seed, default=0, help="(default: 0)")


def run(arguments: argparse.Namespace, settings: Settings) -> int:
    if arguments.genetic:
        with needs("paper", "--genetic"):
            import deap  # noqa: F401 (asked for now, not after the pairs have been measured)
    from stream_pefhc.evaluation.pairs import describe, read_pairs, score_pairs
    from stream_pefhc.recognition.features.catalogue import FEATURES, chosen_features
    from stream_pefhc.recognition.findings import BLOCKS
    from stream_pefhc.recognition.training import Recipe, train

    output = OutputFile(arguments.output, "--output", "model", arguments.files)
    recipe = Recipe(
        classifier=arguments.classifier,
        features=chosen_features(arguments.features) if arguments.features else FEATURES,
        genetic=arguments.genetic,
        blocks={"learn": None, "block": BLOCKS, "ignore": ()}[arguments.conflicts],
        precision=arguments.precision,
        seed=arguments.seed,
        progress=sys.stderr.isatty(),
    )
    pairs = read_pairs(arguments.files, settings.encoding)
    for rejection in pairs.rejected:
        print(f"pefhc: {rejection.place}: {rejection.cause}", file=sys.stderr)
    print(f"fitting on {len(pairs.labels):,} pairs", file=sys.stderr)
    fitted = train(pairs.texts_a, pairs.texts_b, pairs.labels, recipe)
    model = fitted.model
    with output.replacing() as draft:
        model.save(draft)
    print(
        f"wrote {output.path}: {model.classifier} on {len(model.features)} features; "
        f"blocked by {', '.join(model.blocks) or 'nothing'}",
        "cross-validated" + " (with the features already chosen)" * recipe.genetic + ":",
        describe(score_pairs(pairs.labels, fitted.held_out, model.threshold)),
        sep="\n",
        file=sys.stderr,
    )
    return int(bool(pairs.rejected))
