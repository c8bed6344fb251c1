"""The options of the zombie game that can be ranked."""

import itertools
import math
from collections.abc import Mapping

from ..engine import BadInput, Changes
from ..engine.names import find
from ..engine.paths import join_path
from .scenario import SCORES, Zombies

MAX_BUILDS = 5000


def _pcs(scenario: Zombies, who: str | None) -> list[str]:
    names = [pc.name for pc in scenario.party]
    return names if who is None else [find(who, names, "PC")]


def builds(scenario: Zombies, who: str | None) -> Mapping[str, Changes]:
    """Every way to spend the build points, for one PC or for the whole party."""
    least = scenario.min_score
    free = scenario.build_points - least * len(SCORES)
    if free < 0 or math.comb(free + len(SCORES) - 1, free) > MAX_BUILDS:
        raise BadInput(f"build_points and min_score must allow from 1 to {MAX_BUILDS:,} builds.")
    options = {}
    for spent in itertools.combinations_with_replacement(SCORES, free):
        scores = {score: least + spent.count(score) for score in SCORES}
        label = ", ".join(f"{score} {points}" for score, points in scores.items() if points) or "no points"
        options[label] = {
            join_path(["party", pc, score]): points
            for pc in _pcs(scenario, who)
            for score, points in scores.items()
        }
    return options


def weapons(scenario: Zombies, who: str | None) -> Mapping[str, Changes]:
    """Each weapon, taken in place of the one of its kind, by one PC or by the whole party."""
    options = {}
    for name, weapon in scenario.weapons.items():
        special = weapon.explosive or weapon.skill == "brains"
        hand = "melee" if weapon.skill == "brawl" else "special" if special else "ranged"
        options[name] = {join_path(["party", pc, hand]): name for pc in _pcs(scenario, who)}
    return options


def zombies(scenario: Zombies, who: str | None) -> Mapping[str, Changes]:
    """Each type of zombie as the whole horde, in the same numbers, in one scene or in all."""
    scenes = {str(position): scene for position, scene in enumerate(scenario.scenes, 1)}
    chosen = scenes if who is None else [find(who, scenes, "scene")]
    sizes = {n: "+".join(map(str, scenes[n].horde.values())) or "0" for n in chosen}
    return {
        name: {f"scenes.{n}.horde": {name: size} for n, size in sizes.items()} for name in scenario.bestiary
    }


def wants_less(scenario: Zombies, family: str, who: str | None) -> list[str]:
    """The best build or weapon spares the party; the best zombie does not."""
    if family == "zombies":
        own = [f"{pc.name}_{column}" for pc in scenario.party for column in ("alive", "hp", "kills")]
        return ["survivors", "clean_survivors", "kills", "levels", "originals", *own]
    own = [f"{pc.name}_infected" for pc in scenario.party]
    return ["wipe", "deaths", "turned", "infected", "turns", "timeouts", "hp_lost", "freakouts", *own]
