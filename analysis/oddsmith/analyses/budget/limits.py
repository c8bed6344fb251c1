"""Finds the points at which one band gives way to the next, and how often those figures are right."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import isotonic_regression, minimize
from scipy.spatial.distance import cdist
from scipy.special import expit, ndtr

from ...stats.intervals import Estimate
from ..costs.fielding import FORCE_TRIALS
from ..costs.fit import CostFit, Floats
from ..costs.forces import Battlefield, Fielded, Lineup, Scale
from ..costs.points import rounded, tidied

SPAN = 0.5, 1.5
"""Forces are drawn from this share of the first limit to this of the last."""
SCOUTS, MOST_ROUNDS = 30, 6
ROUGH_TRIALS = 250
"""Forces of equal points differ by far more than these leave in doubt."""
NEAR = 0.2
"""A limit rests on the forces within about this share of its points."""
STRAIGHT, FEWEST_NEAR = 0.14, 8
"""Where the outcome is steep, on only those within this share of its range, but never on fewer."""
MOST_BENT = 1.2
"""A figure stays this near to what it is worth, lest it be bent to suit a few forces."""
IMAGINED, MOST_LEARNT = 6000, 1500


class Placed(NamedTuple):
    """A force, with the band that its points say and the one that it is in."""

    force: Mapping[str, int]
    points: float
    said: int
    true: int

    @property
    def bands_out(self) -> int:
        return abs(self.said - self.true)


@dataclass
class Encounters:
    """The forces that are played in one setting of the scenario."""

    arena: Battlefield
    costs: Floats
    edges: Sequence[float]
    sign: int

    def points(self, fielded: Sequence[Fielded]) -> Floats:
        return self.arena.counts([each.lineup for each in fielded])[:, 0] @ self.costs

    def true_bands(self, fielded: Sequence[Fielded]) -> Any:
        means = np.array([each.mean for each in fielded])
        return np.searchsorted(self.sign * np.array(self.edges), self.sign * means)

    def drawn(self, points: Floats) -> list[Lineup]:
        return [(self.arena.spend(self.arena.market.forces[0], self.costs, each),) for each in points]

    def play(self, points: Floats, trials: int = ROUGH_TRIALS) -> list[Fielded]:
        before = len(self.arena.fielded)
        self.arena.play(self.drawn(points), trials)
        return self.arena.fielded[before:]

    def span(self, limits: Sequence[float | None]) -> tuple[float, float]:
        """From well below the first limit to well past the last."""
        known = [each for each in limits if each] or [float(np.median(self.points(self.arena.fielded)))]
        least = float(self.costs[self.costs > 0].min())
        return SPAN[0] * known[0], max(SPAN[1] * known[-1], 3 * least)

    def explore(self, low: float, high: float, forces: int) -> None:
        """Widen the range until it holds every limit, or the forces can grow no more. Then fill it."""
        least = float(self.costs[self.costs > 0].min())
        for _ in range(MOST_ROUNDS):
            self.play(np.geomspace(low, high, SCOUTS))
            if not self.arena.fielded:
                self.arena.check_all_played()
            bands, points = self.true_bands(self.arena.fielded), self.points(self.arena.fielded)
            goes_lower = np.sum(bands == 0) < 3 and low > least
            goes_higher = np.sum(bands == len(self.edges)) < 3 and points.max() > 0.7 * high
            if not (goes_lower or goes_higher):
                break
            low, high = low / (3 if goes_lower else 1), high * (3 if goes_higher else 1)
        self.play(np.linspace(*self.span([each and each.mean for each in self.limits()]), forces))

    def limits(self) -> list[Estimate | None]:
        """Where the outcome crosses each edge: 0 if the least force is past it, None if none gets there."""
        fielded = self.arena.fielded
        scale, points = Scale.of(fielded, self.sign), self.points(fielded)
        order = np.argsort(points)
        points, values = points[order], scale.outcomes(self.arena).values[order]
        rising = isotonic_regression(values).x
        found: list[Estimate | None] = []
        for edge in scale.of_means(np.array(self.edges)):
            past = int(np.searchsorted(rising, edge, "right"))
            if past in (0, len(points)):
                found.append(None if past else Estimate(0, 0, float(points[0])))
            else:
                found.append(_crossing(points, values - edge, past))
        return found

    def examples(
        self, limits: Sequence[float | None], bands: Sequence[str]
    ) -> dict[str, list[dict[str, Any]]]:
        """For each band, a mix and a plain force that truly are in it, near the middle of its points."""
        fielded, tops = self.arena.fielded, [math.inf if each is None else each for each in limits]
        points, true = self.points(fielded), self.true_bands(fielded)
        found: dict[str, list[dict[str, Any]]] = {}
        for place, (band, low, high) in enumerate(zip(bands, [0, *tops], [*tops, math.inf], strict=True)):
            middle = 1.25 * low if high == math.inf else (max(low, high / 2) + high) / 2
            fitting = np.flatnonzero((true == place) & (points > low) & (points <= high))
            nearest = fitting[np.argsort(abs(points[fitting] - middle), kind="stable")]
            kinds = {len(fielded[each].lineup[0]) > 1: each for each in nearest[::-1]}
            found[band] = [
                {
                    "force": dict(fielded[each].lineup[0]),
                    "points": tidied(points[each]),
                    "mean": fielded[each].mean,
                }
                for _, each in sorted(kinds.items(), reverse=True)
            ]
        return found

    def tested(self, limits: Sequence[float | None], forces: int) -> list[Placed]:
        """So many forces, drawn afresh."""
        fresh = self.play(np.linspace(*self.span(limits), forces), FORCE_TRIALS)
        tops, points = [math.inf if each is None else each for each in limits], self.points(fresh).round(9)
        bands = np.searchsorted(tops, points).tolist(), self.true_bands(fresh).tolist()
        return list(map(Placed, (each.lineup[0] for each in fresh), points.tolist(), *bands))


def _crossing(points: Floats, over: Floats, past: int) -> Estimate:
    """By a parabola through the forces nearby, with an interval from their scatter. A straight line would cut
    the corner where the outcome begins to climb."""
    found = float(points[past - 1] + points[past]) / 2
    gap, width = Estimate(found, float(points[past - 1]), float(points[past])), NEAR * found
    for _ in range(4):
        if width <= 0:
            return gap
        offsets = (points - found) / width
        weights, design = np.exp(-0.5 * offsets**2), np.vander(offsets, 3, increasing=True)
        if weights.sum() < 4 or len(np.unique(points[weights > 0.05].round(9))) < 4:
            return gap  # too few forces differ in points here
        solver = np.linalg.pinv(design.T @ (design * weights[:, None])) @ (design.T * weights)
        terms = solver @ over
        level, slope = terms[0], terms[1] / width
        if slope <= 0 or abs(level / slope) > NEAR * found:
            return gap
        found -= level / slope
        narrowest = np.sort(abs(points - found))[:FEWEST_NEAR][-1]
        width = min(NEAR * found, max(narrowest, STRAIGHT * np.ptp(over) / slope))
    unseen = (over - design @ terms) / np.maximum(1 - np.einsum("fp,pf->f", design, solver), 0.1)
    reach = float(np.sqrt(solver[0] ** 2 @ unseen**2) / slope * (2 + 5 / weights.sum()))
    return Estimate(float(found), max(0.0, float(found) - reach), float(found) + reach)


def limit_step(points: float, step: float) -> float:
    """Fives from 100 up, and likewise for other sizes."""
    return max(step, 5 * 10.0 ** (math.floor(math.log10(max(points, step))) - 2))


def rounded_limits(limits: Sequence[float | None], step: float) -> list[float | None]:
    found: list[float | None] = []
    for each in limits:
        if each is not None:
            each = max(
                [tidied(round(each / limit_step(each, step)) * limit_step(each, step)), *filter(None, found)]
            )
        found.append(each)
    return found


def sharpened(played: Encounters, fit: CostFit, unit: int, step: float) -> tuple[Floats, list[float | None]]:
    """Round costs and limits that put the most forces in the right band, which least squares does not aim at.

    That takes more forces than can be played, so the outcomes of imagined ones are learnt from those that
    were, by kernel regression on their mix. The imagined ones choose the figures, and never test them.
    """
    estimates = [each and each.mean for each in played.limits()]
    costs = np.array([rounded(each, step) for each in played.costs], float)
    known = [place for place, each in enumerate(estimates) if each]
    if not known or len(costs) < 2:
        return costs, rounded_limits(estimates, step)
    counts = played.arena.counts(played.drawn(np.linspace(*played.span(estimates), IMAGINED)))
    scale = Scale.of(played.arena.fielded, played.sign)
    expected, doubt = _learnt(fit.on(scale.outcomes(played.arena)), counts)
    edges = scale.of_means(np.array(played.edges))[known]
    is_past = 2 * ndtr((expected[:, None] - edges) / doubt) - 1
    start = np.r_[played.costs, [estimates[place] for place in known]].astype(float)
    names, held = len(costs), counts[:, 0]

    def loss(figures: Floats, blur: float) -> float:
        beyond = (held @ figures[:names])[:, None] - figures[names:] - step / 2
        return -float((is_past * expit(beyond / (blur * start[names:]))).mean())

    bounds = [sorted((each / MOST_BENT, each * MOST_BENT)) for each in start]
    bounds[unit] = [start[unit]] * 2
    sizes = np.where(start == 0, 1, abs(start))
    scaled = [(low / size, high / size) for (low, high), size in zip(bounds, sizes, strict=True)]

    def smooth_loss(shares: Floats) -> float:
        return loss(shares * sizes, 0.03)

    best = minimize(smooth_loss, start / sizes, bounds=scaled).x * sizes
    steps = [max(step, 10.0 ** (math.floor(math.log10(abs(each) or 1)) - 1)) for each in best[:names]]
    steps += [limit_step(each, step) for each in best[names:]]
    best = np.round(best / steps) * steps
    best[unit] = start[unit]
    for place in [*range(names, len(best)), *range(len(best))] * 2:
        tries = [best + np.eye(len(best))[place] * steps[place] * way for way in (0, -1, 1)]
        allowed = [each for each in tries[1:] if bounds[place][0] <= each[place] <= bounds[place][1]]
        best = min([best, *allowed], key=lambda each: loss(each, 0.02))
    limits = dict(zip(known, np.maximum.accumulate(best[names:]), strict=True))
    return best[:names].round(9), [tidied(limits[p]) if p in limits else e for p, e in enumerate(estimates)]


def _learnt(fit: CostFit, counts: Floats) -> tuple[Floats, float]:
    """The outcome of each force, and about how far off that may be."""
    seen, values = fit.outcomes.counts[-MOST_LEARNT:], fit.outcomes.values[-MOST_LEARNT:]
    prices, spread = np.maximum(abs(fit.costs), 0.05 * abs(fit.costs).max()), float(values.std()) or 1.0

    def features(each: Floats) -> Floats:
        points = each[:, 0] * prices
        return np.column_stack(
            [np.sqrt(points / points.sum(axis=1, keepdims=True)), fit.predicted(each) / spread]
        )

    def likeness(each: Floats) -> Floats:
        return np.exp(-cdist(features(each), features(seen), "sqeuclidean"))

    misses = values - fit.predicted(seen)
    # Where the dice make all of the misses, there is nothing to learn.
    noise = float(fit.outcomes.noise.mean())
    ridge = 0.02 + noise / max(float(misses.var()) - noise, 1e-3 * noise, 1e-12)
    weights = np.linalg.solve(likeness(seen) + ridge * np.eye(len(seen)), misses)
    return fit.predicted(counts) + likeness(counts) @ weights, max(0.4 * float(misses.std()), 1e-9)
