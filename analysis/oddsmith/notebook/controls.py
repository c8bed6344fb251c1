"""The widget that suits a parameter."""

import math
from typing import Any

import ipywidgets as widgets

from oddsmith_sim.engine import BadInput
from oddsmith_sim.scenario import Parameter, read_value

from ..execution.values import is_sensible, step_of, stepped, today, written

MOST_STOPS = 50
"""A slider with more could not be set by hand, so it covers only the part of its bounds near its value."""
REACH = 20


def control_for(parameter: Parameter) -> Any:
    value = parameter.value
    if parameter.kind == "bool" and value is not None:
        return widgets.Checkbox(value, indent=False)
    if parameter.choices:
        choices = [*([None] if parameter.optional else []), *parameter.choices]
        options = [(written(choice), choice) for choice in choices]
        if value not in choices:  # as a written tactic is
            options.insert(0, (written(today(parameter)), value))
        return widgets.Dropdown(options=options, value=value)
    if parameter.kind == "dice" and isinstance(value, str):
        rolls = [stepped(parameter, steps) for steps in range(-REACH // 2, REACH + 1)]
        options = [each for each in rolls if is_sensible(parameter, each)]
        return widgets.SelectionSlider(options=options, value=rolls[REACH // 2], continuous_update=False)
    if parameter.kind in ("int", "float", "dice") and value is not None:
        return _slider(parameter)
    if parameter.kind == "table":
        raise BadInput(f"{parameter.path} is a table. Name one of its values; `oddsmith.params` lists them.")
    return widgets.Text(written(value), continuous_update=False)


def _slider(parameter: Parameter) -> Any:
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
    if (high - low) / step > MOST_STOPS:
        reach = max(REACH * step, 2 * abs(value))
        low, high = max(low, value - reach), min(high, value + reach)
    if parameter.kind != "float":
        return widgets.IntSlider(value, min=low, max=high, continuous_update=False)
    return widgets.FloatSlider(value, min=low, max=high, step=step / 10, continuous_update=False)


def value_of(control: Any) -> Any:
    if isinstance(control, widgets.Text):
        return read_value(control.value)
    return round(control.value, 10) if isinstance(control.value, float) else control.value
