"""Reads a designer's own costs: a name and a cost in each row. Other columns are passed over."""

import re
from collections.abc import Collection
from itertools import islice
from pathlib import Path

from oddsmith_sim.engine import BadInput, Misfit, fold
from oddsmith_sim.names import match, unknown
from oddsmith_sim.wording import plural, singular

from .cells import NOTHING, amount, value_of
from .formats import SHEETS, read_grids
from .grid import Cell, Grid, letters
from .headings import Header
from .rows import entry_rows
from .shapes import Stat
from .summaries import without_summaries

COST = Stat(("cost",), float | None, None)
MAX_COST = 1e9
_HEADING = re.compile(
    r"(?<![a-z])(?:costs?|price|pts|points?|value|cr|xp|punkte|kosten|co[uû]t|coste)(?![a-z])"
)
_OTHER_POINTS = re.compile(r"(?:hit|magic|armou?r|action|life|victory|weapon)[ _-]?(?:points|value)")
_UNIT = re.compile(r"(?i)(?<=\d) ?(?:pts?\.?|points?)$")
_LOOKED_AT = 200


def read_costs(sheet: str, names: Collection[str], stats: Collection[str] = ()) -> dict[str, float]:
    """By the game's spelling of each name. One whose cost is blank is left out. No column of the `stats`
    is taken for the costs, unless it is headed as one."""
    spellings = {fold(form): n for n in names for form in (plural(n), singular(n))} | {
        fold(n): n for n in names
    }
    grids = read_grids(sheet.replace("\\", "/"), Path(), SHEETS)
    grids += [_turned(grid) for grid in grids if len(grid.rows) <= _LOOKED_AT]
    found = [(grid, *place) for grid in grids if (place := _names_in(grid, spellings))]
    if not found:
        example = ", ".join(islice(names, 3))
        raise BadInput(
            f"{grids[0].label}: no column has names such as {example}. Give it a name and a cost column."
        )
    most = max(each[1] for each in found)
    headers = [
        (grid, _header(grid, key, first, stats)) for grid, count, key, first in found if 2 * count > most
    ]
    fitting = [(grid, header) for grid, header in headers if header]
    if not fitting:
        raise BadInput(
            f"{headers[0][0].label}: no column is headed 'cost'. Give that name to the one with yours."
        )
    if len({grid.tab for grid, _ in fitting}) > 1:
        tabs = " or ".join(f'"{Path(grid.label).name}"' for grid, _ in fitting[:10])
        raise BadInput(f"{fitting[0][0].label}: more than one tab could hold the costs. Name one: {tabs}.")
    return _costs(*fitting[0], spellings)


def _turned(grid: Grid) -> Grid:
    """With a column for each name, as some keep it."""
    rows = range(max(grid.rows) + 1) if max(grid.rows) < _LOOKED_AT else ()
    turned = Grid(grid.label, grid.tab, separator=grid.separator, turned_at=0)
    for column in range(min(2 * _LOOKED_AT, max(map(len, grid.rows.values())))):
        turned.add(column, [grid.at(row, column) for row in rows])
    return turned


def _names_in(grid: Grid, spellings: Collection[str]) -> tuple[int, int, int] | None:
    """How many names the column with the most has, that column, and the first row with one."""
    rows: dict[int, list[int]] = {}
    for row in grid.rows:
        for column, cell in islice(grid.filled(row), _LOOKED_AT):
            if fold(str(cell)[:200]) in spellings:
                rows.setdefault(column, []).append(row)
    best = max(rows, key=lambda each: len(rows[each]), default=None)
    return None if best is None else (len(rows[best]), best, rows[best][0])


def _header(grid: Grid, key: int, first: int, stats: Collection[str]) -> Header | None:
    """The nearest row above the names that heads a cost. Without one, the only column of numbers will do."""
    for row in reversed([row for row in grid.rows if row < first]):
        cells = [(column, str(cell)[:200].lower()) for column, cell in grid.filled(row) if column != key]
        named = [c for c, text in cells if _HEADING.search(_OTHER_POINTS.sub("", text)) and text[0] != "#"]
        named = [c for c in named if grid.at(first, c) != "" or len(named) == 1]
        named = [c for c in named if match(str(grid.at(row, c)), ["cost"])] or named
        if len(named) > 1:
            both = " and ".join(map(letters, named[:2]))
            raise grid.fault(f"columns {both} could both be the costs. Head one 'cost'.", row, named[1])
        if named:
            return Header(row, key, {named[0]: COST})
    numbers = [column for column, cell in grid.filled(first) if column > key and amount(_bare(cell), COST)]
    above = max(
        [-1, *(row for row in grid.rows if row < first and amount(grid.at(row, key + 1), COST) is None)]
    )
    numbers = [column for column in numbers if not match(str(grid.at(above, column)), stats)]
    grid.rows.setdefault(above, [""])
    return Header(above, key, {numbers[0]: COST}) if len(numbers) == 1 else None


def _bare(cell: Cell) -> Cell:
    return _UNIT.sub("", cell) if isinstance(cell, str) else cell


def _costs(grid: Grid, header: Header, spellings: dict[str, str]) -> dict[str, float]:
    (column,), costs, seen = header.stats, {}, dict[str, int]()
    assert header.key is not None
    grid.rows = {row: list(map(_bare, cells)) for row, cells in grid.rows.items()}
    for row in without_summaries(grid, header, entry_rows(grid, header), spellings, False):
        written, cell = str(grid.at(row, header.key)), grid.at(row, column)
        if str(cell).lower() in (*NOTHING, "", "?", "tbd"):
            continue
        if (name := spellings.get(fold(written[:200]))) is None:
            problem = unknown(written, list(dict.fromkeys(spellings.values())), "name")
            advice = "To leave the row out, begin it with # and a space."
            raise grid.fault(f"{problem} {advice}" if written else "a cost needs its name.", row, header.key)
        if seen.setdefault(name, row) != row:
            problem = f"{name} is given twice, first in {grid.place(seen[name], header.key)}. Keep one."
            raise grid.fault(problem, row, header.key)
        try:
            cost = (
                0 if str(cell).lower() == "free" else _fraction(cell) or value_of(cell, COST, grid.separator)
            )
        except Misfit as fault:
            raise grid.fault(fault.problem, row, column) from None
        if isinstance(cost, bool) or not isinstance(cost, int | float) or not 0 <= cost <= MAX_COST:
            raise grid.fault(f"a cost must be a number from 0 up, not '{str(cell)[:60]}'.", row, column)
        costs[name] = float(cost)
    if sum(cost > 0 for cost in costs.values()) < 2:
        raise BadInput(
            f"{grid.label}: it needs two or more costs above 0, since each is judged by the others."
        )
    return costs


def _fraction(cell: Cell) -> float:
    """As a challenge rating is written; 0 if it is none."""
    found = re.fullmatch(r"(\d{1,3}) ?/ ?([1-9]\d{0,2})", str(cell))
    return int(found[1]) / int(found[2]) if found else {"½": 0.5, "¼": 0.25, "¾": 0.75}.get(str(cell), 0)
