"""Pig: roll a die for as long as you dare. A 1 loses the turn's total, and holding banks it."""

from typing import Annotated, NamedTuple

from oddsmith_sim.engine import (
    Column,
    Side,
    Simulator,
    TacticalScenario,
    TacticalTrial,
    choice,
    d6,
    note,
    number,
    position,
    rekey,
    rule,
)


class Pig(TacticalScenario):
    goal: int = number(100, 2, 200, "the score that wins")


class Game(TacticalTrial):
    rules: Pig
    first_wins: Annotated[bool, Column("the first player wins")] = False
    second_wins: Annotated[bool, Column("the second player wins")] = False
    turns: Annotated[int, Column("turns")] = 0


class Table(NamedTuple):
    """All that a player can see."""

    own: Annotated[int, "your own score"]
    other: Annotated[int, "your opponent's score"]
    total: Annotated[int, "the turn's total"]


MOVES = ("roll", "hold")
choose_move = choice("move", "whether to roll again", Table, options=MOVES)


@rule
def take_turn(game: Game, side: str, own: int, other: int) -> int:
    """Returns the points that are banked. A player who reaches the goal holds without being asked."""
    game.turns += 1
    rekey(game, "turn", game.turns)
    total = 0
    while True:
        position(game, side, own, other, total)  # all that decides the rest, for `oddsmith exact`
        face = d6(game)
        if face == 1:
            note(game, "The {} player rolls a 1, and stays on {}.", side, own)
            return 0
        total += face
        table = Table(own, other, total)
        if own + total >= game.rules.goal or choose_move(game, side, MOVES, table) == "hold":
            note(game, "The {} player banks {}, and has {}.", side, total, own + total)
            return total


@rule
def play(game: Game) -> None:
    first = second = 0
    while max(first, second) < game.rules.goal:
        if game.turns % 2 == 0:
            first += take_turn(game, "first", first, second)
        else:
            second += take_turn(game, "second", second, first)
    game.first_wins, game.second_wins = first > second, second > first


TACTICS = {"hold_at_20": {"hold": "total >= 20"}}
SIDES = [Side(name, [choose_move], aim=f"{name}_wins", tactics=TACTICS) for name in ("first", "second")]
PIG = Simulator("pig", Pig, setup=Game, play=play, noun="games", sides=SIDES)
