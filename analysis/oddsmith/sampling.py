"""Draws trials into tallies, keeping no rows. Every analysis is built on `Sample` and `draw`."""

import hashlib
import math
import threading
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, zip_longest
from numbers import Real
from typing import NamedTuple

import numpy as np

from oddsmith_sim.engine import BadInput, Scenario
from oddsmith_sim.engine.columns import Metric
from oddsmith_sim.engine.image import pack
from oddsmith_sim.engine.runner import Columns, Runner, set_up

from .intervals import LEVEL, Estimate, Tally
from .measures import Measure, measures_of
from .progress import showing_progress
from .workers import MAX_SEED, MAX_TRIALS, Workers, batches, whole

DEFAULT_TRIALS = 100_000
FIRST_LOOK = 1000
"""The trials drawn before a precision is first judged."""
SHARING = 8
"""So many paired samples share one playing of their base. More would leave too few jobs for the cores."""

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
        self.timed_out = 0
        """The trials of `scenario` that hit a cap on their length."""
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
        if self.unchanged(name) and self.plays_alike:
            return Estimate(0.0, 0.0, 0.0)
        after, before = self.measures[name].metric, self.base_measures[name].metric
        least = None if after.least is None or before.most is None else after.least - before.most
        most = None if after.most is None or before.least is None else after.most - before.least
        return self._wary(name, least, most).estimate(least, most, level)

    def _wary(self, name: str, least: float | None, most: float | None) -> Tally:
        """The differences, as if they had reached as far as the two scenarios' own values. Most trials differ
        little or not at all, which says little of the rare trial that takes another course altogether."""
        tally, both = self.difference_tallies[name], self.tallies[name] + self.base_tallies[name]
        if tally.smallest == tally.largest:
            return tally  # such a tally is already taken to reach its bounds
        seen = both.largest - both.smallest
        bottom = -seen if least is None else max(least, -seen)
        top = seen if most is None else min(most, seen)
        return replace(tally, smallest=min(tally.smallest, bottom), largest=max(tally.largest, top))

    def half_width(self, name: str) -> float:
        return (self.estimate(name) if self.against is None else self.difference(name)).half_width

    def unchanged(self, name: str) -> bool:
        """Whether every trial so far came out as it did for `against`."""
        tally = self.difference_tallies[name]
        return tally.smallest == tally.largest == 0

    @cached_property
    def plays_alike(self) -> bool:
        """Whether the rules cannot tell this scenario from `against`."""
        return self.against is not None and fingerprint(self.scenario) == fingerprint(self.against)

    @property
    def _detail(self) -> bool:
        return any(measure.metric.detail for measure in self.measures.values())

    def _batches(self, trials: int, base: Runner | None) -> Iterator["Batch"]:
        runner = Runner(self.scenario, detail=self._detail)
        for start, count in batches(self.trials, trials):
            yield Batch(runner, self.measures, base, self.base_measures, self.seed, start, count)

    def _add(self, played: "Played") -> None:
        self.trials += played.trials
        self.timed_out += played.timed_out
        kinds = self.tallies, self.base_tallies, self.difference_tallies
        for kept, new in zip(kinds, played.tallies, strict=True):
            for name, tally in new.items():
                kept[name] = kept.get(name, Tally()) + tally


def fingerprint(scenario: Scenario) -> bytes:
    """Of all that the rules can read. Scenarios that share it give the same rows."""
    trial = set_up(scenario)
    kind = f"{scenario.system} {type(trial).__qualname__}"
    return hashlib.sha256(kind.encode() + pack(trial).words.tobytes()).digest()


class Played(NamedTuple):
    trials: int
    timed_out: int
    tallies: tuple[Tallies, Tallies, Tallies]
    """Of the scenario, its base, and their difference."""


@dataclass(frozen=True)
class Batch:
    """Some trials of a sample."""

    runner: Runner
    measures: Mapping[str, Measure]
    base: Runner | None
    base_measures: Mapping[str, Measure]
    seed: int
    start: int
    count: int

    def play(self, base_rows: Columns, stop: threading.Event | None) -> Played:
        rows = self.runner.rows(self.seed, self.start, self.count, stop)
        tallies: tuple[Tallies, Tallies, Tallies] = {}, {}, {}
        for name, measure in self.measures.items():
            values = measure.values(rows)
            tallies[0][name] = Tally.of(values)
            if self.base:
                base_values = self.base_measures[name].values(base_rows)
                tallies[1][name] = Tally.of(base_values)
                tallies[2][name] = Tally.of(np.subtract(values, base_values, dtype=np.float64))
        caps = [rows[name] for name, metric in self.runner.metrics.items() if metric.timeout]
        return Played(self.count, int(np.count_nonzero(np.any(caps, axis=0))), tallies)


@dataclass(frozen=True)
class Bundle:
    """A job: batches that have one base and one seed, or a single batch."""

    batches: tuple[Batch, ...]

    def __call__(self, stop: threading.Event | None) -> list[Played]:
        results = []
        for (start, count), same in groupby(self.batches, lambda batch: (batch.start, batch.count)):
            first = self.batches[0]
            base_rows = first.base.rows(first.seed, start, count, stop) if first.base else {}
            results += [batch.play(base_rows, stop) for batch in same]
        return results


def estimate(tally: Tally, metric: Metric, level: float = LEVEL) -> Estimate:
    """A count for which the game states no bounds is taken not to go below 0, unless it has."""
    least = 0 if metric.least is None and metric.kind == "int" else metric.least
    return tally.estimate(least, metric.most, level)


def draw(targets: Mapping[Sample, int], workers: Workers) -> None:
    """Bring each sample up to so many trials."""
    owners: deque[Sample] = deque()
    wanted = {sample: trials for sample, trials in targets.items() if trials > sample.trials}

    def jobs() -> Iterator[Bundle]:
        for group in _sharing(list(wanted)):
            against = group[0].against
            base = None if against is None else Runner(against, detail=group[0]._detail)
            for together in zip_longest(*(sample._batches(wanted[sample], base) for sample in group)):
                owners.extend(sample for sample, batch in zip(group, together, strict=True) if batch)
                yield Bundle(tuple(batch for batch in together if batch))

    if wanted:
        Runner(next(iter(wanted)).scenario)  # compile now, or it would count towards the time left
    with showing_progress(sum(trials - sample.trials for sample, trials in wanted.items())) as progress:
        for results in workers.map(jobs()):
            for played in results:
                owners.popleft()._add(played)
            progress.advance(sum(played.trials for played in results))


def _sharing(samples: Sequence[Sample]) -> Iterator[list[Sample]]:
    """Runs of samples for which the base has the same rows."""
    for _, same in groupby(samples, lambda sample: (id(sample.against), sample.seed, sample._detail)):
        run = list(same)
        size = 1 if run[0].against is None else SHARING
        yield from (run[first : first + size] for first in range(0, len(run), size))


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
        if self.precision is not None and not (
            isinstance(self.precision, Real) and 0 < self.precision < math.inf
        ):
            raise BadInput(
                f"the precision must be above 0, such as 0.005 for half a point; not {self.precision!r}."
            )

    def spend(self, samples: Sequence[Sample], workers: Workers, on: Sequence[str] | None = None) -> None:
        """Draw the samples. A precision holds for the metrics `on` (default: all), each sample by itself."""
        if self.precision is None:
            draw(dict.fromkeys(samples, int(self.trials or self.default)), workers)
            return
        asked = (sample.metrics[name] for sample in samples for name in on or sample.measures)
        if self.precision >= 1 and samples and all(metric.is_chance for metric in asked):
            raise BadInput(
                f"a chance runs from 0 to 1, so a precision of {self.precision:g} asks for nothing. "
                f"Write {self.precision / 100:g} or {self.precision:g}%, or name another metric."
            )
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
