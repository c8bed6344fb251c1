"""Small games whose odds can be worked out by hand. They are one game, so that they compile once."""

from enum import Enum
from typing import Annotated, Literal

from oddsmith_sim.engine import (
    Column,
    Dice,
    Record,
    Scenario,
    Simulator,
    Trial,
    chance,
    d6,
    dice,
    die,
    die_if,
    number,
    option,
    position,
    rekey,
    roll,
    rule,
    shuffle,
    uniform,
)


class Parlour(Scenario):
    game: str = option("ruin", "which to play")
    size: int = number(3, 1, 10**6, "its one number")
    dice: Dice = dice("1d6")


class Temper(Enum):
    CALM = 1
    MAD = 2


class Player(Record):
    name: str
    hp: int
    blows: Annotated[int, Column("{}'s blows")] = 0


class Evening(Trial):
    rules: Parlour
    players: list[Player]
    cards: list[int]
    cursed: bool = False
    temper: Temper = Temper.CALM
    win: Annotated[bool, Column("it is won")] = False
    score: Annotated[int, Column("points")] = 0
    rounds: Annotated[int, Column("rounds")] = 0
    share: Annotated[float, Column("the share")] = 0.0
    mood: Annotated[Literal["calm", "wild"], Column("the mood")] = "calm"
    timeout: Annotated[bool, Column("cut short")] = False


@rule
def ruin(game: Evening) -> None:
    """From 1, up with a chance of 0.6 and otherwise down, until 0 or the size."""
    purse = 1
    while 0 < purse < game.rules.size:
        position(game, purse)
        game.rounds += 1
        rekey(game, "bet", game.rounds)
        purse += 1 if chance(game, 0.6) else -1
    game.win = purse > 0


@rule
def best(game: Evening) -> None:
    """The score is the highest of some dice, which does not count up. The mood is set by the first."""
    for made in range(game.rules.size):
        position(game, made)
        face = d6(game)
        game.score = max(game.score, face)
        game.share += 0.5 * (face == 6)
        if made == 0 and face > 4:
            game.mood = "wild"


@rule
def duel(game: Evening) -> None:
    """Each hits on a 5 or a 6, in turn. Each miss costs a point."""
    turn = 0
    while game.players[0].hp and game.players[1].hp:
        position(game, turn, game.players[0].hp, game.players[1].hp)
        game.players[turn].blows += 1
        hit = d6(game) > 4
        game.players[1 - turn].hp -= hit
        game.score -= not hit
        turn = 1 - turn
    game.win = game.players[0].hp > 0


@rule
def draw(game: Evening) -> None:
    """The score is the number of cards that a shuffle leaves in place. The mark has a list and records."""
    shuffle(game, game.cards)
    position(game, game.cards, game.players, (0.5, "text"))
    for place in range(len(game.cards)):
        game.score += game.cards[place] == place
    game.win = die_if(game, game.score == 0, 4) == 4


@rule
def wait(game: Evening, cap: int, curse: int) -> None:
    """Until a 6, which wins. Its mark leaves out both the cap and the rare curse."""
    game.cursed = curse > 0 and die(game, curse) == 7
    while game.rounds < cap:
        position(game)
        game.rounds += 1
        if d6(game) == 6:
            game.win = not game.cursed
            return
    game.timeout = True


@rule
def capped(game: Evening) -> None:
    while game.rounds < game.rules.size and not game.win:
        position(game, game.rounds)
        game.rounds += 1
        game.win = d6(game) == 6
    game.timeout = not game.win


@rule
def streak(game: Evening) -> None:
    """So many sixes in a row win. Its mark leaves out how many there have been."""
    sixes = 0
    for made in range(game.rules.size + 1):
        position(game, made)
        sixes = sixes + 1 if d6(game) == 6 else 0
        game.win = game.win or sixes == game.rules.size


@rule
def tally(game: Evening) -> None:
    """Nothing but sixes wins. Its mark takes the score for a column that only keeps the result."""
    for made in range(game.rules.size):
        position(game, made)
        game.score += d6(game) == 6
    game.win = game.score == game.rules.size


@rule
def grudge(game: Evening) -> None:
    """Its mark leaves out the temper."""
    for made in range(3):
        position(game, made)
        game.rounds += 1
        if d6(game) == 1:
            game.temper = Temper.MAD
    game.win = game.temper == Temper.MAD


@rule
def stroll(game: Evening) -> None:
    """The score goes up and down, and is 0 on average. The share doubles with each round."""
    game.share = 1.0
    while die(game, 2) == 1:
        game.share *= 2
    for made in range(3):
        position(game, made)
        game.score += die(game, 3) - 2


@rule
def play(game: Evening) -> None:
    which, size = game.rules.game, game.rules.size
    if which == "ruin":
        ruin(game)
    elif which == "best":
        best(game)
    elif which == "duel":
        duel(game)
    elif which == "draw":
        draw(game)
    elif which == "roll":
        game.score = roll(game, game.rules.dice)
        position(game, game.score)
        game.win = game.score > roll(game, game.rules.dice)
    elif which == "cap left out":
        wait(game, size, 0)
    elif which == "curse left out":
        wait(game, 10**9, size)
    elif which == "capped":
        capped(game)
    elif which == "streak":
        streak(game)
    elif which == "tally":
        tally(game)
    elif which == "grudge":
        grudge(game)
    elif which == "stroll":
        stroll(game)
    elif which == "sixes":
        while d6(game) == 6:
            game.score += 1
    elif which == "rare":
        while not chance(game, 1 / size):
            position(game)
            game.rounds += 1
    elif which == "trap" and chance(game, 1e-9):
        while d6(game):
            position(game)
    elif which == "uniform":
        game.share = uniform(game)
    elif which == "peek":
        game.win = game.luck % 2 == 0
    elif which == "flaw" and chance(game, 1e-9):
        game.score = game.cards[size]


def setup(rules: Parlour) -> Evening:
    size = min(rules.size, 52)
    return Evening(rules, [Player("red", size), Player("blue", size)], list(range(size)))


PARLOUR = Simulator("parlour", Parlour, setup=setup, play=play, noun="evenings")
