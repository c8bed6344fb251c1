"""What one trial is like, as against the average: the results that matter, and how they fall."""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import TypedDict

from oddsmith_sim.rules import Metric

from ...render.metrics import is_share
from ...render.wording import SPELLED, in_words, percent
from ...stats.histograms import Histogram
from ...stats.intervals import Tally
from ...stats.verdicts import Mean
from ..estimates import Row, mean_in

HIGHLIGHTS = 4
LUMPS = 7
"""A count with no more values than this is given value by value."""
RARE, NEARLY_ALL, STANDS_OUT = 0.005, 0.97, 0.25


class Share(TypedDict):
    value: float
    chance: float
    low: float
    high: float


def shares_of(metric: Metric, histogram: Histogram) -> list[Share]:
    """Of every value of a lumpy count, bar the rarest. Otherwise, of any that stands out."""
    if metric.is_chance:
        return []
    common = histogram.at_least(0 if len(histogram.counts) <= LUMPS else RARE)
    if len(common) > LUMPS or sum(common.values()) < NEARLY_ALL * histogram.count:
        common = histogram.at_least(STANDS_OUT)
    chances = {value: Tally.of_hits(hits, histogram.count).estimate(0, 1) for value, hits in common.items()}
    return [Share(value=value, chance=c.mean, low=c.low, high=c.high) for value, c in chances.items()]


def is_lumpy(shares: Sequence[Share]) -> bool:
    return sum(share["chance"] for share in shares) >= NEARLY_ALL


def highlights(first: Sequence[str], declared: Sequence[str], means: Mapping[str, Mean]) -> list[str]:
    """The `first`, and then those of the game's choice that vary. If it made none, the next few columns that
    do, but for time-outs and any that only mirrors another, as a loss does a win."""
    chosen = list(first)
    for name in declared or means:
        mean = means[name]
        if name in chosen or mean.tally.smallest == mean.tally.largest:
            continue
        mirrors = any(math.isclose(mean.tally.spread, means[other].tally.spread) for other in chosen)
        if declared or not (mirrors or mean.metric.timeout or len(chosen) >= HIGHLIGHTS):
            chosen.append(name)
    return chosen


def number_in_words(value: float) -> str:
    return f"{value:z,.0f}" if value % 1 == 0 or abs(value) >= 100 else f"{value:.3g}"


def can_be_spelled(values: Collection[float]) -> bool:
    return all(value in range(len(SPELLED)) for value in values)


def value_in_words(value: float, among: Collection[float]) -> str:
    """Spelled out, since a share stands beside it; but only if they all can be."""
    return SPELLED[int(value)] if can_be_spelled(among) else number_in_words(value)


def share_of(value: float, shares: Sequence[Share]) -> str:
    """A value that is not listed is rare, unless those that are make up every trial."""
    chances = {share["value"]: share["chance"] for share in shares}
    return share_in_words(chances.get(value, min(_rest(shares), RARE / 2)))


def _rest(shares: Sequence[Share]) -> float:
    return max(0, round(1 - math.fsum(share["chance"] for share in shares), 12))


def share_in_words(chance: float) -> str:
    return percent(chance, 0)


def happens(row: Row) -> bool:
    """Whether a trial has it or not, so that it has no usual range."""
    return row["is_chance"] and not is_share(row["label"])


def range_in(row: Row) -> str:
    """That of nine trials in ten."""
    ends = row["usual_low"], row["usual_high"]
    low, high = map(share_in_words if row["is_chance"] else number_in_words, ends)
    if low == high and ends[0] != ends[1]:
        low, high = (f"{end:,.12g}" for end in ends)
    return low if low == high else f"{low} to {high}"


def in_short(row: Row) -> str:
    late = ", timed out" if row["capped"] else ""
    return (in_words(mean_in(row), True) if happens(row) else range_in(row)) + late


def told(row: Row, noun: str) -> str:
    """As "none 60% of the time; one, 14%; two, 26%", or "7 to 22 in nine fights of ten"."""
    if happens(row):
        return f"{in_words(mean_in(row), True)} of {noun}"
    shares = [(share["value"], share_in_words(share["chance"])) for share in row["shares"]]
    if not is_lumpy(row["shares"]):
        peaks = [f"exactly {number_in_words(value)} in {share}" for value, share in shares]
        return "; ".join([f"{range_in(row)} in nine {noun} of ten", *peaks])
    values = [value for value, _ in shares]
    first, other = (
        ("{} {} of the time", "{}, {}") if can_be_spelled(values) else ("{} in {} of {}", "{} in {}")
    )
    parts = [
        (other if place else first).format(value_in_words(value, values), share, noun)
        for place, (value, share) in enumerate(shares)
    ]
    if rest := _rest(row["shares"]):
        parts.append(other.format("anything else", share_in_words(rest)))
    return "; ".join(parts)
