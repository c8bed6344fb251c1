"""What each spell, as red's only one, adds to its chance of winning for a point that a figure spends."""

import math
from dataclasses import dataclass
from typing import Self

import pandas as pd

from oddsmith_sim.games.runequest import families
from oddsmith_sim.games.runequest.scenario import RuneQuest

from ... import views
from ...views import Axes, Evidence, Lab, Row, View, listed, rows_of
from .points import RED_WINS

SPELL_POINTS = 2
"""The least at which every variable spell does something."""

IDLE = (views.UNSEEN, views.UNCHANGED)

Ends = tuple[float, float]


class Spells(View[RuneQuest]):
    title = "What each spell gives for a magic point"
    ours = "the order of a round, when a figure casts, and that every attack spell must overcome POW"
    xlabel = f"added to {RED_WINS} for each magic point that a figure spends\n(percentage points)"
    measure = "added for each magic point"
    chances = ("gain",)
    size = (8, 6.2)

    @classmethod
    def work_out(cls, scenario: RuneQuest, lab: Lab) -> Self:
        options, figures = dict(families.spells(scenario, "red", (SPELL_POINTS,))), scenario.red.figures
        base = scenario.set(options.pop("no spell"))
        variants = {name.replace("_", " "): base.set(changes) for name, changes in options.items()}
        found = lab.difference(base, variants, ["red_wins", "red_magic_spent"], "spell")
        frame, paid = (
            rows.drop(columns="metric").reset_index(drop=True)
            for _, rows in found.groupby("metric", sort=False)
        )
        pairs = zip(frame["evidence"], paid["evidence"], strict=True)
        frame["evidence"] = pd.Series([PerPoint(gain.lab, gain.found, each, figures) for gain, each in pairs])
        spent = paid[views.ESTIMATE] / figures
        frame.insert(1, "gain", frame["mean"])
        frame.insert(2, "points_spent", spent["mean"])
        # A ratio's interval runs between the worst pairings of its two parts' ends.
        least = spent["low"].where(spent["low"] > 0)
        frame["low"] /= spent["high"].where(frame["low"] > 0, least)
        frame["high"] /= spent["high"].where(frame["high"] < 0, least)
        frame["mean"] /= spent["mean"].where(least.notna())
        frame = frame.sort_values("mean", ascending=False, kind="stable", ignore_index=True)
        findings = _findings(rows_of(frame))
        if idle := [row["spell"] for row in rows_of(frame) if row.evidence.verdict() in IDLE]:
            findings.append(f"No change was seen with {listed(map(_name, idle), last='or')}.")
        left_out = [text for text in findings[1:] if text.startswith(("No change", "Too few"))]
        return cls(frame, findings, note=" ".join([views.WHISKERS, *left_out]))

    def _telling(self) -> pd.DataFrame:
        return self.frame[self.frame["mean"].notna() & ~self.frame["verdict"].isin(IDLE)]

    def tabulate(self) -> pd.DataFrame:
        rows = self._telling().round({"points_spent": 1})
        rows["gain"] = rows["gain"].map(lambda gain: f"{100 * gain:+z.1f} points")
        return rows.rename(columns={"gain": f"added to {RED_WINS}", "points_spent": "magic points spent"})

    def draw(self, ax: Axes) -> None:
        if len(drawn := self._telling()):
            views.change_bars(ax, drawn, drawn["spell"], points=True, up=views.VERMILION, down=views.BLUE)
        else:
            ax.set_yticks([])


def _name(spell: str) -> str:
    """Without its points."""
    return spell.rstrip(" 0123456789")


def _findings(rows: list[Row]) -> list[str]:
    named = {row["spell"]: row for row in rows if math.isfinite(row["mean"] + row["low"] + row["high"])}
    if all(row.capped for row in rows):
        return ["Too many fights timed out to tell what any spell gives for a magic point."]
    if not named:
        return ["Red spends too few magic points in these fights to tell what any spell gives for one."]
    findings = [views.greatest_change(named, "spell", RED_WINS)]
    findings[0] = f"For each magic point spent, {findings[0][0].lower()}{findings[0][1:]}"
    if harmful := [f"{name} at {row}" for name, row in named.items() if row.lean() < 0]:
        findings.append(f"Red is better off with no spell than with {listed(harmful, last='or')}.")
    if unpriced := [
        row["spell"] for row in rows if row["spell"] not in named and row.evidence.verdict() not in IDLE
    ]:
        findings.append(f"Too few points are spent to tell for {listed(unpriced)}.")
    return findings


def _times(one: Ends, other: Ends) -> Ends:
    """A product runs between the worst pairings of its two parts' ends."""
    products = [0.0 if 0 in (a, b) else a * b for a in one for b in other]
    return min(products), max(products)


@dataclass(frozen=True, eq=False)
class PerPoint(Evidence):
    """What the trials prove of a gain, divided by the points that one figure spends."""

    spent: Evidence
    figures: int

    def _per(self) -> Ends:
        low, high = (self.figures / end if end > 0 else math.inf for end in reversed(self.spent.sure()))
        return low if math.isfinite(low) else 0.0, high

    def sure(self, other: Evidence | None = None) -> Ends:
        if other is None:
            return _times(super().sure(), self._per())
        assert isinstance(other, PerPoint)
        # a/s - b/t = (a - b)/s + b(1/s - 1/t), in which a - b has the benefit of the shared dice.
        (low, high), (least, most) = self._per(), other._per()
        paired = _times(super().sure(other), (low, high))
        rest = _times(Evidence.sure(other), (low - most, high - least))
        (low, high), (least, most) = self.sure(), other.sure()
        return max(paired[0] + rest[0], low - most), min(paired[1] + rest[1], high - least)

    def likely(self, other: Evidence) -> Ends:
        """No narrower than `sure`, since the two parts' 95% intervals would not hold together."""
        return self.sure(other)
