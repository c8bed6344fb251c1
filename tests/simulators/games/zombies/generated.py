"""Parties and hordes drawn from the game's own lists."""

import random

import oddsmith
from oddsmith_sim.games.zombies.scenario import BESTIARY, WEAPONS
from oddsmith_sim.games.zombies.sheets import SCORES

HANDS = {
    hand: [name for name, weapon in WEAPONS.items() if weapon.hand() == hand and name != "punch"]
    for hand in ("ranged", "melee", "special")
}
WORTH = {"bloat": 0.9, "shambler": 1, "squishy": 1.6, "groaner": 1.9, "chaser": 2.4, "ghoul": 3}
"""Roughly, in shamblers, so that few fights are foregone conclusions. The rest are worth 5."""


def pc(chance, name):
    spent = chance.choices(SCORES, k=7)
    sheet = {"name": name, **{score: spent.count(score) for score in SCORES}}
    for hand in chance.choice([["ranged"], ["melee"], ["ranged", "melee"], ["ranged", "melee"]]):
        sheet[hand] = chance.choice(HANDS[hand])
    if chance.random() < 0.2:
        sheet |= {"special": chance.choice(HANDS["special"]), "charges": chance.randint(1, 3)}
    return sheet


def fight(number):
    """One to four types against two to six PCs."""
    chance = random.Random(number)
    party = [pc(chance, f"pc{place}") for place in range(chance.randint(2, 6))]
    types = chance.sample(list(BESTIARY), chance.randint(1, 4))
    each = len(party) * chance.uniform(1, 4.5) / len(types)
    horde = {name: max(1, round(each * chance.uniform(0.4, 1.6) / WORTH.get(name, 5))) for name in types}
    scene = {"horde": horde, "distance": chance.randint(2, 10)}
    return oddsmith.load({"system": "zombies", "party": party, "scenes": [scene]})


def with_a_free_weapon(scenario, number):
    """In an empty hand of one PC; None if all are full."""
    chance = random.Random(number)
    empty = [(pc.name, hand) for pc in scenario.party for hand in HANDS if getattr(pc, hand) is None]
    if not empty:
        return None
    name, hand = chance.choice(empty)
    return scenario.set({f"party.{name}.{hand}": chance.choice(HANDS[hand])})


def backwards(scenario):
    return scenario.set({"scenes.1.horde": dict(reversed(scenario.get("scenes.1.horde").items()))})


def errand(number):
    """That fight, but won by its tasks, half of the time against the clock."""
    chance = random.Random(number)
    tasks = [
        {
            "score": chance.choice(SCORES),
            "difficulty": chance.randint(7, 11),
            "successes": chance.randint(1, 3),
            "who": chance.choice(["one", "one", "each"]),
        }
        for _ in range(chance.randint(1, 2))
    ]
    turns = chance.choice([None, None, None, 4, 6, 10])
    return fight(number).set(
        {"scenes.1.objective": "tasks", "scenes.1.tasks": tasks, "scenes.1.turns": turns}
    )
