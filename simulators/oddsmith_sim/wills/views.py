"""The data of the charts. Does the score make being outnumbered hurt?"""

from typing import TYPE_CHECKING, get_args

from ..drawing import chances
from ..engine import Lab, View
from . import charts, findings
from .scenario import MAX_UNITS, FailedScore, Wills

if TYPE_CHECKING:
    import pandas as pd

UNITS = 2_500_000
"""Each variant is played for at most this many of blue's units, so that a view of great armies is quick."""


def _red_wins(scenario: Wills, lab: Lab, reading: str, units: int) -> "pd.Series[bool]":
    variant = scenario.set({"rulings.failed_score": reading, "red.units": units})
    return lab.simulate(variant, most=UNITS // max(scenario.blue.units, 25))["red_wins"]


def _sizes(scenario: Wills, *per_cents: int) -> list[int]:
    """Red armies, by their size against blue's."""
    return sorted({min(max(1, round(scenario.blue.units * share / 100)), MAX_UNITS) for share in per_cents})


def outnumbered(scenario: Wills, lab: Lab) -> "pd.DataFrame":
    sizes = _sizes(scenario, 40, 52, 64, 76, 84, 92, 100, 108, 116, 124, 136, 148, 160)
    points = [(reading, units) for reading in get_args(FailedScore) for units in sizes]
    frame = chances(
        lab,
        [_red_wins(scenario, lab, *point) for point in points],
        failed_score=[reading for reading, _ in points],
        red_units=[units for _, units in points],
        blue_units=scenario.blue.units,
    )
    frame.attrs["findings"] = findings.outnumbered(frame)
    return frame


def score_effect(scenario: Wills, lab: Lab) -> "pd.DataFrame":
    reading = scenario.rulings.failed_score
    reading = "units_test" if reading == "ignored" else reading
    sizes = _sizes(scenario, 40, 52, 64, 76, 84, 92, 100)
    added = [
        _red_wins(scenario, lab, reading, units).astype(int) - _red_wins(scenario, lab, "ignored", units)
        for units in sizes
    ]
    frame = chances(lab, added, signed=True, red_units=sizes, blue_units=scenario.blue.units)
    ruling = charts.READINGS[reading]
    frame.attrs["title"] = f"What the score adds to an outnumbered army's chance, if {ruling}"
    frame.attrs["findings"] = findings.score_effect(frame, ruling)
    return frame


VIEWS = {
    "outnumbered": View("How much numbers tell, with and without the score", outnumbered, charts.outnumbered),
    "score": View("What the score does to an outnumbered army's chance", score_effect, charts.score_effect),
}
