"""What `vehicles` and `scatter` share, as two parts of one game: Fists of Dice."""

from functools import cache
from typing import Any, Literal, get_args

from ..engine import Dice, Fixed, OpenScenario, Trial, die, die_if, roll, rule
from ..wording import listed

MAX_SIDES = 100
MAX_STAT = 1000

Kind = Literal["regular", "sniper", "flame", "gas"]
KINDS: tuple[Kind, ...] = get_args(Kind)


def why_inexact(scenario: OpenScenario, formulas: list[str], advice: str) -> str:
    """Why odds that rest on these formulas cannot be worked out, and what to do; empty if they can."""
    if not (paths := scenario.house_rules_on(*formulas)):
        return ""
    change = "change" if paths[1:] else "changes"
    return f"exact odds follow the game's own roll, which {listed(paths, 4)} {change}. {advice}"


class Handful(Fixed):
    """A dice expression. If it is `plain`, it is one or two dice and nothing else."""

    dice: Dice
    plain: bool
    first: int
    second: int
    """Their sides; 0 for a die that is not there."""
    absent: int
    """How many of a plain one's two are not there."""


def handful(dice: Dice) -> Handful:
    sides = [term.sides for term in dice.terms for _ in range(term.count)]
    plain = (
        dice.constant == 0
        and len(sides) <= 2
        and all(term.times == 1 and term.is_plain() for term in dice.terms)
        and all(each <= MAX_SIDES for each in sides)
    )
    first, second, *_ = [*sides, 0, 0]
    return Handful(dice, plain, first, second, 2 - len(sides) if plain else 0)


@cache
def with_constants(record: type, **constants: int) -> Any:
    """A kind of `record` that is compiled with these fields fixed, so that its lanes do no needless work."""
    fields = {name: Literal[value] for name, value in constants.items()}
    name = "_".join([record.__name__, *(str(int(value)) for value in constants.values())])
    return type(name, (record,), {"__annotations__": fields, "__module__": record.__module__, **constants})


@rule
def throw(trial: Trial, sides: int) -> int:
    """One of the scenario's dice. Restating its bounds lets the compiler drop the error that bars SIMD."""
    return die(trial, min(max(sides, 1), MAX_SIDES))


@rule
def throw_if(trial: Trial, wanted: bool, sides: int) -> int:
    """A die, or 0 if it is not wanted."""
    return die_if(trial, wanted, min(max(sides, 1), MAX_SIDES))


@rule
def total(trial: Trial, dice: Handful, plain: bool, one_die: bool, wanted: bool = True) -> int:
    """The roll of a handful. `plain` and `one_die` are passed apart: a trial can have them as constants."""
    if not plain:
        return roll(trial, dice.dice) if wanted else 0
    first = throw_if(trial, wanted and dice.first > 0, dice.first)
    return first + throw_if(trial, wanted and not one_die and dice.second > 0, dice.second)
