"""How long does a hero last, and does any regiment ever become elite?"""

from typing import TYPE_CHECKING

from ..drawing import curves, in_per_cent
from ..engine import Lab, View
from .scenario import ELITE_RESULTS, Veterans

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

HORIZON = 40
"""A shorter career is followed for this many battles, so that the end of most heroes is seen."""
POINTS = 40


def survival(scenario: Veterans, lab: Lab) -> "pd.DataFrame":
    import pandas as pd

    last = max(scenario.battles, HORIZON)
    # The size of the regiment has no bearing on its hero, so one model stands for it.
    careers = lab.simulate(scenario.set({"battles": last, "models": 1}))
    survived = careers["hero_battles"] - ~careers["hero_alive"]
    battles = sorted({*range(1, last, last // POINTS), scenario.battles, last})
    frame = lab.summarize(pd.DataFrame({str(n): survived >= n for n in battles}))[["mean", "low", "high"]]
    frame = frame.reset_index(drop=True)
    frame.insert(0, "battles", battles)
    frame.attrs = {"chances": ["mean", "low", "high"], "battles": scenario.battles}
    return frame


def draw_survival(frame: "pd.DataFrame", ax: "Axes") -> None:
    ax.axhline(0.5, color="C7", linewidth=0.8)
    curves(ax, frame, "battles")
    for row in frame[frame["battles"] == frame.attrs["battles"]].to_dict("records"):
        at, to_the_left = (row["battles"], row["mean"]), row["battles"] > 0.6 * frame["battles"].max()
        ax.plot(*at, "o", color="C1")
        ax.annotate(
            f"{row['mean']:.0%} live through this scenario's {row['battles']}",
            at,
            (-6 if to_the_left else 6, 8 if row["mean"] < 0.9 else -16),
            textcoords="offset points",
            ha="right" if to_the_left else "left",
        )
    ax.set_xlim(left=0)
    ax.set(xlabel="battles fought", ylabel="heroes still alive (band: 95% interval)")


def elites(scenario: Veterans, lab: Lab) -> "pd.DataFrame":
    top = len(ELITE_RESULTS)
    levels = range(min(scenario.base_elite + 1, top), top + 1)
    asked = {
        f"{column}>={level}": (level, when)
        for when, column in (("at some time", "best_elite_level"), ("at the end", "elite_level"))
        for level in levels
    }
    found = lab.estimate([scenario], list(asked))
    frame = found[["mean", "low", "high"]]
    frame.insert(0, "level", [asked[metric][0] for metric in found["metric"]])
    frame.insert(1, "when", [asked[metric][1] for metric in found["metric"]])
    frame.attrs = {
        "title": f"Regiments that are elite in {scenario.battles} battle(s), at some time and at the end",
        "chances": ["mean", "low", "high"],
    }
    return frame


def draw_elites(frame: "pd.DataFrame", ax: "Axes") -> None:
    for shift, (when, rows) in zip((-0.2, 0.2), frame.groupby("when", sort=False), strict=True):
        errors = rows["mean"] - rows["low"], rows["high"] - rows["mean"]
        bars = ax.bar(rows["level"] + shift, rows["mean"], 0.38, yerr=errors, capsize=3, label=when)
        ax.bar_label(bars, [f"{share:.{1 if share >= 0.01 else 2}%}" for share in rows["mean"]], padding=2)
    levels = frame["level"].unique()
    ax.set_xticks(levels, [f"+{level}" for level in levels])
    in_per_cent(ax.yaxis)
    ax.margins(y=0.1)
    ax.set(xlabel="elite level, or better", ylabel="regiments (bars: 95% intervals)")
    ax.legend()


VIEWS = {
    "survival": View("How long a hero lasts", survival, draw_survival),
    "elites": View("Regiments that become elite, and those that stay so", elites, draw_elites),
}
