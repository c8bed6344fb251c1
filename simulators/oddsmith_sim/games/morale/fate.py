"""Step 1: Fate, and its twelve events."""

from ...engine import die, formula, moment, note, pick, rekey, report, roll_on, rule, take
from . import events
from .lines import in_line, leave_line
from .state import Battle, Command, Side, Unit
from .tables import GOOD_EVENTS, BadEvent, GoodEvent
from .units import lose_stands, muster, regain_stands, share_of

MAX_TIES = 100


@rule
def fate_step(battle: Battle) -> None:
    fate = battle.rules.fate
    force = fate.force
    if force is not None:
        if battle.turn == force.turn:
            befall(battle, battle.red if force.side == "red" else battle.blue, force.event, force.special)
    elif fate.every > 0 and battle.turn % fate.every == 0:
        _roll_fate(battle)


@formula("roll(1, fate.die)")
def fate_roll(battle: Battle, side: Side) -> int:
    """A side's die for Fate. The higher decides: even is good for that side, odd is bad for the other."""
    return die(battle, battle.rules.fate.die)


@rule
def read_fate(red: int, blue: int) -> tuple[bool, bool]:
    """From two unequal dice: whether the fate is good, and whether it is red's."""
    is_good = max(red, blue) % 2 == 0
    return is_good, (red > blue) == is_good


@rule
def _roll_fate(battle: Battle) -> None:
    fate, ties = battle.rules.fate, 0
    rekey(battle, "fate", battle.turn)
    while True:
        red, blue = fate_roll(battle, battle.red), fate_roll(battle, battle.blue)
        if red != blue:
            break
        if ties == 0:
            note(battle, "  Fate: both roll {}, so the event will be special.", red)
        else:
            note(battle, "  Fate: both roll {}, again.", red)
        ties += 1
        if ties == MAX_TIES:  # only a house rule can do that
            note(battle, "  Fate cannot decide, so there is no event.")
            return
    special = ties > 0
    is_good, is_reds = read_fate(red, blue)
    note(
        battle,
        "  Fate: red rolls {}, and blue {}. The higher die is {}.",
        red,
        blue,
        "even" if is_good else "odd",
    )
    side = battle.red if is_reds else battle.blue
    befall(battle, side, roll_on(battle, fate.good) if is_good else roll_on(battle, fate.bad), special)


@rule
def befall(battle: Battle, side: Side, event: str, special: bool) -> None:
    """An event befalls one random command of a side."""
    rekey(battle, "event", battle.turn)
    command = side.commands[_any_of(battle, len(side.commands))]
    battle.event, battle.command = event, command
    battle.special_fate += special
    _gather(battle, side, command)
    if event in GOOD_EVENTS:
        told = events.SPECIAL_GOOD_FATE if special else events.GOOD_FATE
        report(battle, told, None, side, command=command, fate=event, battle=battle)
        side.good_fate += 1
        _good_fate(battle, side, event, special)
    else:
        told = events.SPECIAL_BAD_FATE if special else events.BAD_FATE
        report(battle, told, None, side, command=command, fate=event, battle=battle)
        side.bad_fate += 1
        _bad_fate(battle, side, event, special)  # type: ignore[arg-type]


@moment(side="has good fate")
def _good_fate(battle: Battle, side: Side, event: GoodEvent, special: bool) -> None:
    """A good `event` takes effect."""
    fate, command = battle.rules.fate, battle.command
    if event == "relief":
        unit = take(side.reliefs)
        unit.sheet = battle.elite if special else battle.average
        side.units.append(unit)
        muster(battle, unit, command.lines[_any_of(battle, len(command.lines))])
    elif event == "vigor":
        _vigor(battle, special)
    elif event == "just_cause":
        _just_cause(battle, side, special)
    elif event == "hush":
        battle.hush_in = battle.turn
        note(battle, "    This turn every shot hits.")
        if special:
            _narrow_to(battle, 1)
            for unit in battle.candidates:
                unit.fated_in = battle.turn
                note(battle, "    {} will shoot {} times.", unit, fate.hush_volleys)
    elif event == "able_command":
        for each in side.commands:
            if special or each == command:
                each.times, each.fated_in = fate.able_command_times, battle.turn
                note(
                    battle, "    This turn command {0.number} has {0.times} times its bonus and reach.", each
                )
    elif event == "purpose":
        if not special:
            _narrow_to(battle, 1)
        for unit in battle.candidates:
            unit.fated_in = battle.turn
            note(battle, "    {} will march {}.", unit, fate.purpose_march)


@moment(side="has bad fate")
def _bad_fate(battle: Battle, side: Side, event: BadEvent, special: bool) -> None:
    """A bad `event` takes effect."""
    fate, command = battle.rules.fate, battle.command
    if event == "withdrawal":
        _withdraw(battle)
        if special and len(side.commands) > 1:
            _gather(battle, side, _another(battle, side, command))
            _withdraw(battle)
    elif event == "detachment":
        for unit in battle.candidates:
            _detach(battle, unit, special)
    elif event == "fatigue":
        _narrow_to(battle, fate.fatigue_units if special else 1)
        for unit in battle.candidates:
            _bar(battle, unit)
            note(battle, "    This turn {} takes no order, and does not shoot.", unit)
    elif event == "dark_skies":
        battle.dim_through = battle.turn + fate.dark_skies_turns - 1
        if special:
            battle.dark_through = battle.dim_through
        note(
            battle,
            "    Nobody shoots through turn {}." if special else "    Ranges are shorter through turn {}.",
            battle.dim_through,
        )
    elif event == "distraction":
        _distract(battle, side, command)
        if special and len(side.commands) > 1:
            _distract(battle, side, _another(battle, side, command))
    elif event == "hesitant_command":
        if not special:
            _narrow_to(battle, 1)
        for unit in battle.candidates:
            _bar(battle, unit)
            note(battle, "    This turn {} takes no order.", unit)


@rule
def _any_of(battle: Battle, count: int) -> int:
    return pick(battle, count) if count > 1 else 0


@rule
def _another(battle: Battle, side: Side, command: Command) -> Command:
    place = _any_of(battle, len(side.commands) - 1)
    other = side.commands[place + (place >= command.number - 1)]
    note(battle, "    It strikes command {} too.", other.number)
    return other


@rule
def _gather(battle: Battle, side: Side, command: Command) -> None:
    """The candidates become the command's units in line, in listed order."""
    battle.candidates.clear()
    for unit in side.units:
        if unit.line.command == command and in_line(unit):
            battle.candidates.append(unit)


@rule
def _narrow_to(battle: Battle, count: int) -> None:
    """Keep so many of the candidates, at random."""
    units = battle.candidates
    if not units:
        note(battle, "    The command has no unit in line to pick.")
    for place in range(min(count, len(units))):
        other = place + _any_of(battle, len(units) - place)
        units[place], units[other] = units[other], units[place]
    while len(units) > count:
        units.pop()


@rule
def _bar(battle: Battle, unit: Unit) -> None:
    unit.barred_through, unit.fated_in = max(unit.barred_through, battle.turn), battle.turn


@rule
def _vigor(battle: Battle, special: bool) -> None:
    most_lost = 0
    for unit in battle.candidates:
        most_lost = max(most_lost, unit.full_stands - unit.stands)
    for unit in battle.candidates:
        lost = unit.full_stands - unit.stands
        regained = share_of(lost, battle.rules.fate.vigor_regains)
        if special and lost == most_lost:
            regained, special = lost, False
        regain_stands(battle, unit, regained)


@rule
def _just_cause(battle: Battle, side: Side, special: bool) -> None:
    for each in (battle.red, battle.blue):
        if each == side or battle.rules.rulings.just_cause == "both_sides":
            each.just_cause_in = battle.turn
            note(battle, "    This turn {} charges, and stands a charge, with no check.", each)
    if special:
        note(battle, "    The command charges from a gap of {}.", battle.rules.fate.just_cause_gap)
        for unit in battle.candidates:
            unit.fated_in = battle.turn


@rule
def _withdraw(battle: Battle) -> None:
    _narrow_to(battle, 1)
    for unit in battle.candidates:
        report(battle, events.WITHDRAWS, unit)
        leave_line(battle, unit, "gone")


@rule
def _detach(battle: Battle, unit: Unit, special: bool) -> None:
    fate = battle.rules.fate
    rekey(battle, "detachment", battle.turn, unit.key)
    face = die(battle, fate.detachment_die)
    count = face if face <= fate.detachment_up_to else 0
    if special:
        count = 2 if face >= fate.detachment_two_on else 1
    lost = lose_stands(battle, unit, count)
    report(battle, events.DETACHES, unit, amount=lost)
    if unit.stands == 0:
        report(battle, events.GONE, unit)
        leave_line(battle, unit, "gone")


@rule
def _distract(battle: Battle, side: Side, command: Command) -> None:
    note(battle, "    This turn command {} has no bonus, and takes no orders.", command.number)
    command.times, command.fated_in = 0, battle.turn
    _gather(battle, side, command)
    for unit in battle.candidates:
        _bar(battle, unit)
