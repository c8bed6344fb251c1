"""Finds a stat sheet's header row, and what each column under it holds."""

import logging
import re
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from oddsmith_sim.engine import BadInput, fold, join_path
from oddsmith_sim.names import nearest, unknown
from oddsmith_sim.scenario import split_path

from .cells import is_number
from .grid import Cell, Grid
from .shapes import SheetShape, Stat, named_value

VALUE = "value"
"""The heading in a table whose entries are single values."""
TITLE_ROWS = 50
NOTES = re.compile(
    r"^[#_]|(?:^|[\W_])(?:notes?|comments?|remarks?|descriptions?|desc|flavou?r|fluff|lore|source|page|todo"
    r"|notizen|notiz|bemerkung(?:en)?|kommentar|notas?|remarques?)(?:$|[\W_])",
    re.IGNORECASE,
)
_log = logging.getLogger("oddsmith")


@dataclass(frozen=True)
class Header:
    row: int
    key: int | None
    """The column of names."""
    stats: dict[int, Stat]


def heading_of(stat: Stat) -> str:
    return join_path(stat.keys) or VALUE


def headings(shape: SheetShape) -> list[str]:
    return [*([shape.key] if shape.named and shape.key else []), *map(heading_of, shape.stats)]


def best_row(grid: Grid, shape: SheetShape) -> tuple[int, int]:
    """How many headings the row with the most of them has, and that row."""

    def known(row: int) -> int:
        cells = [cell for _, cell in islice(grid.filled(row), 200)]
        return sum(_is_key(cell, shape) or _stat(cell, shape) is not None for cell in cells)

    return max(((known(row), row) for row in islice(grid.rows, TITLE_ROWS)), key=lambda found: found[0])


def find_header(grid: Grid, shape: SheetShape) -> Header:
    known, row = best_row(grid, shape)
    if not known and not shape.stats[0].keys:  # two columns can have any headings, such as Item and Points
        row = next((row for row in grid.rows if len(list(grid.filled(row))) > 1), row)
        known = not any(is_number(cell) for _, cell in grid.filled(row))
    if not known:
        raise BadInput(f"{grid.label}: no row names the columns. Begin with: {', '.join(headings(shape))}.")
    key: int | None = None
    stats: dict[int, Stat] = {}
    taken: dict[str, int] = {}
    others = []
    for column in range(max(map(len, grid.rows.values()))):
        cell = grid.at(row, column)
        stat = _stat(cell, shape)
        if stat is None and not _is_key(cell, shape):
            others.append(column)
            continue
        heading = fold(heading_of(stat) if stat else str(shape.key))
        if taken.setdefault(heading, column) != column:
            first = grid.place(row, taken[heading])
            raise grid.fault(f"the column '{cell}' is given twice, first in {first}. Keep one.", row, column)
        key = column if heading == shape.key else key
        if stat:
            stats[column] = stat
    below = _cells_below(grid, row, others)
    others = [column for column in below if not NOTES.search(str(grid.at(row, column)))]
    if key is None and shape.key and (shape.named or _needs_name(shape)):
        key = _names_column(grid, shape, row, {column: below[column] for column in others})
        others.remove(key)
        if not shape.named:
            stats[key] = next(stat for stat in shape.stats if stat.keys == ("name",))
    if not stats and not shape.stats[0].keys and len(others) == 1:
        stats[others.pop()] = shape.entry
    for column in others:
        name = bare(grid.at(row, column))
        if (
            shape.is_open
            and fold(name).isidentifier()
            and (shape.has_formulas or not _is_prose(below[column]))
        ):
            if taken.setdefault(fold(name), column) != column:
                raise grid.fault(f"the column '{name}' is given twice. Keep one.", row, column)
            stats[column] = named_value(name)
            continue
        _refuse_unless_notes(grid, shape, row, column, below[column])
    return Header(row, key, stats)


def bare(cell: Cell) -> str:
    """A heading without its trimmings, as in `Speed (steps):`."""
    return re.sub(r"\([^()]*\)$", "", str(cell)[:200].strip(":*? ")).strip()


def _is_key(cell: Cell, shape: SheetShape) -> bool:
    return fold(bare(cell)) == shape.key


def _stat(cell: Cell, shape: SheetShape) -> Stat | None:
    if not shape.stats[0].keys:
        return shape.entry if fold(bare(cell)) == VALUE else None
    stat: Stat | None = None
    with suppress(BadInput):
        keys = split_path(bare(cell).removesuffix("."))
        stat = shape.entry
        for key in keys:
            stat = stat.below(key) if stat else None
    return stat


def _cells_below(grid: Grid, header: int, columns: list[int]) -> dict[int, dict[int, Cell]]:
    """The filled cells of those columns that have any, by row."""
    below: dict[int, dict[int, Cell]] = {column: {} for column in columns}
    for row in grid.rows if columns else ():
        for column, cell in grid.filled(row) if row > header else ():
            if column in below:
                below[column][row] = cell
    return {column: cells for column, cells in below.items() if cells}


def _needs_name(shape: SheetShape) -> bool:
    return bool(shape.entry.kind.model_fields["name"].is_required())


def _names_column(grid: Grid, shape: SheetShape, row: int, others: dict[int, dict[int, Cell]]) -> int:
    """People head the names "Zombie" or "Weapon", or nothing; but then the names come first."""
    first = min(column for each in grid.rows if each >= row for column, _ in islice(grid.filled(each), 1))
    if first in others and not all(map(is_number, others[first].values())):
        return first
    raise grid.fault(f"no column is headed '{shape.key}'. Each row needs its name.", row)


def _is_prose(cells: dict[int, Cell]) -> bool:
    return 2 * sum(len(str(cell).split()) > 3 for cell in cells.values()) >= len(cells)


def _refuse_unless_notes(
    grid: Grid, shape: SheetShape, row: int, column: int, cells: dict[int, Cell]
) -> None:
    heading = str(grid.at(row, column))
    if not heading:
        if grid.separator and column >= len(grid.rows[row]):
            raise grid.fault(
                "lies beyond the last heading, so this row's cells may have slipped. "
                f'Put "quotes" around a cell that holds {grid.separator!r}, or give the column a heading.',
                next(iter(cells)),
                column,
            )
        numbering = [str(cell) for cell in cells.values()]
        if column == 0 and numbering in ([str(n + first) for n in range(len(cells))] for first in (0, 1)):
            return
        if all(len(str(cell).split()) > 1 or str(cell).startswith("#") for cell in cells.values()):
            return  # remarks in the margin
        raise grid.fault("this column has values but no heading. Name its stat, or 'notes'.", row, column)
    if not _is_prose(cells) or nearest(heading, headings(shape)):
        problem = unknown(heading, headings(shape), "column")
        raise grid.fault(f"{problem} To keep a column of your own, start its heading with #.", row, column)
    _log.warning("note: %s: the column '%s' is taken for notes.", grid.label, heading)
