"""The five ways to give way: quitting, retreating, breaking, scattering and surrendering."""

from typing import Literal

from ...engine import Dice, d6, include, moment, note, rekey, report, roll_count, rule
from . import events
from .blows import parting_blows
from .lines import end_rear_attacks, is_engaged_front, leave_line
from .state import Battle, Unit
from .units import shift_morale, spread

Way = Literal["quits", "retreats", "breaks", "scatters", "surrenders"]


@rule
def _count(battle: Battle, unit: Unit) -> None:
    """A unit counts once in a battle, and once in each turn in which it gives way."""
    side, turn, is_spent = unit.side, battle.turn, battle.is_spent
    battle.is_spent = False
    if unit.last_gave_way == turn:
        return
    unit.last_gave_way = turn
    if unit.first_gave_way < 0:
        unit.first_gave_way = turn
        side.gave_way += 1
        side.ran_spent += is_spent
    if side.bad_turn != turn:
        side.bad_turn, side.bad_turn_units, side.bad_turn_cause = turn, 0, battle.cause
        side.bad_turn_spent = is_spent
    side.bad_turn_units += 1
    if side.bad_turn_units > side.worst_turn:
        side.worst_turn, side.rout_turn, side.rout_cause = side.bad_turn_units, turn, side.bad_turn_cause
        side.rout_spent = side.bad_turn_spent


@rule
def _may_rally_next_turn(battle: Battle, unit: Unit) -> None:
    unit.rallies_from = battle.turn + 1
    include(unit.side.rallying, unit)


@rule
def may_rally_after(battle: Battle, unit: Unit, turns: Dice) -> None:
    unit.rallies_from = battle.turn + max(1, roll_count(battle, turns))
    include(unit.side.rallying, unit)
    note(battle, "    It may rally in turn {}.", unit.rallies_from)


@moment(unit="gives way")
def give_way(battle: Battle, unit: Unit, how: Way) -> None:
    """It quits, retreats, breaks, scatters or surrenders. A retreat has yet to run through friends."""
    _count(battle, unit)
    report(battle, events.GIVES_WAY, unit, how=how, cause=battle.cause)
    if how == "retreats":
        _turn_tail(battle, unit)
    elif how == "breaks":
        report(battle, events.BREAKS, unit)
        unit.state = "broken"
        end_rear_attacks(battle, unit.line.file)
        _may_rally_next_turn(battle, unit)
    elif how == "scatters":
        report(battle, events.SCATTERS, unit)
        leave_line(battle, unit, "off_field")
        may_rally_after(battle, unit, battle.rules.scattered.rallies_after)
    elif how == "surrenders":
        report(battle, events.SURRENDERS, unit)
        leave_line(battle, unit, "gone")
    else:
        report(battle, events.QUITS, unit)
        leave_line(battle, unit, "off_field" if unit.charismatic else "gone")
        if unit.charismatic:
            may_rally_after(battle, unit, battle.rules.first_sight.quits.rallies_after)


@rule
def scatter(battle: Battle, unit: Unit) -> None:
    give_way(battle, unit, "scatters")


@rule
def surrender(battle: Battle, unit: Unit) -> None:
    give_way(battle, unit, "surrenders")


@rule
def break_ranks(battle: Battle, unit: Unit) -> None:
    give_way(battle, unit, "breaks")


@rule
def _turn_tail(battle: Battle, unit: Unit) -> None:
    """A retreat, up to where it runs through those behind: that is left to `checks.run_through`."""
    rules, enemy, was_engaged = battle.rules, unit.line.facing.front, is_engaged_front(unit)
    battle.chain = battle.chain + 1 if len(battle.running) > battle.paused else 1
    unit.side.longest_chain = max(unit.side.longest_chain, battle.chain)
    leave_line(battle, unit, "retreating")
    unit.failed_rallies = 0
    _may_rally_next_turn(battle, unit)
    shift_morale(battle, unit, rules.retreat.morale)
    report(battle, events.RETREATS, unit)
    spread(battle, unit, rules.retreat.friends)
    if was_engaged and enemy is not None:
        rekey(battle, "caught", battle.turn, unit.key)
        face, caught_on = d6(battle), rules.assumed.caught_on
        if face >= caught_on:
            report(battle, events.CAUGHT, enemy, unit, roll=face, needed=caught_on)
            parting_blows(battle, unit, enemy)
        else:
            report(battle, events.GETS_CLEAR, unit, enemy, roll=face, needed=caught_on)
    if rules.contagion and unit.state == "retreating":
        unit.running_into = unit.behind
        battle.running.append(unit)
