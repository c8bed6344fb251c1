"""What `tactics` answers, as tables and a chart."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from oddsmith_sim.wording import listed

from ...render.charts import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    Unchartable,
    annotate_rows,
    as_percent,
    errors,
    label,
    panels,
)
from ...render.tables import TextTable
from ...render.wording import figures, in_words
from ..estimates import STRICTER, Row, brief, mean_in, subject_of, track
from ..results import Result, Tracked

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FOUND, ADVISED = "best found", "rules of thumb"
WORTHS = {"choice": "left to luck", "option": "never taken", "forbidden": "forbidden, and searched again"}
"""The kinds of row that say what is lost, and how."""
MOST_CHARTED = 14


@dataclass(kw_only=True)
class TacticsFound(Result):
    columns = ("side", "kind", "name")
    small_print = STRICTER
    answer: str = ""
    sides: dict[str, dict[str, Any]] = field(default_factory=dict)
    """For each that was searched, as docs/commands.md lists it."""
    changes: dict[str, Any] = field(default_factory=dict)
    """By path, those that make the scenario play what was found."""
    searched: int = 0
    """The trials that the searches played."""
    written: str | None = None

    def lead(self) -> str:
        return self.answer

    def _rows(self, side: str, *kinds: str) -> list[Row]:
        return [row for row in self.records() if row["side"] == side and row["kind"] in kinds]

    def _called(self, side: str) -> str:
        return str(self.sides[side]["called"])

    def _against(self, side: str) -> str:
        others = listed(self._called(each) for each in self.sides if each != side)
        return others and f"Against the best play found for {others}"

    def tables(self, everything: bool) -> list[TextTable]:
        tables = []
        for side in dict.fromkeys(self.frame["side"]):
            ways: dict[str, dict[str, str]] = {}
            for row in self._rows(side, "tactic"):
                late = ", timed out" * row["capped"]
                ways.setdefault(row["label"], {})[row["words"]] = (
                    in_words(mean_in(row), row["is_chance"]) + late
                )
            names = dict.fromkeys(name for each in ways.values() for name in each)
            rows = [[name, *(each.get(name, "") for each in ways.values())] for name in names]
            tables.append(TextTable([f"{self._called(side)} plays", *ways], rows, title=self._against(side)))
            if worths := self._rows(side, *WORTHS):
                cells = [[row["words"], WORTHS[row["kind"]], *_worth_cells(row)] for row in worths]
                measure = subject_of(worths[0]) if worths[0]["is_chance"] else worths[0]["label"]
                title = f"What {self._called(side)} loses, in {measure}"
                tables.append(
                    TextTable(["decision or option", "if it is", "loss", "likely range"], cells, (2,), title)
                )
        return tables

    def footnote(self) -> str:
        search = f"The search played {self.searched:,} {self.noun}, and better play may exist."
        return f"{search} The figures are from fresh dice: {super().footnote()}"

    def json_results(self) -> dict[str, Any]:
        more = {"searched": self.searched, "written": self.written, "rows": self.records()}
        return {"answer": self.answer, "sides": self.sides, "set": self.changes, **more}

    def tracked(self) -> Iterator[Tracked]:
        for row in self.records():
            if row["kind"] == "tactic":
                key = f"{row['side']} playing {row['name']}: {self.key_of(row)}"
                yield from track(
                    row, key, f"{subject_of(row)} with {self._called(row['side'])} playing {row['words']}"
                )

    def chart(self, ax: "Axes | None" = None) -> Sequence["Axes"]:
        """For each side, how each way of playing fares, and what its decisions are worth."""
        parts: dict[tuple[str, ...], list[Row]] = {}
        for row in self.records():
            if row["kind"] == "tactic" or row["kind"] in WORTHS:
                parts.setdefault((row["side"], row["metric"] * (row["kind"] == "tactic")), []).append(row)
        shown = [rows[:MOST_CHARTED] for rows in parts.values()]
        if not shown:
            raise Unchartable(
                "the chart is of the rows that say how a tactic fares, or what a decision is worth."
            )
        heights = [len(rows) + 0.3 for rows in shown]
        drawn = panels(
            ax, len(shown), 1, (9.0, 0.9 + 0.3 * sum(heights) / len(shown)), label(self.title, 500)
        )
        if shown[1:] and (place := drawn[0].get_subplotspec()):
            place.get_gridspec().set_height_ratios(heights)
        for axes, rows in zip(drawn, shown, strict=True):
            _bars(axes, rows, self._called(rows[0]["side"]), self.noun)
        return drawn


def _worth_cells(row: Row) -> tuple[str, str]:
    mean, low, high = figures(mean_in(row), row["is_chance"])
    return mean + " points" * row["is_chance"], f"{low} to {high}" + ", timed out" * row["capped"]


def _bars(axes: "Axes", rows: Sequence[Row], side: str, noun: str) -> None:
    first = rows[0]
    is_worth, is_chance = first["kind"] != "tactic", first["is_chance"]
    for place, row in enumerate(rows):
        colour = (
            (BLUE if row["kind"] == "choice" else ORANGE)
            if is_worth
            else GREEN
            if FOUND in row["words"]
            else GREY
        )
        bars = [[end] for end in errors(row["mean"], row["low"], row["high"])]
        axes.barh(place, row["mean"], 0.62, xerr=bars, color=colour, ecolor=INK, capsize=2)
    names = [
        f"{row['words']}: {WORTHS[row['kind']]}" if row["kind"] in WORTHS else row["words"] for row in rows
    ]
    axes.set_yticks(range(len(rows)), [label(name, 60) for name in names])
    annotate_rows(
        axes, [_worth_cells(row)[0] if is_worth else brief(mean_in(row), is_chance) for row in rows]
    )
    axes.axvline(0, color=INK, lw=0.8)
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axes.grid(axis="x")
    heading = (
        f"What {side} loses without each decision" if is_worth else f"How {side} fares: {first['label']}"
    )
    axes.set_title(label(heading, 70))
    unit = "the loss" if is_worth else f"share of {noun}" if is_chance else "average"
    axes.set_xlabel(label(f"{first['label']} ({unit}, with its likely range)", 80))
    if is_chance:
        as_percent(axes.xaxis)
