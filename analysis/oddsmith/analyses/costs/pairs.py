"""Finds what no cost can capture: two that are worth more or less together, and one that counters another."""

from itertools import combinations, product
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from ...stats.intervals import LEVEL, Estimate
from ...stats.verdicts import sure_level
from .fit import CostFit, Floats, Mask, best_fit

LEAST_FORCES = 6
"""That must hold a pair before it is claimed."""
LEAST_EFFECT = 0.04
"""A smaller share of the points is lost in rounding them."""
MOST_PAIRS = 5
"""Of each sort."""
LEAST_KEPT = 0.4
"""The share of the forces that must be left to fit the costs to, once a second pair is taken out."""
SUSPECT = 2.5
"""Standard errors."""


class Pair(NamedTuple):
    first: int
    second: int
    is_opposed: bool

    def held(self, counts: Floats) -> Mask:
        seconds = counts[:, ::-1] if self.is_opposed else counts
        return np.asarray(np.logical_and(counts[:, :, self.first], seconds[:, :, self.second]).any(axis=1))


class PairEffect(NamedTuple):
    pair: Pair
    share: Estimate
    """What the two are worth beyond their points, or the first against the second, as a share of those."""
    score: float
    is_sure: bool


def effects(fit: CostFit, is_kit: bool) -> list[PairEffect]:
    """Of each pair that was fielded, the clearest first. That of two together is as if the costs were fitted
    anew with it; that of a match-up is at the costs as they are."""
    counts, seen = fit.outcomes.counts, dict[Pair, int]()
    for sides in counts:
        ours, theirs = (np.flatnonzero(side).tolist() for side in sides)
        pairs = {Pair(a, b, False) for side in (ours, theirs) for a, b in combinations(side, 2)}
        for pair in pairs | {Pair(min(a, b), max(a, b), True) for a, b in product(ours, theirs) if a != b}:
            seen[pair] = seen.get(pair, 0) + 1
    found, level = [], sure_level(max(1, len(seen)))
    spare = len(counts) - fit.leverage.sum() - 1
    for pair in sorted(pair for pair, times in seen.items() if times > 1):
        whole = (fit.point_slopes * _points(fit, pair, is_kit)).sum(axis=1)
        own = whole if pair.is_opposed else whole - fit.jacobian @ (fit.influence @ whole)
        if spare < 1 or (size := own @ own) <= 0.01 * (whole @ whole):
            continue
        share = own @ fit.misses / size
        left = fit.unseen(fit.misses - share * own) / np.maximum(0.1, 1 - own**2 / size)
        error = max(1e-9, np.sqrt(max(own**2 @ left**2, own**2 @ fit.outcomes.noise)) / size)
        freedom = min(spare, seen[pair] - 1)
        likely, sure = (float(error * stdtrit(freedom, 0.5 + each / 2)) for each in (LEVEL, level))
        is_sure = seen[pair] >= LEAST_FORCES and abs(share) > max(sure, LEAST_EFFECT)
        estimate = Estimate(float(share), float(share - likely), float(share + likely))
        found.append(PairEffect(pair, estimate, float(abs(share) / error), bool(is_sure)))
    return sorted(found, key=lambda each: -abs(each.share.mean) * each.score * seen[each.pair] ** 0.5)


def _points(fit: CostFit, pair: Pair, is_kit: bool) -> Floats:
    """By force and side: the points that the pair's effect is a share of. For kit they are the dearest's."""
    counts = fit.outcomes.counts
    first, second = counts[:, :, pair.first], counts[:, :, pair.second]
    if is_kit:
        together = np.minimum(first, second[:, ::-1] if pair.is_opposed else second)
        return together * (1.0 if fit.form.is_straight else float(np.ptp([*fit.costs, 0])))
    own, other = first * abs(fit.costs[pair.first]), second * abs(fit.costs[pair.second])
    if pair.is_opposed:
        return own * (other / np.maximum(counts @ abs(fit.costs), 1e-9))[:, ::-1]  # type: ignore[no-any-return]
    return (own + other) * np.logical_and(first, second)  # type: ignore[no-any-return]


def suspects(fit: CostFit, is_kit: bool) -> list[Pair]:
    """Those that more forces might settle."""
    unsettled = (each for each in effects(fit, is_kit) if each.score > SUSPECT and not each.is_sure)
    return [each.pair for each in unsettled if abs(each.share.mean) > 2 * LEAST_EFFECT][:3]


def without_pairs(fit: CostFit, is_kit: bool) -> tuple[CostFit, Mask, list[PairEffect]]:
    """The costs of each by itself, the forces that they rest on, and the pairs that surely differ.

    The forces that hold such a pair together are left out, so the costs are right whatever shape its effect
    has. Match-ups stay in, since a cost must serve against all comers.
    """
    everything, found = fit.outcomes, list[PairEffect]()
    kept = np.ones(len(everything.values), bool)
    while True:
        sure = [each for each in effects(fit, is_kit) if each.is_sure]
        together = [each for each in sure if not each.pair.is_opposed]
        if not together or len(found) == MOST_PAIRS:
            break
        found.append(together[0])
        rest = kept & ~together[0].pair.held(everything.counts)
        fewest = everything.counts[rest].any(axis=1).sum(axis=0).min()
        if fewest < LEAST_FORCES or (rest.mean() < LEAST_KEPT and not kept.all()):
            break  # what it does to the costs would pass for further pairs
        kept, fit = rest, best_fit(everything.only(rest), fit.form, fit.costs)
    return fit, kept, found + [each for each in sure if each.pair.is_opposed][:MOST_PAIRS]
