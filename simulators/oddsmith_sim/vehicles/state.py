"""The record of one gun firing at one vehicle, and how a scenario sets it up."""

from typing import Annotated, Literal

from ..engine import Column, Fixed, Trial
from ..fists_of_dice import Handful, handful
from .scenario import Assumed, DamageRolls, DamageTable, Vehicle, Vehicles

Result = Literal[
    "miss", "glance", "crew_hit", "damage", "serious", "critical", "explosion", "headshot", "no_effect"
]  # fmt: skip


class Gun(Fixed):
    """The weapon, with its recoil and the rulings worked in."""

    power: int
    aim: int
    acidic: int
    acid_lasts: bool
    rolls_to_hit: bool
    reads_table: bool
    crew_hit_strength: int
    critical_strength: int
    explosion_strength: int


class Engagement(Trial):
    rules: Vehicles
    assumed: Assumed
    damage_rolls: DamageRolls
    table: DamageTable
    gun: Gun
    vehicle: Vehicle
    dice: Handful
    """What a hit of this gun rolls: the margin dice, or the headshot dice."""
    plain_dice: bool
    max_shots: int
    most_rolls: int
    most_aboard: int
    armor: int

    exploded: Annotated[bool, Column("exploded")] = False
    crewless: Annotated[bool, Column("left crewless")] = False
    wrecked: Annotated[bool, Column("wrecked")] = False
    timeout: Annotated[bool, Column("still in action", timeout=True)] = False
    shots: Annotated[int, Column("shots fired")] = 0
    crew_lost: Annotated[int, Column("crew lost")] = 0
    passengers_lost: Annotated[int, Column("passengers lost")] = 0
    stuns: Annotated[int, Column("times the crew was stunned")] = 0
    repairs: Annotated[int, Column("parts repaired")] = 0
    first_result: Annotated[Result, Column("the first shot's result")] = "miss"

    drive_damaged: bool = False
    drive_destroyed: bool = False
    weapon_damaged: bool = False
    """Damage always falls on the first weapon left, so only that one can be damaged."""
    weapons_destroyed: int = 0


class OneShot(Engagement):
    """The same rules with every loop of a fixed length, so that the compiler plays trials in SIMD lanes."""

    plain_dice: Literal[True]
    max_shots: Literal[1]
    most_rolls: Literal[4]
    most_aboard: Literal[8]


def gun_of(scenario: Vehicles) -> Gun:
    weapon, strength = scenario.weapon, scenario.strength
    return Gun(
        power=weapon.power,
        aim=scenario.aim(),
        acidic=weapon.acidic,
        acid_lasts=scenario.rulings.acid == "lasting",
        rolls_to_hit=weapon.kind == "regular" or scenario.rulings.sniper_rolls == "twice",
        reads_table=weapon.kind == "regular",
        crew_hit_strength=max(strength.crew_hit_least, weapon.power // strength.crew_hit_divisor),
        critical_strength=weapon.power // strength.critical_divisor,
        explosion_strength=weapon.power // strength.explosion_divisor,
    )


def set_up(scenario: Vehicles) -> Engagement:
    gun, vehicle = gun_of(scenario), scenario.vehicle
    dice = handful(scenario.margin_dice if gun.reads_table else scenario.headshot_dice)
    table = scenario.ruled(scenario.table)
    parts = scenario, scenario.assumed, scenario.damage_rolls, table, gun, vehicle, dice
    rolls, aboard = max(scenario.damage_rolls.fields().values()), vehicle.crew + vehicle.passengers
    if dice.plain and scenario.max_shots == 1 and rolls <= 4 and aboard <= 8:
        return OneShot(*parts, True, 1, 4, 8, vehicle.armor)
    return Engagement(*parts, dice.plain, scenario.max_shots, rolls, aboard, vehicle.armor)
