"""The chart of a budget: a bar for each setting, divided into its bands."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from oddsmith_sim.wording import listed

from ...render.charts import INK, canvas, entitle, errors, label, small_print
from ..costs.points import printed

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_COSTS = 20


def draw(
    frame: pd.DataFrame,
    title: str,
    bands: Sequence[str],
    labels: Mapping[str, str],
    costs: Mapping[str, float],
    ax: "Axes | None",
) -> "Axes":
    from matplotlib import colormaps

    settings = list(frame.groupby("setting", sort=False))
    axes = canvas(ax, (9, 2.1 + 0.36 * len(settings)))
    end = 1.25 * max([1, *frame["up_to"].dropna()])
    colours = dict(zip(bands, colormaps["YlOrRd"](np.linspace(0.05, 0.62, len(bands))), strict=True))
    keys = {}
    for place, (_, rows) in enumerate(settings):
        start = 0.0
        for band, limit in zip([*rows["band"], bands[-1]], [*rows["up_to"].fillna(end), end], strict=True):
            keys[band] = axes.barh(place, limit - start, 0.72, start, color=colours[band], edgecolor="white")
            if 0.05 * end < limit - start and limit < end:
                axes.text(
                    (start + limit) / 2,
                    place - 0.05,
                    f"to {printed(limit)}",
                    ha="center",
                    va="center",
                    size=9,
                )
            start = limit
        known = rows.dropna(subset="up_to")
        reach = errors(known["up_to"], known["low"], known["high"])
        axes.errorbar(
            known["up_to"], [place + 0.26] * len(known), xerr=reach, fmt="none", color=INK, lw=1, capsize=2
        )
    ticks = [str(setting) if labels else "" for setting, _ in settings]
    axes.set_yticks(range(len(settings)), [label(each, 40) for each in ticks])
    axes.set(ylim=(len(settings) - 0.5, -0.5), xlim=(0, end), xlabel="points, with each limit's likely range")
    axes.tick_params(axis="y", length=0)
    axes.legend(keys.values(), map(label, keys), loc="lower left", bbox_to_anchor=(0, 1), ncols=6)
    entitle(axes, title, ax is None, 28)
    if priced := [
        f"{name.replace('_', ' ')} {printed(costs[name])}" for name in sorted(costs, key=costs.__getitem__)
    ]:
        small_print(axes, [f"Points for each: {listed(priced, MOST_COSTS)}."], ax is None)
    return axes
