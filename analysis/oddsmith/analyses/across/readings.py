"""The other ways in which a scenario's rules might be read, and its sides played, one at a time."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from oddsmith_sim.engine import Misfit, Scenario, fold
from oddsmith_sim.scenario import Parameter, split_path

from ...execution.differences import unread_entries
from ...execution.values import case_in_words
from ..weights.nudges import alternatives, candidates


@dataclass(frozen=True, eq=False)
class OtherReading:
    parameter: Parameter
    to: Any
    scenario: Scenario = field(repr=False)
    """The last of those that it was made from, read this way."""

    @property
    def set(self) -> dict[str, Any]:
        return {self.parameter.path: self.to}

    @property
    def kind(self) -> str:
        return kind_of(self.parameter)

    @property
    def words(self) -> str:
        return condition(self.parameter, self.to)


def kind_of(parameter: Parameter) -> str:
    is_tactic = split_path(parameter.path)[0] == "tactics" and parameter.choices
    return "tactic" if is_tactic else "ruling" if parameter.standing == "ruling" else "assumed"


def condition(parameter: Parameter, value: Any) -> str:
    """To follow "It does not hold": "if guns cannot be used in contact", or "with 5 PCs"."""
    return case_in_words([(parameter, value)])


def overlap(path: str, other: str) -> bool:
    """Whether one lies at or under the other."""
    pairs = zip(split_path(path), split_path(other), strict=False)
    return all("*" in pair or fold(pair[0]) == fold(pair[1]) for pair in pairs)


def open_questions(
    scenarios: Sequence[Scenario], asked: Collection[str], only: Sequence[str] | None = None
) -> list[Parameter]:
    """What the scenarios assume alike, the rulings and tactics first. What they differ in is the question."""
    each = [
        {
            found.path: found
            for found in candidates(
                own, own.assumptions(), None, lambda p: p.standing in ("ruling", "assumed")
            )
        }
        for own in scenarios
    ]
    unread = set.intersection(*map(unread_entries, scenarios))
    spelled = list(asked)
    for path in asked:  # an item may be named by its place
        with suppress(Misfit):
            spelled.append(scenarios[-1].parameter(path).path)
    found = [
        parameter
        for path, parameter in {path: p for own in each for path, p in own.items()}.items()
        if all(_value(own, path, parameter.value) == parameter.value for own in scenarios)
        and (only is None or any(overlap(path, other) for other in only))
        and not any(overlap(path, other) for other in spelled)
        and (kind_of(parameter) != "assumed" or tuple(split_path(path)[:2]) not in unread)
    ]
    # Where trials are short, one value with many choices must not crowd out many values.
    return sorted(found, key=lambda p: max(2, len(p.choices)) if kind_of(p) == "assumed" else 0)


def other_readings(
    scenario: Scenario, parameter: Parameter, others: Sequence[Scenario] = ()
) -> list[OtherReading]:
    """Each other choice, or a step each way. Where only one of the `others` has the path, it offers them."""
    owner = next(own for own in (scenario, *others) if _has(own, parameter.path))
    return [
        OtherReading(parameter, nudge.to, nudge.scenario if owner is scenario else scenario)
        for nudge in alternatives(owner, parameter)
    ]


def read_as(scenario: Scenario, readings: Iterable[OtherReading]) -> Scenario:
    """It stays as it is in what it lacks."""
    return scenario.set(
        {each.parameter.path: each.to for each in readings if _has(scenario, each.parameter.path)}
    )


def _has(scenario: Scenario, path: str) -> bool:
    return _value(scenario, path, ...) is not ...


def _value(scenario: Scenario, path: str, otherwise: Any) -> Any:
    with suppress(Misfit):
        return scenario.parameter(path).value
    return otherwise
