"""What a tuning aims at: a band for a metric, in a scenario."""

import math
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from oddsmith_sim.engine import BadInput, Scenario
from oddsmith_sim.rules import Metric

from ...errors import located
from ...execution.exact_figures import ExactFigure, target_on
from ...io.loading import ScenarioLike, load
from ...suites.reading import Suite
from ..saving import Encounter

Band: TypeAlias = str | Sequence[float | None]
Targets: TypeAlias = "str | Mapping[str, Band] | Sequence[str | tuple[ScenarioLike, str]]"

FORM = 'Write METRIC=LOW..HIGH, as in "wipe=0.1..0.2" or "wipe=10%..20%"'


@dataclass(frozen=True, eq=False)
class Goal:
    name: str
    encounter: Encounter
    metric: Metric
    low: float
    high: float
    figure: ExactFigure | None = None
    """Where the metric is worked out, and not played."""
    seek: int = 0
    """1 for the most of it, and -1 for the least. Its band is then open at both ends."""
    case: Mapping[str, Any] = field(default_factory=dict)
    """What is set on top of each setting."""
    where: str = ""
    """Its scenario and case, if there are others, as a sentence has them."""

    def under(self, case: Mapping[str, Any], words: str) -> "Goal":
        where = f"{self.where} {words}".strip()
        return replace(self, name=f"{words}: {self.name}", case={**self.case, **case}, where=where)

    @property
    def place(self) -> tuple[Encounter, str]:
        """Goals that have the same are played together."""
        return self.encounter, repr(self.case)

    def __post_init__(self) -> None:
        if self.low > self.high:
            raise BadInput("the band is reversed. Put the lower end first.")
        if self.low == self.high and not self.figure:
            raise BadInput("the band has no width, so no interval can lie inside it. Widen it a little.")
        if math.isinf(self.low) and math.isinf(self.high) and not self.seek:
            raise BadInput("both ends are open. Give a number for at least one.")
        if self.is_chance and any(math.isfinite(end) and not 0 <= end <= 1 for end in (self.low, self.high)):
            raise BadInput(f"{self.metric.name} is a chance, from 0 to 1. Write 15% as 0.15 or 15%.")

    @property
    def is_chance(self) -> bool:
        return self.metric.is_chance

    @property
    def width(self) -> float:
        """The scale of its misses. An open end counts as lying at 0, or at a sure thing."""
        if math.isfinite(self.high - self.low):
            return self.high - self.low or (0.01 if self.is_chance else 1.0)
        edge = self.low if math.isfinite(self.low) else self.high
        return (1 - edge if self.is_chance and edge == self.low else abs(edge)) or 1.0

    def miss(self, mean: float) -> float:
        """How far a mean lies outside the band, in widths of the band."""
        return max(0.0, self.low - mean, mean - self.high) / self.width


def goals_in(suite: Suite, known_misses: bool) -> list[Goal]:
    encounters: dict[str, Encounter] = {}
    goals = []
    for target in suite.targets:
        if known_misses or not target.known_miss:
            new = Encounter(target.scenario, target.source, suite.file.parent, target.set)
            encounter = encounters.setdefault(repr((target.source, target.set)), new)
            with located(f"{suite.file}: target '{target.name}'"):
                metric, figure = target_on(target.scenario, target.metric)
                band, where = (target.low, target.high), f"in {target.label}"
                goals.append(Goal(target.name, encounter, metric, *band, figure, where=where))
    if not goals:
        raise BadInput(f"{suite.file}: every target is a known miss. Add --known-misses to tune for them.")
    return goals


def read_goals(main: Encounter, targets: Targets) -> list[Goal]:
    """Targets on `main`, or on the scenario that comes before a colon, or first in a pair."""
    others: dict[str, Encounter] = {}
    goals: dict[str, Goal] = {}
    for place, (scenario, asked, band) in enumerate(_parts(targets), 1):
        with located(f"target '{asked[:100]}'"):
            if scenario is None and ":" in asked and not _has(main.scenario, asked):
                scenario, _, asked = (part.strip() for part in asked.rpartition(":"))
            if scenario is None or (isinstance(scenario, str) and scenario == main.source):
                encounter, prefix = main, ""
            else:
                source = os.fspath(scenario) if isinstance(scenario, str | os.PathLike) else None
                title = source or f"scenario {place}"
                if title not in others:
                    others[title] = Encounter(load(scenario), source)
                encounter, prefix = others[title], f"{title}: "
            metric, figure = target_on(encounter.scenario, asked)
            is_one = figure and isinstance(band, str | int | float) and ".." not in str(band)
            ends, where = _ends(f"{band}..{band}" if is_one else band), prefix and f"in {prefix[:-2]}"
            goal = Goal(prefix + metric.name, encounter, metric, *ends, figure, where=where)
            if goals.setdefault(goal.name, goal) is not goal:
                raise BadInput("it is given twice. Keep one band.")
    return list(goals.values())


def sought(encounter: Encounter, most: str | None, least: str | None) -> list[Goal]:
    if most is not None and least is not None:
        raise BadInput("seek the --most of one metric or the --least, not both. Give the other a --target.")
    if (asked := least if most is None else most) is None:
        return []
    end, seek = ("least", -1) if most is None else ("most", 1)
    with located(f"--{end}"):
        metric, figure = target_on(encounter.scenario, asked)
    return [Goal(f"the {end}: {metric.name}", encounter, metric, -math.inf, math.inf, figure, seek)]


def _parts(targets: Targets) -> Iterator[tuple[Any, str, Band]]:
    if isinstance(targets, Mapping):
        yield from ((None, str(asked).strip(), band) for asked, band in targets.items())
        return
    for target in [targets] if isinstance(targets, str) else targets:
        scenario, text = target if isinstance(target, tuple) and len(target) == 2 else (None, target)
        asked, _, band = text.rpartition("=") if isinstance(text, str) else ("", "", "")
        if not asked.strip() or asked.rstrip().endswith(("<", ">", "!")):
            raise BadInput(f"cannot read the target {text!r:.100}. {FORM}.")
        yield scenario, asked.strip(), band


def _has(scenario: Scenario, metric: str) -> bool:
    try:
        target_on(scenario, metric)
    except BadInput:
        return False
    return True


def _ends(band: Band) -> tuple[float, float]:
    """An end that is left out is open. In `10..20%`, both are per cents."""
    try:
        ends: list[Any] = list(band.replace("−", "-").split("..") if isinstance(band, str) else band)
        if isinstance(band, str) and "%" in band:
            ends = [end.strip() and end.strip().removesuffix("%").strip() + "e-2" for end in ends]
        low, high = (
            far if end is None or not str(end).strip() else float(end)
            for end, far in zip(ends, (-math.inf, math.inf), strict=True)
        )
    except (TypeError, ValueError, OverflowError):
        low = high = math.nan
    if math.isnan(low) or math.isnan(high) or "..." in str(band) or _mixes_per_cents(band):
        raise BadInput(f"cannot read the band {band!r:.60}. {FORM}.")
    return low, high


def _mixes_per_cents(band: Band) -> bool:
    """As in `0.1..20%`, which may begin at 0.1% or at 10%."""
    ends = band.replace("−", "-").split("..") if isinstance(band, str) and "%" in band else []
    return any(0 < float(end) < 1 for end in ends if end.strip() and "%" not in end)
