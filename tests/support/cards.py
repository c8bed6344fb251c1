"""Small games with choices, whose best play is known."""

from typing import Annotated, NamedTuple

from oddsmith_sim.engine import (
    Column,
    Side,
    Simulator,
    TacticalScenario,
    TacticalTrial,
    choice,
    die,
    number,
    rekey,
    rule,
)


class Stall(TacticalScenario):
    """A card from 1 to 10 lies face down, and another face up. Is the hidden one the higher? Then a prize."""

    is_rival: bool = True
    """If not, the question is whether the hidden card is above 5, and the open one is no clue."""
    gem: int = number(3, 0, 20, "what the gem is worth")
    vault: float = number(0.0, 0, 1, "the chance of being offered the vault")


class Round(TacticalTrial):
    rules: Stall
    right: Annotated[bool, Column("the guess is right")] = False
    wrong: Annotated[bool, Column("the guess is wrong")] = False
    gold: Annotated[int, Column("gold")] = 0
    shown: Annotated[int, Column("the open card")] = 0


class Cloth(NamedTuple):
    card: Annotated[int, "the open card"]


choose_guess = choice("guess", "what to guess", Cloth, options=("lower", "higher"))
choose_prize = choice("prize", "which prize to take", Cloth, options=("coin", "gem", "dust"))
choose_vault = choice("vault", "whether to open the vault", Cloth, options=("leave", "open"))


@rule
def play(game: Round) -> None:
    rekey(game, "deal")
    hidden, game.shown, luck = die(game, 10), die(game, 10), die(game, 10_000)
    cloth = Cloth(game.shown)
    is_higher = hidden > (game.shown if game.rules.is_rival else 5)
    game.right = is_higher == (choose_guess(game, "guest", ("lower", "higher"), cloth) == "higher")
    game.wrong = not game.right
    prize = choose_prize(game, "guest", ("coin", "gem", "dust"), cloth)
    game.gold = 10 * game.right + (1 if prize == "coin" else game.rules.gem if prize == "gem" else 0)
    if luck <= 10_000 * game.rules.vault and choose_vault(game, "guest", ("leave", "open"), cloth) == "open":
        game.gold += 500


GUEST = Side(
    "guest",
    [choose_guess, choose_prize, choose_vault],
    aim="gold",
    tactics={"stubborn": {"lower": "1", "coin": "1"}},
    careless="stubborn",
)
STALL = Simulator("stall", Stall, setup=Round, play=play, noun="rounds", sides=[GUEST])
