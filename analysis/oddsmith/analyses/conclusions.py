"""What an answer asserts, in a form that can be tried again under other readings."""

import math
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Literal

from oddsmith_sim.engine import Scenario
from oddsmith_sim.rules import Metric

from ..execution.exact_figures import ExactFigure
from ..stats.intervals import Estimate
from ..stats.verdicts import Change, Mean

NEXT_TO_NOTHING = 0.1
"""A change that shrinks to this share of itself is gone."""
FAR_CHANCE, FAR_SHARE = 0.1, 0.25
"""A quoted figure is another once a chance has moved so far, or a count by this share of itself."""

Ends = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Conclusion:
    """That a metric's mean in one scenario, or its change from the first to the second, lies in a band."""

    kind: Literal["moves", "no verdict", "lies", "is near"]
    scenarios: tuple[Scenario, ...]
    found: Mean | Change
    """Under the scenarios' own readings."""
    band: Ends
    """It holds where the figure surely lies within this."""
    leeway: Ends
    """It fails where the figure surely lies outside this."""
    asked: Collection[str] = ()
    """The paths that are part of the question, and so no other reading of it."""
    name: str = ""
    """Which of several it is."""
    figure: ExactFigure | None = None
    """Where its metric is worked out, and not played."""

    @classmethod
    def of_change(cls, before: Scenario, after: Scenario, change: Change, lean: int) -> "Conclusion":
        """That it rises, with a `lean` of 1; falls, with -1; or with 0, does nothing that can be told."""
        if not lean:
            _, low, high = change.sure(1)
            return cls("no verdict", (before, after), change, (0, 0), (min(low, 0), max(high, 0)))

        def beyond(edge: float) -> Ends:
            return (edge, math.inf) if lean > 0 else (-math.inf, -edge)

        least = NEXT_TO_NOTHING * abs(change.estimate().mean)
        return cls("moves", (before, after), change, beyond(math.ulp(0)), beyond(least))

    @classmethod
    def of_band(cls, scenario: Scenario, mean: Mean, low: float, high: float) -> "Conclusion":
        """That it lies in the band; or, of a miss, on this side of it."""
        value = mean.tally.mean
        if value < low:
            low, high = -math.inf, math.nextafter(low, -math.inf)
        elif value > high:
            low, high = math.nextafter(high, math.inf), math.inf
        return cls("lies", (scenario,), mean, (low, high), (low, high))

    @classmethod
    def of_figure(cls, scenario: Scenario, mean: Mean) -> "Conclusion":
        """That it is about what was quoted. A count near 0 is judged by how it varies from trial to trial."""
        value, (_, low, high) = mean.tally.mean, mean.sure(1)
        size = max(abs(value), math.sqrt(mean.tally.variance))
        far = FAR_CHANCE if mean.metric.is_chance else FAR_SHARE * size
        return cls("is near", (scenario,), mean, (value - far, value + far), (low - far, high + far))

    def about(
        self, name: str = "", asked: Collection[str] = (), figure: ExactFigure | None = None
    ) -> "Conclusion":
        return replace(self, name=name, asked=tuple(asked), figure=figure)

    @property
    def means(self) -> tuple[Mean, ...]:
        """In each scenario."""
        return (self.found.before, self.found.after) if isinstance(self.found, Change) else (self.found,)

    @property
    def metric(self) -> Metric:
        return self.means[-1].metric

    @property
    def is_change(self) -> bool:
        return isinstance(self.found, Change)

    def holds_for(self, sure: Estimate) -> bool | None:
        if self.band[0] <= sure.low and sure.high <= self.band[1]:
            return True
        return False if sure.high < self.leeway[0] or sure.low > self.leeway[1] else None

    def miss(self, value: float) -> float:
        """How far a figure lies beyond the leeway."""
        return max(0.0, self.leeway[0] - value, value - self.leeway[1])
