"""Draws trials into tallies, keeping no rows unless asked. Every analysis is built on `Sample` and `draw`."""

import math
import threading
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import groupby, zip_longest
from numbers import Real
from typing import NamedTuple

from oddsmith_sim.engine import BadInput, Runner, Scenario, fingerprint, rehearsal_of
from oddsmith_sim.rules import Columns, Metric

from ..stats.histograms import Histogram
from ..stats.intervals import LEVEL, Estimate, Tally
from ..stats.pairing import Groups
from ..stats.timeouts import Timeouts
from ..stats.verdicts import Change, Mean
from .counts import EventCount, rows_with, runner_for
from .measures import Measure, measures_of
from .progress import showing_progress
from .rows import KeptRows
from .workers import MAX_SEED, MAX_TRIALS, Workers, batches, whole

DEFAULT_TRIALS = 100_000
FIRST_LOOK = 1000
"""The trials drawn before a precision is first judged."""
SHARING = 8
"""So many paired samples share one playing of their base. More would leave too few jobs for the cores."""
SORTED = 2**20
"""A histogram of fractions is of so many trials at most, since sorting them can cost more than playing."""
PLAIN_LINES, FEWEST_PLAIN = 100_000_000, 50
"""A command plays so many lines of a game that cannot be compiled, in a few seconds; but so many trials."""

Tallies = dict[str, Tally]


class Sample:
    """The trials of one scenario drawn so far, from trial 0 of a seed.

    A `paired` one can be compared with any other of its seed. With `against`, that scenario is its `base`,
    and is drawn along with it. One that is `counted` keeps a histogram of each metric. Any `kept` rows
    are filled in as it is drawn.
    """

    def __init__(
        self,
        scenario: Scenario,
        metrics: str | Sequence[str] | Mapping[str, Measure] | None = None,
        *,
        seed: int = 0,
        against: Scenario | None = None,
        paired: bool = False,
        detail: bool = False,
        counted: bool = False,
        kept: KeptRows | None = None,
    ) -> None:
        self.scenario = scenario
        self.seed = whole("seed", seed, 0, MAX_SEED)
        self.measures = (
            dict(metrics) if isinstance(metrics, Mapping) else measures_of(scenario, metrics, detail=detail)
        )
        self.base = None if against is None else Sample(against, list(self.measures), seed=seed, paired=True)
        self.paired = paired or against is not None
        self._timeouts: dict[str, Timeouts] = {}
        self.tallies: Tallies = {}
        self.counted, self.kept = counted, kept
        self.histograms: dict[str, Histogram] = {}
        self.fingerprint = cache(partial(fingerprint, scenario))

    @property
    def timeouts(self) -> Timeouts:
        """As they bear on its first metric."""
        return next(iter(self._timeouts.values()), Timeouts())

    @property
    def trials(self) -> int:
        return self.timeouts.trials

    @property
    def metrics(self) -> dict[str, Metric]:
        return {name: measure.metric for name, measure in self.measures.items()}

    def mean(self, name: str) -> Mean:
        return Mean(self.measures[name].metric, self.tallies[name], self._timeouts[name], self.fingerprint)

    def estimate(self, name: str, level: float = LEVEL) -> Estimate:
        return self.mean(name).estimate(level)

    def change(self, name: str) -> Change:
        """This scenario's mean less that of its base."""
        assert self.base is not None
        return self.mean(name) - self.base.mean(name)

    def asked(self, name: str) -> Mean | Change:
        """What a precision holds for."""
        return self.mean(name) if self.base is None else self.change(name)

    @property
    def plays_alike(self) -> bool:
        """Whether the rules cannot tell this scenario from its base."""
        return self.base is not None and self.fingerprint() == self.base.fingerprint()

    @property
    def _detail(self) -> bool:
        kept = self.kept.metrics if self.kept else {}
        return any(metric.detail for metric in (self.metrics | kept).values())

    @property
    def _counts(self) -> tuple[EventCount, ...]:
        return _counts_in(self.measures)

    @property
    def has_log(self) -> bool:
        return bool(self._counts)

    def _runner(self) -> Runner:
        return runner_for(self.scenario, self._counts, self._detail)

    def _batches(self, trials: int, base: Runner | None) -> Iterator["Batch"]:
        runner = self._runner()
        base_measures = self.base.measures if self.base else {}
        if self.kept:
            self.kept.make_room(trials)
        for start, count in batches(self.trials, trials):
            kept = tuple(self.kept.metrics) if self.kept and start < self.kept.most else ()
            yield Batch(
                runner, self.measures, base, base_measures, self.paired, self.seed, start, count,
                self.counted, kept,
            )  # fmt: skip

    def _add(self, played: "Played", base: "Played | None" = None) -> None:
        if self.kept:
            self.kept.write(self.trials, played.rows)
        for name, tally in played.tallies.items():
            self.tallies[name] = self.tallies.get(name, Tally()) + tally
            self._timeouts[name] = self._timeouts.get(name, Timeouts()).plus(played.timeouts[name])
        for name, histogram in played.histograms.items():
            self.histograms[name] = (
                self.histograms[name] + histogram if name in self.histograms else histogram
            )
        if self.base and base:
            self.base._add(base)


def _counts_in(measures: Mapping[str, Measure]) -> tuple[EventCount, ...]:
    return tuple(dict.fromkeys(count for measure in measures.values() for count in measure.counts))


class Played(NamedTuple):
    trials: int
    timeouts: dict[str, Timeouts]
    tallies: Tallies
    histograms: dict[str, Histogram]
    rows: Columns


@dataclass(frozen=True)
class Batch:
    """Some trials of a sample."""

    runner: Runner
    measures: Mapping[str, Measure]
    base: Runner | None
    base_measures: Mapping[str, Measure]
    paired: bool
    seed: int
    start: int
    count: int
    counted: bool = False
    kept: tuple[str, ...] = ()
    """The columns whose rows are handed back."""

    def play(self, base_rows: Columns, stop: threading.Event | None) -> tuple[Played, Played | None]:
        own = self._tally(self.runner, self.measures, self.rows(self.runner, self.measures, stop))
        return own, self._tally(self.base, self.base_measures, base_rows) if self.base else None

    def rows(self, runner: Runner, measures: Mapping[str, Measure], stop: threading.Event | None) -> Columns:
        return rows_with(runner, _counts_in(measures), self.seed, self.start, self.count, stop)

    def _tally(self, runner: Runner, measures: Mapping[str, Measure], rows: Columns) -> Played:
        tallies, timeouts, histograms = {}, {}, {}
        whole_trials = Timeouts.among(rows, runner.metrics.values(), self.count)
        for name, measure in measures.items():
            values = measure.values(rows)
            tallies[name] = Tally.of(values, Groups.of(values, self.start) if self.paired else None)
            timeouts[name] = Timeouts.cutting(rows, measure.metric, self.count) or whole_trials
            if self.counted and (values.dtype.kind != "f" or self.start < SORTED):
                histograms[name] = Histogram.of(values)
        return Played(self.count, timeouts, tallies, histograms, {name: rows[name] for name in self.kept})


@dataclass(frozen=True)
class Bundle:
    """A job: batches that have one base and one seed, or a single batch."""

    batches: tuple[Batch, ...]

    def __call__(self, stop: threading.Event | None) -> list[tuple[Played, Played | None]]:
        results = []
        for _, grouped in groupby(self.batches, lambda batch: (batch.start, batch.count)):
            first, *_ = same = list(grouped)
            base_rows = first.rows(first.base, first.base_measures, stop) if first.base else {}
            results += [batch.play(base_rows, stop) for batch in same]
        return results


def draw(targets: Mapping[Sample, int], workers: Workers) -> None:
    """Bring each sample up to so many trials."""
    owners: deque[Sample] = deque()
    wanted = {sample: trials for sample, trials in targets.items() if trials > sample.trials}

    def jobs() -> Iterator[Bundle]:
        for group in _sharing(list(wanted)):
            first = group[0]
            base = runner_for(first.base.scenario, first._counts, first._detail) if first.base else None
            for together in zip_longest(*(sample._batches(wanted[sample], base) for sample in group)):
                owners.extend(sample for sample, batch in zip(group, together, strict=True) if batch)
                yield Bundle(tuple(batch for batch in together if batch))

    if wanted:
        next(iter(wanted))._runner()  # compile now, or it would count towards the time left
    with showing_progress(sum(trials - sample.trials for sample, trials in wanted.items())) as progress:
        for results in workers.map(jobs()):
            for played in results:
                owners.popleft()._add(*played)
            progress.advance(sum(own.trials for own, _ in results))


def _sharing(samples: Sequence[Sample]) -> Iterator[list[Sample]]:
    """Runs of samples for which the base has the same rows."""
    for _, same in groupby(
        samples, lambda each: (id(each.base and each.base.scenario), each.seed, each._detail, each._counts)
    ):
        run = list(same)
        size = 1 if run[0].base is None else SHARING
        yield from (run[first : first + size] for first in range(0, len(run), size))


def affordable(scenario: Scenario, usual: int, times: float = 1, has_log: bool = False) -> int:
    """The `usual` trials, or fewer if the game cannot be compiled and they are to be played so many `times`.

    It goes by the work that the first few take, and never by the clock, so a command repeats its figures.
    """
    if not (rehearsal := rehearsal_of(scenario, has_log)):
        return usual
    most = max(FEWEST_PLAIN, PLAIN_LINES * rehearsal.trials / rehearsal.lines / max(times, 1e-9))
    unit: int = 10 ** int(math.log10(most))
    return min(usual, max(step * unit for step in (1, 2, 5) if step * unit <= most))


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
    ratio = max(sample.asked(name).estimate().half_width for name in names) / precision
    if ratio <= 1:
        return sample.trials
    by_variance = max(sample.asked(name).tally.variance for name in names) * min(1.96 / precision, 1e100) ** 2
    # A rare event's interval shrinks as 1/n, not as its root. Few looks keep the coverage near 95%.
    needed = 1.05 * max(by_variance, sample.trials * ratio)
    if needed > MAX_TRIALS:
        raise BadInput(
            f"a precision of {precision:g} would take more than the limit of {MAX_TRIALS:,} trials."
        )
    return math.ceil(needed)
