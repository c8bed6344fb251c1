"""Step 2: a side's go. Its fronts march, advance, charge, or look for an enemy in another file."""

from ...engine import formula, moment, report, rule
from . import events
from .checks import advance_check, charge_check, hold_check, rear_check, retreat
from .lines import (
    begin_rear_attack,
    can_attack_rear,
    is_engaged,
    last_to_wait,
    leave_line,
    nearest_enemy,
    rejoin,
)
from .state import Battle, Side, Unit
from .units import current_morale, is_fated, is_hesitant, is_quarrelsome


@rule
def give_orders(battle: Battle, side: Side) -> None:
    battle.go += 1
    side.go = battle.go
    for line in side.manned:
        if line.file.number <= side.waits_through:
            continue
        unit = line.front
        # One that has come to the front since this go began has missed its order.
        if is_engaged(line) or unit is None or line.front_since_go == battle.go or not _is_free(battle, unit):
            continue
        _take_order(battle, unit)
    side.waits_through = -1


@moment(unit="acts")
def _take_order(battle: Battle, unit: Unit) -> None:
    """A front that is free takes its order: it closes with the enemy, looks for one, or holds."""
    enemy = unit.line.facing.front
    if enemy is None:
        _seek_enemy(battle, unit)
    elif not unit.side.holds:
        _close_with(battle, unit, enemy)


@formula("assumed.march")
def march(battle: Battle, unit: Unit) -> int:
    """How far it marches, to a gap of 1 at the least."""
    return battle.rules.assumed.march


@rule
def _still_faces(unit: Unit, enemy: Unit) -> bool:
    """At a check, a power may have removed either."""
    return unit.state == "steady" and unit.line.facing.front == enemy


@rule
def _is_free(battle: Battle, unit: Unit) -> bool:
    is_barred = battle.turn <= unit.barred_through or is_quarrelsome(battle, unit)
    return unit.state == "steady" and unit.attacking is None and not is_barred


@rule
def _close_with(battle: Battle, unit: Unit, enemy: Unit) -> None:
    assumed, fate, file = battle.rules.assumed, battle.rules.fate, unit.line.file
    morale = current_morale(battle, unit)
    charges_from = fate.just_cause_gap if is_fated(battle, unit, "just_cause") else 1
    if morale <= assumed.spent_at:
        report(battle, events.SPENT, unit, morale=morale)
        battle.cause, battle.is_spent = unit.worn_by, True
        retreat(battle, unit)
        battle.is_spent = False
    elif file.gap <= charges_from and not is_hesitant(battle, unit):
        if charge_check(battle, unit) and _still_faces(unit, enemy):
            _charge(battle, unit, enemy, False)
    elif file.gap >= assumed.march_from:
        gap = max(file.gap - max(0, march(battle, unit)), 1)
        if is_fated(battle, unit, "purpose"):
            gap = min(gap, max(file.gap - fate.purpose_march, fate.purpose_gap))
        report(battle, events.MARCHES, unit, amount=file.gap - gap, gap=gap)
        file.gap = gap
    elif file.gap > 1:
        covered = advance_check(battle, unit, file.gap - 1)
        if covered > 0 and _still_faces(unit, enemy):
            file.gap -= covered
            report(battle, events.ADVANCES, unit, amount=covered, gap=file.gap)
    else:
        report(battle, events.WILL_NOT_CHARGE, unit)


@moment(attacker="charges", target="is charged")
def _charge(battle: Battle, attacker: Unit, target: Unit, from_behind: bool) -> None:
    """A unit that has passed its check charges, and the target checks `hold` or `rear`."""
    if from_behind:
        report(battle, events.CHARGES_REAR, attacker, target)
        begin_rear_attack(battle, attacker, target)
        rear_check(battle, target, attacker)
    else:
        report(battle, events.CHARGES, attacker, target)
        hold_check(battle, target, attacker)
        if _still_faces(attacker, target):
            attacker.line.file.gap = 0


@rule
def _seek_enemy(battle: Battle, unit: Unit) -> None:
    line = nearest_enemy(unit.side, unit.line)
    enemy = line.facing.front
    if enemy is None:
        return
    if line.front is None:
        leave_line(battle, unit, "gone")
        rejoin(battle, unit, line)
        line.file.gap = battle.rules.assumed.reform_gap
        report(battle, events.CHANGES_FILE, unit)
    elif not is_engaged(line):
        if battle.house is None:  # else a power may act at any front's order
            unit.side.waits_through = last_to_wait(unit.side, unit.line, line)
    elif not is_hesitant(battle, unit) and charge_check(battle, unit) and can_attack_rear(unit, enemy):
        _charge(battle, unit, enemy, True)
