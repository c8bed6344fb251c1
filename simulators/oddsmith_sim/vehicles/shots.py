"""Firing at a vehicle until it is out."""

from ..engine import note, read, rekey, rule
from ..fists_of_dice import throw, total
from . import events
from .damage import repair, suffer
from .state import Engagement


@rule(inline=True)
def play(fight: Engagement) -> None:
    note(fight, events.OPENING, fight.rules.weapon, fight.vehicle)
    note(fight, events.ABOARD, fight.vehicle)
    for _ in range(fight.max_shots):
        stuns = fight.stuns
        result = shoot(fight)
        if fight.shots == 1:
            fight.first_result = result  # type: ignore[assignment]
        if is_out(fight):
            return
        if fight.stuns == stuns:
            repair(fight)
    fight.timeout = True
    note(fight, events.TIMEOUT, fight)


@rule(inline=True)
def shoot(fight: Engagement) -> str:
    """One shot, and all that it does. Returns its result."""
    gun = fight.gun
    fight.shots += 1
    note(fight, events.SHOT, fight.shots)
    rekey(fight, "shot", fight.shots)
    if gun.rolls_to_hit and not hits(fight):
        return "miss"
    armor = corrode(fight)
    rolled = total(fight, fight.dice, fight.plain_dice)
    if not gun.reads_table:
        return snipe(fight, rolled, armor + gun.aim)
    margin = armor - gun.power - rolled
    result = read(fight.table, margin)
    note(fight, events.MARGIN, armor, gun.power, rolled, margin, result)
    suffer(fight, result)
    return result


@rule(inline=True)
def hits(fight: Engagement) -> bool:
    rolled, aim = throw(fight, fight.assumed.hit_die), fight.gun.aim
    note(fight, events.HITS if rolled >= aim else events.MISSES, rolled, aim)
    return rolled >= aim


@rule(inline=True)
def corrode(fight: Engagement) -> int:
    """The armour that this hit meets, once any acid has eaten into it."""
    armor = max(0, fight.armor - fight.gun.acidic)
    if armor < fight.armor:
        note(fight, events.ACID, armor)
    if fight.gun.acid_lasts:
        fight.armor = armor
    return armor


@rule(inline=True)
def snipe(fight: Engagement, rolled: int, needed: int) -> str:
    """Sniper, flame and gas pass the table by, and kill one of the crew or do nothing."""
    if rolled < needed:
        note(fight, events.NO_EFFECT, rolled, needed)
        return "no_effect"
    fight.crew_lost += 1
    note(fight, events.HEADSHOT, rolled, needed)
    return "headshot"


@rule(inline=True)
def is_out(fight: Engagement) -> bool:
    """Whether it has exploded, is crewless or is wrecked. Only the first that holds counts."""
    if fight.exploded:
        note(fight, events.EXPLODED, fight)
    elif fight.crew_lost == fight.vehicle.crew:
        fight.crewless = True
        note(fight, events.CREWLESS, fight)
    elif fight.drive_destroyed and fight.weapons_destroyed == fight.vehicle.weapons:
        fight.wrecked = True
        note(fight, events.WRECKED, fight)
    else:
        return False
    return True
