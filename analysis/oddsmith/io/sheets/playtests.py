"""A sheet of playtests: a row for each game that was played, and a column for each result that was noted."""

import math
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oddsmith_sim.engine import BadInput, Misfit, Scenario, fold, metrics_of
from oddsmith_sim.names import match, nearest, unknown
from oddsmith_sim.rules import Metric
from oddsmith_sim.wording import listed

from ..files import guard
from .cells import NOTHING, value_of
from .formats import SHEETS, read_grids
from .grid import Cell, Grid, Spoilt, letters
from .headings import NOTES, TITLE_ROWS, Header, bare
from .rows import entry_rows, refuse_hidden
from .shapes import Stat
from .summaries import without_labelled_summaries

SheetLike: TypeAlias = str | os.PathLike[str] | pd.DataFrame

MAX_GAMES = 5000
TAB = "playtests"
_NOT_NOTED = frozenset({"", "?", "??", "???", "na", "nan", "unknown", "not noted", *NOTHING} - {"none"})
_TICKS = frozenset("x✓✔")
_ABOUT_A_GAME = re.compile(
    r"(?:date|day|when|where|time|no|nr|number|id|name|game|session|playtest|test|table|group|gm|who|player)s?"
    r"(?:_(?:#|no|nr|number|id|name|date|played))?\.?"
)
_A_SET_UP = re.compile(r"(?:scenario|mission|encounter|adventure|set_?up)s?")
_A_HEAD_COUNT = re.compile(r"(?:(?:no\.?|number)_of_)?(?:players|pcs)|(?:party|group)_size|player_count")
_KINDS = {"bool": bool, "int": int, "float": float, "text": str}


@dataclass(frozen=True)
class Games:
    grid: Grid
    metrics: list[Metric]
    """Those that some game has, in the game's own order."""
    values: NDArray[np.float64]
    """By game and metric. A blank is NaN, a yes 1, and a name its place among the choices."""
    rows: list[int]
    """Where each game is in the grid."""
    columns: dict[tuple[int, int], int]
    """The grid's column of each value."""
    left_out: list[str]
    """Headings that are no result, and not plainly notes."""
    mixed: list[str]
    """Headings that tell how a game was set up, where the games differ in it."""

    def place(self, game: int, metric: int | None = None) -> str:
        """As "row 5", or "cell C5"."""
        return self.grid.place(self.rows[game], None if metric is None else self.columns[game, metric])


def empty_sheet(scenario: Scenario) -> str:
    """As CSV, with headings for the results that matter; or, if the game names none, for its first few."""
    game, metrics = scenario.simulator, metrics_of(scenario)
    usual = [name for name, each in metrics.items() if not (each.detail or each.timeout)][:6]
    names = dict.fromkeys([game.headline_of(scenario) or "", *(game.highlights_of(scenario) or usual)])
    can_vary = [name for name, each in metrics.items() if each.least is None or each.least != each.most]
    headings = [name for name in names if name in can_vary] or usual
    before, after = ([f"# {name}" if name in metrics else name] for name in ("date", "notes"))
    return pd.DataFrame(columns=[*before, *map(guard, headings), *after]).to_csv(
        index=False, lineterminator="\n"
    )


def read_games(sheet: SheetLike, metrics: Mapping[str, Metric]) -> Games:
    """A heading is a column's name or its label."""
    known = {_folded(each.label): each for each in reversed(list(metrics.values()))}
    known |= {_whole(each.label): each for each in reversed(list(metrics.values()))}
    known |= {_folded(name): each for name, each in metrics.items()}
    grid = _tab(_grids(sheet), known)
    header, left_out = _header(grid, known, metrics)
    rows = [row for row in entry_rows(grid, header) if not _is_a_remark(grid, row)]
    rows = without_labelled_summaries(grid, header, rows)
    if len(rows) > MAX_GAMES:
        raise BadInput(f"{grid.label}: it has {len(rows):,} games, and the limit is {MAX_GAMES:,}.")
    found: dict[tuple[int, str], tuple[float, int]] = {}
    for column, stat in header.stats.items():
        metric = metrics[stat.keys[0]]
        _refuse_bare_ticks(grid, header, rows, column)
        for row in rows:
            try:
                value = _value(grid.at(row, column), metric, stat, grid.separator)
            except Misfit as fault:
                raise grid.fault(f"{metric.label}: {fault}", row, column) from None
            if value is not None and found.setdefault((row, metric.name), (value, column))[0] != value:
                other = grid.place(row, found[row, metric.name][1])
                raise grid.fault(
                    f"'{metric.label}' is in {other} too, and they differ. Keep one.", row, column
                )
    rows = sorted({row for row, _ in found})
    if not rows:
        problem = "there are no games under these headings. Fill in a row for each game that you play."
        raise grid.fault(problem, header.row)
    refuse_hidden(grid, rows, "every row of this sheet counts")
    names = {name for _, name in found}
    noted = [metric for name, metric in metrics.items() if name in names]
    values, columns = np.full((len(rows), len(noted)), math.nan), {}
    for game, row in enumerate(rows):
        for at, metric in enumerate(noted):
            if cell := found.get((row, metric.name)):
                values[game, at], columns[game, at] = cell
    mixed = _mixed(grid, header, rows)
    return Games(grid, noted, values, rows, columns, [each for each in left_out if each not in mixed], mixed)


def _mixed(grid: Grid, header: Header, rows: list[int]) -> list[str]:
    found = []
    for column, heading in grid.filled(header.row):
        name = "" if column in header.stats or str(heading).startswith("#") else _folded(heading)
        if _A_SET_UP.fullmatch(name) or _A_HEAD_COUNT.fullmatch(name):
            cells = {fold(str(grid.at(row, column))) for row in rows} - {""}
            if len(cells) > 1 and (_A_SET_UP.fullmatch(name) or all(cell[0].isdigit() for cell in cells)):
                found.append(str(heading)[:100])
    return found


def _grids(sheet: SheetLike) -> list[Grid]:
    if isinstance(sheet, str | os.PathLike):
        return read_grids(os.fspath(sheet), Path(), SHEETS)
    if not isinstance(sheet, pd.DataFrame) or not len(sheet.columns):
        raise BadInput("give the playtests as the name of a sheet, or as a DataFrame with a row for each.")
    grid = Grid("the playtests")
    grid.add(0, [str(name) for name in sheet])
    for index, row in enumerate(sheet.astype(object).where(sheet.notna(), "").itertuples(index=False), 1):
        grid.add(index, [cell if isinstance(cell, int | float) else str(cell).strip() for cell in row])
    return [grid]


def _folded(heading: Cell) -> str:
    return fold(bare(heading).replace("’", "'"))


def _whole(heading: Cell) -> str:
    return fold(str(heading)[:200].strip(":*? ").replace("’", "'"))


def _headed(heading: Cell, known: Mapping[str, Metric]) -> Metric | None:
    """What is in brackets may be a part of the label, or say whose it is, as in `Kills (cop)`."""
    names = [_whole(heading)]
    if whose := re.search(r"\(([^()]+)\)[:*? ]*$", str(heading)[:200]):
        names += [_folded(f"{whose[1]}{s} {bare(heading)}") for s in ("", "'s")]
    names += [_folded(heading), _folded(re.sub(r"['’]s\b", "", bare(heading)))]  # Cop's kills
    return next((known[name] for name in names if name in known), None)


def _best_row(grid: Grid, known: Mapping[str, Metric]) -> tuple[int, int]:
    """How many headings the row with the most of them has, and that row. Of equals it is the fuller, since
    a title may be one of those words."""

    def score(row: int) -> tuple[int, int]:
        cells = [cell for _, cell in islice(grid.filled(row), 2000)]
        count = sum(bool(_headed(cell, known)) for cell in cells)
        return count, min(2, len(cells))

    row = max(islice(grid.rows, TITLE_ROWS), key=score)
    return score(row)[0], row


def _tab(grids: list[Grid], known: Mapping[str, Metric]) -> Grid:
    """The tab called Playtests, or else the only one with the game's headings."""
    tabs = {grid.tab: grid for grid in grids}
    if found := match(TAB, tabs):
        return tabs[found]
    counts = [_best_row(grid, known)[0] for grid in grids]
    fitting = [grid for grid, count in zip(grids, counts, strict=True) if count >= min(2, max(counts))]
    if len(fitting) > 1 and max(counts):
        labels = " or ".join(f'"{Path(grid.label).name}"' for grid in fitting[:10])
        raise BadInput(f"{fitting[0].label}: more than one tab could be the playtests. Name one: {labels}.")
    return fitting[0]


def _header(
    grid: Grid, known: Mapping[str, Metric], metrics: Mapping[str, Metric]
) -> tuple[Header, list[str]]:
    count, row = _best_row(grid, known)
    if not count:
        names = listed((name for name, each in metrics.items() if not each.detail), 25, "or")
        raise BadInput(f"{grid.label}: no row names the results that were noted. Head a column with {names}.")
    if count == 1 and len({_folded(next(grid.filled(each))[1]) for each in grid.rows} & known.keys()) > 1:
        raise grid.fault(
            "the results run down the side. Give each game a row, and each result a column.", row
        )
    stats, left_out = {}, []
    filled = {column for each in grid.rows if each > row for column, _ in grid.filled(each)}
    for column in sorted(filled | set(range(len(grid.rows[row])))):
        heading = str(grid.at(row, column))
        if metric := None if heading.startswith("#") else _headed(heading, known):
            stats[column] = Stat((metric.name,), _KINDS[metric.kind])
        elif column not in filled or NOTES.search(heading) or _ABOUT_A_GAME.fullmatch(_folded(heading)):
            continue
        elif close := nearest(_folded(heading), known, cutoff=0.8):
            problem = f"no result is called '{heading[:100]}'. Did you mean '{known[close].name}'?"
            raise grid.fault(
                f"{problem} To keep a column of your own, start its heading with #.", row, column
            )
        elif heading:
            left_out.append(heading[:100])
        elif grid.separator and column >= len(grid.rows[row]) and len(grid.rows[row]) - 1 in stats:
            raise grid.fault(
                "lies beyond the last heading, so this row's cells may have slipped. "
                f'Put "quotes" around a cell that holds {grid.separator!r}, or give the column a heading.',
                next(each for each in grid.rows if each > row and grid.at(each, column) != ""),
                column,
            )
        elif stats and column < len(grid.rows[row]):
            left_out.append(f"column {letters(column)}")
    first = min(filled, default=0)
    return Header(row, None if first in stats else first, stats), left_out


def _is_a_remark(grid: Grid, row: int) -> bool:
    """A line of words by itself, above or below the games."""
    (_, first), *others = grid.filled(row)
    return not others and len(re.findall(r"[^\W\d]{2,}", str(first))) > 2 and not isinstance(first, Spoilt)


def _refuse_bare_ticks(grid: Grid, header: Header, rows: list[int], column: int) -> None:
    """Where only the yeses are marked, a blank may be a no."""
    cells = {
        str(grid.at(row, column)).lower() for row in rows if any(grid.at(row, c) != "" for c in header.stats)
    }
    if "" in cells and cells & _TICKS and cells <= {"", *_TICKS}:
        problem = "this column has only ticks and blanks, and a blank means 'not noted'. Write no for a no."
        raise grid.fault(problem, header.row, column)


def _value(cell: Cell, metric: Metric, stat: Stat, separator: str) -> float | None:
    text = str(cell).lower()
    if metric.kind == "text" and (choice := match(str(cell), metric.choices)):
        return metric.choices.index(choice)
    if text in _NOT_NOTED:
        return None
    if metric.kind == "text":
        raise Misfit(cell.problem if isinstance(cell, Spoilt) else unknown(str(cell), metric.choices, "name"))
    if text == "none":
        return 0
    value = value_of(cell, stat, separator)
    if isinstance(value, str) and (metric.least, metric.most) == (0, 1) and value.isalpha():
        value = value_of(cell, Stat(stat.keys, bool), separator)
    if not isinstance(value, int | float) or not abs(value) < 1e30:
        raise Misfit(f"must be a number, not '{str(cell)[:100]}'. Leave it blank if it was not noted.")
    if metric.kind == "int" and value % 1:
        raise Misfit(
            f"must be a whole number, not {value:g}. If this row is no game, begin it with # and a space."
        )
    if value < 0 and metric.least is not None and metric.least >= 0:
        raise Misfit(f"cannot be below 0, but it is {value:g}.")
    return value
