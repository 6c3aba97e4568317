"""Bars like the paper's Figure 4.11."""

from collections.abc import Mapping
from pathlib import Path

from matplotlib.figure import Figure

from stream_pefhc.errors import SettingsError
from stream_pefhc.output.files import CHART_MARK
from stream_pefhc.paper.report import SIDE_BY_SIDE

Panel = Mapping[str, tuple[float | None, float | None, float | None]]
"""For each system, its figure in each of SIDE_BY_SIDE where it has one."""

_COLOURS = ("#999999", "#0072b2", "#d55e00")
_WIDTH = 0.29


def check_path(path: Path) -> None:
    """Refuse before the long work what could only fail after it."""
    if path.suffix[1:].lower() not in ("png", "svg", "pdf"):
        raise SettingsError(f"--chart {path}: end the name with .png, .svg or .pdf")


def draw(panels: Mapping[str, Panel], path: Path) -> None:
    figure = Figure(figsize=(max(6.5, 4.6 * len(panels)), 4), layout="constrained")
    legend = {}
    for index, (title, panel) in enumerate(panels.items()):
        axes = figure.add_subplot(1, len(panels), index + 1)
        for place, values in enumerate(panel.values()):
            present = [(kind, value) for kind, value in enumerate(values) if value is not None]
            for step, (kind, value) in enumerate(present):
                offset = (step - (len(present) - 1) / 2) * _WIDTH
                bar = axes.bar(place + offset, value, _WIDTH, color=_COLOURS[kind])
                axes.bar_label(bar, fmt="%.0f", fontsize=9)
                legend[SIDE_BY_SIDE[kind]] = bar.patches[0]
        axes.set_xticks(range(len(panel)), [name.replace(" ", "\n") for name in panel])
        axes.set(title=title, ylim=(0, 105))
        axes.spines[["top", "right"]].set_visible(False)
    figure.legend(legend.values(), legend.keys(), loc="outside lower center", ncols=3)
    figure.savefig(path, dpi=110, metadata={"Creator": CHART_MARK})
