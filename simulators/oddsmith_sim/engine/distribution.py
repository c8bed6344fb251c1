"""The exact distribution of a dice expression."""

from fractions import Fraction
from functools import lru_cache
from typing import Any

from .notation import Dice, Term


@lru_cache(maxsize=256)
def odds(dice: Dice) -> dict[int, Fraction]:
    """The chance of each total that can be rolled, lowest first."""
    import icepool

    total: Any = icepool.Die([dice.constant])
    for term in dice.terms:
        total = total + _term(term) * term.times
    return dict(zip(total.outcomes(), total.probabilities(), strict=True))


def _term(term: Term) -> Any:
    import icepool

    one: Any = 10 * icepool.d6 + icepool.d6 if term.d66 else icepool.d(term.sides)
    if term.explosions:
        one = one.explode(depth=term.explosions)
    if term.keep == term.count:
        return term.count @ one
    return (one.highest if term.highest else one.lowest)(term.count, term.keep)
