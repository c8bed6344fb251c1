"""The ways in which a table may play a scenario, and the trials of each."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddsmith_sim.engine import BadInput, Misfit, Runner, Scenario, fingerprint
from oddsmith_sim.rules import Metric
from oddsmith_sim.scenario import Parameter, split_path

from ...execution.progress import showing_progress
from ...execution.values import Varied, axes_for, settings_in_words, vary_options
from ...execution.workers import Workers, batches
from ...stats.likelihood import Numbers
from ...stats.timeouts import Timeouts
from ..weights.nudges import alternatives, candidates

AS_IT_IS = "the scenario as it is"
MAX_READINGS = 100
MAX_VALUES = 10**8
"""Of all the trials that are kept at once."""
FURTHER = 0.1
"""Beforehand, all the readings that add a change to one are together so many times as likely as it."""
JOB = 2**12


@dataclass(frozen=True, eq=False)
class WayOfPlaying:
    """A reading: the scenario, with other rulings or tactics."""

    scenario: Scenario
    changes: Mapping[str, Any]
    prior: float = 1
    """How likely it is before any game is seen, against the scenario as it is."""

    @property
    def key(self) -> str:
        return repr(sorted(self.changes.items()))

    @property
    def words(self) -> str:
        changes = [(self.scenario.parameter(path), value) for path, value in self.changes.items()]
        return settings_in_words(changes) or AS_IT_IS

    def with_each(self, others: Sequence["WayOfPlaying"]) -> Iterator["WayOfPlaying"]:
        """It, with the change of each of the others as well."""
        for other in others:
            if other.changes and not other.changes.keys() & self.changes.keys():
                with suppress(Misfit):
                    prior = self.prior * FURTHER / len(others)
                    yield WayOfPlaying(
                        self.scenario.set(other.changes), {**self.changes, **other.changes}, prior
                    )


def _is_open(found: Parameter) -> bool:
    return found.standing == "ruling" or (split_path(found.path)[0] == "tactics" and bool(found.choices))


def readings_of(scenario: Scenario, vary: Varied) -> list[WayOfPlaying]:
    """It as it is, and then with each other ruling, named tactic or value of `vary` that the rules read."""
    tries = {
        found.path: [other.to for other in alternatives(scenario, found)]
        for found in candidates(scenario, scenario.assumptions(), None, _is_open)
    }
    tries |= axes_for(scenario, vary_options(vary))
    if (count := sum(map(len, tries.values()))) > MAX_READINGS:
        raise BadInput(f"there are {count:,} readings to try, and the limit is {MAX_READINGS}. Vary fewer.")
    readings = {fingerprint(scenario): WayOfPlaying(scenario, {})}
    for changes in ({path: value} for path, values in tries.items() for value in values):
        changed = scenario.set(changes)
        readings.setdefault(fingerprint(changed), WayOfPlaying(changed, changes))
    return list(readings.values())


@dataclass(frozen=True)
class Notes:
    """Some of a reading's, with the columns that a sheet has."""

    values: Numbers
    timeouts: Timeouts
    metrics: list[Metric]
    """With that reading's bounds."""
    caps: Numbers
    """For each column, the value at which trials time out; infinity if it is no such length."""


@dataclass(frozen=True)
class Scribe:
    """Plays readings, and notes of each trial what the sheet's keeper did."""

    metrics: Sequence[Metric]
    places: Sequence[int | None]
    """The decimal places that each was noted to, if it was rounded."""
    seed: int
    workers: Workers

    def has_room(self, trials: int) -> bool:
        return trials * len(self.metrics) <= MAX_VALUES

    def play(self, wanted: Mapping[WayOfPlaying, int]) -> dict[WayOfPlaying, Notes]:
        if not self.has_room(total := sum(wanted.values())):
            raise BadInput(
                f"{len(self.metrics)} columns of {total:,} trials are more than the limit of {MAX_VALUES:,} "
                "values. Note fewer columns, vary less, or ask for fewer trials."
            )
        detail = any(metric.detail for metric in self.metrics)
        runners = {reading: Runner(reading.scenario, detail=detail) for reading in wanted}
        for reading, runner in runners.items():
            for metric in self.metrics:
                if metric.name not in runner.metrics or runner.metrics[metric.name].choices != metric.choices:
                    raise BadInput(f"with {reading.words}, the game has no such column as {metric.name}.")
        jobs = (
            partial(runners[reading].rows, self.seed, start, count)
            for reading, trials in wanted.items()
            for start, count in batches(0, trials, JOB)
        )
        played = {}
        with showing_progress(total) as progress, closing(self.workers.map(jobs)) as results:
            for reading, trials in wanted.items():
                values, is_late = np.empty((trials, len(self.metrics)), order="F"), np.zeros(trials, bool)
                known = runners[reading].metrics
                for start, count in batches(0, trials, JOB):
                    rows, span = next(results), slice(start, start + count)
                    for at, (metric, places) in enumerate(zip(self.metrics, self.places, strict=True)):
                        values[span, at] = (
                            rows[metric.name] if places is None else rows[metric.name].round(places)
                        )
                    is_late[span] = np.any(
                        [rows[name] for name, each in known.items() if each.timeout], axis=0
                    )
                    progress.advance(count)
                late, metrics = (
                    Timeouts(trials, int(is_late.sum())),
                    [known[each.name] for each in self.metrics],
                )
                played[reading] = Notes(values, late, metrics, _caps(values, is_late))
        return played


def _caps(values: Numbers, is_late: NDArray[np.bool_]) -> Numbers:
    """A length is a column that is at its highest in every trial that timed out, and in few others."""
    most = values.max(axis=0)
    at_most = values == most
    is_length = at_most[is_late].all(axis=0) & (at_most.sum(axis=0) < 2 * is_late.sum())
    return np.where(is_length, most, math.inf)


def places_in(values: Numbers, metric: Metric) -> int | None:
    """Whoever measures to the inch notes 4 for 4.3, so the model's trials are noted likewise."""
    noted = values[~np.isnan(values)]
    fitting = (places for places in range(13) if np.array_equal(noted.round(places), noted))
    return next(fitting, None) if metric.kind == "float" else None


def as_meant(values: Numbers, possible: Numbers) -> Numbers:
    """Fractions may be rounded unevenly, as 3.3 beside 6.67, or by a spreadsheet in their last digits. Each
    is taken for the nearest possible one that it is a rounding of."""
    ordered, meant = np.unique(possible), values.copy()
    for at in np.flatnonzero(~np.isnan(values)):
        value = float(values[at])
        around = ordered[max(0, (place := int(np.searchsorted(ordered, value))) - 1) : place + 1]
        nearest = around[np.abs(around - value).argmin()]
        places = next((places for places in range(12) if round(value, places) == value), 12)
        if abs(nearest - value) <= 0.5 / 10**places + 1e-14 * abs(value):
            meant[at] = nearest
    return meant


def bounds_of(trials: Notes, places: Sequence[int | None]) -> tuple[Numbers, Numbers]:
    """The least and the most that each column can be noted as."""
    slack = np.array([1e-9 if each is None else 0.5 / 10**each for each in places])
    least = np.array([-math.inf if each.least is None else each.least for each in trials.metrics]) - slack
    most = np.array([math.inf if each.most is None else each.most for each in trials.metrics]) + slack
    return np.minimum(least, trials.values.min(axis=0)), np.maximum(most, trials.values.max(axis=0))
