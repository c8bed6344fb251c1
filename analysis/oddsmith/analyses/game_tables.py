"""A game's own table as people read it: headings in words, and each estimate beside its likely range."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from ..render.tables import TextTable
from ..render.wording import figures
from ..stats.verdicts import TIMED_OUT
from .lab import ESTIMATE

_FIGURE = re.compile(rf"[-+<>]?\d[\d.,%]*( points)?( \(.*\)| to [-+\d.,]+)?|at least \d.*|{TIMED_OUT}|")


def figure_and_range(row: Mapping[Any, Any], chance: bool) -> tuple[str, str]:
    """With the digits that a finding quotes. A row with a `verdict` is a change."""
    if row.get("capped"):
        return TIMED_OUT, ""
    if pd.isna(row["mean"]):
        return "", ""
    mean, low, high = figures((row["mean"], row["low"], row["high"]), chance, signed="verdict" in row)
    return mean + ("" if not chance else " points" if "verdict" in row else "%"), f"{low} to {high}"


def readable(
    frame: pd.DataFrame, chances: Collection[str], headings: Mapping[str, str], most: int | None = None
) -> TextTable:
    """A column with no heading goes by its own name, with spaces for underscores."""
    shown = frame.iloc[:most].map(_cell)
    if set(ESTIMATE) <= set(frame.select_dtypes("number")):
        chance = "mean" in chances
        told = [figure_and_range(row, chance) for row in frame.iloc[:most].to_dict("records")]
        shown = shown.assign(mean=[each[0] for each in told], low=[each[1] for each in told])
        shown = shown.drop(columns=["high", "capped"], errors="ignore")
        usual = "change" if "verdict" in frame else "chance" if chance else "average"
        headings = {"mean": usual, "low": "likely range", **headings}
        chances = [name for name in chances if name not in ESTIMATE]
    table = TextTable.of(shown, chances)
    columns = enumerate(zip(*table.rows, strict=True))
    return replace(
        table,
        header=[headings.get(name, name.replace("_", " ")) for name in map(str, shown)],
        numbers=[n for n, cells in columns if n in table.numbers or all(map(_FIGURE.fullmatch, cells))],
        more_rows=len(frame) - len(shown),
    )


def _cell(value: Any) -> Any:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return value.replace("_", " ") if isinstance(value, str) else value
