"""A table of texts: the same for a terminal, a report and a notebook."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from oddsmith_sim.wording import counted

from .wording import percent

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class TextTable:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    numbers: Collection[int] = ()
    """The positions of the columns that are set to the right."""
    title: str = ""
    more_rows: int = 0
    more_columns: int = 0
    note: str = ""
    """On rows that are not worth their place."""

    @classmethod
    def of(cls, frame: "pd.DataFrame", chances: Collection[str] = (), most: int | None = None) -> "TextTable":
        """Of a frame whose columns we do not know. Those named in `chances` are in per cent."""

        def cell(column: Any, value: Any) -> str:
            if value is None or (isinstance(value, float) and math.isnan(value)):
                return ""
            if column in chances:
                return percent(value, 2)
            return f"{value:.4g}" if isinstance(value, float) and abs(value) < 1e4 else str(value)

        rows = [list(map(cell, frame, row)) for row in frame.iloc[:most].itertuples(index=False)]
        numbers = [place for place, dtype in enumerate(frame.dtypes) if dtype.kind in "iuf"]
        return cls([str(name) for name in frame], rows, numbers, more_rows=len(frame) - len(rows))

    def cut(self, rows: int, columns: int = 24) -> "TextTable":
        return replace(
            self,
            header=self.header[:columns],
            rows=[row[:columns] for row in self.rows[:rows]],
            more_rows=self.more_rows + len(self.rows[rows:]),
            more_columns=self.more_columns + len(self.header[columns:]),
        )

    @property
    def left_out(self) -> str:
        """As "12 more rows"; empty if it is whole."""
        more = {"row": self.more_rows, "column": self.more_columns}
        return " and ".join(counted(count, f"more {what}") for what, count in more.items() if count)
