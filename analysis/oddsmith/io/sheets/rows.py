"""Tells a stat sheet's entries from the other rows that people keep in it."""

from .cells import is_number
from .grid import Grid
from .headings import Header


def entry_rows(grid: Grid, header: Header) -> list[int]:
    rows = [row for row in grid.rows if row > header.row and _is_entry(grid, header, row)]
    if rows and _is_units(grid, header, rows[0]):
        rows.pop(0)
    *whole, last = (len(grid.rows[row]) for row in (header.row, *rows))
    if rows and grid.open_ended and last <= max(header.stats, default=0) < min(whole):
        raise grid.fault("it has fewer cells than the other rows. Is the file cut short?", rows[-1])
    return rows


def vouched_for(grid: Grid, rows: list[int]) -> set[int]:
    """The rows that ! and a space mark as real, whatever they look like. It takes the marks off."""
    marked = [(row, at) for row in rows for at, cell in grid.filled(row) if str(cell).startswith("! ")]
    for row, at in marked:
        grid.rows[row][at] = str(grid.rows[row][at])[2:].strip()
    return {row for row, _ in marked}


def refuse_hidden(grid: Grid, rows: list[int], why: str = "every row of this sheet plays") -> None:
    """Where every row plays, hiding one may or may not be meant to leave it out."""
    for row in rows:
        if row in grid.hidden:
            raise grid.fault(
                f"is hidden or filtered out, and {why}. "
                "Show it again; to leave it out, delete it or begin it with # and a space.",
                row,
            )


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
