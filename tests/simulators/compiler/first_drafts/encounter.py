from enum import Enum
from typing import Annotated

from oddsmith_sim.engine import (
    Column,
    Dice,
    Model,
    Name,
    Record,
    Scenario,
    Simulator,
    Trial,
    d20,
    dice,
    note,
    number,
    pick,
    roll,
    rule,
)


class Cond(Enum):
    NONE = "none"
    PRONE = "prone"
    PARALYZED = "paralyzed"


class Stats(Model):
    ac: int = 10
    hp: Dice = dice("10")
    init: int = 0
    to_hit: int = 0
    damage: Dice = dice("1d6")
    attacks: int = 1
    pack_tactics: bool = False
    inflicts: Cond = Cond.NONE
    dc: int = 0
    duration: int = 0
    con: int = 10
    slots: int = 0


class Encounter(Scenario):
    party: dict[Name, Stats] = {
        "fighter": Stats(ac=18, hp="28", init=1, to_hit=5, damage="1d8+5", con=15),
        "rogue": Stats(ac=15, hp="21", init=3, to_hit=5, damage="3d6+3", con=12),
        "wizard": Stats(ac=12, hp="17", init=2, to_hit=5, damage="1d10", con=9),
        "cleric": Stats(ac=18, hp="24", init=0, to_hit=4, damage="1d6+2", con=14, slots=4),
    }
    monsters: dict[Name, Stats] = {
        "wolf": Stats(
            ac=13,
            hp="2d8+2",
            init=2,
            to_hit=4,
            damage="2d4+2",
            pack_tactics=True,
            inflicts=Cond.PRONE,
            dc=11,
            duration=1,
        ),
        "ghoul": Stats(
            ac=12, hp="5d8", init=2, to_hit=4, damage="2d4+2", inflicts=Cond.PARALYZED, dc=10, duration=2
        ),
    }
    foes: dict[str, int] = {"wolf": 4, "ghoul": 2}
    heal_below: float = number(0.3, 0, 1, "heal a friend under this share of HP")
    heal: Dice = dice("1d8+3")


class Creature(Record):
    name: str
    stats: Stats
    pc: bool
    hp: int = 0
    max_hp: int = 0
    initiative: int = 0
    slots: int = 0
    conditions: dict[Cond, int] = {}


class Fight(Trial):
    rules: Encounter
    everyone: list[Creature]
    win: Annotated[bool, Column("the party wins")] = False
    rounds: Annotated[int, Column("rounds")] = 0
    downed: Annotated[int, Column("PCs down at the end")] = 0
    heals: Annotated[int, Column("heals cast")] = 0


def setup(s):
    pcs = [Creature(n, p, True, slots=p.slots) for n, p in s.party.items()]
    foes = [Creature(f"{n} {i + 1}", s.monsters[n], False) for n, k in s.foes.items() for i in range(k)]
    return Fight(s, pcs + foes)


@rule
def check(game, advantage=False, disadvantage=False):
    a, b = d20(game), d20(game)
    if advantage == disadvantage:
        return a
    return max(a, b) if advantage else min(a, b)


@rule
def side(game, pc):
    return [c for c in game.everyone if c.pc == pc and c.hp > 0]


@rule
def attack(game, a, t):
    helpless = Cond.PARALYZED in t.conditions
    adv = helpless or Cond.PRONE in t.conditions or (a.stats.pack_tactics and len(side(game, a.pc)) > 1)
    r = check(game, advantage=adv, disadvantage=Cond.PRONE in a.conditions)
    if r == 1 or (r != 20 and r + a.stats.to_hit < t.stats.ac):
        note(game, "{} misses {}", a.name, t.name)
        return
    dmg = roll(game, a.stats.damage)
    if r == 20 or helpless:
        dmg += roll(game, a.stats.damage) - a.stats.damage.modifier
    t.hp = max(0, t.hp - dmg)
    note(game, "{} hits {} for {}", a.name, t.name, dmg)
    if a.stats.inflicts is not Cond.NONE and d20(game) + (t.stats.con - 10) // 2 < a.stats.dc:
        t.conditions[a.stats.inflicts] = a.stats.duration


@rule
def turn(game, c):
    if Cond.PARALYZED not in c.conditions:
        hurt = [f for f in game.everyone if f.pc == c.pc and f.hp < f.max_hp * game.rules.heal_below]
        if c.slots and hurt:
            patient = min(hurt, key=lambda f: f.hp)
            patient.hp = min(patient.max_hp, patient.hp + roll(game, game.rules.heal))
            c.slots -= 1
            game.heals += 1
        else:
            for _ in range(c.stats.attacks):
                targets = side(game, not c.pc)
                if targets:
                    attack(
                        game,
                        c,
                        min(targets, key=lambda t: t.hp) if c.pc else targets[pick(game, len(targets))],
                    )
    c.conditions = {k: v - 1 for k, v in c.conditions.items() if v > 1}


@rule
def play(game):
    for c in game.everyone:
        c.hp = c.max_hp = roll(game, c.stats.hp)
        c.initiative = d20(game) + c.stats.init
    order = sorted(game.everyone, key=lambda c: -c.initiative)
    while side(game, True) and side(game, False):
        game.rounds += 1
        for c in order:
            if c.hp > 0:
                turn(game, c)
    game.win = bool(side(game, True))
    game.downed = sum(c.pc and c.hp == 0 for c in game.everyone)


DND = Simulator("dnd", Encounter, setup=setup, play=play, noun="fights")
