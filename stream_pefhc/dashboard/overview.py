"""What the page shows apart from its lists: the figures, and what is wrong."""

from typing import Literal, NamedTuple, TypedDict

from stream_pefhc.engine.events import Figures
from stream_pefhc.settings import Settings


class Tile(NamedTuple):
    label: str
    value: str
    note: str = ""
    """What the value counts."""
    alarming: bool = False


class Bar(NamedTuple):
    start: float
    shown: float
    hidden: float


class Chart(TypedDict):
    axis: Literal["time", "position"]
    """Whether a bar starts at a time in seconds, or after so many records."""
    step: float
    bars: list[Bar]


class TableRow(NamedTuple):
    cells: list[str]
    alarming: bool = False


class Table(TypedDict):
    name: str
    columns: list[str]
    rows: list[TableRow]


class Alert(NamedTuple):
    level: Literal["warning", "notice"]
    sentence: str


class Overview(TypedDict):
    name: str
    identity: str
    """Keeps this page's marks apart from those of others in the same browser."""
    status: str
    tone: Literal["good", "bad", ""]
    alerts: list[Alert]
    summary: list[Tile]
    """The tiles above the stories."""
    tiles: list[Tile]
    chart: Chart
    tables: list[Table]
    extent: str
    """Which records the page holds, for a reader who looks for another."""
    correct: dict[str, str] | None
    """The options that `pefhc correct` needs, or None where no state outlives the run."""


def correct_options(settings: Settings) -> dict[str, str]:
    """The address of Redis is left to PEFHC_REDIS_URL, since it may hold a password."""
    return {} if settings.namespace == Settings.namespace else {"namespace": settings.namespace}


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or f'{one}s'}"


def percentage(part: float, whole: float) -> str:
    return f"{part / whole:.1%}" if whole else "–"


def window_tiles(figures: Figures) -> list[Tile]:
    last = figures["last_regrouping"]
    return [
        Tile("Window", f"{figures['window_size']:,}", "recent records that can still be matched"),
        Tile("Verb senses", f"{figures['verb_clusters']:,}", "in the window"),
        Tile(
            "Last regrouping",
            f"{last['seconds']:.2f} s" if last else "–",
            f"no. {last['number']}, {counted(last['pairs'], 'late pair')}" if last else "none yet",
        ),
    ]
