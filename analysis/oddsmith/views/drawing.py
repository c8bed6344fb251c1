"""The marks that draw a view's estimates, each with its interval."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import pandas as pd

from ..analyses.game_tables import figure_and_range
from ..analyses.lab import ESTIMATE
from ..render.charts import BLUE, GREY, PALETTE, VERMILION, as_percent, point_out
from ..stats.verdicts import FALLS, RISES

if TYPE_CHECKING:
    from matplotlib.axes import Axes as Axes
else:
    Axes = Any  # so that a view can annotate `draw` without loading matplotlib

BANDS = "A shaded band is the likely range of its line."
WHISKERS = "A black line is the likely range of its bar."


def figure_of(row: Mapping[Any, Any], *, chance: bool = True) -> str:
    """A row's figure for a chart, with the digits that a finding quotes."""
    return figure_and_range(row, chance)[0].removesuffix(" points")


def _is_capped(frame: pd.DataFrame) -> "pd.Series[bool]":
    return frame["capped"] if "capped" in frame else pd.Series(False, frame.index)


def uncapped(frame: pd.DataFrame) -> pd.DataFrame:
    """With no figure in the rows that mostly timed out."""
    return frame.assign(**{end: frame[end].mask(_is_capped(frame)) for end in ESTIMATE})


def curve(ax: Axes, rows: pd.DataFrame, along: str, colour: str = BLUE, **style: Any) -> None:
    """A line of estimates, in a band for their intervals. The `style` is that of matplotlib's `plot`."""
    if len(late := rows.loc[_is_capped(rows), along]):
        label = "most timed out: no answer"
        label = "" if label in ax.get_legend_handles_labels()[1] else label
        above = ax.get_xaxis_transform()  # clear of the scale, so that it is not read as a value
        ax.plot(late, [1.03] * len(late), "x", color=GREY, transform=above, clip_on=False, label=label)
    rows = uncapped(rows)
    ax.plot(rows[along], rows["mean"], color=colour, **{"marker": ".", **style})
    ax.fill_between(rows[along], rows["low"], rows["high"], color=colour, alpha=0.25, linewidth=0)


def curves(ax: Axes, frame: pd.DataFrame, along: str, by: str) -> None:
    """A `curve` for each value of the column `by`, named for a legend."""
    for place, (name, rows) in enumerate(frame.groupby(by, sort=False)):
        dashes = ("-", "--", ":")[place % 3]
        curve(ax, rows, along, PALETTE[place % len(PALETTE)], linestyle=dashes, label=str(name))


def call_out(ax: Axes, rows: pd.DataFrame, along: str, *, chance: bool = True) -> None:
    """Ring the points of a curve that a finding quotes, and give their figures."""
    for row in rows[~_is_capped(rows)].sort_values("mean", ascending=False).to_dict("records"):
        at = row[along], row["mean"]
        ax.plot(*at, "o", color="black", fillstyle="none", markersize=8, zorder=4, clip_on=False)
        point_out(ax, at, figure_of(row, chance=chance), size=10)


def chance_axes(ax: Axes) -> None:
    """Chances from 0 to 100% along y, against whole numbers along x."""
    ax.locator_params(axis="x", integer=True)
    as_percent(ax.yaxis)
    ax.set_ylim(-0.02, 1.02)
    ax.grid(axis="y")


def change_bars(
    ax: Axes,
    frame: pd.DataFrame,
    names: Iterable[str],
    *,
    points: bool = False,
    up: str = BLUE,
    down: str = VERMILION,
) -> None:
    """A bar for each change; grey, and with its verdict, unless it is proven. With `points`, changes of a
    chance are in percentage points."""
    mean, low, high = ((100 if points else 1) * uncapped(frame)[end].fillna(0) for end in ESTIMATE)
    colours = [{RISES: up, FALLS: down}.get(each, GREY) for each in frame["verdict"]]
    places = range(len(frame))
    ax.barh(places, mean, xerr=(abs(mean - low), abs(high - mean)), color=colours, height=0.6, capsize=2)
    for place, end, row in zip(places, high, frame.to_dict("records"), strict=True):
        doubt = f"  {row['verdict']}" * (row["verdict"] not in (RISES, FALLS) and not row.get("capped"))
        text = figure_of(row, chance=points) + doubt
        ax.annotate(text, (max(end, 0), place), (4, 0), textcoords="offset points", va="center")
    ax.set_yticks(places, list(names))
    ax.invert_yaxis()
    ax.axvline(0, color=GREY, linewidth=0.8)
    ax.use_sticky_edges = False
    ax.margins(x=0.15)
    ax.grid(axis="x")
