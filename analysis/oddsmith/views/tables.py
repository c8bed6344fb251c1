"""What makes a view's table short enough to read."""

from collections.abc import Iterable
from itertools import count

import pandas as pd

from ..analyses.game_tables import figure_and_range
from .claims import rows_of


def in_cells(frame: pd.DataFrame, *, chance: bool = True) -> list[str]:
    """Each row's estimate, as `43.0% (42.9 to 43.1)`."""
    told = (figure_and_range(row, chance) for row in rows_of(frame))
    return [f"{figure} ({likely})" if likely else figure for figure, likely in told]


def side_by_side(
    heading: str, down: Iterable[object], across: Iterable[str], cells: Iterable[str]
) -> pd.DataFrame:
    """A row for each value of `down`, under the `heading`, and a column for each of `across`."""
    rows: dict[object, dict[str, object]] = {}
    for row, column, cell in zip(down, across, cells, strict=True):
        rows.setdefault(row, {heading: row})[column] = cell
    return pd.DataFrame(list(rows.values()))


def some_of(values: Iterable[int], most: int, *kept: int) -> list[int]:
    """About so many at round steps, with both ends; and those `kept`, which a finding quotes."""
    every = sorted(set(values))
    step = next(n * 10**tens for tens in count() for n in (1, 2, 5) if n * 10**tens * most >= len(every) - 1)
    start = next((place for place, value in enumerate(every[:step]) if value % step == 0), 0)
    return sorted({*every[:1], *every[start::step], *every[-1:], *kept})
