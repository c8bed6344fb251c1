"""Plays a few trials of a designer's game again as plain Python, which must give the rows that compiled
rules gave. Plain Python also notices when two actions have the same keys."""

import dis
import math
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from itertools import chain
from types import CodeType, FrameType
from typing import Any

import numpy as np

from ..errors import RuleError, at_line
from ..rules import ColumnField, Columns, column_fields
from .control import Control, stoppable
from .game import Scenario
from .printing import Hushed
from .replay import play_uncompiled

OVERRUN_SECONDS = 0.4
"""A trial that goes on for so much longer is given up."""
TRACE_SECONDS = 10
SEARCHED_ROWS = 2**15


def spot_check(
    scenario: Scenario, columns: Columns, seed: int, start: int, control: Control, seconds: float
) -> float:
    """Check the rows from trial `start` for about `seconds`, and return the time that it took."""
    began = time.thread_time()  # so that a busy machine checks no fewer

    def first_difference() -> tuple[int, ColumnField] | None:
        for row in telling_rows(columns):
            if field := _difference(scenario, columns, seed, start, row):
                return row, field
            if time.thread_time() - began > seconds:
                break
        return None

    try:
        found = stoppable(first_difference, control, seconds + OVERRUN_SECONDS)
    except TimeoutError:
        found = None
    if found:
        row, field = found
        value = value_in(columns, field, row)
        code, line = last_to_write(scenario, seed, start + row, field.name, control)
        raise at_line(
            code,
            line,
            f"{field.metric.name} is {field.value()!r} in trial {start + row} of seed {seed}, but "
            f"{value!r} when the rules are compiled. This line, or one that it rests on, means something "
            "else compiled. Write it another way, or set ODDSMITH_UNCOMPILED=1.",
        )
    return time.thread_time() - began


def telling_rows(columns: Columns) -> Iterator[int]:
    """First those at each column's ends: they have been through the rules that seldom come up."""
    heads = [column[:SEARCHED_ROWS] for column in columns.values()]
    ends = (int(end(head)) for head in heads for end in (np.argmax, np.argmin))
    choices = (
        int(row) for head in heads if head.dtype == np.int8 for row in np.unique(head, return_index=True)[1]
    )
    given: set[int] = set()
    for row in chain(ends, choices, range(len(heads[0]))):
        if row not in given:
            given.add(row)
            yield row


def _difference(scenario: Scenario, columns: Columns, seed: int, start: int, row: int) -> ColumnField | None:
    try:
        trial = play_uncompiled(scenario, seed, start + row)
    except RuleError as error:
        if isinstance(error.__cause__, RecursionError):  # compiled rules may go deeper than Python can
            return None
        raise
    kept = (field for field in column_fields(trial) if field.metric.name in columns)
    return next((each for each in kept if not agree(each.value(), value_in(columns, each, row))), None)


def value_in(columns: Columns, field: ColumnField, row: int) -> Any:
    value = columns[field.metric.name][row].item()
    return field.metric.choices[value] if field.metric.kind == "text" else value


def agree(told: Any, played: Any) -> bool:
    """Python and LLVM may round a sine or a power differently in the last place."""
    if isinstance(told, float) and isinstance(played, float):
        return math.isclose(told, played, rel_tol=1e-9, abs_tol=1e-12)
    return bool(told == played)


def last_to_write(
    scenario: Scenario, seed: int, number: int, field: str, control: Control
) -> tuple[CodeType, int]:
    """The last line to assign the field in a trial; failing that, one that it passed over."""
    play = scenario.simulator.play.__code__
    ran: list[tuple[CodeType, int]] = []
    passed_over = [(play, play.co_firstlineno)]

    @cache
    def writing(code: CodeType) -> list[int]:
        stores = (op for op in dis.get_instructions(code) if (op.opname, op.argval) == ("STORE_ATTR", field))
        return [op.positions.lineno for op in stores if op.positions and op.positions.lineno]

    def trace(frame: FrameType, event: str, argument: Any) -> Any:
        lines = writing(frame.f_code)
        if not lines or frame.f_code.co_name == "__init__":
            return None
        passed_over[0] = frame.f_code, lines[-1]
        if event == "line" and frame.f_lineno in lines:
            ran[:] = [(frame.f_code, frame.f_lineno)]
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        with suppress(TimeoutError), Hushed():
            stoppable(partial(play_uncompiled, scenario, seed, number), control, TRACE_SECONDS)
    finally:
        sys.settrace(before)
    return (ran or passed_over)[0]
