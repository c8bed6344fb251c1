"""Plays formulas that differ only in their weights, on shared dice that are never used twice."""

import math
import threading
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from oddsmith_sim.engine import Runner, TacticalScenario, join_path
from oddsmith_sim.tactics import Choice

from ...execution.counts import rows_with, runner_for
from ...execution.measures import Measure
from ...execution.progress import Progress
from ...execution.workers import Workers, batches
from .aims import Aim
from .layers import layered, name_of
from .terms import Vector

HEATS = 24
"""A contest is played in so many parts, whose spread gives its standard error."""


class Template(Protocol):
    """A formula for one choice, with named values that its settings fill in."""

    def template(self, names: Iterator[str]) -> str: ...

    def named_values(self, setting: Any) -> Sequence[float]:
        """In the order in which it took the names. With None, it leaves the score as it was."""


Entrant = Mapping[Choice, Any]
"""The setting of each template."""


@dataclass(frozen=True)
class Heat:
    """A job: the mean that each row of `values` gets in the same trials."""

    runner: Runner
    paths: Sequence[str]
    values: Vector
    measure: Measure
    seed: int
    start: int
    count: int

    def __call__(self, stop: threading.Event | None) -> Vector:
        sums = np.zeros(len(self.values))
        for place, values in enumerate(self.values):
            runner = self.runner.with_values(dict(zip(self.paths, values.tolist(), strict=True)))
            for start, size in batches(self.start, self.start + self.count):
                rows = rows_with(runner, self.measure.counts, self.seed, start, size, stop)
                sums[place] += self.measure.values(rows).sum(dtype=float)
            self.runner.piece = runner.piece  # or each would find its pace anew
        return sums / self.count


@dataclass
class Stock:
    """The trials of one search."""

    seed: int
    workers: Workers
    progress: Progress
    dealt: int = 10**6
    """The first that has been neither played nor watched."""
    played: int = 0


class Arena:
    """For one side. The others play as the scenario has them."""

    def __init__(
        self, scenario: TacticalScenario, aim: Aim, templates: Mapping[Choice, Template], stock: Stock
    ) -> None:
        self.aim, self.templates, self.stock = aim, dict(templates), stock
        names = [f"sought{number}" for number in range(len(self._values({})))]
        unused = iter(names)
        formulas = {choice.name: each.template(unused) for choice, each in templates.items()}
        scenario = layered(scenario, aim.side, formulas | dict.fromkeys(names, 0.0))
        self.paths = [join_path(["playbook", name_of(scenario, aim.side), name]) for name in names]
        self.runner = runner_for(scenario, aim.measure.counts, aim.measure.metric.detail)

    def _values(self, entrant: Entrant) -> Vector:
        values = [each.named_values(entrant.get(choice)) for choice, each in self.templates.items()]
        return np.concatenate(values, dtype=float)

    def play(self, heats: Sequence[Sequence[Entrant]], trials: float) -> Vector:
        """A row for each heat, of how well each of its entrants does. Each heat has dice of its own, and
        the trials are shared among them all."""
        stock, jobs, found = self.stock, [], []
        count = max(1, int(trials / sum(map(len, heats))))
        for entrants in heats:
            values = np.array([self._values(each) for each in entrants])
            jobs.append(
                Heat(self.runner, self.paths, values, self.aim.measure, stock.seed, stock.dealt, count)
            )
            stock.dealt += count
        for means in stock.workers.map(jobs):
            found.append(self.aim.sign * means)
            stock.played += count * len(means)
            stock.progress.advance(count * len(means))
        return np.array(found)

    def contest(self, entrants: Sequence[Entrant], trials: float) -> "Standings":
        return Standings(self.play([entrants] * HEATS, trials))

    def race(self, entrants: Sequence[Entrant], trials: float) -> tuple[int, float]:
        """The best of them, and its lead over the first. A third go on from each round to the next."""
        left = list(range(1, len(entrants)))
        rounds = max(1, round(math.log(len(left), 3) + 0.2))
        for _ in range(rounds - 1):
            means = self.play([[entrants[place] for place in left]] * 4, trials / rounds).mean(0)
            left = [left[place] for place in np.argsort(-means, kind="stable")[: -(-len(left) // 3)].tolist()]
        last = [0, *left]
        standings = self.contest([entrants[place] for place in last], trials / rounds)
        return last[standings.best], standings.lead(standings.best, 0)


@dataclass(frozen=True)
class Standings:
    means: Vector
    """By heat and entrant."""

    def lead(self, entrant: int, over: int) -> float:
        """In standard errors."""
        leads = self.means[:, entrant] - self.means[:, over]
        error = float(leads.std(ddof=1)) / len(leads) ** 0.5
        return float(leads.mean()) / max(error, 1e-12 * float(np.abs(self.means).max()), 1e-300)

    @property
    def best(self) -> int:
        return int(self.means.mean(0).argmax())
