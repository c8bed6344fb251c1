"""Guesses where to look in a space too large to enumerate, by adding up what each single move does."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from .goals import Goal
from .racing import Samples
from .space import Point, Space, moved

MARGIN = 0.15
"""The share of a band, at each end, that is not aimed at: a setting on the edge cannot be confirmed."""
MISS_COSTS = 100
"""A miss by one band is taken as worse than this many of the largest change."""
GUESSES = 2


def single_moves(space: Space, centre: Point) -> Iterator[Point]:
    """On a long axis: 1, 2, 4, ... steps each way, its ends, and its start."""
    for place, (axis, at) in enumerate(zip(space.axes, centre, strict=True)):
        count = len(axis.values)
        steps = (sign * 2**power for power in range(count.bit_length()) for sign in (-1, 1))
        reached = range(count) if count <= 8 or not axis.ordered else [*(at + s for s in steps), 0, count - 1]
        for index in sorted({*reached, axis.start} - {at}):
            if 0 <= index < count:
                yield moved(centre, place, index)


class Surrogate:
    """A model in which moves add up. It has a chance by its log-odds, and all figures in widths of band."""

    def __init__(self, samples: Samples, goals: Sequence[Goal]) -> None:
        self.samples, self.goals = samples, goals
        ends = np.array([[_scaled(goal, end) for end in (goal.low, goal.high)] for goal in goals])
        widths = ends[:, 1] - ends[:, 0]
        is_wide = np.isfinite(widths) & (widths > 0)
        self.unit = np.where(is_wide, widths, [1 if _is_odds(g) else g.width / 4 for g in goals])
        margins = np.array([0 if goal.figure else MARGIN for goal in goals])
        self.low, self.high = ends[:, 0] / self.unit + margins, ends[:, 1] / self.unit - margins

    def position(self, point: Point) -> NDArray[np.float64]:
        found = []
        for goal in self.goals:
            tally = self.samples.mean(point, goal).tally
            found.append(
                _scaled(goal, (tally.total + 0.5) / (tally.count + 1) if _is_odds(goal) else tally.mean)
            )
        return np.array(found) / self.unit  # type: ignore[no-any-return]

    def miss(self, point: Point) -> float:
        at = self.position(point)
        return float(np.maximum(0, np.maximum(self.low - at, at - self.high)).sum())

    def guesses(self, centre: Point, moves: Sequence[Point]) -> Iterator[Point]:
        """The smallest combinations of `moves` that should fit: of two, and of any number."""
        from scipy.optimize import Bounds, LinearConstraint, milp

        space, here, goals = self.samples.space, self.position(centre), len(self.goals)
        axes = (np.array(moves) != centre).T.astype(float)
        effects = np.array([self.position(move) - here for move in moves]).T
        # The unknowns: whether each move is made, then how far each target is missed, below and above.
        costs = [space.cost(move) - space.cost(centre) for move in moves]
        penalty = MISS_COSTS * max(1.0, *(max(axis.costs) for axis in space.axes))
        whole = np.r_[np.ones(len(moves)), np.zeros(2 * goals)]

        def limit(rows: NDArray[np.float64], most: float) -> LinearConstraint:
            return LinearConstraint(np.c_[rows, np.zeros((len(rows), 2 * goals))], -np.inf, most)

        rules = [
            LinearConstraint(
                np.c_[effects, np.eye(goals), -np.eye(goals)], self.low - here, self.high - here
            ),
            limit(axes, 1),
        ]
        for most in (2, len(centre)):
            for _ in range(GUESSES):
                best = milp(
                    np.r_[costs, np.full(2 * goals, penalty)],
                    constraints=[*rules, limit(np.ones((1, len(moves))), most)],
                    integrality=whole.astype(int),
                    bounds=Bounds(0, np.where(whole, 1, np.inf)),
                    options={"node_limit": 20, "mip_rel_gap": 0.1},
                )
                if best.x is None:
                    break
                made = best.x[: len(moves)] > 0.5
                rules.append(limit(np.where(made, 1.0, -1.0)[None], made.sum() - 1))  # not this one again
                yield tuple(int(i) for i in centre + (np.array(moves)[made] - centre).sum(axis=0))


def _is_odds(goal: Goal) -> bool:
    return goal.is_chance and not goal.figure


def _scaled(goal: Goal, value: float) -> float:
    if not _is_odds(goal):
        return value
    return -math.inf if value <= 0 else math.inf if value >= 1 else math.log(value / (1 - value))
