"""`dice`: the exact odds of some rolls."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NotRequired, TypedDict

import numpy as np
import pandas as pd

from oddsmith_sim import engine
from oddsmith_sim.dice import chances

from ..errors import BadInput
from ..render.charts import MARKERS, PALETTE, as_percent, label, panels, round_ticks
from .results import Framed

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_ROLLS = 8
RARE = 2e-4
MOST_MARKS = 110


class RollFacts(TypedDict):
    mean: float
    deviation: float
    least: int | None
    most: int | None
    read_as: NotRequired[str]


@dataclass(kw_only=True)
class Odds(Framed):
    columns = ("roll", "total")
    rolls: dict[str, RollFacts] = field(default_factory=dict)

    def chart(self, ax: "Axes | None" = None) -> Sequence["Axes"]:
        """The chance of each total, and of at least each total."""
        rolls = {str(roll): rows for roll, rows in self.frame.groupby("roll", sort=False)}
        means = {roll: round((rows["total"] * rows["chance"]).sum(), 2) for roll, rows in rolls.items()}
        names = {roll: label(f"{roll} (average {mean:z,.10g})", 90) for roll, mean in means.items()}
        title = f"Exact odds of {next(iter(names.values())) if len(rolls) == 1 else f'{len(rolls)} rolls'}"
        exactly, at_least = panels(ax, 2, 2, (4.8, 3.4), title)
        for place, (roll, every) in enumerate(rolls.items()):
            rows = every if len(every) <= 30 else likely(every, RARE)
            few, colour = len(rows) <= MOST_MARKS, PALETTE[place % len(PALETTE)]
            marker = MARKERS[place % len(MARKERS)] if len(rows) <= 40 else ""
            if len(rolls) == 1 and few:
                width = 0.85 * (rows["total"].diff().min() if len(rows) > 1 else 1)
                exactly.bar(rows["total"], rows["chance"], width, color=colour)
            else:
                skips = (
                    few and rows["total"].diff().max() > 1
                )  # a line would hide the totals that cannot be rolled
                look = (marker or ".") + ("" if skips else "-") if few else "-"
                exactly.plot(rows["total"], rows["chance"], look, color=colour, ms=4)
            at_least.plot(
                rows["total"], rows["at_least"], marker=marker, ms=4, color=colour, label=names[roll]
            )
        exactly.set(title="Exactly this total", xlabel="total", ylabel="chance")
        at_least.set(title="This total or more", xlabel="total", ylabel="chance", ylim=(0, 1.03))
        exactly.set_ylim(bottom=0)
        for panel in (exactly, at_least):
            round_ticks(panel.xaxis, whole=True, nbins="auto", min_n_ticks=1)
            panel.grid(axis="y")
            as_percent(panel.yaxis)
        if len(rolls) > 1:
            at_least.legend()
        return exactly, at_least


def dice(*expressions: str | int | engine.Dice) -> pd.DataFrame:
    """A row for each `total` of each `roll`, with its `chance`, and those of `at_least` and `at_most` it.

    `attrs["rolls"]` has each roll's `mean`, `deviation`, `least` and `most`; `most` is None if it explodes.
    A roll in another tool's spelling also has `read_as`, which is ours.
    """
    parsed = {" ".join(str(written).split()): engine.dice(written) for written in expressions}
    rolls = {written if roll.terms else roll.text: roll for written, roll in parsed.items()}
    if not 1 <= len(rolls) <= MAX_ROLLS:
        raise BadInput(f"give from 1 to {MAX_ROLLS} rolls, such as 2d6+1 or 4d6kh3.")
    frames = []
    about: dict[str, RollFacts] = {}
    for text, roll in rolls.items():
        totals, chance = chances(roll)
        # Each tail is summed from its own end, so that a rare total keeps its digits.
        above, below = np.cumsum(chance[::-1])[::-1], np.cumsum(chance)
        columns = {
            "total": totals,
            "chance": chance,
            "at_least": above / above[0],
            "at_most": below / below[-1],
        }
        frames.append(pd.DataFrame({"roll": text, **columns}))
        mean = math.fsum(totals * chance)
        least, most = roll.limits()
        about[text] = {
            "mean": round(mean, 14 - len(str(int(np.abs(totals) @ chance)))) + 0.0,
            "deviation": math.sqrt(math.fsum((totals - mean) ** 2 * chance)),
            "least": least,
            "most": most,
        }
        if roll.text != text:
            about[text]["read_as"] = roll.text
    return Odds(frame=pd.concat(frames, ignore_index=True), rolls=about).for_python()


def likely(frame: pd.DataFrame, tail: float) -> pd.DataFrame:
    """The rows of `dice` but for those in either `tail` of their roll."""
    return frame[(frame["at_least"] >= tail) & (frame["at_most"] >= tail)]
