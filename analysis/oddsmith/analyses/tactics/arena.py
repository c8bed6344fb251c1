"""Plays formulas that differ only in their weights, on shared dice that are never used twice."""

import math
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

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

    @property
    def choice(self) -> Choice: ...

    def template(self, names: Iterator[str]) -> str: ...

    def named_values(self, setting: Any) -> Sequence[float]:
        """In the order in which it took the names. With None, it leaves the score as it was."""


class Part(NamedTuple):
    """One choice of one side."""

    aim: Aim
    choice: Choice


Entrant = Mapping[Part, Any]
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
    def __init__(self, scenario: TacticalScenario, templates: Mapping[Part, Template], stock: Stock) -> None:
        self.stock, self.templates, self.paths = stock, dict[Part, Template](), list[str]()
        for aim in dict.fromkeys(part.aim for part in templates):
            own = {part: each for part, each in templates.items() if part.aim is aim}
            names = [f"sought{n}" for n in range(sum(len(each.named_values(None)) for each in own.values()))]
            unused = iter(names)
            formulas = {part.choice.name: each.template(unused) for part, each in own.items()}
            scenario = layered(scenario, aim.side, formulas | dict.fromkeys(names, 0.0))
            self.paths += [join_path(["playbook", name_of(scenario, aim.side), name]) for name in names]
            self.templates |= own
        measures = [part.aim.measure for part in templates]
        counts = [count for each in measures for count in each.counts]
        self.runner = runner_for(scenario, counts, any(each.metric.detail for each in measures))

    def _values(self, entrant: Entrant) -> Vector:
        return np.concatenate(
            [each.named_values(entrant.get(part)) for part, each in self.templates.items()], dtype=float
        )

    def play(self, heats: Sequence[tuple[Aim, Sequence[Entrant]]], trials: int) -> Vector:
        """A row for each heat, of how well each of its entrants does. Each heat has dice of its own."""
        stock, jobs, found = self.stock, [], []
        for aim, entrants in heats:
            values = np.array([self._values(each) for each in entrants])
            jobs.append(Heat(self.runner, self.paths, values, aim.measure, stock.seed, stock.dealt, trials))
            stock.dealt += trials
        for (aim, entrants), means in zip(heats, stock.workers.map(jobs), strict=True):
            found.append(aim.sign * means)
            stock.played += trials * len(entrants)
            stock.progress.advance(trials * len(entrants))
        return np.array(found)

    def contest(self, aim: Aim, entrants: Sequence[Entrant], trials: float) -> "Standings":
        """So many trials are shared among them."""
        return Standings(self.play([(aim, entrants)] * HEATS, max(1, int(trials / HEATS / len(entrants)))))

    def race(self, aim: Aim, entrants: Sequence[Entrant], trials: float) -> tuple[int, float]:
        """The best of them, and its lead over the first. A third go on from each round to the next."""
        left = np.arange(1, len(entrants))
        rounds = max(1, math.ceil(math.log(len(left), 3) - 0.3))
        for _ in range(rounds - 1):
            means = self.play(
                [(aim, [entrants[place] for place in left.tolist()])] * 4,
                max(1, int(trials / rounds / len(left) / 4)),
            )
            left = left[np.argsort(-means.mean(0), kind="stable")[: -(-len(left) // 3)]]
        last = [0, *left.tolist()]
        standings = self.contest(aim, [entrants[place] for place in last], trials / rounds)
        best = standings.best(range(len(last)))
        return last[best], standings.lead(best, 0)


@dataclass(frozen=True)
class Standings:
    means: Vector
    """By heat and entrant."""

    def lead(self, entrant: int, over: int) -> float:
        """In standard errors."""
        leads = self.means[:, entrant] - self.means[:, over]
        error = float(leads.std(ddof=1)) / len(leads) ** 0.5
        return float(leads.mean()) / max(error, 1e-12 * float(np.abs(self.means).max()), 1e-300)

    def best(self, among: Iterable[int]) -> int:
        return max(among, key=lambda entrant: self.means[:, entrant].mean())
