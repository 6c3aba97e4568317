"""All the ways in which the paper's method differs from the default one."""

from typing import NamedTuple

from stream_pefhc.settings import Settings


class Method(NamedTuple):
    by_words: bool
    """Shared words make a candidate."""
    by_cluster: bool
    """A shared verb cluster with related nouns makes a candidate."""
    divides_nouns: bool
    """Regrouping takes its candidates from the noun groups of section 4.4, not from the index."""
    chains: bool
    """Every pair merges its sentences' groups, and regrouping reports every pair that it finds."""


def method_of(settings: Settings) -> Method:
    paper, routes = settings.method == "paper", settings.routes
    return Method(
        by_words=not paper and routes in ("both", "words"),
        by_cluster=routes in ("both", "cluster"),
        divides_nouns=paper or routes == "regroup",
        chains=paper,
    )
