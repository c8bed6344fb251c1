"""`exact`: odds with no trials. They are a game's own tables, or else those of its columns."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated, Any

import pandas as pd

from oddsmith_sim.engine import BadInput, Scenario, find
from oddsmith_sim.wording import capitalised, listed

from ...execution.measures import measures_of
from ...execution.odds import SECONDS, solve
from ...execution.workers import Workers
from ..definition import SEED, Argument, Asked, Gives, Threads, analysis, named
from ..study import study_of
from .columns import ColumnOdds, column_odds
from .tables import ExactTable, ExactTables, exact_table, tables_of

__all__ = ["ExactTable", "exact", "exact_table"]

COLUMNS = "columns"
"""As a table's name, the odds of the columns of a game that has tables too."""


def _has_tables(scenario: Scenario) -> bool:
    return study_of(scenario.simulator).exact is not None


TABLE = Argument(
    f"Only the table of this name, or `{COLUMNS}` for the game's columns. --out and --chart save that one.",
    positional=True,
    in_suite="must",
    unless=("metric",),
    needed=_has_tables,
)
METRIC = Argument("A column or a condition to give the odds of. Repeat for more.", "texts", check=measures_of)
TIME = Argument(f"How long to follow rolls before a game is called too large. Default: {SECONDS}.", "number")
CHECK = Argument("How many trials to check the odds against. Default: up to 100,000.", "whole", in_suite="no")


@analysis(ColumnOdds, "The exact odds of a small game, or a game's exact tables.", varies=True)
def exact(
    scenario: Asked,
    table: Annotated[str | None, TABLE] = None,
    *,
    metric: Annotated[str | Sequence[str] | None, METRIC] = None,
    seconds: Annotated[float | None, TIME] = None,
    trials: Annotated[int | None, CHECK] = None,
    seed: Annotated[int, SEED] = 0,
    threads: Threads = None,
    client: Any = None,
) -> Gives[Any]:
    """The `chance` of each `value` of each `metric`, found by following every roll.

    A game with exact tables of its own gives the `table` that is named, or else all of them by name.
    """
    asked = named(scenario)
    scenario = asked.scenario
    tables = {} if metric and table is None else tables_of(scenario)
    name = find(table, dict.fromkeys([*tables, COLUMNS]), "table") if table is not None else None
    if name in tables:
        if metric:
            raise BadInput(f"a metric is of the game's columns, and cannot go with the table {name}.")
        if isinstance(found := tables[name], str):
            raise BadInput(found)
        return replace(found, title=found.title or found.name)
    findings = []
    limit, workers = SECONDS if seconds is None else seconds, Workers(threads, client)
    solver = partial(solve, seconds=limit, trials=trials, seed=seed, workers=workers)
    if name or not tables:
        try:
            return column_odds(asked, metric or None, solver)
        except BadInput as error:
            if name or metric or seconds is not None or not scenario.simulator.is_built_in:
                raise
            findings = [f"{scenario.system} has no exact tables.", capitalised(str(error))]  # nothing to mend
    left_out = {name: why for name, why in tables.items() if isinstance(why, str)}
    findings += [
        f"No {listed((name for name in left_out if left_out[name] == why), last='or')} table: {why}"
        for why in dict.fromkeys(left_out.values())
    ]
    each = [found for found in tables.values() if isinstance(found, ExactTable)]
    return ExactTables(
        frame=pd.DataFrame(), system=scenario.system, findings=findings, each=each, left_out=left_out
    )
