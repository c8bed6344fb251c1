"""Finds the stats that would mend a miss, by trying each, and writes the `tune` command for them."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from oddsmith_sim.engine import BadInput, Scenario, join_path
from oddsmith_sim.rules import Metric
from oddsmith_sim.scenario import Parameter, edges_at, parameters_at, split_path

from ..execution.sampling import Sample, draw
from ..execution.values import NUMBERS, nudged, step_of, stepped
from ..execution.workers import Workers
from ..io.loading import load
from .commands import Commands, as_typed, repeated
from .judging import Verdict

MOST_TRIED = 250
FINALISTS = 8
MOST_NAMED = 3
STRIDES = 4
FAR_ENOUGH = 0.8


@dataclass(frozen=True, eq=False)
class Lever:
    """A parameter, and its values in one direction from today's, the nearest first."""

    parameter: Parameter
    values: tuple[Any, ...]
    preference: int

    @property
    def option(self) -> str:
        values = [self.parameter.value, *self.values]
        values = values if any(isinstance(value, str) for value in values) else sorted(values)
        if all(type(value) is int for value in values) and max(values) - min(values) < len(values):
            return f"{self.parameter.path}={min(values)}..{max(values)}"
        return f"{self.parameter.path}={','.join(map(as_typed, values))}"


def tune_command(verdict: Verdict, commands: Commands, workers: Workers) -> str:
    """Empty if no number of the scenario moves the metric towards its band."""
    target, now = verdict.target, verdict.estimate.mean
    metric = verdict.mean.metric
    # What a target sets is its question, such as "a dozen shamblers", and so no part of the answer.
    if target.vary or target.figure:
        vary = list(target.vary or _behind_the_figure(verdict))
    else:
        band = target.low, target.high
        vary = [
            each.option
            for each in levers(target.scenario, metric, now, band, target.set, commands.seed, workers)
        ]
    if not vary:
        return ""
    ends = (
        np.format_float_positional(end, trim="-") if math.isfinite(end) else ""
        for end in (target.low, target.high)
    )
    return commands.line(
        "tune", target, "--target", f"{target.metric}={'..'.join(ends)}", *repeated("--vary", vary)
    )


def _behind_the_figure(verdict: Verdict) -> list[str]:
    """The first roll table, or else the first number, that can take an exact figure towards its band."""
    target, scenario, now = verdict.target, verdict.target.scenario, verdict.estimate.mean
    rows = (split_path(each.path) for each in scenario.parameters() if each.kind == "rolls")
    tables = dict.fromkeys(join_path(keys[:-1]) for keys in rows if keys[1:])

    def helps(path: str, values: Iterable[Any]) -> bool:
        for value in values:
            with suppress(BadInput):
                if (
                    target.figure
                    and (target.figure.mean(scenario.set({path: value})).tally.mean - now)
                    * (verdict.edge - now)
                    > 0
                ):
                    return True
        return False

    def options() -> Iterator[str]:
        for table in tables:
            edges = {path: scenario.get(path) for path in edges_at(scenario, table)}
            if any(helps(path, (at - 1, at + 1)) for path, at in edges.items()):
                yield table
        for lever in _candidates(scenario, target.set):
            if helps(lever.parameter.path, lever.values[-1:]):
                yield lever.option

    return list(islice(options(), 1))


def levers(
    scenario: Scenario,
    metric: Metric,
    now: float,
    band: tuple[float, float],
    fixed: Iterable[str],
    seed: int,
    workers: Workers,
) -> list[Lever]:
    """The few that do most to bring a metric from `now` into a band, each beyond doubt.

    Every number outside the `fixed` paths is tried briefly at its far ends, and the best value by value.
    """
    name, edge = metric.name, min(max(now, band[0]), band[1])
    rarest = max(min(chance, 1 - chance) for chance in (now, edge))
    trials = int(min(4000, max(200, 10 / max(rarest, 1e-9)))) if metric.is_chance else 200
    tried: dict[Sample, Lever] = {}
    for lever in _candidates(scenario, fixed):
        with suppress(BadInput):  # the column of a single unit goes with its unit
            tried[Sample(scenario.set({lever.parameter.path: lever.values[-1]}), name, seed=seed)] = lever
    today = Sample(scenario, name, seed=seed)
    draw(dict.fromkeys([today, *tried], trials), workers)
    reach = {
        lever: (sample.tallies[name].mean - today.tallies[name].mean) / (edge - now)
        for sample, lever in tried.items()
    }
    hopeful = sorted(
        (lever for lever in reach if reach[lever] > 0),
        key=lambda lever: (-min(reach[lever], FAR_ENOUGH), lever.preference, -reach[lever]),
    )
    order: dict[Lever, tuple[bool, ...]] = {}
    for lever in hopeful[:FINALISTS]:
        variants = (scenario.set({lever.parameter.path: value}) for value in lever.values)
        walk = [Sample(variant, name, seed=seed, against=scenario) for variant in variants]
        draw(dict.fromkeys(walk, 5 * trials), workers)
        if any(sample.change(name).lean(FINALISTS * len(walk)) == np.sign(edge - now) for sample in walk):
            means = [sample.tallies[name].mean for sample in walk if not sample.mean(name).capped]
            lands = any(band[0] <= mean <= band[1] for mean in means)
            steady = means == sorted(means, reverse=edge < now)
            order[lever] = lever.preference > 0, not lands, not steady
    best: dict[str, Lever] = {}
    for lever in sorted(order, key=order.__getitem__):
        best.setdefault(lever.parameter.path, lever)
    return list(best.values())[:MOST_NAMED]


def _candidates(scenario: Scenario, fixed: Iterable[str]) -> Iterator[Lever]:
    pinned = [split_path(found.path) for path in fixed for found in _at(scenario, path)]
    printed = {
        parameter.path: parameter.value for parameter in load({"system": scenario.system}).parameters()
    }
    numbers = [
        (_preference(parameter, printed.get(parameter.path, parameter.value)), place, parameter)
        for place, parameter in enumerate(scenario.parameters())
        if parameter.kind in NUMBERS and parameter.value is not None and parameter.standing != "tactic"
        if not any(split_path(parameter.path)[: len(keys)] == keys for keys in pinned)
    ]
    for preference, _, parameter in sorted(numbers)[:MOST_TRIED]:
        for sign in (-1, 1):
            if values := _walk(scenario, parameter, sign, printed.get(parameter.path)):
                yield Lever(parameter, values, preference)


def _at(scenario: Scenario, path: str) -> list[Parameter]:
    with suppress(BadInput):  # a setting may have renamed what it set
        return parameters_at(scenario, path)
    return []


def _preference(parameter: Parameter, printed: Any) -> int:
    """A rule that the designer changed comes first; then stat lines, forces, other rules, our guesses."""
    if parameter.standing == "rule":
        keys = split_path(parameter.path)
        is_stat = len(keys) > 2 and not any(key.isdigit() for key in keys)
        return 0 if parameter.value != printed else 1 if is_stat else 3
    return 2 if parameter.standing == "setup" else 4


def _walk(scenario: Scenario, parameter: Parameter, sign: int, printed: Any) -> tuple[Any, ...]:
    """A few valid values in one direction; and as far as the game's own value, if that lies there."""
    size = 0 if isinstance(parameter.value, str) else abs(parameter.value) / step_of(parameter)
    stride = max(1, round(size / 8))
    steps = {stride * count for count in range(1, STRIDES + 1)}
    if parameter.standing == "rule" and not isinstance(printed, str | None) and size:
        back = round(sign * (printed - parameter.value) / step_of(parameter))
        steps |= {step for step in (back - 1, back, back + 1) if step > 0 and back > 0}
    values = []
    for step in sorted(steps):
        try:
            nudged(scenario, parameter.path, sign * step)
        except BadInput:
            break
        values.append(stepped(parameter, sign * step))
    return tuple(values)
