"""Draws trials into tallies, keeping no rows. Every analysis is built on `Sample` and `draw`."""

import math
import threading
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from oddsmith_sim.engine import BadInput, Scenario
from oddsmith_sim.engine.columns import Metric
from oddsmith_sim.engine.runner import Runner

from .intervals import LEVEL, Estimate, Tally
from .measures import Measure, measures_of
from .progress import showing_progress
from .workers import MAX_SEED, MAX_TRIALS, Workers, batches, whole

DEFAULT_TRIALS = 100_000
FIRST_LOOK = 1000
"""The trials drawn before a precision is first judged."""

Tallies = dict[str, Tally]


class Sample:
    """The trials of one scenario drawn so far, from trial 0 of a seed.

    With `against`, that scenario plays the same trials on the same dice, and the differences are tallied.
    """

    def __init__(
        self,
        scenario: Scenario,
        metrics: str | Sequence[str] | None = None,
        *,
        seed: int = 0,
        against: Scenario | None = None,
        detail: bool = False,
    ) -> None:
        self.scenario = scenario
        self.against = against
        self.seed = whole("seed", seed, 0, MAX_SEED)
        self.measures = measures_of(scenario, metrics, detail=detail)
        self.base_measures = measures_of(against, list(self.measures)) if against is not None else {}
        self.trials = 0
        self.tallies: Tallies = {}
        self.base_tallies: Tallies = {}
        self.difference_tallies: Tallies = {}

    @property
    def metrics(self) -> dict[str, Metric]:
        return {name: measure.metric for name, measure in self.measures.items()}

    def estimate(self, name: str, level: float = LEVEL) -> Estimate:
        return estimate(self.tallies[name], self.measures[name].metric, level)

    def base_estimate(self, name: str, level: float = LEVEL) -> Estimate:
        return estimate(self.base_tallies[name], self.base_measures[name].metric, level)

    def difference(self, name: str, level: float = LEVEL) -> Estimate:
        """This scenario's mean less that of `against`."""
        if self.scenario == self.against:
            return Estimate(0.0, 0.0, 0.0)
        after, before = self.measures[name].metric, self.base_measures[name].metric
        least = None if after.least is None or before.most is None else after.least - before.most
        most = None if after.most is None or before.least is None else after.most - before.least
        return self.difference_tallies[name].estimate(least, most, level)

    def half_width(self, name: str) -> float:
        return (self.estimate(name) if self.against is None else self.difference(name)).half_width

    def _batches(self, trials: int) -> Iterator["Batch"]:
        detail = any(measure.metric.detail for measure in self.measures.values())
        runner = Runner(self.scenario, detail=detail)
        base = None if self.against is None else Runner(self.against, detail=detail)
        for start, count in batches(self.trials, trials):
            yield Batch(runner, self.measures, base, self.base_measures, self.seed, start, count)

    def _add(self, count: int, results: tuple[Tallies, Tallies, Tallies]) -> None:
        self.trials += count
        for kept, new in zip(
            (self.tallies, self.base_tallies, self.difference_tallies), results, strict=True
        ):
            for name, tally in new.items():
                kept[name] = kept.get(name, Tally()) + tally


@dataclass(frozen=True)
class Batch:
    """A job: some trials of a sample, played and tallied."""

    runner: Runner
    measures: Mapping[str, Measure]
    base: Runner | None
    base_measures: Mapping[str, Measure]
    seed: int
    start: int
    count: int

    def __call__(self, stop: threading.Event | None) -> tuple[Tallies, Tallies, Tallies]:
        rows = self.runner.rows(self.seed, self.start, self.count, stop)
        base_rows = self.base.rows(self.seed, self.start, self.count, stop) if self.base else {}
        tallies: tuple[Tallies, Tallies, Tallies] = {}, {}, {}
        for name, measure in self.measures.items():
            values = measure.values(rows)
            tallies[0][name] = Tally.of(values)
            if self.base:
                base_values = self.base_measures[name].values(base_rows)
                tallies[1][name] = Tally.of(base_values)
                tallies[2][name] = Tally.of(np.subtract(values, base_values, dtype=np.float64))
        return tallies


def estimate(tally: Tally, metric: Metric, level: float = LEVEL) -> Estimate:
    """A count for which the game states no bounds is taken not to go below 0, unless it has."""
    least = 0 if metric.least is None and metric.kind == "int" else metric.least
    return tally.estimate(least, metric.most, level)


def draw(targets: Mapping[Sample, int], workers: Workers) -> None:
    """Bring each sample up to so many trials."""
    owners: deque[tuple[Sample, int]] = deque()
    wanted = {sample: trials for sample, trials in targets.items() if trials > sample.trials}

    def jobs() -> Iterator[Batch]:
        for sample, trials in wanted.items():
            for batch in sample._batches(trials):
                owners.append((sample, batch.count))
                yield batch

    if wanted:
        Runner(next(iter(wanted)).scenario)  # compile now, or it would count towards the time left
    with showing_progress(sum(trials - sample.trials for sample, trials in wanted.items())) as progress:
        for results in workers.map(jobs()):
            sample, count = owners.popleft()
            sample._add(count, results)
            progress.advance(count)


@dataclass(frozen=True)
class Effort:
    """How many trials to draw: so many `trials`, or until intervals reach at most `precision` each way."""

    trials: int | None = None
    precision: float | None = None
    default: int = DEFAULT_TRIALS

    def __post_init__(self) -> None:
        if self.trials is not None and self.precision is not None:
            raise BadInput("give trials or a precision, not both.")
        if self.trials is not None:
            whole("trials", self.trials, 1, MAX_TRIALS)
        if self.precision is not None and not 0 < self.precision < math.inf:
            raise BadInput(
                f"the precision must be above 0, such as 0.005 for half a point; not {self.precision}."
            )

    def spend(self, samples: Sequence[Sample], workers: Workers, on: Sequence[str] | None = None) -> None:
        """Draw the samples. A precision holds for the metrics `on` (default: all), each sample by itself."""
        if self.precision is None:
            draw(dict.fromkeys(samples, int(self.trials or self.default)), workers)
            return
        targets = dict.fromkeys(samples, FIRST_LOOK)
        while targets:
            draw(targets, workers)
            needs = {
                sample: _needed(sample, self.precision, on or list(sample.measures)) for sample in targets
            }
            targets = {sample: trials for sample, trials in needs.items() if trials > sample.trials}


def _needed(sample: Sample, precision: float, names: Sequence[str]) -> int:
    ratio = max(sample.half_width(name) for name in names) / precision
    if ratio <= 1:
        return sample.trials
    tallies = sample.tallies if sample.against is None else sample.difference_tallies
    by_variance = max(tallies[name].variance for name in names) * min(1.96 / precision, 1e100) ** 2
    # A rare event's interval shrinks as 1/n, not as its root. Few looks keep the coverage near 95%.
    needed = 1.05 * max(by_variance, sample.trials * ratio)
    if needed > MAX_TRIALS:
        raise BadInput(
            f"a precision of {precision:g} would take more than the limit of {MAX_TRIALS:,} trials."
        )
    return math.ceil(needed)
