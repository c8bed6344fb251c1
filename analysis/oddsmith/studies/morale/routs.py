"""A rout is the loser's worst turn. It starts with what made its first unit give way in that turn."""

from typing import Any, Self

import pandas as pd

from oddsmith_sim.games.morale.scenario import Morale

from ... import views
from ...views import Axes, Lab, Row, View, row_of, rows_of
from .cascade import CAUSES, OURS

STARTS = {cause: words for cause, words in CAUSES.items() if cause != "run_through"}
STARTS["none"] = "no rout: no unit gave way"


def our_rules(scenario: Morale) -> str:
    spent = f"an attacker at a morale of {scenario.assumed.spent_at} or less is spent, and runs with no check"
    return f"the field, the blows, and that {spent}"


class Routs(View[Morale]):
    title = "What starts the loser's rout"
    xlabel = measure = "share of lost battles"
    size = (8, 5.2)

    @classmethod
    def work_out(cls, scenario: Morale, lab: Lab) -> Self:
        ours = "the check at half strength, " * scenario.assumed.check_at_half + our_rules(scenario)
        # Detail has columns for each unit, so a large army gets fewer battles, to bound the memory.
        units = len(scenario.red.units) + len(scenario.blue.units)
        battles = lab.simulate(scenario, detail=True, most=10_000_000 // units)
        lost = battles[battles["rout_check"] != "no_loser"]
        if lost.empty:
            kinds = {"check": str, "ours": bool} | dict.fromkeys(views.ESTIMATE, float)
            nothing = f"None of {len(battles):,} battles had a loser, so there is no rout to trace"
            return cls(
                pd.DataFrame(columns=list(kinds)).astype(kinds), [f"{nothing}."], title=nothing, ours=ours
            )
        causes = lost["rout_check"].mask(lost["rout_spent"], "spent")
        known = [each for each in STARTS if each != "power" or scenario.powers]
        frame = lab.summarize(
            lost, {(each, each in OURS): causes == each for each in known}, ["check", "ours"]
        )
        frame = frame.sort_values("mean", ascending=False, kind="stable", ignore_index=True)
        spent, ran = (
            lost[f"blue_{column}"].where(lost["red_wins"], lost[f"red_{column}"])
            for column in ("ran_spent", "gave_way")
        )
        shares = {"ours": causes.isin(OURS), "spent": (spent / ran)[ran > 0]}
        of_ours, *of_units = rows_of(lab.summarize(lost, shares, bounds=(0, 1)))
        told = [
            f"Being spent is the first reason for {row} of the loser's units that give way."
            for row in of_units
        ]
        title = f"What starts the loser's rout, in {len(lost):,} lost battles"
        note = f"A rout is the loser's worst turn for units giving way. {views.WHISKERS}"
        return cls(frame, _findings(frame, of_ours, told), title=title, note=note, ours=ours)

    def tabulate(self) -> pd.DataFrame:
        rows = self.frame.assign(check=self.frame["check"].map(STARTS)).drop(columns="ours")
        return rows.rename(columns={"check": "the rout starts with"})

    def draw(self, ax: Axes) -> None:
        from matplotlib.patches import Patch

        frame, games, ours = self.frame[self.frame["mean"] > 0], views.BLUE, views.VERMILION
        labels = [STARTS[cause] for cause in frame["check"]]
        others = {"none": views.GREY, "power": views.GREEN}
        colours = [ours if cause in OURS else others.get(cause, games) for cause in frame["check"]]
        ax.barh(labels, frame["mean"], color=colours)
        keys = [
            Patch(color=games, label="the game's checks"),
            Patch(color=ours, label="rules that we assumed"),
        ]
        ax.legend(handles=keys, loc="lower right")
        ax.hlines(labels, frame["low"], frame["high"], "0.1")
        for label, row in zip(labels, rows_of(frame), strict=True):
            at: Any = row["high"], label
            ax.annotate(views.figure_of(row), at, (4, 0), textcoords="offset points", va="center")
        ax.invert_yaxis()
        ax.margins(x=0.1)
        views.as_percent(ax.xaxis)


def _findings(frame: pd.DataFrame, of_ours: Row, of_units: list[str]) -> list[str]:
    causes = {STARTS[row["check"]]: row for row in rows_of(frame) if row["check"] != "none"}
    if not any(row["mean"] for row in causes.values()):
        return ["No unit of the loser gave way in any of these battles."]
    nobody = row_of(frame, check="none")
    return [
        views.foremost(causes, "most often starts the loser's rout", of="lost battles"),
        f"Two rules that we assumed, being spent and checking at half strength, start {of_ours} of them.",
        *of_units,
        *[f"In {nobody} of lost battles, no unit of the loser gave way."] * bool(nobody["mean"]),
    ]
