"""The exact odds of the two tables. How long does a hero last, and does any regiment ever become elite?"""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from typing import Self

import pandas as pd

from oddsmith_sim.engine import odds, read, write_runs
from oddsmith_sim.games.veterans import VETERANS
from oddsmith_sim.games.veterans.scenario import ELITE_RESULTS, Veterans

from .. import views
from ..views import Axes, ExactTable, Lab, Study, View, counted, exact_table, row_of, rows_of, sentence

HORIZON = 40
"""A shorter career is followed for this many battles, so that the end of most heroes is seen."""
POINTS = 40
MODELS = 200_000_000
"""A view plays at most about this many models' battles, so that one of a great regiment is still quick."""


def tables(scenario: Veterans) -> dict[str, ExactTable]:
    return {"injuries": _injuries(scenario), "veteran_table": _veteran_table(scenario)}


def _injuries(scenario: Veterans) -> ExactTable:
    table, shares = scenario.injuries, odds(scenario.injuries.die)
    rolls: dict[str, list[int]] = defaultdict(list)
    for total in shares:
        injury = read(table, total)
        rolls[scenario.rulings.roll_72 if injury == "roll_72" else injury].append(total)
    kept = 1 - sum(shares[total] for total in rolls.pop("reroll", []))
    effects = _effects(scenario)
    rows = [
        (injury, write_runs(totals), float(sum(shares[total] for total in totals) / kept), effects[injury])
        for injury, totals in rolls.items()
    ]
    title = f"What becomes of a hero that fell, on {table.die}"
    return exact_table(title, rows, ["injury", "rolls", "chance", "effect"], chances=["chance"])


def _effects(scenario: Veterans) -> dict[str, str]:
    effects = {injury: str(effect) for injury, effect in scenario.injury_effects.fields().items()}
    return effects | {
        "recovery": "none",
        "eye": f"{effects['eye']}; death once {scenario.eyes} are lost",
        "ear": f"{effects['ear']}, once {scenario.ears} are lost",
        "face": "causes fear",
        "serious_leg": f"{effects['serious_leg']}; only light if it has over {scenario.legs_needed} legs",
        "dead": "death",
    }


def _veteran_table(scenario: Veterans) -> ExactTable:
    table, up_to = scenario.veteran_table, scenario.assumed.standards_up_to
    results = list(table.spans())
    # From this many standards on, every roll is on the table's last row.
    enough = max(0, table.rolls()[-1] - 1 - table.die.least)
    rows = []
    for standards in range(enough + 1):
        chances = dict.fromkeys(results, Fraction(0))
        for total, share in odds(table.die).items():
            chances[read(table, total + standards)] += share
        fewer = up_to[min(standards, len(up_to)) - 1] if standards else 0.0
        at_most = up_to[standards] if standards < min(enough, len(up_to)) else 1.0
        rows.append((standards, at_most - fewer, *map(float, chances.values())))
    title = f"The veteran roll of {table.die} + standards captured; the last row is that many or more"
    headings = {"standards": "standards captured", "how_often": "share of battles", "reroll": "a re-roll"}
    headings |= {name: name.replace("_", " +") for name in results if name.startswith("elite_")}
    columns = ["standards", "how_often", *results]
    return exact_table(title, rows, columns, chances=columns[1:], headings=headings)


def _careers(scenario: Veterans, lab: Lab) -> pd.DataFrame:
    most = MODELS // (scenario.battles * max(scenario.models, 20))
    return lab.simulate(scenario, most=max(100, most))


class Survival(View[Veterans]):
    title = "How long a hero lasts"
    xlabel = "battles"
    ylabel = measure = "heroes still alive"
    note = views.BANDS
    battles: int
    """The scenario's own."""
    quoted: Sequence[int] = ()
    """The battles that the findings name."""

    @classmethod
    def work_out(cls, scenario: Veterans, lab: Lab) -> Self:
        own, last = scenario.battles, max(scenario.battles, HORIZON)
        # The size of the regiment has no bearing on its hero, so one model stands for it.
        careers = _careers(scenario.set({"battles": last, "models": 1}), lab)
        survived = careers["hero_battles"] - ~careers["hero_alive"]
        battles = sorted({*range(1, last, last // POINTS), own, last})
        frame = lab.summarize(careers, {n: survived >= n for n in battles}, "battles")
        rows = rows_of(frame)
        lived = [row["battles"] for row in rows if row.lean(0.5) > 0][-1:]
        died = [row["battles"] for row in rows if row.lean(0.5) < 0][:1]
        most = [f"most heroes live through {counted(count, 'battle')}" for count in lived]
        most += [f"most {'heroes ' * (not lived)}are dead after {counted(count, 'battle')}" for count in died]
        findings = [sentence(", but ".join(most))] if most else []
        findings.append(
            f"After this scenario's {counted(own, 'battle')}, {row_of(frame, battles=own)} are alive."
        )
        if last > own:
            findings.append(f"After {last} battles, {rows[-1]} are still alive.")
        return cls(
            frame,
            findings,
            battles=own,
            quoted=sorted({*lived, *died, own, last}),
            ours=f"that a hero falls in {100 * scenario.assumed.hero_falls:.3g}% of battles, and its profile",
        )

    def tabulate(self) -> pd.DataFrame:
        battles = self.frame["battles"]
        rows = self.frame[battles.isin(views.some_of(battles, 8, *self.quoted))]
        return rows.rename(columns={"battles": "after battle"})

    def draw(self, ax: Axes) -> None:
        ax.axhline(0.5, color=views.GREY, linewidth=0.8)
        views.curve(ax, self.frame, "battles")
        views.chance_axes(ax)
        views.call_out(ax, self.frame[self.frame["battles"].isin(self.quoted)], "battles")
        ax.axvline(self.battles, color=views.GREY, linestyle=":", label="this scenario's length")
        ax.legend()
        ax.set_xlim(0, 1.1 * self.frame["battles"].max())


def _or_better(level: int) -> str:
    return f"+{level} or better" if level < len(ELITE_RESULTS) else f"+{level}"


class Elites(View[Veterans]):
    title = "Regiments that become elite, and those that stay so"
    xlabel = "elite level"
    ylabel = "share of regiments"
    note = views.WHISKERS

    @classmethod
    def work_out(cls, scenario: Veterans, lab: Lab) -> Self:
        top, assumed, careers = len(ELITE_RESULTS), scenario.assumed, _careers(scenario, lab)
        levels = range(min(scenario.base_elite + 1, top), top + 1)
        columns = {"at some time": "best_elite_level", "at the end": "elite_level"}
        reached = {(when, level): careers[columns[when]] >= level for when in columns for level in levels}
        frame = lab.summarize(careers, reached, ["when", "level"])
        ever, still = (rows_of(frame, when=when) for when in columns)
        do, never = (f"most regiments {verb} elite level +{levels[0]}" for verb in ("reach", "never reach"))
        findings = [
            f"{views.whether(ever[0], do, never, 0.5)} in {counted(scenario.battles, 'battle')}: {ever[0]} "
            f"get that far, and {still[0]} still hold it at the end.",
            f"The top level, +{top}, is reached by {ever[-1]}, and held at the end by {still[-1]}.",
        ]
        return cls(
            frame,
            findings[: len(levels)],
            title=f"Regiments that become elite by battle {scenario.battles}, and those that stay so",
            ours=f"that a regiment breaks in {100 * assumed.break_chance:.3g}% of battles, its losses, "
            f"and the standards that it takes ({assumed.standards:g} a battle)",
        )

    def tabulate(self) -> pd.DataFrame:
        levels, when = map(_or_better, self.frame["level"]), "regiments " + self.frame["when"]
        return views.side_by_side("elite level", levels, when, views.in_cells(self.frame))

    def draw(self, ax: Axes) -> None:
        for shift, (when, rows) in zip((-0.2, 0.2), self.frame.groupby("when", sort=False), strict=False):
            errors = rows["mean"] - rows["low"], rows["high"] - rows["mean"]
            bars = ax.bar(rows["level"] + shift, rows["mean"], 0.38, yerr=errors, capsize=3, label=when)
            ax.bar_label(bars, list(map(views.figure_of, rows_of(rows))), padding=2)
        levels = self.frame["level"].unique()
        ax.set_xticks(levels, list(map(_or_better, levels)))
        views.as_percent(ax.yaxis)
        ax.margins(y=0.1)
        ax.legend()


STUDY = Study(VETERANS, tables, {"survival": Survival, "elites": Elites})
