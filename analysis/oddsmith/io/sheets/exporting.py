"""`export`: one of a scenario's tables, as a sheet to start from."""

import os
import re
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any, get_args

import pandas as pd
import tomlkit

from oddsmith_sim.engine import BadInput, Model, Scenario, find, fold, join_path
from oddsmith_sim.names import match
from oddsmith_sim.scenario import name_of, plain

from .. import workbook_tabs
from ..datasets import as_rows, content
from ..earlier_results import DATA
from ..loading import ScenarioLike, load
from ..writing import claim
from .cells import EMPTY_TEXT
from .headings import headings
from .shapes import REQUIRED, SheetShape, Stat, is_list, is_model, part

SUFFIXES = (".csv", ".tsv", ".xlsx")


def export(
    scenario: ScenarioLike, table: str, out: str | os.PathLike[str] | None = None, *, force: bool = False
) -> pd.DataFrame:
    """The table at a path, such as "bestiary" or "red.units", with a row for each entry.

    `out` is a .csv, .tsv or .xlsx file, which a scenario can name in the table's place. A file that
    is already there may hold a designer's work, so it is replaced only with `force`. In a workbook that
    replaces the table's own tab, or adds one, and the other tabs are kept.
    """
    found = _tables(load(scenario))
    table = find(table, found, "table")
    stat, entries = found[table]
    shape = SheetShape.of(stat.annotation)
    assert shape is not None
    if shape.named:
        rows = [[name, *_row(shape, entry, part(stat.default, name))] for name, entry in entries.items()]
    else:
        rows = [_row(shape, entry, REQUIRED) for entry in entries]
    models = list(entries.values() if shape.named else entries) if shape.is_open else []
    further = list({fold(name): name for model in models for name in model.model_extra}.values())
    for row, model in zip(rows, models, strict=False):
        row += [None if (value := part(model, name)) is REQUIRED else _cell(plain(value)) for name in further]
    frame = pd.DataFrame(rows, columns=[*headings(shape), *further], dtype=object)
    if out is not None:
        save_sheet(frame, table, Path(out), force)
    return frame


def save_sheet(frame: pd.DataFrame, table: str, path: Path, force: bool) -> str:
    """Gives what to call it in a scenario."""
    place = claim(path, SUFFIXES, None, read=True)
    is_workbook = path.suffix.lower() == ".xlsx"
    tab = re.sub(r"[][\\/*?:']", "_", table)[-31:]  # all that Excel allows
    if place.seen and path.stat().st_size:
        if not force:
            advice = "use --force to put the table in it" if is_workbook else "replace it with --force"
            raise BadInput(f"{path}: it is already there. Name another file, or {advice}.")
        if is_workbook and workbook_tabs.has_more_than(path, [tab]):
            tab = _tab_for(tab, list(frame.columns), path)
            if why := workbook_tabs.objection(path, [tab]):
                raise BadInput(f"{path}: {why}. Export to another file, and copy the tab across.")
            place.write(partial(workbook_tabs.write_into, path, {tab: as_rows(frame)}))
            return f"{path}#{tab}"
    if is_workbook:
        return str(place.write(partial(workbook_tabs.write_new, {tab: as_rows(frame)})))
    return str(place.write(content(frame, path.suffix)))


def _tab_for(name: str, columns: list[str], path: Path) -> str:
    """The tab that has the table's name, or an export of it by 0.1.0, or else a new one."""
    with workbook_tabs.opened(path) as book:
        if own := match(name, book.sheetnames):
            return own
        earlier = next(workbook_tabs.values(book[DATA]), []) if DATA in book.sheetnames else []
    return DATA if earlier and set(earlier) <= set(columns) else name


def tables(scenario: ScenarioLike) -> dict[str, int]:
    """The path of each table that can be a sheet, and its number of rows."""
    return {path: len(entries) for path, (_, entries) in _tables(load(scenario)).items()}


def _tables(scenario: Scenario) -> dict[str, tuple[Stat, Any]]:
    return {join_path(stat.keys): (stat, value) for stat, value in _walk(Stat((), type(scenario)), scenario)}


def _walk(stat: Stat, value: Any) -> Iterator[tuple[Stat, Any]]:
    if value is not None and SheetShape.of(stat.annotation):
        yield stat, value
    if isinstance(value, Model | Mapping):
        for key, item in (value.fields() if isinstance(value, Model) else value).items():
            if isinstance(item, Model | Mapping | list | tuple) and (below := stat.below(str(key))):
                yield from _walk(below, item)
    elif value is not None and is_list(stat.kind):
        for position, item in enumerate(value, 1):
            keys = (*stat.keys, name_of(item) or str(position))
            yield from _walk(Stat(keys, get_args(stat.kind)[0]), item)


def _row(shape: SheetShape, entry: Any, usual: Any) -> list[Any]:
    """`usual` is the game's own entry of that name, which an empty cell would not change."""
    cells: list[Any] = []
    for stat in shape.stats:
        value = plain(part(entry, *stat.keys))
        if value == "" and stat.optional:
            cells.append(EMPTY_TEXT)
        elif value is None or value in ([], {}, ""):
            before = part(usual, *stat.keys)
            understood = plain(stat.default) == value and (before is REQUIRED or plain(before) == value)
            cells.append(None if understood else "none")
        elif isinstance(value, list | dict):
            cells.append(_written(value, stat))
        else:
            cells.append(_cell(value))
    stats = [place for place, stat in enumerate(shape.stats) if stat.keys != ("name",)]
    if stats and all(cells[place] is None for place in stats):
        cells[stats[0]] = "none"  # a row with only a name would be taken for a slip
    return cells


def _cell(value: Any) -> Any:
    return ("yes" if value else "no") if isinstance(value, bool) else value


def _written(value: Any, stat: Stat) -> str:
    words = is_list(stat.kind) and not is_model(get_args(stat.kind)[0])
    if words and all(
        isinstance(item, str) and fold(item).isidentifier() and item != "none" for item in value
    ):
        return ", ".join(value)
    return _inline(value)


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        pairs = (f"{tomlkit.key(str(key)).as_string()} = {_inline(item)}" for key, item in value.items())
        return "{ " + ", ".join(pairs) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(_inline, value)) + "]"
    return str(tomlkit.item("none" if value is None else value).as_string())
