"""The records that every fight of a scenario starts from, and the bounds of its columns."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate

from ...engine import Dice, Misfit, Pool, Subset, chances, dice, fold, room
from .scenario import Zombies
from .sheets import PC, Haul, Scene, ZombieType
from .state import Character, Fight, Find, Group, Kit, Pack, Script, Sight, Weapon, Zombie

_OF_TASKS = r"(\w*task\w*|progress)"
_TEXTS = ("when", "if", "by", "to", "do", "instead")


def set_up(scenario: Zombies) -> Fight:
    party = {fold(pc.name): _character(scenario, pc) for pc in scenario.cast()}
    in_hordes = [name for scene in scenario.scenes for name in (*scene.horde, scene.reinforcement)]
    summoned = dict.fromkeys([*scenario.mentions(scenario.bestiary), *in_hordes] if scenario.powers else [])
    turned = scenario.turned_type() if scenario.most_turned() else in_hordes[0]
    kinds = {name: _armed(scenario, name) for name in dict.fromkeys([*in_hordes, *summoned, turned])}
    scripts = tuple(_script(scenario, scene, party, kinds) for scene in scenario.scenes)
    most_zombies = max(scene.most_zombies() for scene in scenario.scenes)
    most_zombies += scenario.assumed.max_reinforcements + scenario.most_turned()
    most_groups = max(len(script.packs) for script in scripts)
    blank = Group("", scripts[0].reinforcement, joined=True)
    weapons = [kind.weapon for kind in kinds.values()]
    if scenario.powers:
        weapons += scenario.mentions(scenario.weapons)
        weapons += [name for pc in scenario.cast() for name in (pc.ranged, pc.melee, pc.special)]
        weapons += [name for scene in scenario.scenes for name in scene.weapons_found()]
    zombies = tuple(Zombie(blank, blank.kind, place) for place in range(max(1, most_zombies)))
    tactic = scenario.outline("party")
    return Fight(
        rules=scenario,
        margin=int(scenario.rulings.ties != "succeed"),
        punch=_weapon(scenario, "punch"),
        scripts=scripts,
        party=list(party.values()),
        present=room(len(party)),
        horde=room(most_zombies),
        threatening=Subset(zombies),
        groups=room(most_groups),
        reinforcements=blank,
        summoned=tuple(Group(name, kinds[name], joined=True) for name in summoned),
        undead=Group(
            turned, kinds[turned], joined=True, hostile=True, were=[pc.name for pc in party.values()]
        ),
        armoury=tuple(_weapon(scenario, name) for name in dict.fromkeys(weapons) if name),
        has_director=any(kind.directs for kind in kinds.values()),
        blast=room(scenario.assumed.blast_targets),
        spare_zombies=Pool(zombies),
        spare_groups=Pool(tuple(Group("", blank.kind) for _ in range(most_groups))),
        guts=Sight("guts", number=1, spares_attacker=True, new_to=room(len(party))),
        halves=Sight("half a zombie", number=2, spares_attacker=False, new_to=room(len(party))),
        script=scripts[0],
        is_careless=scenario.tactics["party"] == "nearest",
        is_mindless=scenario.tactics["horde"] == "mindless",
        may_retreat="flight" in tactic.decides,
        shunned=tuple(sorted(tactic.never & scenario.weapons.keys())),
        tasks_matter=any(power.on and power.reads(_OF_TASKS, *_TEXTS) for power in scenario.powers.values()),
        skill_odds=_odds_of_reaching(scenario.skill_dice),
        distinct=room(most_zombies),
        arms=room(3),
        target=zombies[0],
    )


@lru_cache(maxsize=64)
def _odds_of_reaching(rolled: Dice) -> tuple[float, ...]:
    """Rounded, so that every processor weighs the options alike. It ends with a roll that cannot be had."""
    totals = range(rolled.least, rolled.most + 1)
    try:
        known = dict(zip(*(each.tolist() for each in chances(rolled)), strict=True))
    except Misfit:  # no player could work them out either
        known = dict.fromkeys(totals, 1 / len(totals))
    below = accumulate((known.get(total, 0.0) for total in totals), initial=0.0)
    return tuple(abs(round(1 - each, 6)) for each in below)


def _weapon(scenario: Zombies, name: str) -> Weapon:
    sheet = scenario.weapons[name]
    return Weapon(name, sheet.skill, sheet.dice, sheet.explosive, sheet)


def _character(scenario: Zombies, pc: PC) -> Character:
    names = pc.ranged, pc.melee, pc.special
    ranged, melee, special = (_weapon(scenario, name) if name else None for name in names)
    charges = int(special is not None) if pc.charges is None else pc.charges
    return Character(pc.name, pc, Kit(ranged, melee, special, charges, pc.bandages), pc.raised_score())


def _armed(scenario: Zombies, name: str) -> ZombieType:
    """A type as it fights: a weapon has its own damage dice, and does not infect."""
    kind = scenario.bestiary[name]
    if kind.weapon is None:
        return kind
    return kind.model_copy(update={"damage_dice": scenario.weapons[kind.weapon].dice, "infects": False})


def _script(
    scenario: Zombies, scene: Scene, party: dict[str, Character], kinds: dict[str, ZombieType]
) -> Script:
    hauls = [(party[fold(name)], haul) for name, haul in scene.hauls().items() if fold(name) in party]
    return Script(
        tuple(Pack(name, kinds[name], count) for name, count in scene.horde.items()),
        scene,
        kinds[scene.reinforcement],
        tuple(found for finder, haul in hauls for found in _finds(scenario, finder, haul)),
        scene.named_tasks(),
        is_plain=scene.is_a_plain_fight() and not scenario.assumed.finish_off,
    )


def _finds(scenario: Zombies, finder: Character, haul: Haul) -> Iterator[Find]:
    """The charges are those of a special weapon that is found with them, or else add to the PC's own."""
    charges = haul.charges
    for name in haul.weapons:
        is_special = scenario.weapons[name].hand() == "special"
        yield Find(finder, "weapon", _weapon(scenario, name), charges if is_special else dice(1))
        charges = dice(0) if is_special else charges
    if haul.bandages.most:
        yield Find(finder, "bandages", None, haul.bandages)
    if charges.most:
        yield Find(finder, "charges", None, charges)


def bounds_of(scenario: Zombies) -> dict[str, tuple[float, float]]:
    """The least and the most that each column can be."""
    cast, scenes = scenario.cast(), scenario.scenes
    pcs, by_scene = len(cast), _most_kills(scenario)
    most: dict[str, float] = {"scenes_won": len(scenes)}
    most |= dict.fromkeys(("survivors", "clean_survivors", "deaths", "infected", "originals", "lost"), pcs)
    if scenario.has_house_rules:  # they can heal, scare and summon without end
        return {name: (0, value) for name, value in most.items()}
    played = [s for s, kills in zip(scenes, by_scene, strict=True) if kills or s.objective != "clear"]
    kills, levels = sum(by_scene), _most_levels(scenario, by_scene)
    bandages = {pc.name: pc.bandages for pc in cast}
    found = sum(haul.bandages.most for scene in scenes for haul in scene.hauls().values())
    shared = sum(bandages.values()) * scenario.assumed.first_aid_for_others
    most |= {
        "scenes_won": sum(scene.plan != "rest" for scene in scenes),
        "kills": kills,
        "levels": levels,
        "turns": sum(min(scene.turns or scenario.max_turns, scenario.max_turns) for scene in played),
        "timeouts": sum(scene.turns is None or scene.turns > scenario.max_turns for scene in played),
        "turned": pcs if len(scenes) > 1 else 0,
        "hp_lost": sum(
            _most_hp(scenario, pc, levels) + _most_healing(scenario, max(pc.bandages, shared) + found)
            for pc in cast
        ),
        "freakouts": pcs * _most_checks(scenario, played),
    }
    for pc in cast:
        most[f"{pc.name}_kills"], most[f"{pc.name}_hp"] = kills, _most_hp(scenario, pc, levels)
    return {name: (0, value) for name, value in most.items()}


def _most_kills(scenario: Zombies) -> list[int]:
    """In each scene. Nobody turns before the second, and somebody must be left to fight them."""
    turned, most = max(0, scenario.most_turned() - 1), []
    for place, scene in enumerate(scenario.scenes):
        zombies = scene.most_zombies() * (scene.plan != "rest") + turned * (place > 0)
        most.append(zombies + scenario.assumed.max_reinforcements if zombies else 0)
    return most


def _most_levels(scenario: Zombies, kills: list[int]) -> int:
    """The experience of the very last scene is never spent."""
    per_kill = min(scenario.experience_per_kill, scenario.experience_per_attack)
    return (scenario.features * sum(kills) - kills[-1]) * per_kill // scenario.experience_per_level


def _most_hp(scenario: Zombies, pc: PC, levels: int) -> int:
    new = max(1, scenario.hp_dice.most + scenario.hp_per_point * (pc.cool + pc.brawl))
    return new + scenario.hp_per_point * (levels + pc.level - 1) * (pc.raised_score() in ("cool", "brawl"))


def _most_healing(scenario: Zombies, bandages: int) -> int:
    """Of one PC. Nobody is hurt before the first scene."""
    later = scenario.scenes[1:]
    rests = sum(scene.plan == "rest" for scene in later)
    return min(bandages, len(later)) * scenario.first_aid.most + rests * scenario.rest_hp


def _most_checks(scenario: Zombies, fought: list[Scene]) -> int:
    """One PC's freak-out checks: at the two sights of gore, and at each group's taunt and groan."""
    kinds = [scenario.bestiary[name] for scene in fought for name in scene.horde]
    horrors = sum((kind.taunt is not None) + kind.groans for kind in kinds)
    return 2 + horrors * (1 if scenario.rulings.horror == "once" else scenario.max_turns)
