"""The positions as an absorbing Markov chain: where trials end, and what they count up on the way."""

import heapq
import time
from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csgraph, linalg

from .positions import END, NOWHERE, Chances, Positions, Words

NEGLIGIBLE = 1e-13
MOST_VALUES = 20_000
"""Of a count that has no end."""
_MOST_STEPS = 20_000
_MOST_PUSHES = 3 * 10**8
_LARGE_LOOP = 500


class CounterOdds(NamedTuple):
    """The chance of each ending, with each value of a counter."""

    ending: Words
    value: Words
    chance: Chances
    beyond: float
    """The chance of the values that are cut off."""


class Chain:
    def __init__(self, positions: Positions) -> None:
        self.positions, self.size = positions, len(positions)
        self.source, self.target, self.chance = positions.source, positions.target, positions.moves.chance
        self.ends = np.flatnonzero(self.target == END)
        fixed = positions.moves.columns[self.ends]
        fixed[:, positions.counters] = 0
        self.endings, self._ending = np.unique(fixed, axis=0, return_inverse=True)
        """The ways that the columns can end, with 0 for the counters."""

    def _matrix(self, moves: NDArray[np.bool_]) -> Any:
        """It takes the chances of being at the positions to those of being there after one of these moves."""
        moves = moves & (self.target >= 0)
        places = self.target[moves], self.source[moves]
        return sparse.csr_array((self.chance[moves], places), shape=(self.size, self.size))

    @cached_property
    def _step(self) -> Any:
        return self._matrix(self.target >= 0)

    def horizon(self) -> int:
        """The moves after which all but a negligible few trials are over, or as many as can be afforded."""
        at, steps = np.eye(1, self.size)[0], 0
        while at.sum() > NEGLIGIBLE and steps < min(_MOST_STEPS, _MOST_PUSHES / len(self.source)):
            at, steps = self._step @ at, steps + 1
        return steps

    def can_go_on_for_ever(self) -> bool:
        """Whether there is a loop with no way out."""
        loops = self._loops
        leaves = (self.target < 0) | (loops[self.source] != loops[np.maximum(self.target, 0)])
        return len(np.unique(loops[self.source[leaves]])) <= int(loops.max())

    @cached_property
    def _loops(self) -> Words:
        """A number for each position, which it shares with those that it can reach and be reached from."""
        return csgraph.connected_components(self._step, connection="strong")[1].astype(np.int64)

    def _solver(self, moves: NDArray[np.bool_]) -> Callable[[Chances], Chances]:
        """From the chances of arriving at the positions, it gives the visits to each by way of these moves.

        scipy numbers the loops in the order of play, in which the equations are all but solved already.
        """
        stays = moves & (self.source == self.target)
        leaving = np.bincount(self.source, self.chance * ~stays)  # 1 less the rest would lose digits
        order = np.argsort(self._loops, kind="stable")
        system = (sparse.diags_array(leaving) - self._matrix(moves & ~stays)).tocsr()[order][:, order]
        spec: Any = "NATURAL" if np.bincount(self._loops).max() < _LARGE_LOOP else "COLAMD"
        factors = linalg.splu(system.tocsc(), spec, diag_pivot_thresh=0, relax=1, panel_size=1)

        def solve(arriving: Chances) -> Chances:
            visits = np.empty(self.size)
            visits[order] = factors.solve(arriving[order])
            return visits

        return solve

    @cached_property
    def made(self) -> Chances:
        """How often each move is made, on average."""
        return self._solver(self.target >= 0)(np.eye(1, self.size)[0])[self.source] * self.chance

    @property
    def lost(self) -> float:
        """The chance of all that was too rare to follow."""
        return float(self.made[self.target == NOWHERE].sum())

    @cached_property
    def ending_chances(self) -> Chances:
        chances = np.bincount(self._ending, self.made[self.ends])
        return np.asarray(chances / chances.sum(), np.float64)

    def mean(self, counter: int) -> float:
        return float(self.positions.columns[0, counter] + self.made @ self.positions.changes[:, counter])

    def counted(self, counter: int, deadline: float) -> CounterOdds:
        """Of one that only rises, or only falls. Each value is solved in turn, from those before it."""
        changes = self.positions.changes[:, counter]
        sign, rises = -1 if changes.min() < 0 else 1, np.abs(changes)
        solve, size = self._solver(rises == 0), self.size
        rows = self.target.copy()  # the endings follow the positions
        rows[self.ends] = size + self._ending
        steps = {}
        for rise in {0, *np.unique(rises[rows >= 0]).tolist()}:
            moves = (rises == rise) & (rows >= (0 if rise else size))
            places = rows[moves], self.source[moves]
            steps[rise] = sparse.csr_array((self.chance[moves], places), (size + len(self.endings), size))

        waiting, values = {0: np.eye(1, size + len(self.endings))[0]}, [0]
        found: list[tuple[Words, Words, Chances]] = []
        beyond = 1.0
        while beyond > NEGLIGIBLE / 100 and len(found) < MOST_VALUES:
            if found and time.thread_time() > deadline:
                break
            arriving = waiting.pop(value := heapq.heappop(values))
            visits = solve(arriving[:size])
            for rise, step in steps.items():
                if rise and (onward := step @ visits).any():
                    if value + rise not in waiting:
                        heapq.heappush(values, value + rise)
                    waiting[value + rise] = waiting.get(value + rise, 0) + onward
            ended = (arriving + steps[0] @ visits)[size:]
            ending = np.flatnonzero(ended > 0)
            found.append((ending, np.full(len(ending), value), ended[ending]))
            beyond = float(sum(each.sum() for each in waiting.values()))
        ending, rise_by, chance = map(np.concatenate, zip(*found, strict=True))
        return CounterOdds(ending, self.positions.columns[0, counter] + sign * rise_by, chance, beyond)
