"""One cell of a game's exact tables, as a target: `width`, `width.v3` or `results.v3.0.explosion`.

A game with no tables has the exact means of its columns in their place: `exact.win`.
"""

import math
import traceback
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd

from oddsmith_sim.engine import BadInput, Game, Scenario, find, join_path
from oddsmith_sim.errors import at_line
from oddsmith_sim.names import match, nearest
from oddsmith_sim.rules import Metric
from oddsmith_sim.scenario import split_path
from oddsmith_sim.wording import listed

from ..stats.intervals import Tally
from ..stats.verdicts import ExactMean
from .measures import headline, measures_of
from .odds import refuse_events, solve

T = TypeVar("T")

PREFIX = "exact"
"""May stand first, and must where a column has the table's name."""


def called(function: Callable[..., T], *arguments: Any) -> T:
    """A crash in a designer's table or view is reported at the last line of its file that ran."""
    try:
        return function(*arguments)
    except BadInput:
        raise
    except Exception as error:
        places = [(frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__)]
        file = places[:2][-1][0].co_filename
        if places[1:] and Path(file).is_relative_to(Path(__file__).parents[1]):
            raise
        problem = f"{type(error).__name__}: {error}"
        own = [place for place in places[1:] if place[0].co_filename == file]
        raise (at_line(*own[-1], problem) if own else BadInput(problem)) from error


@lru_cache(maxsize=64)
def installed_study(game: Game) -> Any:
    """The `Study` that is installed for the game, or for the game that it varies; else None."""
    for model in game.scenario.__mro__:
        for entry in entry_points(group="oddsmith.studies", name=vars(model).get("system", "")):
            if (study := entry.load()).game.scenario is model:
                return study
    return None


def _tables(scenario: Scenario) -> Mapping[str, Any]:
    make = scenario.simulator.exact or getattr(installed_study(scenario.simulator), "exact", None)
    made = called(make, scenario) if make else {}
    return made if isinstance(made, Mapping) else {}


@dataclass(frozen=True)
class ExactFigure:
    metric: Metric
    table: str
    """Empty for the mean of the metric that is named as its `column`."""
    row: tuple[str, ...]
    """Its values in the first columns. One that the scenario has a key for, as `table`, may be left out."""
    column: str

    def mean(self, scenario: Scenario) -> ExactMean:
        if self.table:
            (value,) = _row(_frame(scenario, self.table)[0], self, scenario)[0][self.column]
        else:
            (measure,) = measures_of(scenario, self.column).values()
            value = solve(scenario).spread(measure).mean
        if not math.isfinite(value):
            raise BadInput(f"{self.metric.label} has no end here, so no band can hold it.")
        return ExactMean(self.metric, Tally(1, float(value), 0.0, float(value), float(value)))


def target_on(scenario: Scenario, asked: str) -> tuple[Metric, ExactFigure | None]:
    """What a target names: a metric, or else an exact figure."""
    try:
        return headline(scenario, asked), None
    except BadInput as fault:
        keys: list[str] = []
        with suppress(BadInput):
            keys = split_path(asked)
        is_marked = bool(keys[1:] and match(keys[0], [PREFIX]))
        if not (is_marked or (keys and match(keys[0], tables := _tables(scenario)))):
            if keys and "Did you mean" not in str(fault) and (close := nearest(keys[0], tables, 0.8)):
                raise BadInput(f"{fault} Or did you mean the exact table '{close}'?") from None
            raise
    if is_marked and not (tables := _tables(scenario)):
        (measure,) = measures_of(scenario, asked.partition(".")[2].strip()).values()
        refuse_events(measure)
        own = measure.metric
        metric = Metric(f"{PREFIX}.{own.name}", own.label, "float", chance=own.is_chance)
        return metric, ExactFigure(metric, "", (), own.name)
    name, *keys = keys[is_marked:]
    figure = _figure(scenario, [PREFIX] * is_marked, find(name, tables, "exact table"), keys)
    return figure.metric, figure


def _figure(scenario: Scenario, start: list[str], table: str, keys: list[str]) -> ExactFigure:
    frame, chances = _frame(scenario, table)
    numbers = [str(name) for name in frame.select_dtypes("number").columns]
    name = join_path([*start, table, *keys])
    if keys and (column := match(keys[-1], numbers)):
        keys = keys[:-1]
    else:
        figures = chances or [each for each in numbers if each != frame.columns[0] or len(numbers) == 1]
        if not (column := match(table, numbers) or (figures[0] if len(figures) == 1 else None)):
            raise BadInput(
                f"end it with the column that you mean: {listed(figures, 12, 'or') or 'it has none'}."
            )
    label = f"the {'chance of ' * (column in chances and column != 'chance')}{column.replace('_', ' ')}"
    figure = ExactFigure(Metric(name, label, "float"), table, tuple(keys), column)
    for heading, key in _row(frame, figure, scenario)[1]:
        label += f" at {heading.replace('_', ' ')} {key}" if heading in numbers else f" with {key}"
    metric = Metric(name, label, "float", chance=column in chances)
    figure = replace(figure, metric=metric)
    figure.mean(scenario)
    return figure


def _frame(scenario: Scenario, name: str) -> tuple[pd.DataFrame, list[str]]:
    """The table, and its columns that are chances."""
    table: Any = called(_tables(scenario).get, name)
    frame = table if isinstance(table, pd.DataFrame) else getattr(table, "frame", None)
    if not isinstance(frame, pd.DataFrame):
        raise BadInput(table if isinstance(table, str) else f"this scenario has no exact table {name}.")
    return frame, list(frame.attrs.get("chances", ()) if frame is table else vars(table)["chances"])


def _row(
    frame: pd.DataFrame, figure: ExactFigure, scenario: Scenario
) -> tuple[pd.DataFrame, list[tuple[str, str]]]:
    """With the column of each of the figure's keys."""
    keys, own, given = list(figure.row), scenario.fields(), []
    for column in (name for name in frame.columns if name != figure.column):
        names = [f"{value:g}" if isinstance(value, float) else str(value) for value in frame[column]]
        if keys and (key := _among(keys[0], names)):
            keys.pop(0)
            given.append((str(column), key))
        elif not (key := _among(str(own[column]), names) if column in own else None):
            if len(frame) == 1 and not keys:
                break
            problem = f"has no row for '{keys[0]}'. Choose" if keys else "has several rows. Add"
            raise BadInput(
                f"the exact table {figure.table} {problem} its {column}"
                f"{'' if keys else ', after a dot'}: {listed(dict.fromkeys(names), 8, 'or')}."
            )
        frame = frame[[name == key for name in names]]
    if keys or len(frame) != 1:
        raise BadInput(f"it picks no single row of {figure.table}. `oddsmith exact` shows the table.")
    return frame, given


def _among(key: str, names: list[str]) -> str | None:
    """A sign is part of a number, though no part of a name."""
    if key in names or key.lstrip("-+").replace(".", "").isdigit():
        return key if key in names else None
    return match(key, names)
