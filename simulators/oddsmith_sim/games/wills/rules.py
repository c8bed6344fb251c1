"""Two armies trade fire until the nerve of one gives way. An army's units are alike, so they are counted."""

from typing import Annotated

from ...engine import Column, Event, Record, Trial, chance, note, pick, rekey, report, roll, rule
from .scenario import Force, Wills


class Army(Record):
    name: str
    force: Force
    units: int
    disordered: int = 0
    """How many of the units are out of formation."""
    destroyed: Annotated[int, Column("{} units destroyed")] = 0
    fled: Annotated[int, Column("{} units that fled")] = 0
    clashes_won: Annotated[int, Column("clashes that {} began and won")] = 0


class Battle(Trial, check_overflow=False):
    rules: Wills
    red: Army
    blue: Army
    red_wins: Annotated[bool, Column("red wins")] = False
    blue_wins: Annotated[bool, Column("blue wins")] = False
    draw: Annotated[bool, Column("both armies are gone")] = False
    timeout: Annotated[bool, Column("time runs out", timeout=True)] = False
    turns: Annotated[int, Column("turns")] = 0


def set_up(scenario: Wills) -> Battle:
    red, blue = scenario.red, scenario.blue
    return Battle(scenario, Army("red", red, red.units), Army("blue", blue, blue.units))


TURN = Event[None, None]("turn", "Turn {amount}. Units: red {red}, blue {blue}.")
_CLASH = "  {actor} begins a clash of wills: {own} against {other}. "
CLASH_WON = Event[Army, Army]("clash_won", _CLASH + "Won: {target} has {target.disordered} out of formation.")
CLASH_LOST = Event[Army, Army]("clash_lost", _CLASH + "Nothing comes of it.")
FIRES = Event[Army, Army](
    "fire", "  {actor} fires with {amount} of its units, each needing under {chance:g}, and kills {kills}."
)
KILLS = Event[Army, Army](
    "kill",
    "  {target} loses {amount} of its units: {target.units} left, {target.disordered} out of formation.",
)
_SCORE = "  {actor} tests on its score of {score}: {roll}, needing {needed} or less. "
HOLDS = Event[Army, None]("hold", _SCORE + "It holds.")
WAVERS = Event[Army, None]("waver", _SCORE + "It fails.")
ARMY_FLEES = Event[Army, None]("flee", "    The whole army flees.")
UNITS_FLEE = Event[Army, None](
    "flee", "    Each unit tests, needing {actor.force.morale} or less: {amount} flee, {actor.units} left."
)
RALLIES = Event[Army, None](
    "rally",
    "  {actor} rallies {amount} of the {tested} out of formation, each needing {actor.force.morale} or less.",
)


@rule
def play(battle: Battle) -> None:
    red, blue = battle.red, battle.blue
    introduce(battle, red)
    introduce(battle, blue)
    while red.units > 0 and blue.units > 0 and battle.turns < battle.rules.max_turns:
        battle.turns += 1
        take_turn(battle, red, blue)
    battle.red_wins = red.units > 0 and blue.units == 0
    battle.blue_wins = blue.units > 0 and red.units == 0
    battle.draw = red.units == 0 and blue.units == 0
    battle.timeout = red.units > 0 and blue.units > 0
    if battle.timeout:
        note(battle, "The battle is still undecided after {} turns: a time-out.", battle.turns)
    elif battle.draw:
        note(battle, "Both armies are gone: a draw.")
    else:
        note(battle, "{0} wins, with {0.units} of its units left.", red if battle.red_wins else blue)


@rule
def introduce(battle: Battle, army: Army) -> None:
    note(
        battle,
        "{0} has an army of {0.units} at morale {1.morale}, under a commander of {1.commander}.",
        army,
        army.force,
    )


@rule
def take_turn(battle: Battle, red: Army, blue: Army) -> None:
    report(battle, TURN, amount=battle.turns, red=red.units, blue=blue.units)
    clash(battle, red, blue)
    clash(battle, blue, red)
    blue_losses = fire(battle, red, blue)
    red_losses = fire(battle, blue, red)
    if red_losses:
        lose_units(battle, red, red_losses, to=blue)
        check_score(battle, red)
    if blue_losses:
        lose_units(battle, blue, blue_losses, to=red)
        check_score(battle, blue)
    rally(battle, red)
    rally(battle, blue)


@rule
def clash(battle: Battle, army: Army, enemy: Army) -> None:
    """The commander that begins a clash needs the higher total to throw an enemy unit out of formation."""
    rules = battle.rules
    rekey(battle, "clash", battle.turns, army.name)
    own = roll(battle, rules.clash_die) + army.force.commander
    other = roll(battle, rules.clash_die) + enemy.force.commander
    if own > other:
        army.clashes_won += 1
        enemy.disordered = min(enemy.units, enemy.disordered + rules.assumed.thrown_units)
    report(battle, CLASH_WON if own > other else CLASH_LOST, army, enemy, own=own, other=other)


@rule
def fire(battle: Battle, army: Army, enemy: Army) -> int:
    """The enemy units that an army destroys. Only units in formation fire."""
    kill_chance = battle.rules.assumed.kill_chance
    rekey(battle, "fire", battle.turns, army.name)
    firing = army.units - army.disordered
    kills = 0
    for _ in range(firing):
        kills += chance(battle, kill_chance)
    report(battle, FIRES, army, enemy, amount=firing, chance=kill_chance, kills=kills)
    return min(kills, enemy.units)


@rule
def lose_units(battle: Battle, army: Army, losses: int, to: Army) -> None:
    """Each kill takes a different unit at random, in formation or not."""
    rekey(battle, "losses", battle.turns, army.name)
    for _ in range(losses):
        if army.disordered > 0 and pick(battle, army.units) < army.disordered:
            army.disordered -= 1
        army.units -= 1
    army.destroyed += losses
    report(battle, KILLS, to, army, amount=losses)


@rule
def score_of(rules: Wills, force: Force, units: int) -> int:
    return min(units * force.morale, rules.max_score)


@rule
def score_number(rules: Wills, score: int) -> int:
    """The highest roll that passes a test on this score."""
    return int(score / rules.assumed.score_divisor + 1e-9)  # 33 / 1.1 comes out just under 30


@rule
def holds(battle: Battle, army: Army) -> bool:
    """Whether an army passes a test on its score."""
    rules = battle.rules
    rekey(battle, "score", battle.turns, army.name)
    score = score_of(rules, army.force, army.units)
    rolled, needed = roll(battle, rules.assumed.score_die), score_number(rules, score)
    report(battle, HOLDS if rolled <= needed else WAVERS, army, score=score, roll=rolled, needed=needed)
    return rolled <= needed


@rule
def check_score(battle: Battle, army: Army) -> None:
    """An army that lost a unit this turn tests on the score of those that are left."""
    rules = battle.rules
    if rules.rulings.failed_score == "ignored" or army.units == 0 or holds(battle, army):
        return
    before = army.units
    if rules.rulings.failed_score == "army_flees":
        army.units = army.disordered = 0
        report(battle, ARMY_FLEES, army, amount=before)
    else:
        in_formation = passes(battle, army, army.units - army.disordered)
        army.disordered = passes(battle, army, army.disordered)
        army.units = in_formation + army.disordered
        report(battle, UNITS_FLEE, army, amount=before - army.units)
    army.fled += before - army.units


@rule
def rally(battle: Battle, army: Army) -> None:
    """Each unit out of formation tests, and is back in it if it passes."""
    if army.disordered > 0:
        rekey(battle, "rally", battle.turns, army.name)
        rallied = passes(battle, army, army.disordered)
        report(battle, RALLIES, army, amount=rallied, tested=army.disordered)
        army.disordered -= rallied


@rule
def passes(battle: Battle, army: Army, units: int) -> int:
    """How many of these units pass a morale test."""
    passed = 0
    for _ in range(units):
        passed += roll(battle, battle.rules.test_die) <= army.force.morale
    return passed
