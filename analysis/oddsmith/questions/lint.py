"""`lint`: is a roll table sound, and what is each row's true chance?"""

import math
import os
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import groupby, islice
from pathlib import Path
from typing import Any

import pandas as pd

from oddsmith_sim.engine import Dice, dice
from oddsmith_sim.engine.distribution import MAX_TOTALS, chances
from oddsmith_sim.engine.names import fold
from oddsmith_sim.engine.spans import write_runs

from ..errors import BadInput
from ..sheets.formats import PAGES, SHEETS, read_grids
from ..sheets.roll_tables import RollColumn, Row, roll_columns

MAX_TABLES = 500
MAX_ROLLS = 1_000_000
"""In all of a file's tables and rows."""
MAX_LISTED = 1000


@dataclass(frozen=True)
class Finding:
    kind: str
    values: list[int]
    message: str
    table: str
    places: list[str]


def lint(
    file: str | os.PathLike[str], die: str | Dice | None = None, *, column: str | Sequence[str] = ()
) -> pd.DataFrame:
    """Check each roll table of a CSV, TSV, xlsx or Markdown file: a row for each of its rows and gaps.

    `fault` is "", or has "gap", "overlap", "unreachable" or "reversed". `attrs["findings"]` words them, and
    is empty for a sound file. `die` overrides the headers or, if they differ, serves those that name no die;
    "none" is for a table of margins. `column` picks columns by heading or letter.
    """
    dieless = isinstance(die, str) and fold(die) == "none"
    if isinstance(die, str) and die.strip().isdecimal():
        raise BadInput(f"the die {die} is a plain number. Write d{die.strip()}.")
    given = None if die is None or dieless else dice(die)
    wanted = [column] if isinstance(column, str) else list(column)
    grids = read_grids(os.fspath(file), Path(), (*SHEETS, *PAGES))
    tables = [table for grid in grids for table in roll_columns(grid, given, wanted) if table.rows]
    if len(grids) > 1:
        tables = [table for table in tables if table.sure or table.die] or tables
    if not tables:
        lacking = f"no column '{', '.join(wanted)}' holds" if wanted else "no column holds"
        raise BadInput(f"{file}: there is no roll table in it: {lacking} rolls such as 3, 4-6 or 7+.")
    if len(tables) > MAX_TABLES:
        raise BadInput(f"{file}: it has more than the limit of {MAX_TABLES} tables.")
    rows: list[tuple[Any, ...]] = []
    findings, about, budget = [], [], MAX_ROLLS
    one_die = len({table.die for table in tables}) == 1
    for table in tables:
        rolled = None if dieless else (given or table.die) if one_die else (table.die or given)
        check = _Check(table, rolled, _title(table, tables), budget)
        rows += check.rows()
        findings += check.findings
        about.append({"table": check.title, "die": rolled and rolled.text, "sound": not check.findings})
        budget = check.budget
    frame = pd.DataFrame(rows, columns=["table", "place", "rolls", "result", "chance", "fault"])
    frame.attrs = {"tables": about, "findings": [asdict(finding) for finding in findings]}
    return frame


def _title(table: RollColumn, tables: list[RollColumn]) -> str:
    if len(tables) == 1:
        return table.grid.label
    heading = f"'{table.heading}'" if table.heading else f"column {table.letter}"
    if table.grid.by_line and sum(other.grid is table.grid for other in tables) > 1:
        heading += f" ({table.letter})"
    return f"{table.grid.label}, {heading} from {table.rows[0].place}"


class _Check:
    """One table, against the results of its die or, with none, the numbers between its outermost rows."""

    def __init__(self, table: RollColumn, die: Dice | None, title: str, budget: int) -> None:
        self.table, self.die, self.title, self.budget = table, die, title, budget
        self.findings: list[Finding] = []
        self.faults: dict[int, list[str]] = {}
        self.totals, self.chances = self._results()
        self._spend(len(self.totals))
        self.covered = [self._cover(row) for row in table.rows]
        self.owners: list[list[int]] = [[] for _ in self.totals]
        for index, covered in enumerate(self.covered):
            self._check_row(index)
            for result in covered:
                self.owners[result].append(index)
        self.gaps: dict[int, list[list[int]]] = {}
        for owners, run in groupby(range(len(self.totals)), self.owners.__getitem__):
            results = list(run)
            if not owners:
                self._gap(results)
            elif len(owners) > 1:
                self._overlap(owners, results)
        self.findings.sort(key=lambda finding: finding.values[:1])

    def rows(self) -> Iterator[tuple[Any, ...]]:
        for index in range(-1, len(self.table.rows)):
            if index >= 0:
                row, fault = self.table.rows[index], ", ".join(dict.fromkeys(self.faults.get(index, ())))
                yield (
                    self.title,
                    row.place,
                    row.rolls.text,
                    row.result,
                    self._chance(self.covered[index]),
                    fault,
                )
            for gap in self.gaps.get(index, ()):
                yield self.title, "", _written([self.totals[r] for r in gap]), "", self._chance(gap), "gap"

    def _results(self) -> tuple[list[int], list[float]]:
        if self.die is not None:
            totals, weights = chances(self.die)
            return totals.tolist(), weights.tolist()
        ends = [int(e) for row in self.table.rows for run in row.rolls.runs for e in run if math.isfinite(e)]
        low, high = min(ends, default=0), max(ends, default=-1)
        if high - low >= MAX_TOTALS:
            raise BadInput(
                f"{self.title}: it runs from {low} to {high}, past the limit of {MAX_TOTALS:,} rolls."
            )
        return list(range(low, high + 1)), []

    def _spend(self, rolls: int) -> None:
        self.budget -= rolls
        if self.budget < 0:
            raise BadInput(f"{self.title}: the file's rows cover more than the limit of {MAX_ROLLS:,} rolls.")

    def _cover(self, row: Row) -> list[int]:
        """The positions of the row's results. A reversed row is taken as it was meant."""
        runs = [
            range(bisect_left(self.totals, min(r)), bisect_right(self.totals, max(r))) for r in row.rolls.runs
        ]
        self._spend(sum(map(len, runs)))
        return sorted({result for run in runs for result in run})

    def _chance(self, results: list[int]) -> float:
        return float(f"{math.fsum(self.chances[r] for r in results):.14g}") if self.die else math.nan

    def _check_row(self, index: int) -> None:
        row = self.table.rows[index]
        if row.rolls.is_reversed():
            values = [self.totals[result] for result in self.covered[index]]
            self._report(
                "reversed", values, f"{self._name(index)} is reversed. Write the lower roll first.", index
            )
        if values := sorted({value for run in row.rolls.runs for value in self._beyond(min(run), max(run))}):
            self._spend(len(values))
            problem = f"{self.die} cannot roll {_written(values)}, in {self._name(index)}."
            self._report("unreachable", values, problem, index)

    def _beyond(self, low: float, high: float) -> Iterator[int]:
        """What a run names that the die cannot give. A run may skip numbers, as 16-21 does on a D66."""
        hit = bisect_left(self.totals, low) < bisect_right(self.totals, high)
        if self.die is None or (hit and math.isinf(high - low)):
            return
        first, last = (
            int(end) for end in (high if math.isinf(low) else low, low if math.isinf(high) else high)
        )
        outside = [(first, self.die.least - 1), (self.die.most + 1, last)] if hit else [(first, last)]
        for start, end in outside:
            yield from islice(range(start, end + 1), MAX_LISTED)

    def _gap(self, results: list[int]) -> None:
        sides = (results[0] - 1, results[-1] + 1)
        beside = [self.owners[r][-1 if r < results[0] else 0] for r in sides if 0 <= r < len(self.totals)]
        where = "between" if len(beside) == 2 else "after" if results[0] else "before"
        names = " and ".join(self._name(index) for index in dict.fromkeys(beside))
        where = "within" if len(beside) == 2 and beside[0] == beside[1] else where
        values = [self.totals[result] for result in results]
        message = f"no row for {_written(values)}" + (f", {where} {names}." if names else ".")
        places = [self.table.rows[index].place for index in beside]
        self.findings.append(Finding("gap", values, message, self.title, places))
        self.gaps.setdefault(min(beside, default=0) - (where == "before"), []).append(results)

    def _overlap(self, owners: list[int], results: list[int]) -> None:
        values = [self.totals[result] for result in results]
        names = " and ".join(map(self._name, owners[:4])) + (
            f" and {len(owners) - 4} more" * (len(owners) > 4)
        )
        self._report("overlap", values, f"{names} overlap at {_written(values)}.", *owners)

    def _report(self, kind: str, values: list[int], message: str, *rows: int) -> None:
        places = [self.table.rows[index].place for index in rows]
        self.findings.append(Finding(kind, values, message, self.title, places))
        for index in rows:
            self.faults.setdefault(index, []).append(kind)

    def _name(self, index: int) -> str:
        row = self.table.rows[index]
        return f"{row.place} ({f'{row.rolls.text[:40]} {row.result[:40]}'.strip()})"


def _written(values: list[int]) -> str:
    runs = write_runs(values).split(", ")
    return ", ".join(runs if len(runs) <= 8 else [*runs[:6], "...", runs[-1]])
