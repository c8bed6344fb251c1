"""The widget that suits a parameter."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import ipywidgets as widgets

from oddsmith_sim.engine import BadInput, Scenario
from oddsmith_sim.scenario import Parameter, parameters_at, read_value, split_path
from oddsmith_sim.tactics import RANDOM

from ..execution.values import NUMBERS, Values, step_of, value_in_words, values_for, written

REACH = 5
"""A slider goes so many steps each way, or as far as its own value if that is more."""
LEFT_ALONE, AS_THEY_ARE = "as they are", object()
"""The choice that leaves alone the values of a `*` path, where they differ. So does an empty box."""
NOT_SET = object()
"""Stands for None, which to a widget means that nothing is chosen."""


def control_at(scenario: Scenario, path: str, values: Values = None) -> Any:
    """Over `values`, if they are given. It starts at what the scenario has."""
    parameter = _with_random(scenario, scenario.parameter(path))
    picked = [_with_random(scenario, each) for each in parameters_at(scenario, path)]
    if parameter.kind == "table" and not parameter.choices:
        raise BadInput(f"{path} is a table. Name one of its values; `oddsmith.params` lists them.")
    stops = None
    if values is not None or (parameter.kind == "dice" and isinstance(parameter.value, str)):
        stops = values_for(scenario, path, values)
    if any(each.value != parameter.value for each in picked):
        return _for_several(picked, stops)
    if stops is None:
        return control_for(parameter)
    if parameter.value not in stops:
        stops.insert(0, parameter.value)
    if parameter.kind not in NUMBERS:
        return _menu(parameter, stops)
    if all(isinstance(each, int | float) for each in stops):
        stops.sort()
    options, index = _options(parameter, stops), stops.index(parameter.value)
    return widgets.SelectionSlider(options=options, index=index, continuous_update=False)


def _with_random(scenario: Scenario, parameter: Parameter) -> Parameter:
    """Any side can play at random. Its choices leave that out, since they count as readings of the game."""
    if scenario.simulator.sides and parameter.kind == "choice" and split_path(parameter.path)[0] == "tactics":
        return replace(parameter, choices=(*parameter.choices, RANDOM))
    return parameter


def control_for(parameter: Parameter) -> Any:
    value = parameter.value
    if parameter.kind == "bool" and value is not None:
        return widgets.Checkbox(value, indent=False, description=dict(parameter.means).get(True, ""))
    if parameter.choices:
        choices = _choices(parameter)
        return _menu(parameter, choices if value in choices else [value, *choices])  # as a written tactic is
    if parameter.kind not in NUMBERS or not isinstance(value, int | float):
        return widgets.Text(written(value), placeholder=written(value), continuous_update=False)
    low, high = _ends(parameter)
    if parameter.kind != "float":
        return widgets.IntSlider(value, min=low, max=high, continuous_update=False)
    step = step_of(parameter) / 10
    return widgets.FloatSlider(
        value, min=low, max=high, step=step, readout_format=".4", continuous_update=False
    )


def _choices(parameter: Parameter) -> list[Any]:
    return [*[None] * parameter.optional, *parameter.choices]


def _menu(parameter: Parameter, choices: Sequence[Any]) -> Any:
    return widgets.Dropdown(options=_options(parameter, choices), index=choices.index(parameter.value))


def _options(parameter: Parameter, choices: Sequence[Any], before: str = "") -> list[tuple[str, Any]]:
    return [(before + _in_words(parameter, each), NOT_SET if each is None else each) for each in choices]


def _in_words(parameter: Parameter, value: Any) -> str:
    """A unit whose morale is left to its troop would seem to have none."""
    words = value_in_words(parameter, value)
    return "not set" if words == "none" and parameter.kind in NUMBERS else words


def _for_several(picked: Sequence[Parameter], stops: Sequence[Any] | None) -> Any:
    """No one value stands for them, so that is a choice of its own."""
    first = picked[0]
    now = ", ".join(_in_words(each, each.value) for each in picked[:8]) + ", ..." * (len(picked) > 8)
    numbers = [each for each in picked if each.kind in NUMBERS and isinstance(each.value, int | float)]
    if stops is None and first.choices:
        stops = _choices(first)
    elif stops is None and numbers:
        ends, step = [end for each in numbers for end in _ends(each)], step_of(numbers[0])
        step *= math.ceil((max(ends) - min(ends)) / step / 200) or 1
        spread = (round(min(ends) + n * step, 10) for n in range(int((max(ends) - min(ends)) / step) + 1))
        stops = sorted({*spread, *(each.value for each in numbers)})
    elif stops is None:
        return widgets.Text(placeholder=f"{LEFT_ALONE}: {now}", continuous_update=False)
    return widgets.Dropdown(options=[(f"{LEFT_ALONE}: {now}", AS_THEY_ARE), *_options(first, stops, "all: ")])


def _ends(parameter: Parameter) -> tuple[float, float]:
    """A narrow range is shown whole. Of a wide one, a designer wants the part near today's value."""
    value, step = parameter.value, step_of(parameter)
    low = -math.inf if parameter.low is None else parameter.low
    high = math.inf if parameter.high is None else parameter.high
    if parameter.sensible:
        stop = step / 10 if parameter.kind == "float" else 1
        low, high = parameter.sensible
        if math.isfinite(low):  # a divisor's is just above 0
            low = min(value, stop * (low // stop + bool(low % 1)))
        if math.isfinite(high) and high % 1:
            high = max(value, -stop * (-high // stop + 1))
    if (high - low) / step <= 2 * REACH:
        return low, high
    reach = max(REACH * step, abs(value))
    return max(low, round(value - reach, 10)), min(high, round(value + reach, 10))


def value_of(control: Any) -> Any:
    if isinstance(control, widgets.Text):
        return read_value(control.value) if control.value.strip() else AS_THEY_ARE
    if control.value is NOT_SET:
        return None
    return round(control.value, 10) if isinstance(control.value, float) else control.value
