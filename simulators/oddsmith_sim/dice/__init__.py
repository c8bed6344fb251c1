"""Dice: how they are written, their exact odds, and rolling them."""

from .distribution import MAX_TOTALS, chances, odds
from .notation import TERM, Dice, as_recorded, dice
from .rolls import (
    chance,
    d6,
    d20,
    deal,
    die,
    die_if,
    die_openly,
    fresh_luck,
    joined_keys,
    pick,
    rekey,
    roll,
    roll_count,
    roll_openly,
    shuffle,
    two_d6,
    uniform,
)
from .spans import Span, span, write_runs
from .spellings import DIE_LETTERS, as_digits, other_meanings

__all__ = [
    "DIE_LETTERS", "MAX_TOTALS", "TERM", "Dice", "Span", "as_digits", "as_recorded", "chance", "chances",
    "d6", "d20", "deal", "dice", "die", "die_if", "die_openly", "fresh_luck", "joined_keys", "odds",
    "other_meanings", "pick", "rekey", "roll", "roll_count", "roll_openly", "shuffle", "span",
    "two_d6", "uniform", "write_runs",
]  # fmt: skip
