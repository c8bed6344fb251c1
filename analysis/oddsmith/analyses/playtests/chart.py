"""The chart of `playtests`: real games on the model's distributions."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from oddsmith_sim.wording import capitalised

from ...render.charts import BLUE, GREEN, INK, SKY, VERMILION, as_percent, label, panels, round_ticks
from ...render.wording import percent

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_PANELS = 11
MAX_READINGS = 5
MAX_DOTS = 60
STACK = 12
"""So many dots, one on another, fill a panel."""

Facts = Mapping[str, Any]


def games_chart(
    frame: pd.DataFrame,
    columns: Sequence[Facts],
    readings: Sequence[Facts],
    explained: bool,
    title: str,
    noun: str,
    ax: "Axes | None",
) -> "Sequence[Axes]":
    noted = [column for column in columns if column["metric"] in set(frame["metric"])]
    shown = sorted(noted, key=lambda column: column["verdict"] == "fits")[:MAX_PANELS]
    count = len(shown) + (len(readings) > 1)
    axes = panels(ax, count, 2 if count in (2, 4) else 3, (4.4, 3.0), title)
    for panel, column in zip(axes, shown, strict=False):
        _column(panel, column, frame[frame["metric"] == column["metric"]], noun)
    if len(readings) > 1:
        _readings(axes[-1], readings[:MAX_READINGS], explained)
    marks = {
        name: mark for panel in axes for mark, name in zip(*panel.get_legend_handles_labels(), strict=True)
    }
    home = axes[0].figure if ax is None else axes[0]
    home.legend(
        marks.values(),
        marks,
        loc="outside lower left" if ax is None else "best",
        ncols=2 * min(count, 2),
        fontsize=9,
    )
    return axes


def _column(ax: "Axes", column: Facts, games: pd.DataFrame, noun: str) -> None:
    def bars(key: str) -> tuple[Any, Any, Any]:
        starts, widths, chances = np.array(column[key]).T
        return starts - 0.5 * (column["kind"] != "float"), widths, chances

    starts, widths, chances = bars("bars")
    ax.bar(starts + widths / 2, chances, 0.9 * widths, color=SKY, alpha=0.7, label="the model")
    if column["best_bars"]:
        own, steps, heights = bars("best_bars")
        edges = np.append(own, own[-1] + steps[-1])
        ax.stairs(heights * widths[0] / steps[0], edges, color=GREEN, lw=1.5, label="the likeliest reading")
    values = games["value"].to_numpy()
    places = (values - starts[0]) // widths[0]
    if len(games) > MAX_DOTS:
        seen, counts = np.unique(places, return_counts=True)
        middles = starts[0] + (seen + 0.5) * widths[0]
        ax.plot(middles, counts / len(games), "o", color=INK, ms=4, label="the share of your games")
    else:
        below = pd.Series(places).groupby(places).cumcount().to_numpy()
        heights = 0.05 + 0.9 * below / max(STACK, *Counter(places).values())
        is_odd = (games["unusual"] != "").to_numpy()
        for chosen, colour, marker, name in (
            (~is_odd, INK, "o", "one of your games"),
            (is_odd, VERMILION, "D", "an unusual result"),
        ):
            if chosen.any():
                style: dict[str, Any] = {"color": colour, "mec": "white", "ms": 7, "label": name}
                ax.plot(values[chosen], heights[chosen], marker, transform=ax.get_xaxis_transform(), **style)
    if column["kind"] in ("bool", "text"):
        names = [label(name, 14).replace("_", " ") for name in column["choices"] or ("no", "yes")]
        ax.set_xticks(range(len(names)), names)
        if names[4:]:
            ax.set_xticks(range(len(names)), names, rotation=30, ha="right")
    else:
        round_ticks(ax.xaxis, whole=column["kind"] == "int", nbins=6)
    verdict = f": {column['verdict']} at your table" * (column["verdict"] != "fits")
    ax.set(title=capitalised(label(column["label"] + verdict, 38)), ylabel=f"share of {noun}")
    ax.grid(axis="y")
    as_percent(ax.yaxis)


def _readings(ax: "Axes", readings: Sequence[Facts], explained: bool) -> None:
    places, chances = range(len(readings)), [each["chance"] for each in readings]
    ax.barh(places, 1.0, 0.25, color="#EEEEEE")
    ax.barh(places, chances, 0.25, color=BLUE if explained else "#999999")
    for place, each in enumerate(readings):
        text = f"{percent(min(max(each['chance'], 1e-9), 1 - 1e-9), 0)}: {each['words']}"
        ax.text(0, place - 0.15, label(text[:110], 58), va="bottom", size=8, linespacing=0.95)
    title = "Which reading do you play?" if explained else "No reading fits. The nearest:"
    ax.set(xlim=(0, 1), ylim=(max(len(readings), 3) - 0.7, -0.9), yticks=[], title=title)
    ax.spines["left"].set_visible(False)
    as_percent(ax.xaxis)
