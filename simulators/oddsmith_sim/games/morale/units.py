"""A unit's morale, edge and stands, and what passes from it to its friends."""

from ...engine import chance, effect, formula, include, note, rekey, report, roll_count, rule
from . import events
from .lines import is_on_field, join_line
from .state import NEVER, Battle, Line, Unit


@rule
def share_of(whole: int, share: float) -> int:
    """Rounded down, but not for a float's error: 0.29 of 100 is 29."""
    return int(whole * share + 1e-9)


@rule
def held(battle: Battle, score: int) -> int:
    return min(max(score, battle.rules.check.lowest), battle.rules.check.highest)


@rule
def muster(battle: Battle, unit: Unit, line: Line) -> None:
    """A unit takes the field, unless it has no stands. One that is large enough may have a champion."""
    sheet = unit.sheet
    rekey(battle, "muster", 0, unit.key)
    unit.full_stands = unit.stands = roll_count(battle, sheet.stands)
    if unit.stands == 0:
        note(battle, "  {} has no stands, and is left out.", unit)
        return
    unit.score = held(battle, sheet.morale)
    join_line(battle, unit, line)
    report(battle, events.MUSTERS, unit, amount=unit.stands, file=line.file.number)
    if command_bonus(battle, line) != 0:
        note(battle, "    Its command adds {:+} to its morale.", command_bonus(battle, line))
    if unit.stands >= sheet.champion_at:
        is_knight = chance(battle, battle.rules.knight_chance)
        note(
            battle,
            "    Its champion is a Harvest Knight." if is_knight else "    Its champion is a Green Jack.",
        )
        unit.charismatic = battle.rules.assumed.champion_is_charismatic
    if sheet.charismatic is not None:
        unit.charismatic = sheet.charismatic


@rule
def command_bonus(battle: Battle, line: Line) -> int:
    command = line.command
    times = command.times if command.fated_in == battle.turn else 1
    return times * command.bonus if line.from_commander <= times * command.reach else 0


@formula("score + penalty + command_bonus")
def morale(battle: Battle, unit: Unit) -> int:
    """Its current morale, which is then held within `check.lowest` and `check.highest`."""
    return unit.score + unit.morale_until_passes + command_bonus(battle, unit.line)


@rule
def current_morale(battle: Battle, unit: Unit, bonus: int = 0) -> int:
    return held(battle, morale(battle, unit) + bonus)


@rule
def shift_morale(battle: Battle, unit: Unit, change: int) -> None:
    unit.score = held(battle, unit.score + change)
    _blame(battle, unit, change)


@rule
def shift_until_passes(battle: Battle, unit: Unit, change: int) -> None:
    unit.morale_until_passes += change
    _blame(battle, unit, change)


@rule
def _blame(battle: Battle, unit: Unit, change: int) -> None:
    unit.worn_by = battle.cause if change < 0 else unit.worn_by


@rule
def spread(battle: Battle, unit: Unit, change: int) -> None:
    """Change the scores of a unit's nearby friends: those that are steady, broken or retreating."""
    if not battle.rules.contagion or change == 0:
        return
    lines, place = unit.side.lines, unit.line.place
    here, nearby = unit.line.file.number, battle.rules.assumed.nearby
    while place > 0 and lines[place - 1].file.number >= here - nearby:
        place -= 1
    while place < len(lines) and lines[place].file.number <= here + nearby:
        for friend in lines[place].units:
            if friend != unit and is_on_field(friend):
                before = friend.score
                shift_morale(battle, friend, change)
                if friend.score != before:
                    report(battle, events.SPREADS, unit, friend, amount=friend.score - before, was=before)
        place += 1


@rule
def is_hesitant(battle: Battle, unit: Unit) -> bool:
    return battle.turn <= unit.hesitant_through


@rule
def is_quarrelsome(battle: Battle, unit: Unit) -> bool:
    return battle.turn <= unit.quarrelsome_through


@rule
def is_fated(battle: Battle, unit: Unit, event: str) -> bool:
    """Whether this turn's Fate is `event`, and picked the unit."""
    return unit.fated_in == battle.turn and battle.event == event


@rule
def edge(battle: Battle, unit: Unit) -> int:
    """What the tables add to its rolls to hit and its saves."""
    forlorn = battle.rules.first_sight.forlorn.edge * (battle.turn <= unit.forlorn_through)
    return unit.edge_for_battle + unit.edge_until_passes + unit.edge_until_fails + forlorn


@rule
def melee_edge(battle: Battle, unit: Unit) -> int:
    return edge(battle, unit) + battle.rules.first_sight.quarrelsome.edge * is_quarrelsome(battle, unit)


@rule
def is_at_half(unit: Unit) -> bool:
    return 2 * unit.stands <= unit.full_stands


@rule
def lose_stands(battle: Battle, unit: Unit, count: int) -> int:
    """Returns how many it could lose. At half strength, it checks in the next losses step to begin."""
    lost = min(count, unit.stands)
    unit.stands -= lost
    if is_at_half(unit) and not unit.has_checked_at_half and battle.rules.assumed.check_at_half:
        unit.half_check_from = min(unit.half_check_from, battle.next_losses)
        include(unit.side.with_losses, unit)
    return lost


@effect()
def regain_stands(battle: Battle, unit: Unit, count: int) -> None:
    """It regains so many, up to those that it began with. One that is gone regains none."""
    regained = min(count, unit.full_stands - unit.stands)
    if regained > 0 and unit.state != "gone":
        unit.stands += regained
        report(battle, events.REGAINS, unit, amount=regained)
        if not is_at_half(unit):
            unit.half_check_from = NEVER
