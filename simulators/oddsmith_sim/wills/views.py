"""Does the score make being outnumbered hurt?"""

from typing import TYPE_CHECKING, get_args

from ..drawing import curves, gains
from ..engine import Lab, View
from .scenario import MAX_UNITS, FailedScore, Wills

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

READINGS = {
    "units_test": "a failed score makes each unit test",
    "army_flees": "a failed score routs the army",
    "ignored": "no score",
}


def _sizes(scenario: Wills, *per_cents: int) -> list[int]:
    """Red armies, by their size against blue's."""
    return sorted({min(max(1, round(scenario.blue.units * share / 100)), MAX_UNITS) for share in per_cents})


def outnumbered(scenario: Wills, lab: Lab) -> "pd.DataFrame":
    sizes = _sizes(scenario, 40, 52, 64, 76, 84, 92, 100, 108, 116, 124, 136, 148, 160)
    points = [(reading, units) for reading in get_args(FailedScore) for units in sizes]
    variants = [scenario.set({"rulings.failed_score": reading, "red.units": n}) for reading, n in points]
    frame = lab.estimate(variants, ["red_wins"])[["mean", "low", "high"]]
    frame.insert(0, "failed_score", [reading for reading, _ in points])
    frame.insert(1, "red_units", [units for _, units in points])
    frame.insert(2, "blue_units", scenario.blue.units)
    frame.attrs = {"chances": ["mean", "low", "high"]}
    return frame


def draw_outnumbered(frame: "pd.DataFrame", ax: "Axes") -> None:
    blue = int(frame["blue_units"].iloc[0])
    ax.axvline(blue, color="C7", linewidth=0.8)
    curves(ax, frame.assign(reading=frame["failed_score"].map(READINGS)), "red_units", "reading")
    ax.set(xlabel=f"red's units, against blue's {blue}", ylabel="red wins (bands: 95% intervals)")
    ax.legend(loc="upper left")


def score_effect(scenario: Wills, lab: Lab) -> "pd.DataFrame":
    import pandas as pd

    reading = scenario.rulings.failed_score
    reading = "units_test" if reading == "ignored" else reading
    sizes = _sizes(scenario, 40, 52, 64, 76, 84, 92, 100)
    rows = []
    for units in sizes:
        without = scenario.set({"rulings.failed_score": "ignored", "red.units": units})
        rows.append(lab.difference(without, [without.set({"rulings.failed_score": reading})], ["red_wins"]))
    frame = pd.concat(rows, ignore_index=True)[["mean", "low", "high"]]
    frame.insert(0, "red_units", sizes)
    frame.insert(1, "blue_units", scenario.blue.units)
    frame.attrs = {
        "title": f"What the score does to an outnumbered army's chance to win, if {READINGS[reading]}",
        "chances": ["mean", "low", "high"],
    }
    return frame


def draw_score_effect(frame: "pd.DataFrame", ax: "Axes") -> None:
    gains(ax, frame, frame["red_units"].astype(str) + " against " + frame["blue_units"].astype(str))
    ax.set(
        xlabel="red wins, with the score less without it (percentage points, 95% intervals)",
        ylabel="red's units against blue's",
    )


VIEWS = {
    "outnumbered": View("How much numbers tell, with and without the score", outnumbered, draw_outnumbered),
    "score": View("What the score does to an outnumbered army's chance", score_effect, draw_score_effect),
}
