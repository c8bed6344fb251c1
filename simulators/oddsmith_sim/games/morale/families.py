"""The options of a battle that can be ranked, or bought. Each is for red, unless blue is named."""

from collections.abc import Mapping
from functools import partial

from ...engine import Changes, Market, Option
from ...engine import Force as Muster
from ..sides import COLOURS, Colour, enemy_of, for_nobody, side_of
from .forces import MAX_FILE, MAX_UNITS, STATS
from .scenario import Morale
from .tables import BAD_EVENTS, GOOD_EVENTS, USUAL_FATE_TURN, Force

MAX_RANKS = 8


def troops(scenario: Morale, who: str | None) -> Mapping[str, Changes]:
    """Each troop type as the whole army, unit for unit, with the type's own numbers."""
    units = f"{side_of(who)}.units.*"
    plain = {f"{units}.{stat}": None for stat in STATS} | {f"{units}.in_lair": False}
    keeps = (
        f"{side_of(who).capitalize()} keeps its number of units. Each has its troop's own stands and stats."
    )
    return {name: Option({**plain, f"{units}.troop": name}, keeps=keeps) for name in scenario.troops}


def formations(scenario: Morale, who: str | None) -> Mapping[str, Changes]:
    """The same units in listed order, so many to a file, from the side's lowest file up."""
    colour = side_of(who)
    units = scenario.armies()[colour].units
    lowest = min(unit.file for unit in units)
    keeps = f"{colour.capitalize()}'s commands keep their files, so a unit in another file has no bonus."
    options = {}
    for depth in range(1, min(len(units), MAX_RANKS) + 1):
        width = -(-len(units) // depth)
        first = min(lowest, MAX_FILE + 1 - width)
        placed = [unit.fields() | {"file": first + n // depth} for n, unit in enumerate(units)]
        options[f"{depth} deep, {width} wide"] = Option(
            {f"{colour}.units": placed}, keeps=keeps * bool(scenario.armies()[colour].commands)
        )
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
    side, turn = side_of(who), fate_turn(scenario)
    keeps = f"Each event befalls {side} in turn {turn}, and is the battle's only one."
    if not any(command.bonus for command in scenario.armies()[side].commands):
        keeps += f" No command of {side}'s has a bonus, so able_command has nothing to double."
    return {
        f"{'special ' * force.special}{force.event}": Option(
            {"fate.force": force},
            like="special " * force.special + ("good events" if force.event in GOOD_EVENTS else "bad events"),
            keeps=keeps,
        )
        for force in forces(side, turn)
    }


def wants_less(scenario: Morale, family: str, who: str | None) -> list[str]:
    own = side_of(who)
    enemy = enemy_of(own)
    setbacks = ("stands_lost", "gave_way", "worst_turn", "longest_chain", "bad_fate", "ran_spent")
    gains = ("wins", "rallied", "good_fate", "in_line")
    return [*(f"{own}_{name}" for name in setbacks), *(f"{enemy}_{name}" for name in gains), "timeout"]


def troop_market(scenario: Morale, who: str | None) -> Market:
    """A unit of each troop. Two armies of them fill the scenario's files, rank by rank."""
    for_nobody(who)
    armies = scenario.armies().values()
    files = sorted({unit.file for army in armies for unit in army.units})
    size = max(4, *(len(army.units) for army in armies))

    def put(colour: Colour, counts: Mapping[str, int]) -> Changes:
        steadiest = sorted(counts, key=lambda troop: (-scenario.troops[troop].morale, troop))
        line = [troop for troop in steadiest for _ in range(counts[troop])]
        units = [{"troop": troop, "file": files[place % len(files)]} for place, troop in enumerate(line)]
        return {f"{colour}.units": units}

    most = min(MAX_UNITS, 8 * size)
    sides = [
        Muster(list(scenario.troops), partial(put, colour), size, most=most, is_enemy=colour == "blue")
        for colour in COLOURS
    ]
    keeps = (
        "Each cost is for one unit. Armies fill the scenario's files rank by rank, the steadiest in front."
    )
    return Market(sides, table="troops", keeps=keeps, noun="match-ups")
