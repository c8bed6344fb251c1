"""A battle, from first sight to its end."""

from ...engine import exclude, moment, note, pick, rekey, report, roll, rule
from . import events
from .blows import exchange_blows
from .checks import first_sight, half_strength_check, leader_check, rally_check
from .fate import fate_step
from .lines import in_line
from .orders import give_orders
from .state import Battle, Side
from .story import mark_end, mark_turn
from .units import current_morale, is_hesitant, is_quarrelsome, muster


@rule
def play(battle: Battle) -> None:
    note(
        battle,
        "The armies take the field, at a gap of {}. In each file, the first to join stands in front.",
        battle.rules.gap,
    )
    deploy(battle)
    _start_battle(battle)
    note(battle, "Turn 0: first sight. A check passes on a roll of at most the unit's current morale.")
    for side in (battle.red, battle.blue):
        for unit in side.units:
            if in_line(unit):
                first_sight(battle, unit)
    while battle.red.in_line > 0 and battle.blue.in_line > 0 and battle.turn < battle.rules.max_turns:
        play_turn(battle)
    conclude(battle)


@rule
def deploy(battle: Battle) -> None:
    for side in (battle.red, battle.blue):
        for unit in side.units:
            muster(battle, unit, unit.line)
    for line in battle.red.lines:
        line.file.gap = battle.rules.gap


@moment("start of battle")
def _start_battle(battle: Battle) -> None:
    """The armies have taken the field, and first sight is next."""


@moment("start of turn")
def _start_turn(battle: Battle) -> None:
    """Before Fate and the orders."""


@moment("end of turn")
def _end_turn(battle: Battle) -> None:
    """After the rallies, and before it is seen whether a side has lost."""


@rule
def play_turn(battle: Battle) -> None:
    battle.turn += 1
    mark_turn(battle)
    _start_turn(battle)
    fate_step(battle)
    sides = (battle.red, battle.blue)
    rekey(battle, "first go", battle.turn)
    first = pick(battle, 2)
    report(battle, events.GOES_FIRST, sides[first])
    give_orders(battle, sides[first])
    give_orders(battle, sides[1 - first])
    exchange_blows(battle)
    losses_step(battle)
    rallies_step(battle)
    _end_turn(battle)


@rule
def losses_step(battle: Battle) -> None:
    """Step 4: checks for fallen leaders, and for being at half strength when the step began."""
    battle.next_losses = battle.turn + 1
    for side in (battle.red, battle.blue):
        for unit in side.with_losses:
            if unit.leader_fell_in == battle.turn and in_line(unit):
                leader_check(battle, unit)
            if unit.half_check_from <= battle.turn and in_line(unit):
                half_strength_check(battle, unit)
            if unit.leader_fell_in <= battle.turn and unit.half_check_from != battle.next_losses:
                exclude(side.with_losses, unit)  # a rally brings it back


@rule
def rallies_step(battle: Battle) -> None:
    """Step 5: rally checks for those that are due; then charismatic leaders restore order."""
    for side in (battle.red, battle.blue):
        for unit in side.rallying:
            if unit.rallies_from <= battle.turn:
                rally_check(battle, unit)
    for side in (battle.red, battle.blue):
        if battle.turn < side.unruly_through:
            _restore_order(battle, side)


@rule
def _restore_order(battle: Battle, side: Side) -> None:
    for unit in side.units:
        is_unruly = is_hesitant(battle, unit) or is_quarrelsome(battle, unit)
        if unit.charismatic and is_unruly and unit.state != "gone":
            rekey(battle, "charisma", battle.turn, unit.key)
            total, morale = roll(battle, battle.rules.check.dice), current_morale(battle, unit)
            report(
                battle,
                events.CALMS if total <= morale else events.STAYS_UNRULY,
                unit,
                roll=total,
                needed=morale,
            )
            if total <= morale:
                unit.hesitant_through = unit.quarrelsome_through = 0


@rule
def conclude(battle: Battle) -> None:
    red, blue = battle.red, battle.blue
    battle.turns = battle.turn
    mark_end(battle)
    if red.in_line > 0 and blue.in_line > 0:
        battle.timeout = True
        report(battle, events.TIMEOUT, amount=battle.turn)
    elif red.in_line == 0 and blue.in_line == 0:
        battle.draw = True
        report(battle, events.DRAW, turn=battle.turn)
    else:
        battle.red_wins, battle.blue_wins = red.in_line > 0, blue.in_line > 0
        winner, loser = (red, blue) if battle.red_wins else (blue, red)
        battle.rout_check, battle.rout_turn = loser.rout_cause, loser.rout_turn
        battle.rout_spent = loser.rout_spent
        report(battle, events.WINS, winner, loser, turn=battle.turn)
    for side in (red, blue):
        for place in range(len(side.outcomes)):
            outcome, unit = side.outcomes[place], side.units[place]
            outcome.gave_way, outcome.gave_way_in = unit.first_gave_way >= 0, unit.first_gave_way
            outcome.stands_left = unit.stands
