"""Draws a game's own charts in our style."""

import pandas as pd
from matplotlib.axes import Axes

from oddsmith_sim.engine.registry import simulator

from .style import canvas, label, styled


@styled
def show(frame: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """Chart `oddsmith.show`."""
    view = simulator(frame.attrs["system"]).views[frame.attrs["view"]]
    drawn = canvas(ax, view.size)
    title = label(frame.attrs["title"], int(9 * view.size[0]))
    if ax is None:
        drawn.figure.suptitle(title, x=0.01, ha="left")
    else:
        drawn.set_title(title)
    view.draw(frame, drawn)
    return drawn
