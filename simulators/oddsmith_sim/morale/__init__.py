"""2d6 mass-battle morale, with Fate. See docs/games/morale.md."""

from pathlib import Path

from ..engine import Simulator, View
from ..engine.spans import write_runs
from . import exact, families, timeline, timeline_chart, views
from .battle import play
from .scenario import Morale
from .setup import set_up, unit_key


def _bounds(scenario: Morale) -> dict[str, tuple[float, float]]:
    turns, fates = scenario.max_turns, scenario.most_events()
    relief = max(scenario.troops[troop].stands.most for troop in (scenario.fate.average, scenario.fate.elite))
    bounds: dict[str, tuple[float, float]] = {
        "turns": (0, turns),
        "rout_turn": (-1, turns),
        "special_fate": (0, fates),
    }
    for colour, army in scenario.armies().items():
        units, stands = len(army.units) + fates, 0
        for position, unit in enumerate(army.units, 1):
            key = unit_key(colour, position, unit)
            its_stands = unit.stats(scenario.troops[unit.troop])["stands"].most
            bounds[f"{key}_gave_way_in"], bounds[f"{key}_stands_left"] = (-1, turns), (0, its_stands)
            stands += its_stands
        most = dict.fromkeys(("gave_way", "worst_turn", "longest_chain", "in_line"), units)
        most |= {"good_fate": fates, "bad_fate": fates, "rallied": units * turns}
        most["stands_lost"] = (stands + fates * relief) * (1 + fates)  # vigor can restore them all
        bounds |= {f"{colour}_{name}": (0, value) for name, value in most.items()}
    return bounds


def _remarks(scenario: Morale) -> list[str]:
    remarks = [
        f"{name}.{upper} and {name}.{lower} overlap. The first that fits applies, which is {upper}."
        for name, table in scenario.tables().items()
        for upper, lower in table.overlaps()
    ]
    for colour, army in scenario.armies().items():
        commanded = {file for command in army.commands for file in command.files}
        if commanded and (outside := sorted({unit.file for unit in army.units} - commanded)):
            remarks.append(
                f"{colour} has no command in file {write_runs(outside)}: Fate picks no unit there."
            )
    if scenario.red.stance == scenario.blue.stance == "hold":
        remarks.append("Both sides hold, so they may never meet.")
    if scenario.fate.force and scenario.fate.force.turn > scenario.max_turns:
        remarks.append("fate.force.turn is after max_turns, so the event never happens.")
    return remarks


MORALE = Simulator(
    "morale",
    Morale,
    set_up,
    play,
    about="Regulars with levy behind them meet a mixed army, over four files.",
    noun="battles",
    worst="highest red_worst_turn",
    presets=Path(__file__).parent / "presets",
    bounds=_bounds,
    remarks=_remarks,
    exact=exact.tables,
    families={"troops": families.troops, "formations": families.formations, "fate": families.fate},
    wants_less=families.wants_less,
    views={
        "tables": View(
            "The chance of each result by current morale, for each table",
            views.tables,
            views.draw_tables,
            (12.0, 8.0),
        ),
        "tipping_point": View(
            "Win rate against morale, with and without contagion",
            views.tipping_point,
            views.draw_tipping_point,
        ),
        "timeline": View(
            "One battle, with an arrow from each failure to those that it caused",
            timeline.moments,
            timeline_chart.draw,
            (12.0, 7.0),
        ),
        "routs": View("Which check starts the loser's rout", views.routs, views.draw_routs),
        "fate": View("How far each Fate event swings a battle", views.swings, views.draw_swings, (11.0, 6.0)),
    },
)
