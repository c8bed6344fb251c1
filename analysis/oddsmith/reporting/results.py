"""The shape of results.json, which a later report reads as its baseline."""

import json
import math
from typing import Annotated, Any

import numpy as np
from pydantic import AfterValidator, BaseModel, BeforeValidator, Field

from oddsmith_sim.rules import Metric

from ..execution.differences import orders
from ..stats.intervals import LEVEL, Estimate, Tally
from ..stats.pairing import Groups
from ..stats.timeouts import Timeouts
from ..stats.verdicts import Mean

FORMAT = 1
KEPT_GROUPS = 64


def _shortened(number: float) -> float:
    """The last digits of an interval differ between machines' maths libraries."""
    return float(f"{number:.9g}")


Number = Annotated[float, Field(allow_inf_nan=False), AfterValidator(_shortened)]
End = Annotated[Number | None, BeforeValidator(lambda end: None if end in (math.inf, -math.inf) else end)]
"""JSON has no infinity, so an open end is null."""


def _closed(low: float | None, high: float | None) -> tuple[float, float]:
    return -math.inf if low is None else low, math.inf if high is None else high


class Figure(BaseModel):
    label: str
    words: str = Field("", exclude=True)
    """What a page calls it, where the label has paths."""
    is_chance: bool = False
    signed: bool = False
    """It is itself a difference."""
    mean: Number
    low: End
    high: End
    level: Number = Field(LEVEL, ge=0.5, lt=1)
    """Of its interval. The targets of 0.1.0 had a higher one."""

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.mean, *_closed(self.low, self.high))


def groups_of(mean: Mean) -> str:
    """What pairs a mean with a later report's: the trials, how many of them the cap may have changed, the
    smallest and largest value, and the sums of some groups of trials. It is one text, to be one line."""
    tally = mean.tally
    if not tally.groups:  # it is exact
        return ""
    numbers = [tally.smallest, tally.largest, *tally.groups.merged(KEPT_GROUPS).sums]
    counts = f"{tally.count} {round(mean.unfinished * tally.count)}"
    return " ".join([counts, *(f"{number:.12g}" for number in numbers)])


def _readable(groups: str) -> str:
    numbers = np.array(groups.split(), float)
    if groups and not (len(numbers) == 4 + KEPT_GROUPS and np.isfinite(numbers).all() and numbers[0] >= 1):
        raise ValueError("some of its numbers are missing")
    return groups


class MetricResult(Figure):
    """The mean of one metric in one scenario."""

    groups: Annotated[str, AfterValidator(_readable)] = ""

    @property
    def paired(self) -> Mean:
        trials, timed_out, smallest, largest, *sums = map(float, self.groups.split())
        groups = Groups(np.array(sums), int(trials))
        tally = Tally(groups.count, sum(sums), math.nan, smallest, largest, groups)
        metric = (
            Metric("", self.label, "bool", least=0, most=1)
            if self.is_chance
            else Metric("", self.label, "float")
        )
        return Mean(metric, tally, Timeouts(groups.count, int(timed_out)))


class Dependence(BaseModel):
    """A reading under which a verdict or a finding surely does not hold."""

    set: dict[str, Any]
    words: str


class TargetResult(MetricResult):
    name: str
    verdict: str
    system: str
    scenario: str
    """Its name in `scenarios`."""
    metric: str
    band_low: End
    band_high: End
    trials: int
    message: str
    why: str = ""
    change: str = ""
    mend: str
    rests_on: list[Dependence] = []

    @property
    def band(self) -> tuple[float, float]:
        return _closed(self.band_low, self.band_high)


class GameResult(BaseModel):
    rules_version: int
    parameters: dict[str, Any]
    """Those of the scenario that stands for the game."""


class ScenarioResult(BaseModel):
    name: str
    system: str
    trials: int
    metrics: dict[str, MetricResult]
    parameters: dict[str, Any]
    """Those that differ from its game's."""
    without: list[str]
    """Its game's paths that it lacks."""
    orders: dict[str, list[str]] | None = None
    """The names in each table that has others than its game's, or has them in another order."""


class SectionResult(BaseModel):
    title: str
    kind: str
    system: str
    question: str
    """Its command, without the trials and the seed."""
    command: str
    findings: list[str]
    figures: list[Figure]
    rests_on: list[Dependence] = []


class Results(BaseModel):
    format: int
    title: str
    seed: int
    summary: str
    targets: list[TargetResult]
    games: dict[str, GameResult]
    scenarios: list[ScenarioResult]
    sections: list[SectionResult]

    def parameters(self) -> dict[str, dict[str, Any]]:
        """Each scenario's in full, by its name."""
        whole = {}
        for scenario in self.scenarios:
            game = self.games[scenario.system].parameters if scenario.system in self.games else {}
            lacking = set(scenario.without)
            whole[scenario.name] = {p: v for p, v in game.items() if p not in lacking} | scenario.parameters
        return whole

    def orders(self) -> dict[str, dict[str, list[str]]]:
        """Likewise, the order of the names in each table."""
        games = {system: orders(game.parameters) for system, game in self.games.items()}
        return {
            each.name: {} if each.orders is None else games.get(each.system, {}) | each.orders
            for each in self.scenarios
        }


def as_text(data: Any, depth: int = 0) -> str:
    """JSON with a line for each figure, so that a committed baseline is short and its diffs read well."""
    items = data.values() if isinstance(data, dict) else data if isinstance(data, list) else ()
    if not any(isinstance(item, dict | list) for item in items) and (depth > 3 or len(items) < 8):
        return json.dumps(data, ensure_ascii=False, allow_nan=False)
    keys = (
        [f"{json.dumps(key, ensure_ascii=False)}: " for key in data]
        if isinstance(data, dict)
        else [""] * len(items)
    )
    lines = (
        " " * (depth + 1) + key + as_text(item, depth + 1) for key, item in zip(keys, items, strict=True)
    )
    opening, closing = "{}" if isinstance(data, dict) else "[]"
    return f"{opening}\n" + ",\n".join(lines) + f"\n{' ' * depth}{closing}"
