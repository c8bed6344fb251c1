"""What `vehicles` and `scatter` share, as two parts of one game: Fists of Dice."""

from typing import Literal

from .engine import BadInput, Dice, Fixed, Trial, die, roll, rule

MAX_SIDES = 100
MAX_STAT = 1000

Kind = Literal["regular", "sniper", "flame", "gas"]
KINDS: tuple[Kind, ...] = ("regular", "sniper", "flame", "gas")


class Handful(Fixed):
    """A dice expression. If it is `plain`, it is one or two dice and nothing else."""

    dice: Dice
    plain: bool
    first: int
    second: int
    """Their sides; 0 for a die that is not there."""


def handful(dice: Dice) -> Handful:
    sides = [term.sides for term in dice.terms for _ in range(term.count)]
    plain = (
        dice.constant == 0
        and len(sides) <= 2
        and all(t.times == 1 and t.keep == t.count and not (t.d66 or t.explosions) for t in dice.terms)
        and all(each <= MAX_SIDES for each in sides)
    )
    first, second, *_ = [*sides, 0, 0]
    return Handful(dice, plain, first, second)


@rule(inline=True)
def throw(trial: Trial, sides: int) -> int:
    """One of the scenario's dice. Restating its bounds lets the compiler drop the error that bars SIMD."""
    return die(trial, min(max(sides, 1), MAX_SIDES))


@rule(inline=True)
def total(trial: Trial, dice: Handful, plain: bool) -> int:
    """The roll of a handful. `plain` is passed apart, so that a trial can have it as a constant."""
    if not plain:
        return roll(trial, dice.dice)
    first = throw(trial, dice.first) if dice.first else 0
    return first + (throw(trial, dice.second) if dice.second else 0)


def for_nobody(who: str | None) -> None:
    """Refuse a family of options that is asked for on behalf of someone."""
    if who is not None:
        raise BadInput(f"there is one weapon and one target here, so '{who}' picks nobody. Leave it out.")
