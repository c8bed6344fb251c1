"""A missed target's metric as one value moves, and its chart against the band."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from oddsmith_sim.engine import BadInput
from oddsmith_sim.scenario import Parameter
from oddsmith_sim.wording import capitalised

from ..analyses.estimates import brief as in_brief
from ..execution.values import NUMBERS, size_of_value, value_in_words, values_for, vary_options
from ..execution.workers import Workers
from ..render.charts import BLUE, GREY, INK, VERMILION, as_percent, canvas, errors, label, round_ticks
from ..render.metrics import metric_in_words
from ..render.wording import exactly, in_words
from ..stats.verdicts import Mean
from ..suites.judging import Verdict, band_in_words
from ..suites.reading import Target
from ..suites.remedies import gap, means_with

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_POINTS = 9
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
        """Small, so that a phone can show it whole."""
        target, metric = self.target, self.today.metric
        points = [point for point in self.points if not point.mean.capped]
        names = [value_in_words(self.parameter, point.value) for point in points]
        mean, low, high = np.array([point.mean.estimate() for point in points]).T
        is_scale = self.parameter.kind in NUMBERS and not self.parameter.choices
        lines = 0 if is_scale else max(label(name, 56 // len(names)).count("\n") for name in names)
        ax = canvas(None, (4.6, 3.2 + 0.14 * lines))
        places = np.arange(len(points), dtype=float)
        if is_scale and all(type(point.value) in (int, float) for point in points):
            places = np.array([point.value for point in points], float)
        # The band's far edge might squash the line, so it is shown only if the line gets there.
        near = target.low if self.today.tally.mean < target.low else target.high
        shown = [end for end in (*mean, *low, *high, near) if math.isfinite(end)]
        margin = 0.16 * (max(shown) - min(shown)) or 1.0
        bottom, top = min(shown) - margin, max(shown) + margin
        least, most = (0, 1) if metric.is_chance else (bottom, top)
        ax.axhspan(
            max(target.low, least), min(target.high, most), color=BAND, lw=4 * (target.low == target.high)
        )
        ax.errorbar(
            places, mean, errors(mean, low, high), fmt="o-" if is_scale else "o", color=GREY, ms=4, lw=1.4
        )
        for place, point in zip(places, points, strict=True):
            is_today = point.mean is self.today
            if is_today or point is (self.pick or self.furthest):
                colour = VERMILION if is_today else BLUE if self.pick else INK
                spot = place, point.mean.tally.mean
                ax.plot(*spot, "X" if is_today else "o", color=colour, mec="white", ms=11, zorder=5)
                ax.annotate(
                    "today: " * is_today + figure_of(point.mean, brief=True), spot, (0, 9),
                    textcoords="offset points", ha="center", color=colour, size=9, weight="bold", zorder=6,
                    bbox={"facecolor": "white", "alpha": 0.75, "lw": 0, "pad": 1},
                )  # fmt: skip
        is_crowded = is_scale and len(names) * max(map(len, names)) > 42
        turned: dict[str, Any] = (
            {"rotation": 35, "ha": "right", "rotation_mode": "anchor"} if is_crowded else {}
        )
        ticks = names if is_scale else [label(name, 56 // len(names)) for name in names]
        ax.set_xticks(places, ticks, size=9 if is_scale else 8, **turned)
        side = (0.14 if is_scale else 0.5 / max(1, len(points) - 1)) * np.ptp(places) or 1.0
        ax.set(xlim=(min(places) - side, max(places) + side), ylim=(bottom, top))
        ax.set_xlabel(label(self.parameter.label, 50))
        round_ticks(ax.yaxis, False, nbins=5)
        if metric.is_chance:
            ax.set_yticks(
                [tick for tick in ax.get_yticks() if max(0, bottom) <= round(tick, 12) <= min(1, top)]
            )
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
