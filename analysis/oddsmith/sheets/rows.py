"""Tells a stat sheet's entries from the other rows that people keep in it."""

from oddsmith_sim.engine.names import fold

from .cells import is_number
from .grid import Cell, Grid
from .headings import Header

_TOTALS = {"total", "totals", "total:", "sum", "grand_total"}


def entry_rows(grid: Grid, header: Header) -> list[int]:
    rows = [row for row in grid.rows if row > header.row and _is_entry(grid, header, row)]
    if rows and _is_units(grid, header, rows[0]):
        rows.pop(0)
    if len(rows) > 1 and _is_total(grid, header, rows):
        rows.pop()
    *whole, last = (len(grid.rows[row]) for row in (header.row, *rows))
    if rows and grid.open_ended and last <= max(header.stats, default=0) < min(whole):
        raise grid.fault("it has fewer cells than the other rows. Is the file cut short?", rows[-1])
    return rows


def _is_entry(grid: Grid, header: Header, row: int) -> bool:
    """Whether a row is more than a note, a # comment or the header again."""
    columns = sorted({*header.stats, *([] if header.key is None else [header.key])})
    cells = [cell for column in columns if (cell := grid.at(row, column)) != ""]
    if not cells or (grid.rows[row] == grid.rows[header.row] and len(cells) > 1):
        return False
    return not (str(cells[0]).startswith("#") and (len(cells) == 1 or str(cells[0]).startswith("# ")))


def _is_units(grid: Grid, header: Header, row: int) -> bool:
    """A second header row, such as "steps" under Speed: no name, and words where the numbers belong."""
    if row != header.row + 1 or header.key is None or grid.at(row, header.key) != "":
        return False
    numbers = [grid.at(row, column) for column, stat in header.stats.items() if stat.kind in (int, float)]
    return any(numbers) and not any(map(is_number, numbers))


def _is_total(grid: Grid, header: Header, rows: list[int]) -> bool:
    *others, last = rows
    if header.key is None or fold(str(grid.at(last, header.key))) not in _TOTALS:
        return False
    for column in header.stats:
        total = _amount(grid.at(last, column))
        if total and abs(total - sum(_amount(grid.at(row, column)) for row in others)) < 1e-6:
            return True
    problem = "this row is named as a total, but it is not the sum of the others. Delete it, or rename it."
    raise grid.fault(problem, last, header.key)


def _amount(cell: Cell) -> float:
    try:
        return float(str(cell).replace(",", "."))
    except ValueError:
        return 0
