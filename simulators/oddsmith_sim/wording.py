"""What the games' findings share: estimates in a designer's words, and claims that the intervals bear out.

A row is an estimate, with a `mean` from `low` to `high`.
"""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

from .engine.phrases import capitalised
from .engine.phrases import counted as counted
from .engine.phrases import in_words as in_words

if TYPE_CHECKING:
    import pandas as pd

Row = Mapping[Any, Any]
MOST_NAMED = 4


def share(row: Row) -> str:
    return in_words((row["mean"], row["low"], row["high"]), chance=True)


def points(row: Row) -> str:
    """A change of a chance."""
    return in_words((row["mean"], row["low"], row["high"]), chance=True, signed=True)


def amount(row: Row) -> str:
    return in_words((row["mean"], row["low"], row["high"]), chance=False)


def exactly(chance: float) -> str:
    """Only the impossible is 0%, and only the certain is 100%."""
    if math.isclose(chance, round(chance), abs_tol=1e-12):
        return f"{chance:.0%}"
    return "under 0.1%" if chance < 0.001 else "over 99.9%" if chance > 0.999 else f"{chance:.1%}"


def listed(items: Iterable[str], last: str = "and") -> str:
    *others, final = items
    return f"{', '.join(others)} {last} {final}" if others else final


def sentence(text: str) -> str:
    return f"{capitalised(text)}."


def rows_of(frame: "pd.DataFrame", **values: Any) -> list[Row]:
    """The rows that have these values."""
    for column, value in values.items():
        frame = frame[frame[column] == value]
    return list(frame.to_dict("records"))


def row_of(frame: "pd.DataFrame", **values: Any) -> Row:
    (row,) = rows_of(frame, **values)
    return row


def lean(row: Row, other: Row | None = None) -> int:
    """1 if a row is clearly above the other, or else above 0; -1 if clearly below; 0 if too close to call."""
    low, high = (0, 0) if other is None else (other["low"], other["high"])
    return int(row["low"] > high) - int(row["high"] < low)


def change(row: Row) -> str:
    """A change of a chance, with a warning if there may be none."""
    return points(row) + ("" if lean(row) else ", which luck could explain")


def foremost(named: Mapping[str, Row], does: str, figure: Callable[[Row], str], sign: int = 1) -> str:
    """Which one `does` something, such as "adds most": the highest, or with a `sign` of -1 the lowest."""
    first, *others = sorted(named, key=lambda name: -sign * named[name]["mean"])
    close = [first, *(name for name in others if lean(named[first], named[name]) != sign)]
    if len(close) == 1:
        return sentence(f"{first} {does}: {figure(named[first])}")
    told = [f"{name} at {figure(named[name])}" for name in close[:MOST_NAMED]]
    more = [f"{len(close) - MOST_NAMED} more"] * (len(close) > MOST_NAMED)
    return f"Too close to call which {does}: {listed(told + more, 'or')}."


def greatest_change(named: Mapping[str, Row], kind: str, chance: str, sign: int = 1) -> str:
    """Which `kind` of thing raises a `chance` most; or lowers it most, with a `sign` of -1."""
    moves = "raises" if sign > 0 else "lowers"
    if any(lean(row) == sign for row in named.values()):
        return foremost(named, f"{moves} {chance} most", points, sign)
    nearest = max(named, key=lambda name: sign * named[name]["mean"])
    return f"No {kind} clearly {moves} {chance}: {nearest}, for one, changes it by {points(named[nearest])}."
