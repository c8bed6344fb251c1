"""The tables that a game can work out with no trials."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from oddsmith_sim.engine import BadInput, Scenario
from oddsmith_sim.wording import capitalised

from ...execution.exact_figures import called
from ...render.charts import MARKERS, PALETTE, Unchartable, as_percent, label, panels, round_ticks
from ...render.tables import TextTable
from ..game_tables import readable
from ..results import Result
from ..study import study_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_PANELS = 12
MAX_ROWS = 40


@dataclass(kw_only=True)
class ExactTable(Result):
    chances: Sequence[str] = ()
    """The columns to show in per cent."""
    headings: dict[str, str] = field(default_factory=dict)
    """What columns are called, where their own names will not do."""
    name: str = ""
    is_mainly_tables = True

    def tables(self, everything: bool) -> list[TextTable]:
        return [readable(self.frame, self.chances, self.headings)]

    def footnote(self) -> str:
        return ""

    def json(self) -> dict[str, Any]:
        return {"system": self.system, "tables": {self.name: self.records()}}

    def chart(self, ax: "Axes | None" = None) -> "Sequence[Axes]":
        """Its chances, or else its numbers, by the columns that name a row. They are lines if the last of
        those is a number, and otherwise bars."""
        frame = self.frame.rename(columns=self.headings)
        chances = [self.headings.get(name, name) for name in self.frame.columns if name in self.chances]
        keys = _keys(frame, chances)
        shown = chances or [name for name in frame.select_dtypes("number").columns if name not in keys]
        if frame.empty or not shown:
            raise Unchartable("this table has no figures to chart.")
        title = capitalised(label(self.title or "Exact odds", 500))
        if not keys:  # a single row of chances
            frame = frame[shown].melt(var_name="outcome", value_name="chance")
            keys, shown = ["outcome"], ["chance"]
        quantity = "exact chance" if chances else _spaced(", ".join(shown))
        if len(frame) > 1 and frame[keys[-1]].dtype.kind in "iuf":
            parts = list(frame.groupby(keys[:-1], sort=False))[:MAX_PANELS] if keys[:-1] else [((), frame)]
            axes = panels(ax, len(parts), 2, (5.5, 3.6) if parts[1:] else (8.0, 4.2), title)
            for panel, (names, rows) in zip(axes, parts, strict=True):
                _lines(panel, rows, keys[-1], shown)
                panel.set(title=label(", ".join(map(str, names))), ylabel=quantity)
            ends = [end for panel in axes for end in panel.get_ylim()]
            for panel in axes:  # each on its own scale, 40% and 50% would look alike
                panel.set_ylim(min(ends), max(ends))
        else:
            height = 1.6 + 0.16 * min(len(frame), MAX_ROWS) * (len(shown) + 0.6)
            axes = panels(ax, 1, 1, (8.0, min(height, 14)), title)
            _bars(axes[0], frame.head(MAX_ROWS), keys, shown)
            axes[0].set_xlabel(quantity + f", of the first {MAX_ROWS} rows" * (len(frame) > MAX_ROWS))
        for panel in axes if chances else ():
            as_percent(panel.yaxis if panel.lines else panel.xaxis)
        if shown != ["chance"] and (chances or shown[1:]):
            axes[-1].legend(loc="upper left", bbox_to_anchor=(1, 1), fontsize=9)
        return axes


def exact_table(
    title: str,
    rows: Iterable[Any],
    columns: Sequence[str] | None = None,
    *,
    chances: Iterable[str] = (),
    headings: Mapping[str, str] | None = None,
) -> ExactTable:
    """Rows are dicts, or tuples in the order of `columns`. `chances` are the columns to show in per cent,
    and `headings` say what to call those whose names read badly."""
    frame = pd.DataFrame(list(rows), columns=None if columns is None else list(columns))
    return ExactTable(frame=frame, title=title, chances=list(chances), headings=dict(headings or {}))


@dataclass(kw_only=True)
class ExactTables(Result):
    each: list[ExactTable] = field(repr=False)
    left_out: dict[str, str]
    """Why, by the table's name."""

    @property
    def _only(self) -> ExactTable:
        if len(self.each) != 1:
            names = ", ".join(table.name for table in self.each)
            raise BadInput(
                f"name the table to save, after the scenario: {names}." if names else self.findings[0]
            )
        return self.each[0]

    def tables(self, everything: bool) -> list[TextTable]:
        return [replace(each.tables(everything)[0], title=f"{each.name}: {each.title}") for each in self.each]

    def json(self) -> dict[str, Any]:
        found = {"system": self.system, "tables": {table.name: table.records() for table in self.each}}
        return found | ({"left_out": self.left_out} if self.left_out else {})

    def to_save(self) -> pd.DataFrame:
        return self._only.to_save()

    def picture(self) -> "Sequence[Axes]":
        return self._only.chart()

    def for_python(self) -> Any:
        return {table.name: table.for_python() for table in self.each}


def tables_of(scenario: Scenario) -> dict[str, ExactTable | str]:
    """A text in place of one says why this scenario cannot have it."""
    make = study_of(scenario.simulator).exact
    made = called(make, scenario) if make else {}
    if not (
        isinstance(made, Mapping)
        and all(isinstance(t, ExactTable | pd.DataFrame | str) for t in made.values())
    ):
        raise BadInput(
            f"{scenario.system}'s `exact` must return tables by name: {{'odds': exact_table(...)}}."
        )
    tables = {name: ExactTable.of(t) if isinstance(t, pd.DataFrame) else t for name, t in made.items()}
    return {
        name: each if isinstance(each, str) else replace(each, name=name, system=scenario.system)
        for name, each in tables.items()
    }


def _keys(frame: pd.DataFrame, chances: list[str]) -> list[str]:
    """The first columns: as many as it takes to tell the rows apart."""
    keys: list[str] = []
    for name in frame.columns:
        if name in chances or (keys and not frame.duplicated(keys).any()):
            break
        keys.append(name)
    return keys


def _spaced(name: str) -> str:
    return label(name.replace("_", " "))


def _lines(ax: "Axes", rows: pd.DataFrame, across: str, shown: list[str]) -> None:
    for place, name in enumerate(shown):
        colour, marker = PALETTE[place % len(PALETTE)], MARKERS[place % len(MARKERS)]
        ax.plot(rows[across], rows[name], color=colour, marker=marker, ms=4, label=_spaced(name))
    round_ticks(ax.xaxis, whole=rows[across].dtype.kind != "f")
    ax.set_xlabel(_spaced(across))
    ax.grid(axis="y")


def _bars(ax: "Axes", rows: pd.DataFrame, keys: list[str], shown: list[str]) -> None:
    places, height = np.arange(len(rows)), 0.8 / len(shown)
    for place, name in enumerate(shown):
        middles = places - 0.4 + height * (place + 0.5)
        ax.barh(middles, rows[name], height, color=PALETTE[place % len(PALETTE)], label=_spaced(name))
    ax.set_yticks(places, [_spaced(", ".join(map(str, names))) for names in rows[keys].to_numpy()])
    ax.set_ylim(len(rows) - 0.5, -0.5)
    ax.grid(axis="x")
