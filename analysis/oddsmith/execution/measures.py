"""What a user can ask the mean of: a column, a formula on columns and events, or a condition's chance."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from oddsmith_sim.engine import BadInput, Scenario, find, metrics_of
from oddsmith_sim.names import match
from oddsmith_sim.rules import Columns, Metric

from .counts import EventCount, parse_with_counts
from .expressions import Expression
from .phrases import phrase_of


@dataclass(frozen=True)
class Measure:
    metric: Metric
    formula: Expression | None = None
    counts: tuple[EventCount, ...] = ()
    """The columns of its formula that are no columns of the game's."""

    def values(self, columns: Columns) -> NDArray[Any]:
        found: NDArray[Any] = self.formula.values(columns) if self.formula else columns[self.metric.name]
        return found


def measures_of(
    scenario: Scenario, asked: str | Sequence[str] | None = None, *, detail: bool = False
) -> dict[str, Measure]:
    """The measures asked for, by name. By default, every numeric or true/false column."""
    metrics = metrics_of(scenario)
    if asked is None:
        return {n: Measure(m) for n, m in metrics.items() if m.kind != "text" and (detail or not m.detail)}
    found = {}
    for text in [asked] if isinstance(asked, str) else asked:
        name = text
        if match(text, metrics) is None and not text.isidentifier():
            formula, counts = parse_with_counts(text, metrics, scenario)
            if counts or not (name := formula.column):
                known = metrics | {each.metric.name: each.metric for each in counts}
                found[text] = Measure(_metric_of(text, formula, known), formula, counts)
                continue
        metric = metrics[find(name, metrics, "metric")]
        if metric.kind == "text":
            example = f"{metric.name}={metric.choices[0]}"
            raise BadInput(f"{metric.name} is a name, and has no mean. Ask for a chance, such as {example}.")
        found[metric.name] = Measure(metric)
    return found


def _metric_of(name: str, formula: Expression, metrics: Mapping[str, Metric]) -> Metric:
    read = [metrics[column] for column in formula.columns]
    marks = any(each.detail for each in read), _allows_for_timeouts(formula, metrics)
    if formula.kind == "bool":
        return Metric(name, phrase_of(formula), "bool", (), *marks, 0, 1)
    stated = {
        each.name: (
            -math.inf if each.least is None else each.least,
            math.inf if each.most is None else each.most,
        )
        for each in read
    }
    least, most = (float(end) if math.isfinite(end) else None for end in formula.bounds(stated))
    cut_by = next((each.cut_by for each in read if each.cut_by not in ("", *formula.columns)), "")
    # Never "int", which with no bound is taken for a count that stays above 0.
    return Metric(name, phrase_of(formula), "float", (), *marks, least, most, cut_by=cut_by)


def _allows_for_timeouts(formula: Expression, metrics: Mapping[str, Metric]) -> bool:
    """Whether it has said what they count as. `wipe or timeout` has; `wipe or not timeout` has not."""
    caps = {name: metric for name, metric in metrics.items() if metric.timeout}
    if not (named := caps.keys() & formula.columns):
        return False
    if len(named) == len(formula.columns) or _is_a_list_of_demands(formula):
        return True
    hit = (
        {name: (1 if cap.kind != "float" else math.ulp(0), max(1, cap.most or math.inf))}
        for name, cap in caps.items()
    )
    return all(low == high for low, high in map(formula.bounds, hit))


def _is_a_list_of_demands(formula: Expression) -> bool:
    """As `timeout and shots > 50`, which asks about the trials that timed out, as they stand."""
    if formula.operation == "and":
        return all(map(_is_a_list_of_demands, formula.parts))
    return formula.is_plain or bool((formula.parts[0] if formula.operation == "not" else formula).column)


def headline(scenario: Scenario, asked: str | None = None) -> Metric:
    """The metric asked for, or else the one that the game puts first."""
    if not isinstance(asked, str | None):
        raise BadInput(f"give one metric here, as a text, not {asked!r:.60}.")
    name = asked or scenario.simulator.headline_of(scenario)
    return next(iter(measures_of(scenario, name).values())).metric


def noun_of(scenario: Scenario) -> str:
    """What its trials are, in the plural."""
    return scenario.simulator.noun_of(scenario)
