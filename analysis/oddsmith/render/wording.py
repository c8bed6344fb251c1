"""Estimates in a designer's words, with as many digits as their intervals support."""

import math
import re
from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd

from ..errors import BadInput
from ..stats.intervals import Estimate
from ..stats.verdicts import TIMED_OUT

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")

SPELLED = "none one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_FRACTIONS = {
    0.1: "a tenth", 0.2: "a fifth", 0.25: "a quarter", 1 / 3: "a third", 0.5: "half", 2 / 3: "two thirds",
    0.75: "three quarters",
}  # fmt: skip
LIKELY = "A likely range, or a range in brackets, holds the true figure 19 times in 20."

Ends = tuple[float, float, float]
"""A mean, and the low and high ends of its interval."""


def figures(estimate: Ends, chance: bool, signed: bool = False) -> tuple[str, str, str]:
    """The mean, low and high as texts; a chance in per cent, without the sign. The ends round outwards."""
    mean, low, high = (value * (100 if chance else 1) for value in estimate)
    width = high - low
    places = 1 if not 0 < width < math.inf else min(7, max(int(chance), math.ceil(0.3 - math.log10(width))))

    def text(value: float, outwards: Callable[[float], int] | None) -> str:
        # Where its sign is printed, a figure that is not 0 gets the digits to show it.
        tiny = (signed or value < 0) and 1e-7 < abs(value) < 10**-places
        own = math.ceil(-math.log10(abs(value))) if tiny else places
        if outwards and 0 < width < math.inf:
            value = outwards(round(value * 10**own, 9)) / 10**own
        return format(value, f"{'+' if signed else ''}z,.{own}f")

    return text(mean, None), text(low, math.floor), text(high, math.ceil)


def in_words(estimate: Ends, chance: bool, signed: bool = False) -> str:
    """As `43.0% (42.9 to 43.1)`; a signed change of a chance is in points."""
    mean, low, high = figures(estimate, chance, signed)
    unit = "" if not chance else " points" if signed else "%"
    return f"{mean}{unit} ({low} to {high})"


def exactly(value: float, chance: bool) -> str:
    """A figure that was worked out, and so has no interval."""
    return percent(value) if chance else f"{value:z,.6g}"


def roughly(amount: float, one: str, many: str) -> str:
    """As "three shamblers", "one and a half points" or "a third of one hulk"."""
    if amount < 0.875:
        return f"{_FRACTIONS[min(_FRACTIONS, key=lambda part: abs(part - amount))]} of one {one}"
    quarters = round(4 * amount) if 1.2 < amount < 2.75 else 4 * round(float(f"{amount:.2g}"))
    whole, part = divmod(quarters, 4)
    more = f" and {['a quarter', 'a half', 'three quarters'][part - 1]}" if part else ""
    number = SPELLED[whole] if whole < len(SPELLED) else f"{whole:,}"
    return f"{number}{more} {one if quarters == 4 else many}"


def row_in_words(row: Mapping[Any, Any]) -> str:
    """A target's `mean`, with its interval unless it took no `trials`."""
    if not row["trials"]:
        return exactly(row["mean"], row["is_chance"])
    return in_words((row["mean"], row["low"], row["high"]), row["is_chance"])


def percent(chance: float, places: int | None = None) -> str:
    """An exact chance, for a sentence; or with so many `places`, for a table. Only what cannot happen, and
    what must, reads as none or all."""
    under, over = ("under ", "over ") if places is None else ("<", ">")
    if places is None:
        places = int(chance not in (0, 1))
    step = 10.0 ** -(places + 2)
    if 0 < chance < step / 2:
        return f"{under}{step:.{places}%}"
    return f"{over}{1 - step:.{places}%}" if 1 - step / 2 <= chance < 1 else f"{chance:z.{places}%}"


def words(row: "pd.Series[Any]", *, signed: bool = False) -> str:
    """One row of any result, with its interval, as `43.0% (42.9 to 43.1)`. A `difference` is signed."""
    middle = next((name for name in ("difference", "price", "mean") if name in row), None)
    if middle is None or "low" not in row:
        raise BadInput("words takes one row of a result, with a mean and its interval.")
    chance = middle != "price" and row.get("is_chance", middle in row.attrs.get("chances", ()))
    found = Estimate(row[middle], row["low"], row["high"])
    is_late = row.get("capped") or row.get("verdict") == TIMED_OUT or row.name in row.attrs.get("capped", ())
    return in_words(found, bool(chance), signed or middle == "difference") + ", timed out" * bool(is_late)


def printable(text: str) -> str:
    """A user's text, with nothing in it that a terminal would obey."""
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)
