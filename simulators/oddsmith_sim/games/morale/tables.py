"""The seven morale tables and Fate's two, with the game's own rows and numbers as the defaults."""

from typing import Annotated, Any, Literal, get_args

from ...engine import Between, Dice, Model, RollTable, Span, dice, number, option, span
from ..sides import Colour
from .forces import TroopName
from .rows import MoraleTable, Row

MAX_TURNS = 1000
USUAL_FATE_TURN = 3

Turns = Annotated[Dice, Between(0, MAX_TURNS)]


def change(default: Any, about: str, label: str) -> Any:
    """A gain or, below 0, a loss."""
    return number(default, -20, 20, about, label=label)


class Shifts(Row):
    morale: int = change(..., "added to its morale score", label="the morale change for {}")


class Spreads(Row):
    friends: int = change(
        ..., "added to the morale scores of nearby friends", label="friends' morale change for {}"
    )


class Heartens(Shifts):
    edge: int = change(..., "added to its edge until it fails", label="the edge for {}")


class Quits(Row):
    rallies_after: Turns = option(
        ..., "turns until a charismatic unit's one rally check", label="the wait to rally for {}"
    )


class Forlorn(Row):
    morale: int = change(..., "added to its current morale until it passes", label="the morale change for {}")
    edge: int = change(
        ..., "added to its edge for the first turns, or until it fails", label="the edge for {}"
    )
    through_turn: int = number(..., 0, MAX_TURNS, "the last turn of that edge", label="the last turn for {}")


class Hesitates(Row):
    pressed: int = change(
        ..., "added to its morale when it is pressed", label="the morale change if pressed, for {}"
    )


class Hesitant(Hesitates):
    through_turn: Turns = option(..., "the last turn of this state", label="the last turn for {}")


class Quarrelsome(Hesitant):
    edge: int = change(..., "added to its edge in melee", label="the edge for {}")


class Balks(Spreads, Shifts):
    turns: Turns = option(..., "turns in which it then takes no order", label="the turns lost for {}")


class Falters(Row):
    covers: float = number(
        ..., 0, 1, "the share of the distance that it covers, rounded down", label="the share covered for {}"
    )


class Emboldens(Spreads, Heartens):
    pass


class Wavers(Row):
    morale: int = change(..., "added to its current morale until it passes", label="the morale change for {}")
    edge: int = change(..., "added to its edge until it passes", label="the edge for {}")


class Enraged(Shifts):
    to_hit: int = change(..., "added to its rolls to hit for the battle", label="the bonus to hit for {}")


class Shaken(Shifts):
    edge: int = change(..., "added to its edge until it passes", label="the edge for {}")


class Retreats(Row):
    morale: int = change(
        ...,
        "added to its score beside the retreat's own loss, if that counts twice",
        label="the morale change for {}",
    )


class Flees(Retreats):
    edge: int = change(..., "added to its edge for the battle", label="the edge for {}")


class Breaks(Shifts):
    rallies_after: Turns = option(..., "turns until its first rally check", label="the wait to rally for {}")


_BALKS = Balks(when="12", morale=-2, friends=-1, turns=dice("1d3"))


class FirstSight(MoraleTable):
    quits: Quits = Quits(when="12", rallies_after=dice("1d6+6"))
    heartened: Heartens = Heartens(when="2", morale=3, edge=2)
    forlorn: Forlorn = Forlorn(when="exactly", morale=-2, edge=2, through_turn=6)
    determined: Heartens = Heartens(when="passes by 5+", morale=2, edge=1)
    steady: Row = Row(when="passes")
    hesitant: Hesitant = Hesitant(when="fails by 1-3", through_turn=dice("1d3"), pressed=-2)
    quarrelsome: Quarrelsome = Quarrelsome(when="fails by 4+", through_turn=dice("1d4"), pressed=-3, edge=-1)


class Advance(MoraleTable):
    under: int = number(
        9,
        0,
        31,
        "only a unit whose current morale is under this checks",
        label="the morale that needs no check to advance",
    )
    balks: Balks = _BALKS
    hesitates: Hesitates = Hesitates(when="fails", pressed=-2)
    falters: Falters = Falters(when="exactly", covers=0.5)
    advances: Row = Row(when="passes")


class Charge(MoraleTable):
    balks: Balks = _BALKS
    emboldened: Shifts = Shifts(when="2", morale=3)
    hangs_back: Shifts = Shifts(when="fails", morale=-1)
    ragged: Shifts = Shifts(when="exactly", morale=-1)
    charges: Row = Row(when="passes")


class Hold(MoraleTable):
    scatters: Row = Row(when="12")
    emboldened: Emboldens = Emboldens(when="2", morale=2, friends=2, edge=1)
    retreats: Row = Row(when="fails by 5+")
    wavers: Wavers = Wavers(when="fails by 1-4", morale=-2, edge=-1)
    stands: Row = Row(when="exactly")
    sets: Row = Row(when="passes")


class Rear(MoraleTable):
    surrenders: Row = Row(when="12")
    enraged: Enraged = Enraged(when="2", morale=2, to_hit=1)
    stands: Row = Row(when="passes")
    shaken: Shaken = Shaken(when="fails by 1-2", morale=-2, edge=-2)
    retreats: Flees = Flees(when="fails by 3-4", morale=-2, edge=-2)
    breaks: Breaks = Breaks(when="fails by 5+", morale=-3, rallies_after=dice("2d6"))


class Leader(MoraleTable):
    scatters: Row = Row(when="12")
    new_leader: Shifts = Shifts(when="2", morale=1)
    breaks: Row = Row(when="fails")
    retreats: Retreats = Retreats(when="exactly", morale=-2)
    stands: Shifts = Shifts(when="passes", morale=-2)


class Rally(MoraleTable):
    scatters: Row = Row(when="12")
    inspired: Spreads = Spreads(when="2", friends=1)
    rallies: Row = Row(when="passes")
    fails: Row = Row(when="fails")


GoodEvent = Literal["relief", "vigor", "just_cause", "hush", "able_command", "purpose"]
BadEvent = Literal["withdrawal", "detachment", "fatigue", "dark_skies", "distraction", "hesitant_command"]
GOOD_EVENTS: tuple[GoodEvent, ...] = get_args(GoodEvent)
BAD_EVENTS: tuple[BadEvent, ...] = get_args(BadEvent)


class GoodFate(RollTable):
    die: Dice = option(dice("d6"), "picks the event", label="the die for good fate")
    relief: Span = option(span(1), "a fresh unit joins the command")
    vigor: Span = option(span(2), "the command's units regain lost stands")
    just_cause: Span = option(span(3), "the side charges and stands charges with no check")
    hush: Span = option(span(4), "every shot hits")
    able_command: Span = option(span(5), "the command's bonus and reach grow")
    purpose: Span = option(span(6), "a unit marches faster")


class BadFate(RollTable):
    die: Dice = option(dice("d6"), "picks the event", label="the die for bad fate")
    withdrawal: Span = option(span(1), "a unit leaves the battle")
    detachment: Span = option(span(2), "the command's units may lose stands")
    fatigue: Span = option(span(3), "a unit takes no order and does not shoot")
    dark_skies: Span = option(span(4), "ranges are shorter")
    distraction: Span = option(span(5), "the command has no bonus and takes no orders")
    hesitant_command: Span = option(span(6), "a unit takes no order")


class Force(Model):
    event: Literal[GoodEvent, BadEvent] = option(
        ..., "the one event that happens", label="the forced Fate event"
    )
    side: Colour = option("red", "the side that it befalls", label="the forced event's side")
    turn: int = number(
        USUAL_FATE_TURN, 1, MAX_TURNS, "the turn in which it happens", label="the forced event's turn"
    )
    special: bool = option(False, "whether it is special", label="the forced event's special form")


class Fate(Model):
    every: int = number(
        0,
        0,
        MAX_TURNS,
        "Fate is rolled every so many turns; 0 is off, and the game says 3",
        label="turns between Fate rolls",
        one="turn between Fate rolls",
    )
    force: Force | None = option(
        None,
        "one event in place of all Fate rolls: event, side, turn, special",
        label="the forced Fate event",
    )
    die: int = number(6, 2, 100, "sides of the die that each army rolls", label="the Fate die's sides")
    good: GoodFate = option(GoodFate(), "", label="good fate", fields="the rolls for {name}")
    bad: BadFate = option(BadFate(), "", label="bad fate", fields="the rolls for {name}")
    average: TroopName = option(
        "regulars", "one fresh unit of it joins a command", label="the troop that relief brings"
    )
    elite: TroopName = option(
        "veterans", "it comes in place of the average troop", label="the troop that special relief brings"
    )
    vigor_regains: float = number(
        0.5,
        0,
        1,
        "the share of its lost stands that vigor restores, rounded down",
        label="the share that vigor restores",
    )
    just_cause_gap: int = number(
        2, 1, 1000, "the gap that a special just cause charges across", label="a special just cause's reach"
    )
    hush_volleys: int = number(
        2, 1, 10, "how often one unit shoots in a special hush", label="volleys in a special hush"
    )
    able_command_times: int = number(
        2, 1, 10, "what able command multiplies bonus and reach by", label="able command's multiplier"
    )
    purpose_march: int = number(
        4, 1, 1000, "how far a unit marches with purpose", label="the length of a march with purpose"
    )
    purpose_gap: int = number(
        2, 1, 1000, "the least gap that it marches to", label="the least gap after a march with purpose"
    )
    detachment_die: int = number(
        6,
        1,
        100,
        "sides of the die that each unit rolls for a detachment",
        label="the detachment die's sides",
    )
    detachment_up_to: int = number(
        2,
        0,
        100,
        "on this or less, a unit loses as many stands as it rolled",
        label="the highest roll that detaches",
    )
    detachment_two_on: int = number(
        4,
        1,
        101,
        "if special, a unit loses 2 stands on this or more, else 1",
        label="the roll that detaches two stands",
    )
    fatigue_units: int = number(
        2, 1, 100, "units that special fatigue strikes", label="units struck by special fatigue"
    )
    dark_skies_turns: int = number(
        3, 1, MAX_TURNS, "turns of dark skies, the first counted", label="turns of dark skies"
    )
    dark_skies_range: float = number(
        0.5,
        0,
        1,
        "the share of each range that is left, rounded down",
        label="the share of range under dark skies",
    )
