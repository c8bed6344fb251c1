"""Where one row of a roll table ends and the next begins. `ROW.from` and `ROW.to` move both rows at once."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from ..errors import Misfit
from .roll_tables import Table

FROM, TO = ENDS = "from", "to"
FURTHEST = 10**9 - 1


class _Run(NamedTuple):
    low: float
    high: float
    row: str


class Edges:
    """An edge is known by the place of the run of rolls above it."""

    def __init__(self, table: Table) -> None:
        self.spans = table.spans()
        self.runs = sorted(_Run(*run, row) for row, rolls in self.spans.items() for run in rolls.runs)

    def at(self, row: str, end: str) -> int:
        places = [place for place, run in enumerate(self.runs) if run.row == row]
        if not places:
            raise Misfit("this row has no rolls, and so no edge to move. Give it some first.")
        edge = places[0] if end == FROM else places[-1] + 1
        if not 0 < edge < len(self.runs):
            side, other = ("below", TO) if end == FROM else ("above", FROM)
            raise Misfit(
                f"no row lies {side} this one, so that end cannot move. Its other end is {row}.{other}."
            )
        return edge

    def value(self, row: str, end: str) -> int:
        edge = self.at(row, end)
        return int(self.runs[edge].low if end == FROM else self.runs[edge - 1].high)

    def names(self) -> dict[int, tuple[str, str]]:
        """A row and an end for each edge that has a name, the lowest first."""
        ends = [(run.row, TO) for run in self.runs if run.row != self.runs[-1].row]
        starts = [(run.row, FROM) for run in self.runs if run.row != self.runs[0].row]
        return dict(sorted({self.at(*name): name for name in (*ends, *starts)}.items()))

    def moved(self, moves: Mapping[tuple[str, str], Any]) -> dict[str, str]:
        """The new rolls of each row that changes. All move at once, so one may pass where another was."""
        starts: dict[int, int] = {}
        for (row, end), value in moves.items():
            if isinstance(value, float) and value.is_integer():
                value = int(value)
            if type(value) is not int or abs(value) >= FURTHEST:
                raise Misfit(f"must be a whole number that a table can hold, not {value!r:.50}.", row, end)
            start = value + (end == TO)
            if starts.setdefault(edge := self.at(row, end), start) != start:
                below, above = self.runs[edge - 1].row, self.runs[edge].row
                raise Misfit(f"{below}.{TO} and {above}.{FROM} are one edge. Set one of them.")
        runs = [
            _Run(starts.get(place, run.low), starts.get(place + 1, run.high + 1) - 1, run.row)
            for place, run in enumerate(self.runs)
        ]
        if empty := next((run.row for run in runs if run.low > run.high), None):
            raise Misfit(f"that leaves no rolls for {empty}. Move its other edge too.")
        changed = dict.fromkeys(new.row for new, old in zip(runs, self.runs, strict=True) if new != old)
        dots = any(".." in rolls.text for rolls in self.spans.values())
        return {row: ", ".join(_written(run, dots) for run in runs if run.row == row) for row in changed}


def _written(run: _Run, dots: bool) -> str:
    low, high = (f"{end:.0f}" for end in run[:2])
    if math.isinf(run.high):
        return f"{low}+"
    if math.isinf(run.low):
        return f"..{high}" if dots else f"{high} or less"
    return low if low == high else low + (".." if dots else " to " if run.low < 0 else "-") + high
