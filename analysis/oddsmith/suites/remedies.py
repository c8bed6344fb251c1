"""Finds the stats that would mend a miss, by trying each, and writes the `tune` command for them."""

import math
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from oddsmith_sim.engine import BadInput, Scenario, join_path
from oddsmith_sim.rules import Metric
from oddsmith_sim.scenario import Auto, Parameter, edges_at, is_under, parameters_at, split_path

from ..execution.differences import tables_in, unread_entries, values_of
from ..execution.sampling import Sample, affordable, draw
from ..execution.values import NUMBERS, nudged, step_of, stepped, vary_options
from ..execution.workers import Workers
from ..io.loading import load
from ..stats.verdicts import Mean
from .commands import Commands, as_typed, repeated
from .judging import Verdict
from .reading import Target

MOST_TRIED = 250
MOST_PUT_BACK = 24
MOST_UNDONE = 8
FINALISTS = 8
MOST_NAMED = 3
STRIDES = 4
FAR_ENOUGH = 0.8


@dataclass(frozen=True, eq=False)
class Lever:
    """A parameter, and its values in one direction from today's, the nearest first."""

    parameter: Parameter
    values: tuple[Any, ...]
    preference: int = 0

    @property
    def option(self) -> str:
        values = [self.parameter.value, *self.values]
        values = sorted(values) if all(type(value) in (int, float) for value in values) else values
        if all(type(value) is int for value in values) and max(values) - min(values) < len(values):
            return f"{self.parameter.path}={min(values)}..{max(values)}"
        return f"{self.parameter.path}={','.join(map(as_typed, values))}"


@dataclass(frozen=True)
class Remedy:
    """What may move to mend a miss."""

    vary: list[str]
    """Each as `--vary` takes it. Empty if nothing moves the metric towards its band."""
    was: dict[str, Any]
    """The earlier value of each changed one that is to blame, by its path."""
    undo: tuple[dict[str, Any], Mean] | None
    """Earlier values that together meet the target, and the figure with them."""
    is_new: bool
    """Whether the earlier values are the baseline's, and not the game's."""


def remedy(verdict: Verdict, baseline: Mapping[str, Any], trials: int, seed: int, workers: Workers) -> Remedy:
    """A value that was changed for the worse comes first: since the `baseline`, or else from the game's."""
    target = verdict.target
    since = _changed(target, baseline)
    earlier = since or _changed(target, {} if target.vary else _as_it_came(target.scenario))
    blamed = list(_to_blame(verdict, earlier, trials, seed, workers))
    suspects = earlier if len(earlier) <= MOST_UNDONE else dict(blamed[:MOST_UNDONE])
    undo, was = _undo(target, suspects, trials, seed, workers), dict(blamed[:MOST_NAMED])
    vary = {
        path: _back(target.scenario, path, value).option
        for path, value in was.items()
        if (parameter := target.scenario.parameter(path)).kind in NUMBERS or parameter.choices
    }
    # What a target sets is its question, such as "a dozen shamblers", and so no part of the answer.
    if target.vary:
        others = list(target.vary)
    elif target.figure:
        others = _behind_the_figure(verdict)
    else:
        now, band = verdict.estimate.mean, (target.low, target.high)
        found = levers(target.scenario, verdict.mean.metric, now, band, [*target.set, *was], seed, workers)
        others = [each.option for each in found[: MOST_NAMED - len(vary)]]
    for option in others:  # `tune` takes each value once
        reached = _reached(target.scenario, vary_options(option))
        vary = {path: own for path, own in vary.items() if not _is_in(path, reached)}
    return Remedy([*vary.values(), *others], was | (undo[0] if undo else {}), undo, bool(since))


def goal_of(target: Target) -> str:
    """As `tune --target` takes it."""
    ends = (
        np.format_float_positional(end, trim="-") if math.isfinite(end) else ""
        for end in (target.low, target.high)
    )
    return f"{target.metric}={'..'.join(ends)}"


def tune_command(target: Target, vary: Iterable[str], commands: Commands) -> str:
    return commands.line("tune", target, "--target", goal_of(target), *repeated("--vary", vary))


def means_with(
    target: Target, settings: Iterable[Mapping[str, Any]], trials: int, seed: int, workers: Workers
) -> list[Mean | None]:
    """The target's metric with each setting, on its own dice. None for one that the game does not allow."""
    found: list[Sample | Mean | None] = []
    for setting in settings:
        found.append(None)
        with suppress(BadInput):
            changed = target.scenario.set(setting)
            figure = target.figure
            found[-1] = (
                figure.mean(changed) if figure else Sample(changed, target.metric, seed=seed, paired=True)
            )
    draw({each: trials for each in found if isinstance(each, Sample)}, workers)
    return [each.mean(target.metric) if isinstance(each, Sample) else each for each in found]


def gap(target: Target, mean: Mean) -> float:
    """How far it lies outside the band."""
    return math.inf if mean.capped else max(0.0, target.low - mean.tally.mean, mean.tally.mean - target.high)


def _as_it_came(scenario: Scenario) -> dict[str, Any]:
    """The values of the game's own scenario that is most like this one, as a folder began with it."""
    now, system = values_of(scenario), scenario.system
    own = [values_of(load({"system": system}))]
    for name in scenario.simulator.preset_files():
        with suppress(BadInput):
            own.append(values_of(load(f"{system}/{name}")))
    return min(own, key=lambda each: sum(each.get(path, ...) != now.get(path, ...) for path in each | now))


def _changed(target: Target, earlier: Mapping[str, Any]) -> dict[str, Any]:
    """The earlier value of each that differs. A monster that was not listed numbered 0; a power was off."""
    if not earlier:
        return {}
    scenario, fields, tables = target.scenario, target.scenario.fields(), tables_in(earlier)
    listed, pinned = values_of(scenario), _reached(scenario, target.set)
    gone: list[Parameter] = []
    for path in (path for path in earlier if path not in listed and not _is_in(path, pinned)):
        with suppress(BadInput):
            gone += filter(lambda each: each.one and each.value == 0, [scenario.parameter(path)])

    def was(each: Parameter) -> Any:
        *table, key = split_path(each.path)
        if each.path in earlier:
            return earlier[each.path]
        if each.one and each.low == 0 and table and join_path(table) in tables:
            return 0
        return False if (table[:-1], key) == (["powers"], "on") else each.value

    return {
        each.path: value
        for each in (*_free(scenario, target.set), *gone)
        if each.kind != "table" and (value := was(each)) != each.value
        if not isinstance(fields.get(each.path), Auto)  # it only follows from the rest
    }


def _undo(
    target: Target, earlier: dict[str, Any], trials: int, seed: int, workers: Workers
) -> tuple[dict[str, Any], Mean] | None:
    """All are put back, and then each is spared if the target is surely met without it."""

    def meeting(values: dict[str, Any]) -> tuple[dict[str, Any], Mean] | None:
        (mean,) = means_with(target, [values], trials, seed, workers) if values else [None]
        is_met = mean and mean.outcome(target.low, target.high, len(earlier)) == "pass"
        return (values, mean) if mean and is_met else None

    def part(path: str) -> str:
        """A roll table's rows fit only together."""
        return join_path(split_path(path)[:-1]) if target.scenario.parameter(path).kind == "rolls" else path

    found = meeting(earlier)
    for spared in dict.fromkeys(map(part, earlier)):
        found = found and (meeting({p: value for p, value in found[0].items() if part(p) != spared}) or found)
    return found


def _to_blame(
    verdict: Verdict, earlier: Mapping[str, Any], trials: int, seed: int, workers: Workers
) -> Iterator[tuple[str, Any]]:
    """Those whose earlier value surely takes the metric towards its band, the nearest to it first."""
    target, today = verdict.target, verdict.mean
    tried = list(earlier.items())[:MOST_PUT_BACK]
    means = means_with(target, (dict([each]) for each in tried), trials, seed, workers)
    towards = np.sign(verdict.edge - today.tally.mean)
    helping = {
        place: gap(target, mean)
        for place, mean in enumerate(means)
        if mean
        and towards
        == (np.sign(mean.tally.mean - today.tally.mean) if target.figure else (mean - today).lean(len(tried)))
    }
    return (tried[place] for place in sorted(helping, key=helping.__getitem__))


def _back(scenario: Scenario, path: str, was: Any) -> Lever:
    """A few values on the way to the earlier one, and a step past it."""
    parameter = scenario.parameter(path)
    if parameter.choices or not all(type(value) in (int, float) for value in (was, parameter.value)):
        return Lever(parameter, (was,))
    back = (was - parameter.value) / step_of(parameter)
    steps = {round(back * part / STRIDES) for part in range(1, STRIDES)} | {round(back + np.sign(back))}
    values = _allowed(scenario, parameter, sorted(steps - {0}, key=abs))
    return Lever(parameter, tuple(dict.fromkeys([was, *values])))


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
    trials = affordable(scenario, trials, len(tried) + 100)  # with the finalists' values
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
            order[lever] = not lands, not steady
    best: dict[str, Lever] = {}
    for lever in sorted(order, key=order.__getitem__):
        best.setdefault(lever.parameter.path, lever)
    return list(best.values())[:MOST_NAMED]


def _free(scenario: Scenario, fixed: Iterable[str]) -> list[Parameter]:
    """What a designer would change: not the players' tactics, nor where a unit stands."""
    pinned = _reached(scenario, fixed)
    return [
        each
        for each in scenario.parameters()
        if each.standing != "tactic" and not _is_in(each.path, pinned)
        if not is_under(split_path(each.path), scenario.place_paths)
    ]


def _candidates(scenario: Scenario, fixed: Iterable[str]) -> Iterator[Lever]:
    unread = unread_entries(scenario)
    numbers = [
        each
        for each in _free(scenario, fixed)
        if each.kind in NUMBERS and each.value is not None and tuple(split_path(each.path)[:2]) not in unread
    ]
    for parameter in sorted(numbers, key=_preference)[:MOST_TRIED]:
        size = 0 if isinstance(parameter.value, str) else abs(parameter.value) / step_of(parameter)
        for stride in (-max(1, round(size / 8)), max(1, round(size / 8))):
            if values := _allowed(scenario, parameter, range(stride, stride * (STRIDES + 1), stride)):
                yield Lever(parameter, values, _preference(parameter))


def _reached(scenario: Scenario, paths: Iterable[str]) -> list[list[str]]:
    found = []
    for path in paths:
        with suppress(BadInput):  # a setting may have renamed what it set
            found += [split_path(each.path) for each in parameters_at(scenario, path)]
    return found


def _is_in(path: str, tables: Iterable[list[str]]) -> bool:
    return any(split_path(path)[: len(keys)] == keys for keys in tables)


def _preference(parameter: Parameter) -> int:
    """Stat lines and the size of the whole setup come first; then its parts, other rules, and our guesses."""
    keys = split_path(parameter.path)
    if parameter.standing == "rule":
        return 0 if len(keys) > 2 and not any(key.isdigit() for key in keys) else 2
    return int(len(keys) > 2) if parameter.standing == "setup" else 3


def _allowed(scenario: Scenario, parameter: Parameter, steps: Iterable[int]) -> tuple[Any, ...]:
    """Its values so many steps away, as far as the game allows them."""
    values = []
    for step in steps:
        try:
            nudged(scenario, parameter.path, step)
        except BadInput:
            break
        values.append(stepped(parameter, step))
    return tuple(values)
