"""The options of a battle that can be ranked. Each is for red, unless blue is named."""

from collections.abc import Mapping

from ..engine import Changes
from ..sides import Colour, enemy_of, side_of
from .forces import MAX_FILE, STATS
from .scenario import Morale
from .tables import BAD_EVENTS, GOOD_EVENTS, USUAL_FATE_TURN, Force

MAX_RANKS = 8


def troops(scenario: Morale, who: str | None) -> Mapping[str, Changes]:
    """Each troop type as the whole army, unit for unit, with the type's own numbers."""
    units = f"{side_of(who)}.units.*"
    plain = {f"{units}.{stat}": None for stat in STATS} | {f"{units}.in_lair": False}
    return {name: {**plain, f"{units}.troop": name} for name in scenario.troops}


def formations(scenario: Morale, who: str | None) -> Mapping[str, Changes]:
    """The same units in listed order, so many to a file, from the side's lowest file up."""
    colour = side_of(who)
    units = scenario.armies()[colour].units
    lowest = min(unit.file for unit in units)
    options = {}
    for depth in range(1, min(len(units), MAX_RANKS) + 1):
        width = -(-len(units) // depth)
        first = min(lowest, MAX_FILE + 1 - width)
        options[f"{depth} deep, {width} wide"] = {
            f"{colour}.units": [unit.fields() | {"file": first + n // depth} for n, unit in enumerate(units)]
        }
    return options


def fate_turn(scenario: Morale) -> int:
    """When to try a single event: in the turn of the forced one, or else of the first Fate roll."""
    fate = scenario.fate
    return min(fate.force.turn if fate.force else fate.every or USUAL_FATE_TURN, scenario.max_turns)


def forces(side: Colour, turn: int) -> list[Force]:
    """Each Fate event, plain and special."""
    return [
        Force(event=event, side=side, turn=turn, special=special)
        for event in (*GOOD_EVENTS, *BAD_EVENTS)
        for special in (False, True)
    ]


def fate(scenario: Morale, who: str | None) -> Mapping[str, Changes]:
    """Each Fate event as the battle's only one."""
    return {
        f"{'special ' * force.special}{force.event}": {"fate.force": force}
        for force in forces(side_of(who), fate_turn(scenario))
    }


def wants_less(scenario: Morale, family: str, who: str | None) -> list[str]:
    own = side_of(who)
    enemy = enemy_of(own)
    setbacks = ("stands_lost", "gave_way", "worst_turn", "longest_chain", "bad_fate")
    gains = ("wins", "rallied", "good_fate", "in_line")
    return [*(f"{own}_{name}" for name in setbacks), *(f"{enemy}_{name}" for name in gains), "timeout"]
