"""The PCs: their scores and rolls, who is present, harm and infection."""

from ...engine import (
    Dice,
    die,
    die_openly,
    effect,
    formula,
    moment,
    note,
    pick_up_dice,
    report,
    roll,
    roll_count,
    roll_openly,
    rule,
)
from . import events
from .sheets import Infection, Score
from .state import NEVER, Character, Fight, Zombie

MAX_DICE = 1000
"""Of one hit, whatever a house rule says."""


@rule
def to_beat(fight: Fight, number: int) -> int:
    """The least roll that beats a number."""
    return number + fight.margin


@rule(inline=True)
def open_roll(fight: Fight, dice: Dice) -> int:
    """An attack's or a task's, whose faces a house rule may ask about."""
    return roll(fight, dice) if fight.house is None else roll_openly(fight, dice)


@rule
def open_die(fight: Fight, sides: int) -> int:
    return die(fight, sides) if fight.house is None else die_openly(fight, sides)


@rule
def skill_roll(fight: Fight, score: int) -> int:
    return roll(fight, fight.rules.skill_dice) + score


@rule
def damage_roll(fight: Fight, dice: int) -> int:
    total = 0
    for _ in range(dice):
        total += die_openly(fight, fight.rules.damage_die)
    return total


@rule
def begin_roll(fight: Fight) -> None:
    if fight.house is not None:
        pick_up_dice(fight)
        fight.is_rolling = True


@rule
def end_roll(fight: Fight) -> None:
    if fight.house is not None:
        fight.is_rolling, fight.last_natural, fight.last_doubles = False, fight.natural, shows_doubles(fight)


@rule
def shows_doubles(fight: Fight) -> bool:
    return (fight.natural > fight.highest_die) & (fight.highest_die == fight.lowest_die)


@rule
def shakes(fight: Fight, pc: Character) -> int:
    """What shaking takes off an attack, running, escaping, first aid or a task."""
    return (fight.scene <= pc.shaking_through) * fight.rules.shaking_penalty


@rule
def score_in(pc: Character, skill: Score) -> int:
    if skill == "shoot":
        return pc.shoot
    return pc.brawl if skill == "brawl" else _other_score(pc, skill)


@rule(inline=False)
def _other_score(pc: Character, skill: Score) -> int:
    return pc.brains if skill == "brains" else pc.cool if skill == "cool" else pc.run


@formula("base_defense + run + brawl")
def defence(fight: Fight, target: Character, attacker: Zombie | None = None) -> int:
    """A PC's Defence, unless it is helpless. A stagger comes off it."""
    return fight.rules.base_defense + target.run + target.brawl


@rule
def defence_now(fight: Fight, pc: Character, attacker: Zombie) -> int:
    assumed = fight.rules.assumed
    standing = assumed.helpless_defense if pc.helpless else defence(fight, pc, attacker)
    return standing - pc.staggered * assumed.stagger_penalty


@rule
def is_present(pc: Character) -> bool:
    return pc.in_scene and pc.away == 0


@rule
def is_able(pc: Character) -> bool:
    return is_present(pc) and not pc.helpless


@rule
def party_hp(fight: Fight) -> int:
    hp = 0
    for pc in fight.party:
        hp += pc.hp * pc.alive
    return hp


@rule
def best_at(fight: Fight, skill: Score) -> Character | None:
    """Of the able PCs, with shaking counted. Listed order breaks ties."""
    best, most = None, 0
    for pc in fight.present:
        score = score_in(pc, skill) - shakes(fight, pc)
        if not pc.helpless and (best is None or score > most):
            best, most = pc, score
    return best


@rule(inline=False)
def take_roll_call(fight: Fight) -> None:
    """List who is present. Called whenever that changes, so that each bite need not search."""
    fight.present.clear()
    fight.in_scene, fight.is_sized_up = 0, False
    for pc in fight.party:
        fight.in_scene += pc.in_scene
        if is_present(pc):
            fight.present.append(pc)


@effect("leave")
def leave_scene(fight: Fight, pc: Character) -> None:
    """It is out of this scene, with no roll."""
    pc.in_scene = False
    take_roll_call(fight)


@formula("amount")
def damage_taken(fight: Fight, target: Character, amount: int, attacker: Zombie | None) -> int:
    """What a PC loses of any damage."""
    return amount


@effect("hurt")
def harm(fight: Fight, pc: Character, amount: int, attacker: Zombie | None = None) -> None:
    """It loses so many HP, and dies at 0. This does not infect."""
    damage = damage_taken(fight, pc, amount, attacker) if pc.alive else 0
    if damage > 0:
        _lose_hp(fight, pc, damage, attacker)
    elif pc.alive:
        note(fight, "    {} takes no damage.", pc)


@moment(target="is hurt", attacker="hurts")
def _lose_hp(fight: Fight, target: Character, amount: int, attacker: Zombie | None) -> None:
    """A PC loses HP. By the time of a `do`, it may be dead."""
    lost = min(amount, target.hp)
    target.hp -= lost
    target.hurt = True
    fight.hp_lost += lost
    report(fight, events.HURT, attacker, target, amount=amount, lost=lost)
    if target.hp == 0:
        kill(fight, target, attacker)


@effect()
def kill(fight: Fight, pc: Character, attacker: Zombie | None = None) -> None:
    """It dies, whatever its HP."""
    if pc.alive:
        _die(fight, pc, attacker)
    if pc.alive:  # a power has spared it
        pc.hp = max(1, pc.hp)


@moment(target="dies", attacker="kills")
def _die(fight: Fight, target: Character, attacker: Zombie | None) -> None:
    """A PC dies. One that does something `instead` has at least 1 HP."""
    report(fight, events.DEATH, attacker, target)
    fight.deaths += target.alive
    target.alive, target.hp = False, 0
    leave_scene(fight, target)


@effect()
def heal(fight: Fight, pc: Character, amount: int) -> None:
    """It regains so many HP, up to its greatest."""
    if pc.alive:
        pc.hp = max(pc.hp, min(pc.hp + amount, pc.greatest_hp))


@effect()
def infect(fight: Fight, pc: Character, attacker: Zombie | None = None, cause: Infection = "power") -> None:
    """It is infected, unless it is already."""
    if pc.alive and not pc.infected:
        _fall_ill(fight, pc, attacker, cause)


@moment(target="is infected", attacker="infects")
def _fall_ill(fight: Fight, target: Character, attacker: Zombie | None, cause: Infection) -> None:
    """A PC is infected."""
    first = not target.ever_infected
    fight.infected += first
    target.infected = target.ever_infected = True
    target.fever_from = fight.scene + roll_count(fight, fight.rules.fever_after)
    target.turns_in = target.fever_from + roll_count(fight, fight.rules.turns_after)
    report(fight, events.INFECTION, attacker, target, cause=cause, first=first)


@effect()
def cure(fight: Fight, pc: Character) -> None:
    """It is no longer infected, and a fever ends with this scene."""
    pc.infected, pc.fever_from, pc.turns_in = False, NEVER, NEVER
