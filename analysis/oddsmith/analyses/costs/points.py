"""Turns a fit into points: its unit, figures that are round enough to print, and a designer's own costs."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from oddsmith_sim.engine import BadInput, find
from oddsmith_sim.scenario import read_value

from ...stats.intervals import LEVEL
from ...stats.verdicts import TOO_CLOSE, sure_level
from .fielding import Fitted, is_kit
from .fit import Floats

UNIT_POINTS, DEAREST_KIT = 10, 100
WELL_KNOWN = 10
"""Standard errors above 0, for a cost to be the unit of the others."""
FAIR = 0.1
"""A designer's cost is fair within this share of the worth."""
BARGAIN, TRAP = "bargain", "trap"


class UnitCost(NamedTuple):
    name: str
    points: float


def unit_of(text: str | None, names: Sequence[str]) -> UnitCost | None:
    """From NAME=POINTS, or NAME alone."""
    if text is None:
        return None
    name, sign, given = str(text).rpartition("=")
    points = read_value(given) if sign else UNIT_POINTS
    if isinstance(points, bool) or not isinstance(points, int | float) or not 1e-3 <= points <= 1e6:
        raise BadInput(f"--unit {text}: give it from 0.001 to 1,000,000 points, as in {names[0]}=10.")
    return UnitCost(find(name if sign else given, names, "name"), float(points))


class Pricing:
    """Costs in points. Its functions take costs in the last axis, so that they serve for errors too."""

    def __init__(self, found: Fitted, unit: UnitCost | None) -> None:
        self.fit, market, names = found.fit, found.arena.market, found.arena.names
        self.zeros: list[int] | None = None
        """For kit that cannot be done without: the worst that each could be swapped for, which is free."""
        is_additive = is_kit(market) and not self.fit.form.is_straight
        if is_additive and all(force.least for force in market.forces):
            rivals = {name: force.names for force in market.forces for name in force.names}
            self.zeros = [min(map(names.index, rivals[n]), key=lambda p: self.fit.costs[p]) for n in names]
        raw = self._raw(self.fit.costs)
        if unit is None and is_additive:
            unit = UnitCost(names[int(np.argmax(raw))], DEAREST_KIT)
        self.unit = unit or UnitCost(names[self._usual_unit(raw)], UNIT_POINTS)
        self.place = names.index(self.unit.name)
        error = self.fit.errors(self._shares)[self.place]
        if not self._shares(self.fit.costs)[self.place] > 3 * error:
            raise BadInput(
                f"{self.unit.name} is worth too little to measure the rest by. Name another with --unit, "
                "or play more --forces."
            )

    def _raw(self, costs: Floats) -> Floats:
        if self.fit.form.is_straight:
            return np.exp(costs)
        return costs - costs[..., self.zeros] if self.zeros else costs

    def _shares(self, costs: Floats) -> Floats:
        raw = self._raw(costs)
        return raw / abs(raw).sum(axis=-1, keepdims=True)  # type: ignore[no-any-return]

    def _usual_unit(self, raw: Floats) -> int:
        """The first, unless it is so dear that the cheap ones would need fractions."""
        is_known = self._shares(self.fit.costs) > WELL_KNOWN * self.fit.errors(self._shares)
        if not is_known.any():
            return int(np.argmax(raw))
        cheapest = int(np.argmin(np.where(is_known, raw, np.inf)))
        return 0 if is_known[0] and raw[0] <= 3 * raw[cheapest] else cheapest

    def points(self, costs: Floats) -> Floats:
        raw = self._raw(costs)
        return self.unit.points * raw / raw[..., [self.place]]

    @property
    def rate(self) -> float:
        """The points that one of the fit's own costs is."""
        return float(self.unit.points / self._raw(self.fit.costs)[self.place])

    @property
    def step(self) -> float:
        """Of the printed costs."""
        return min(1.0, 10.0 ** math.floor(math.log10(self.unit.points / 5)))

    def ranges(
        self, figures: Callable[[Floats], Floats], level: float = LEVEL
    ) -> tuple[Floats, Floats, Floats]:
        """Each figure, with its low and high ends."""
        found, reach = figures(self.fit.costs), self.fit.errors(figures) * self.fit.reach(level)
        if self.fit.form.is_straight:  # odds multiply
            return (
                found,
                found / np.exp(np.minimum(reach / found, 20)),
                found * np.exp(np.minimum(reach / found, 20)),
            )
        return found, found - reach, found + reach

    def judged(self, names: Sequence[str], own: Mapping[str, float]) -> list[dict[str, Any]]:
        """Each one's worth in the designer's own points, which are taken to be right for most."""
        theirs, points = np.array([own.get(name, np.nan) for name in names]), self.points(self.fit.costs)
        known = np.flatnonzero((theirs > 0) & (points > 0) if self.zeros is None else ~np.isnan(theirs))
        if len(known) < 2:
            raise BadInput(
                "fewer than two of those with a cost of yours are worth anything. Give more costs."
            )

        slope = _slope(points[known], theirs[known])

        def gaps(costs: Floats) -> Floats:
            ours = self.points(costs)[..., known]
            return theirs[known] - slope * ours if self.zeros else np.log(theirs[known] / abs(ours))  # type: ignore[no-any-return]

        # The half that agree best, so that no wrong cost sways the rest.
        today = gaps(self.fit.costs)
        usual = np.argsort(abs(today - np.sort(today)[len(today) // 2]))[: len(today) // 2 + 1]

        def worth(costs: Floats) -> Floats:
            points, gap = self.points(costs), gaps(costs)[..., usual].mean(axis=-1, keepdims=True)
            return slope * points + gap if self.zeros else points * np.exp(gap)  # type: ignore[no-any-return]

        found, low, high = self.ranges(worth)
        _, least, most = self.ranges(worth, sure_level(len(own)))
        rows = []
        for cost, each, *ends in zip(theirs, found, low, high, least, most, strict=True):
            if abs(each - cost) <= max(FAIR * max(each, cost), 0.02 * np.nanmax(theirs) * (cost == 0)):
                verdict = "fair"
            else:
                verdict = BARGAIN if ends[2] > cost else TRAP if ends[3] < cost else TOO_CLOSE
            row = {"own": cost, "worth": each, "worth_low": ends[0], "worth_high": ends[1]}
            rows.append(row | {"verdict": "" if np.isnan(cost) else verdict})
        return rows


def _slope(points: Floats, theirs: Floats) -> float:
    """The median over all pairs, which one wrong cost cannot sway."""
    run, rise = (each[:, None] - each for each in (points, theirs))
    slope = float(np.median(rise[run > 0] / run[run > 0])) if (run > 0).any() else 0
    return slope if slope > 0 else float(theirs.mean()) / max(float(points.mean()), 1e-9)


def rounded(points: float, step: float) -> float:
    """To two digits, and no finer than `step`."""
    step = max(step, 10.0 ** (math.floor(math.log10(abs(points) or 1)) - 1))
    return tidied(round(points / step) * step)


def tidied(points: float) -> float:
    points = round(float(points), 9)
    return int(points) if points.is_integer() else points


def printed(points: float) -> str:
    return f"{points:z,.10g}"
