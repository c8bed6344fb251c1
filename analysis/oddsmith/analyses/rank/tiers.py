"""Orders options on their shared dice, and claims no more than those show."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...execution.sampling import Sample
from ...stats.verdicts import Mean

Numbers = NDArray[np.float64]
Beats = NDArray[np.bool_]
"""True where the row's option surely beats the column's."""

BANDS = 6
MAX_TIERS = 8
HOPELESS = 2.0
"""A gap of fewer standard errors than this is never sure, and need not be tried."""


@dataclass
class Rivals:
    """Options that are ranked against each other: those of one kind, in one scenario."""

    scenario: str
    like: str
    samples: dict[str, Sample]
    changes: dict[str, Mapping[str, Any]]


@dataclass
class Ranking:
    field: Rivals
    options: list[str]
    """The best first, and without those that mostly timed out."""
    scores: Numbers
    """Their means, turned so that high is good."""
    beats: Beats
    claims: int


def beats(means: Sequence[Mean], sign: int, claims: int) -> Beats:
    """Of options that come best first: the highest, or with a `sign` of -1 the lowest."""
    scores = sign * np.array([mean.tally.mean for mean in means])
    errors = np.array([mean.tally.groups.errors for mean in means if mean.tally.groups])
    squares = np.square(errors).sum(axis=-1)
    found = np.zeros((len(means), len(means)), bool)
    for better in reversed(range(len(means))):
        below = slice(better + 1, None)
        variances = squares[better] + squares[below] - 2 * errors[below] @ errors[better]
        likely = (scores[better] - scores[below]) ** 2 > HOPELESS**2 * variances
        for worse in (better + 1 + np.flatnonzero(likely)).tolist():
            if not found[better, worse] and (means[better] - means[worse]).lean(claims) == sign:
                found[better] |= found[worse]  # which spares trying most pairs
                found[better, worse] = True
    return found


def reaches(scores: Numbers, beaten: Beats) -> tuple[Numbers, Numbers]:
    """Around each score, an interval that reaches half way to each option that it is not told apart from."""
    rivals = [scores[~(beaten[option] | beaten[:, option])] for option in range(len(scores))]
    low, high = (np.array([end(each) for each in rivals]) for end in (np.min, np.max))
    return (scores + low) / 2, (scores + high) / 2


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


def places(beaten: Beats) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The best and the worst place, from 1, that each option may have."""
    return 1 + beaten.sum(axis=0), len(beaten) - beaten.sum(axis=1)


def dominators(beaten: Sequence[Beats], as_good: Sequence[Beats]) -> dict[int, int]:
    """The dominated options, each with the first that surely beats it in some scenario, and in every other
    does so too or is `as_good`. Each list has an entry for each scenario."""
    able = np.any(beaten, axis=0) & np.all(np.logical_or(beaten, as_good), axis=0)
    return {int(option): int(able[:, option].argmax()) for option in np.flatnonzero(able.any(axis=0))}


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


def grade(first: int | None, last: int | None) -> str:
    """The tiers that an option may be in, as `A`, `A or B` or `A to C`."""
    if first is None or last is None:
        return ""
    best, worst = (chr(ord("A") + int(tier) - 1) for tier in (first, last))
    return best if first == last else f"{best} {'or' if last - first == 1 else 'to'} {worst}"


def spoken_option(name: str) -> str:
    return name.replace("_", " ")
