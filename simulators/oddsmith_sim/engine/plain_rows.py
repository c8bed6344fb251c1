"""Writes the rows of trials that are played as plain Python, where a column can be handed anything."""

import math
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from numbers import Real
from typing import Any

import numpy as np

from ..errors import RuleError, at_line
from ..rules import DTYPES, ColumnField, Columns, Report, Witness, is_record, name_route, plain_name
from .control import Control, stoppable
from .game import Scenario
from .replay import play_uncompiled
from .spot_checks import agree, last_to_write, telling_rows, value_in
from .stage import Row, Stage, Values, fresh_start, row_of

WATCH_EVERY, MOST_WATCHED = 500, 20
"""One trial in so many is played again with every line watched, and so many at the most of one batch."""
FIRST_WATCHED = 8
_INT32 = np.iinfo(np.int32)


class PlainRows:
    """Of a scenario with these `fields`. One that `is_guarded` is of a game that cannot be compiled. Any
    other is left as a debugger would have it, with a setup for each trial, and free to print."""

    def __init__(self, scenario: Scenario, fields: Sequence[ColumnField], is_guarded: bool) -> None:
        self.scenario, self._fields, self._is_guarded = scenario, fields, is_guarded
        if is_guarded:
            self._stage = Stage(scenario)

    def write(
        self, columns: Columns, seed: int, numbers: Sequence[int], values: Values, control: Control,
        witness: Witness | None = None, seconds: float | None = None,
    ) -> None:  # fmt: skip
        """A row for each of these trials. It raises TimeoutError after `seconds`."""

        def row(number: int) -> Row:
            start = fresh_start(self.scenario, values)
            return row_of(start, partial(play_uncompiled, self.scenario, seed, number, witness, start=start))

        if self._is_guarded:
            rows = self._stage.rows(seed, numbers, values, control, witness)
        else:
            rows = stoppable(lambda: list(map(row, numbers)), control, seconds)
        for field, column in zip(self._fields, zip(*rows, strict=True), strict=True):
            metric = field.metric
            for value, number in () if _are_sound(metric.kind, column) else zip(column, numbers, strict=True):
                self._check(field, value, seed, number, control)
            if metric.name in columns:
                columns[metric.name][:] = (
                    [*map(metric.choices.index, column)] if metric.kind == "text" else column
                )

    def _check(self, field: ColumnField, value: Any, seed: int, number: int, control: Control) -> None:
        metric, when = field.metric, f"in trial {number} of seed {seed}"
        name, kind = metric.name, metric.kind
        if kind == "text":
            if not (isinstance(value, str) and value in metric.choices):
                raise RuleError(f"the column {name} is '{value}', which is not one of its choices.")
            return
        is_number = isinstance(value, Real | np.bool_)
        if is_number and not isinstance(value, int) and not math.isfinite(value):
            raise RuleError(f"the column {name} is {value} {when}. It must be a finite number.")
        if kind == "int" and is_number and not _INT32.min <= value <= _INT32.max:
            raise RuleError(f"the column {name} reached {value:,}. Make so large a column a float.")
        if kind == "bool" and not (is_number and value in (0, 1)):
            advice = "It must be True or False. Compare it with something, or make the column an int."
        elif not is_number or abs(value) > sys.float_info.max:
            advice = "It must be a finite number."
        elif kind == "int" and value % 1:
            advice = "It must be a whole number. Divide with //, round it, or make the column a float."
        else:
            return
        place = last_to_write(self.scenario, seed, number, field.name, control)
        raise at_line(*place, f"the column {name} is {value!r:.60} {when}. {advice}")

    def look_again(self, columns: Columns, seed: int, start: int, values: Values, control: Control) -> None:
        """Watch a few of the trials that were just played: those that went through the rarest rules."""
        if self._is_guarded:
            due, self._stage.unwatched = divmod(self._stage.unwatched, WATCH_EVERY)
            self._watch(columns, seed, start, values, control, min(due, MOST_WATCHED))

    def try_out(self, trials: int, control: Control) -> None:
        """The first few, with every check. With none, only the start of the first, which may be endless."""
        columns = {each.metric.name: np.empty(trials, DTYPES[each.metric.kind]) for each in self._fields}
        self._stage.forget()
        self._stage.watched(0, 0, {}, control)
        if trials:
            self.write(columns, 0, range(trials), {}, control)
            self._watch(columns, 0, 0, {}, control, FIRST_WATCHED)

    def _watch(
        self, columns: Columns, seed: int, start: int, values: Values, control: Control, count: int
    ) -> None:
        for place in islice(telling_rows(columns), count):
            number = start + place
            row = self._stage.watched(seed, number, values, control) or ()
            for field, value in zip(self._fields, row, strict=False):
                name = field.metric.name
                value = float(value) if field.metric.kind == "float" else value
                if name in columns and not agree(value, first := value_in(columns, field, place)):
                    raise at_line(
                        *last_to_write(self.scenario, seed, number, field.name, control),
                        f"{name} is {first!r} in trial {number} of seed {seed}, but {value!r} when that "
                        "trial is played again. This line, or one that it rests on, uses more than the "
                        "scenario and the dice. Keep all that changes in the Trial.",
                    )


def _are_sound(kind: str, column: Sequence[Any]) -> bool:
    """Whether they all are, at a glance."""
    types = set(map(type, column))
    if kind == "float":
        return types <= {float, bool} and math.isfinite(sum(column))
    if kind == "int":
        return types <= {int, bool} and _INT32.min <= min(column) and max(column) <= _INT32.max
    return kind == "bool" and types == {bool}


def names_in(report: Report) -> Iterator[str]:
    """The texts that a log has of it. Plain rules can build their own, which nothing else knows."""
    yield report.event.name
    for value in (report.actor, report.target, *report.details.values()):
        record: type = type(value)
        if is_record(record):
            route = name_route(record)
            for _, name in route:
                value = getattr(value, name)
            value = value if route else plain_name(record)
        if isinstance(value, str):
            yield value
