"""A morale check, and what each row of the seven tables does."""

from ...engine import exclude, formula, include, moment, note, rekey, report, roll, roll_count, rule
from . import events
from .giving_way import break_ranks, give_way, may_rally_after, scatter, surrender
from .lines import in_line, leave_line, next_in_line, rejoin
from .rows import passes
from .state import NEVER, Battle, Chart, Table, Unit
from .tables import Balks, Heartens, Retreats
from .units import (
    current_morale,
    held,
    is_hesitant,
    is_quarrelsome,
    share_of,
    shift_morale,
    shift_until_passes,
    spread,
)


@formula("check.dice")
def check_roll(battle: Battle, unit: Unit, table: Table, charger: Unit | None) -> int:
    """The roll of a check; lower is better. Past either end of `check.dice` it reads as that end."""
    return roll(battle, battle.rules.check.dice)


@formula("pressed")
def check_bonus(battle: Battle, unit: Unit, table: Table, charger: Unit | None, pressed: int) -> int:
    """Added to its morale for one check. `pressed` is its penalty for being pressed."""
    return pressed


@moment(unit="checks")
def _begin_check(battle: Battle, unit: Unit, table: Table, charger: Unit | None) -> None:
    """It is about to roll a check. With `instead` it makes none, and goes on with any order."""
    battle.heeded += 1


@moment(unit="passes")
def _pass(battle: Battle, unit: Unit, table: Table, charger: Unit | None, rolled: int, margin: int) -> None:
    """It has passed a check, and is about to read the table. With `instead` it reads none."""
    battle.heeded += 1


@moment(unit="fails")
def _fail(battle: Battle, unit: Unit, table: Table, charger: Unit | None, rolled: int, margin: int) -> None:
    """It has failed a check, and is about to read the table. With `instead` it reads none."""
    battle.heeded += 1


@rule
def _goes_on(battle: Battle, heeded: int) -> bool:
    """Whether a part of a check was left to happen. The count is put back, since checks can nest."""
    goes_on, battle.heeded = battle.heeded > heeded, heeded
    return goes_on


@rule
def check(
    battle: Battle,
    unit: Unit,
    chart: Chart,
    pressed: int = 0,
    charger: Unit | None = None,
    because_of: str = "",
) -> str:
    """Returns the row that applies. It is "" for a broken unit, which reads no table but that for rallies,
    and where a power has replaced the check or changed the unit's state."""
    rules, state, heeded = battle.rules.check, unit.state, battle.heeded
    _begin_check(battle, unit, chart.name, charger)
    if not _goes_on(battle, heeded) or unit.state != state:
        return ""
    rekey(battle, chart.name, battle.turn, unit.key, because_of)
    if chart.name != "run_through":
        battle.cause = chart.cause
    if pressed != 0 and battle.rules.rulings.pressed == "lasting":
        shift_morale(battle, unit, pressed)
        pressed = 0
    total = min(max(check_roll(battle, unit, chart.name, charger), rules.dice.least), rules.dice.most)
    morale = current_morale(battle, unit, check_bonus(battle, unit, chart.name, charger, pressed))
    passed, reads_none = passes(rules, total, morale), state == "broken" and chart.name != "rally"
    result = chart.results[morale - rules.lowest][total - rules.dice.least]
    _end_effects(unit, passed)
    if reads_none:
        event = events.BROKEN_PASSES if passed else events.BROKEN_FAILS
        report(battle, event, unit, chart=chart, roll=total, needed=morale, result=None)
    else:
        event = events.PASSES if passed else events.FAILS
        report(battle, event, unit, chart=chart, roll=total, needed=morale, result=result)
    if passed:
        _pass(battle, unit, chart.name, charger, total, morale - total)
    else:
        _fail(battle, unit, chart.name, charger, total, max(1, total - morale))
    if not _goes_on(battle, heeded) or unit.state != state:
        return ""
    if reads_none and not passed:
        scatter(battle, unit)
    return "" if reads_none else result.name


@rule
def _end_effects(unit: Unit, passed: bool) -> None:
    """A pass ends what lasts until it passes, and a failure what lasts until it fails."""
    if passed:
        unit.morale_until_passes = unit.edge_until_passes = 0
    else:
        unit.edge_until_fails, unit.forlorn_through = 0, -1


@rule
def _press(battle: Battle, unit: Unit) -> int:
    """Returns what being pressed adds to the coming check."""
    rules = battle.rules
    pressed = (
        rules.first_sight.hesitant.pressed * is_hesitant(battle, unit)
        + rules.first_sight.quarrelsome.pressed * is_quarrelsome(battle, unit)
        + rules.advance.hesitates.pressed * (unit.hesitated_in_go == unit.side.go)
    )
    if pressed != 0:
        report(battle, events.PRESSED, None, unit, amount=pressed)
    return pressed


@rule
def _hearten(battle: Battle, unit: Unit, row: Heartens) -> None:
    shift_morale(battle, unit, row.morale)
    unit.edge_until_fails += row.edge


@rule
def _balk(battle: Battle, unit: Unit, row: Balks) -> None:
    shift_morale(battle, unit, row.morale)
    unit.barred_through = battle.turn + roll_count(battle, row.turns)
    note(battle, "    That lasts through turn {}.", unit.barred_through)
    spread(battle, unit, row.friends)


@rule
def first_sight(battle: Battle, unit: Unit) -> None:
    table, result = battle.rules.first_sight, check(battle, unit, battle.charts.first_sight)
    if result == "quits":
        give_way(battle, unit, "quits")
    elif result == "heartened":
        _hearten(battle, unit, table.heartened)
    elif result == "determined":
        _hearten(battle, unit, table.determined)
    elif result == "forlorn":
        shift_until_passes(battle, unit, table.forlorn.morale)
        unit.forlorn_through = table.forlorn.through_turn
    elif result == "hesitant":
        unit.hesitant_through = roll_count(battle, table.hesitant.through_turn)
        note(battle, "    That lasts through turn {}.", unit.hesitant_through)
    elif result == "quarrelsome":
        unit.quarrelsome_through = roll_count(battle, table.quarrelsome.through_turn)
        note(battle, "    That lasts through turn {}.", unit.quarrelsome_through)
    if unit.charismatic:
        unit.side.unruly_through = max(
            unit.side.unruly_through, unit.hesitant_through, unit.quarrelsome_through
        )


@rule
def advance_check(battle: Battle, unit: Unit, distance: int) -> int:
    """Returns how much of the distance the unit covers."""
    table = battle.rules.advance
    morale = current_morale(battle, unit)
    if morale >= table.under:
        note(battle, "  {}, told to advance, needs no check at morale {}.", unit, morale)
        return distance
    result = check(battle, unit, battle.charts.advance)
    if result == "balks":
        _balk(battle, unit, table.balks)
        return 0
    if result == "hesitates":
        unit.hesitated_in_go = unit.side.go
        return 0
    return share_of(distance, table.falters.covers) if result == "falters" else distance


@rule
def charge_check(battle: Battle, unit: Unit) -> bool:
    """Returns whether the unit charges."""
    table, is_sure = battle.rules.charge, unit.side.just_cause_in == battle.turn
    result = "charges" if is_sure else check(battle, unit, battle.charts.charge)
    if result == "balks":
        _balk(battle, unit, table.balks)
        return False
    if result == "hangs_back":
        shift_morale(battle, unit, table.hangs_back.morale)
        return False
    if result == "ragged":
        shift_morale(battle, unit, table.ragged.morale)
        return True
    if result == "emboldened":
        shift_morale(battle, unit, table.emboldened.morale)
    unit.charged_in = battle.turn
    return True


@rule
def _hold(battle: Battle, unit: Unit, result: str) -> None:
    table = battle.rules.hold
    if result == "scatters":
        scatter(battle, unit)
    elif result == "emboldened":
        _hearten(battle, unit, table.emboldened)
        spread(battle, unit, table.emboldened.friends)
    elif result == "retreats":
        give_way(battle, unit, "retreats")
    elif result == "wavers":
        shift_until_passes(battle, unit, table.wavers.morale)
        unit.edge_until_passes += table.wavers.edge


@rule
def hold_check(battle: Battle, unit: Unit, charger: Unit) -> None:
    if unit.side.just_cause_in == battle.turn:
        note(
            battle,
            "  {} sets weapons, sure of its cause."
            if unit.state == "steady"
            else "  {} stands, sure of its cause.",
            unit,
        )
        result = "sets"
    else:
        result = check(battle, unit, battle.charts.hold, _press(battle, unit), charger, charger.key)
    read_hold(battle, unit, result)


@rule
def read_hold(battle: Battle, unit: Unit, result: str) -> None:
    if result == "sets" or result == "emboldened":
        unit.set_weapons_in = battle.turn
    _hold(battle, unit, result)
    if battle.running:
        run_through(battle)


@rule
def run_through(battle: Battle) -> None:
    """Each friend behind a retreat checks, front to back. One that retreats too is resolved first.

    A stack stands in for recursion, since a file may be hundreds of units deep.
    """
    while len(battle.running) > battle.paused:
        runner = battle.running[-1]
        friend = next_in_line(runner.running_into)
        if friend is None:
            battle.running.pop()
        else:
            runner.running_into = friend.behind
            report(battle, events.RUNS_THROUGH, runner, friend)
            _hold(battle, friend, check(battle, friend, battle.charts.run_through, because_of=runner.key))


@rule
def retreat(battle: Battle, unit: Unit) -> None:
    give_way(battle, unit, "retreats")
    run_through(battle)


@rule
def _retreat_by_row(battle: Battle, unit: Unit, row: Retreats) -> None:
    if battle.rules.rulings.retreat_penalty == "twice":
        shift_morale(battle, unit, row.morale)
    retreat(battle, unit)


@rule
def rear_check(battle: Battle, unit: Unit, charger: Unit) -> None:
    if unit.side.just_cause_in == battle.turn:
        note(battle, "  {} stands, sure of its cause.", unit)
        return
    result = check(battle, unit, battle.charts.rear, _press(battle, unit), charger, charger.key)
    read_rear(battle, unit, result)


@rule
def read_rear(battle: Battle, unit: Unit, result: str) -> None:
    table = battle.rules.rear
    if result == "surrenders":
        surrender(battle, unit)
    elif result == "enraged":
        shift_morale(battle, unit, table.enraged.morale)
        unit.to_hit += table.enraged.to_hit
    elif result == "shaken":
        shift_morale(battle, unit, table.shaken.morale)
        unit.edge_until_passes += table.shaken.edge
    elif result == "retreats":
        unit.edge_for_battle += table.retreats.edge
        _retreat_by_row(battle, unit, table.retreats)
    elif result == "breaks":
        shift_morale(battle, unit, table.breaks.morale)
        break_ranks(battle, unit)
        if unit.state == "broken":
            may_rally_after(battle, unit, table.breaks.rallies_after)


@rule
def leader_check(battle: Battle, unit: Unit) -> None:
    table, result = battle.rules.leader, check(battle, unit, battle.charts.leader)
    if result == "scatters":
        scatter(battle, unit)
    elif result == "new_leader":
        shift_morale(battle, unit, table.new_leader.morale)
        unit.has_leader = True
    elif result == "breaks":
        break_ranks(battle, unit)
    elif result == "retreats":
        _retreat_by_row(battle, unit, table.retreats)
    elif result == "stands":
        shift_morale(battle, unit, table.stands.morale)


@rule
def half_strength_check(battle: Battle, unit: Unit) -> None:
    unit.has_checked_at_half, unit.half_check_from = True, NEVER
    if check(battle, unit, battle.charts.half_strength) == "retreats":
        retreat(battle, unit)


@rule
def rally_check(battle: Battle, unit: Unit) -> None:
    rules, result = battle.rules, check(battle, unit, battle.charts.rally)
    if result == "":
        return
    if result == "rallies" or result == "inspired":
        rally(battle, unit)
        if result == "inspired" and unit.state == "steady":
            unit.score = held(battle, unit.sheet.morale)
            spread(battle, unit, rules.rally.inspired.friends)
    elif unit.state == "off_field":
        _be_gone(battle, unit)
    elif result == "scatters" or (unit.state == "broken" and rules.rulings.failed_rally_scatters_broken):
        scatter(battle, unit)
    elif unit.state == "retreating":
        unit.failed_rallies += 1
        if unit.failed_rallies >= rules.assumed.field_depth:
            _be_gone(battle, unit)


@moment(unit="rallies")
def rally(battle: Battle, unit: Unit) -> None:
    """It is steady again."""
    if not in_line(unit):
        rejoin(battle, unit, unit.line)
    unit.state, unit.rallies_from = "steady", NEVER
    unit.side.rallied += 1
    exclude(unit.side.rallying, unit)
    if unit.half_check_from < NEVER:
        include(unit.side.with_losses, unit)
    report(battle, events.RALLIES, unit)


@rule
def _be_gone(battle: Battle, unit: Unit) -> None:
    report(battle, events.GONE, unit)
    leave_line(battle, unit, "gone")
