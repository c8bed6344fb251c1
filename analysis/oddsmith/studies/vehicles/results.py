"""The exact results of one hit, and each damage table's width."""

import math
from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from typing import Self

import pandas as pd

from oddsmith_sim.engine import BadInput, outcomes, write_runs
from oddsmith_sim.games.fists_of_dice import handful, why_inexact
from oddsmith_sim.games.vehicles.rules import damage, look_up
from oddsmith_sim.games.vehicles.scenario import RESULTS, TABLES, Vehicles
from oddsmith_sim.games.vehicles.state import set_up

from ... import views
from ...views import Axes, ExactTable, Lab, View, exact_table, listed, percent, rows_of

MOST_TABLES = 4
MOST_POINTS = 60
MOST_ROWS = 10
COLOURS = dict(
    zip(RESULTS, ("#D9D9D9", views.SKY, views.BLUE, views.ORANGE, views.VERMILION, "#3A1500"), strict=True)
)

GAP = "armour minus power"
WIDTH = (
    f"A table's width counts the values of {GAP} at which a hit can do more than glance, "
    "but usually does not explode the vehicle"
)

Contested = tuple[list[int], float]


def why_no_results(scenario: Vehicles) -> str:
    advice = (
        "`oddsmith sweep` estimates a result's chance, with --vary vehicle.armor --metric "
        "first_result=explosion, and `oddsmith show` with `cliffs` the shots needed."
    )
    return why_inexact(scenario, ["damage"], advice)


def compared(scenario: Vehicles) -> list[str]:
    """The tables that the views show: the game's own two, the one in use, and as many others as fit."""
    own = [name for name in TABLES if name in scenario.tables]
    return list(dict.fromkeys([*own, scenario.table, *scenario.tables]))[:MOST_TABLES]


def differences(scenario: Vehicles, names: Iterable[str]) -> range:
    """Armour less power, from where every hit has a table's lowest result to where all have its highest."""
    margins, dice = [scenario.ruled(name).rolls() for name in names], scenario.margin_dice
    return range(
        min(each[0] for each in margins) + 1 + dice.least, max(each[-1] for each in margins) + dice.most
    )


def _results_of(scenario: Vehicles, name: str, values: Iterable[int]) -> dict[int, dict[str, Fraction]]:
    """The chance of each result of one hit, at each value of armour less power."""
    fight = replace(
        set_up(scenario), table=scenario.ruled(name), dice=handful(scenario.margin_dice), plain_dice=False,
        in_steps=False,
    )  # fmt: skip
    rolls = outcomes(fight, lambda: damage(fight, fight.armor, True))
    found = {value: dict.fromkeys(RESULTS, Fraction(0)) for value in values}
    for value, chances in found.items():
        for rolled, chance in rolls.items():
            chances[look_up(fight, value + fight.gun.power - rolled)] += chance
    return found


def contested(scenario: Vehicles, name: str) -> Contested:
    """The values at which a hit can do more than glance, but explodes less than half the time; and the
    table's width, which is their number. It is infinite if the table's last result at an end is such."""
    values = differences(scenario, [name])
    beyond = (values.start - 1, values.stop)
    results = _results_of(scenario, name, [*values, *beyond])
    found = [v for v, chances in results.items() if chances["glance"] < 1 and chances["explosion"] < 0.5]
    return sorted(found), math.inf if set(found) & set(beyond) else len(found)


def results_table(scenario: Vehicles, names: Iterable[str], values: range | None = None) -> ExactTable:
    rows = [
        (name, value, *map(float, chances.values()))
        for name in names
        for value, chances in _results_of(scenario, name, values or differences(scenario, [name])).items()
    ]
    columns = ["table", "armor_less_power", *RESULTS]
    return exact_table(Results.title, rows, columns, chances=RESULTS, headings={"armor_less_power": GAP})


def width_table(scenario: Vehicles) -> ExactTable:
    rows = []
    for name in scenario.tables:
        values, width = contested(scenario, name)
        rows.append((name, width, "without end" if math.isinf(width) else write_runs(values) or "none"))
    headings = {"armor_less_power": f"values of {GAP}"}
    return exact_table(WIDTH, rows, ["table", "width", "armor_less_power"], headings=headings)


def short(table: str) -> str:
    name = "".join(letter if letter.isprintable() else " " for letter in table)
    return name if len(name) <= 24 else f"{name[:23]}…"


def with_width(table: str, width: float) -> str:
    return f"{short(table)}: width {_in_words(width)}"


def _in_words(width: float) -> str:
    return "without end" if math.isinf(width) else str(width)


class Results(View[Vehicles]):
    title = f"The results of one hit, by {GAP}"
    note = f"These chances are exact. {WIDTH}: the green bar marks them."
    chances = RESULTS
    size = (11, 5)
    widths: dict[str, Contested]

    @classmethod
    def work_out(cls, scenario: Vehicles, lab: Lab) -> Self:
        if why_not := why_no_results(scenario):
            raise BadInput(why_not)
        widths = {name: contested(scenario, name) for name in compared(scenario)}
        shared = differences(scenario, widths)
        frame = results_table(scenario, widths, shared if len(shared) <= MOST_POINTS else None).frame
        most = max(width for _, width in widths.values())
        widest = [name for name, (_, width) in widths.items() if width == most]
        verdict = f"Tables {listed(widest)} are" if widest[1:] else f"Table {widest[0]} is"
        told = listed(f"{_in_words(width)} for {name}" for name, (_, width) in widths.items())
        findings = [f"{verdict} the least all-or-nothing: the width is {told}.", f"{WIDTH}."]
        if level := rows_of(frame, armor_less_power=0):
            told = listed(f"{percent(row['explosion'])} with {row['table']}" for row in level)
            findings.append(
                f"At equal armour and power, the chance that a hit explodes the vehicle is {told}."
            )
        return cls(frame, findings, widths=widths)

    def tabulate(self) -> pd.DataFrame:
        values = self.frame["armor_less_power"]
        rows = self.frame[values.isin(views.some_of(values, MOST_ROWS, 0))]
        ends = rows.melt(["table", "armor_less_power"], ["explosion", "glance"], "result", "chance")
        across, cells = ends["table"].map(short) + ": " + ends["result"], map(percent, ends["chance"])
        return views.side_by_side(GAP, ends["armor_less_power"], across, cells).sort_values(GAP)

    def draw(self, ax: Axes) -> None:
        tables = self.frame.groupby("table", sort=False)
        row = views.panels(ax, len(tables), len(tables))
        for panel, (table, rows) in zip(row, tables, strict=True):
            values, below = rows["armor_less_power"], 0 * rows["glance"]
            edges = [*(values - 0.5), values.iloc[-1] + 0.5]
            for result in reversed(RESULTS):
                above, name = below + rows[result], result.replace("_", " ")
                panel.stairs(above, edges, baseline=below, fill=True, color=COLOURS[result], label=name)
                below = above
            inside, width = self.widths[str(table)]
            panel.bar(inside, 0.025, 1, 1.02, color=views.GREEN, edgecolor=views.GREEN)
            xlabel = GAP
            for level in rows_of(rows, armor_less_power=0):
                panel.vlines(0, 0, 1, "white", ":", linewidth=1)
                panel.plot(0, level["explosion"], "o", color="white", mec="black", clip_on=False, zorder=4)
                xlabel += f"\nat 0 it explodes {percent(level['explosion'])} of the time"
            panel.set(xlim=(edges[0], edges[-1]), ylim=(0, 1.06), xlabel=xlabel)
            panel.set_title(with_width(str(table), width))
            panel.locator_params(axis="x", integer=True)
            views.as_percent(panel.yaxis)
        row[0].set_ylabel("chance of the result")
        row[-1].legend(loc="center left", bbox_to_anchor=(1, 0.5), reverse=True)
