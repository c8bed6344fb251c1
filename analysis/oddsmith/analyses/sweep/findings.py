"""Reads a sweep as a designer would: which way it goes, its cliffs, and where a parameter does nothing."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal, TypedDict

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oddsmith_sim.engine import Scenario
from oddsmith_sim.rules import Metric
from oddsmith_sim.scenario import Parameter
from oddsmith_sim.wording import capitalised

from ...execution.differences import out_of_play
from ...execution.measures import noun_of
from ...execution.sampling import Sample
from ...execution.values import NUMBERS, case_in_words, size_of_value, spoken
from ...render.metrics import metric_in_words
from ...render.wording import figures, in_words
from ...stats.intervals import Estimate
from ...stats.verdicts import FALLS, RISES, TIMED_OUT, Change, pairs
from ..estimates import brief, moved

STEEP = 2.0
"""A cliff is so many times as steep as its line is on each side of it."""
ABRUPT = 10.0
"""At the end of a line, so many times as steep as the step next to it. A smooth curve only grows steeper."""
CLIFF_SHARE = 0.25
"""It surely climbs at least this share of the sweep's whole range."""
LEAST_CLIFF = 0.05
"""And at least this much of a chance; of a count, more than a flat range may."""
FLAT_SHARE = 0.05
"""A flat range surely moves by less than this share of the whole range."""
FLAT_RATIO = 0.2
"""And that of a count, by less than this share of its own size."""
MOST_NAMED = 2
"""Of each kind, for each path."""


class Feature(TypedDict):
    """A cliff or a flat range, for the chart."""

    metric: str
    kind: Literal["cliff", "flat"]
    path: str
    first: Any
    last: Any


Found = tuple[Feature, str]
"""With its sentence."""


@dataclass(frozen=True)
class _Axis:
    path: str
    values: list[Any]
    places: NDArray[np.float64] | None
    """Where the values lie on a scale; None for choices, which have no order."""
    cells: NDArray[np.intp]
    """The grid's cells: a row for each value, and a column for each setting of the other paths."""


class Surface:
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
        self._parameters = {path: scenario.parameter(path) for path in axes}
        self._samples = samples
        self._metric = metric
        self._chance = metric.is_chance
        self._claims = pairs(len(samples)) * len(samples[0].measures)
        self._capped = rows["capped"].to_numpy()
        self._mean, self._low, self._high = (rows[column].to_numpy() for column in ("mean", "low", "high"))
        self._cells = np.flatnonzero(~self._capped)
        self._axes = [self._axis(scenario, path) for path, values in axes.items() if len(values) > 1]

    def findings(self) -> list[str]:
        return [self._overview(), *(sentence for _, sentence in self._features)]

    def features(self) -> list[Feature]:
        return [feature for feature, _ in self._features]

    def _feature(self, kind: Literal["cliff", "flat"], axis: _Axis, first: int, last: int) -> Feature:
        ends = axis.values[first], axis.values[last]
        return Feature(metric=self._metric.name, kind=kind, path=axis.path, first=ends[0], last=ends[1])

    def _axis(self, scenario: Scenario, path: str) -> _Axis:
        values, shape = list(self._grid[path]), [len(each) for each in self._grid.values()]
        cells = np.arange(len(self._samples)).reshape(shape)
        cells = np.moveaxis(cells, list(self._grid).index(path), 0).reshape(len(values), -1)
        if all(type(value) in (int, float) for value in values):
            order = np.argsort(values)
            return _Axis(path, sorted(values), np.array(sorted(values), float), cells[order])
        ordered = scenario.parameter(path).kind in NUMBERS and None not in values
        if ordered:  # dice lie on a scale only if they are listed by size
            sizes = [size_of_value(value) for value in values]
            ordered = sorted(sizes) in (sizes, sizes[::-1])
        return _Axis(path, values, np.arange(len(values), dtype=float) if ordered else None, cells)

    def _estimate(self, cell: Any) -> Estimate:
        return Estimate(self._mean[cell], self._low[cell], self._high[cell])

    def _setting(self, cell: Any, but: str | None = None) -> str:
        places = np.unravel_index(cell, [len(values) for values in self._grid.values()])
        pairs = zip(self._grid.items(), places, strict=True)
        return case_in_words(
            (self._parameters[path], values[place]) for (path, values), place in pairs if path != but
        )

    def _band(self, cells: NDArray[np.intp]) -> str:
        _, low, high = figures(Estimate(0, self._low[cells].min(), self._high[cells].max()), self._chance)
        return f"{low}{'%' * self._chance} and {high}{'%' * self._chance}"

    def _change(self, first: Any, last: Any) -> Change:
        return Change(*(self._samples[cell].mean(self._metric.name) for cell in (last, first)))

    def _ends(self, cells: NDArray[np.intp]) -> list[int]:
        """The lowest and the highest cell, in the grid's order."""
        order = np.argsort(self._mean[cells], kind="stable")
        return sorted(cells[order[[0, -1]]].tolist())

    def _at_least(self, first: Any, last: Any) -> float:
        """How far apart two cells surely are."""
        _, low, high = self._change(first, last).sure(self._claims)
        return max(0.0, low, -high)

    def _at_most(self, first: Any, last: Any) -> float:
        _, low, high = self._change(first, last).sure(self._claims)
        return max(-low, high)

    @cached_property
    def _span(self) -> float:
        return self._at_least(*self._ends(self._cells)) if len(self._cells) else 0.0

    def _overview(self) -> str:
        subject, noun = metric_in_words(self._metric), noun_of(self._samples[0].scenario)
        if not len(self._cells):
            return f"No answer for {subject}: at every setting, most {noun} timed out."
        aside = "leaving out the settings at which most timed out, " * bool(self._capped.any())
        return capitalised(aside + self._course(subject, noun))

    def _course(self, subject: str, noun: str) -> str:
        ends = self._ends(self._cells)
        first, last = (in_words(self._estimate(cell), self._chance) for cell in ends)
        if len(self._cells) == 1:
            return f"{subject} is {first} {self._setting(ends[0])}."
        change, varied = self._change(*ends), [self._parameters[axis.path] for axis in self._axes]
        if (verdict := change.verdict(self._claims)) in (RISES, FALLS):
            against, by = self._against(verdict, ends), in_words(change.estimate(), self._chance, signed=True)
            if self._is_one_line and not against and varied[0].kind in NUMBERS:
                start, end = (self._grid[self._axes[0].path][cell] for cell in ends)
                cause, at = _cause(varied[0], size_of_value(start) < size_of_value(end))
                course = f"from {first} {at} {spoken(start)} to {last} {at} {spoken(end)}"
                return f"{subject} {verdict} {cause}: {course}, a change of {by}."
            cause = varied[0].label if len(varied) == 1 else "the setting"
            return (
                f"{subject} depends on {cause}: it {verdict} from {first} {self._setting(ends[0])}, "
                f"to {last} {self._setting(ends[1])}. That is a change of {by}.{against}"
            )
        lies = f"{subject} lies between {self._band(self._cells)}"
        # Neighbours share more of their luck, so a smaller step may be sure where the largest is not.
        for step in (step for axis in self._axes for line in axis.cells.T for step in pairwise(line)):
            change = self._change(*step)  # if no trial changed, a verdict would set both up again
            if not change.unchanged and change.verdict(self._claims) in (RISES, FALLS):
                return f"{lies}. {capitalised(self._step(*step))}."
        changes = [self._change(ends[0], cell) for cell in self._cells]
        if all(each.impossible for each in changes):
            return f"it makes no difference: {lies}, whatever the setting."
        if all(each.unchanged for each in changes):
            rare = "more of them might show a rare one"
            return f"it made no difference in any of the {noun}, though {rare}: {lies}."
        if verdict == TIMED_OUT:
            return f"too many {noun} timed out to tell whether it matters: {lies}."
        return f"these {noun} cannot tell whether it matters, though more may: {lies}."

    @property
    def _is_one_line(self) -> bool:
        return len(self._axes) == 1 and self._axes[0].places is not None

    def _step(self, first: Any, last: Any) -> str:
        change = self._change(first, last)
        where = f"{self._setting(last)} rather than {self._setting(first)}"
        return f"{where}, it {change.verdict(self._claims)} {moved(change)}"

    def _against(self, verdict: str, ends: Sequence[int]) -> str:
        """The largest sure step the other way, along the only path, in whatever order it was typed."""
        if not self._is_one_line:
            return ""
        line = [cell for cell in self._axes[0].cells[:, 0].tolist() if not self._capped[cell]]
        steps = pairwise(line if line.index(ends[0]) < line.index(ends[1]) else line[::-1])
        way = FALLS if verdict == RISES else RISES
        against = [step for step in steps if self._change(*step).verdict(self._claims) == way]
        if not against:
            return ""
        return f" But not steadily: {self._step(*max(against, key=lambda step: self._at_least(*step)))}."

    @cached_property
    def _features(self) -> list[Found]:
        found: list[Found] = []
        for axis in self._axes if len(self._cells) else ():
            found += [*self._cliffs(axis)[:MOST_NAMED], *self._flats(axis)[:MOST_NAMED]]
        return found

    def _cliffs(self, axis: _Axis) -> list[Found]:
        """The highest first, and none that overlaps a higher one on another line."""
        if axis.places is None or len(axis.values) < 3:
            return []
        height = LEAST_CLIFF if self._chance else FLAT_RATIO * float(np.abs(self._mean[self._cells]).max())
        least = max(CLIFF_SHARE * self._span, height)
        climbs = []
        for line in axis.cells.T:
            kept = np.flatnonzero(~self._capped[line])
            places, cells = axis.places[kept], line[kept]
            for first, last in _steep(places, self._mean[cells]) if len(kept) > 2 else ():
                height = abs(self._mean[cells[last]] - self._mean[cells[first]])
                if height > least and self._is_cliff(places, cells, first, last, least):
                    climbs.append((height, kept[first], kept[last], line))
        cliffs: list[Found] = []
        taken: set[int] = set()
        for _, first, last, line in sorted(climbs, key=lambda climb: -climb[0]):
            if taken.isdisjoint(range(first, last)):
                taken.update(range(first, last))
                cliffs.append(self._cliff(axis, first, last, line))
        return cliffs

    def _is_cliff(
        self, places: NDArray[np.float64], cells: NDArray[np.intp], first: int, last: int, least: float
    ) -> bool:
        def slope(height: Callable[[Any, Any], float], start: int, stop: int) -> float:
            return height(cells[start], cells[stop]) / float(places[stop] - places[start])

        end = len(cells) - 1
        if self._at_least(cells[first], cells[last]) <= least or (first, last) == (0, end):
            return False
        is_inner = first > 0 and last < end
        if last - first > (max(2, end / 3) if is_inner else max(1, end / 10)):  # a long climb is a slope
            return False
        if is_inner:
            beside = max(slope(self._at_most, 0, first), slope(self._at_most, last, end))
            return slope(self._at_least, first, last) > STEEP * beside
        inside, outside = (first, first - 1) if first else (last - 1, last)
        return slope(self._at_least, inside, inside + 1) > ABRUPT * slope(self._at_most, outside, outside + 1)

    def _cliff(self, axis: _Axis, first: int, last: int, line: NDArray[np.intp]) -> Found:
        start, end = self._estimate(line[first]), self._estimate(line[last])
        others = self._setting(line[first], but=axis.path)
        sentence = (
            f"A cliff: with {self._parameters[axis.path].label} going from {spoken(axis.values[first])} to "
            f"{spoken(axis.values[last])}{f', {others}' if others else ''}, {metric_in_words(self._metric)} "
            f"{'rises' if end.mean > start.mean else 'falls'} from {brief(start, self._chance)} "
            f"to {brief(end, self._chance)}."
        )
        return self._feature("cliff", axis, first, last), sentence

    def _flats(self, axis: _Axis) -> list[Found]:
        """The longest first. A range is flat only if it is so at every setting of the other paths."""
        low, high, steps = self._low[axis.cells], self._high[axis.cells], len(axis.values) - 1

        def alike(first: int, last: int) -> bool:
            return all(self._change(*cells).unchanged for cells in axis.cells[[first, last]].T)

        def level(first: int, last: int) -> bool:
            spread = high[first : last + 1].max(axis=0) - low[first : last + 1].min(axis=0)
            return bool((spread <= self._slight(axis.cells[first])).all())

        # Any stretch of a steady slope is level if it is short enough. Choices count only all together.
        least = steps if axis.places is None else max(1, FLAT_SHARE * steps)
        same = [run for run in _runs(steps, least, alike) if self._is_flat(axis, *run)]
        flats = list(same)
        for first, last in _runs(steps, min(steps, max(2, 3 * least)), level):
            inside = [(start, end) for start, end in same if start < last and end > first]
            if 2 * sum(end - start for start, end in inside) < last - first and self._is_flat(
                axis, first, last
            ):
                flats = [*(flat for flat in flats if flat not in inside), (first, last)]
        return [self._flat(axis, *flat, flat in same) for flat in sorted(flats, key=lambda f: f[0] - f[1])]

    def _slight(self, cells: Any) -> Any:
        """One shot against two is no small matter, however far the count runs elsewhere."""
        return np.minimum(
            FLAT_SHARE * self._span, 1.0 if self._chance else FLAT_RATIO * np.abs(self._mean[cells])
        )

    def _is_flat(self, axis: _Axis, first: int, last: int) -> bool:
        steps, most = len(axis.values) - 1, np.inf
        if last - first < steps:  # a part of a line must be less than half as steep as the whole
            lines = (line[~self._capped[line]] for line in axis.cells.T)
            whole = max(self._at_least(*self._ends(line)) for line in lines if len(line))
            most = whole * (last - first) / steps / 2
        return all(
            self._at_most(*self._ends(line)) <= min(most, self._slight(line[0]))
            and (not self._capped[line].any() or self._change(line[0], line[-1]).impossible)
            for line in axis.cells[first : last + 1].T
        )

    def _flat(self, axis: _Axis, first: int, last: int, same: bool) -> Found:
        ends, cells = (axis.values[first], axis.values[last]), axis.cells[first : last + 1]
        where = "" if axis.places is None else f" from {spoken(ends[0])} to {spoken(ends[1])}"
        changes = [self._change(*self._ends(line)) for line in cells.T]
        largest = max(changes, key=lambda change: abs(change.tally.mean))
        proof = "that is so at every setting of the others"
        if len(changes) == 1:
            proof = f"it stays between {self._band(cells)}"
        if not largest.unchanged:
            proof += f", and its largest change is {in_words(largest.estimate(), self._chance, signed=True)}"
        # What hardly ever comes up may well come out the same, and still differ.
        same = same and any(
            each.impossible or each.sure(self._claims).high < each.after.estimate().half_width
            for each in changes
        )
        if last - first == len(axis.values) - 1 and all(each.impossible for each in changes):
            reason = out_of_play(axis.path, ends, (self._samples[cell].scenario for cell in cells[0]))
            where, proof = ("", reason) if reason else (where, proof)
        does = "nothing" if same else "next to nothing"
        name = self._parameters[axis.path].label
        sentence = f"Changing {name}{where} does {does} to {metric_in_words(self._metric)}: {proof}."
        return self._feature("flat", axis, first, last), sentence


def _cause(parameter: Parameter, is_up: bool) -> tuple[str, str]:
    """With the word that comes before each of its values."""
    if parameter.one:
        return f"with {'more' if is_up else 'fewer'} {parameter.label.removeprefix('the number of ')}", "with"
    return f"as you {'raise' if is_up else 'lower'} {parameter.label}", "at"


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
