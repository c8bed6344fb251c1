"""The smallest changes that can be made to a scenario's values, one value at a time."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from oddsmith_sim.engine import BadInput, Misfit, Scenario
from oddsmith_sim.scenario import Parameter, is_under, parameters_at, split_path

from ...execution.values import NUMBERS, is_sensible, stepped

MAX_PARAMETERS = 10_000


class Nudge(NamedTuple):
    parameter: Parameter
    step: str
    """"up", "down", or "other" for another choice."""
    to: Any
    scenario: Scenario


def candidates(
    scenario: Scenario,
    among: Sequence[Parameter],
    only: str | Sequence[str] | None,
    wanted: Callable[[Parameter], bool],
) -> list[Parameter]:
    """The `wanted` parameters at or under the paths `only`. Each item of a list of numbers is one."""
    found = {each.path: each for whole in among for each in _items(scenario, whole)}
    if only:
        paths = [only] if isinstance(only, str) else only
        roots = {root.path: root for path in paths for root in parameters_at(scenario, path)}
        prefixes = tuple(f"{path}." for path in roots)
        found = {path: each for path, each in found.items() if path.startswith(prefixes)}
        found |= {
            path: root for path, root in roots.items() if root.instead or root.kind not in ("table", "list")
        }
    else:
        found = {
            path: each
            for path, each in found.items()
            if each.standing != "tactic" and not is_under(split_path(path), scenario.place_paths)
        }
    chosen = [each for each in found.values() if wanted(each)]
    if len(chosen) > MAX_PARAMETERS:
        raise BadInput(
            f"there are {len(chosen):,} values to try, and the limit is {MAX_PARAMETERS:,}. "
            "Name the part that you mean with --only PATH."
        )
    return chosen


def _items(scenario: Scenario, parameter: Parameter) -> Iterator[Parameter]:
    if parameter.kind == "list" and parameter.value:
        for item in parameters_at(scenario, f"{parameter.path}.*"):
            yield from _items(scenario, item)
    else:
        yield parameter


def alternatives(scenario: Scenario, parameter: Parameter) -> list[Nudge]:
    """A step each way for a number, or each other choice: those that the scenario allows."""
    tries: list[tuple[str, Any]] = [("other", value) for value in parameter.instead]
    if parameter.choices:
        tries = [("other", choice) for choice in parameter.choices if choice != parameter.value]
    elif parameter.kind in NUMBERS and parameter.value is not None:
        tries = [("up", stepped(parameter, 1)), ("down", stepped(parameter, -1))]
    nudges = []
    for step, to in (each for each in tries if is_sensible(parameter, each[1])):
        with suppress(Misfit):
            nudges.append(Nudge(parameter, step, to, scenario.set({parameter.path: to})))
    return nudges
