"""Red's win rate as every red unit takes each morale score, against blue as it is."""

from itertools import pairwise
from typing import Self

import pandas as pd

from oddsmith_sim.games.morale.forces import HIGHEST_SCORE, LOWEST_SCORE
from oddsmith_sim.games.morale.scenario import Morale

from ... import views
from ...views import Axes, Lab, Row, View, rows_of
from .routs import our_rules

SCORES = range(LOWEST_SCORE, HIGHEST_SCORE + 1)
LINES = {
    True: ("with contagion", views.VERMILION, "o", "-"),
    False: ("without contagion", views.BLUE, "s", "--"),
}


class TippingPoint(View[Morale]):
    title = "How red's morale decides the battle, with and without contagion"
    xlabel = "the morale score of every red unit"
    ylabel = "red's chance to win"
    note = f"Contagion is a failure's effect on nearby friends. {views.BANDS}"
    tips: dict[str, list[float]]
    """For each line that is proven to rise through a half: at what score, and its interval."""
    widest: int = 0
    """The score at which the lines are proven to be furthest apart, if any."""

    @classmethod
    def work_out(cls, scenario: Morale, lab: Lab) -> Self:
        path = "red.units.*.morale"
        variants = {(on, n): scenario.set({"contagion": on, path: n}) for on in LINES for n in SCORES}
        frame = lab.estimate(variants, "red_wins", ["contagion", "morale"])
        lines = {name: rows_of(frame, contagion=on) for on, (name, *_) in LINES.items()}
        tips = {name: tip for name, rows in lines.items() if (tip := _tip(rows))}
        effect, widest = "These battles do not prove that contagion changes red's chance, at any score.", 0
        if apart := [(on, off) for on, off in zip(*lines.values(), strict=True) if on.lean(off)]:
            on, off = max(apart, key=lambda pair: abs(pair[0]["mean"] - pair[1]["mean"]))
            verb, widest = "helps" if on.lean(off) > 0 else "hurts", on["morale"]
            effect = f"Contagion {verb} red at a score of {widest}: it wins {on} with it, and {off} without."
        return cls(
            frame,
            [
                *(views.sentence(f"{name}, {_told(rows, tips.get(name))}") for name, rows in lines.items()),
                effect,
            ],
            tips=tips,
            widest=widest,
            ours=our_rules(scenario),
        )

    def tabulate(self) -> pd.DataFrame:
        across = (f"red wins {LINES[on][0]}" for on in self.frame["contagion"])
        return views.side_by_side("red's morale", self.frame["morale"], across, views.in_cells(self.frame))

    def draw(self, ax: Axes) -> None:
        for on, (label, colour, marker, dashes) in LINES.items():
            if label in self.tips:
                tip = dict(zip(views.ESTIMATE, self.tips[label], strict=True))
                ax.vlines(tip["mean"], 0, 0.5, colour, linestyle=":")
                ax.fill_betweenx([0, 0.5], tip["low"], tip["high"], color=colour, alpha=0.15, linewidth=0)
                label += f":\nwins half at {Row(tip)}"
            rows = self.frame[self.frame["contagion"] == on]
            views.curve(
                ax, rows, "morale", colour, marker=marker, linestyle=dashes, markersize=4, label=label
            )
        views.call_out(ax, self.frame[self.frame["morale"] == self.widest], "morale")
        ax.axhline(0.5, color=views.GREY, linewidth=0.8)
        views.chance_axes(ax)
        ax.set_xticks(SCORES)
        ax.legend()


def _even_at(rows: list[Row], rate: str) -> float | None:
    """The morale at which a win rate first rises through a half, read between two scores."""
    for below, above in pairwise(rows):
        if below[rate] < 0.5 <= above[rate] and not (below.capped or above.capped):
            return float(below["morale"] + (0.5 - below[rate]) / (above[rate] - below[rate]))
    return None


def _tip(rows: list[Row]) -> list[float] | None:
    """None unless red surely wins under half at one score, and over half at a higher one."""
    sides = [row.lean(0.5) for row in rows]
    tip = [at for rate in ("mean", "high", "low") if (at := _even_at(rows, rate)) is not None]
    is_proven = -1 in sides and 1 in sides[sides.index(-1) :]
    return tip if is_proven and len(tip) == 3 and tip[1] <= tip[0] <= tip[2] else None


def _told(rows: list[Row], tip: list[float] | None) -> str:
    if tip:
        score = Row(zip(views.ESTIMATE, tip, strict=True))
        return f"red needs a morale score of {score} to win half its battles"
    first, *_, last = rows
    return (
        f"no tipping point is proven: red wins {first} of battles at a morale score of {first['morale']}, "
        f"and {last} at {last['morale']}"
    )
