"""A missed target's metric as one value moves, or several together, and its chart against the band."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from oddsmith_sim.engine import BadInput
from oddsmith_sim.scenario import Parameter
from oddsmith_sim.wording import capitalised

from ..analyses.estimates import brief as in_brief
from ..execution.values import (
    NUMBERS,
    setting_in_words,
    size_of_value,
    value_in_words,
    values_for,
    vary_options,
)
from ..execution.workers import Workers
from ..render.charts import (
    BLUE,
    GREY,
    INK,
    VERMILION,
    as_percent,
    canvas,
    errors,
    label,
    point_out,
    round_ticks,
)
from ..render.metrics import metric_in_words
from ..render.wording import exactly, in_words
from ..stats.verdicts import Mean
from ..suites.judging import Verdict, band_in_words
from ..suites.reading import Target
from ..suites.remedies import gap, means_with

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_POINTS = 9
MOST_ALONE = 3
BAND = "#DCECF7"


class CurvePoint(NamedTuple):
    value: Any
    mean: Mean


@dataclass(frozen=True)
class Curve:
    target: Target
    path: str
    parameter: Parameter
    points: list[CurvePoint]
    """In the order of their values, today's among them."""
    today: Mean
    was: Any
    """Its earlier value, or `...` if the designer has not changed it."""
    claims: int
    is_whole: bool
    """Whether it has every value that was offered."""

    def _is_sure(self, mean: Mean) -> bool:
        return mean.outcome(self.target.low, self.target.high, self.claims) == "pass"

    @cached_property
    def pick(self) -> CurvePoint | None:
        """Of the values that meet the target: the earlier one, or else the nearest to today's."""
        here = [point.mean for point in self.points].index(self.today)
        meeting = [place for place, point in enumerate(self.points) if not gap(self.target, point.mean)]

        def order(place: int) -> tuple[bool, bool, int]:
            value, mean = self.points[place]
            return not self._is_sure(mean), value != self.was, abs(place - here)

        return self.points[min(meeting, key=order)] if meeting else None

    @property
    def is_sure(self) -> bool:
        return self.pick is not None and self._is_sure(self.pick.mean)

    @property
    def furthest(self) -> CurvePoint:
        """Towards the band, or past it."""
        towards = 1 if self.today.tally.mean < self.target.low else -1
        played = (point for point in self.points if not point.mean.capped)
        return max(played, key=lambda point: (towards * point.mean.tally.mean, point.mean is self.today))

    @property
    def reach(self) -> float:
        return abs(self.furthest.mean.tally.mean - self.today.tally.mean)

    def chart(self) -> "Axes":
        points = [point for point in self.points if not point.mean.capped]
        is_scale = self.parameter.kind in NUMBERS and not self.parameter.choices
        places = np.arange(len(points), dtype=float)
        if is_scale and all(type(point.value) in (int, float) for point in points):
            places = np.array([point.value for point in points], float)
        named = [CurvePoint(value_in_words(self.parameter, value), mean) for value, mean in points]
        best = (self.pick or self.furthest).mean
        ax = _against_band(self.target, named, places if is_scale else None, self.today, best)
        ax.set_xlabel(label(self.parameter.label, 50))
        return ax


@dataclass(frozen=True)
class Combination:
    """Changes that meet a target together."""

    target: Target
    points: list[CurvePoint]
    """By their names: today, each change alone that is on a curve, and all of them."""

    @classmethod
    def of(
        cls, verdict: Verdict, changes: Mapping[str, Any], together: Mean, curves: Sequence[Curve]
    ) -> Self:
        alone = [
            CurvePoint(f"only {setting_in_words(curve.parameter, value)}", mean)
            for curve in curves
            for value, mean in curve.points
            if len(changes) > 1 and value == changes.get(curve.path, ...) and not mean.capped
        ][:MOST_ALONE]
        last = CurvePoint({1: "the change", 2: "both changes"}.get(len(changes), "all the changes"), together)
        return cls(verdict.target, [CurvePoint("no change", verdict.mean), *alone, last])

    def chart(self) -> "Axes":
        return _against_band(self.target, self.points, None, self.points[0].mean, self.points[-1].mean)


def _against_band(
    target: Target, points: Sequence[CurvePoint], scale: NDArray[np.float64] | None, today: Mean, best: Mean
) -> "Axes":
    """Of points by their names, joined if they have places on a `scale`. Small, so that a phone shows it."""
    metric, is_scale = today.metric, scale is not None
    places = np.arange(len(points), dtype=float) if scale is None else scale
    names = [point.value if is_scale else label(point.value, 60 // len(points)) for point in points]
    mean, low, high = np.array([point.mean.estimate() for point in points]).T
    ax = canvas(None, (4.6, 3.2 + 0.14 * max(name.count("\n") for name in names)))
    # The band's far edge might squash the line, so it is shown only if the line gets there.
    near = target.low if today.tally.mean < target.low else target.high
    shown = [end for end in (*mean, *low, *high, near) if math.isfinite(end)]
    margin = 0.3 * (max(shown) - min(shown)) or 1.0
    bottom, top = min(shown) - margin, max(shown) + margin
    least, most = (0, 1) if metric.is_chance else (bottom, top)
    ax.axhspan(max(target.low, least), min(target.high, most), color=BAND, lw=4 * (target.low == target.high))
    ax.errorbar(
        places, mean, errors(mean, low, high), fmt="o-" if is_scale else "o", color=GREY, ms=4, lw=1.4
    )
    for place, (_, own) in zip(places, points, strict=True):
        if own is today or own is best:
            colour = VERMILION if own is today else INK if gap(target, own) else BLUE
            ax.plot(place, own.tally.mean, "X" if own is today else "o", color=colour, ms=7, zorder=5)
            text = "today: " * (own is today) + figure_of(own).replace(" (", "\n(")
            point_out(ax, (place, own.tally.mean), text, color=colour, size=8.5)
    is_crowded = is_scale and len(names) * max(map(len, names)) > 42
    turned: dict[str, Any] = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"} if is_crowded else {}
    ax.set_xticks(places, names, size=9 if is_scale else 8, **turned)
    side = (0.14 if is_scale else 0.5 / max(1, len(points) - 1)) * np.ptp(places) or 1.0
    ax.set(xlim=(min(places) - side, max(places) + side), ylim=(bottom, top))
    round_ticks(ax.yaxis, False, nbins=7)
    if metric.is_chance:
        ax.set_yticks([tick for tick in ax.get_yticks() if max(0, bottom) <= round(tick, 12) <= min(1, top)])
        as_percent(ax.yaxis)
    ax.figure.suptitle(label(capitalised(metric_in_words(metric)), 46), x=0.01, ha="left", size=10.5)
    band = band_in_words(target.low, target.high, metric.is_chance)
    ax.set_title(f"shaded: the target, {band}", size=9, weight="normal", color=BLUE)
    return ax


def figure_of(mean: Mean, brief: bool = False) -> str:
    if not mean.trials:
        return exactly(mean.tally.mean, mean.metric.is_chance)
    return (in_brief if brief else in_words)(mean.estimate(), mean.metric.is_chance)


def curves_for(
    verdict: Verdict, vary: Sequence[str], was: Mapping[str, Any], trials: int, seed: int, workers: Workers
) -> list[Curve]:
    """One for each option that has values to list, as a roll table has not."""
    target, offered = verdict.target, dict[str, list[Any]]()
    for path, values in (each for option in vary for each in vary_options(option).items()):
        with suppress(BadInput):
            offered[path] = values_for(target.scenario, path, values)
    curves = []
    for path, values in offered.items():
        parameter, now = target.scenario.parameter(path), target.scenario.get(path)
        # Values that a `*` picks are one of the curve's only if they agree.
        today = parameter.value if now in (parameter.value, [parameter.value] * _count(now)) else "as now"
        earlier = was.get(path, ...)
        others = [value for value in values if value != today]
        kept = set(np.linspace(0, len(others) - 1, MOST_POINTS - 1).round().astype(int).tolist())
        tried = [value for place, value in enumerate(others) if place in kept or value == earlier]
        means = means_with(target, ({path: value} for value in tried), trials, seed, workers)
        points = [CurvePoint(value, mean) for value, mean in zip(tried, means, strict=True) if mean]
        if points:
            points.insert(0, CurvePoint(today, verdict.mean))
            if parameter.kind in NUMBERS and not {None, "as now"} & {point.value for point in points}:
                points.sort(key=lambda point: size_of_value(point.value))
            claims, is_whole = MOST_POINTS * len(offered), len(tried) == len(others)
            curves.append(Curve(target, path, parameter, points, verdict.mean, earlier, claims, is_whole))
    return curves


def _count(value: Any) -> int:
    return len(value) if isinstance(value, list) else 0
