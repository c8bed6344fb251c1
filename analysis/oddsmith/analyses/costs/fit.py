"""Fits costs: the outcome is some rising curve of a force's points, or of its lead over the enemy's.

The curve is a spline, found along with the costs (a single-index model). Intervals come from each force's own
miss (a sandwich estimate), so they allow for which forces were drawn, as well as for the dice.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.interpolate import BSpline
from scipy.optimize import isotonic_regression
from scipy.special import stdtrit

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

BENDS = (2, 5, 12)
FORCES_A_BEND = 8
BEND_PRICE = 8
"""In log likelihood, doubled. It is steep, lest the curve trace the oddities of single names."""
FOLDS = 5
DRAWS = 1000
SINGULAR = 1e-7


class Outcomes(NamedTuple):
    counts: Floats
    """By force, side and name."""
    values: Floats
    """On a scale that rises with the first side's points."""
    noise: Floats
    """The variance that the dice leave in each."""

    def only(self, rows: Mask) -> "Outcomes":
        return Outcomes(self.counts[rows], self.values[rows], self.noise[rows])


class Form(NamedTuple):
    is_contest: bool = False
    """Two sides in numbers, so that a lead may count for less between larger forces."""
    is_straight: bool = False
    """No force can grow, so no curve can be found, and the outcome is taken to be the lead itself."""
    even: float | None = None
    """The outcome between equal points, where the sides share no name that could show it."""


@dataclass(frozen=True)
class CostFit:
    outcomes: Outcomes
    form: Form
    costs: Floats
    """In no unit."""
    damping: float = 1.0
    """The power of both sides' points by which a contest's lead is divided."""
    bends: int = 0
    """The spline's weights beyond those of a straight line. With none, the damping stays as it is too."""

    def leads(self, counts: Floats) -> Floats:
        points = counts @ self.costs
        lead: Floats = points[:, 0] - points[:, 1]
        return lead / _total(points) ** self.damping if self.form.is_contest else lead

    @cached_property
    def lead(self) -> Floats:
        return self.leads(self.outcomes.counts)

    @cached_property
    def _curve(self) -> tuple[Floats, Floats, Floats]:
        """The spline's basis, and its value and slope, at each force."""
        lead, values = self.lead, self.outcomes.values
        if self.form.is_straight or np.ptp(lead) == 0:
            return np.ones((len(lead), 1)), lead + np.mean(values - lead), np.ones(len(lead))
        inner, degree = max(0, self.bends - 2), 3 if self.bends else 1
        places = np.unique(np.quantile(lead, np.linspace(0, 1, inner + 2)))
        knots = np.r_[[places[0]] * degree, places, [places[-1]] * degree]
        splines = BSpline(knots, np.eye(len(knots) - degree - 1), degree)
        basis, offset = splines(lead), self.form.even or 0.0
        if self.form.even is not None:
            basis = basis - splines(np.clip(0, places[0], places[-1]))
        weights = np.linalg.lstsq(basis, values - offset, rcond=SINGULAR)[0]
        return basis, offset + basis @ weights, splines(lead, 1) @ weights

    @property
    def misses(self) -> Floats:
        return self.outcomes.values - self._curve[1]

    @property
    def error(self) -> float:
        return float(self.misses @ self.misses)

    def predicted(self, counts: Floats) -> Floats:
        if self.form.is_straight:
            return self.leads(counts) + float(np.mean(self.outcomes.values - self.lead))
        order = np.argsort(self.lead)
        found: Floats = np.interp(
            self.leads(counts), self.lead[order], isotonic_regression(self._curve[1][order]).x
        )
        return found

    @cached_property
    def point_slopes(self) -> Floats:
        """What a point more on each side does to each outcome."""
        signs, slope = np.array([1.0, -1.0]), self._curve[2][:, None]
        if not self.form.is_contest:
            return np.asarray(slope * signs)
        total = _total(self.outcomes.counts @ self.costs)[:, None]
        found: Floats = slope * (signs / total**self.damping - self.damping * self.lead[:, None] / total)
        return found

    @cached_property
    def _free(self) -> Floats:
        """Takes out of a change of costs what the curve would only undo: a new unit, or a new zero."""
        counts, free = self.outcomes.counts, np.eye(len(self.costs))
        if not self.form.is_contest:
            leads = counts[:, 0] - counts[:, 1]
            spread = (leads := leads - leads.mean(axis=0)).T @ leads
            free = np.linalg.pinv(spread, rcond=1e-10, hermitian=True) @ spread
        own = free @ self.costs
        if own.any() and not self.form.is_straight:
            free -= np.outer(own, own) / (own @ own)
        return free

    @cached_property
    def jacobian(self) -> Floats:
        """By each cost, the damping, and the spline's weights."""
        basis, _, slope = self._curve
        by_cost = np.einsum("fs,fsn->fn", self.point_slopes, self.outcomes.counts) @ self._free
        by_damping = np.zeros(len(slope))
        if self.form.is_contest and self.bends:
            by_damping = -slope * self.lead * np.log(_total(self.outcomes.counts @ self.costs))
        return np.column_stack([by_cost, by_damping, basis])

    @cached_property
    def influence(self) -> Floats:
        """How each parameter moves with each outcome."""
        sizes = np.linalg.norm(self.jacobian, axis=0)
        sizes[: len(self.costs)] = sizes[: len(self.costs)].max()  # alike, so that steps keep to what is free
        sizes[sizes < 1e-12] = 1
        found: Floats = np.linalg.pinv(self.jacobian / sizes, rcond=SINGULAR) / sizes[:, None]
        return found

    @cached_property
    def leverage(self) -> Floats:
        found: Floats = np.einsum("fp,pf->f", self.jacobian, self.influence)
        return found

    def unseen(self, misses: Floats) -> Floats:
        """Misses as they would be if each force had been left out. One that fits itself shows none."""
        room = 1 - self.leverage
        return np.where(room > 0.01, misses.T / np.maximum(room, 0.01), 0).T

    def improved(self, steps: int = 30) -> "CostFit":
        """By Gauss and Newton's method."""
        best, names = self, len(self.costs)
        for _ in range(steps):
            step, error = best.influence @ best.misses, best.error
            tries = (best._moved(step[:names] * size, step[names] * size) for size in 0.5 ** np.arange(7))
            better = next((each for each in tries if each.error < error), None)
            if better is None:
                break
            best = better
            if best.error > error * (1 - 1e-5):
                break
        return best

    def _moved(self, costs: Floats, damping: float) -> "CostFit":
        costs = self.costs + costs
        if self.form.is_contest:  # its points must stay above 0
            costs = np.maximum(costs, self.costs / 4)
        return replace(self, costs=costs, damping=float(np.clip(self.damping + damping, 0, 1.5)))

    def on(self, outcomes: Outcomes) -> "CostFit":
        return replace(self, outcomes=outcomes)

    def errors(self, figures: Callable[[Floats], Floats]) -> Floats:
        """The standard error of some figures of the costs. `figures` is given a row for each set of costs."""
        influence, found = self.influence[: len(self.costs)], []
        luck = np.random.default_rng(0).standard_normal((DRAWS, len(self.lead)))
        for spread in (self.unseen(self.misses), np.sqrt(self.outcomes.noise)):
            # In small steps, so that a ratio's error is that near the estimate.
            found.append(100 * figures(self.costs + (luck * spread) @ influence.T / 100).std(axis=0))
        return np.where(np.maximum(*found) > 1e-9, np.maximum(*found), 0)

    def reach(self, level: float) -> float:
        """The standard errors that an interval reaches each way. Each cost has its share of the forces."""
        spare = len(self.lead) - self.leverage.sum()
        freedom = min(spare, 2 * len(self.lead) / len(self.costs) + 3) if spare > 0.5 else 1000
        return float(stdtrit(max(2, freedom), 0.5 + level / 2))


def best_fit(outcomes: Outcomes, form: Form, start: Floats) -> CostFit:
    """From a straight line, which has no false bottoms to end in, to as many bends as the outcomes earn."""
    if not start.any():
        start = CostFit(outcomes, Form(is_straight=True), start).improved(1).costs
    fits, forces = [CostFit(outcomes, form, start).improved(10)], len(outcomes.values)
    for bends in (each for each in BENDS if each * FORCES_A_BEND <= forces and not form.is_straight):
        fits.append(replace(fits[-1], bends=bends).improved())
    return min(fits, key=lambda fit: forces * np.log(fit.error + 1e-12) + BEND_PRICE * fit.bends)


def _total(points: Floats) -> Floats:
    found: Floats = np.maximum(points.sum(axis=1), 1e-9)
    return found


def cross_validated(fit: CostFit, everything: Outcomes, kept: Mask) -> Floats:
    """Each outcome, as predicted by costs and a curve that were fitted without it. Only those `kept` go into
    the costs. It is NaN for a force with a name that no other fold has."""
    folds, found = np.arange(len(kept)) % FOLDS, np.full(len(kept), np.nan)
    for fold in range(min(FOLDS, len(kept))):
        known = kept & (folds != fold)
        is_new = everything.counts[known].sum(axis=(0, 1)) == 0
        tested = (folds == fold) & ~everything.counts[:, :, is_new].any(axis=(1, 2))
        if tested.any():
            without = fit.on(everything.only(known)).improved(4).on(everything.only(folds != fold))
            found[tested] = without.predicted(everything.counts[tested])
    return found
