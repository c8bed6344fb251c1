"""One battle: a lane for each unit, a mark for each failure, and an arrow from each that caused it."""

import textwrap
from itertools import accumulate, pairwise
from typing import Any, Self

import numpy as np
import pandas as pd

from oddsmith_sim.engine import Replay
from oddsmith_sim.games.morale.scenario import Morale

from ...views import BLUE, VERMILION, Axes, Lab, Row, View, counted, rows_of
from .cascade import CAUSES, GIVING_WAY, OURS, house_rules, moments_of

SEARCHED = 1000
"""Battles among which the one with the longest chain is shown, unless the user names another."""
MOST_LABELS = 40
MOST_LANES = 28
"""With more, the marks shrink, and are too small for their letters."""
MOST_ARROWS = 600
"""Of each kind. Past this they are a blur, and slow to draw; the frame still has them all."""

COLOURS = {"red": VERMILION, "blue": BLUE}
LANES: dict[str, tuple[str, dict[str, Any]]] = {
    "steady": ("in line", {"linewidth": 3, "alpha": 0.35}),
    "broken": ("broken", {"linewidth": 3, "linestyle": (0, (0.6, 0.6)), "alpha": 0.7}),
    "retreating": ("retreating or off the field", {"linewidth": 0.8, "alpha": 0.6}),
}
MARKS = {
    "fails a check, and no more": (".", 45, ()),
    "retreats": ("o", 190, ("retreats",)),
    "breaks": ("s", 160, ("breaks",)),
    "scatters, quits or surrenders": ("D", 140, ("scatters", "quits", "surrenders")),
    "rallies": ("^", 55, ("rallies",)),
    "destroyed or gone": ("|", 90, ("destroyed", "withdrawn", "gone")),
}
LETTERS = dict(zip(CAUSES, "FAOCTRL½XSP", strict=True))
"""Why a unit gives way is a letter inside its mark, where no arrow or other name can cross it."""
GIVING_WAY_ROOM = 2.5
"""Against that of any other mark."""
BENDS = (0.15, -0.15, 0.3, -0.3, 0.45, -0.45)
CLEAR = 0.17
"""Inches between an arrow and the middle of a mark."""
ARROWS: dict[str, tuple[str, dict[str, Any]]] = {
    "run_through_by": ("runs through it", {"color": "0.05", "linewidth": 1.7}),
    "disheartened_by": ("costs it the morale to pass", {"color": "0.35", "linewidth": 1, "ls": "--"}),
}

Place = tuple[float, float]


class Timeline(View[Morale]):
    title = "One battle: how each unit's failure spreads to its friends"
    size = (12, 7.4)
    turns: int

    @classmethod
    def work_out(cls, scenario: Morale, lab: Lab) -> Self:
        chains = lab.simulate(scenario, most=SEARCHED)[["red_longest_chain", "blue_longest_chain"]].max()
        battle = lab.replay(scenario, where=f"{chains.idxmax()}>={chains.max()}")
        frame, turns = trace(scenario, battle), battle.row["turns"]
        ending = next(
            lab.label(end) for end in ("red_wins", "blue_wins", "draw", "timeout") if battle.row[end]
        )
        remarks = ["No arrow shows what a power does, or the morale that it costs."] * bool(scenario.powers)
        if rules := house_rules(scenario.house_rules_on("morale")):
            remarks.append(f"With {rules}, morale is a formula, so no failure is traced to lost morale.")
        return cls(
            frame,
            [*_findings(frame), *remarks],
            note=" ".join(
                ["Arrows lead to each unit that gives way, from the failures behind it.", *remarks]
            ),
            title=f"Battle {battle.trial}, {ending} in turn {turns}: how failure spreads from unit to unit",
            turns=turns,
        )

    def tabulate(self) -> pd.DataFrame:
        rows = [
            (row["turn"], row["unit"], row["event"], CAUSES[_cause(row)], _who(before[-1]) if before else "")
            for *before, row in _routs(self.frame)
        ]
        return pd.DataFrame(rows, columns=["turn", "unit", "gives way", "because of", "set off by"])

    def draw(self, ax: Axes) -> None:
        frame = self.frame
        units = frame.drop_duplicates(["side", "number"])
        units = units.sort_values(["side", "file", "number"], ascending=[False, True, True])
        lanes = {key: lane for lane, key in enumerate(zip(units["side"], units["number"], strict=True))}
        is_shown = frame["event"] != "takes_the_field"
        # A turn is as wide as what happens in it, so that a cascade has room.
        room = is_shown.astype(float).mask(frame["event"].isin(GIVING_WAY), GIVING_WAY_ROOM)
        room_in = room.groupby(frame["turn"]).sum()
        edges = [0, *accumulate(room_in.get(turn, 0) + 1 for turn in range(self.turns + 1))]
        frame = frame.assign(
            x=frame["turn"] + 0.5 + room.cumsum() - room / 2,
            y=[lanes[key] for key in zip(frame["side"], frame["number"], strict=True)],
            colour=frame["side"].map(COLOURS),
        )
        scale = min(1.0, MOST_LANES / max(1, len(lanes)))
        _draw_lanes(frame, edges[-1], scale, ax)
        _draw_marks(frame[is_shown], scale, ax)
        _draw_arrows(frame, scale, ax)
        if scale == 1:
            _name_causes(frame, ax)
        _draw_axes(units, edges, ax)
        ax.legend(loc="upper left", bbox_to_anchor=(1, 1), labelspacing=0.75, fontsize=9)


def trace(scenario: Morale, battle: Replay) -> pd.DataFrame:
    """A row for each failure and change of state. The last two columns list the steps that caused it."""
    steps = {moment: step for step, moment in enumerate(moments_of(scenario, battle), 1)}
    rows = [
        (
            *(step, m.turn, m.unit.side.name, m.file, m.unit.number, str(m.unit)),
            *(m.check, m.event, m.state),
            *(" ".join(str(steps[c]) for c in causes) for causes in (m.run_through_by, m.disheartened_by)),
        )
        for m, step in steps.items()
    ]
    columns = ["step", "turn", "side", "file", "number", "unit", "check", "event", "state"]
    return pd.DataFrame(rows, columns=[*columns, "run_through_by", "disheartened_by"])


def _routs(frame: pd.DataFrame) -> list[list[Row]]:
    """For each time that a unit gives way, the longest run of cause and effect that ends there. A unit
    that was run through is put down to that, whatever morale it had lost."""
    chains: dict[int, list[Row]] = {}
    for row in rows_of(frame):
        causes = (row["run_through_by"] or row["disheartened_by"]).split()
        chains[row["step"]] = [*max((chains[int(step)] for step in causes), key=len, default=[]), row]
    return [chain for chain in chains.values() if chain[-1]["event"] in GIVING_WAY]


def _cause(row: Row) -> str:
    return "run_through" if row["run_through_by"] else str(row["check"].partition(":")[0])


def _who(row: Row) -> str:
    return f"{row['unit']} in turn {row['turn']}"


def _findings(frame: pd.DataFrame) -> list[str]:
    if not (routs := _routs(frame)):
        return ["In this one battle no unit gives way."]
    caused = sum(len(chain) > 1 for chain in routs)
    forced = sum(len(chain) == 1 and _cause(chain[0]) == "power" for chain in routs)
    findings = [
        f"Failure {'spreads' if caused else 'does not spread'} in this one battle: a unit gives way "
        f"{counted(len(routs), 'time')}, {caused:,} of them because a friend failed first"
        + f" and {forced:,} because of a power" * bool(forced)
        + "."
    ]
    if len(chain := max(routs, key=len)) > 1:
        findings.append(
            f"The longest run of cause and effect has {len(chain)} failures, from {_who(chain[0])} to "
            f"{_who(chain[-1])}."
        )
    if ours := sum(_cause(chain[-1]) in OURS for chain in routs):
        findings.append(
            f"Two rules that we assumed, being spent and checking at half strength, account for {ours:,} "
            f"of the {len(routs):,}."
        )
    return findings


def _draw_lanes(frame: pd.DataFrame, end: float, scale: float, ax: Axes) -> None:
    frame = frame.assign(until=frame.groupby("y")["x"].shift(-1).fillna(end))
    for state, (label, style) in LANES.items():
        rows = frame[frame["state"].replace("off_field", "retreating") == state]
        thinned = style | {"linewidth": style["linewidth"] * scale**0.5}
        ax.hlines(rows["y"], rows["x"], rows["until"], list(rows["colour"]), **thinned)
        ax.plot([], [], color="0.3", label=label, **style)


def _draw_marks(frame: pd.DataFrame, scale: float, ax: Axes) -> None:
    named = [event for _, _, some in MARKS.values() for event in some]
    for label, (marker, size, some) in MARKS.items():
        rows = frame[frame["event"].isin(some) if some else ~frame["event"].isin(named)]
        ax.scatter(rows["x"], rows["y"], size * scale**1.5, list(rows["colour"]), marker=marker, zorder=5)
        ax.scatter([], [], min(size, 70), "0.3", marker=marker, label=label)


def _name_causes(frame: pd.DataFrame, ax: Axes) -> None:
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import TextPath

    rows, style = rows_of(frame[frame["event"].isin(GIVING_WAY)]), {"ha": "center", "va": "center_baseline"}
    for row in rows:
        ax.text(
            row["x"], row["y"], LETTERS[_cause(row)], style, color="white", size=8.5, weight="bold", zorder=6
        )
    for cause in filter({_cause(row) for row in rows}.__contains__, CAUSES):
        letter = TextPath((-0.35, -0.35), LETTERS[cause], 1, FontProperties(weight="bold"))
        ax.plot([], [], "k", marker=letter, linestyle="", markersize=8, mew=0, label=CAUSES[cause])


def _bend(start: Place, end: Place, marks: list[Place], inches: Place) -> float:
    """The least that takes an arrow clear of the other marks, so that it does not seem to stop at one."""
    first, last, *others = (
        complex(x * inches[0], y * inches[1]) for x, y in (start, end, *set(marks) - {start, end})
    )
    along = np.linspace(0, 1, 40)[:, None]

    def room(bend: float) -> float:
        path = first + (last - first) * (along - 2j * bend * along * (1 - along))
        return float(np.abs(path - np.array(others)).min(initial=CLEAR))

    return max(BENDS, key=room)


def _draw_arrows(frame: pd.DataFrame, scale: float, ax: Axes) -> None:
    """Only along those runs, so that each mark has one arrow into it at the most."""
    from matplotlib.patches import FancyArrowPatch

    places = dict(zip(frame["step"], zip(frame["x"], frame["y"], strict=True), strict=True))
    links = {row["step"]: (cause["step"], row) for chain in _routs(frame) for cause, row in pairwise(chain)}
    marks = [places[step] for step in frame.loc[frame["event"].isin(GIVING_WAY), "step"]]
    inches = 8 / (frame["x"].max() + 1), -6 / (frame["y"].max() + 1)  # of a step along each axis, roughly
    for column, (label, style) in ARROWS.items():
        pairs = [(cause, step) for step, (cause, row) in links.items() if str(cause) in row[column].split()]
        every = max(1, -(-len(pairs) // MOST_ARROWS))
        thinned = style | {"linewidth": style["linewidth"] * scale**0.4}
        for cause, step in pairs[::every]:
            bend = _bend(places[cause], places[step], marks, inches) if scale == 1 else BENDS[0]
            arrow = FancyArrowPatch(
                places[cause], places[step], arrowstyle="-|>", connectionstyle=f"arc3,rad={bend}",
                mutation_scale=11 * scale**0.4, shrinkA=5 * scale, shrinkB=7 * scale, zorder=4, **thinned,
            )  # fmt: skip
            arrow.set_in_layout(False)
            ax.add_artist(arrow)
        ax.plot([], [], label=label + (f"\n(1 in {every} drawn)" if every > 1 else ""), **style)


def _draw_axes(units: pd.DataFrame, edges: list[float], ax: Axes) -> None:
    turns = len(edges) - 1
    for turn in range(1, turns, 2):
        ax.axvspan(edges[turn], edges[turn + 1], color="0.95", zorder=0)
    ticks = {0: edges[1] / 2}
    for turn in range(1, turns):
        middle = (edges[turn] + edges[turn + 1]) / 2
        if middle - max(ticks.values()) > edges[-1] * len(str(turn)) / 70:  # room for its label
            ticks[turn] = middle
    ax.set_xticks(list(ticks.values()), [str(turn) for turn in ticks])
    names = [
        f"{textwrap.shorten(name, 30, placeholder='...')}, file {file}"
        for name, file in zip(units["unit"], units["file"], strict=True)
    ]
    every = max(1, -(-len(names) // MOST_LABELS))
    ax.set_yticks(range(0, len(names), every), names[::every], fontsize=9)
    ax.axhline((units["side"] == "red").sum() - 0.5, color="0.6", linewidth=0.8)
    ax.set(xlim=(0, edges[-1]), ylim=(len(names) - 0.3, -0.7), xlabel="turn (wider where more happens)")
    ax.tick_params(length=0)
