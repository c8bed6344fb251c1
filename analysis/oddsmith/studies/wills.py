"""The exact odds of wills' three tests. Does the score make being outnumbered hurt?"""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import accumulate
from typing import Self

import pandas as pd

from oddsmith_sim.engine import clamped, odds, outcomes
from oddsmith_sim.games.wills import WILLS
from oddsmith_sim.games.wills.rules import Army, Battle, holds, passes, score_number, score_of, set_up
from oddsmith_sim.games.wills.scenario import MAX_UNITS, Force, Wills

from .. import views
from ..views import Axes, ExactTable, Lab, Row, Study, View, counted, exact_table, listed, row_of, rows_of

ROWS = 50
"""A longer table shows about this many evenly spaced rows, and those of the scenario's own armies."""
UNITS = 2_500_000
"""Each variant is played for at most this many of blue's units, so that a view of great armies is quick."""
OUTNUMBERED = 0.75
"""The size of red's army, against blue's, that stands for a smaller one."""
READINGS = {
    "units_test": "a failed score makes each unit test",
    "army_flees": "a failed score routs the army",
    "ignored": "there is no score",
}
OURS = "how an army rolls against its score, and the whole fight around that"
ARMIES = ["red_units", "blue_units"]


def tables(scenario: Wills) -> dict[str, ExactTable]:
    return {"unit_test": _unit_test(scenario), "clash": _clash(scenario), "score_test": _score_test(scenario)}


def _chance(test: Callable[[Battle, Army], int], scenario: Wills, force: Force, units: int) -> float:
    """That an army of so many units passes."""
    battle, army = set_up(scenario), Army("", force, units)
    return float(outcomes(battle, lambda: bool(test(battle, army))).get(True, 0))


def _rows(low: int, high: int, *own: int) -> list[int]:
    return sorted({*range(low, high + 1, max(1, (high - low) // ROWS)), high, *own})


def _unit_test(scenario: Wills) -> ExactTable:
    die = scenario.test_die
    morales = _rows(max(0, die.least), die.most, scenario.red.morale, scenario.blue.morale)
    title = f"A unit's chance to roll at most its morale on {die}"
    forces = (scenario.red.model_copy(update={"morale": morale}) for morale in morales)
    rows = [(force.morale, _chance(partial(passes, units=1), scenario, force, 1)) for force in forces]
    return exact_table(title, rows, ["morale", "passes"], chances=["passes"])


def _clash(scenario: Wills) -> ExactTable:
    """`outcomes` of `clash` gives the same, but takes 7 s on a d100, and the die may be a d1000."""
    die, gap = scenario.clash_die, scenario.red.commander - scenario.blue.commander
    width = die.most - die.least
    totals = range(die.least, die.most + 1)
    below = [Fraction(0), *accumulate(odds(die).get(total, Fraction(0)) for total in totals)]

    def wins(edge: int) -> float:
        return float(sum(share * clamped(below, n + edge - die.least) for n, share in odds(die).items()))

    title = "A commander's chance to win a clash of wills that it begins"
    rows = [(edge, wins(edge)) for edge in _rows(-width, width + 1, gap, -gap)]
    return exact_table(
        title, rows, ["edge", "wins"], chances=["wins"], headings={"edge": "its morale minus the enemy's"}
    )


def _score_test(scenario: Wills) -> ExactTable:
    red, blue = scenario.red, scenario.blue
    alike = (red.units, red.morale) == (blue.units, blue.morale)
    armies = {"either": red} if alike else scenario.armies()
    rows = []
    for name, force in armies.items():
        for units in reversed(_rows(1, force.units)):
            score = score_of(scenario, force, units)
            needs = score_number(scenario, score)
            rows.append((name, units, score, needs, _chance(holds, scenario, force, units)))
    title = f"An army's chance to pass a test on its score on {scenario.assumed.score_die}, by units left"
    columns, headings = (
        ["army", "units", "score", "needs", "passes"],
        {"units": "units left", "needs": "highest roll that passes"},
    )
    return exact_table(title, rows, columns, chances=["passes"], headings=headings)


def _variant(scenario: Wills, reading: str, units: int) -> Wills:
    return scenario.set({"rulings.failed_score": reading, "red.units": units})


def _reading(scenario: Wills) -> str:
    """The scenario's own, unless that leaves the score out."""
    return "units_test" if scenario.rulings.failed_score == "ignored" else scenario.rulings.failed_score


def _most(scenario: Wills) -> int:
    return UNITS // max(scenario.blue.units, 25)


def _sizes(scenario: Wills, *per_cents: int) -> list[int]:
    """Red armies, by their size against blue's."""
    return sorted({min(max(1, round(scenario.blue.units * share / 100)), MAX_UNITS) for share in per_cents})


class Outnumbered(View[Wills]):
    title = "How much it hurts to be outnumbered, with and without the score"
    ours = OURS
    ylabel = "red's chance to win"
    note = views.BANDS
    smaller: int = 0
    """The size of red's army that the findings quote."""

    @classmethod
    def work_out(cls, scenario: Wills, lab: Lab) -> Self:
        blue, sizes = (
            scenario.blue.units,
            _sizes(scenario, 40, 52, 64, 76, 84, 92, 100, 108, 116, 124, 136, 148, 160),
        )
        variants = {(how, red, blue): _variant(scenario, how, red) for how in READINGS for red in sizes}
        frame = lab.estimate(variants, "red_wins", ["failed_score", *ARMIES], most=_most(scenario))

        smaller, own = min(sizes, key=lambda units: abs(units - OUTNUMBERED * blue)), _reading(scenario)

        def wins(units: int, *readings: str) -> str:
            return listed(
                f"{row_of(frame, red_units=units, failed_score=how)} if {READINGS[how]}" for how in readings
            )

        findings = [f"With {counted(blue, 'unit')} a side, red wins {wins(blue, *READINGS)}."]
        if smaller < blue:
            scored, plain = (row_of(frame, red_units=smaller, failed_score=how) for how in (own, "ignored"))
            helps, hurts = (f"the score {verb} an outnumbered army" for verb in ("helps", "hurts"))
            findings[:0] = [
                f"{views.whether(scored, helps, hurts, plain, asked=-1)}: with {counted(smaller, 'unit')} "
                f"against {blue:,}, red wins {wins(smaller, own, 'ignored')}.",
                f"It wins {wins(smaller, *READINGS.keys() - {own, 'ignored'})}.",
            ]
        return cls(frame, findings, xlabel=f"red's units, against blue's {blue:,}", smaller=smaller)

    def tabulate(self) -> pd.DataFrame:
        down, across = self.frame["red_units"], "if " + self.frame["failed_score"].map(READINGS)
        sizes = (counted(units, "unit") for units in down)
        return views.side_by_side("red wins with", sizes, across, views.in_cells(self.frame))

    def draw(self, ax: Axes) -> None:
        frame = self.frame
        ax.axvline(frame["blue_units"].iloc[0], color=views.GREY, linewidth=0.8)
        readings = "if " + frame["failed_score"].map(READINGS)
        views.curves(ax, frame.assign(reading=readings), "red_units", "reading")
        views.call_out(ax, frame[frame["red_units"] == self.smaller], "red_units")
        views.chance_axes(ax)
        ax.legend(loc="upper left")


class Score(View[Wills]):
    title = "What the score does to an outnumbered army's chance"
    ours = OURS
    xlabel = "what the score adds to red's chance to win (percentage points)"
    ylabel = "red's units against blue's"
    measure = "added to red's chance to win"
    note = views.WHISKERS

    @classmethod
    def work_out(cls, scenario: Wills, lab: Lab) -> Self:
        reading, parts = _reading(scenario), []
        for red in _sizes(scenario, 40, 52, 64, 76, 84, 92, 100):
            base, scored = _variant(scenario, "ignored", red), _variant(scenario, reading, red)
            armies = red, scenario.blue.units
            parts.append(lab.difference(base, {armies: scored}, "red_wins", ARMIES, most=_most(scenario)))
        frame = pd.concat(parts, ignore_index=True)
        return cls(
            frame,
            _score_findings(rows_of(frame), READINGS[reading]),
            title=f"What the score adds to an outnumbered army's chance, if {READINGS[reading]}",
        )

    def tabulate(self) -> pd.DataFrame:
        return self.frame.rename(columns={"red_units": "red's units", "blue_units": "blue's units"})

    def draw(self, ax: Axes) -> None:
        names = (f"{red} against {blue}" for red, blue in self.frame[ARMIES].to_numpy())
        views.change_bars(ax, self.frame, names, points=True)


def _score_findings(rows: list[Row], ruling: str) -> list[str]:
    *smaller, even = rows
    level = f"At even numbers the score changes red's chance to win by {even.hedged()}."
    if not smaller:
        return [level, "Blue has one unit, so it cannot outnumber red."]

    def told(row: Row) -> str:
        helps, hurts = (f"the score can {verb} an outnumbered army" for verb in ("help", "hurt"))
        armies = f"{counted(row['red_units'], 'unit')} against {row['blue_units']:,}"
        return (
            f"{views.whether(row, helps, hurts, asked=-1)}, if {ruling}: with {armies}, "
            f"it changes red's chance to win by {row}."
        )

    # It may help at one size and hurt at another.
    order = sorted(smaller, key=lambda row: (abs(row.lean()), not row.capped, abs(row["mean"])), reverse=True)
    against = [row for row in order if row.lean() not in (0, order[0].lean())]
    return [*map(told, order[:1] + against[:1]), level]


STUDY = Study(WILLS, tables, {"outnumbered": Outnumbered, "score": Score})
