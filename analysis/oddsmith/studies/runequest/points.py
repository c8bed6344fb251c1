"""What one point of a factor is worth, and how many points make a fight hopeless."""

from collections.abc import Iterator
from typing import Any, Self

import pandas as pd

from oddsmith_sim.engine import BadInput, Changes
from oddsmith_sim.games.runequest.scenario import RuneQuest
from oddsmith_sim.games.runequest.units import Armor, Sheet

from ... import views
from ...views import Axes, Lab, Row, View, listed, row_of, rows_of, sentence

HOPELESS = 0.05
"""A fight is hopeless for a side that wins less often than this."""
WIDEST_GAP = 30
RED_WINS = "red's chance to win"
DOUBTS = {
    views.UNSEEN: "no change was seen with {}",
    views.UNCHANGED: "no change was seen with {}",
    views.TIMED_OUT: "too many fights timed out to tell for {}",
}


def _sheets(scenario: RuneQuest, side: str) -> Iterator[tuple[str, Sheet]]:
    unit = scenario.units()[side]
    yield side, unit
    for keys, leader in unit.leaders().items():
        yield ".".join((side, *keys)), unit.sheet_of(leader)


def _raised(scenario: RuneQuest, side: str, stat: str, points: int) -> Changes:
    """What gives every figure of a side more points of a factor, through one stat."""
    factors = scenario.factors
    changes: dict[str, Any] = {}
    for path, sheet in _sheets(scenario, side):
        if stat == "skill":
            changes[f"{path}.skill"] = sheet.skill + points * factors.skill_divisor
        elif stat == "guard":
            key = "parry" if sheet.dodge is None else "dodge"
            changes[f"{path}.{key}"] = getattr(sheet, key) + points * factors.skill_divisor
        elif stat == "armor":
            armor = sheet.armor
            value = (
                sum(armor.fields().values()) // factors.armor_divisor if isinstance(armor, Armor) else armor
            )
            changes[f"{path}.armor"] = value + points
        elif stat == "weapon":  # as a bonus, so that it stays the same weapon to throw away
            changes[f"{path}.strength_bonus"] = f"{sheet.strength_bonus}+{points * factors.damage_divisor}"
        else:
            changes[f"{path}.{stat}"] = getattr(sheet, stat) + points
    return changes


def _within_limits(scenario: RuneQuest, changes: Changes) -> RuneQuest | None:
    """None if a stat would pass its limit: that point of the chart is then left out."""
    try:
        return scenario.set(changes)
    except BadInput:
        return None


class Worth(View[RuneQuest]):
    title = "What a point of skill, armour or weapon is worth"
    ours = "the order of a round, and what a failed morale check costs"
    xlabel = f"added to {RED_WINS} (percentage points)"
    measure = f"added to {RED_WINS}"
    note = views.WHISKERS
    size = (8, 4.4)

    @classmethod
    def work_out(cls, scenario: RuneQuest, lab: Lab) -> Self:
        step, guard = scenario.factors.skill_divisor, "parry" if scenario.red.dodge is None else "dodge"
        stats = {
            f"skill +{step}%": "skill",
            f"{guard} +{step}%": "guard",
            "weapon value +1": "weapon",
            "armour value +1": "armor",
            "morale +1": "other_morale",
        }
        options = {name: _raised(scenario, "red", stat, 1) for name, stat in stats.items()}
        if scenario.red.figures > 1:
            options["one more figure"] = {"red.figures": scenario.red.figures + 1}
        variants = {
            name: found for name, each in options.items() if (found := _within_limits(scenario, each))
        }
        if not variants:
            raise BadInput("every stat of red is at its limit, so none can gain a point. Lower one.")
        frame = lab.difference(scenario, variants, "red_wins", "change")
        frame = frame.sort_values("mean", ascending=False, kind="stable", ignore_index=True)
        findings = _worth_findings({row["change"]: row for row in rows_of(frame)})
        return cls(frame, findings, title=f"What one point of each factor adds to {RED_WINS}")

    def tabulate(self) -> pd.DataFrame:
        return self.frame.rename(columns={"change": "if red gains"})

    def draw(self, ax: Axes) -> None:
        views.change_bars(
            ax, self.frame, self.frame["change"], points=True, up=views.VERMILION, down=views.BLUE
        )


def _worth_findings(named: dict[str, Row]) -> list[str]:
    first = views.greatest_change(named, "gain of one point", RED_WINS)
    others = {name: row for name, row in named.items() if name not in first.lower()}
    unclear: dict[str, list[str]] = {}
    for name, row in others.items():
        if not row.lean():
            unclear.setdefault(DOUBTS.get(row.evidence.verdict(), "no change is proven for {}"), []).append(
                name
            )
    clear = listed(f"{name} is worth {row}" for name, row in others.items() if row.lean())
    doubts = "; ".join(doubt.format(listed(names, last="or")) for doubt, names in unclear.items())
    return [first, *(sentence(text) for text in (clear, doubts) if text)]


class Gap(View[RuneQuest]):
    title = "How far ahead blue must be to make the fight hopeless"
    ours = "that no roll hits or misses automatically"
    xlabel = "points that every blue figure gains"
    ylabel = measure = RED_WINS

    @classmethod
    def work_out(cls, scenario: RuneQuest, lab: Lab) -> Self:
        guard = "parry" if scenario.blue.dodge is None else "dodge"
        leads = {
            f"skill and {guard}": ["skill", "guard"],
            "skill": ["skill"],
            "weapon": ["weapon"],
            "armour": ["armor"],
        }
        parts = []
        for lead, stats in leads.items():
            for points in range(WIDEST_GAP + 1):
                changes = {k: v for stat in stats for k, v in _raised(scenario, "blue", stat, points).items()}
                if (variant := _within_limits(scenario, changes if points else {})) is None:
                    break
                parts.append(lab.estimate({(lead, points): variant}, "red_wins", ["lead", "points"]))
                row = row_of(parts[-1])
                if row["high"] < HOPELESS / 2 or (points and row.capped):  # well past what needs proving
                    break
        frame = pd.concat(parts, ignore_index=True)
        frame["hopeless"] = [row.lean(HOPELESS) < 0 for row in rows_of(frame)]
        note = f"A point of skill or {guard} is {scenario.factors.skill_divisor}%. {views.BANDS}"
        return cls(frame, _gap_findings(frame), note=note)

    def tabulate(self) -> pd.DataFrame:
        start = self.frame.head(1).assign(lead="nothing")
        rows = start if start["hopeless"].all() else pd.concat([start, *_ends(self.frame)])
        return rows.rename(columns={"lead": "blue gains in"})

    def draw(self, ax: Axes) -> None:
        colours = views.BLUE, views.GREEN, views.ORANGE, views.PURPLE
        styles = zip(colours, "osx^", ("-", "-", "--", ":"), strict=True)
        for (lead, rows), (colour, marker, dashes) in zip(
            self.frame.groupby("lead", sort=False), styles, strict=False
        ):
            views.curve(ax, rows, "points", colour, marker=marker, linestyle=dashes, label=lead)
        first = _ends(self.frame)[0]
        ax.plot(
            first["points"],
            first["mean"],
            "o",
            color="black",
            fillstyle="none",
            ms=11,
            clip_on=False,
            label="surely hopeless from here",
        )
        ax.axhspan(0, HOPELESS, color=views.GREY, alpha=0.2, lw=0, label=f"hopeless: under {HOPELESS:.0%}")
        ax.set(ylim=(0, None), xlim=(-0.3, max(1, self.frame["points"].max()) + 0.3))
        ax.locator_params(axis="x", integer=True)
        views.as_percent(ax.yaxis)
        ax.grid(axis="y")
        ax.legend(title="blue gains in", alignment="left")


def _ends(frame: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each lead's first hopeless row; and the last rows of those that have none."""
    first = frame[frame["hopeless"]].drop_duplicates("lead")
    return first, frame[~frame["lead"].isin(first["lead"])].drop_duplicates("lead", keep="last")


def _gap_findings(frame: pd.DataFrame) -> list[str]:
    start, under = rows_of(frame)[0], f"under {HOPELESS:.0%}"
    if start["hopeless"]:
        return [f"The fight is hopeless before blue gains a point: red wins {start}, which is {under}."]
    first, last = _ends(frame)

    def gain(row: Row) -> str:
        return f"{views.counted(row['points'], 'point')} of {row['lead']}"

    enough = ", or ".join(map(gain, rows_of(first)))
    too_few = listed(f"{row} against {gain(row)}" for row in rows_of(last))
    now = f"As the fight stands, red wins {start}."
    if not enough:
        return [f"No gain by blue is proven to make the fight hopeless: red still wins {too_few}.", now]
    return [
        f"The fight is surely hopeless once blue gains {enough}. Red then wins {under} of fights.",
        now,
        *[f"It is not proven hopeless where red wins {too_few}."] * bool(too_few),
    ]
