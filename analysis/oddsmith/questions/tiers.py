"""Orders options by intervals that all hold at once, and claims no more than those show. High is good."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Numbers = NDArray[np.float64]

BANDS = 6
MAX_TIERS = 8


def tiers(mean: Numbers, low: Numbers, high: Numbers) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The best and the worst tier, from 1, that each option may be in.

    Tiers are bands of the metric, and an option is in all that its interval touches. So two options with
    no tier in common have intervals that lie apart.
    """
    ends = np.unique(np.concatenate([low, high]))
    ends = ends[np.isfinite(ends)]
    spots = (ends[:-1] + ends[1:]) / 2
    crossings = np.searchsorted(np.sort(low), spots) - np.searchsorted(np.sort(high), spots)
    band = np.ptp(mean) / BANDS
    wishes = []
    for even in mean.max() - band * np.arange(1, BANDS):
        near = np.flatnonzero((ends[1:] > even - band / 3) & (ends[:-1] < even + band / 3))
        if len(near):
            wishes.append(near[np.lexsort((np.abs(spots[near] - even), crossings[near]))[0]])
    gaps = np.flatnonzero(crossings == 0)
    wishes = [
        *sorted(wishes, key=crossings.__getitem__),
        *gaps[np.argsort(-np.diff(ends)[gaps], kind="stable")],
    ]
    cuts: list[float] = []
    for wish in wishes:
        more = sorted([*cuts, spots[wish]])
        if len(more) < MAX_TIERS and _each_holds_one(more, low, high):
            cuts = more
    return 1 + len(cuts) - np.searchsorted(cuts, high), 1 + len(cuts) - np.searchsorted(cuts, low)


def _each_holds_one(cuts: Sequence[float], low: Numbers, high: Numbers) -> bool:
    """Whether every band has an option that is surely in it."""
    return all(
        ((low >= below) & (high <= above)).any() for below, above in pairwise([-np.inf, *cuts, np.inf])
    )


def places(low: Numbers, high: Numbers) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The best and the worst place, from 1, that each option may have."""
    surely_above = len(low) - np.searchsorted(np.sort(low), high, side="right")
    surely_below = np.searchsorted(np.sort(high), low, side="left")
    return 1 + surely_above, len(low) - surely_below


def dominators(low: Numbers, high: Numbers, as_good: Callable[[int], NDArray[np.bool_]]) -> dict[int, int]:
    """The dominated options, each with the first that surely beats it in some scenario, and in every other
    does so too or is `as_good`. Each array has a row for each option and a column for each scenario."""
    found = {}
    for option in range(len(low)):
        beats = low > high[option]
        able = np.flatnonzero(beats.any(axis=1) & (beats | as_good(option)).all(axis=1))
        if len(able):
            found[option] = int(able[0])
    return found


def excerpt(options: pd.DataFrame, most: int) -> pd.DataFrame:
    """Of a long ranking: its top, its bottom, and the first option that is surely in each tier."""
    if len(options) <= most:
        return options
    sure = options[options["tier"] == options["last_tier"]]
    kept = set(sure.drop_duplicates("tier").index) | set(options.index[-(most // 6) :])
    kept |= set([place for place in options.index if place not in kept][: most - len(kept)])
    return options[options.index.isin(kept)]


def left_out(options: pd.DataFrame, shown: pd.DataFrame) -> list[int]:
    """How many options an `excerpt` skips before each of its rows."""
    return [int(step) - 1 for step in np.diff(options.index.get_indexer(shown.index), prepend=-1)]
