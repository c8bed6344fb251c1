"""Finds the roll tables in a file: their columns of rolls, their dice and their results."""

import math
import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from oddsmith_sim.engine import Dice, Misfit, Span, dice, span
from oddsmith_sim.engine.names import fold

from .grid import Cell, Grid, Spoilt, letters, undated

_DIE = r"(?:\d{1,9} ?)?d(?:\d{1,9}|%)!?(?:[kd][hl]?\d{0,3})?"
_NAMED_DIE = re.compile(rf"(?<![\w.])(?=\d*d){_DIE}(?: ?[-+−–x×*] ?(?:{_DIE}|\d+))*(?!\w)", re.IGNORECASE)
_ROLL = re.compile(r"(?:(?:die|dice|modified|total) )?(?:rolls?|rolled|margins?)\b|die$|d$")
_MAYBE_ROLL = ("dice", "range")  # a weapon has these too
_NOT_ROLLS = re.compile(r"\b(?:date|added|updated|created|notes?|pages?|id)\b|^#$|^no\.?$")
_MAX_COLUMNS = 100


@dataclass(frozen=True)
class Row:
    place: str
    rolls: Span
    result: str


@dataclass
class RollColumn:
    """One column of rolls: a table to check."""

    grid: Grid
    heading: str
    letter: str
    die: Dice | None
    rows: list[Row]
    sure: bool
    """It is more than a column of plain numbers, which any table may have."""


@dataclass
class _Block:
    """The rows of one table, and those above it: titles, and last the header."""

    grid: Grid
    above: list[int]
    body: list[int]

    def heading(self, column: int) -> str:
        cell = self.grid.at(self.above[-1], column) if self.above else ""
        return "" if isinstance(cell, Spoilt) else str(cell)[:200]

    def cells(self, column: int) -> list[Span | Spoilt | None]:
        return [_rolls(cell) for row in self.body if (cell := self.grid.at(row, column)) != ""]

    def die(self, column: int) -> Dice | None:
        """The die in the column's heading; else in the header's corner, a title, or the tab's name."""
        *titles, header = [[cell for _, cell in self.grid.filled(row)] for row in self.above] or [[]]
        corner = [cell for cell in header if len(header) == 1 or _NAMED_DIE.fullmatch(str(cell))]
        over = [self.grid.at(row, column) for row in reversed(self.above[:-1])]
        texts = [self.heading(column), *corner, *over, *(c for row in reversed(titles) for c in row)]
        for text in [*texts, self.grid.tab]:
            if isinstance(text, str) and (found := _NAMED_DIE.search(text[:200])):
                try:
                    return dice(found[0])
                except Misfit as fault:
                    raise self.grid.fault(
                        str(fault), (self.above or self.body)[-1 if self.above else 0]
                    ) from None
        return None


def roll_columns(grid: Grid, die: Dice | None, wanted: list[str]) -> list[RollColumn]:
    """`wanted` has the headings or letters of the columns to take; if it is empty, they are found."""
    found: list[RollColumn] = []
    for block in _blocks(grid):
        width = max(len(grid.rows[row]) for row in block.body)
        columns = [
            column for column in range(min(width, _MAX_COLUMNS)) if any(map(_counts, block.cells(column)))
        ]
        if wanted:
            names = set(map(fold, wanted))
            columns = [c for c in columns if {fold(block.heading(c)), letters(c).lower()} & names]
        else:
            columns = _choose(block, columns, die)
        for column in columns:
            heading, rows = block.heading(column), _rows(block, column, columns)
            sure = bool(wanted) or _is_roll_heading(heading) or any(map(_is_range, block.cells(column)))
            table = RollColumn(grid, heading, letters(column), block.die(column), rows, sure)
            if found and _continues(found[-1], table):
                found[-1].rows += rows
            else:
                found.append(table)
    return found


@lru_cache(maxsize=65536, typed=True)
def _rolls(cell: Cell) -> Span | Spoilt | None:
    """None for a cell that is no rolls."""
    cell = undated(cell)
    if isinstance(cell, Spoilt):
        return cell
    try:
        return span(str(cell).rstrip("*†‡.:") if re.search(r"\d[.:]?[*†‡]*$", str(cell)) else cell)
    except Misfit:
        return None


def _counts(rolls: Span | Spoilt | None) -> bool:
    return isinstance(rolls, Spoilt) or bool(rolls and rolls.runs)


def _is_range(rolls: Span | Spoilt | None) -> bool:
    if isinstance(rolls, Span):
        return len(rolls.runs) > 1 or any(low != high for low, high in rolls.runs)
    return rolls is not None


def _is_roll_heading(cell: Cell) -> bool:
    return isinstance(cell, str) and bool(_NAMED_DIE.search(cell[:200]) or _ROLL.match(cell[:200].lower()))


def _may_head_rolls(cell: Cell) -> bool:
    return _is_roll_heading(cell) or str(cell).lower() in _MAYBE_ROLL


def _blocks(grid: Grid) -> list[_Block]:
    """A table starts under each header that names a roll; the first may have no header at all."""
    rows = list(grid.rows)
    numbers = {
        row: {c for c, cell in grid.filled(row) if c < _MAX_COLUMNS and _counts(_rolls(cell))} for row in rows
    }
    starts = [
        index
        for index, (header, first) in enumerate(pairwise(rows), 1)
        if any(_may_head_rolls(grid.at(header, column)) for column in numbers[first])
        and not any(_is_range(_rolls(grid.at(header, column))) for column in numbers[header])
        and (index == 1 or not numbers[header] & numbers[first])
    ]
    numbered = [index for index, row in enumerate(rows[: starts[0] if starts else None]) if numbers[row]]
    wide = [index for index in numbered if len(list(grid.filled(rows[index]))) > 1] or numbered
    if len(wide) > (2 if starts else 0):  # a few numbers above a header belong to its title
        starts.insert(0, wide[0])
    blocks, top = [], 0
    for start, following in pairwise([*starts, len(rows) + 1]):
        end = following - 1
        while following <= len(rows) and end > start + 1 and not numbers[rows[end - 1]]:
            end -= 1  # the next table's title
        blocks.append(_Block(grid, rows[top:start], rows[start:end]))
        top = end
    return [block for block in blocks if block.body]


def _choose(block: _Block, columns: list[int], die: Dice | None) -> list[int]:
    """The columns of rolls, among those with numbers: results can be numbers too."""
    if headed := [column for column in columns if _is_roll_heading(block.heading(column))]:
        return headed
    numeric = [
        column
        for column in columns
        if 2 * block.cells(column).count(None) <= len(block.cells(column))
        and not _NOT_ROLLS.search(block.heading(column).lower())
    ] or [column for column in columns[:1] if die]
    ranges = [column for column in numeric if any(map(_is_range, block.cells(column)))]
    fitting = [
        column
        for column in numeric
        if _fills(block.cells(column), block.die(column) or die)
        or (column in ranges and _in_order(block.cells(column)))
    ]
    return fitting or ranges[:1] or numeric[:1]


def _runs(cells: list[Span | Spoilt | None]) -> list[tuple[float, float]]:
    return [(min(run), max(run)) for cell in cells if isinstance(cell, Span) for run in cell.runs]


def _in_order(cells: list[Span | Spoilt | None]) -> bool:
    """Rolls mostly lie apart, where ranges that are results, such as 1-4 or 1-6 goblins, mostly do not."""
    runs = sorted(_runs(cells))
    return 2 * sum(first[1] >= second[0] for first, second in pairwise(runs)) <= len(runs)


def _fills(cells: list[Span | Spoilt | None], die: Dice | None) -> bool:
    """Whether plain numbers are most of the die's own, each once."""
    lows = [low for low, _ in _runs(cells)]
    if die is None or len(set(lows)) < len(lows) or not all(die.least <= low <= die.most for low in lows):
        return False
    return 3 * len(lows) >= 2 * (die.most - die.least + 1)


def _rows(block: _Block, column: int, taken: list[int]) -> list[Row]:
    grid, rows = block.grid, []
    width = len(grid.rows[block.above[-1]]) if block.above else 0
    for row in block.body:
        cells = list(grid.rows[row])
        extra = cells[column + 1 : column + 1 + len(cells) - width] if 1 < width < len(cells) else []
        if grid.separator == "," and len(taken) == 1 and extra and all(_counts(_rolls(c)) for c in extra):
            cells[column : column + len(extra) + 1] = [",".join(map(str, [cells[column], *extra]))]  # 3,4
        cell = cells[column] if column < len(cells) else ""
        rolls = _rolls(cell)
        if isinstance(rolls, Spoilt):
            raise grid.fault(rolls.problem, row, column)
        if cell == "" or (rolls is None and _is_remark(grid, row, str(cell))):
            continue
        try:
            rolls = rolls or span(cell)
        except Misfit as fault:
            raise grid.fault(str(fault), row, column) from None
        rows.append(Row(grid.place(row, column), rolls, _result(block, cells, taken, column)))
    return rows


def _result(block: _Block, cells: list[Cell], taken: list[int], column: int) -> str:
    """What names the row: words rather than a number, and nearest after its rolls if those come first."""
    start = column if 0 in taken else 0
    others = [c for c in (*range(start, len(cells)), *range(start)) if c not in taken and cells[c] != ""]
    readable = [c for c in others if not isinstance(cells[c], Spoilt)]
    best = min(
        readable, key=lambda c: (fold(block.heading(c)) != "result", _counts(_rolls(cells[c]))), default=None
    )
    return "" if best is None else str(cells[best])


def _is_remark(grid: Grid, row: int, text: str) -> bool:
    """A subheading, a footnote or a total, and not a mistyped roll."""
    alone = len(list(grid.filled(row))) == 1 and not text[0].isdigit() and re.search(r"[^\W\d]{3}", text)
    return bool(alone) or text.startswith("#") or fold(text) in ("total", "totals")


def _continues(first: RollColumn, second: RollColumn) -> bool:
    """A long table is often printed in halves, side by side or with its header again."""
    ends = [[end for row in table.rows for run in row.rolls.runs for end in run] for table in (first, second)]
    same = bool(first.heading) and (first.heading, first.die) == (second.heading, second.die)
    return (
        same
        and min(ends[1], default=-math.inf) > min(ends[0], default=0)
        and (max(ends[1], default=0) > max(ends[0], default=0))
    )
