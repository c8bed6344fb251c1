"""Plays plain rules with chosen dice, so that each way in which they can fall is met once."""

import random
import struct
import sys
from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from types import FrameType
from typing import Any

from ..dice import Dice, chance, odds
from ..errors import BadInput, at_line, is_engine_file
from ..rules import (
    CHOICES_A_BRANCH,
    DIE_BY_DIE,
    ENDED,
    LOST,
    MARKED,
    PROBED_CHOICES,
    RAREST,
    RECORDS_DEEP,
    Record,
    T,
    Trial,
    Witness,
    is_record,
    position,
    slots,
    witnessed,
)

MOST_OUTCOMES = 1_000_000


class BreakOff(BaseException):
    """Ends a trial, past any `except Exception` in its rules."""


class Chooser(Witness):
    """A witness that is asked for each choice."""

    trial: Trial
    rolls: Mapping[str, tuple[Sequence[int], Sequence[Any]]]
    """The totals of some dice, with their chances, by their text."""
    columns: Callable[[], list[int]]

    def play(self, rules: Callable[[Any], None]) -> None:
        """Its trial, until that ends or is broken off."""
        self.began(self.trial)
        with suppress(BreakOff):
            rules(self.trial)

    def choose(self, count: int, chances: Sequence[Any] | None) -> int:
        """One of so many choices. With no `chances`, they are equally likely."""
        raise NotImplementedError

    def totalled(self, dice: Dice) -> int:
        totals, chances = self.rolls.get(dice.text, ((), ()))
        return totals[self.choose(len(totals), chances)] if totals else DIE_BY_DIE

    def rolled(self, sides: int, face: Any) -> Any:
        if sides:
            return 1 if sides == 1 else self.choose(sides, None) + 1
        caller = sys._getframe(3)  # past `witnessed` and `uniform`
        if caller.f_code is not chance.__code__:
            problem = "uniform has too many results to follow. Write chance(game, p), or roll a die."
            raise at_line(caller.f_code, caller.f_lineno, problem)
        share = caller.f_locals["probability"]
        return share if 0 < share < 1 and self.choose(2, (share, 1 - share)) else 0.0

    @staticmethod
    def frames() -> list[FrameType]:
        """Those of the game's own rules that are being played, the innermost first."""
        found = []
        frame: FrameType | None = sys._getframe(1)
        while frame and frame.f_code not in (witnessed.__code__, position.__code__):
            frame = frame.f_back
        while frame and frame.f_code is not Chooser.play.__code__:
            found += [frame] * (not is_engine_file(frame.f_code.co_filename))
            frame = frame.f_back
        return found


class Odometer(Chooser):
    """Does for plain rules what `compiler.branches` does for compiled ones."""

    def __init__(self, script: list[int], keys: dict[Hashable, int], probe: int, is_walk: bool) -> None:
        self.script, self.keys, self.probe, self.is_walk = script, keys, probe, is_walk
        self.choices: list[int] = []
        self.sizes: list[int] = []

    def began(self, trial: Trial) -> None:
        self.how, self.key, self.trail, self.depth, self.probed = ENDED, 0, 0, 0, 0
        self.ways = 1
        self.weight: Any = 1

    def choose(self, count: int, chances: Sequence[Any] | None) -> int:
        at = self.depth - len(self.script)
        if at < 0:
            self.depth += 1
            return min(self.script[at], count - 1)
        if self.probed:
            self.probed += 1
            if self.probed > CHOICES_A_BRANCH:
                raise BreakOff
            return int(self.luck.random() * count)
        if at == len(self.choices):
            if at == CHOICES_A_BRANCH or self.weight < RAREST * self.ways:
                self.how = LOST
                raise BreakOff
            self.choices.append(0)
            self.sizes.append(count)
        self.depth += 1
        choice = min(self.choices[at], count - 1)
        if chances is None:
            self.ways *= count
        else:
            self.weight *= chances[choice]
        return choice

    def marked(self, values: tuple[Any, ...]) -> None:
        if self.depth + self.is_walk <= len(self.script):
            return
        caller = sys._getframe(2)
        key = self.keys.setdefault((caller.f_code, caller.f_lineno, frozen(values)), len(self.keys) + 1)
        if self.probed:
            self.trail = hash((self.trail, key))
        else:
            self.how, self.key, self.marked_columns, self.probed = MARKED, key, self.columns(), 1
            if self.probe:
                self.luck = random.Random(hash((key, self.probe)))
        if not self.probe or self.probed > PROBED_CHOICES:
            raise BreakOff

    def row(self) -> tuple[int, ...]:
        later = self.columns()
        columns = self.marked_columns if self.how == MARKED else later
        return self.how, self.key, bits_of(self.weight / self.ways), self.trail, *columns, *later

    def turn(self) -> bool:
        """To the next branch, if there is one."""
        while self.choices and (self.is_walk or self.choices[-1] + 1 == self.sizes[-1]):
            del self.choices[-1], self.sizes[-1]
        if self.choices:
            self.choices[-1] += 1
        return bool(self.choices)


class _Reckoning(Odometer):
    """In fractions, and with no position."""

    def choose(self, count: int, chances: Sequence[Any] | None) -> int:
        if chances and isinstance(chances[0], float):
            chances = Fraction(chances[0]), 1 - Fraction(chances[0])
        return super().choose(count, chances)

    def totalled(self, dice: Dice) -> int:
        if dice.text not in self.rolls:
            self.rolls = {**self.rolls, dice.text: (list(odds(dice)), list(odds(dice).values()))}
        return super().totalled(dice)

    def marked(self, values: tuple[Any, ...]) -> None:
        pass


def outcomes(trial: Trial, rules: Callable[[], T]) -> dict[T, Fraction]:
    """The chance of each thing that a few rolls can give: `outcomes(game, lambda: throw(game))`.

    The rules are called once for each way that the dice can fall, so they must not change what they read.
    """
    found: dict[T, Fraction] = {}
    dial, before = _Reckoning([], {}, 0, False), trial.witness
    trial.witness, dial.rolls = dial, {}
    try:
        for _ in range(MOST_OUTCOMES):
            dial.began(trial)
            with suppress(BreakOff):
                result = rules()
                found[result] = found.get(result, 0) + Fraction(dial.weight) / dial.ways
            if not dial.turn():
                return found
    finally:
        trial.witness = before
    raise BadInput(
        f"these dice can fall in more than {MOST_OUTCOMES:,} ways, which is too many to go through."
    )


def frozen(value: Any, depth: int = RECORDS_DEEP) -> Hashable:
    """All that a position sees of a value, as it is now."""
    if isinstance(value, int | float | str | None):
        return value
    if isinstance(value, list | tuple):
        return tuple(frozen(each, depth) for each in value)
    if isinstance(value, dict):
        return tuple((key, frozen(each, depth)) for key, each in value.items())
    if is_record(record := type(value)):
        fields = vars(record)["__dataclass_fields__"] if isinstance(value, Record) else slots(record)
        names = fields if depth and not isinstance(value, Trial) else ()
        return tuple(frozen(getattr(value, name), depth - 1) for name in names)
    if isinstance(value, set):
        return frozenset(value)
    kind: Any = record
    if kind.__hash__ is object.__hash__ and hasattr(value, "__dict__") and not callable(value):
        return (
            frozen(vars(value), depth - 1) if depth else ()
        )  # each trial has its own, of a designer's class
    return value if isinstance(value, Hashable) else repr(value)


def bits_of(number: float) -> int:
    return int(struct.unpack("q", struct.pack("d", number))[0])
