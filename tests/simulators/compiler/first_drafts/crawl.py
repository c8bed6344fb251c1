"""A crawl on a grid: heroes and monsters close in round the pillars, and bites poison or stun."""

from collections import deque
from typing import Annotated, Literal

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
    roll,
)  # fmt: skip

MAP = [
    "........",
    "..#..#..",
    "........",
    "..#..#..",
    "........",
]
MAP = [list(row) for row in MAP]
STEPS = [(0, 1), (1, 0), (0, -1), (-1, 0)]


class Stats(Model):
    hp: int = number(6, 1, 100, "hit points")
    armour: int = number(11, 1, 30, "what a d20 must reach")
    speed: int = number(3, 0, 10, "squares a turn")
    reach: int = number(1, 1, 10, "squares")
    damage: Dice = dice("1d6")
    inflicts: Literal["nothing", "poisoned", "stunned"] = "nothing"


class Crypt(Scenario):
    heroes: dict[Name, Stats] = {"knight": Stats(hp=18, armour=15), "archer": Stats(hp=10, reach=5)}
    bestiary: dict[Name, Stats] = {
        "spider": Stats(inflicts="poisoned"),
        "ghoul": Stats(hp=9, inflicts="stunned"),
    }
    foes: dict[Name, int] = {"spider": 2, "ghoul": 1}


class Figure(Record):
    name: str
    side: str
    stats: Stats
    hp: int
    pos: tuple[int, int]
    conditions: dict[str, int] = {}

    def distance(self, other):
        return sum(abs(a - b) for a, b in zip(self.pos, other.pos))


class Crawl(Trial):
    figures: list[Figure]
    win: Annotated[bool, Column("the heroes win")] = False
    rounds: Annotated[int, Column("rounds")] = 0


def setup(rules):
    figures = [Figure(name, "heroes", s, s.hp, (0, y)) for y, (name, s) in enumerate(rules.heroes.items())]
    kinds = [kind for kind, count in rules.foes.items() for _ in range(count)]
    for i, kind in enumerate(kinds):
        stats = rules.bestiary[kind]
        figures.append(Figure(f"{kind} {i + 1}", "monsters", stats, stats.hp, (7 - i // 5, i % 5)))
    return Crawl(figures)


def path_to(game, figure, target):
    taken = {other.pos for other in game.figures if other.hp > 0 and other is not target}
    queue = deque([(figure.pos, [])])
    seen = {figure.pos}
    while queue:
        (x, y), path = queue.popleft()
        if (x, y) == target.pos:
            return path[:-1]
        for dx, dy in STEPS:
            step = (x + dx, y + dy)
            if 0 <= step[0] < len(MAP[0]) and 0 <= step[1] < len(MAP) and MAP[step[1]][step[0]] != "#":
                if step not in seen and step not in taken:
                    seen.add(step)
                    queue.append((step, path + [step]))
    return []


def take_turn(game, figure):
    if "poisoned" in figure.conditions:
        figure.hp -= 1
    stunned = "stunned" in figure.conditions
    figure.conditions = {name: left - 1 for name, left in figure.conditions.items() if left > 1}
    enemies = [other for other in game.figures if other.side != figure.side and other.hp > 0]
    if stunned or figure.hp <= 0 or not enemies:
        return
    target = min(enemies, key=lambda enemy: (figure.distance(enemy), enemy.hp))
    for step in path_to(game, figure, target)[: figure.stats.speed]:
        if figure.distance(target) <= figure.stats.reach:
            break
        figure.pos = step
    if figure.distance(target) <= figure.stats.reach and d20(game) >= target.stats.armour:
        target.hp -= roll(game, figure.stats.damage)
        note(game, f"{figure.name} at {figure.pos} hits {target.name}, who has {target.hp} HP left.")
        if figure.stats.inflicts != "nothing":
            target.conditions[figure.stats.inflicts] = 1 if figure.stats.inflicts == "stunned" else 3


def play(game):
    order = sorted(game.figures, key=lambda figure: d20(game), reverse=True)
    while len({figure.side for figure in order if figure.hp > 0}) > 1 and game.rounds < 50:
        game.rounds += 1
        for figure in order:
            if figure.hp > 0:
                take_turn(game, figure)
    game.win = all(figure.hp <= 0 for figure in order if figure.side == "monsters")


CRYPT = Simulator("crypt", Crypt, setup=setup, play=play, noun="crawls")
