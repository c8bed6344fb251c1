"""Zombie Dice: draw three dice from the cup, eat brains, and stop before the third shotgun."""

from collections import Counter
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
    shuffle,
)  # fmt: skip

FACES = {
    "green": ["brain"] * 3 + ["feet"] * 2 + ["shotgun"],
    "yellow": ["brain"] * 2 + ["feet"] * 2 + ["shotgun"] * 2,
    "red": ["brain"] + ["feet"] * 2 + ["shotgun"] * 3,
}


class Brains(TacticalScenario):
    goal: int = number(13, 1, 50, "brains to win")
    green: int = number(6, 1, 20, "green dice")
    yellow: int = number(4, 1, 20, "yellow dice")
    red: int = number(3, 1, 20, "red dice")
    max_rounds: int = number(40, 1, 100, "rounds before the game is called off")


class Game(TacticalTrial):
    rules: Brains
    scores: list[int] = [0, 0]
    first_wins: Annotated[bool, Column("the first player wins")] = False
    second_wins: Annotated[bool, Column("the second player wins")] = False
    rounds: Annotated[int, Column("rounds")] = 0
    busts: Annotated[int, Column("busts")] = 0


class View(NamedTuple):
    brains: Annotated[int, "the brains of this turn"]
    shotguns: Annotated[int, "the shotguns of this turn"]
    reds: Annotated[int, "the red dice in your hand"]
    lead: Annotated[int, "your lead"]


MOVES = ("stop", "roll")
choose_move = choice("move", "whether to roll again", View, options=MOVES)
PLAYERS = ("first", "second")


def take_turn(game, player):
    rules = game.rules
    cup = ["green"] * rules.green + ["yellow"] * rules.yellow + ["red"] * rules.red
    shuffle(game, cup)
    hand, eaten = [], []
    tally = Counter()
    while True:
        if len(cup) + len(hand) < 3:
            cup, eaten = cup + eaten, []
            shuffle(game, cup)
        while cup and len(hand) < 3:
            hand.append(cup.pop())
        rolled = [(colour, FACES[colour][d6(game) - 1]) for colour in hand]
        note(game, f"The {PLAYERS[player]} player rolls {', '.join(face for _, face in rolled)}.")
        tally.update(face for _, face in rolled)
        eaten += [colour for colour, face in rolled if face == "brain"]
        hand = [colour for colour, face in rolled if face == "feet"]
        if tally["shotgun"] >= 3:
            game.busts += 1
            return 0
        lead = game.scores[player] - game.scores[1 - player]
        view = View(tally["brain"], tally["shotgun"], hand.count("red"), lead)
        if tally["brain"] >= rules.goal or choose_move(game, PLAYERS[player], MOVES, view) == "stop":
            return tally["brain"]


def play(game):
    while max(game.scores) < game.rules.goal and game.rounds < game.rules.max_rounds:
        game.rounds += 1
        for player in range(2):
            game.scores[player] += take_turn(game, player)
    first, second = game.scores
    game.first_wins, game.second_wins = first > second, second > first


TACTICS = {"careful": {"roll": "shotguns < 2"}}
SIDES = [Side(name, [choose_move], aim=f"{name}_wins", tactics=TACTICS) for name in PLAYERS]
BRAINS = Simulator("brains", Brains, setup=Game, play=play, noun="games", sides=SIDES)
