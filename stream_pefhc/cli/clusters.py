"""`pefhc clusters`."""

import argparse
import dataclasses
import sys
from collections.abc import Iterator

import orjson
from tqdm import tqdm

from stream_pefhc.cli.reading import read_ahead
from stream_pefhc.clustering.tree import Node, senses_named
from stream_pefhc.engine.delivery import Delivery
from stream_pefhc.engine.engine import Engine
from stream_pefhc.engine.opening import open_engine
from stream_pefhc.errors import InputError, SettingsError
from stream_pefhc.records.files import read_files
from stream_pefhc.settings import Settings
from stream_pefhc.settings.engine import ClusterSettings, EngineSettings, StoreSettings
from stream_pefhc.settings.inputs import InputSettings
from stream_pefhc.text.lexicon import load_lexicon

SECTIONS = (InputSettings, ClusterSettings, EngineSettings, StoreSettings)

_LIMITS = {
    "max_clusters": (10, "merged clusters to show"),
    "max_verbs": (8, "verb clusters to show in each"),
    "max_groups": (3, "noun groups to show in each"),
    "max_members": (3, "sentences to show in each noun group"),
    "max_divided": (5_000, "how many of a cluster's latest sentences are divided by nouns"),
}

Branch = tuple[str, list["Branch"]]


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="`-` is standard input")
    add("--redis", action="store_true", help="show the window at --redis-url instead of files")
    add("--verb", help="only the clusters of a verb (buy), of a sense (buy.v.01), or NO_VERB")
    for name, (default, help) in _LIMITS.items():
        flag = "--" + name.replace("_", "-")
        add(flag, type=int, default=default, metavar="N", help=f"{help} (default: {default})")
    add("--json", action="store_true", help="write the tree as one JSON value")
    parser.epilog = "Exits with 1 if a record was rejected, and with 2 if a file was unreadable."


def run(arguments: argparse.Namespace, settings: Settings) -> int:
    shared = arguments.redis or arguments.redis_url is not None
    if shared == bool(arguments.files):
        raise SettingsError("name either files or --redis (with the server in --redis-url)")
    limits = {name: getattr(arguments, name) for name in _LIMITS}
    if min(limits.values()) < 0:
        raise SettingsError("a --max-* limit cannot be negative: give 0 or more")
    if arguments.verb is not None:
        senses_named(load_lexicon(), arguments.verb)
    # The tree needs no pairs, and under these settings the engine looks for none.
    unmatched = dataclasses.replace(settings, routes="regroup", regroup_every=0)
    engine = open_engine(unmatched, shared, pairs=False, groups=False, follow=shared)
    rejected, unreadable = 0, None
    try:
        rejected = _read(engine, arguments.files, settings)
    except InputError as error:
        unreadable = error
    tree = engine.tree(verb=arguments.verb, **limits)
    engine.close()
    if tree["sentences"] or not unreadable:
        sys.stdout.buffer.write(orjson.dumps(tree) if arguments.json else _drawn(tree).encode())
        sys.stdout.buffer.write(b"\n")
    if unreadable:
        raise unreadable
    return 1 if rejected else 0


def _read(engine: Engine, files: list[str], settings: Settings) -> int:
    """Gives the number of rejected records."""
    count, delivery = 0, Delivery(engine)
    with tqdm(unit=" records", delay=1, leave=False, disable=None) as progress:
        for batch in read_ahead(engine, files, read_files(files, settings)):
            for rejected in delivery.send(batch).rejected:
                progress.write(f"pefhc: {rejected['place']}: {rejected['cause']}", file=sys.stderr)
                count += 1
            progress.update(len(batch))
    return count


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _rest(total: int, shown: list[Node]) -> list[Branch]:
    return [(f"and {total - len(shown):,} more", [])] if total > len(shown) else []


def _group(group: Node) -> Branch:
    members: list[Branch] = [
        (f"{each['membership']:.2f}  {each['text']!r}  id {each['id']!r}", [])
        for each in group["members"]
    ]
    nouns = repr(", ".join(group["nouns"])) if group["nouns"] else "no nouns"
    title = f"{nouns}: {_counted(group['size'], 'sentence')}"
    return title, members + _rest(group["size"], group["members"])


def _cluster(cluster: Node) -> Branch:
    verbs: list[Branch] = [
        (f"{each['membership']:.2f}  {each['label']}: {_counted(each['size'], 'sentence')}", [])
        for each in cluster["verbs"]
    ]
    divided = _counted(cluster["group_count"], "noun group")
    if cluster["divided"] < cluster["size"]:
        divided += f" among {cluster['divided']:,} of them"
    groups = [*map(_group, cluster["groups"]), *_rest(cluster["group_count"], cluster["groups"])]
    return f"{cluster['label']}: {_counted(cluster['size'], 'sentence')}", [
        (
            _counted(cluster["verb_count"], "verb cluster"),
            verbs + _rest(cluster["verb_count"], cluster["verbs"]),
        ),
        (divided, groups),
    ]


def _lines(branches: list[Branch], indent: str = "") -> Iterator[str]:
    for place, (title, twigs) in enumerate(branches, 1):
        last = place == len(branches)
        yield f"{indent}{'└─' if last else '├─'} {title}"
        yield from _lines(twigs, indent + ("   " if last else "│  "))


def _drawn(tree: Node) -> str:
    """Each line that begins with a number gives a membership in the branch above it."""
    title = (
        f"{_counted(tree['sentences'], 'sentence')} in "
        f"{_counted(tree['verb_count'], 'verb cluster')}, merged into {tree['cluster_count']:,}"
    )
    if tree["matching"] < tree["cluster_count"]:
        title += f"; {tree['matching']:,} with that verb"
    clusters = [*map(_cluster, tree["clusters"]), *_rest(tree["matching"], tree["clusters"])]
    return "\n".join([title, *_lines(clusters)])
