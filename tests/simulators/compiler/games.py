"""Tiny games for the engine's tests, loaded as a designer's plugin would be."""

import textwrap

import oddsmith
from oddsmith_sim.compiler import kernel_for

HEAD = """\
import enum
import math
import random
from typing import Annotated, Literal

import numpy as np

from oddsmith_sim.engine import *


class Rules(Scenario):
    size: int = number(3, 0, 100, "size")
    mode: Literal["up", "down"] = "up"
    bonus: int | None = None
    prices: dict[str, int] = {}


class Piece(Record):
    name: str
    hp: int = 5
    foe: "Piece | None" = None


class Game(Trial):
    rules: Rules
    pieces: list[Piece]
    pile: list[int]
    score: Annotated[int, Column("score")] = 0
    share: Annotated[float, Column("share")] = 0.0


def set_up(rules):
    return Game(rules, [Piece(name) for name in "abc"], room(8, [1, 2]))

"""


def write(folder, body, before=""):
    """A plugin whose `play` has this body. Returns its file, and the line on which the body starts."""
    top = f"{HEAD}{textwrap.dedent(before)}\n@rule\ndef play(game: Game) -> None:\n"
    file = folder / "toy.py"
    body = textwrap.indent(textwrap.dedent(body).strip(), "    ")
    file.write_text(f'{top}{body}\n\nTOY = Simulator("toy", Rules, set_up, play)\n')
    return file, top.count("\n") + 1


def load(folder, body, before=""):
    oddsmith.load_plugin(write(folder, body, before)[0])
    return oddsmith.load("toy")


def compile_it(scenario):
    """A run would play what cannot be compiled as plain Python."""
    game = scenario.simulator
    return kernel_for(game.name, game.play, type(game.setup(scenario)))


def same_rows(scenario, trials=200):
    """Its rows, which must be the same compiled and not."""
    compile_it(scenario)
    rows = oddsmith.simulate(scenario, trials)
    assert rows.equals(oddsmith.simulate(scenario, trials, compiled=False))
    return rows
