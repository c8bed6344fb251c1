"""What a zombie scenario can say, with the game's own numbers as the defaults."""

from itertools import count as counting
from itertools import cycle
from typing import Literal, Self

from pydantic import (
    Field,
    model_validator,
)

from ...engine import (
    Cap,
    Misfit,
    Model,
    Name,
    OpenScenario,
    TacticalScenario,
    cap,
    dice,
    find,
    fit,
    fold,
    number,
    option,
)
from .charts import FreakoutChart, HitChart, ReactionChart
from .counts import MAX_ZOMBIES
from .sheets import MAX_TURNS, PC, SCORES, Roll, Scene, Score, WeaponType, ZombieType

MAX_PCS = 200
NAMED_PCS = 12
"""Finds and house rules can name the PCs of a party of this size, even while a smaller one plays."""
MAX_DRAWN = 5000
MAX_SCENES = 500
MAX_TYPES = 10_000
MAX_ACTIONS = 2_000_000_000
USUAL_TURNS = 100


class Rulings(Model):
    ties: Literal["fail", "succeed"] = option(
        "fail",
        "whether an equal roll beats a number",
        means={"fail": "an equal roll fails", "succeed": "an equal roll succeeds"},
    )
    blind: Literal["in_the_way", "harmless"] = option(
        "in_the_way",
        "whether a blind zombie is still a target",
        label="the ruling on blind zombies",
        means={
            "in_the_way": "blind zombies stay in the way",
            "harmless": "blind zombies are out of the fight",
        },
    )
    horror: Literal["once", "every_turn"] = option(
        "once",
        "how often taunts and groans cause checks",
        label="the ruling on taunts and groans",
        means={
            "once": "zombies taunt and groan only once",
            "every_turn": "zombies taunt and groan every turn",
        },
    )
    guns_in_melee: bool = option(
        True,
        "whether a PC with no melee weapon may shoot in contact",
        means={True: "guns can be used in contact", False: "guns cannot be used in contact"},
    )
    cut_in_half: Literal["fights_on", "crawls", "destroyed"] = option(
        "fights_on",
        "what half a zombie does",
        label="the ruling on zombies cut in half",
        means={
            "fights_on": "half a zombie fights on",
            "crawls": "half a zombie only crawls",
            "destroyed": "a zombie cut in half is destroyed",
        },
    )
    zombie_attack: Literal["2d6", "2d6+speed", "1d6+speed"] = option(
        "2d6",
        "what a zombie rolls to hit",
        label="the ruling on zombies' attacks",
        means={
            "2d6": "zombies roll 2d6 to hit",
            "2d6+speed": "zombies roll 2d6 + Speed to hit",
            "1d6+speed": "zombies roll 1d6 + Speed to hit",
        },
    )
    failed_escape: Literal["fastest", "all"] = option(
        "fastest",
        "who attacks a PC that fails to break away",
        label="the ruling on failed escapes",
        means={
            "fastest": "only the fastest zombie attacks a PC that fails to escape",
            "all": "every zombie attacks a PC that fails to escape",
        },
    )
    collapse: Literal["further_scenes", "this_scene_counts"] = option(
        "further_scenes",
        "whether a collapse counts its own scene",
        label="the ruling on collapses",
        means={
            "further_scenes": "a collapse does not count its own scene",
            "this_scene_counts": "a collapse counts its own scene",
        },
    )


class Assumed(Model):
    howl_draws: Roll = option(
        dice("1d3"),
        "reinforcements drawn by a howl",
        label="zombies drawn by a howl",
        one="zombie drawn by a howl",
    )
    scream_draws: Roll = option(
        dice(1),
        "reinforcements drawn by a scream",
        label="zombies drawn by a scream",
        one="zombie drawn by a scream",
    )
    max_reinforcements: int = number(
        12, 0, MAX_DRAWN, "reinforcements a scene, at most", label="the limit on reinforcements"
    )
    bunch: int = number(
        3,
        1,
        MAX_ZOMBIES,
        "groaners that it takes to cause a check",
        label="groaners to a bunch",
        one="groaner to a bunch",
    )
    blast_targets: int = number(
        3, 1, 100, "zombies that an explosive attacks", label="targets for a blast", one="target for a blast"
    )
    stagger_penalty: int = number(1, 0, 50, "Defence lost by staggering", label="the penalty for staggering")
    helpless_defense: int = number(2, 0, 50, "Defence of a helpless PC", label="a helpless PC's Defence")
    finish_off: bool = option(
        True,
        "the party finishes off the blind and the stranded",
        label="finishing off",
        means={
            True: "the party finishes off the blind and the stranded",
            False: "the party leaves the blind and the stranded",
        },
    )
    turned_attack: bool = option(
        True,
        "a PC that turns joins that scene as a shambler",
        label="the attack of the turned",
        means={True: "a PC that turns attacks the party", False: "a PC that turns does not attack"},
    )
    first_aid_for_others: bool = option(
        False,
        "the best at Brains treats everyone, with anyone's bandages",
        label="first aid for others",
        means={True: "PCs give each other first aid", False: "PCs treat only themselves"},
    )
    patience: int = number(
        20,
        1,
        1000,
        "turns with no threat and no success before a task is given up",
        label="turns of patience with a task",
        one="turn of patience with a task",
    )


def _weapons(skill: Score, explosive: bool = False, **damage: int) -> dict[str, WeaponType]:
    return {name: WeaponType(skill=skill, dice=count, explosive=explosive) for name, count in damage.items()}


WEAPONS = {
    **_weapons("brawl", punch=1, knife=2, bat=3, machete=4, sword=4, axe=4, chainsaw=5),
    **_weapons("brains", trap=3),
    **_weapons("shoot", low_calibre=1, thrown=1, medium_calibre=2, bow=2, high_calibre=3, shotgun=4),
    **_weapons("shoot", explosive=True, dynamite=2, grenade=3, plastic_explosive=5),
}
BESTIARY = {
    "shambler": ZombieType(defense=4, body=3, speed=1, react=0),
    "squishy": ZombieType(defense=5, body=2, speed=2, react=0),
    "groaner": ZombieType(defense=5, body=3, speed=2, react=1, groans=True),
    "bloat": ZombieType(defense=4, body=2, speed=1, react=0, bile=6),
    "ghoul": ZombieType(defense=7, body=4, speed=3, react=3, taunt=6),
    "chaser": ZombieType(defense=4, body=4, speed=4, react=3),
    "hulk": ZombieType(defense=6, body=6, speed=2, react=1, damage_dice=2),
    "vampire": ZombieType(defense=8, body=5, speed=4, react=5, taunt=7, directs=True),
    "revenant": ZombieType(
        defense=9, hp=dice("2d6+12"), speed=3, react=6, taunt=7, directs=True, damage_dice=3, infects=False
    ),
}
PARTY = (
    PC(name="cop", cool=2, run=1, shoot=3, brawl=1, ranged="shotgun", melee="knife"),
    PC(name="biker", cool=1, run=2, shoot=1, brawl=3, ranged="low_calibre", melee="axe"),
    PC(name="nurse", cool=2, run=1, shoot=1, brawl=1, brains=2, ranged="medium_calibre", melee="bat"),
    PC(name="hunter", cool=1, run=2, shoot=3, brains=1, ranged="high_calibre"),
)


class Zombies(OpenScenario, TacticalScenario):
    setup_paths = ("party", "party_size", "scenes", "features")
    place_paths = ("party_size",)  # where the list is cut: who comes to play is not the designer's to set
    assumed_paths = (
        "scenes.*.distance", "scenes.*.reinforcement", "party.*.flee_at_hp", "party.*.level_up",
        "max_turns", "min_score", "hp_per_point", "first_aid", "weapons.trap.dice",
        "bestiary.revenant.taunt", "bestiary.revenant.damage_dice", "bestiary.revenant.infects",
    )  # fmt: skip

    party: tuple[PC, ...] = Field(PARTY, min_length=1, max_length=MAX_PCS, json_schema_extra={"noun": "PC"})
    party_size: Cap = Field(
        "auto", ge=1, le=MAX_PCS, validate_default=True,
        description="the PCs that play: the list is cut or repeated; auto is all of it",
        json_schema_extra={"label": "the number of PCs"},
    )  # fmt: skip
    scenes: tuple[Scene, ...] = Field(
        (Scene(horde={"shambler": dice(16)}),), min_length=1, max_length=MAX_SCENES
    )
    features: int = number(
        1,
        1,
        20,
        "times that the scenes are played: the first, and its sequels",
        label="the number of features",
        one="feature",
    )
    bestiary: dict[Name, ZombieType] = Field(
        BESTIARY, max_length=MAX_TYPES, json_schema_extra={"noun": "zombie"}
    )
    weapons: dict[Name, WeaponType] = Field(WEAPONS, max_length=MAX_TYPES)
    rulings: Rulings = Rulings()
    assumed: Assumed = Assumed()

    max_turns: Cap = cap(MAX_TURNS, "turns after which a scene is a time-out", label="the turn limit")
    build_points: int = number(
        7, 0, 250, "points that a new PC spends", label="build points", one="build point"
    )
    min_score: int = number(
        0, 0, 50, "the least that a new PC puts in a score", label="a new PC's lowest score"
    )
    hp_dice: Roll = option(dice("2d6"), "a PC's HP before Cool and Brawl", label="a PC's HP dice")
    hp_per_point: int = number(
        1, 0, 20, "HP for each point of Cool and Brawl", label="HP per point of Cool and Brawl"
    )
    base_defense: int = number(2, 0, 50, "a PC's Defence before Run and Brawl", label="a PC's base Defence")
    skill_dice: Roll = option(dice("2d6"), "what a PC rolls with a score added", label="the skill dice")
    pursuit_dice: Roll = option(
        dice("1d6"),
        "what a zombie rolls with Speed, to ambush or catch a party",
        label="a zombie's pursuit dice",
    )
    grab_dice: Roll = option(
        dice("2d6"), "what a zombie rolls with Speed, against breaking away", label="a zombie's grab dice"
    )
    damage_die: int = number(6, 1, 100, "sides of every damage die", label="the damage die's sides")
    arms: int = number(2, 0, 20, "arms that a zombie can lose", label="a zombie's arms")
    legs: int = number(2, 0, 20, "legs that a zombie can lose", label="a zombie's legs")
    arm_penalty: int = number(
        3, 0, 50, "off a zombie's attacks for each lost arm", label="the penalty for a lost arm"
    )
    leg_penalty: int = number(
        1, 0, 50, "off a zombie's Speed for each lost leg", label="the penalty for a lost leg"
    )
    infects_on: int = number(6, 1, 101, "a damage die of this or more infects", label="the roll that infects")
    fever_after: Roll = option(
        dice("1d6"), "scenes from infection to helplessness", label="scenes until fever"
    )
    turns_after: Roll = option(
        dice("1d6-1"), "scenes from helplessness to turning", label="scenes from fever to turning"
    )
    freakout_number: int = number(
        7, 1, 100, "what a freak-out check must reach, for gore", label="the freak-out number for gore"
    )
    groan_number: int = number(
        7, 1, 100, "what a freak-out check must reach, for groans", label="the freak-out number for groans"
    )
    shaking_penalty: int = number(
        2,
        0,
        50,
        "off a shaking PC's attacks, running, escaping, first aid and tasks",
        label="the penalty for shaking",
    )
    shakes_for: Roll = option(dice("1d6"), "scenes of shaking, the first counted", label="scenes of shaking")
    panics_for: Roll = option(dice("1d6"), "actions away in panic", label="actions lost to panic")
    collapses_for: Roll = option(
        dice("1d6-1"), "further scenes of helplessness after a collapse", label="further scenes of collapse"
    )
    first_aid: Roll = option(dice("1d3"), "HP regained by first aid", label="HP from first aid")
    first_aid_number: int = number(
        6, 0, 100, "the number to beat for first aid", label="the number to beat for first aid"
    )
    rest_hp: int = number(1, 0, 1000, "HP regained by a rest", label="HP from a rest")
    experience_per_kill: int = number(1, 0, 20, "experience for a destroyed zombie")
    experience_per_attack: int = number(
        2, 0, 20, "experience from one attack, at most", label="the most experience from an attack"
    )
    experience_per_level: int = number(10, 1, 1000, "experience that a level takes")
    reaction_chart: ReactionChart = option(
        ReactionChart(), "", label="the reaction chart", fields="{}'s rolls for '{name}'"
    )
    hit_chart: HitChart = option(HitChart(), "", label="the hit chart", fields="{}'s rolls for '{name}'")
    freakout_chart: FreakoutChart = option(
        FreakoutChart(), "", label="the freak-out chart", fields="{}'s rolls for '{name}'"
    )

    def cast(self, size: int | None = None) -> list[PC]:
        """The PCs that play: the party's list, cut, or repeated as `cop 2` and so on."""
        pcs = zip(cycle(self.party), self._names(size or self.party_size))
        return [pc if name == pc.name else pc.model_copy(update={"name": name}) for pc, name in pcs]

    def _names(self, size: int) -> list[str]:
        names, taken = [pc.name for pc in self.party[:size]], {fold(pc.name) for pc in self.party}
        numbers = {pc.name: counting(2) for pc in self.party}
        for place in range(len(names), size):
            pc = self.party[place % len(self.party)]
            names.append(next(each for n in numbers[pc.name] if fold(each := f"{pc.name} {n}") not in taken))
            taken.add(fold(names[-1]))
        return names

    def pc_names(self) -> list[str]:
        """Also of those who would play at another `party_size`, so that it can be varied."""
        return self._names(max(self.party_size, len(self.party), NAMED_PCS))

    def most_turned(self) -> int:
        """That join one scene."""
        return self.party_size * (self.assumed.turned_attack and (len(self.scenes) > 1 or bool(self.powers)))

    def turned_type(self) -> str:
        return "shambler" if "shambler" in self.bestiary else self.scenes[0].reinforcement

    def _turns_needed(self) -> float:
        """The walk up, then ten attacks, or one for each HP, for each zombie that the party can harm; and
        twenty tries for each success at a task. Players who think leave the armless for last, and as few as
        one in four may be left to deal with them."""
        cast = self.cast()
        fighters = len(cast) if self.tactics["party"] == "nearest" else max(1, len(cast) / 4)
        held = {name for pc in cast for name in (pc.ranged, pc.melee, pc.special, "punch")}
        held |= {name for scene in self.scenes for name in scene.weapons_found()}
        is_armed = any(self.weapons[name].dice for name in held if name and name in self.weapons)
        best_roll = self.skill_dice.most + max(pc.starting(score) for pc in cast for score in SCORES)

        def attacks(kind: ZombieType) -> int:
            if not is_armed or best_roll < kind.defense:
                return 0
            return max(10, kind.hp.most) if kind.hp else 10 * ((kind.body or 0) <= self.damage_die)

        def turns(scene: Scene) -> float:
            work = sum(count.most * attacks(self.bestiary[name]) for name, count in scene.horde.items())
            tries = 20 * sum(task.successes for task in scene.tasks)
            return scene.turns or 30 + scene.distance + work / fighters + tries

        return max((turns(scene) for scene in self.scenes if scene.plan != "rest"), default=0)

    @model_validator(mode="after")
    def _hordes_fit_the_party(self) -> Self:
        fit(self, "party_size", 1, MAX_PCS, lambda: len(self.party))
        scenes = []
        for position, scene in enumerate(self.scenes, 1):
            try:
                scenes.append(scene.for_party(self.party_size))
            except Misfit as fault:
                raise Misfit(fault.problem, "scenes", position, *fault.keys) from None
        vars(self)["scenes"] = tuple(scenes)
        return self

    @model_validator(mode="after")
    def _ends_in_good_time(self) -> Self:
        others = self.party_size + self.assumed.max_reinforcements
        cast = sum(scene.most_zombies() + others for scene in self.scenes if scene.plan != "rest")
        cast += others * min(self.most_turned(), sum(scene.plan == "rest" for scene in self.scenes))
        affordable = max(USUAL_TURNS, MAX_ACTIONS // max(1, cast * self.features))
        fit(self, "max_turns", USUAL_TURNS, min(MAX_TURNS, affordable), self._turns_needed)
        if (actions := cast * self.max_turns * self.features) > MAX_ACTIONS:
            raise Misfit(
                f"can take {actions:,} actions in one trial; the limit is {MAX_ACTIONS:,}. "
                "Lower max_turns or features, or use fewer scenes or zombies.",
                "scenes",
            )
        return self

    @model_validator(mode="after")
    def _optional_powers_can_be_named(self) -> Self:
        taken = {"pass", "like", "never", *(choice.name for side in self.sides for choice in side.choices)}
        for name, power in self.powers.items():
            if power.optional and fold(name) in taken:
                problem = "this word means something else in a tactic. Give an optional power another name."
                raise Misfit(problem, "powers", name)
        return self

    @model_validator(mode="after")
    def _finders_are_in_the_party(self) -> Self:
        known = set(map(fold, self.pc_names())) if any(scene.found for scene in self.scenes) else set()
        for position, scene in enumerate(self.scenes, 1):
            for name in (name for name in scene.found if fold(name) not in known):
                try:
                    find(name, [pc.name for pc in self.cast(max(self.party_size, len(self.party)))], "PC")
                except Misfit as fault:
                    raise Misfit(fault.problem, "scenes", position, "found", name) from None
        return self
