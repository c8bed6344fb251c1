"""The tornado charts of `weights` and `rulings`: a bar for each change, the weightiest on top."""

import textwrap
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import pandas as pd

from ...render.charts import BLUE, GREEN, INK, VERMILION, canvas, entitle, errors, label
from ...render.wording import figures, printable
from ...stats.verdicts import FALLS, RISES, TIMED_OUT
from ..estimates import Row, brief, change_in, subject_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_BARS = 6
"""Of one path."""
STEPS = {"up": (BLUE, "a step up"), "down": (VERMILION, "a step down"), "other": (GREEN, "another reading")}


def tornado(
    frame: pd.DataFrame, paths: list[str], case: Callable[[Row], str], title: str, given: "Axes | None"
) -> "Axes":
    from matplotlib.patches import Patch

    every = frame["path"].nunique()
    groups = [_largest(frame[frame["path"] == path]) for path in paths]
    heights = [len(rows) + 0.6 for rows in groups]
    ax = canvas(given, (10.0, 1.9 + 0.2 * max(sum(heights), 6)))
    first = frame.iloc[0]
    times = 100 if first["is_chance"] else 1
    top, ticks, pale = 0.0, {}, False
    for index, (rows, height) in enumerate(zip(groups, heights, strict=True)):
        if index % 2 == 0:
            ax.axhspan(top, top + height, color="#F4F4F4", lw=0, zorder=0)
        for place, row in enumerate(rows.to_dict("records")):
            y = top + 0.8 + place
            ticks[y] = textwrap.shorten(printable(case(row).removeprefix("with ")), 75, placeholder="...")
            change, low, high = (times * end for end in change_in(row))
            sure = row["verdict"] in (RISES, FALLS)
            pale |= not sure
            ax.barh(y, change, 0.9, color=STEPS[row["step"]][0], alpha=1 if sure else 0.3)
            ax.errorbar(change, y, xerr=[[bar] for bar in errors(change, low, high)], color=INK, lw=0.9)
            figure = figures(change_in(row), row["is_chance"], signed=True)[0]
            way = -1 if change < 0 else 1
            ax.annotate(
                figure + ", timed out" * (row["verdict"] == TIMED_OUT),
                (high if way > 0 else low, y), (4 * way, 0),
                textcoords="offset points", ha="left" if way > 0 else "right", va="center", size=8,
            )  # fmt: skip
        top += height
    ax.set_yticks(list(ticks), list(ticks.values()), size=9)
    ax.tick_params(axis="y", length=0)
    ax.axvline(0, color=INK, lw=0.8)
    ax.use_sticky_edges = False
    ax.margins(x=0.14)
    today = brief(change_in(first.to_dict())._replace(mean=first["before"]), first["is_chance"])
    unit = ", in percentage points" if first["is_chance"] else ""
    ax.set_xlabel(
        label(f"change in {subject_of(first.to_dict())} from {today} today{unit}, with likely ranges", 70)
    )
    ax.set_ylim(top, 0)
    ax.grid(axis="x")
    steps = {step for rows in groups for step in rows["step"]}
    keys = [Patch(color=colour, label=name) for step, (colour, name) in STEPS.items() if step in steps]
    keys += [Patch(color=INK, alpha=0.2, label="pale: not proven")] * pale
    above: dict[str, Any] = (
        {"loc": "lower left", "bbox_to_anchor": (0, 1), "ncols": 4} if given is None else {}
    )
    if steps != {"other"} or pale:
        ax.legend(handles=keys, fontsize=8, **above)
    entitle(ax, title + f": the top {len(paths)} of {every}" * (len(paths) < every), given is None)
    return ax


def _largest(rows: pd.DataFrame) -> pd.DataFrame:
    """A step up and a step down keep their order. Of other readings the weightiest comes first."""
    places = rows["difference"].abs().rank(method="first", ascending=False)
    rows = rows.assign(order=places * (rows["step"] == "other"))[places <= MAX_BARS]
    return rows.sort_values("order", kind="stable")
