"""A formula on the columns of a row: its value in many trials at once, and the bounds of that value.

Each operation means what it does in a house rule, and the tests hold the two together.
"""

import math
import operator
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import reduce
from itertools import product
from typing import Any

import numpy as np

from oddsmith_sim.house import MAX_NUMBER, Unreadable
from oddsmith_sim.rules import Columns

Bounds = tuple[float, float]
_Needed = tuple[Any, ...]
"""A value is needed in the trials where all of these are true. Elsewhere it may divide by 0."""

_SLACK = 1e-9  # 29% of 100 is 28.999...
_ANYTHING = (-math.inf, math.inf)

COMPARE: dict[str, Callable[[Any, Any], Any]] = {
    "=": operator.eq, "<>": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt,
    ">=": operator.ge,
}  # fmt: skip
_WITH_SLACK: dict[str, Callable[[Any, Any], Any]] = {
    "=": lambda a, b: np.abs(a - b) <= _SLACK,
    "<>": lambda a, b: np.abs(a - b) > _SLACK,
    "<": lambda a, b: a < b - _SLACK,
    "<=": lambda a, b: a <= b + _SLACK,
    ">": lambda a, b: a > b + _SLACK,
    ">=": lambda a, b: a >= b - _SLACK,
}
ROUNDINGS: dict[str, Callable[[Any], Any]] = {
    "floor": lambda a: np.floor(a + _SLACK),
    "ceiling": lambda a: np.ceil(a - _SLACK),
    "round": lambda a: np.sign(a) * np.floor(np.abs(a) + (0.5 + _SLACK)),
    "rounddown": lambda a: np.sign(a) * np.floor(np.abs(a) + _SLACK),
    "roundup": lambda a: np.sign(a) * np.floor(np.abs(a) + (1 - _SLACK)),
}
_ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "+": np.add, "sum": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "mod": np.mod,
    "^": np.power, "min": np.minimum, "max": np.maximum,
}  # fmt: skip


@dataclass(frozen=True)
class Expression:
    operation: str
    """"column", "number", a sign or a function."""
    kind: str
    """Of its value, as of a column. A text is its index among the column's choices."""
    words: str
    """In the game's labels, as `wiped out and turns <= 12`."""
    parts: tuple["Expression", ...] = ()
    column: str = ""
    number: float = 0.0
    text: str = ""
    """The whole formula, of which it is the part `at` a place."""
    at: int = 0
    phrase: str = ""
    """How it is said, if its parts would not tell: "the hero's fate is broken"."""

    def walk(self) -> Iterator["Expression"]:
        yield self
        for part in self.parts:
            yield from part.walk()

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(each.column for each in self.walk() if each.operation == "column"))

    @property
    def is_plain(self) -> bool:
        """Whether it compares a column with a value. Nothing is worked out there, so that is exact."""
        return self.operation in COMPARE and {part.operation for part in self.parts} == {"column", "number"}

    def holds(self, columns: Columns, needed: _Needed = ()) -> Any:
        values = self.values(columns, needed)
        return values if values.dtype == np.bool_ else values != 0

    def values(self, columns: Columns, needed: _Needed = ()) -> Any:
        """An array, or one number if it names no column."""
        operation, parts = self.operation, self.parts
        if operation == "column":
            return columns[self.column]
        if operation == "number":
            return np.float64(self.number)
        if operation == "not":
            return ~parts[0].holds(columns, needed)
        if operation in ("and", "or"):
            found = parts[0].holds(columns, needed)
            for part in parts[1:]:
                if operation == "and":
                    found = found & part.holds(columns, (*needed, found))
                else:
                    found = found | part.holds(columns, (*needed, ~found))
            return found
        if operation == "if":
            fits = parts[0].holds(columns, needed)
            then, otherwise = (
                parts[1].values(columns, (*needed, fits)),
                parts[2].values(columns, (*needed, ~fits)),
            )
            return np.where(fits, then, otherwise).astype(bool if self.kind == "bool" else float, copy=False)
        if self.is_plain:
            left, right = (columns[part.column] if part.column else part.number for part in parts)
            return COMPARE[operation](left, right)
        numbers = (
            np.asarray(part.values(columns, needed), float) for part in parts
        )  # 32 bits would overflow
        if operation in COMPARE:
            return _WITH_SLACK[operation](*numbers)
        if operation == "abs" or operation in ROUNDINGS:
            return ROUNDINGS.get(operation, np.abs)(*numbers)
        return reduce(lambda left, right: self._worked_out(left, right, needed), numbers)

    def _worked_out(self, left: Any, right: Any, needed: _Needed) -> Any:
        def checked(values: Any, is_bad: Any, problem: str) -> Any:
            if not is_bad.any():
                return values
            if reduce(operator.and_, needed, is_bad).any():
                raise Unreadable(f"in some trials {problem}", self.at).within(self.text)
            return np.where(is_bad, 1.0, values)

        if self.operation in ("/", "mod"):
            problem = "it divides by 0. Say what those count as, as in: if(b = 0, 0, a / b)"
            right = checked(right, np.abs(right) < 1 / MAX_NUMBER, problem)
        elif self.operation == "^":
            problem = "the number after ^ is not a whole one from 0 to 1,000."
            right = checked(right, (right % 1 != 0) | (right < 0) | (right > 1000), problem)
        with np.errstate(over="ignore"):
            found = _ARITHMETIC[self.operation](left, right)
        problem = f"a number passes {MAX_NUMBER:,.0f}. Keep it lower with min(...)."
        return checked(found, np.abs(found) > MAX_NUMBER, problem)

    def bounds(self, known: Mapping[str, Bounds]) -> Bounds:
        """No value lies outside these while each column is within its own. They may be wider than need be."""
        operation = self.operation
        if operation == "column":
            return known.get(self.column, (0, 1) if self.kind == "bool" else _ANYTHING)
        if operation == "number":
            return self.number, self.number
        ends = [(float(low), float(high)) for low, high in (part.bounds(known) for part in self.parts)]
        (low, high), last = ends[0], ends[-1]
        if operation in ("and", "or", "not"):
            always, ever = zip(*map(_truth, ends), strict=True)
            join = all if operation == "and" else any
            return (not ever[0], not always[0]) if operation == "not" else (join(always), join(ever))
        if operation == "if":
            surely, maybe = _truth(ends[0])
            reached = [*ends[1] * maybe, *last * (not surely)]
            return min(reached), max(reached)
        if operation in COMPARE:
            compare = (COMPARE if self.is_plain else _WITH_SLACK)[operation]
            nearest = min(max(low, last[0]), high)  # where the two are equal, if they can be
            pairs = [(low, last[1]), (high, last[0]), (nearest, min(max(nearest, last[0]), last[1]))]
            found = [bool(compare(*np.clip(pair, -1e300, 1e300))) for pair in pairs]
            return all(found), any(found)
        if operation in ROUNDINGS:
            return float(ROUNDINGS[operation](low)), float(ROUNDINGS[operation](high))
        if operation == "abs":
            return max(0, low, -high), max(-low, high)
        if operation == "mod":
            return min(0, last[0]), max(0, last[1])
        if operation == "/" and last[0] <= 0 <= last[1]:
            if self.parts[1].kind == "float":
                return _ANYTHING
            ends[1] = min(last[0], 1) or 1, max(last[1], -1) or -1  # a trial that divides by 0 has no value
            if last[0] < 0 < last[1]:
                ends[1] = -1, 1
        if operation == "^":
            if last[0] != last[1] or last[0] % 1 or not 0 <= last[0] <= 1000:
                return 0 if low >= 0 else -math.inf, math.inf
            return _corners(operation, (low, high, min(max(low, 0), high)), last)
        return reduce(lambda left, right: _corners(operation, left, right), ends)


def _truth(ends: Bounds) -> tuple[bool, bool]:
    """Whether it is always true, and whether it ever is."""
    return not ends[0] <= 0 <= ends[1], any(ends)


def _corners(operation: str, left: tuple[float, ...], right: tuple[float, ...]) -> Bounds:
    """An open end stands for ever larger numbers, so it makes 0 with 0, and tells nothing against another."""
    with np.errstate(all="ignore"):
        found = _ARITHMETIC[operation](*np.array(list(product(left, right)), float).T)
    found = np.nan_to_num(found, nan=0.0, posinf=math.inf, neginf=-math.inf)
    return float(found.min()), float(found.max())
