"""How long does a hero last, and does any regiment ever become elite?"""

from typing import TYPE_CHECKING

from ..drawing import chances, curves, in_per_cent
from ..engine import Lab, View
from .scenario import ELITE_RESULTS, Veterans

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

HORIZON = 40
"""A shorter career is followed for this many battles, so that the end of most heroes is seen."""
POINTS = 40
MODELS = 200_000_000
"""A view plays at most about this many models' battles, so that one of a great regiment is still quick."""


def _careers(scenario: Veterans, lab: Lab) -> "pd.DataFrame":
    most = MODELS // (scenario.battles * max(scenario.models, 20))
    return lab.simulate(scenario, most=max(100, most))


def survival(scenario: Veterans, lab: Lab) -> "pd.DataFrame":
    last = max(scenario.battles, HORIZON)
    # The size of the regiment has no bearing on its hero, so one model stands for it.
    careers = _careers(scenario.set({"battles": last, "models": 1}), lab)
    survived = careers["hero_battles"] - ~careers["hero_alive"]
    battles = sorted({*range(1, last, last // POINTS), scenario.battles, last})
    frame = chances(lab, [survived >= n for n in battles], battles=battles)
    frame.attrs["battles"] = scenario.battles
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
    careers, columns = (
        _careers(scenario, lab),
        {"at some time": "best_elite_level", "at the end": "elite_level"},
    )
    points = [(when, level) for when in columns for level in levels]
    samples = [careers[columns[when]] >= level for when, level in points]
    frame = chances(lab, samples, when=[when for when, _ in points], level=[level for _, level in points])
    frame.attrs["title"] = f"Regiments that become elite by battle {scenario.battles}, and those that stay so"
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
