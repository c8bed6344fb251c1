"""Lays out a zombie fight, for tests that script the dice."""

import oddsmith
from oddsmith.testing import scripted
from oddsmith_sim.games.zombies import ZOMBIES, characters, features, horde, scenes

COP = {
    "name": "cop",
    "cool": 2,
    "run": 1,
    "shoot": 3,
    "brawl": 1,
    "ranged": "medium_calibre",
    "melee": "knife",
}
NURSE = {"name": "nurse", "cool": 2, "run": 1, "brawl": 1, "brains": 2, "melee": "bat"}
KILL = (6, 6, 6, 6, 6)
"""An attack with a weapon of two dice, that ends in a head hit."""


def before_scene(zombies=None, party=(COP,), scene=None, **rules):
    """A fight about to play scene 1, with 10 HP for each PC, and the first edition's settings."""
    rules.setdefault("tactics", {"party": "nearest"})
    rules["rulings"] = {"blind": "harmless", **rules.get("rulings", {})}
    rules["assumed"] = {"finish_off": False, "turned_attack": False, **rules.get("assumed", {})}
    first = {"horde": {"shambler": 1} if zombies is None else zombies, **(scene or {})}
    fight = ZOMBIES.start(
        oddsmith.load({"system": "zombies", "party": list(party), "scenes": [first], **rules})
    )
    features.begin_feature(fight, 1)
    fight.scene = 1
    for pc in fight.party:
        pc.hp = pc.greatest_hp = 10
    return fight


def play(fight, *faces):
    with scripted(fight, *faces) as script:
        scenes.play_scene(fight)
    return script


def reports(told, *events):
    """What a script or a replay reports of these events."""
    return [line.report for line in told.lines if line.report and line.report.event in events]


def rolls(told, event):
    return [(report.details["roll"], report.details["needed"]) for report in reports(told, event)]


def actors(told, event):
    return [str(report.actor) for report in reports(told, event)]


def targets(told, event):
    return [str(report.target) for report in reports(told, event)]


def in_scene(zombies=None, party=(COP,), distance=0, hostile=True, **rules):
    """That fight, just before its first turn."""
    fight = before_scene(zombies, party, {"distance": distance}, **rules)
    for pc in fight.party:
        scenes._enter(fight, pc)
    characters.take_roll_call(fight)
    horde.clear_horde(fight)
    horde.gather_horde(fight)
    for group in fight.groups:
        group.hostile = hostile
    return fight
