"""The records of a feature in play."""

from typing import Annotated, Literal

from ...engine import Column, Dice, Fixed, Holder, OpenTrial, Pool, Record, Subset, TacticalTrial
from .scenario import MAX_DRAWN, Zombies
from .sheets import PC, Scene, Score, Task, WeaponType, ZombieType

NEVER = 1_000_000
"""A scene that does not come."""
Item = Literal["weapon", "bandages", "charges"]


class Weapon(Fixed):
    name: str
    skill: Score
    dice: int
    explosive: bool
    sheet: WeaponType

    def __str__(self) -> str:
        return self.name.replace("_", " ")


class Kit(Fixed):
    """A PC's starting equipment."""

    ranged: Weapon | None
    melee: Weapon | None
    special: Weapon | None
    charges: int
    bandages: int


class Character(Holder):
    name: str
    sheet: PC
    kit: Kit
    level_up: Score
    alive: Annotated[bool, Column("{} survives", detail=True)] = False
    hp: Annotated[int, Column("HP of {} at the end", detail=True)] = 0
    kills: Annotated[int, Column("kills by {}", detail=True)] = 0
    infected: Annotated[bool, Column("{} is infected", detail=True)] = False
    cool: int = 0
    run: int = 0
    shoot: int = 0
    brawl: int = 0
    brains: int = 0
    greatest_hp: int = 0
    level: int = 1
    experience: int = 0
    earned: int = -1
    """The experience from the attack that it is making; -1 if it is making none."""
    ever_infected: bool = False
    original: bool = True
    ranged: Weapon | None = None
    melee: Weapon | None = None
    special: Weapon | None = None
    charges: int = 0
    bandages: int = 0
    # These last from scene to scene; the numbers are scenes.
    hurt: bool = False
    shaking_through: int = 0
    collapsed_through: int = 0
    fever_from: int = NEVER
    turns_in: int = NEVER
    # These end with the scene.
    in_scene: bool = False
    helpless: bool = False
    away: int = 0
    lost_action: bool = False
    staggered: bool = False
    progress: int = 0
    """Its own successes at the task in hand, if that is one for each."""


class Sight(Record):
    """Gore that a PC checks at only the first time in a feature."""

    name: str
    number: int
    """Keys its dice."""
    spares_attacker: bool
    new_to: list[Character]
    is_being_seen: bool = False


class Group(Record):
    """The horde's zombies of one type, or the scene's reinforcements, or the PCs that have turned."""

    name: str
    kind: ZombieType
    joined: bool = False
    """These are not the horde's own: always hostile, and no cause of horror."""
    hostile: bool = False
    has_horrified: bool = False
    first: "Zombie | None" = None
    size: int = 0
    threats: int = 0
    were: object = ()
    """Of the turned: the party's names, for a replay. They are numbered after any reinforcement."""


class Zombie(Holder):
    known_as = "group.name"  # events tell its type, and not which of them it is

    group: Group
    kind: ZombieType
    place: int
    """Among the spares, which are taken in listed order."""
    number: int = 0
    distance: int = 0
    speed: int = 0
    hp: int = 0
    greatest_hp: int = 0
    arms_lost: int = 0
    legs_lost: int = 0
    blind: bool = False
    threat: bool = False
    destroyed: bool = False
    gone: bool = False
    """It has left the scene, and so cannot be finished off."""
    look: int = 0
    """As the party last sized it up."""

    def __str__(self) -> str:
        if isinstance(self.group.were, list):
            return f"undead {self.group.were[self.number - MAX_DRAWN - 1]}"
        return f"{self.group.name} {'reinforcement ' if self.group.joined else ''}{self.number}"


class Pack(Fixed):
    """One entry of a scene's horde."""

    name: str
    kind: ZombieType
    count: Dice


class Find(Fixed):
    finder: Character
    item: Item
    weapon: Weapon | None
    amount: Dice
    """Of a special weapon, its charges."""


class Script(Fixed):
    """A scene as planned."""

    packs: tuple[Pack, ...]
    sheet: Scene
    reinforcement: ZombieType
    finds: tuple[Find, ...]
    tasks: tuple[Task, ...]
    is_plain: bool
    """It goes on until no threat or no PC is left, and there is no more to ask in each turn."""


class Fight(OpenTrial, TacticalTrial, check_overflow=False):
    """A feature and its sequels. The columns count the last one."""

    rules: Zombies
    margin: int
    """By which a roll must pass a number to beat it: 0 if ties succeed, else 1."""
    punch: Weapon
    scripts: tuple[Script, ...]
    party: list[Character]
    present: list[Character]
    horde: list[Zombie]
    """The scene's zombies in listed order, for house rules. Those that are no threat drop out in time."""
    threatening: Subset[Zombie]
    groups: list[Group]
    reinforcements: Group
    summoned: tuple[Group, ...]
    """The reinforcements of each other type that a power may bring in."""
    undead: Group
    armoury: tuple[Weapon, ...]
    """The weapons that zombies carry, and that a power may hand out."""
    has_director: bool
    """Whether any type that can come `directs`."""
    blast: list[Zombie]
    """An explosive's targets, while it goes off. An attack that a power adds meanwhile sets off no other."""
    spare_zombies: Pool[Zombie]
    spare_groups: Pool[Group]
    guts: Sight
    halves: Sight
    script: Script
    is_careless: bool
    """The party plays `nearest`, which needs no weighing of options. Likewise the horde, next."""
    is_mindless: bool
    may_retreat: bool
    shunned: tuple[str, ...]
    """The weapons that the party's tactic never takes."""
    tasks_matter: bool
    """Some power speaks of them."""
    skill_odds: tuple[float, ...]
    """The chance of each roll or more, from the least up."""
    distinct: list[Zombie]
    """The first of each lot of threats that look alike."""
    arms: list[Weapon]
    """What the PC that is choosing can use in contact."""
    target: Zombie

    wipe: Annotated[bool, Column("wiped out")] = False
    survivors: Annotated[int, Column("survivors")] = 0
    clean_survivors: Annotated[int, Column("survivors not infected")] = 0
    deaths: Annotated[int, Column("PCs killed")] = 0
    turned: Annotated[int, Column("PCs turned")] = 0
    infected: Annotated[int, Column("PCs infected")] = 0
    kills: Annotated[int, Column("zombies destroyed")] = 0
    levels: Annotated[int, Column("levels taken")] = 0
    turns: Annotated[int, Column("turns")] = 0
    timeouts: Annotated[int, Column("scenes timed out", timeout=True)] = 0
    hp_lost: Annotated[int, Column("HP lost")] = 0
    freakouts: Annotated[int, Column("freak-outs")] = 0
    originals: Annotated[int, Column("original PCs who survive uninfected")] = 0
    lost: Annotated[int, Column("PCs lost or doomed")] = 0
    scenes_won: Annotated[int, Column("scenes won")] = 0

    feature: int = 0
    scene: int = 0
    turn: int = 0
    is_rolling: bool = False
    """An attack or a task, whose dice the next two keep for house rules once it is rolled."""
    last_natural: int = 0
    last_doubles: bool = False
    moment: int = 0
    """The feature, scene and turn as one number, to key the dice."""
    in_scene: int = 0
    """Living PCs that are still in the scene."""
    threats: int = 0
    drawn: int = 0
    """The scene's reinforcements so far."""
    nearest: Zombie | None = None
    """The nearest threat, as last found. None if another may have come nearer."""
    horde_moved: bool = False
    horde_upset: bool = False
    """In the zombies' step, a power has moved or added one."""
    directed: bool = False
    """As the zombies' step began."""
    is_plain: bool = True
    is_called: bool = False
    """A power has said whether the scene is won."""
    won: bool = False
    task: Task | None = None
    tasks_done: int = 0
    progress: int = 0
    """The whole party's successes at the task in hand."""
    busy_in: int = 0
    """The last turn that began with a threat, or had a success."""
    is_sized_up: bool = False
    """Whether `distinct` and the figures below are up to date."""
    house_changes: int = 0
    """As of then."""
    defence: int = 0
    """Of the average PC."""
    weakest_hp: int = 0
    biters: int = 0
    gun: Weapon | None = None
    """What the PC that is choosing can use at range; the next, while nothing is in contact."""
    special: Weapon | None = None
    stance: int = 0
    """A key of all that its odds depend on, on its side."""
