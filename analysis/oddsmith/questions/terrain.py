"""Reads a sweep as a designer would: which way it goes, its cliffs, and where a parameter does nothing."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oddsmith_sim.engine import Scenario
from oddsmith_sim.engine.columns import Metric

from ..intervals import Estimate
from ..sampling import Sample
from ..values import NUMBERS, settings_in_words, written
from ..wording import figures, in_words
from .answers import brief, named, sure_level

STEEP = 2.0
"""A cliff's steps are so many times as steep as the average of the others on its line."""
CLIFF_SHARE = 0.25
"""It climbs at least this share of the sweep's whole range, even between the near ends of its intervals."""
LEAST_CLIFF = 0.05
"""And at least this much of a chance; of a count, more than a flat range may."""
FLAT_SHARE = 0.05
"""The intervals of a flat range all fit within this share of the whole range."""
FLAT_RATIO = 0.2
"""And those of a count, within this share of its own size."""
MOST_NAMED = 2
"""Of each kind, for each path."""


class Feature(NamedTuple):
    kind: str
    path: str
    first: Any
    last: Any
    sentence: str


@dataclass(frozen=True)
class _Axis:
    path: str
    values: list[Any]
    places: NDArray[np.float64] | None
    """Where the values lie on a scale; None for choices, which have no order."""
    cells: NDArray[np.intp]
    """The grid's cells: a row for each value, and a column for each setting of the other paths."""


class Terrain:
    """One metric over the grid. `samples` and `rows` are in the order of the grid's cells."""

    def __init__(
        self,
        scenario: Scenario,
        axes: Mapping[str, Sequence[Any]],
        samples: Sequence[Sample],
        metric: Metric,
        rows: pd.DataFrame,
    ) -> None:
        self._grid = axes
        self._samples = samples
        self._metric = metric
        self._chance = metric.is_chance
        self._mean, self._low, self._high = (rows[column].to_numpy() for column in ("mean", "low", "high"))
        self._span = float(np.ptp(self._mean))
        self._axes = [self._axis(scenario, path) for path, values in axes.items() if len(values) > 1]

    def findings(self) -> list[str]:
        return [self._overview(), *(feature.sentence for feature in self._features)]

    def features(self) -> list[dict[str, Any]]:
        """The cliffs and flat ranges as plain data, for the chart."""
        return [
            {"metric": self._metric.name, "kind": kind, "path": path, "first": first, "last": last}
            for kind, path, first, last, _ in self._features
        ]

    def _axis(self, scenario: Scenario, path: str) -> _Axis:
        values, shape = list(self._grid[path]), [len(each) for each in self._grid.values()]
        cells = np.arange(len(self._samples)).reshape(shape)
        cells = np.moveaxis(cells, list(self._grid).index(path), 0).reshape(len(values), -1)
        if all(type(value) in (int, float) for value in values):
            order = np.argsort(values)
            return _Axis(path, sorted(values), np.array(sorted(values), float), cells[order])
        ordered = scenario.parameter(path).kind in NUMBERS and None not in values
        return _Axis(path, values, np.arange(len(values), dtype=float) if ordered else None, cells)

    def _estimate(self, cell: Any) -> Estimate:
        return Estimate(self._mean[cell], self._low[cell], self._high[cell])

    def _setting(self, cell: Any, but: str | None = None) -> str:
        places = np.unravel_index(cell, [len(values) for values in self._grid.values()])
        pairs = zip(self._grid.items(), places, strict=True)
        return settings_in_words({path: values[place] for (path, values), place in pairs if path != but})

    def _band(self, cells: NDArray[np.intp]) -> str:
        _, low, high = figures(Estimate(0, self._low[cells].min(), self._high[cells].max()), self._chance)
        return f"{low}{'%' * self._chance} and {high}{'%' * self._chance}"

    def _overview(self) -> str:
        subject, ends = named(self._metric), (int(self._mean.argmin()), int(self._mean.argmax()))
        least, most = (f"{in_words(self._estimate(c), self._chance)} at {self._setting(c)}" for c in ends)
        if len(self._samples) == 1:
            return f"{subject} is {least}."
        level = sure_level(len(self._samples))
        below, above = (self._samples[cell].estimate(self._metric.name, level) for cell in ends)
        if below.high >= above.low:
            everywhere = self._band(np.arange(len(self._samples)))
            return f"{subject} stays between {everywhere}: no cell differs by more than luck could explain."
        first, last = (least, most) if ends[0] < ends[1] else (most, least)
        return f"{subject} runs from {first} to {last}."

    @cached_property
    def _features(self) -> list[Feature]:
        found: list[Feature] = []
        for axis in self._axes:
            found += [*self._cliffs(axis)[:MOST_NAMED], *self._flats(axis)[:MOST_NAMED]]
        return found

    def _cliffs(self, axis: _Axis) -> list[Feature]:
        """The highest first, and none that overlaps a higher one on another line."""
        if axis.places is None or len(axis.values) < 3:
            return []
        height = LEAST_CLIFF if self._chance else FLAT_RATIO * float(np.abs(self._mean).max())
        least = max(CLIFF_SHARE * self._span, height)
        climbs = []
        for line in axis.cells.T:
            for first, last in _steep(axis.places, self._mean[line]):
                ends = line[[first, last]]
                height = self._low[ends].max() - self._high[ends].min()
                if height > least:
                    climbs.append((height, first, last, line))
        cliffs: list[Feature] = []
        taken: set[int] = set()
        for _, first, last, line in sorted(climbs, key=lambda climb: -climb[0]):
            if taken.isdisjoint(range(first, last)):
                taken.update(range(first, last))
                cliffs.append(self._cliff(axis, first, last, line))
        return cliffs

    def _cliff(self, axis: _Axis, first: int, last: int, line: NDArray[np.intp]) -> Feature:
        start, end = self._estimate(line[first]), self._estimate(line[last])
        others = self._setting(line[first], but=axis.path)
        sentence = (
            f"A cliff: as {axis.path} goes from {written(axis.values[first])} to "
            f"{written(axis.values[last])}{f' at {others}' if others else ''}, {named(self._metric)} "
            f"{'rises' if end.mean > start.mean else 'falls'} from {brief(start, self._chance)} "
            f"to {brief(end, self._chance)}."
        )
        return Feature("cliff", axis.path, axis.values[first], axis.values[last], sentence)

    def _flats(self, axis: _Axis) -> list[Feature]:
        """The longest first. A range is flat only if it is so at every setting of the other paths."""
        tallies = [[self._samples[cell].tallies[self._metric.name] for cell in row] for row in axis.cells]
        low, high, steps = self._low[axis.cells], self._high[axis.cells], len(axis.values) - 1

        def level(first: int, last: int) -> bool:
            spread = high[first : last + 1].max(axis=0) - low[first : last + 1].min(axis=0)
            # One shot against two is no small matter, however far the count runs elsewhere.
            size = 1.0 if self._chance else FLAT_RATIO * np.abs(self._mean[axis.cells[first]])
            return bool((spread <= np.minimum(FLAT_SHARE * self._span, size)).all())

        # Any stretch of a steady slope is level if it is short enough. Choices count only all together.
        least = steps if axis.places is None else max(1, FLAT_SHARE * steps)
        same = list(_runs(steps, least, lambda first, last: tallies[first] == tallies[last]))
        flats = [(first, last, True) for first, last in same]
        for first, last in _runs(steps, min(steps, max(2, 3 * least)), level):
            inside = [(start, end) for start, end in same if start < last and end > first]
            if 2 * sum(end - start for start, end in inside) < last - first:
                flats = [*(flat for flat in flats if flat[:2] not in inside), (first, last, False)]
        return [self._flat(axis, *flat) for flat in sorted(flats, key=lambda flat: flat[0] - flat[1])]

    def _flat(self, axis: _Axis, first: int, last: int, same: bool) -> Feature:
        ends = axis.values[first], axis.values[last]
        where = "" if axis.places is None else f" from {written(ends[0])} to {written(ends[1])}"
        if axis.cells.shape[1] == 1:
            proof = f"it stays between {self._band(axis.cells[first : last + 1])}"
        else:
            proof = "that is so at every setting of the other paths"
        does = "nothing" if same else "next to nothing"
        sentence = f"{axis.path} does {does} to {named(self._metric)}{where}: {proof}."
        return Feature("flat", axis.path, *ends, sentence)


def _runs(steps: int, least: float, together: Callable[[int, int], bool]) -> Iterator[tuple[int, int]]:
    """The first and last place of each run of at `least` so many steps that belong together."""
    first = 0
    while first < steps:
        last = first
        while last < steps and together(first, last + 1):
            last += 1
        if last - first >= least:
            yield first, last
            first = last
        first += 1


def _steep(places: NDArray[np.float64], means: NDArray[np.float64]) -> Iterator[tuple[int, int]]:
    """The first and last place of each run of steep steps that go one way."""
    rises, runs = np.diff(means), np.diff(places)
    others = (np.abs(rises).sum() - np.abs(rises)) / (runs.sum() - runs)
    ways = np.sign(rises) * (np.abs(rises) / runs > STEEP * others)
    edges = [0, *(np.flatnonzero(np.diff(ways)) + 1).tolist(), len(ways)]
    return ((first, last) for first, last in pairwise(edges) if ways[first])
