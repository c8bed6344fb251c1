"""The exact chance that a first shot of sniper, flame or gas kills, with the weapon's recoil and acid."""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import Self

import pandas as pd

from oddsmith_sim.engine import BadInput, outcomes
from oddsmith_sim.games.fists_of_dice import handful, why_inexact
from oddsmith_sim.games.vehicles.rules import corrode, hits, snipe, sniper_roll
from oddsmith_sim.games.vehicles.scenario import Vehicles
from oddsmith_sim.games.vehicles.state import set_up

from ...views import (
    Axes,
    ExactTable,
    Lab,
    View,
    as_percent,
    exact_table,
    percent,
    row_of,
    rows_of,
    side_by_side,
    some_of,
)
from .shots import heat_map

PRINTED_AIMS = (1, 4, 7, 10, 13, 16, 19)


def why_no_sniper(scenario: Vehicles) -> str:
    advice = (
        "`oddsmith sweep` estimates the chance, with --set weapon.kind=sniper --vary vehicle.armor "
        "--metric first_result=headshot."
    )
    formulas = ["sniper_roll", *["hit_roll"] * (scenario.rulings.sniper_rolls == "twice")]
    return why_inexact(scenario, formulas, advice)


def _headshots(scenario: Vehicles, aims: Iterable[int]) -> ExactTable:
    weapon, twice = scenario.weapon, scenario.rulings.sniper_rolls == "twice"
    acid, most = weapon.acidic, scenario.headshot_dice.most
    fight = replace(set_up(scenario), dice=handful(scenario.headshot_dice), plain_dice=False)
    armors = sorted({0, *range(acid, acid + most + 1), scenario.vehicle.armor})
    met = {armor: corrode(replace(fight, armor=armor), True) for armor in armors}
    rolls = outcomes(fight, lambda: sniper_roll(fight, fight.armor)).items()

    @cache
    def kills(needed: int) -> Fraction:
        return sum((each for rolled, each in rolls if snipe(fight, rolled, needed) == "headshot"), Fraction())

    rows = []
    for aim in sorted({*aims, weapon.aim}):
        fight.gun = replace(fight.gun, aim=scenario.aim(aim))
        hit = outcomes(fight, lambda: hits(fight)).get(True, 0) if twice else 1
        rows += [(armor, aim, float(hit * kills(met[armor] + fight.gun.aim))) for armor in armors]
    extras = ["recoil"] * weapon.recoil + [f"acid {acid}"] * (acid > 0) + ["a roll to hit first"] * twice
    title = "The chance that a shot of sniper, flame or gas kills one of the crew"
    title += f", with {' and '.join(extras)}" if extras else ""
    return exact_table(title, rows, ["armor", "aim", "chance"])


def sniper_table(scenario: Vehicles) -> ExactTable:
    table = _headshots(scenario, PRINTED_AIMS)
    grid = table.frame.pivot(index="armor", columns="aim", values="chance").add_prefix("aim_")
    return exact_table(
        table.title,
        grid.itertuples(),
        ["armor", *grid.columns],
        chances=grid.columns,
        headings={"armor": "armour"},
    )


class Sniper(View[Vehicles]):
    title = "The sniper's chance, by armour and aim"
    chances = ("chance",)
    size = (10, 6.2)
    own: tuple[int, int]
    """The scenario's armour and aim."""

    @classmethod
    def work_out(cls, scenario: Vehicles, lab: Lab) -> Self:
        if why_not := why_no_sniper(scenario):
            raise BadInput(why_not)
        table, armor, aim = _headshots(scenario, range(1, 21)), scenario.vehicle.armor, scenario.weapon.aim
        chance, rows = row_of(table.frame, armor=armor, aim=aim)["chance"], rows_of(table.frame, aim=aim)
        findings = [
            f"A shot kills {percent(chance)} of the time, with aim {aim} against armour {armor}.",
            *[f"Against no armour it kills {percent(rows[0]['chance'])} of the time."] * bool(armor),
            *[
                f"Armour of {row['armor']} or more stops every such shot."
                for row in rows
                if not row["chance"]
            ][:1],
        ]
        xlabel, ylabel = lab.label("vehicle.armor"), f"{lab.label('weapon.aim')} (higher is worse)"
        note = f"The chances are exact, and in per cent. The box is this scenario: {percent(chance)}."
        return cls(
            table.frame,
            findings,
            title=table.title,
            xlabel=xlabel,
            ylabel=ylabel,
            note=note,
            own=(armor, aim),
        )

    def tabulate(self) -> pd.DataFrame:
        frame, (armor, aim) = self.frame, self.own
        proof = frame.loc[(frame["aim"] == aim) & (frame["chance"] == 0), "armor"][:1]
        armors = some_of(frame["armor"], 8, armor, *proof)
        rows = frame[frame["armor"].isin(armors) & frame["aim"].isin([*PRINTED_AIMS, aim])]
        return side_by_side(
            "armour", rows["armor"], rows["aim"].map("aim {}".format), map(percent, rows["chance"])
        )

    def draw(self, ax: Axes) -> None:
        from matplotlib.colors import Normalize

        grid = self.frame.pivot(index="aim", columns="armor", values="chance")
        cells = self.frame.itertuples(index=False)
        labels = {(armor, aim): percent(chance, 0)[:-1] if chance else "" for armor, aim, chance in cells}
        image = heat_map(ax, grid, self.own, labels, 7.5, Normalize(0, 1))
        as_percent(ax.figure.colorbar(image, ax=ax, label="chance of a kill", pad=0.02).ax.yaxis)
