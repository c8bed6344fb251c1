"""The options of the zombie game that can be ranked, or bought with points."""

import itertools
import math
from collections.abc import Mapping, Sequence
from functools import partial

from ...engine import BadInput, Bands, Changes, Force, Market, Option, find, fold, join_path
from ...wording import counted, listed
from .scenario import Zombies
from .sheets import PC, SCORES

MAX_BUILDS = 5000
MOST_BOUGHT = 3
"""Of one score, as the usual party has."""
HANDS = ("ranged", "melee", "special")


def _pcs(scenario: Zombies, who: str | None) -> Sequence[PC]:
    """A copy such as `cop 2` has no sheet of its own: it changes with its original."""
    party, cast = scenario.party, [pc.name for pc in scenario.cast()]
    if who is None:
        return party[: scenario.party_size]
    if fold(who) in {fold(pc.name) for pc in party[scenario.party_size :]}:
        raise BadInput(f"{who} does not play in a party of {scenario.party_size}. Raise party_size.")
    place = cast.index(find(who, cast, "PC"))
    if place >= len(party):
        original = party[place % len(party)].name
        raise BadInput(f"{cast[place]} is a copy of {original}, and changes with it. Name {original}.")
    return [party[place]]


def _kept(pcs: Sequence[PC], hands: Sequence[str]) -> str:
    if len(pcs) > 1:
        return f"each PC keeps its own {listed(hands)} weapons"
    (pc,) = pcs
    first = f" ({counted(1 if pc.charges is None else pc.charges, 'charge')}, used first at range)"
    held = [
        f"the {name.replace('_', ' ')}" + first * (hand == "special")
        for hand in hands
        if (name := getattr(pc, hand))
    ]
    return f"{pc.name} keeps {listed(held)}" if held else f"{pc.name} has no other weapon"


def builds(scenario: Zombies, who: str | None) -> Mapping[str, Changes]:
    """Every way to spend the build points, for one PC or for the whole party."""
    least = scenario.min_score
    free = scenario.build_points - least * len(SCORES)
    if free < 0 or math.comb(free + len(SCORES) - 1, free) > MAX_BUILDS:
        raise BadInput(f"build_points and min_score must allow from 1 to {MAX_BUILDS:,} builds.")
    options, pcs = {}, _pcs(scenario, who)
    keeps = f"With every build, {_kept(pcs, HANDS)}."
    for spent in itertools.combinations_with_replacement(SCORES, free):
        scores = {score: least + spent.count(score) for score in SCORES}
        label = ", ".join(f"{score} {points}" for score, points in scores.items() if points) or "no points"
        changes = {
            join_path(["party", pc.name, score]): points for pc in pcs for score, points in scores.items()
        }
        options[label] = Option(changes, keeps=keeps)
    return options


def weapons(scenario: Zombies, who: str | None) -> Mapping[str, Changes]:
    """Each weapon, taken in place of the one of its kind, by one PC or by the whole party."""
    pcs = _pcs(scenario, who)
    chosen = {fold(pc.name) for pc in pcs}
    keeps = {
        hand: f"With each {hand} weapon, {_kept(pcs, [other for other in HANDS if other != hand])}."
        for hand in HANDS
    }
    for position, scene in enumerate(scenario.scenes[:-1], 1):
        for finder, haul in scene.hauls().items():
            for name in haul.weapons if fold(finder) in chosen else ():
                swap = f" After scene {position}, {finder} swaps it for the {name.replace('_', ' ')}."
                keeps[scenario.weapons[name].hand()] += swap
    options = {}
    for name, weapon in scenario.weapons.items():
        hand = weapon.hand()
        changes: dict[str, str | int] = {join_path(["party", pc.name, hand]): name for pc in pcs}
        if hand == "special":  # with no charge it would never be used
            changes |= {join_path(["party", pc.name, "charges"]): 1 for pc in pcs if pc.charges == 0}
        options[name] = Option(changes, like=f"{hand} weapons", keeps=keeps[hand])
    return options


def zombies(scenario: Zombies, who: str | None) -> Mapping[str, Changes]:
    """Each type of zombie as the whole horde, in the same numbers, in one scene or in all."""
    scenes = {str(position): scene for position, scene in enumerate(scenario.scenes, 1)}
    chosen = scenes if who is None else [find(who, scenes, "scene")]
    sizes = {n: "+".join(map(str, scenes[n].horde.values())) or "0" for n in chosen}
    drawn = listed(dict.fromkeys(scenes[n].reinforcement for n in chosen), last="or")
    keeps = f"Whatever the horde, howls and screams still draw the {drawn}."
    return {
        name: Option({f"scenes.{n}.horde": {name: size} for n, size in sizes.items()}, keeps=keeps)
        for name in scenario.bestiary
    }


def wants_less(scenario: Zombies, family: str, who: str | None) -> list[str]:
    """The best build or weapon spares the party; the best zombie does not."""
    if family == "zombies":
        own = [f"{pc.name}_{column}" for pc in scenario.cast() for column in ("alive", "hp", "kills")]
        return ["survivors", "clean_survivors", "kills", "levels", "originals", "scenes_won", *own]
    own = [f"{pc.name}_infected" for pc in scenario.cast()]
    return ["wipe", "deaths", "turned", "infected", "turns", "timeouts", "hp_lost", "freakouts", "lost", *own]


def horde_market(scenario: Zombies, who: str | None) -> Market:
    """The horde of one scene, which is played by itself: the first that is a fight, unless one is named."""
    scenes = {str(position): scene for position, scene in enumerate(scenario.scenes, 1)}
    fought = [position for position, scene in scenes.items() if scene.plan == "fight"]
    position = find(who or next(iter(fought), "1"), scenes, "scene")
    scene = scenes[position]
    if scene.plan == "rest":
        raise BadInput(f"scene {position} is a rest, in which no horde is met. Name another with --who.")
    keeps = "Reinforcements drawn by howls and screams cost no points."
    if len(scenes) > 1 or scenario.features > 1:
        keeps = f"Scene {position} is played by itself, by a fresh party. {keeps}"
    size = max(scene.most_zombies(), 4 * scenario.party_size)
    horde = Force(list(scenario.bestiary), lambda counts: {"scenes.1.horde": counts}, size, most=2000)
    first = {"scenes": [scene], "features": 1}
    return Market([horde], "deaths", table="bestiary", keeps=keeps, first=first, noun="hordes")


def weapon_market(scenario: Zombies, who: str | None) -> Market:
    """Each hand of each PC holds any weapon of its kind, or none."""

    def put(pc: PC, hand: str, counts: Mapping[str, int]) -> Changes:
        charges = {join_path(["party", pc.name, "charges"]): None} if hand == "special" else {}
        return {join_path(["party", pc.name, hand]): next(iter(counts), None)} | charges

    forces = [
        Force(names, partial(put, pc, hand), least=0, most=1, like=f"{hand} weapons")
        for hand in HANDS
        if (names := [name for name, weapon in scenario.weapons.items() if weapon.hand() == hand])
        for pc in _pcs(scenario, who)
    ]
    keeps = f"Each is priced against an empty hand, for {who or 'any PC'}. A special weapon has one charge."
    return Market(forces, "deaths", table="weapons", keeps=keeps, noun="parties")


def score_market(scenario: Zombies, who: str | None) -> Market:
    """A point of each score."""

    def put(pc: PC, score: str, counts: Mapping[str, int]) -> Changes:
        return {join_path(["party", pc.name, score]): counts.get(score, 0)}

    forces = [
        Force([score], partial(put, pc, score), least=0, most=MOST_BOUGHT)
        for pc in _pcs(scenario, who)
        for score in SCORES
    ]
    keeps = f"Each cost is for one point of a score from 0 to {MOST_BOUGHT}. The PCs keep their weapons."
    return Market(forces, "deaths", keeps=keeps, noun="parties")


def bands_of(scenario: Zombies) -> Bands:
    limits = {"easy": 1 / 16, "fair": 1 / 4, "hard": 5 / 8}
    return Bands("deaths", limits, out_of=scenario.party_size, words="the share of the party killed")
