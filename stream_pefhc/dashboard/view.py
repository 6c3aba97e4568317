"""What the page shows, be it live or a report. page.js draws a `View`."""

import itertools
from collections import deque
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple, TypedDict, get_args

from stream_pefhc.dashboard.differences import mark_differences
from stream_pefhc.engine.events import Figures, Pair, Rejected, Route

SHOWN_GROUPS = 15
TREE_LIMITS = {"max_verbs": 20, "max_groups": 8}
_PAIRS_A_ROUTE = 20
_SHOWN_REJECTED = 10
_CHARACTERS = 1000


class Tile(NamedTuple):
    label: str
    value: str
    note: str = ""
    alarming: bool = False


class Bar(NamedTuple):
    start: float
    new: float
    duplicates: float


class Chart(TypedDict):
    axis: Literal["time", "position"]
    """Whether a bar starts at a time in seconds, or after so many records."""
    step: float
    bars: list[Bar]


class GroupRow(TypedDict):
    id: str
    text: str
    count: int
    words: list[str]
    wordings: list[str]


class View(TypedDict):
    source: str
    status: str
    healthy: bool
    tiles: list[Tile]
    chart: Chart
    workers: list[list[str]]
    groups: list[GroupRow]
    pairs: list[dict[str, Any]]
    rejected: list[list[str]]


def shortened(text: str) -> str:
    return text if len(text) <= _CHARACTERS else f"{text[:_CHARACTERS]}…"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def percentage(part: float, whole: float) -> str:
    return f"{part / whole:.1%}" if whole else "–"


def window_tiles(figures: Figures) -> list[Tile]:
    last = figures["last_regrouping"]
    merged = f"{figures['merged_clusters']:,} merged"
    return [
        Tile("Window", f"{figures['window_size']:,}", "records remembered"),
        Tile("Verb clusters", f"{figures['verb_clusters']:,}", merged),
        Tile(
            "Last regrouping",
            f"{last['seconds']:.2f} s" if last else "–",
            f"no. {last['number']}, {counted(last['pairs'], 'late pair')}" if last else "none yet",
        ),
    ]


class Latest:
    """The last rejections, and the last pairs of each route, so that retweets crowd out none."""

    def __init__(self) -> None:
        self._numbers = itertools.count()
        self._pairs = {r: deque[tuple[int, Pair]](maxlen=_PAIRS_A_ROUTE) for r in get_args(Route)}
        self._rejected = deque[list[str]](maxlen=_SHOWN_REJECTED)

    def add_pairs(self, pairs: Iterable[Pair]) -> None:
        for pair in pairs:
            self._pairs[pair["route"]].append((next(self._numbers), pair))

    def add_rejected(self, rejected: Iterable[Rejected]) -> None:
        self._rejected.extendleft([shortened(r["place"]), shortened(r["cause"])] for r in rejected)

    def kept(self) -> list[Pair]:
        return [pair for pairs in self._pairs.values() for _, pair in pairs]

    def pairs(self) -> list[dict[str, Any]]:
        rows = []
        for _, pair in sorted(itertools.chain(*self._pairs.values()), reverse=True):
            earlier, later = mark_differences(
                shortened(pair["match_text"]), shortened(pair["text"])
            )
            rows.append(
                {
                    "earlier": {"id": pair["match_id"], "parts": earlier},
                    "later": {"id": pair["id"], "parts": later},
                    "score": pair["score"],
                    "route": pair["route"],
                    "reasons": pair["reasons"],
                }
            )
        return rows

    def rejected(self) -> list[list[str]]:
        return list(self._rejected)
