"""The records that every battle of a scenario starts from, and the bounds of its columns."""

import math

from ...engine import Pool, Subset, dice, room
from . import events
from .forces import Army, ListedUnit
from .rows import passes
from .scenario import Morale
from .state import (
    NEVER,
    Battle,
    Chart,
    Charts,
    Command,
    File,
    Line,
    Outcome,
    Result,
    Sheet,
    Side,
    Table,
    Unit,
)
from .tables import BAD_EVENTS, GOOD_EVENTS


def set_up(scenario: Morale) -> Battle:
    armies = scenario.armies()
    numbers = {unit.file for army in armies.values() for unit in army.units}
    numbers |= {file for army in armies.values() for command in army.commands for file in command.files}
    files = [File(number) for number in sorted(numbers)]
    red, blue = (_side(scenario, colour, army, files) for colour, army in armies.items())
    for ours, theirs in zip(red.lines, blue.lines, strict=True):
        ours.facing, theirs.facing = theirs, ours
    red.enemy, blue.enemy = blue, red
    units = tuple(unit for side in (red, blue) for unit in (*side.units, *side.reliefs.records))
    most_units = max(len(army.units) for army in armies.values()) + scenario.most_events()
    return Battle(
        rules=scenario,
        charts=Charts(**{name: _chart(scenario, name) for name in events.RESULTS}),
        red=red,
        blue=blue,
        sides=(red, blue),
        units=units,
        average=_sheet(scenario, ListedUnit(troop=scenario.fate.average)),
        elite=_sheet(scenario, ListedUnit(troop=scenario.fate.elite)),
        command=red.commands[0],
        rear_attackers=room(len(files)),
        running=room(len(units) if scenario.powers else most_units),
        candidates=room(max(len(files), most_units if scenario.most_events() else 0)),
    )


def _chart(scenario: Morale, name: Table) -> Chart:
    check = scenario.check
    if name in ("half_strength", "plain"):
        numbers = {}
        names = tuple(
            tuple("stands" if passes(check, total, morale) else "retreats" for total in check.rolls())
            for morale in check.morales()
        )
    else:
        table = scenario.tables()["hold" if name == "run_through" else name]
        numbers = {result: row.fields() for result, row in table.rows().items()}
        names = table.results(check)
    results = {
        result: Result(result, wording.format(**numbers.get(result, {})))
        for result, wording in events.RESULTS[name].items()
    }
    rows = tuple(tuple(results[n] for n in row) for row in names)
    return Chart(name, "power" if name == "plain" else name, events.OCCASIONS[name], rows)


def _sheet(scenario: Morale, unit: ListedUnit) -> Sheet:
    troop = scenario.troops[unit.troop]
    stats = unit.stats(troop)
    return Sheet(
        unit,
        troop,
        unit.troop,
        unit.name,
        unit.file,
        charismatic=unit.charismatic,
        champion_at=troop.champion_at or NEVER,
        is_plain=stats["damage"] == dice(1) and not scenario.has_house_rules,
        **stats,
    )


def _side(scenario: Morale, colour: str, army: Army, files: list[File]) -> Side:
    # A file that no listed command has is in this one, which Fate then never picks.
    whole_side = Command(1)
    lines = {file.number: Line(file, whole_side, place) for place, file in enumerate(files)}
    whole_side.lines = tuple(lines[number] for number in sorted({unit.file for unit in army.units}))
    commands = []
    for number, listed in enumerate(army.commands, 1):
        commands.append(Command(number, listed.bonus, listed.reach, tuple(lines[n] for n in listed.files)))
        for line in commands[-1].lines:
            line.command, line.from_commander = commands[-1], abs(line.file.number - listed.files[0])
    keys = [unit_key(colour, position, unit) for position, unit in enumerate(army.units, 1)]
    side = Side(
        colour,
        army,
        holds=army.stance == "hold",
        outcomes=tuple(map(Outcome, keys)),
        commands=tuple(commands) or (whole_side,),
        lines=tuple(lines.values()),
    )
    units = [
        Unit(key, position, position - 1, _sheet(scenario, unit), side, lines[unit.file])
        for position, (key, unit) in enumerate(zip(keys, army.units, strict=True), 1)
    ]
    for unit in units:
        unit.name = str(unit)
    side.units = room(len(units) + scenario.most_events(), units)
    reliefs = (
        Unit(
            f"{colour} relief {n}",
            len(units) + n,
            len(units) + n - 1,
            units[0].sheet,
            side,
            units[0].line,
            name=f"{colour} relief",
        )
        for n in range(1, scenario.most_events() + 1)
    )
    side.reliefs = Pool(tuple(reliefs))
    everyone = (*units, *side.reliefs.records)
    side.manned, side.with_losses, side.rallying = Subset(side.lines), Subset(everyone), Subset(everyone)
    return side


def unit_key(colour: str, position: int, unit: ListedUnit) -> str:
    """What a listed unit's columns begin with."""
    return f"{colour}_{unit.name or position}"


def bounds_of(scenario: Morale) -> dict[str, tuple[float, float]]:
    """The least and the most that each column can be."""
    turns, fate = scenario.max_turns, scenario.fate
    relief = max(scenario.troops[troop].stands.most for troop in (fate.average, fate.elite))
    bounds: dict[str, tuple[float, float]] = {
        "turns": (0, turns),
        "rout_turn": (-1, turns),
        "special_fate": (0, scenario.most_events()),
    }
    for colour, army in scenario.armies().items():
        stands = [unit.stats(scenario.troops[unit.troop])["stands"].most for unit in army.units]
        for position, (unit, its_stands) in enumerate(zip(army.units, stands, strict=True), 1):
            key = unit_key(colour, position, unit)
            bounds[f"{key}_gave_way_in"], bounds[f"{key}_stands_left"] = (-1, turns), (0, its_stands)
        stands += [relief] * _most_events(scenario, colour, "relief")
        # Each vigor restores a share of all losses, and at best the whole of one unit's.
        restored = min(sum(stands), math.ceil(sum(stands) * fate.vigor_regains) + max(stands))
        most = dict.fromkeys(("gave_way", "worst_turn", "longest_chain", "in_line", "ran_spent"), len(stands))
        most |= {
            "stands_lost": sum(stands) + restored * _most_events(scenario, colour, "vigor"),
            "rallied": len(stands) * turns,
            "good_fate": _most_events(scenario, colour, *GOOD_EVENTS),
            "bad_fate": _most_events(scenario, colour, *BAD_EVENTS),
        }
        if scenario.has_house_rules:  # they can restore stands without end
            del most["stands_lost"]
        bounds |= {f"{colour}_{name}": (0, value) for name, value in most.items()}
    return bounds


def _most_events(scenario: Morale, colour: str, *events: str) -> int:
    """How often these events can befall a side."""
    force = scenario.fate.force
    return scenario.most_events() if force is None else int(force.side == colour and force.event in events)
