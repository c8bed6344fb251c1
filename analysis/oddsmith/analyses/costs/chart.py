"""The chart of `costs`: each one's points, and the designer's own beside them."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ...render.charts import BLUE, INK, VERMILION, annotate_rows, canvas, entitle, errors, label
from ...render.wording import figures
from .points import BARGAIN, TRAP

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_ROWS = 60


def draw(frame: pd.DataFrame, title: str, ax: "Axes | None") -> "Axes":
    rows = frame.iloc[np.unique(np.linspace(0, len(frame) - 1, MOST_ROWS).round().astype(int))]
    axes, places = canvas(ax, (8, 1.6 + 0.27 * max(4, len(rows)))), np.arange(len(rows))
    has_own = "own" in rows
    middle, low, high = (
        rows[name]
        for name in (("worth", "worth_low", "worth_high") if has_own else ("points", "low", "high"))
    )
    bars = {"ecolor": INK, "capsize": 2, "lw": 1}
    axes.barh(places, middle, 0.62, xerr=errors(middle, low, high), color=BLUE, error_kw=bars, label="worth")
    if has_own:
        axes.plot(rows["own"], places, "D", color=VERMILION, mec="white", label="your cost")
        axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2)
        annotate_rows(axes, [each * (each in (BARGAIN, TRAP)) for each in rows["verdict"]])
    else:
        found = zip(middle, low, high, strict=True)
        annotate_rows(
            axes, [figures(ends, False)[0] if ends[1] < ends[2] else f"{ends[0]:g}" for ends in found]
        )
    for place in np.flatnonzero(rows["like"].to_numpy()[1:] != rows["like"].to_numpy()[:-1]):
        axes.axhline(place + 0.5, color=INK, lw=0.8)
    axes.set_yticks(places, [label(name.replace("_", " "), 40) for name in rows["option"]])
    scale = "your points" if has_own else "points"
    axes.set(ylim=(len(rows) - 0.5, -0.5), xlabel=label(f"{scale}, with likely ranges", 80))
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")
    entitle(axes, title + f": {len(rows)} of {len(frame)}" * (len(rows) < len(frame)), ax is None)
    return axes
