"""The records of an engagement, and how a scenario sets them up."""

from dataclasses import astuple
from typing import Annotated, Literal

from ...engine import Column, Fixed, OpenTrial
from ..fists_of_dice import MAX_SIDES, MAX_STAT, Handful, handful, with_constants
from .scenario import RESULTS, Assumed, DamageRolls, DamageTable, Vehicle, Vehicles

FAR = 10**6
"""Past any margin."""
PAST_PLAIN = MAX_STAT + 2 * MAX_SIDES + 1
"""Past any margin that two plain dice give. In SIMD lanes, every number must be small."""
SEATS = 3, 5, 8
"""A single shot is compiled for at most so many aboard."""
DAMAGED, DESTROYED = 1, 2
"""The harm that a part has taken."""

Result = Literal[
    "miss", "glance", "crew_hit", "damage", "serious", "critical", "explosion", "headshot", "no_effect"
]  # fmt: skip


class Gun(Fixed):
    """The weapon, with its recoil and the rulings worked in."""

    name: str
    power: int
    aim: int
    acidic: int
    acid_lasts: bool
    rolls_to_hit: bool
    crew_hit_strength: int
    critical_strength: int
    explosion_strength: int


class Steps(Fixed):
    """The least margin of each result, on a table whose results come in their usual order."""

    glance: int
    crew_hit: int
    damage: int
    serious: int
    critical: int


class Engagement(OpenTrial, check_overflow=False):
    rules: Vehicles
    assumed: Assumed
    damage_rolls: DamageRolls
    table: DamageTable
    steps: Steps
    gun: Gun
    vehicle: Vehicle
    dice: Handful
    """What a hit of this gun rolls: the margin dice, or the headshot dice."""
    reads_table: bool
    plain_dice: bool
    """One or two plain dice, and no house rule."""
    in_steps: bool
    max_shots: int
    armor: int
    most_rolls: int = 0
    most_aboard: int = 0
    """Loops over damage rolls and over people take so many turns; with 0, just those that they need."""
    one_die: bool = False
    """It is known that `dice` has no second."""

    exploded: Annotated[bool, Column("exploded")] = False
    crewless: Annotated[bool, Column("left crewless")] = False
    wrecked: Annotated[bool, Column("wrecked")] = False
    timeout: Annotated[bool, Column("still in action", timeout=True)] = False
    shots: Annotated[int, Column("shots fired")] = 0
    crew_lost: Annotated[int, Column("crew members lost")] = 0
    passengers_lost: Annotated[int, Column("passengers lost")] = 0
    stuns: Annotated[int, Column("times the crew was stunned")] = 0
    repairs: Annotated[int, Column("parts repaired")] = 0
    first_result: Annotated[Result, Column("the first shot's result")] = "miss"
    knocked_out: Annotated[bool, Column("knocked out", detail=True)] = False

    drive_harm: int = 0
    weapon_harm: int = 0
    """Of all weapons, two to each. Only the first one left can be damaged: it is when this is odd."""


class Salvo(Engagement):
    """A set number of shots. To outlast them is a result, and no time-out."""

    timeout: Annotated[bool, Column("still in action", timeout=False)] = False
    shots: Annotated[int, Column("shots fired", cut_by="timeout")] = 0


class OneShot(Salvo, simd=True):
    """The same rules with every loop of a fixed length, so that the compiler plays trials in SIMD lanes."""

    reads_table: Literal[True]
    plain_dice: Literal[True]
    in_steps: Literal[True]
    max_shots: Literal[1]
    most_rolls: Literal[4] = 4


def set_up(scenario: Vehicles) -> Engagement:
    """One shot with plain dice, few aboard and no house rule gets a record that is played in SIMD lanes."""
    vehicle, regular = scenario.vehicle, scenario.weapon.kind == "regular"
    dice = handful(scenario.margin_dice if regular else scenario.headshot_dice)
    plain_dice = dice.plain and not scenario.has_house_rules
    table = scenario.ruled(scenario.table)
    steps, in_steps = _steps(table)
    rolls, aboard = max(scenario.damage_rolls.fields().values()), vehicle.crew + vehicle.passengers
    record: type[Engagement] = Salvo if scenario.is_salvo else Engagement
    if (
        regular
        and plain_dice
        and in_steps
        and scenario.max_shots == 1
        and rolls <= 4
        and aboard <= max(SEATS)
    ):
        seats = min(most for most in SEATS if aboard <= most)
        record = with_constants(OneShot, most_aboard=seats, one_die=not dice.second)
        steps = Steps(*(min(max(each, -PAST_PLAIN), PAST_PLAIN) for each in astuple(steps)))
    return record(
        rules=scenario,
        assumed=scenario.assumed,
        damage_rolls=scenario.damage_rolls,
        table=table,
        steps=steps,
        gun=_gun(scenario),
        vehicle=vehicle,
        dice=dice,
        reads_table=regular,
        plain_dice=plain_dice,
        in_steps=in_steps,
        max_shots=scenario.max_shots,
        armor=vehicle.armor,
    )


def _gun(scenario: Vehicles) -> Gun:
    weapon, strength = scenario.weapon, scenario.strength
    return Gun(
        name=f"{weapon.kind} weapon",
        power=weapon.power,
        aim=scenario.aim(),
        acidic=weapon.acidic,
        acid_lasts=scenario.rulings.acid == "lasting",
        rolls_to_hit=weapon.kind == "regular" or scenario.rulings.sniper_rolls == "twice",
        crew_hit_strength=max(strength.crew_hit_least, weapon.power // strength.crew_hit_divisor),
        critical_strength=weapon.power // strength.critical_divisor,
        explosion_strength=weapon.power // strength.explosion_divisor,
    )


def _steps(table: DamageTable) -> tuple[Steps, bool]:
    """A table's steps, and whether they tell all of it."""
    ranks = [RESULTS.index(result) for result in table.results]
    least = []
    for rank in range(len(RESULTS) - 1):
        worse = sum(other > rank for other in ranks)
        least.append(-FAR if worse == 0 else FAR if worse == len(ranks) else table.lowest + worse)
    return Steps(*least), ranks == sorted(ranks, reverse=True)
