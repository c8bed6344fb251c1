"""The charts that show a cascade over many battles. `timeline` shows it in one."""

from itertools import pairwise
from typing import TYPE_CHECKING

from ..engine import Lab
from .exact import results_by_morale
from .families import fate_turn, forces
from .forces import HIGHEST_SCORE, LOWEST_SCORE
from .scenario import Morale
from .tables import GOOD_EVENTS

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

ESTIMATE = ["mean", "low", "high"]

# Each table's results from worst to best: reds and oranges go badly, blues go well.
_LOST, _GIVES_WAY, _BAD, _POOR = "#4A1A00", "#A33F00", "#E69F00", "#F7DFA5"
_FAIR, _GOOD, _BETTER, _BEST = "#D9D9D9", "#A9D8F3", "#3F9BD3", "#004C78"
_SHADES = {
    "first_sight": {
        "quits": _LOST, "quarrelsome": _GIVES_WAY, "hesitant": _BAD, "forlorn": _FAIR, "steady": _GOOD,
        "determined": _BETTER, "heartened": _BEST,
    },
    "advance": {"balks": _LOST, "hesitates": _BAD, "falters": _FAIR, "advances": _GOOD},
    "charge": {"balks": _LOST, "hangs_back": _BAD, "ragged": _FAIR, "charges": _GOOD, "emboldened": _BEST},
    "hold": {
        "scatters": _LOST, "retreats": _GIVES_WAY, "wavers": _BAD, "stands": _FAIR, "sets": _GOOD,
        "emboldened": _BEST,
    },
    "rear": {
        "surrenders": _LOST, "breaks": _GIVES_WAY, "retreats": _BAD, "shaken": _POOR, "stands": _GOOD,
        "enraged": _BEST,
    },
    "leader": {
        "scatters": _LOST, "breaks": _GIVES_WAY, "retreats": _BAD, "stands": _GOOD, "new_leader": _BEST,
    },
    "rally": {"scatters": _LOST, "fails": _BAD, "rallies": _GOOD, "inspired": _BEST},
}  # fmt: skip

_CAUSES = {
    "first_sight": "first sight",
    "advance": "advance",
    "charge": "charge",
    "hold": "hold, when charged",
    "rear": "rear",
    "leader": "leader",
    "half_strength": "half strength",
    "rally": "rally",
    "spent": "no check: spent from the start",
    "none": "no rout: no unit gave way",
}


def _per_cent(share: float, _: object = None) -> str:
    return f"{round(100 * share, 8):zg}%"


def tables(scenario: Morale, lab: Lab) -> "pd.DataFrame":
    import pandas as pd

    parts = [
        results_by_morale(scenario, name)
        .melt("morale", var_name="result", value_name="chance")
        .assign(table=name)
        for name in scenario.tables()
    ]
    frame = pd.concat(parts, ignore_index=True)[["table", "result", "morale", "chance"]]
    frame.attrs = {"chances": ["chance"]}
    return frame


def draw_tables(frame: "pd.DataFrame", ax: "Axes") -> None:
    ax.set_axis_off()
    for place, (name, shades) in enumerate(_SHADES.items()):
        row, column = divmod(place, 3)
        panel = ax.inset_axes((0.04 + column / 3, 0.72 - row / 3, 0.19, 0.24))
        chances = frame[frame["table"] == name].pivot(index="morale", columns="result", values="chance")
        below = 0 * chances.iloc[:, 0]
        for result, shade in shades.items():
            panel.bar(
                chances.index, chances[result], 0.92, below, color=shade, label=result.replace("_", " ")
            )
            below = below + chances[result]
        panel.set(title=name.replace("_", " "), xlabel="current morale", ylim=(0, 1))
        panel.set_xticks(chances.index[:: 2 + len(chances) // 16 * 3])
        panel.set_yticks([0, 0.5, 1], ["0%", "50%", "100%"])
        panel.margins(x=0.01)
        panel.legend(loc="center left", bbox_to_anchor=(0.99, 0.5), reverse=True, handlelength=1, fontsize=9)
    note = "The chances are exact. Reds and oranges go badly for the unit, and blues go well."
    ax.text(0.37, 0.17, note, transform=ax.transAxes, color="0.35")


def tipping_point(scenario: Morale, lab: Lab) -> "pd.DataFrame":
    """Red's win rate as every red unit takes each morale score, against blue as it is."""
    cells = [(on, morale) for on in (True, False) for morale in range(LOWEST_SCORE, HIGHEST_SCORE + 1)]
    variants = [scenario.set({"contagion": on, "red.units.*.morale": morale}) for on, morale in cells]
    frame = lab.estimate(variants, ["red_wins"])[ESTIMATE]
    frame.insert(0, "morale", [morale for _, morale in cells])
    frame.insert(0, "contagion", [on for on, _ in cells])
    frame.attrs = {"chances": ESTIMATE}
    return frame


def _even_at(curve: "pd.DataFrame", rate: str) -> float | None:
    """The morale at which a win rate first rises through a half, read between two scores."""
    for (morale, below), (_, above) in pairwise(zip(curve["morale"], curve[rate], strict=True)):
        if below < 0.5 <= above:
            return float(morale + (0.5 - below) / (above - below))
    return None


def draw_tipping_point(frame: "pd.DataFrame", ax: "Axes") -> None:
    for on, colour, style, label in ((True, "C1", "o-", "with contagion"), (False, "C0", "s--", "without")):
        curve = frame[frame["contagion"] == on]
        even, earliest, latest = (_even_at(curve, rate) for rate in ("mean", "high", "low"))
        if even is not None and earliest is not None and latest is not None:
            ax.vlines(even, 0, 0.5, colour, linestyle=":")
            label += f"\n(tips at {earliest:.2f} to {latest:.2f})"
        ax.fill_between(curve["morale"], curve["low"], curve["high"], color=colour, alpha=0.25, linewidth=0)
        ax.plot(curve["morale"], curve["mean"], style, color=colour, markersize=4, label=label)
    ax.axhline(0.5, color="0.6", linewidth=0.8)
    ax.set(xlabel="morale score of every red unit", ylabel="red wins (bands: 95% intervals)")
    ax.set(xticks=sorted(set(frame["morale"])), ylim=(-0.02, 1.02))
    ax.yaxis.set_major_formatter(_per_cent)
    ax.grid(axis="y")
    ax.legend()


def routs(scenario: Morale, lab: Lab) -> "pd.DataFrame":
    """A rout is the loser's worst turn. It starts with the check at which its first unit then gave way,
    or, if that unit was spent, with the check that last cost it morale."""
    import pandas as pd

    # Detail has columns for each unit, so a large army gets fewer battles, to bound the memory.
    units = len(scenario.red.units) + len(scenario.blue.units)
    checks = lab.simulate(scenario, detail=True, most=10_000_000 // units)["rout_check"]
    lost = checks[checks != "no_loser"]
    if lost.empty:
        frame = pd.DataFrame(
            {"check": pd.Series(dtype=str)} | {name: pd.Series(dtype=float) for name in ESTIMATE}
        )
        frame.attrs = {"title": f"None of {len(checks):,} battles had a loser, so there is no rout to trace"}
        return frame
    shares = lab.summarize(pd.DataFrame({cause: lost == cause for cause in _CAUSES}))[ESTIMATE]
    frame = shares.sort_values("mean", ascending=False, kind="stable").reset_index(names="check")
    frame.attrs = {
        "title": f"Which check starts the loser's rout, in {len(lost):,} decided battles",
        "chances": ESTIMATE,
    }
    return frame


def draw_routs(frame: "pd.DataFrame", ax: "Axes") -> None:
    labels = [_CAUSES[cause] for cause in frame["check"]]
    colours = ["0.6" if cause in ("spent", "none") else "C0" for cause in frame["check"]]
    ax.barh(labels, frame["mean"], color=colours)
    ax.hlines(labels, frame["low"], frame["high"], "0.1")
    for label, mean, high in zip(labels, frame["mean"], frame["high"], strict=True):
        ax.annotate(f"{mean:.1%}", (high, label), (4, 0), textcoords="offset points", va="center")
    ax.invert_yaxis()
    ax.margins(x=0.1)
    ax.set(
        xlabel="share of lost battles (lines: 95% intervals)",
        ylabel="check that the loser's worst turn goes back to",
    )
    ax.xaxis.set_major_formatter(_per_cent)


def swings(scenario: Morale, lab: Lab) -> "pd.DataFrame":
    """What each event, as the battle's only one, adds to the win rate of the side that it befalls.

    Some events matter only on the approach and others only in melee, so each is tried in two turns.
    """
    forced, turn = scenario.fate.force, fate_turn(scenario)
    side = forced.side if forced else "red"
    turns = [turn] if forced or 2 * turn > scenario.max_turns else [turn, 2 * turn]
    each = [force for when in turns for force in forces(side, when)]
    calm = scenario.set({"fate.every": 0, "fate.force": None})
    variants = [calm.set({"fate.force": force}) for force in each]
    frame = lab.difference(calm, variants, [f"{side}_wins"]).assign(
        turn=[force.turn for force in each],
        fate=["good" if force.event in GOOD_EVENTS else "bad" for force in each],
        event=[force.event for force in each],
        special=[force.special for force in each],
    )[["turn", "fate", "event", "special", *ESTIMATE]]
    frame.attrs = {
        "title": f"How far each Fate event that befalls {side} moves its win rate",
        "chances": ESTIMATE,
    }
    return frame


def draw_swings(frame: "pd.DataFrame", ax: "Axes") -> None:
    order = frame.groupby(["event", "fate"], sort=False)["mean"].mean().sort_values().reset_index()
    names = order["event"].str.replace("_", " ") + " (" + order["fate"] + ")"
    turns = sorted(set(frame["turn"]))
    ax.set_axis_off()
    panels = [ax.inset_axes((n / len(turns), 0, 0.95 / len(turns), 1)) for n in range(len(turns))]
    for turn, panel in zip(turns, panels, strict=True):
        for special, shift, colour in ((False, 0.2, "C0"), (True, -0.2, "C3")):
            rows = frame[(frame["turn"] == turn) & (frame["special"] == special)]
            points = rows.set_index("event").loc[order["event"], ESTIMATE] * 100
            places = order.index + shift
            panel.barh(places, points["mean"], 0.38, color=colour, label="special" if special else "plain")
            panel.hlines(places, points["low"], points["high"], "0.1", linewidth=1)
        panel.set_yticks(order.index, list(names) if turn == turns[0] else [])
        panel.set_xlim(min(105 * frame["low"].min(), -1), max(105 * frame["high"].max(), 1))
        panel.set(
            title=f"in turn {turn}", xlabel="points of win rate, against no Fate (lines: 95% intervals)"
        )
        panel.axvline(0, color="0.4", linewidth=0.8)
        panel.grid()
    panels[0].legend(loc="upper left")
