"""What anyone at the table can work out from the printed numbers: the odds of an attack, and the danger of a
zombie. No house rule is asked, since one may roll dice or spend its uses."""

from ...engine import clamped, rule
from .characters import score_in, shakes, to_beat
from .state import Character, Fight, Weapon, Zombie


@rule
def chance_to_beat(fight: Fight, pc: Character, score: int, number: int) -> float:
    needed = to_beat(fight, number) - score + shakes(fight, pc)
    return clamped(fight.skill_odds, needed - fight.rules.skill_dice.least)


@rule
def chance_to_hit(fight: Fight, pc: Character, weapon: Weapon, zombie: Zombie) -> float:
    return chance_to_beat(fight, pc, score_in(pc, weapon.skill), zombie.kind.defense)


@rule(inline=False)
def wounds_by(fight: Fight, pc: Character, weapon: Weapon | None, zombie: Zombie) -> float:
    """On average, of one attack. Half of the HP that a zombie seems to have left count as one."""
    if weapon is None:
        return 0.0
    hit, sides = chance_to_hit(fight, pc, weapon, zombie), fight.rules.damage_die
    hp, body = zombie.kind.hp, zombie.kind.body
    if hp is not None:  # what it rolled is the referee's secret
        left = max((hp.least + hp.most) / 2 - (zombie.greatest_hp - zombie.hp), sides / 2)
        return hit * weapon.dice * (sides + 1) / left
    each, none = 0.0 if body is None else max(0, sides + 1 - body) / sides, 1.0
    for _ in range(weapon.dice):
        none *= 1 - each
    return hit * (weapon.dice * each if weapon.explosive else 1 - none)


@rule
def printed_defence(fight: Fight, pc: Character) -> int:
    rules = fight.rules
    return rules.assumed.helpless_defense if pc.helpless else rules.base_defense + pc.run + pc.brawl


@rule(inline=False)
def danger_of(fight: Fight, zombie: Zombie) -> float:
    """The HP that its attack takes from the party's average PC, on average."""
    ruling = fight.rules.rulings.zombie_attack
    needed = to_beat(fight, fight.defence) + zombie.arms_lost * fight.rules.arm_penalty
    needed -= 0 if ruling == "2d6" else zombie.speed
    ways = 0
    for other in range(1, 7):
        ways += min(max(7 - needed + (0 if ruling == "1d6+speed" else other), 0), 6)
    return 0.0 if zombie.blind else ways / 36 * zombie.kind.damage_dice * (fight.rules.damage_die + 1) / 2


@rule
def turns_away(fight: Fight, zombie: Zombie) -> int:
    """The steps that it must take before it can attack."""
    for weapon in fight.armoury:
        if weapon.name == zombie.kind.weapon and weapon.skill != "brawl":
            return 0
    return -(-zombie.distance // max(1, zombie.speed))
