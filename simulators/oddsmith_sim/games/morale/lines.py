"""The field: who stands where, who is engaged, and who attacks a rear."""

from ...engine import exclude, include, join, keep, leave, member_after, member_before, note, rule
from .forces import MAX_FILE
from .state import NEVER, Battle, File, Line, Side, State, Unit


@rule
def in_line(unit: Unit) -> bool:
    return unit.state == "steady" or unit.state == "broken"


@rule
def is_on_field(unit: Unit) -> bool:
    return unit.state != "off_field" and unit.state != "gone"


@rule
def is_engaged(line: Line) -> bool:
    return line.file.gap == 0 and line.front is not None and line.facing.front is not None


@rule
def is_engaged_front(unit: Unit) -> bool:
    return is_engaged(unit.line) and unit.line.front == unit


@rule
def next_in_line(unit: Unit | None) -> Unit | None:
    """`unit` if it is in the line, or else the first behind it that is."""
    while unit is not None and not in_line(unit):
        unit = unit.behind
    return unit


@rule
def can_attack_rear(unit: Unit, enemy: Unit) -> bool:
    return unit.state == "steady" and unit.line.facing.front is None and is_engaged_front(enemy)


@rule
def _keeps_up_attack(unit: Unit) -> bool:
    enemy = unit.attacking
    assert enemy is not None
    if can_attack_rear(unit, enemy):
        return True
    unit.attacking = None
    unit.line.file.rear_attacks -= 1
    enemy.line.file.rear_attacks -= 1
    return False


@rule
def begin_rear_attack(battle: Battle, unit: Unit, enemy: Unit) -> None:
    unit.attacking = enemy
    unit.line.file.rear_attacks += 1
    enemy.line.file.rear_attacks += 1
    battle.rear_attackers.append(unit)


@rule
def end_rear_attacks(battle: Battle, file: File) -> None:
    """A rear attack ends the moment one of its conditions fails. A unit in `file` has just changed."""
    if file.rear_attacks > 0:
        keep(battle.rear_attackers, _keeps_up_attack)


@rule
def _change_front(battle: Battle, line: Line, front: Unit | None) -> None:
    line.front, line.front_since_go = front, battle.go
    gap = line.file.gap
    line.file.gap = max(gap, battle.rules.assumed.reform_gap)
    if line.file.gap > gap and battle.turn > 0:
        note(battle, "    The gap in file {0.number} opens to {0.gap}.", line.file)
    end_rear_attacks(battle, line.file)


@rule
def leave_line(battle: Battle, unit: Unit, state: State) -> None:
    """Put a unit in a state that has no place in the line, whether it had one or not."""
    unit.side.in_line -= in_line(unit)
    unit.state, unit.rallies_from = state, NEVER
    exclude(unit.side.rallying, unit)
    if unit.line.front == unit:
        _change_front(battle, unit.line, next_in_line(unit.behind))
        if unit.line.front is None:
            exclude(unit.side.manned, unit.line)


@rule
def join_line(battle: Battle, unit: Unit, line: Line) -> None:
    """A unit that is in no file joins the back of a line."""
    unit.line, unit.state = line, "steady"
    unit.side.in_line += 1
    join(line.units, unit)
    if line.front is None:
        include(unit.side.manned, line)
        _change_front(battle, line, unit)


@rule
def rejoin(battle: Battle, unit: Unit, line: Line) -> None:
    """A unit that has left its line joins the back of that line, or of another."""
    leave(unit.line.units, unit)
    join_line(battle, unit, line)


@rule
def nearest_enemy(side: Side, line: Line) -> Line:
    """The side's line in the nearest file with an enemy front, the lower on a tie; `line` with none."""
    below, above = member_before(side.enemy.manned, line.place), member_after(side.enemy.manned, line.place)
    if above is None:
        return line if below is None else below.facing
    here = line.file.number
    if below is not None and here - below.file.number <= above.file.number - here:
        return below.facing
    return above.facing


@rule
def last_to_wait(side: Side, line: Line, nearest: Line) -> int:
    """A front in `line` must wait, since a friend in `nearest` has yet to engage. So must those after it, up
    to the next enemy, or halfway if they could reach that one. Returns the number of the last such file."""
    enemy = member_after(side.enemy.manned, line.place)
    if enemy is None:
        return MAX_FILE
    is_open = (enemy.facing.front is None) | (enemy.file.gap == 0)
    return (nearest.file.number + enemy.file.number) // 2 if is_open else enemy.file.number - 1
