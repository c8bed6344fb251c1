"""What each result of the damage table does, and repairs."""

from ..engine import note, rekey, rule
from ..fists_of_dice import throw
from . import events
from .state import Engagement


@rule(inline=True)
def suffer(fight: Engagement, result: str) -> None:
    gun, vehicle = fight.gun, fight.vehicle
    aboard = vehicle.crew - fight.crew_lost + vehicle.passengers - fight.passengers_lost
    rolls = people = strength = 0
    if result == "glance":
        rattle(fight)
    elif result == "crew_hit":
        people, strength = 1, gun.crew_hit_strength
    elif result == "damage":
        rolls = fight.damage_rolls.damage
    elif result == "serious":
        rolls = fight.damage_rolls.serious
    elif result == "critical":
        rolls, people, strength = fight.damage_rolls.critical, aboard, gun.critical_strength
    else:
        fight.exploded = True
        people, strength = aboard, gun.explosion_strength
    roll_damage(fight, rolls)
    strike(fight, people, strength)


@rule(inline=True)
def rattle(fight: Engagement) -> None:
    """A roll over the morale stuns the crew."""
    rolled, morale = throw(fight, fight.rules.stun_die), fight.vehicle.morale
    fight.stuns += rolled > morale
    note(fight, events.STUNNED if rolled > morale else events.STEADY, rolled, morale)


@rule(inline=True)
def roll_damage(fight: Engagement, rolls: int) -> None:
    """Each roll strikes the drive if it is high, and otherwise a weapon."""
    rekey(fight, "damage", fight.shots)
    for made in range(fight.most_rolls):  # not `range(rolls)`: see `OneShot`
        if made == rolls:
            break
        if throw(fight, fight.rules.damage_die) >= fight.rules.drive_on:
            damage_drive(fight)
        else:
            damage_weapon(fight)


@rule(inline=True)
def damage_drive(fight: Engagement) -> None:
    if fight.drive_destroyed:
        note(fight, events.DRIVE_GONE)
    elif fight.drive_damaged:
        fight.drive_damaged, fight.drive_destroyed = False, True
        note(fight, events.DRIVE_DESTROYED)
    else:
        fight.drive_damaged = True
        note(fight, events.DRIVE_DAMAGED)


@rule(inline=True)
def damage_weapon(fight: Engagement) -> None:
    """The first weapon that is not destroyed is damaged, or destroyed if it was damaged already."""
    if fight.weapons_destroyed == fight.vehicle.weapons:
        note(fight, events.NO_WEAPON)
    elif fight.weapon_damaged:
        fight.weapon_damaged = False
        fight.weapons_destroyed += 1
        note(fight, events.WEAPON_DESTROYED, fight.weapons_destroyed)
    else:
        fight.weapon_damaged = True
        note(fight, events.WEAPON_DAMAGED, fight.weapons_destroyed + 1)


@rule(inline=True)
def strike(fight: Engagement, people: int, strength: int) -> None:
    """A hit on each of so many of those aboard, the crew first. A wound kills."""
    crew, toughness = fight.vehicle.crew - fight.crew_lost, fight.vehicle.toughness
    rekey(fight, "aboard", fight.shots)
    for person in range(fight.most_aboard):  # not `range(people)`: see `OneShot`
        if person == people:
            break
        rolled = throw(fight, fight.assumed.wound_die) + strength
        killed = rolled >= toughness
        if person < crew:
            fight.crew_lost += killed
        else:
            fight.passengers_lost += killed
        who = "one of the crew" if person < crew else "a passenger"
        note(fight, events.KILLED if killed else events.UNHURT, strength, who, rolled, toughness)


@rule(inline=True)
def repair(fight: Engagement) -> None:
    """The crew tries to mend one damaged part, a weapon before the drive."""
    if not (fight.weapon_damaged or fight.drive_damaged):
        return
    rekey(fight, "repair", fight.shots)
    rolled, needed = throw(fight, fight.assumed.repair_die), fight.assumed.repair_on
    if rolled < needed:
        note(fight, events.NO_REPAIR, rolled, needed)
        return
    fight.repairs += 1
    if fight.weapon_damaged:
        fight.weapon_damaged = False
        note(fight, events.WEAPON_REPAIRED, rolled, needed, fight.weapons_destroyed + 1)
    else:
        fight.drive_damaged = False
        note(fight, events.DRIVE_REPAIRED, rolled, needed)
