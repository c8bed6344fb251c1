"""The chart of a tuning: today and each answer, against each target's band."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import pandas as pd

from ...render.charts import BLUE, GREY, ORANGE, VERMILION, as_percent, label, panels
from ...render.wording import row_in_words
from ...suites.judging import band_in_words
from ..estimates import Row

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_PANELS = 9
MAX_MOVES = 4
MARKS = {"pass": (BLUE, "o"), "undecided": (ORANGE, "s"), "fail": (VERMILION, "X"), "timed out": (GREY, "X")}


def draw(
    frame: pd.DataFrame, today: Sequence[Row], settings: Sequence[list[str]], title: str, ax: "Axes | None"
) -> "Sequence[Axes]":
    """`settings` has the moves of each solution, in words."""
    names = ["today"]
    for moves in settings:
        more = [f"and {len(moves) - MAX_MOVES} more"] if len(moves) > MAX_MOVES else []
        names.append("\n".join(label(move, 48) for move in [*moves[:MAX_MOVES], *more]) or "no change")
    todays = [row for row in today if row["target"] in set(frame["target"])]
    shown = sorted(todays, key=lambda today: today["verdict"] == "pass")[:MAX_PANELS]
    columns = min(len(shown), 2 if len(shown) == 4 else 3)
    height = 1.3 + len(names) * max(0.5, 0.17 * max(name.count("\n") + 2 for name in names))
    if len(todays) > len(shown):
        title += f" ({len(shown)} targets are drawn)"
    axes = panels(ax, len(shown), columns, (3.9 + 4.2 / columns, height), label(title, 10_000))
    for place, (panel, now) in enumerate(zip(axes, shown, strict=True)):
        _target(panel, [now, *frame[frame["target"] == now["target"]].to_dict("records")])
        panel.set_yticks(range(len(names)), names if place % columns == 0 else [""] * len(names), size=9)
    return axes


def _target(ax: "Axes", rows: Sequence[Row]) -> None:
    today = rows[0]
    low, high, chance = today["band_low"], today["band_high"], today["is_chance"]
    points = [x for row in rows for x in (row["low"], row["high"], low, high) if math.isfinite(x)]
    margin = 0.2 * (max(points) - min(points)) or 1.0
    left, right = min(points) - margin, max(points) + margin
    if not is_sought(today):
        ends = max(low, 0 if chance else left), min(high, 1 if chance else right)
        ax.axvspan(*ends, color="#DCECF7", lw=6 * (low == high))
    for place, row in enumerate(rows):
        colour, marker = MARKS[row["verdict"]]
        ax.plot([row["low"], row["high"]], [place, place], color=colour, lw=2.5, solid_capstyle="butt")
        ax.plot(row["mean"], place, marker, color=colour, mec="white", mew=0.6, ms=8)
        found = row_in_words(row)
        found += ", timed out" * (row["verdict"] == "timed out")
        ax.annotate(found, (row["mean"], place), (0, 7), textcoords="offset points", ha="center", size=8.5)
    ax.set(xlim=(left, right), ylim=(len(rows) - 0.5, -0.75))
    name = label(target_in_words(today), 44)
    ax.set_title(name)
    what = f"{'chance' if chance else 'average'}, with its likely range" if today["trials"] else "exact"
    ax.set_xlabel(what + f"; shaded: the target, {band_of(today)}" * (not is_sought(today)), size=9)
    ax.tick_params(axis="y", length=0)
    ax.spines["left"].set_visible(False)
    if chance:
        ax.set_xticks([tick for tick in ax.get_xticks() if max(0, left) <= round(tick, 12) <= min(1, right)])
        as_percent(ax.xaxis)


def is_sought(row: Row) -> bool:
    """Whether the most or the least of it was asked for."""
    return math.isinf(row["band_low"]) and math.isinf(row["band_high"])


def band_of(row: Row) -> str:
    return "" if is_sought(row) else band_in_words(row["band_low"], row["band_high"], row["is_chance"])


def target_in_words(row: Row) -> str:
    """A metric by its label, after its scenario if it has its own; a suite's target by its name."""
    name, metric = str(row["target"]), str(row["metric"])
    is_plain = name == metric or name.endswith(f": {metric}")
    return name.removesuffix(metric) + str(row["label"]) if is_plain else name
