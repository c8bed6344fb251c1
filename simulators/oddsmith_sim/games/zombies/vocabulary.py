"""What house rules can read and set in the zombie game. Its formulas, moments and effects are marked where
their rules are."""

from typing import Annotated

from ...engine import Among, Kind, Value, Vocabulary, effect, rule
from . import features  # noqa: F401  (every marked rule must be defined by now)
from .characters import defence, harm, heal
from .choices import pc_uses, zombie_uses
from .horde import blind, move_to, rouse, slow_to
from .scenario import MAX_DRAWN, Zombies
from .sheets import SCORES, Task
from .state import Character, Fight, Weapon, Zombie
from .supplies import take_weapon
from .tasks import progress_of, set_progress


@rule
def _set_hp(fight: Fight, pc: Character, hp: int) -> None:
    if hp < pc.hp:
        harm(fight, pc, pc.hp - hp, None)
    else:
        heal(fight, pc, hp - pc.hp)


@rule
def _set_max_hp(fight: Fight, pc: Character, hp: int) -> None:
    pc.greatest_hp = min(max(1, hp), 10_000)
    pc.hp = min(pc.hp, pc.greatest_hp)


@rule
def _defence(fight: Fight, pc: Character) -> int:
    return defence(fight, pc, None)


@effect("heal")
def heal_zombie(fight: Fight, zombie: Zombie, amount: int) -> None:
    """One with HP regains so many, up to its greatest."""
    zombie.hp = max(zombie.hp, min(zombie.hp + amount, zombie.greatest_hp))


@effect()
def equip(fight: Fight, pc: Character, weapon: Annotated[str, Among("weapons")]) -> None:
    """It takes a weapon in place of the one of that kind."""
    for each in fight.armoury:
        if each.name == weapon:
            take_weapon(fight, pc, each, 1)


@effect()
def disarm(fight: Fight, pc: Character, weapon: Weapon) -> None:
    """It loses a weapon that it holds, until the feature ends."""
    if pc.ranged is not None and pc.ranged.name == weapon.name:
        pc.ranged = None
    if pc.melee is not None and pc.melee.name == weapon.name:
        pc.melee = None
    if pc.special is not None and pc.special.name == weapon.name:
        pc.special, pc.charges = None, 0


PC = Kind(
    "pc",
    Character,
    {
        "name": Value("what it is called", names=Zombies.pc_names),
        **{score: Value(f"its {score.capitalize()}", set=(0, 50)) for score in SCORES},
        "hp": Value("its HP; lowering them hurts it", set=_set_hp),
        "max_hp": Value("its greatest HP", "greatest_hp", set=_set_max_hp),
        "defence": Value("its Defence, by that formula", _defence),
        "level": "its level",
        "experience": Value("what it has not yet spent on levels", set=(0, 10_000)),
        "kills": "the zombies that it has destroyed in this feature",
        "ranged": "its weapon at range, or none",
        "melee": "its weapon in contact, or none",
        "special": "its special weapon, or none",
        "charges": Value("uses left of its special weapon", set=(0, 1000)),
        "bandages": Value("uses left of first aid", set=(0, 1000)),
        "alive": "neither dead nor turned",
        "present": Value("in the scene, and not away in panic", "in_scene and away = 0"),
        "able": Value("present, and not helpless", "in_scene and away = 0 and not helpless"),
        "helpless": Value("it cannot act in this scene", set=(0, 1)),
        "infected": "it will turn",
        "shaking": Value("its rolls are worse", "shaking_through >= game.scene"),
        "staggered": Value("its Defence is lower in this turn", set=(0, 1)),
        "stunned": Value("it loses its next action", "lost_action", set=(0, 1)),
        "progress": Value("the successes that it has at the task in hand", progress_of, set=set_progress),
    },
    members="party",
    in_play="in_scene",
    powers="sheet.powers",
    names=Zombies.pc_names,
    keys=["name"],
    carries=["ranged", "melee", "special"],
    decides=pc_uses,
)
ZOMBIE = Kind(
    "zombie",
    Zombie,
    {
        "type": Value("its name in the bestiary", "group.name", names="bestiary"),
        "distance": Value("its steps from the party", set=move_to),
        "in_contact": Value("at distance 0", "distance = 0"),
        "speed": Value("its Speed now, with lost legs", set=slow_to),
        **{
            name: Value(f"its type's {name.capitalize()}", f"kind.{name}")
            for name in ("defense", "body", "react")
        },
        "damage_dice": Value("its type's damage dice", "kind.damage_dice"),
        "infects": Value("its type's bite can infect", "kind.infects"),
        "hp": "its HP; 0 if it has Body",
        "max_hp": Value("its greatest HP", "greatest_hp"),
        "arms_lost": Value("each makes its attacks worse", set=(0, 20)),
        "legs_lost": Value("setting it leaves `speed` as it is", set=(0, 20)),
        "blind": Value("it cannot attack", set=blind),
        "hostile": Value("its group is not undecided; a power can only rouse it", "group.hostile", set=rouse),
        "threat": "it counts in the fight. One that stops never does again",
        "reinforcement": Value("it was drawn or summoned, or was a PC", "group.joined"),
        "turned": Value("it was a PC", f"number > {MAX_DRAWN} and group.joined"),
        "carries": Value("the name of its type's weapon, or none", "kind.weapon", names="weapons"),
    },
    members="horde",
    in_play="threat",
    powers="kind.powers",
    called="group.name",
    names="bestiary",
    keys=["group.name", "group.joined", "number"],
    decides=zombie_uses,
)
WEAPON = Kind(
    "weapon",
    Weapon,
    {
        "name": Value("what it is called", names="weapons"),
        "skill": Value("the score that it attacks with", names=SCORES),
        "dice": "its damage dice",
        "explosive": "it hits several zombies at once",
    },
    powers="sheet.powers",
    names="weapons",
)


def _task_names(scenario: Zombies) -> list[str]:
    return [str(task) for scene in scenario.scenes for task in scene.named_tasks()]


TASK = Kind(
    "task",
    Task,
    {
        "name": Value("what it is called; with no name, `task 1` and so on", names=_task_names),
        "score": "the score that is rolled",
        "difficulty": "the number to beat",
        "successes": "how many it takes",
        "who": 'who must do it: "one" or "each"',
    },
    names=_task_names,
)
GAME = Kind(
    "game",
    Fight,
    {
        "turn": "of this scene, from 1; before the first, 0",
        "scene": "of this feature, from 1",
        "feature": "from 1",
        "plan": Value("this scene's", "script.sheet.plan"),
        "ambush": Value("this scene is one", "script.sheet.ambush"),
        "objective": Value("this scene's", "script.sheet.objective"),
        "last_turn": Value("this scene's `turns`; 0 if it has none", "script.sheet.turns"),
        "task": "the task in hand, or none",
        "tasks_done": "in this scene",
        "progress": Value("the whole party's successes at the task in hand", set=(0, 1000)),
        "won": "this scene is; known by its end",
        "scenes_won": "in this feature, before this one",
        "party_size": Value("the PCs that began the feature", "rules.party_size"),
        "deaths": "PCs killed in this feature",
        "total_kills": Value("zombies destroyed in this feature", "kills"),
        "natural": Value(
            "the dice of the last attack or task roll, with nothing added",
            "if(is_rolling, natural, last_natural)",
        ),
        "doubles": Value(
            "they all show the same face",
            "if(is_rolling, highest_die = lowest_die and natural > highest_die, last_doubles)",
        ),
    },
    powers="script.sheet.powers",
)
VOCABULARY = Vocabulary(
    Fight,
    PC,
    ZOMBIE,
    WEAPON,
    TASK,
    GAME,
    periods={"turn": "moment", "scene": "scene", "feature": "feature"},
    shorthands={
        "threats": ("zombies", "the same as `zombies`, since only threats count"),
        "nearest zombie": ("lowest(zombies, distance)", "the nearest threat"),
        "weakest pc": ("lowest(present pcs, hp)", "the present PC with the fewest HP"),
    },
    wordings={
        "attack": "{0} makes an attack[ on {1}]",
        "attempt": "{0} rolls at the task in hand",
        "cure": "{0} is cured",
        "destroy": "{0} is destroyed",
        "disarm": "{0} loses {1}",
        "equip": "{0} takes {1}",
        "heal": "{0} regains {1} HP",
        "hit": "{0} hits {1} with no roll",
        "hurt": "{0} takes {1} damage",
        "infect": "{0} is infected",
        "kill": "{0} dies",
        "leave": "{0} leaves the scene",
        "lose": "the scene is lost",
        "reinforce": "reinforcements come[, {0} in number]",
        "scare": "{0} makes a freak-out check[ against {1}]",
        "summon": "[{1} × ]{0} is summoned[, {2} steps away]",
        "win": "the scene is won",
        "wound": "{0} rolls on the hit chart",
    },
)
