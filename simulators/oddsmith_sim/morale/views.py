"""The data of the charts, which show a cascade over many battles. `timeline` shows it in one."""

from typing import TYPE_CHECKING

from ..drawing import ESTIMATE, chances, labelled
from ..engine import Lab, View
from . import charts, findings, timeline, timeline_chart
from .exact import results_by_morale
from .families import fate_turn, forces
from .forces import HIGHEST_SCORE, LOWEST_SCORE
from .scenario import Morale
from .tables import GOOD_EVENTS

if TYPE_CHECKING:
    import pandas as pd


def tables(scenario: Morale, lab: Lab) -> "pd.DataFrame":
    import pandas as pd

    parts = [
        results_by_morale(scenario, name)
        .melt("morale", var_name="result", value_name="chance")
        .assign(table=name)
        for name in scenario.tables()
    ]
    frame = pd.concat(parts, ignore_index=True)[["table", "result", "morale", "chance"]]
    frame.attrs = {"chances": ["chance"], "findings": findings.tables(frame)}
    return frame


def tipping_point(scenario: Morale, lab: Lab) -> "pd.DataFrame":
    """Red's win rate as every red unit takes each morale score, against blue as it is."""
    cells = [(on, morale) for on in (True, False) for morale in range(LOWEST_SCORE, HIGHEST_SCORE + 1)]
    variants = [scenario.set({"contagion": on, "red.units.*.morale": morale}) for on, morale in cells]
    found = lab.estimate(variants, ["red_wins"])
    frame = labelled(found, contagion=[on for on, _ in cells], morale=[morale for _, morale in cells])
    frame.attrs["findings"] = findings.tipping_point(frame)
    return frame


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
        nothing = f"None of {len(checks):,} battles had a loser, so there is no rout to trace"
        frame.attrs = {"title": nothing, "findings": [f"{nothing}."]}
        return frame
    shares = chances(lab, [lost == cause for cause in charts.CAUSES], check=list(charts.CAUSES))
    frame = shares.sort_values("mean", ascending=False, kind="stable", ignore_index=True)
    frame.attrs["title"] = f"Which check starts the loser's rout, in {len(lost):,} decided battles"
    frame.attrs["findings"] = findings.routs(frame)
    return frame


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
    frame = labelled(
        lab.difference(calm, variants, [f"{side}_wins"]),
        turn=[force.turn for force in each],
        fate=["good" if force.event in GOOD_EVENTS else "bad" for force in each],
        event=[force.event for force in each],
        special=[force.special for force in each],
    )
    frame.attrs["title"] = f"How far each Fate event that befalls {side} moves its win rate"
    frame.attrs["findings"] = findings.swings(frame, side)
    return frame


VIEWS = {
    "tables": View(
        "The chance of each result by current morale, for each table", tables, charts.tables, (12, 8)
    ),
    "tipping_point": View(
        "Win rate against morale, with and without contagion", tipping_point, charts.tipping_point
    ),
    "timeline": View(
        "One battle, with an arrow from each failure to those that it caused",
        timeline.moments,
        timeline_chart.draw,
        (12, 7),
    ),
    "routs": View("Which check starts the loser's rout", routs, charts.routs),
    "fate": View("How far each Fate event swings a battle", swings, charts.swings, (11, 6)),
}
