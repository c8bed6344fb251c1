"""What the players and the horde decide, and all that they can see when they do."""

from collections.abc import Callable
from typing import Annotated, NamedTuple

from ...engine import Among, choice, rule, u64
from .characters import best_at, score_in, shakes
from .horde import is_directed, nearest_threat
from .judging import chance_to_beat, chance_to_hit, danger_of, printed_defence, turns_away, wounds_by
from .lookalikes import size_up
from .scenario import Zombies
from .sheets import Task
from .state import Character, Fight, Weapon, Zombie

_Type = Annotated[str, "the zombie's type, as the bestiary names it", Among("bestiary")]
_Distance = Annotated[int, "the zombie's steps from the party"]
_Danger = Annotated[
    float, "the zombie's average damage per attack (lost arms and blindness lower it), against the average PC"
]
_HasPower = Annotated[bool, "the weapon has a power of its own"]
_ENDLESS = 1000.0
_STIR = 0x1E3779B97F4A7C15


class Situation(NamedTuple):
    pc: Annotated[str, "the PC that chooses", Zombies.pc_names]
    hp: Annotated[int, "this PC's HP"]
    charges: Annotated[int, "this PC's charges"]
    pcs: Annotated[int, "the PCs in the scene"]
    weakest_hp: Annotated[int, "the weakest PC's HP"]
    threats: Annotated[int, "the threats in the scene"]
    biters: Annotated[int, "the hostile zombies in contact that can see"]
    turn: Annotated[int, "the turn of this scene"]
    scenes_left: Annotated[int, "the scenes after this one"]


@rule
def _situation(fight: Fight, pc: Character) -> Situation:
    return Situation(
        pc.name, pc.hp, pc.charges, len(fight.present), fight.weakest_hp, fight.threats, fight.biters,
        fight.turn, len(fight.scripts) - fight.scene,
    )  # fmt: skip


# Whom to attack


class Threat(NamedTuple):
    type: _Type
    distance: _Distance
    turns_away: Annotated[int, "the zombie's moves to make before it can attack"]
    speed: Annotated[int, "the zombie's Speed"]
    body: Annotated[int, "the zombie's Body; 0 if it has HP"]
    arms_lost: Annotated[int, "the zombie's lost arms"]
    damage_taken: Annotated[int, "the zombie's lost HP"]
    blind: Annotated[bool, "the zombie is blind"]
    hostile: Annotated[bool, "the zombie is hostile"]
    directs: Annotated[bool, "the zombie directs the horde"]
    bile: Annotated[bool, "the zombie has bile"]
    danger: _Danger
    wounds: Annotated[float, "the zombie's expected wounds from this PC's best weapon"]


@rule
def _threat(fight: Fight, pc: Character, zombie: Zombie) -> Threat:
    kind, best = zombie.kind, 0.0
    if zombie.distance > 0:
        best = max(wounds_by(fight, pc, fight.gun, zombie), wounds_by(fight, pc, fight.special, zombie))
    else:
        for weapon in fight.arms:
            best = max(best, wounds_by(fight, pc, weapon, zombie))
    body = 0 if kind.body is None or kind.hp is not None else kind.body + 0
    return Threat(
        zombie.group.name, zombie.distance, turns_away(fight, zombie), zombie.speed, body, zombie.arms_lost,
        zombie.greatest_hp - zombie.hp, zombie.blind, zombie.group.hostile, kind.directs,
        kind.bile is not None, danger_of(fight, zombie), best,
    )  # fmt: skip


@rule
def _threat_key(fight: Fight, pc: Character, zombie: Zombie) -> int:
    group = zombie.group
    return u64(u64(fight.stance) + u64(group.name) + u64(2 * zombie.look + group.hostile) * u64(_STIR))


choose_target = choice("target", "which zombie to attack", Situation, looks=_threat, alike=_threat_key)


@rule
def take_stock(
    fight: Fight, pc: Character, melee: Weapon | None, gun: Weapon | None, special: Weapon | None
) -> None:
    """Before an attack, with the weapons that it can use."""
    size_up(fight)
    arms, fight.gun = fight.arms, gun
    fight.special = special if special is not None and nearest_threat(fight).distance > 0 else None
    arms.clear()
    if melee is not None:
        arms.append(melee)
    if gun is not None and fight.rules.rulings.guns_in_melee:
        arms.append(gun)
    arms.append(fight.punch)
    scores = (((pc.shoot * 256 + pc.brawl) * 256 + pc.brains) * 256 + pc.cool) * 256 + pc.run
    held = u64(_key_of(melee) + _key_of(gun) * u64(3) + _key_of(fight.special) * u64(7))
    numbers = (scores * 64 + shakes(fight, pc)) * 1024 + fight.defence
    fight.stance = int(u64(held * u64(_STIR) + u64(numbers) * u64(0x56E8FEB86659FD93)) >> u64(1))


@rule
def _key_of(weapon: Weapon | None) -> int:
    return u64("" if weapon is None else weapon.name)


@rule
def pick_target(fight: Fight, pc: Character) -> Zombie:
    return choose_target(fight, "party", fight.distinct, _situation(fight, pc), pc)


# With what


def _held_as(scenario: Zombies, *hands: str) -> list[str]:
    """The weapons of that kind, and any other that a PC holds so."""
    held = {getattr(pc, hand) for pc in scenario.party for hand in hands}
    return [name for name, weapon in scenario.weapons.items() if weapon.hand() in hands or name in held]


def _for_contact(scenario: Zombies) -> list[str]:
    return _held_as(scenario, "melee", "ranged")


class Arm(NamedTuple):
    weapon: Annotated[str, "the weapon's name", _for_contact]
    dice: Annotated[int, "the weapon's damage dice"]
    hit: Annotated[float, "the weapon's chance to hit"]
    wounds: Annotated[float, "the weapon's expected wounds on the target"]
    has_power: _HasPower
    type: _Type
    danger: _Danger


@rule
def _arm(fight: Fight, pc: Character, weapon: Weapon) -> Arm:
    zombie = fight.target
    hit, wounds = chance_to_hit(fight, pc, weapon, zombie), wounds_by(fight, pc, weapon, zombie)
    has_power = len(weapon.sheet.powers) > 0
    return Arm(weapon.name, weapon.dice, hit, wounds, has_power, zombie.group.name, danger_of(fight, zombie))


@rule
def _arm_key(fight: Fight, pc: Character, weapon: Weapon) -> int:
    return u64(_threat_key(fight, pc, fight.target) + u64(weapon.name) * u64(5))


choose_weapon = choice("weapon", "what to attack with in contact", Situation, looks=_arm, alike=_arm_key)


@rule
def pick_weapon(fight: Fight, pc: Character) -> Weapon:
    return choose_weapon(fight, "party", fight.arms, _situation(fight, pc), pc)


class Throw(NamedTuple):
    situation: Situation
    type: _Type
    distance: _Distance
    danger: _Danger
    targets: Annotated[int, "the zombies that the special weapon would attack"]
    gain: Annotated[float, "the special weapon's gain in wounds over the ranged weapon, on average"]
    has_power: _HasPower


def _special_or_save(scenario: Zombies) -> list[str]:
    return ["save", *_held_as(scenario, "special")]


choose_charge = choice(
    "charge", "whether to spend a charge of a special weapon, at range", Throw, options=_special_or_save
)


@rule(inline=False)
def spends_a_charge(fight: Fight, pc: Character, special: Weapon, target: Zombie) -> bool:
    """An explosive falls on the nearest few, whoever the target is, so none may be in contact."""
    nearest = nearest_threat(fight)
    zombie = nearest if special.explosive and nearest.distance < target.distance else target
    if zombie.distance == 0:
        return False
    count = min(fight.rules.assumed.blast_targets, fight.threats) if special.explosive else 1
    gain = count * wounds_by(fight, pc, special, zombie) - wounds_by(fight, pc, fight.gun, target)
    sees = Throw(
        _situation(fight, pc),
        zombie.group.name,
        zombie.distance,
        danger_of(fight, zombie),
        count,
        gain,
        len(special.sheet.powers) > 0,
    )
    return choose_charge(fight, "party", ("save", special.name), sees, pc) != "save"


# Or whether to do something else


class Job(NamedTuple):
    situation: Situation
    for_each: Annotated[bool, "each PC must do the task"]
    best_at_it: Annotated[bool, "this PC is the best of the able at the task"]
    success: Annotated[float, "this PC's chance to succeed at the task"]
    tries_left: Annotated[
        float, "the attempts that the task still needs, roughly, if all are like this PC's; up to 1,000"
    ]
    attacks_left: Annotated[
        float, "the attacks that the fight still needs, roughly, if all are like this PC's; up to 1,000"
    ]
    needed: Annotated[bool, "the scene is won by its tasks, or a house rule may reward them"]
    turns_left: Annotated[int, "the turns that the scene still allows, after this one"]


choose_task = choice("task", "whether to work at a task, with threats about", Job, options=("fight", "work"))


@rule(inline=False)
def works_at_task(fight: Fight, pc: Character, task: Task) -> bool:
    left, sheet = task.successes - fight.progress - pc.progress, fight.script.sheet
    if left <= 0 or fight.threats == 0:
        return left > 0
    size_up(fight)
    for_each, success = (
        task.who == "each",
        chance_to_beat(fight, pc, score_in(pc, task.score), task.difficulty),
    )
    sees = Job(
        _situation(fight, pc),
        for_each,
        best_at_it=pc is best_at(fight, task.score),
        success=success,
        tries_left=min(left * (len(fight.present) if for_each else 1) / max(success, 1e-6), _ENDLESS),
        attacks_left=_attacks_left(fight, pc),
        needed=sheet.objective == "tasks" or fight.tasks_matter,
        turns_left=(fight.rules.max_turns if sheet.turns is None else sheet.turns + 0) - fight.turn,
    )
    return choose_task(fight, "party", ("fight", "work"), sees, pc) == "work"


@rule
def _attacks_left(fight: Fight, pc: Character) -> float:
    """A zombie takes three wounds, or two if it has HP. With none that it can hurt now, there is no end."""
    total, kinds = 0.0, 0
    for zombie in fight.distinct:
        wounds = wounds_by(fight, pc, pc.ranged, zombie)
        if zombie.distance == 0:
            wounds = max(
                wounds, wounds_by(fight, pc, pc.melee, zombie), wounds_by(fight, pc, fight.punch, zombie)
            )
        elif pc.charges > 0:
            wounds = max(wounds, wounds_by(fight, pc, pc.special, zombie))
        if wounds > 0 and not zombie.blind:
            total += (3 if zombie.kind.hp is None else 2) / wounds
            kinds += 1
    return min(total / kinds * fight.threats, _ENDLESS) if kinds else _ENDLESS


choose_flight = choice(
    "flight",
    "whether to break away and leave the scene",
    Situation,
    options=("stay", "retreat"),
    searched=False,
)


@rule(inline=False)
def retreats(fight: Fight, pc: Character) -> bool:
    if fight.threats == 0:
        return False
    size_up(fight)
    return choose_flight(fight, "party", ("stay", "retreat"), _situation(fight, pc), pc) == "retreat"


_Instead = Annotated[bool, "the power takes the place of something, such as the PC's attack"]
_Limited = Annotated[bool, "the power has an `if`, or only so many uses"]


class Offer(NamedTuple):
    situation: Situation
    instead: _Instead
    limited: _Limited


def _powers_but(other: str) -> Callable[[Zombies], list[str]]:
    """Without those that only the other kind has."""
    return lambda scenario: [
        "pass",
        *(n for n, kinds in scenario.optional_powers().items() if kinds != {other}),
    ]


choose_power = choice("power", "whether to use an optional power", Offer, options=_powers_but("zombie"))


@rule(inline=False)
def pc_uses(fight: Fight, pc: Character, power: str, instead: bool, limited: bool) -> bool:
    size_up(fight)
    sees = Offer(_situation(fight, pc), instead, limited)
    return choose_power(fight, "party", ("pass", power), sees, pc) != "pass"


# The horde


class Hunt(NamedTuple):
    type: _Type
    directed: Annotated[bool, "a hostile threat directs the horde, and this is no ambush"]


class Victim(NamedTuple):
    pc: Annotated[str, "the victim's name", Zombies.pc_names]
    hp: Annotated[int, "the victim's HP"]
    defence: Annotated[int, "the victim's Defence, as printed"]
    kills: Annotated[int, "the victim's kills"]
    helpless: Annotated[bool, "the victim is helpless"]
    infected: Annotated[bool, "the victim is infected"]


@rule
def _victim(fight: Fight, zombie: Zombie, pc: Character) -> Victim:
    return Victim(pc.name, pc.hp, printed_defence(fight, pc), pc.kills, pc.helpless, pc.infected)


choose_victim = choice("victim", "which PC to attack", Hunt, looks=_victim)


@rule(inline=False)
def pick_victim(fight: Fight, zombie: Zombie, directed: bool) -> Character:
    return choose_victim(fight, "horde", fight.present, Hunt(zombie.group.name, directed), zombie)


class Urge(NamedTuple):
    hunt: Hunt
    distance: _Distance
    instead: _Instead
    limited: _Limited


choose_urge = choice("power", "whether to use an optional power", Urge, options=_powers_but("pc"))


@rule(inline=False)
def zombie_uses(fight: Fight, zombie: Zombie, power: str, instead: bool, limited: bool) -> bool:
    sees = Urge(Hunt(zombie.group.name, is_directed(fight)), zombie.distance, instead, limited)
    return choose_urge(fight, "horde", ("pass", power), sees, zombie) != "pass"
