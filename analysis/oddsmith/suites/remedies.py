"""Finds the stats that would mend a miss, by trying each, and writes the `tune` command for them."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from oddsmith_sim.engine import BadInput, Scenario
from oddsmith_sim.engine.parameters import Parameter, parameters_at
from oddsmith_sim.engine.paths import split_path

from ..loading import load
from ..measures import headline
from ..sampling import Sample, draw
from ..values import NUMBERS, step_of, stepped
from ..workers import Workers
from .commands import Commands, as_typed, repeated
from .verdicts import Verdict

MOST_TRIED = 250
FINALISTS = 8
MOST_NAMED = 3
STRIDES = 4
CERTAINTY = 0.999


@dataclass(frozen=True)
class Lever:
    """A parameter, and its values in one direction from today's, the nearest first."""

    parameter: Parameter
    values: tuple[Any, ...]
    preference: int

    @property
    def option(self) -> str:
        values = [self.parameter.value, *self.values]
        if all(type(value) is int for value in values) and max(values) - min(values) < len(values):
            return f"{self.parameter.path}={min(values)}..{max(values)}"
        return f"{self.parameter.path}={','.join(map(as_typed, values))}"


def tune_command(verdict: Verdict, commands: Commands, workers: Workers) -> str:
    """Empty if no number of the scenario moves the metric towards its band."""
    target = verdict.target
    vary = target.vary or [lever.option for lever in levers(verdict, commands.seed, workers)]
    if not vary:
        return ""
    metric = headline(target.scenario, target.metric)
    far = 1000 * (1 + abs(verdict.estimate.mean) + abs(verdict.edge))
    low = target.low if math.isfinite(target.low) else -far if metric.least is None else metric.least
    high = target.high if math.isfinite(target.high) else far if metric.most is None else metric.most
    band = "..".join(np.format_float_positional(float(end), trim="-") for end in sorted((low, high)))
    return commands.line("tune", target, "--target", f"{target.metric}={band}", *repeated("--vary", vary))


def levers(verdict: Verdict, seed: int, workers: Workers) -> list[Lever]:
    """The few that do most to bring a missed metric to its band, each beyond doubt."""
    target, gap = verdict.target, verdict.edge - verdict.estimate.mean
    rarest = max(min(chance, 1 - chance) for chance in (verdict.estimate.mean, verdict.edge))
    trials = int(min(4000, max(200, 10 / max(rarest, 1e-9)))) if verdict.is_chance else 200

    def play(settings: Sequence[tuple[Lever, Any]], count: int, paired: bool) -> list[Sample]:
        base = target.scenario if paired else None
        variants = (target.scenario.set({lever.parameter.path: value}) for lever, value in settings)
        samples = [Sample(variant, target.metric, seed=seed, against=base) for variant in variants]
        draw(dict.fromkeys(samples, count), workers)
        return samples

    tried = [lever for lever in _candidates(verdict) if _keeps_the_metric(verdict, lever)]
    today = Sample(target.scenario, target.metric, seed=seed)
    draw({today: trials}, workers)
    start = today.tallies[target.metric].mean
    far = play([(lever, lever.values[-1]) for lever in tried], trials, paired=False)
    reach = [(sample.tallies[target.metric].mean - start) / gap for sample in far]
    hopeful = sorted((-min(r, 0.8), tried[i].preference, -r, i) for i, r in enumerate(reach) if r > 0)

    ranked = []
    for *_, place in hopeful[:FINALISTS]:
        lever = tried[place]
        walk = play([(lever, value) for value in lever.values], 5 * trials, paired=True)
        moves = [sample.difference(target.metric, CERTAINTY) for sample in walk]
        if any(move.low * gap > 0 and move.high * gap > 0 for move in moves):
            means = [sample.tallies[target.metric].mean for sample in walk]
            lands = any(target.low <= mean <= target.high for mean in means)
            ranked.append((lever.preference > 0, not lands, len(ranked), lever))
    best = {lever.parameter.path: lever for *_, lever in sorted(ranked, reverse=True)}
    return [lever for *_, lever in sorted(ranked) if best[lever.parameter.path] is lever][:MOST_NAMED]


def _keeps_the_metric(verdict: Verdict, lever: Lever) -> bool:
    """Whether the column outlives the change: one of a single unit goes with its unit."""
    try:
        headline(verdict.target.scenario.set({lever.parameter.path: lever.values[-1]}), verdict.target.metric)
    except BadInput:
        return False
    return True


def _candidates(verdict: Verdict) -> Iterator[Lever]:
    scenario = verdict.target.scenario
    # What a target sets is its question, such as "a dozen shamblers", and so not part of the answer.
    pinned = [split_path(found.path) for path in verdict.target.set for found in _at(scenario, path)]
    printed = {
        parameter.path: parameter.value for parameter in load({"system": scenario.system}).parameters()
    }
    numbers = [
        (_preference(parameter, printed.get(parameter.path, parameter.value)), place, parameter)
        for place, parameter in enumerate(scenario.parameters())
        if parameter.kind in NUMBERS and parameter.value is not None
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
        return 0 if parameter.value != printed else 1 if len(split_path(parameter.path)) > 2 else 3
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
            value = stepped(parameter, sign * step)
            scenario.set({parameter.path: value})
        except BadInput:
            break
        values.append(value)
    return tuple(values)
